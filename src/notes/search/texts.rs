//! Scores the sentences of the notes that a search found. Their terms can be kept from one query to the next.

use xxhash_rust::xxh3::xxh3_64;

use super::{bm25, content_terms, terms};

/// BM25's length factor for an empty sentence, and what one of average length adds. Both are lower than a note's,
/// since a sentence seldom repeats a word, and its length says little.
const LENGTH_BASE: f32 = 0.3;
const LENGTH_SLOPE: f32 = 0.13;
/// A word in the title or a heading above counts as this much of one in the text.
const HEADING_WEIGHT: f32 = 0.3;
/// Stems are cut to this many letters, which joins the forms of a word in languages that the stemmer does not know.
const STEM_LETTERS: usize = 5;
const MAX_QUERY_TERMS: usize = 200;

/// The terms of a text as sorted hashes, which are quick to compare.
pub struct TermSet(Vec<u32>);

impl TermSet {
    pub fn of(text: &str) -> Self {
        Self::from_terms(&terms(text))
    }

    /// Each term that says what `text` is about, once.
    pub fn content_of(text: &str) -> Self {
        let mut set = Self::from_terms(&content_terms(text));
        set.0.dedup();
        set
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// How many of these terms are in at least one of `others`.
    pub fn shared_with_any(&self, others: &[&Self]) -> usize {
        self.0
            .iter()
            .filter(|key| others.iter().any(|other| other.count(**key) > 0))
            .count()
    }

    fn from_terms(terms: &[String]) -> Self {
        let key = |term: &String| {
            let end = match term.char_indices().nth(STEM_LETTERS) {
                Some((end, _)) if term.chars().all(char::is_alphabetic) => end,
                _ => term.len(),
            };
            xxh3_64(&term.as_bytes()[..end]) as u32
        };
        let mut keys: Vec<u32> = terms.iter().map(key).collect();
        keys.sort_unstable();
        Self(keys)
    }

    fn count(&self, key: u32) -> usize {
        let start = self.0.partition_point(|other| *other < key);
        self.0[start..]
            .iter()
            .take_while(|other| **other == key)
            .count()
    }
}

/// Scores texts for one query, with each of its terms as rare as it is among them.
pub struct TextScorer {
    weights: Vec<(u32, f32)>,
    average_size: f32,
}

impl TextScorer {
    pub fn new(query: &str, texts: &[&TermSet]) -> Self {
        let mut wanted = TermSet::content_of(query);
        if wanted.size() == 0 {
            wanted = TermSet::of(query);
        }
        let count = texts.len() as f32;
        let weight = |key: &u32| {
            let uses = texts.iter().filter(|text| text.count(*key) > 0).count();
            (*key, bm25::rarity(texts.len(), uses))
        };
        Self {
            weights: wanted.0.iter().take(MAX_QUERY_TERMS).map(weight).collect(),
            average_size: texts.iter().map(|text| text.size()).sum::<usize>().max(1) as f32 / count,
        }
    }

    pub fn score(&self, text: &TermSet, headings: &TermSet) -> f32 {
        let length = LENGTH_BASE + LENGTH_SLOPE * text.size() as f32 / self.average_size;
        let earned = |&(key, weight): &(u32, f32)| {
            let uses = text.count(key) as f32 + HEADING_WEIGHT * headings.count(key).min(1) as f32;
            weight * bm25::strength(uses, length)
        };
        self.weights.iter().map(earned).sum()
    }
}
