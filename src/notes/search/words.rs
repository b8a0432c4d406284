//! Turns a query's tokens into the terms that stand for them: stems in each of the vault's languages, completions
//! and near spellings.

use super::bm25;
use std::collections::BTreeMap;

use super::syntax::{Matching, Typed};
use crate::index::Index;
use crate::index::dictionary::{TermId, byte_set};
use crate::index::language::Language;
use crate::index::tokens::is_gram;

/// The commonest completions or spellings of a word stand for all of them.
const MAX_GUESSES: usize = 64;
/// Each word that is guessed at costs a pass over the dictionary.
const MAX_GUESSED_WORDS: usize = 32;
/// What these are worth beside a word as it was typed: part of a compound, one character of an unspaced script, a
/// guess and a function word.
const PART_SHARE: f32 = 0.4;
const CHARACTER_SHARE: f32 = 0.5;
const GUESS_SHARE: f32 = 0.6;
const FUNCTION_WORD_SHARE: f32 = 0.3;

/// One distinct word of a query.
pub struct Word {
    /// A note scores by the best of these that it has.
    pub terms: Vec<(TermId, f32)>,
    /// What a match is worth: its inverse document frequency, less for a function word.
    pub weight: f32,
    pub is_function_word: bool,
    /// A function word that most notes have.
    pub is_filler: bool,
    /// A note can have more than one of `terms`.
    pub has_guesses: bool,
}

#[derive(Default)]
pub struct Words {
    pub distinct: Vec<Word>,
    /// The position in `distinct` of each token of the query.
    pub order: Vec<usize>,
}

impl Index {
    pub(super) fn words(&self, tokens: &[Typed]) -> Words {
        let mut words = Words::default();
        let (mut by_text, mut by_terms) = (BTreeMap::new(), BTreeMap::new());
        let mut parts = Vec::new();
        let language = self.main_language();
        for token in tokens {
            let position = *by_text.entry(token.text.as_str()).or_insert_with(|| {
                let exact = self.exact(&token.text);
                if let Some(&position) = by_terms
                    .get(&exact)
                    .filter(|_| token.matching != Matching::Prefix)
                {
                    return position;
                }
                let mut guesses = Vec::new();
                if token.matching != Matching::Exact && words.distinct.len() < MAX_GUESSED_WORDS {
                    guesses = self.guesses(token, &exact, tokens.len() == 1);
                    parts.extend(self.parts_of(&token.text));
                }
                by_terms.extend((!exact.is_empty()).then(|| (exact.clone(), words.distinct.len())));
                let mut word = self.word(&exact, guesses, language.is_function_word(&token.text));
                if is_gram(&token.text) && token.text.chars().count() == 1 {
                    word.weight *= CHARACTER_SHARE;
                }
                words.distinct.push(word);
                words.distinct.len() - 1
            });
            words.order.push(position);
        }
        for exact in parts.into_iter().map(|part| self.exact(part)) {
            let word = self.word(&exact, Vec::new(), false);
            if by_terms.insert(exact, words.distinct.len()).is_none() {
                words.distinct.push(Word {
                    weight: word.weight * PART_SHARE,
                    ..word
                });
            }
        }
        words
    }

    /// The word's term in each language where a note has it.
    fn exact(&self, word: &str) -> Vec<TermId> {
        self.languages()
            .filter_map(|language| self.used_term(language, word))
            .collect()
    }

    fn word(&self, exact: &[TermId], guesses: Vec<TermId>, is_function_word: bool) -> Word {
        let rarity = |uses: usize| bm25::rarity(self.note_count() as usize, uses);
        let exact_uses: usize = exact.iter().map(|&term| self.uses(term)).sum();
        let all_uses = exact_uses + guesses.iter().map(|&term| self.uses(term)).sum::<usize>();
        let weight = rarity(if exact.is_empty() {
            all_uses
        } else {
            exact_uses
        });
        // Guesses count as one word between them, so that a rare completion does not beat the word itself.
        let share = GUESS_SHARE * rarity(all_uses) / weight;
        Word {
            is_filler: is_function_word && 2 * exact_uses > self.note_count() as usize,
            has_guesses: !guesses.is_empty(),
            terms: exact
                .iter()
                .map(|&term| (term, 1.0))
                .chain(guesses.iter().map(|&term| (term, share)))
                .collect(),
            weight: weight
                * if is_function_word {
                    FUNCTION_WORD_SHARE
                } else {
                    1.0
                },
            is_function_word,
        }
    }

    fn guesses(&self, token: &Typed, exact: &[TermId], is_alone: bool) -> Vec<TermId> {
        let forgives = exact.is_empty() && (is_alone || !is_gram(&token.text));
        let mut terms = self.compounds_with(&token.text);
        if forgives || token.matching == Matching::Prefix {
            terms.extend(self.completions_or_spellings(token, forgives));
        }
        terms.retain(|term| !self.postings[*term as usize].is_empty() && !exact.contains(term));
        terms.sort_unstable();
        terms.dedup();
        terms.sort_by_cached_key(|&term| {
            (
                usize::MAX - self.uses(term),
                self.dictionary.stems.get(term),
            )
        });
        terms.truncate(MAX_GUESSES);
        terms
    }

    fn completions_or_spellings(&self, token: &Typed, forgives: bool) -> Vec<TermId> {
        let typed = token.text.as_str();
        let letters = typed.chars().count();
        // A number that is nearly right is wrong.
        let is_word = !typed.contains(|character: char| character.is_ascii_digit());
        let completes =
            token.matching == Matching::Prefix || is_word && (letters >= 3 || is_gram(typed));
        let edits = if forgives && is_word {
            usize::from(letters >= 4) + usize::from(letters >= 8)
        } else {
            0
        };
        let (first, last) = (typed.as_bytes().first(), typed.as_bytes().last());
        let typed_set = byte_set(typed.as_bytes());
        let width = typed.len().div_ceil(letters.max(1));

        let mut found: Vec<(usize, TermId)> = Vec::new();
        // A slip takes away one letter at most, and brings one.
        let slack = (edits * width) as u32;
        let most_brought = if completes { u32::BITS } else { slack };
        for (at, &set) in self.dictionary.byte_sets.iter().enumerate() {
            let (lost, brought) = (
                (typed_set & !set).count_ones(),
                (set & !typed_set).count_ones(),
            );
            if !((lost == 0) & (brought <= most_brought) | (lost <= slack) & (brought <= slack)) {
                continue;
            }
            let ((_, word), term) = (
                self.dictionary.words.get(at as u32),
                self.dictionary.terms[at],
            );
            // One slip leaves either end alone.
            if word.first() != first && word.last() != last {
                continue;
            }
            if completes && word.starts_with(typed.as_bytes()) {
                found.push((
                    usize::from(forgives && token.matching != Matching::Prefix),
                    term,
                ));
            } else if edits > 0 && word.len().abs_diff(typed.len()) <= edits * width {
                let distance = strsim::osa_distance(typed, &String::from_utf8_lossy(word));
                found.extend((distance <= edits).then_some((distance, term)));
            }
        }
        found.retain(|(_, term)| !self.postings[*term as usize].is_empty());
        let nearest = found.iter().map(|&(distance, _)| distance).min();
        found
            .into_iter()
            .filter(|&(distance, _)| Some(distance) == nearest)
            .map(|(_, term)| term)
            .collect()
    }

    fn uses(&self, term: TermId) -> usize {
        self.postings[term as usize].count()
    }

    fn main_language(&self) -> Language {
        self.languages()
            .max_by_key(|language| self.notes[usize::from(language.0)])
            .unwrap_or_default()
    }
}
