//! Compounds, for the languages that write them as one word: "Brücke" finds "Hängebrücke", and the other way round.

use super::Index;
use super::dictionary::TermId;
use super::language::Language;

/// A shorter part is too often a coincidence.
const MIN_PART_BYTES: usize = 4;

impl Index {
    /// The term of a word, if a note has it.
    pub(crate) fn used_term(&self, language: Language, word: &str) -> Option<TermId> {
        self.dictionary
            .term(language, word)
            .filter(|&term| !self.postings[term as usize].is_empty())
    }

    /// The terms of the compounds that start or end with this word.
    pub(crate) fn compounds_with(&self, word: &str) -> Vec<TermId> {
        let mut terms = Vec::new();
        for language in self.compounding_languages(word) {
            let stem = language.stem(word);
            let part = stem.as_bytes();
            let holds = |whole: &[u8]| {
                whole.len() >= part.len() + MIN_PART_BYTES
                    && (whole.ends_with(part) || whole.starts_with(part))
            };
            if part.len() >= MIN_PART_BYTES {
                let stems = (0..).zip(self.dictionary.stems.iter());
                terms.extend(
                    stems
                        .filter(|(_, (own, whole))| *own == language && holds(whole))
                        .map(|(term, _)| term),
                );
            }
        }
        terms
    }

    /// The longest start and the longest end of a compound that the vault uses as words.
    pub(crate) fn parts_of<'a>(&self, word: &'a str) -> Vec<&'a str> {
        let languages: Vec<Language> = self.compounding_languages(word).collect();
        let is_used = |part: &&str| {
            let used = |&language: &Language| {
                self.used_term(language, part).is_some() && !language.is_function_word(part)
            };
            languages.iter().any(used)
        };
        let cuts = (MIN_PART_BYTES..=word.len().saturating_sub(MIN_PART_BYTES))
            .filter(|&at| word.is_char_boundary(at));
        let start = cuts.clone().rev().map(|at| &word[..at]).find(is_used);
        start
            .into_iter()
            .chain(cuts.map(|at| &word[at..]).find(is_used))
            .collect()
    }

    fn compounding_languages(&self, word: &str) -> impl Iterator<Item = Language> {
        let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
        self.languages().filter(move |language| {
            is_word && language.has_compounds() && !language.is_function_word(word)
        })
    }
}
