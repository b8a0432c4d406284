//! What the sources already hold, so that nothing is saved twice and nothing new is taken for a repeat.

use std::collections::{HashMap, HashSet};

use catena_formats::{Source, markdown};
use catena_notes::folding::fold;
use catena_notes::front_matter::FrontMatter;
use catena_notes::order;
use catena_notes::vault::is_markdown;
use catena_page::citation::link_target;
use catena_store::wiki::Wiki;
use xxhash_rust::xxh3::xxh3_64;

use super::web::identity;

/// The notes that are in the source folder or were compiled.
#[derive(Default)]
pub struct KnownNotes {
    /// By the [`identity`] of the address that they come from. A page that has changed has several, the latest last.
    origins: HashMap<String, Vec<String>>,
    /// By the hash of their words.
    texts: HashMap<u64, String>,
}

impl KnownNotes {
    pub fn of(wiki: &Wiki) -> Self {
        let (mut known, vault) = (Self::default(), wiki.vault());
        let compiled = wiki.catalog.records.values();
        let paths = vault
            .paths_under(&wiki.schema.layout.raw)
            .chain(compiled.map(|record| record.source.as_str()));
        let mut notes: Vec<&str> = paths.filter(|path| is_markdown(path)).collect();
        // A later version has the earlier one's name, and then a date and a number.
        order::by_str(&mut notes, |path| link_target(path));
        for path in notes {
            if let Some(text) = vault.text(path) {
                known.enter(path, &text);
            }
        }
        known
    }

    pub fn enter(&mut self, path: &str, text: &str) {
        let (front, body) = FrontMatter::parse(text);
        self.texts.insert(words_hash(body), path.into());
        for origin in ["source", "url"].iter().filter_map(|key| front.text(key)) {
            let paths = self.origins.entry(identity(&origin)).or_default();
            if paths.iter().all(|known| known != path) {
                paths.push(path.into());
            }
        }
    }

    pub fn with_origin(&self, origin: &str) -> &[String] {
        self.origins
            .get(&identity(origin))
            .map_or(&[], Vec::as_slice)
    }

    pub fn with_words(&self, body: &str) -> Option<&String> {
        self.texts.get(&words_hash(body))
    }
}

/// Whether a note has every passage and heading of `body`. It may have more, such as a reader's remarks.
pub fn says_all(note: &str, body: &str) -> bool {
    statements(body).is_subset(&statements(note))
}

fn statements(markdown: &str) -> HashSet<String> {
    let source = Source::new("", markdown::read(markdown));
    let passages = source.passages.iter();
    passages
        .flat_map(|passage| passage.place.headings.split(" > ").chain([&*passage.text]))
        .chain(source.meta.title.as_deref())
        .filter(|text| !text.is_empty())
        .map(fold)
        .collect()
}

fn words_hash(body: &str) -> u64 {
    xxh3_64(fold(body).as_bytes())
}
