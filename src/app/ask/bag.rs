//! The words of a text, in a form that is quick to compare with another's.

use catena_notes::search::{content_terms, terms};
use xxhash_rust::xxh3::xxh3_64;

/// Stems are cut to this many letters, which joins the forms of a word in languages that the stemmer does not know.
const STEM_LETTERS: usize = 5;

/// Hashes of words, sorted.
pub struct Bag(Vec<u32>);

impl Bag {
    pub fn of(text: &str) -> Self {
        Self::from_terms(&terms(text))
    }

    /// Each word that says what `text` is about, once.
    pub fn telling(text: &str) -> Self {
        let mut bag = Self::from_terms(&content_terms(text));
        bag.0.dedup();
        bag
    }

    fn from_terms(terms: &[String]) -> Self {
        let key = |term: &String| {
            let end = term
                .char_indices()
                .nth(STEM_LETTERS)
                .filter(|_| term.chars().all(char::is_alphabetic));
            xxh3_64(&term.as_bytes()[..end.map_or(term.len(), |(at, _)| at)]) as u32
        };
        let mut keys: Vec<u32> = terms.iter().map(key).collect();
        keys.sort_unstable();
        Self(keys)
    }

    pub fn keys(&self) -> &[u32] {
        &self.0
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// How many of these words `other` has.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|key| other.count(**key) > 0).count()
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self.0.sort_unstable();
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|key| other.count(*key) == 0);
        self
    }

    pub fn count(&self, key: u32) -> usize {
        self.0[self.0.partition_point(|other| *other < key)..]
            .iter()
            .take_while(|other| **other == key)
            .count()
    }
}
