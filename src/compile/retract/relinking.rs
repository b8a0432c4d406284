//! Makes a page name a source as it now is: its path, its headings, its title and its date.

use catena_formats::Source;
use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::wording::truncate;
use catena_page::citation::{Citation, SourceLink};
use catena_page::claims_mut;
use catena_store::wiki::Wiki;

use crate::evidence::quote::Quote;
use crate::select::task::SourceTask;
use crate::write::draft::Draft;

pub fn follow(wiki: &Wiki, task: &SourceTask, source: &Source, draft: &mut Draft) {
    rename(wiki, task, source, draft);
    relink(wiki, task, source, draft);
}

/// The sides of disputes name their sources, and so do the rows of some saved answers.
fn rename(wiki: &Wiki, task: &SourceTask, source: &Source, draft: &mut Draft) {
    // A title or date that a person corrected stays until the source's own changes.
    let Some(old) = task
        .old
        .as_ref()
        .filter(|old| old.hash != source.hash || old.source != task.path)
    else {
        return;
    };
    let origin = Quote::from_source(wiki, source, 0).origin();
    let is_own = |citation: &Citation| citation.source == task.path;
    let origin_of = |citation: &Citation| {
        if is_own(citation) {
            origin.clone()
        } else {
            Quote::from_page(wiki, citation).origin()
        }
    };
    for block in draft
        .page
        .blocks
        .iter_mut()
        .filter(|block| block.citations().any(is_own))
    {
        if let Some(dispute) = block.as_dispute_mut() {
            dispute.name_sides(&origin_of);
            continue;
        }
        for claim in claims_mut(std::slice::from_mut(block))
            .into_iter()
            .filter(|claim| !claim.is_persons())
        {
            if claim.is_cited() && claim.plain() == old.origin() {
                claim.text = escape(&origin);
            } else if !claim.is_cited() && claim.plain() == truncate(&old.title, 60) {
                claim.text = escape(&truncate(&source.title, 60));
            }
        }
    }
}

fn relink(wiki: &Wiki, task: &SourceTask, source: &Source, draft: &mut Draft) {
    let old_title = task
        .old
        .as_ref()
        .map(|old| link_label(&truncate(&old.title, 80)));
    for footnote in draft
        .page
        .footnotes
        .iter_mut()
        .filter(|footnote| footnote.citation.source == task.path)
    {
        let old = &footnote.citation.link;
        let passage = source.find(&footnote.citation.quote);
        let mut new = wiki
            .cite(source, passage.unwrap_or(&source.passages[0]))
            .link;
        // Whatever form Obsidian or a person gave the link stays while it works.
        let vault = wiki.vault();
        if vault
            .resolve(&old.target, &draft.path)
            .is_some_and(|now| vault.resolve(&new.target, &draft.path) == Some(now))
        {
            new.target.clone_from(&old.target);
        }
        if old_title
            .as_ref()
            .is_some_and(|title| !old.label.starts_with(title))
        {
            new.label.clone_from(&old.label);
        }
        if passage.is_none() {
            new = SourceLink {
                target: new.target,
                ..old.clone()
            };
        }
        if new != *old {
            footnote.relink(new);
        }
    }
}
