//! Finds the pages and sources that were moved outside Obsidian, where their paths alone would mislead.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_formats::format::extension;
use catena_notes::markdown::escape::escape;
use catena_page::names::name_key;
use catena_page::record::Record;
use catena_store::wiki::catalog::{title_of, words_hash};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

use super::Batch;
use crate::select::task::SourceTask;
use crate::select::{Item, known_sources};

/// Points the sources' lists at each page that has moved, and keeps its old name as an alias.
pub(super) fn follow_pages(editor: &mut Editor) {
    let mut gone: BTreeMap<String, Vec<Rc<Record>>> = BTreeMap::new();
    for record in editor.catalog.records.values() {
        for path in record
            .sent
            .keys()
            .filter(|path| !editor.vault().contains(path))
        {
            gone.entry(path.clone())
                .or_default()
                .push(Rc::clone(record));
        }
    }
    for (old, records) in gone {
        let Some(new) = moved_page(editor, &old, &records) else {
            continue;
        };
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
            if !page.owns("aliases") || page.read_only.is_some() {
                continue;
            }
            page.set_aliases(&[page.front.list("aliases"), vec![name.clone()]].concat());
            editor.put_page(&new, &page);
        }
        for record in records {
            provenance::update_record(editor, &record.source, &|record| {
                let passages = record.sent.remove(&old).unwrap_or_default();
                record.sent.insert(new.clone(), passages);
            });
        }
        editor
            .changes
            .set_title(format!("Follow the move of {name}"));
        editor.log("rename", &name, &[format!("Found at {}", escape(&new))]);
    }
}

/// A page that none of these sources lists, and that mostly cites what they sent to `old`.
fn moved_page(wiki: &Wiki, old: &str, records: &[Rc<Record>]) -> Option<String> {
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

impl Batch<'_> {
    /// If the words that a job would take out have moved to a file that is not compiled, puts that file at `at` in the
    /// queue, and says so. It does that once for a file, so one that fails holds nothing up.
    pub(super) async fn queue_moved(&mut self, task: &SourceTask, at: usize) -> bool {
        let is_changed = task
            .source
            .as_ref()
            .is_some_and(|source| source.code.is_none())
            && task.has_new_words();
        let Some(old) = task
            .old
            .as_ref()
            .filter(|old| is_changed && old.source == task.path)
        else {
            return false;
        };
        let kind = extension(&task.path);
        if !self.uncompiled.contains_key(&kind) {
            let mut found = BTreeMap::new();
            for path in known_sources(&self.editor) {
                if extension(&path) == kind
                    && self.editor.catalog.record_of(&path).is_none()
                    && !self
                        .editor
                        .schema
                        .covered
                        .contains(&self.editor.vault(), &path)
                    && let Ok(source) = self.sources.get(&path).await
                {
                    found.insert(words_hash(&source.hash).into(), path);
                }
            }
            self.uncompiled.insert(kind.clone(), found);
        }
        let moved = self
            .uncompiled
            .get_mut(&kind)
            .and_then(|found| found.remove(words_hash(&old.hash)));
        let Some(path) = moved else { return false };
        let item = Item {
            path,
            is_named: false,
        };
        if !self
            .selection
            .items
            .iter()
            .any(|other| other.path == item.path)
        {
            self.selection.items.push(item.clone());
        }
        if let Some(later) = self
            .queue
            .iter()
            .skip(at)
            .position(|other| other.path == item.path)
        {
            self.queue.remove(at + later);
        }
        self.queue.insert(at, item);
        true
    }
}
