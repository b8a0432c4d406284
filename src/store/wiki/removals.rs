//! The passages that a person removed or declined. Each page has its own on record. The source's page keeps a copy, which
//! counts while that page is gone or has lost the source's work.

use std::collections::BTreeSet;

use catena_notes::generated::TRAILER;
use catena_notes::hash::PassageId;
use catena_page::Page;
use catena_page::record::Record;

use super::editor::Editor;
use super::{Wiki, provenance};

impl Wiki<'_> {
    /// The passages of a source that the person removed from any page, or declined. They stay out of the whole wiki.
    pub fn removed_passages(&self, source: &str) -> BTreeSet<PassageId> {
        let Some(record) = self.catalog.record_of(source) else {
            return BTreeSet::new();
        };
        let paths = record.sent.keys().chain([&record.page]);
        paths
            .filter_map(|path| Some(self.parsed(path, &self.vault().text(path)?)))
            .flat_map(|page| page.removed_passages())
            .chain(
                record
                    .removed
                    .keys()
                    .flat_map(|path| self.forgotten_removals(record, path)),
            )
            .collect()
    }

    /// What the person removed from the page at `path`, if the page no longer knows of this source.
    pub fn forgotten_removals(&self, record: &Record, path: &str) -> BTreeSet<PassageId> {
        let mut knowing = self.catalog.receipts.pages_of(&record.source);
        let removed = record.removed.get(path);
        removed
            .filter(|_| knowing.all(|page| page != path))
            .cloned()
            .unwrap_or_default()
    }

    /// Those of these passages that no new page may take unasked: the source's [`Wiki::removed_passages`], and those that
    /// went only to pages that are gone. It parses only the pages that name one.
    pub fn removed_among(&self, source: &str, passages: &[PassageId]) -> BTreeSet<PassageId> {
        let Some(record) = self
            .catalog
            .record_of(source)
            .filter(|_| !passages.is_empty())
        else {
            return BTreeSet::new();
        };
        let mut removed = BTreeSet::new();
        for path in record.sent.keys().chain([&record.page]) {
            let text = self.text(path).unwrap_or_default();
            let trailer = text.find(TRAILER).map_or("", |at| &text[at..]);
            if passages.iter().any(|id| trailer.contains(id.as_str())) {
                removed.extend(self.parsed(path, &text).removed_passages());
            }
            removed.extend(self.forgotten_removals(record, path));
        }
        let is_out = |id: &PassageId| {
            let mut fed = record
                .sent
                .iter()
                .filter(|(_, ids)| ids.contains(id))
                .peekable();
            removed.contains(id)
                || (fed.peek().is_some() && fed.all(|(path, _)| !self.vault().contains(path)))
        };
        passages.iter().copied().filter(is_out).collect()
    }
}

impl Editor<'_> {
    /// Brings the sources' copies up to date with the pages that are staged.
    pub(super) fn copy_removals(&mut self) {
        for path in self.changes.staged_paths() {
            let Some(text) = self
                .text(&path)
                .filter(|_| self.catalog.pages.contains_key(&path))
            else {
                continue;
            };
            let removed = match Page::may_have_removals(&text) {
                true => self.parsed(&path, &text).removed_passages(),
                false => BTreeSet::new(),
            };
            for taken in Page::taken_in(&text) {
                let Some(record) = self.catalog.record_of(&taken.source) else {
                    continue;
                };
                let own = record.sent.get(&path).map(|sent| sent & &removed);
                let own = own.filter(|own| !own.is_empty());
                if own.as_ref() != record.removed.get(&path) {
                    provenance::update_record(self, &taken.source, &|record| {
                        record.removed.remove(&path);
                        record
                            .removed
                            .extend(own.clone().map(|own| (path.clone(), own)));
                    });
                }
            }
        }
    }
}
