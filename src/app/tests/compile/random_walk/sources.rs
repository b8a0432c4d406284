//! What a person does to the sources.

use catena_page::Citation;

use super::*;

impl Walk {
    fn fact(&mut self) -> String {
        let subject = self.random.choice(NAMES).unwrap();
        let object = self.random.choice(["it", "it", "the Town"]).unwrap();
        format!("The {subject} shows fact{}x to {object}.", self.number())
    }

    /// The path and text of a source that is not in the vault yet. Some differ from another's name only in case.
    pub(super) fn new_source(&mut self) -> (String, String) {
        let facts: Vec<String> = (0..self.random.usize(2..6)).map(|_| self.fact()).collect();
        let twin = self.pick("raw/S").map(|path| path.replace("/S", "/s"));
        let is_free = |path: &String| {
            self.vault.host.get(path).is_none() && !self.gone.contains(&path.replace(".md", ""))
        };
        let twin = twin.filter(is_free).filter(|_| self.random.usize(..6) == 0);
        (
            twin.unwrap_or_else(|| format!("raw/S{}.md", self.count)),
            facts.join(" "),
        )
    }

    pub(super) fn add_source(&mut self) {
        let (path, text) = self.new_source();
        self.vault.host.put(&path, text);
        self.compile();
    }

    fn sentence_of(&mut self, source: &str) -> String {
        let text = self.vault.text(source);
        self.random
            .choice(text.split_inclusive('.').collect::<Vec<_>>())
            .unwrap()
            .trim()
            .to_owned()
    }

    pub(super) fn edit_source(&mut self) {
        let Some(source) = self.pick("raw/") else {
            return;
        };
        let (old, new) = (self.sentence_of(&source), self.fact());
        self.vault.replace(&source, &old, &new);
        self.check();
        self.compile();
    }

    /// The old words go, however little they differ from the new.
    pub(super) fn change_source_character(&mut self) {
        let Some(source) = self.pick("raw/") else {
            return;
        };
        let old = self.sentence_of(&source);
        let new = old.replacen(
            " to",
            &format!("{} to", self.random.choice([',', ';', '+', 'y']).unwrap()),
            1,
        );
        // Half of a very short source is enough to make it another text, which a retraction does not hold back.
        if self.retracted.contains(&old) {
            self.deleted.retain(|(_, fact)| !old.contains(fact));
        }
        self.vault.replace(&source, &old, &new);
        self.settle();
        // A source that was both moved and edited is missing, and stays quoted until the person retracts it.
        if !statuses(&self.vault.status()).contains(&"missing") {
            self.assert_unquoted(&|citation| citation.quote.contains(&old));
        }
    }

    /// A move costs nothing, inside the source folder or out of it.
    pub(super) fn move_source(&mut self) {
        self.settle();
        let Some(source) = self.pick("raw/") else {
            return;
        };
        let folder = self.random.choice(["raw", "raw/old", "archive"]).unwrap();
        let path = format!("{folder}/Moved{}.md", self.number());
        self.vault.rename(&source, &path);
        self.gone
            .extend([&source, &path].map(|path| path.replace(".md", "")));
        self.check();
        assert!(self.compile().is_empty(), "a move cost a call");
        if folder == "archive" && self.random.bool() {
            self.vault.host.put(
                &path,
                format!("{} The Town is {PRIVATE}.", self.vault.text(&path)),
            );
            self.compile();
        }
    }

    pub(super) fn swap_sources(&mut self) {
        self.settle();
        let status = self.vault.status();
        let sources = status["sources"].as_array().unwrap().iter();
        let active = sources
            .filter(|source| source["status"] == "compiled")
            .map(|source| source["path"].as_str().unwrap());
        let mut paths: Vec<&str> = active.filter(|path| path.starts_with("raw/")).collect();
        self.random.shuffle(&mut paths);
        let [one, other, ..] = paths[..] else { return };
        let text = self.vault.text(one);
        self.vault.host.put(one, self.vault.text(other));
        self.vault.host.put(other, text);
        assert!(self.compile().is_empty(), "a swap cost a call");
    }

    /// A private note gets a source's name, while that source is away.
    pub(super) fn take_source_name(&mut self) {
        let Some(source) = self.pick("raw/") else {
            return;
        };
        let folder = self.random.choice(["", "diary/", "diary/raw/"]).unwrap();
        let note = format!("{folder}{}", catena_notes::vault::file_name(&source));
        self.vault.host.put(
            &note,
            format!("The Bridge is {PRIVATE}. The Bridge is mine."),
        );
        let text = self.vault.text(&source);
        self.vault.host.remove(&source);
        self.compile();
        self.vault.host.put(&source, text);
    }

    pub(super) fn retract(&mut self) {
        let Some(source) = self.pick("raw/") else {
            return;
        };
        let (report, _) = self.run("retract", json!({"paths": [source]}));
        if report["sources"][0]["status"] == "retracted" {
            let text = self.vault.text(&source);
            self.retracted += &text;
            // Half of a swap leaves two sources with one text on record, and the other is not retracted.
            let status = self.vault.status();
            let is_other = |citation: &Citation| {
                let mut sources = status["sources"].as_array().unwrap().iter();
                sources.any(|other| {
                    other["path"] == format!("{}.md", citation.source)
                        && other["status"] != "retracted"
                })
            };
            self.assert_unquoted(&|citation| {
                facts(&text).any(|fact| facts(&citation.quote).any(|quoted| quoted == fact))
                    && !is_other(citation)
            });
        }
    }

    /// A hostile model may put one source's words under another's passage, so only quotes tell what a claim rests on.
    pub(super) fn assert_unquoted(&self, is_gone: &dyn Fn(&Citation) -> bool) {
        for (path, text) in self
            .vault
            .host
            .files()
            .iter()
            .filter(|(path, _)| path.starts_with("wiki/"))
        {
            let page = Page::parse(text, &AsWritten);
            let left = page.own_citations().find(|citation| is_gone(citation));
            assert!(left.is_none(), "{path} still rests on {left:?}:\n{text}");
        }
    }
}
