//! What a person and their formatter do to the pages.

use super::*;

impl Walk {
    /// One of the page's paragraphs in which no person has written.
    fn paragraph_of(&mut self, path: &str) -> Option<String> {
        let text = self.vault.text(path);
        let blocks = text[catena_notes::markdown::properties::split(&text).1..].split("\n\n");
        let is_untouched = |block: &&str| self.theirs.iter().all(|theirs| !block.contains(theirs));
        let ours: Vec<&str> = blocks
            .filter(|block| block.starts_with("The "))
            .filter(is_untouched)
            .collect();
        self.random.choice(ours).map(String::from)
    }

    pub(super) fn edit_page(&mut self) {
        let Some(path) = self.pick("wiki/entities/") else {
            return;
        };
        let remark = format!("REMARK  {}  *BY HAND*", self.number());
        let vault_text = self.vault.text(&path);
        match (self.random.usize(..6), self.paragraph_of(&path)) {
            (0 | 1, Some(paragraph)) => return self.delete(&path, &paragraph),
            (2, Some(paragraph)) => {
                self.vault
                    .replace(&path, &paragraph, &format!("{paragraph} {remark}"))
            }
            (3, Some(paragraph)) => {
                self.vault
                    .replace(&path, &paragraph, &format!("{paragraph}\n{remark}"))
            }
            (4, _) => self.vault.replace(
                &path,
                "type:",
                &format!("mine{}: {remark}\ntype:", self.count),
            ),
            _ => self
                .vault
                .host
                .put(&path, format!("{vault_text}\n{remark}\n")),
        }
        self.theirs.push(remark);
    }

    fn delete(&mut self, path: &str, paragraph: &str) {
        let quotes = |text: &str| -> String {
            Page::parse(text, &AsWritten)
                .citations()
                .map(|citation| format!("{} ", citation.quote))
                .collect()
        };
        let before = quotes(&self.vault.text(path));
        self.vault.replace(path, paragraph, "");
        let after = quotes(&self.vault.text(path));
        let deleted = facts(&before).filter(|fact| !after.contains(fact));
        self.deleted
            .extend(deleted.map(|fact| (path.into(), fact.into())));
    }

    /// Puts one sign or letter into a claim, right after its fact.
    pub(super) fn change_page_character(&mut self) {
        let Some(path) = self.pick("wiki/entities/") else {
            return;
        };
        let Some(paragraph) = self.paragraph_of(&path) else {
            return;
        };
        let Some(fact) = self.random.choice(facts(&paragraph).collect::<Vec<_>>()) else {
            return;
        };
        let edited = format!(
            "{fact}{}",
            self.random.choice(['-', '!', ':', ')', '/', 'q']).unwrap()
        );
        self.vault
            .replace(&path, &paragraph, &paragraph.replacen(fact, &edited, 1));
        self.theirs.push(edited);
    }

    /// Moves a page outside Obsidian, so that no link follows it.
    pub(super) fn move_page(&mut self) {
        let Some(old) = self.pick("wiki/entities/") else {
            return;
        };
        let new = format!(
            "wiki/entities/{}/{}",
            self.number(),
            catena_notes::vault::file_name(&old)
        );
        self.vault.rename(&old, &new);
        self.gone
            .extend([&old, &new].map(|path| path.replace(".md", "")));
        self.follow_page(&old, &new);
        self.run("rebuild_index", json!({}));
        self.compile();
    }

    pub(super) fn format(&mut self) {
        for (path, text) in self.vault.host.files() {
            if path.starts_with("wiki/") && path.ends_with(".md") {
                self.vault.host.put(&path, crate::testing::format(&text));
            }
        }
    }

    /// The latest operation, or one of the first.
    pub(super) fn undo(&mut self) {
        let id = self
            .random
            .bool()
            .then(|| self.random.usize(1..6).to_string());
        self.run("undo", json!({"id": id}));
        // Undoing the compile that tidied a merge gives back what git left.
        let is_merged =
            |text: &String| catena_page::is_interleaved(text) || text.matches(" | /\n").count() > 1;
        let has_history = !self.vault.host.disk.borrow().merges.is_empty();
        if has_history || self.vault.host.files().values().any(is_merged) {
            self.settle();
        }
    }
}
