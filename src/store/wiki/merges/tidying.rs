//! Takes out what a merge has doubled, going by the merged page alone.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::{Page, REVISION, is_interleaved};

use crate::wiki::editor::Editor;
use crate::wiki::overruled::Ruling;
use crate::wiki::property_links::{PARENT, linked_pages};
use crate::wiki::receipts;

impl Editor<'_> {
    /// Sorts out the pages in which a merge has interleaved two devices' lines, which hides some of them in Obsidian.
    pub fn tidy_merged(&mut self) {
        let is_merged = |path: &String| {
            let text = self.text(path).unwrap_or_default();
            let (_, has_two_revisions) = receipts::keys_in(path, &text);
            has_two_revisions || is_interleaved(&text)
        };
        let overview = Some(self.schema.layout.overview.clone()).filter(is_merged);
        let paths = Vec::from_iter(self.catalog.interleaved.iter().cloned().chain(overview));
        for path in &paths {
            let mut page = self.page(path).unwrap_or_default();
            let passages = page.reopen_contradicted();
            if !passages.is_empty() {
                self.put_page(path, &page);
                self.follow_reopening(path, passages);
            }
        }
        if !paths.is_empty() {
            self.renew_rulings();
        }
        for path in paths {
            let Some(mut page) = self.page(&path).filter(|page| page.read_only.is_none()) else {
                continue;
            };
            page.drop_repeated_description();
            page.front.drop_repeats(&[
                "created", "updated", "hash", "model", "status", "source", "path",
            ]);
            // Two copies of a claim may differ only in how a dispute has marked them.
            page.language.clone_from(&self.schema.language);
            self.follow_rulings(&path, &mut page);
            let mut doubles = page.drop_doubles();
            for (_, part) in self.sub_pages(&path) {
                doubles += page.drop_moved(&part);
            }
            if let Some(revision) = page
                .versions_of(REVISION)
                .first()
                .map(|version| version.to_string())
            {
                page.take_in(REVISION, &revision);
            }
            if doubles > 0 {
                let line = format!(
                    "Took out {} that a merge had doubled",
                    catena_notes::wording::count(doubles, "claim")
                );
                self.log("tidy", catena_notes::vault::title(&path), &[line]);
            }
            self.put(&path, Some(page.render()));
        }
        self.review_dispute_marks();
    }

    /// Follows the reopening of disputes on this page that two devices settled differently.
    pub(super) fn follow_reopening(&mut self, path: &str, passages: BTreeSet<PassageId>) {
        let reason = "A merge brought two different decisions".into();
        self.log("reopen", catena_notes::vault::title(path), &[reason]);
        // Each device has struck one side through on other pages too.
        self.knock_on.rulings.push(Ruling::against(passages));
        self.spread_rulings();
    }

    /// What the other device wrote has not met this one's disputes, so the commit applies all of them anew.
    pub(super) fn renew_rulings(&mut self) {
        let current = self.rulings();
        self.knock_on
            .rulings
            .retain(|ruling| !current.contains(ruling));
    }

    pub(super) fn sub_pages(&self, path: &str) -> Vec<(String, Page)> {
        let linking = Vec::from_iter(self.vault().backlinks(path).into_iter().map(String::from));
        let part = |other: String| {
            let page = self.page(&other)?;
            linked_pages(self, &page, PARENT, &other)
                .iter()
                .any(|parent| parent == path)
                .then_some((other, page))
        };
        linking.into_iter().filter_map(part).collect()
    }
}
