//! Makes a page name a source as it now is: its path, its headings, its title and its date.

use super::draft::Draft;
use super::job::Job;
use super::quote::Quote;
use crate::markdown::inert::{escape, link_label};
use crate::model::tokens::clipped;
use crate::source::Source;
use crate::wiki::Wiki;
use crate::wiki::citation::{Citation, SourceLink};
use crate::wiki::content::{Content, Side};

pub fn follow(wiki: &Wiki, job: &Job, source: &Source, draft: &mut Draft) {
    rename(wiki, job, source, draft);
    relink(wiki, job, source, draft);
}

/// The sides of disputes name their sources, and so do the rows of some saved answers.
fn rename(wiki: &Wiki, job: &Job, source: &Source, draft: &mut Draft) {
    // A title or date that a person corrected stays until the source's own changes.
    let Some(old) = job
        .old
        .as_ref()
        .filter(|old| old.hash != source.hash || old.source != job.path)
    else {
        return;
    };
    let origin = Quote::from_source(wiki, source, 0).origin();
    let is_own = |citation: &Citation| citation.source == job.path;
    let origin_of = |citation: &Citation| {
        if is_own(citation) {
            origin.clone()
        } else {
            Quote::from_page(wiki, citation).origin()
        }
    };
    for (id, content) in draft
        .original
        .contents()
        .filter(|(_, content)| content.citations().any(is_own))
    {
        let mut content = content.clone();
        match &mut content {
            Content::Dispute(dispute) => {
                for side in &mut dispute.sides {
                    *side = Side::new(std::mem::take(&mut side.sentences), &origin_of);
                }
            }
            Content::Listing(listing) => {
                for row in listing
                    .rows
                    .iter_mut()
                    .filter(|row| row.label == clipped(&old.title, 60))
                {
                    row.label = clipped(&source.title, 60);
                }
                for sentence in content
                    .sentences_mut()
                    .into_iter()
                    .filter(|sentence| sentence.plain() == old.origin())
                {
                    sentence.markdown = escape(&origin);
                }
            }
            _ => continue,
        }
        draft.page.set(id, Some(content));
    }
}

fn relink(wiki: &Wiki, job: &Job, source: &Source, draft: &mut Draft) {
    let old_title = job
        .old
        .as_ref()
        .map(|old| link_label(&clipped(&old.title, 80)));
    for footnote in draft
        .page
        .footnotes
        .iter_mut()
        .filter(|footnote| footnote.citation.source == job.path)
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
