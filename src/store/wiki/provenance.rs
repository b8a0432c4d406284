//! Keeps the sources' pages true when passages reach a page by other means than compiling that source.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_page::Page;
use catena_page::names::name_key;
use catena_page::record::Record;
use catena_page::schema::SOURCE;
use catena_page::source_file::{FileVersion, SourceFile};

use crate::sources::Sources;
use crate::wiki::Wiki;
use crate::wiki::editor::Editor;

/// Lists a staged page with each source that it cites. `from` is the page that its passages came from.
pub fn record_citations(editor: &mut Editor, path: &str, from: Option<&str>) {
    let cited = |path: &str| {
        let mut cited: BTreeMap<String, BTreeSet<PassageId>> = BTreeMap::new();
        for citation in editor.page(path).iter().flat_map(Page::citations) {
            cited
                .entry(citation.source.clone())
                .or_default()
                .insert(citation.id);
        }
        cited
    };
    let (here, left) = (cited(path), from.map(cited).unwrap_or_default());
    for (source, ids) in &here {
        update_record(editor, source, &|record| {
            if let Some(sent) = from.and_then(|from| record.sent.get_mut(from)) {
                sent.retain(|id| {
                    !ids.contains(id) || left.get(source).is_some_and(|still| still.contains(id))
                });
            }
            record
                .sent
                .retain(|page, ids| !ids.is_empty() || Some(page.as_str()) != from);
            record.sent.entry(path.into()).or_default().extend(ids);
        });
    }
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
