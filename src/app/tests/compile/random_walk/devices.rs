//! What sync and git do to a wiki that two devices write.

use super::*;
use crate::testing::MemoryHost;

impl Walk {
    fn add_source_calmly(&mut self) {
        let (path, text) = self.new_source();
        self.vault.host.put(&path, text);
        self.is_moody.set(false);
        self.run_keeping_facts("compile", json!({}));
        self.is_moody.set(true);
    }

    /// Sync brings back a page as it was before a compile. The status tells, and the next compile mends it.
    pub(super) fn overwrite_page(&mut self) {
        self.settle();
        let Some(path) = self.pick("wiki/entities/") else {
            return;
        };
        let old = self.vault.text(&path);
        self.add_source_calmly();
        let gained = quoted(&self.vault.text(&path));
        self.vault.host.put(&path, &old);
        if !gained.is_subset(&quoted(&old)) {
            assert!(
                statuses(&self.vault.status()).contains(&"incomplete"),
                "the loss of {gained:?} went unseen"
            );
        }
        self.settle();
        let page = self.vault.text(&path);
        assert!(
            self.quoted_facts().is_superset(&gained),
            "{path} lacks some of {gained:?}:\n{page}"
        );
    }

    /// A source is compiled while one of its pages has yet to arrive.
    pub(super) fn bring_page_late(&mut self) {
        self.settle();
        let Some(path) = self.pick("wiki/entities/") else {
            return;
        };
        let (name, page) = (
            catena_notes::vault::title(&path).to_owned(),
            self.vault.text(&path),
        );
        let status = self.vault.status();
        let is_listed = |source: &Value| source["pages"].as_array().unwrap().contains(&json!(path));
        if !NAMES.contains(&name.as_str())
            || !status["sources"].as_array().unwrap().iter().any(is_listed)
        {
            return;
        }
        self.vault.host.remove(&path);
        let fact = format!("fact{}x", self.number());
        self.vault.host.put(
            &format!("raw/S{}.md", self.count),
            format!("The {name} shows {fact} to it."),
        );
        self.settle();
        assert_eq!(
            self.vault.host.get(&path),
            None,
            "a missing page was made again unasked"
        );
        self.vault.host.put(&path, page);
        self.run("rebuild_index", json!({}));
        self.settle();
        assert!(
            self.quoted_facts().contains(&fact),
            "{path} missed {fact}:\n{}",
            self.vault.wiki()
        );
    }

    /// Two devices each compile a source, and git keeps both sides. No fact is lost, and no claim stays doubled.
    pub(super) fn merge(&mut self) {
        self.settle();
        let has_history = self.random.bool();
        self.merge_after(&[Self::add_source_calmly], has_history);
    }

    /// A person edits, writes or deletes while another device compiles. All of that holds, and no other fact is lost.
    pub(super) fn merge_hand_edit(&mut self) {
        self.settle();
        let choices = [
            Self::change_page_character,
            Self::edit_page,
            Self::edit_page,
            Self::add_source_calmly,
        ];
        let count = self.random.usize(1..4);
        let ours = Vec::from_iter((0..count).map(|_| choices[self.random.usize(..choices.len())]));
        self.merge_after(&ours, true);
    }

    fn merge_after(&mut self, ours: &[Action], has_history: bool) {
        let base = self.vault.host.files();
        let other = Fixture::on(MemoryHost::default());
        other.model(|request| says(restless(request)));
        for (path, text) in &base {
            other.host.put(path, text);
        }
        ours.iter().for_each(|action| action(self));
        for _ in 0..self.random.usize(1..=1 + usize::from(has_history)) {
            let (_, text) = self.new_source();
            other.host.put(&format!("raw/Other{}.md", self.count), text);
            other.compile(&[]);
        }

        let mut expected = BTreeMap::new();
        for (path, theirs) in other.host.files() {
            if path.starts_with("wiki/entities/") {
                let ours = self.vault.host.get(&path).unwrap_or_default();
                let mut facts = &quoted(&theirs) | &quoted(&ours);
                facts.retain(|fact| self.deleted.iter().all(|(_, deleted)| deleted != fact));
                let remarks = ours.matches("REMARK").count();
                expected.insert(path, (facts, repeats(&theirs) + repeats(&ours), remarks));
            }
        }
        self.vault.host.merge(&base, &other.host);
        if !has_history {
            self.vault.host.forget_last_merge();
        }
        self.settle();
        self.run("rebuild_index", json!({}));
        assert_eq!(self.vault.status()["doubled"], json!([]));
        for (path, (facts, repeated, remarks)) in expected {
            let text = self.vault.text(&path);
            assert!(
                self.quoted_facts().is_superset(&facts),
                "the merge lost some of {facts:?}:\n{text}"
            );
            assert!(
                repeats(&text) <= repeated
                    && (!has_history || text.matches("REMARK").count() <= remarks),
                "{path} says something twice:\n{text}"
            );
        }
    }
}

/// How many of a page's claims have the words and quotes of an earlier one. A hostile writer leaves some.
fn repeats(page: &str) -> usize {
    let page = Page::parse(page, &AsWritten);
    let claims = Vec::from_iter(
        page.own_claims()
            .map(|claim| (claim.plain(), Vec::from_iter(claim.passages()))),
    );
    claims.len() - BTreeSet::from_iter(&claims).len()
}
