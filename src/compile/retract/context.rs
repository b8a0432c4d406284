//! Finds the claims whose quotes still hold, but which leaned on something beside them that has changed: a heading,
//! the sentence before, or the source's date.

use std::collections::BTreeSet;

use catena_formats::Source;
use catena_notes::search::terms;
use catena_page::{Citation, Claim};
use catena_store::wiki::Wiki;

use crate::select::task::SourceTask;

/// Whether a claim has to be written again. `subject` is its page's title.
pub(super) fn is_reopened(wiki: &Wiki, task: &SourceTask, claim: &Claim, subject: &str) -> bool {
    let (Some(source), Some(old)) = (&task.source, &task.old) else {
        return false;
    };
    let own = || {
        claim
            .citations
            .iter()
            .filter(|citation| citation.source == task.path)
    };
    if own().next().is_none() {
        return false;
    }
    let has_moved = own().any(|citation| has_new_context(wiki, task, source, citation));
    let old_date = old
        .meta
        .published
        .as_ref()
        .filter(|_| old.hash != source.hash && old.meta.published != source.meta.published);
    let positions: Vec<usize> = own()
        .filter_map(|citation| position(source, citation))
        .collect();
    let is_new = |at: &usize| {
        source
            .passages
            .get(at + 1)
            .is_some_and(|next| !old.knows(next.id))
    };
    let has_new_figures =
        old_date.is_some() || (task.has_new_words() && positions.iter().any(is_new));
    if !has_moved && !has_new_figures {
        return false;
    }
    // A claim that says nothing beyond its quotes and what stands around them now cannot have leaned on anything else.
    // Joining two quotes says nothing.
    let mut shown = format!(
        "and\n{subject}\n{}\n{}",
        source.title,
        source.meta.published.as_deref().unwrap_or_default()
    );
    for citation in &claim.citations {
        shown.extend(["\n", &citation.quote]);
    }
    for at in positions {
        shown.extend(["\n", &source.passages[at].place.headings]);
    }
    let shown: BTreeSet<String> = terms(&shown).into_iter().collect();
    let mut beyond = terms(&claim.plain())
        .into_iter()
        .filter(|term| !shown.contains(term));
    // The date, or the next sentence, can only have lent a figure.
    beyond.any(|term| has_moved || term.contains(|c: char| c.is_ascii_digit()))
}

/// The position of the passage in which a quote starts.
pub(super) fn position(source: &Source, citation: &Citation) -> Option<usize> {
    let passage = source.find(&citation.quote)?;
    source
        .passages
        .iter()
        .position(|other| std::ptr::eq(other, passage))
}

fn has_new_context(wiki: &Wiki, task: &SourceTask, source: &Source, citation: &Citation) -> bool {
    let Some(at) = position(source, citation) else {
        return false;
    };
    let now = wiki.cite(source, &source.passages[at]);
    if !citation.context.is_empty() {
        return citation.context != now.context;
    }
    // Format 1 kept no context. Its link names the heading, and the record knows what was read.
    let is_new = |id| task.has_new_words() && task.old.as_ref().is_some_and(|old| !old.knows(id));
    let is_heading = |anchor: &&String| !anchor.contains('=');
    citation.link.anchor.iter().find(is_heading) != now.link.anchor.iter().find(is_heading)
        || now.context.iter().skip(1).copied().any(is_new)
}
