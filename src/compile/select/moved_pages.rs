//! Finds the pages that were moved outside Obsidian, so that no link followed them.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_page::names::name_key;
use catena_page::record::Record;
use catena_store::wiki::catalog::{FORMER_NAMES, title_of};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

/// Follows the pages as a step of its own. Only then does it show whether one of them has also lost a source's work.
pub async fn commit_page_moves(editor: &mut Editor<'_>) -> Result<()> {
    if editor.catalog.missing_pages().next().is_none() {
        return Ok(());
    }
    let stage = |editor: &mut Editor| {
        if let Some(name) = follow_pages(editor).pop() {
            let title = message!(title_follow_move, "Follow the move of {name}", name);
            editor.changes.set_title(title);
        }
        Ok(())
    };
    editor.apply(stage).await
}

/// Points the sources' lists at each page that has moved, and keeps its old name as an alias. Returns those names.
pub fn follow_pages(editor: &mut Editor) -> Vec<String> {
    let mut followed = Vec::new();
    for old in editor.catalog.missing_pages().cloned().collect::<Vec<_>>() {
        let Some(new) = moved_to(editor, &old) else {
            continue;
        };
        let records = listing(editor, &old);
        let (name, mut page) = (
            title_of(&old, &editor.schema).to_owned(),
            editor.page(&new).unwrap_or_default(),
        );
        if !editor
            .catalog
            .with_key(&name_key(&name))
            .contains(&new.as_str())
        {
            // Without the alias, the old name would get a second page.
            let key = if page.owns("aliases") {
                "aliases"
            } else {
                FORMER_NAMES
            };
            if !page.owns(key) || page.read_only.is_some() {
                continue;
            }
            let names = [page.front.list(key), vec![name.clone()]].concat();
            page.set_shared(key, |page| page.front.set_list(key, &names));
            editor.put_page(&new, &page);
        }
        for record in records {
            provenance::update_record(editor, &record.source, &|record| {
                let passages = record.sent.remove(&old).unwrap_or_default();
                record.sent.entry(new.clone()).or_default().extend(passages);
                if let Some(removed) = record.removed.remove(&old) {
                    record.removed.insert(new.clone(), removed);
                }
                if let Some(receipt) = record.receipts.remove(&old) {
                    record.receipts.insert(new.clone(), receipt);
                }
            });
        }
        editor.log("rename", &name, &[format!("Found at {}", escape(&new))]);
        followed.push(name);
    }
    followed
}

/// Where a missing page is now: at the page that holds a receipt of its, and that its sources do not list.
fn moved_to(wiki: &Wiki, old: &str) -> Option<String> {
    let records = listing(wiki, old);
    for record in &records {
        let Some(receipt) = record.receipts.get(old) else {
            continue;
        };
        let mut pages = wiki.catalog.receipts.pages_of(&record.source);
        let found = pages.find(|page| {
            wiki.catalog.receipts.holds(page, receipt) && !record.sent.contains_key(*page)
        });
        if found.is_some() {
            return found.cloned();
        }
    }
    let unreceipted: Vec<_> = records
        .into_iter()
        .filter(|record| !record.receipts.contains_key(old))
        .collect();
    by_citations(wiki, old, &unreceipted)
}

fn listing(wiki: &Wiki, page: &str) -> Vec<Rc<Record>> {
    let records = wiki.catalog.records.values();
    records
        .filter(|record| record.is_active() && record.sent.contains_key(page))
        .cloned()
        .collect()
}

/// For format 1, which has no receipts: a page that none of these sources lists, and that mostly cites what they sent to `old`.
fn by_citations(wiki: &Wiki, old: &str, records: &[Rc<Record>]) -> Option<String> {
    let vault = wiki.vault();
    let sent: BTreeSet<_> = records
        .iter()
        .flat_map(|record| &record.sent[old])
        .collect();
    let citing: BTreeSet<&str> = records
        .iter()
        .flat_map(|record| vault.backlinks(&record.source))
        .collect();
    let is_unlisted = |path: &&str| {
        wiki.catalog.pages.contains_key(*path)
            && !wiki.is_answer(path)
            && records
                .iter()
                .all(|record| !record.sent.contains_key(*path))
    };
    let is_same = |path: &&str| {
        let page = wiki.page(path).unwrap_or_default();
        let cited: Vec<_> = page.own_citations().collect();
        cited
            .iter()
            .filter(|citation| sent.contains(&citation.id))
            .count()
            * 2
            > cited.len()
    };
    citing
        .into_iter()
        .filter(is_unlisted)
        .find(is_same)
        .map(String::from)
}

/// The pages that sources list, and that are neither at their path nor anywhere else.
pub fn missing_pages(wiki: &Wiki) -> Vec<String> {
    let listed = wiki.catalog.missing_pages();
    listed
        .filter(|path| !listing(wiki, path).is_empty() && moved_to(wiki, path).is_none())
        .cloned()
        .collect()
}
