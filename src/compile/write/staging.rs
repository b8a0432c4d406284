//! Puts finished drafts into the editor: linked, on top of what a person did meanwhile, and listed with their sources.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;
use catena_page::Page;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, linker, provenance, receipts};

use super::draft::Draft;

/// Whether a draft can still be staged. A person's edits can be merged; a page that is gone, or another operation's
/// work on it, cannot. `is_at_hand` tells the sources that are being compiled with it.
pub fn fits(
    wiki: &Wiki,
    draft: &Draft,
    is_at_hand: &dyn Fn(&str) -> bool,
    another_ran: bool,
) -> bool {
    let page_fits = match (wiki.text(&draft.path), &draft.base) {
        (now, base) if now == *base => true,
        // What the person has just edited or deleted may be among the sections that go to another page.
        (Some(now), Some(_)) => {
            !another_ran
                && draft.children.is_empty()
                && wiki.parse_page(&draft.path, &now).read_only.is_none()
        }
        _ => false,
    };
    let is_active = |source: &str| {
        is_at_hand(source)
            || wiki
                .catalog
                .record_of(source)
                .is_none_or(|record| record.is_active())
    };
    page_fits
        && draft
            .new_citations()
            .iter()
            .all(|citation| is_active(&citation.source))
}

/// The draft's page, on top of whatever has been done to the file since it was read.
pub fn merged(wiki: &Wiki, draft: &Draft) -> Page {
    match wiki
        .text(&draft.path)
        .filter(|now| Some(now) != draft.base.as_ref())
    {
        Some(now) => {
            let mut page = wiki.parse_page(&draft.path, &now);
            page.replay(&draft.original, &draft.page);
            page
        }
        None => draft.page.clone(),
    }
}

/// Stages the drafts that have changed, with links to the pages that they name.
pub fn put_pages(editor: &mut Editor, drafts: &[Draft]) {
    let changed: Vec<(&Draft, Page)> = drafts
        .iter()
        .filter(|draft| draft.is_changed())
        .map(|draft| (draft, merged(editor, draft)))
        .collect();
    // New pages have to exist before others can link to them.
    for (draft, page) in changed.iter().filter(|(draft, _)| draft.base.is_none()) {
        editor.put_page(&draft.path, page);
    }
    for (draft, mut page) in changed {
        if page.blocks != draft.original.blocks {
            linker::link(&mut page, &draft.path, &editor.catalog, &editor.vault());
            receipts::next_revision(&mut page);
        }
        editor.put_page(&draft.path, &page);
    }
    for draft in drafts
        .iter()
        .filter(|draft| !draft.children.is_empty() && draft.base.is_some())
    {
        editor.follow_sections(&draft.path, &draft.original, &draft.children);
    }
}

/// Takes out the links that a writer made to a page which came to nothing. Call it once everything is staged.
pub fn unlink_unwritten(editor: &mut Editor, drafts: &[Draft]) {
    for Draft { path, base, .. } in drafts.iter().filter(|draft| draft.is_changed()) {
        let is_dead = |target: &&str| {
            editor.vault().resolve(target, path).is_none()
                && base.as_ref().is_none_or(|old| !old.contains(target))
        };
        let has_dead_link = editor.vault().links(path).iter().any(is_dead);
        if has_dead_link && let Some(mut page) = editor.page(path) {
            linker::unlink_dead(&mut page, path, &editor.vault());
            editor.put_page(path, &page);
        }
    }
}

/// By source and then by subject page, the passages that were sent there or that it has come to cite.
pub fn deliveries(drafts: &[Draft]) -> BTreeMap<&str, BTreeMap<String, BTreeSet<PassageId>>> {
    let mut all: BTreeMap<&str, BTreeMap<String, BTreeSet<PassageId>>> = BTreeMap::new();
    for draft in drafts
        .iter()
        .filter(|draft| ![OVERVIEW, SOURCE].contains(&draft.kind.as_str()))
    {
        for (source, ids) in &draft.sent {
            all.entry(source)
                .or_default()
                .entry(draft.path.clone())
                .or_default()
                .extend(ids);
        }
        for citation in draft.new_citations() {
            all.entry(&citation.source)
                .or_default()
                .entry(draft.path.clone())
                .or_default()
                .extend(citation.passages());
        }
    }
    all
}

/// Adds pages to the list of a source that is not being compiled.
pub fn credit_source(
    editor: &mut Editor,
    source: &str,
    pages: &BTreeMap<String, BTreeSet<PassageId>>,
) {
    for (path, ids) in pages {
        provenance::credit(editor, source, path, ids);
    }
}
