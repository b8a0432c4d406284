//! Turns a query's tokens into the terms that stand for them: stems in each of the vault's languages, completions
//! and near spellings.

use std::collections::BTreeMap;

use super::dictionary::TermId;
use super::index::Index;
use super::language::Language;
use super::syntax::{Matching, Typed};
use super::tokens::is_gram;

/// The commonest completions or spellings of a word stand for all of them.
const MAX_GUESSES: usize = 64;
/// Each forgiven word costs a pass over the dictionary.
const MAX_FORGIVEN: usize = 16;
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
        let mut by_text = BTreeMap::new();
        let mut by_terms = BTreeMap::new();
        let mut forgiven = 0;
        let language = self.main_language();
        for token in tokens {
            let position = *by_text.entry(token.text.as_str()).or_insert_with(|| {
                let exact = self.exact(&token.text);
                if let Some(&position) = by_terms.get(&exact).filter(|_| token.matching != Matching::Prefix) {
                    return position;
                }
                let may_guess = forgiven < MAX_FORGIVEN && token.matching != Matching::Exact;
                let forgives = may_guess && exact.is_empty() && (tokens.len() == 1 || !is_gram(&token.text));
                let mut guesses = Vec::new();
                if forgives || may_guess && token.matching == Matching::Prefix {
                    forgiven += 1;
                    guesses = self.guesses(token, forgives, &exact);
                } else if !exact.is_empty() {
                    by_terms.insert(exact.clone(), words.distinct.len());
                }
                words.distinct.push(self.word(&exact, guesses, language.is_function_word(&token.text)));
                words.distinct.len() - 1
            });
            words.order.push(position);
        }
        words
    }

    /// The word's term in each language where a note has it.
    pub(super) fn exact(&self, word: &str) -> Vec<TermId> {
        let terms = self.languages().filter_map(|language| self.dictionary.term(language, word));
        terms.filter(|&term| !self.postings[term as usize].is_empty()).collect()
    }

    fn word(&self, exact: &[TermId], guesses: Vec<TermId>, is_function_word: bool) -> Word {
        let rarity = |uses: usize| {
            let (notes, uses) = (self.note_count() as f32, uses as f32);
            (1.0 + ((notes - uses).max(0.0) + 0.5) / (uses + 0.5)).ln()
        };
        let exact_uses: usize = exact.iter().map(|&term| self.uses(term)).sum();
        let all_uses = exact_uses + guesses.iter().map(|&term| self.uses(term)).sum::<usize>();
        let weight = rarity(if exact.is_empty() { all_uses } else { exact_uses });
        // Guesses count as one word between them, so that a rare completion does not beat the word itself.
        let share = GUESS_SHARE * rarity(all_uses) / weight;
        Word {
            is_filler: is_function_word && 2 * exact_uses > self.note_count() as usize,
            has_guesses: !guesses.is_empty(),
            terms: exact.iter().map(|&term| (term, 1.0)).chain(guesses.iter().map(|&term| (term, share))).collect(),
            weight: weight * if is_function_word { FUNCTION_WORD_SHARE } else { 1.0 },
            is_function_word,
        }
    }

    fn guesses(&self, token: &Typed, forgives: bool, exact: &[TermId]) -> Vec<TermId> {
        let typed = token.text.as_str();
        let letters = typed.chars().count();
        // A number that is nearly right is wrong.
        let is_word = !typed.contains(|character: char| character.is_ascii_digit());
        let completes = token.matching == Matching::Prefix || is_word && (letters >= 3 || is_gram(typed));
        let edits = if forgives && is_word { usize::from(letters >= 4) + usize::from(letters >= 8) } else { 0 };
        let (first, last) = (typed.as_bytes().first(), typed.as_bytes().last());
        let typed_set = byte_set(typed.as_bytes());
        let width = typed.len().div_ceil(letters.max(1));

        let mut found: Vec<(usize, TermId)> = Vec::new();
        for ((_, word), &term) in self.dictionary.words.iter().zip(&self.dictionary.terms) {
            // One slip leaves either end alone.
            if word.first() != first && word.last() != last {
                continue;
            }
            if completes && word.starts_with(typed.as_bytes()) {
                found.push((usize::from(forgives && token.matching != Matching::Prefix), term));
            } else if edits > 0
                && word.len().abs_diff(typed.len()) <= edits * width
                && (byte_set(word) ^ typed_set).count_ones() as usize <= 2 * edits * width
            {
                let distance = strsim::osa_distance(typed, &String::from_utf8_lossy(word));
                found.extend((distance <= edits).then_some((distance, term)));
            }
        }
        found.retain(|(_, term)| !self.postings[*term as usize].is_empty() && !exact.contains(term));
        let nearest = found.iter().map(|&(distance, _)| distance).min();
        let mut terms: Vec<TermId> =
            found.iter().filter(|&&(distance, _)| Some(distance) == nearest).map(|&(_, term)| term).collect();
        terms.sort_by_cached_key(|&term| (usize::MAX - self.uses(term), self.dictionary.stems.get(term)));
        terms.dedup();
        terms.truncate(MAX_GUESSES);
        terms
    }

    fn uses(&self, term: TermId) -> usize {
        self.postings[term as usize].count()
    }

    fn main_language(&self) -> Language {
        self.languages().max_by_key(|language| self.notes[usize::from(language.0)]).unwrap_or_default()
    }
}

fn byte_set(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |set, byte| set | 1 << (byte & 63))
}
