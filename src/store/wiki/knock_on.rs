//! What a change to one page means for others. It is staged just before a commit, so that no later page undoes it.

use catena_page::citation::Footnote;
use catena_page::{Citation, Page, retain};

use super::Wiki;
use super::editor::Editor;
use super::overruled::Ruling;

pub(super) struct KnockOn {
    /// The wiki's disputes as the pages last agreed with them.
    pub rulings: Vec<Ruling>,
    /// The footnotes that written pages have lost, which a sentence that was pasted elsewhere may need.
    dropped: Vec<Footnote>,
    /// The quotes of the sentences that a person has deleted from those pages.
    deleted: Vec<Citation>,
}

impl KnockOn {
    pub fn new(wiki: &Wiki) -> Self {
        Self {
            rulings: wiki.rulings(),
            dropped: Vec::new(),
            deleted: Vec::new(),
        }
    }
}

impl Editor<'_> {
    /// Takes note of the footnotes of `old` that `new` no longer cites.
    pub(super) fn note_dropped(&mut self, path: &str, old: &Page, new: &Page) {
        let removed = old.removed_passages();
        if removed.is_empty() && self.catalog.with_loose_markers.is_empty() {
            return;
        }
        let cited: Vec<&Citation> = new.citations().collect();
        for footnote in &old.footnotes {
            let citation = &footnote.citation;
            if cited.iter().all(|other| !other.overlaps(citation)) {
                self.knock_on.dropped.push(footnote.clone());
                if removed.contains(&citation.id) && self.is_about_a_subject(path) {
                    self.knock_on.deleted.push(citation.clone());
                }
            }
        }
    }

    /// Stages the pages from which a person has deleted claims. Those that show a merge wait until it is tidied.
    pub fn record_deletions(&mut self) {
        for path in &self.catalog.with_deletions - &self.catalog.interleaved {
            let page = self
                .page(&path)
                .filter(|page| page.read_only.is_none() && page.has_new_deletion());
            if let Some(mut page) = page.filter(|_| self.can_cite(&path)) {
                self.note_dropped(&path, &page, &page);
                page.describe_without_set_aside();
                super::receipts::next_revision(&mut page);
                self.put(&path, Some(page.render()));
            }
        }
    }

    pub(super) fn stage_knock_on(&mut self) {
        self.give_footnotes();
        self.spread_deletions();
        self.spread_rulings();
        self.copy_removals();
    }

    fn give_footnotes(&mut self) {
        let dropped = std::mem::take(&mut self.knock_on.dropped);
        for path in self
            .catalog
            .with_loose_markers
            .clone()
            .iter()
            .filter(|_| !dropped.is_empty())
        {
            let mut page = self.page(path).unwrap_or_default();
            for footnote in dropped
                .iter()
                .filter(|footnote| page.take_footnote(footnote))
                .collect::<Vec<_>>()
            {
                self.knock_on
                    .deleted
                    .retain(|deleted| !deleted.is_same(&footnote.citation));
            }
            self.put_page(path, &page);
        }
    }

    /// The overview, comparisons and a source's summary repeat the pages, and stop repeating what none of them says.
    fn spread_deletions(&mut self) {
        for deleted in std::mem::take(&mut self.knock_on.deleted) {
            let Some(record) = self.catalog.record_of(&deleted.source).cloned() else {
                continue;
            };
            let cites = |page: &Page| page.citations().any(|other| other.overlaps(&deleted));
            let overview = self.schema.layout.overview.clone();
            let paths = record.sent.keys().chain([&record.page, &overview]);
            let citing = paths.filter_map(|path| Some((path, self.page(path).filter(cites)?)));
            let citing: Vec<(&String, Page)> = citing.collect();
            if citing.iter().any(|(path, _)| self.is_about_a_subject(path)) {
                continue;
            }
            for (path, mut page) in citing {
                let old = page.clone();
                retain(&mut page.blocks, &mut |claim| {
                    !claim.citations.iter().any(|other| other.overlaps(&deleted))
                });
                page.follow_lead(&old);
                self.put_page(path, &page);
            }
        }
    }

    fn is_about_a_subject(&self, path: &str) -> bool {
        let page = self.catalog.pages.get(path);
        page.is_some_and(|page| !page.is_comparison) && !self.is_answer(path)
    }
}
