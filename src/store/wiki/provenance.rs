//! Keeps the sources' pages true when passages reach a page by other means than compiling that source.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_page::names::name_key;
use catena_page::record::Record;
use catena_page::schema::SOURCE;
use catena_page::source_file::{FileVersion, SourceFile};
use catena_page::{Citation, Page};

use crate::sources::Sources;
use crate::wiki::editor::Editor;
use crate::wiki::{Wiki, receipts};

/// Lists a staged page with each source that it cites. `from` is the page that its passages came from.
pub fn record_citations(editor: &mut Editor, path: &str, from: Option<&str>) {
    let cited = |path: &str| {
        let mut cited: BTreeMap<String, BTreeSet<PassageId>> = BTreeMap::new();
        for citation in editor.page(path).iter().flat_map(Page::citations) {
            cited
                .entry(citation.source.clone())
                .or_default()
                .extend(citation.passages());
        }
        cited
    };
    let (here, left) = (cited(path), from.map(cited).unwrap_or_default());
    for (source, ids) in &here {
        credit(editor, source, path, ids);
        let Some(from) = from else { continue };
        update_record(editor, source, &|record| {
            if let Some(sent) = record.sent.get_mut(from) {
                sent.retain(|id| {
                    !ids.contains(id) || left.get(source).is_some_and(|still| still.contains(id))
                });
            }
            record
                .sent
                .retain(|page, ids| !ids.is_empty() || page != from);
            record
                .receipts
                .retain(|page, _| record.sent.contains_key(page));
        });
        let is_listed = editor
            .catalog
            .record_of(source)
            .is_some_and(|record| record.sent.contains_key(from));
        if !is_listed && let Some(mut page) = editor.page(from) {
            page.forget_source(source);
            editor.put_page(from, &page);
        }
    }
}

/// Lists a staged page with a source whose passages it has gained, and gives both a receipt, so that their loss shows.
pub fn credit(editor: &mut Editor, source: &str, path: &str, passages: &BTreeSet<PassageId>) {
    let Some(record) = editor
        .catalog
        .record_of(source)
        .filter(|record| record.is_active())
        .cloned()
    else {
        return;
    };
    let sent = record
        .sent
        .get(path)
        .map_or_else(|| passages.clone(), |sent| sent | passages);
    let is_known = record.sent.get(path) == Some(&sent) && record.receipts.contains_key(path);
    // A new receipt would hide that the page has lost earlier work of this source.
    let is_behind = editor
        .catalog
        .receipts
        .behind(&record)
        .iter()
        .any(|page| *page == path);
    let receipt = (!is_known && !is_behind).then(|| receipts::receipt(&record, path, &sent));
    update_record(editor, source, &|record| {
        record.sent.insert(path.into(), sent.clone());
        record
            .receipts
            .extend(receipt.clone().map(|receipt| (path.into(), receipt)));
    });
    if let Some(receipt) = receipt
        && let Some(mut page) = editor.page(path)
    {
        page.take_in(source, &receipt);
        editor.put_page(path, &page);
    }
}

/// The positions of the passages that may go to a model and into a page without the source being compiled. They leave
/// out what waits for the person, what they removed, and what a retracted source had.
pub fn usable_passages(wiki: &Wiki, source: &Source) -> Vec<usize> {
    if !wiki.may_send(source) {
        return Vec::new();
    }
    let (record, removed) = (
        wiki.catalog.record_of(&source.path),
        wiki.removed_passages(&source.path),
    );
    let is_usable = |at: &usize| {
        let id = source.passages[*at].id;
        let is_taken_in = record.map_or(!wiki.catalog.is_retracted(id), |record| record.knows(id));
        is_taken_in && !removed.contains(&id)
    };
    (0..source.passages.len()).filter(is_usable).collect()
}

/// The passages that the person removed from the pages which were sent any of these quotes.
pub fn removed_around(wiki: &Wiki, citations: &[&Citation]) -> BTreeSet<PassageId> {
    let mut paths = BTreeSet::new();
    for citation in citations {
        let Some(record) = wiki.catalog.record_of(&citation.source) else {
            continue;
        };
        let fed = record
            .sent
            .iter()
            .filter(|(_, ids)| citation.passages().any(|id| ids.contains(&id)));
        paths.extend(fed.map(|(path, _)| path).chain([&record.page]));
    }
    let pages = paths.into_iter().filter_map(|path| wiki.page(path));
    pages.flat_map(|page| page.removed_passages()).collect()
}

/// Changes the record of a source that is not retracted. It stops wanting the pages that exist by now.
pub fn update_record(editor: &mut Editor, source: &str, change: &dyn Fn(&mut Record)) {
    let Some(old) = editor
        .catalog
        .record_of(source)
        .filter(|record| record.is_active())
        .cloned()
    else {
        return;
    };
    let mut record = (*old).clone();
    change(&mut record);
    record
        .wanted
        .retain(|name| editor.catalog.with_key(&name_key(name)).is_empty());
    if record != *old {
        put(editor, &old, &record);
    }
}

fn put(editor: &mut Editor, old: &Record, record: &Record) {
    if let Some(mut page) = editor.page(&old.page) {
        record.write(Some(old), &mut page, &editor.vault());
        editor.put_page(&old.page, &page);
    }
}

/// Gives each covered source that a page cites a page of its own, so that changing or retracting it takes effect.
pub async fn create_records(
    editor: &mut Editor<'_>,
    sources: &Sources<'_>,
    page: &Page,
) -> Result<()> {
    let cited: BTreeSet<&String> = page.citations().map(|citation| &citation.source).collect();
    for path in cited {
        if editor.catalog.record_of(path).is_some()
            || !crate::wiki::provenance::is_citable(editor, path)
        {
            continue;
        }
        let source = sources.get(path).await?;
        let record = Record {
            page: editor.source_page(&source),
            source: path.clone(),
            title: source.title.clone(),
            meta: source.meta.clone(),
            hash: source.hash.clone(),
            read: source.ids(),
            order: super::rereading::order_of(&source),
            file: SourceFile {
                version: FileVersion::Stamp(source.file.clone()),
                ..SourceFile::default()
            },
            ..Record::default()
        };
        let mut page = Page::new(SOURCE, &editor.host.now().date);
        record.write(None, &mut page, &editor.vault());
        editor.put_page(&record.page, &page);
    }
    Ok(())
}

/// Writes the list of each source that fed this page afresh, since a merge can leave the page in it twice.
pub fn rewrite(editor: &mut Editor, path: &str) {
    let records = editor
        .catalog
        .records
        .values()
        .filter(|record| record.sent.contains_key(path));
    for record in records.cloned().collect::<Vec<_>>() {
        put(editor, &record, &record);
    }
}

/// Whether the wiki has taken this source in, and has not retracted it.
pub fn is_citable(wiki: &Wiki, source: &str) -> bool {
    match wiki.catalog.record_of(source) {
        Some(record) => record.is_active(),
        None => wiki.schema.covered.contains(&wiki.vault(), source),
    }
}
