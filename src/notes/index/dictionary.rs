//! Every word that the vault has used, and the term (a stem in one language) that it counts as.
//!
//! Stemming is slow, and this table makes it happen once for each distinct word.

use serde::{Deserialize, Serialize};

use super::language::Language;
use super::table::Table;
use super::tokens::{Token, hash_of};
use crate::tables::make_room;

pub type TermId = u32;

#[derive(Default, Serialize, Deserialize)]
pub struct Dictionary {
    pub words: Strings,
    /// The term of each of `words`.
    pub terms: Vec<TermId>,
    pub stems: Strings,
    /// The `byte_set` of each of `words`, which rules out most of them as a guess without reading them.
    #[serde(skip)]
    pub byte_sets: Vec<u32>,
    #[serde(skip)]
    by_word: Table,
    /// Half of all stems are words too, and are found there.
    #[serde(skip)]
    by_stem: Table,
}

impl Dictionary {
    #[inline(always)]
    pub fn intern(&mut self, language: Language, token: Token) -> TermId {
        match self.known(language, token) {
            Some(term) => term,
            None => self.add(language, &token.text()),
        }
    }

    #[cold]
    fn add(&mut self, language: Language, word: &str) -> TermId {
        let stem = language.stem(word);
        let known = self.stem(language, stem.as_bytes());
        let term = known.unwrap_or_else(|| self.stems.push(language, stem.as_bytes()));
        self.words.push(language, word.as_bytes());
        make_room(&mut self.terms, 1);
        self.terms.push(term);
        make_room(&mut self.byte_sets, 1);
        self.byte_sets.push(byte_set(word.as_bytes()));
        if !self
            .by_word
            .try_insert(key(language, hash_of(word.as_bytes())), term)
        {
            self.enter_words();
        }
        if known.is_none() && stem != word && !self.by_stem.try_insert(self.stems.key(term), term) {
            self.enter_stems();
        }
        term
    }

    /// The term of a word that the vault has used in exactly this form.
    #[inline(always)]
    pub fn known(&self, language: Language, token: Token) -> Option<TermId> {
        self.by_word.get(key(language, token.hash))
    }

    pub fn term(&self, language: Language, word: &str) -> Option<TermId> {
        self.known(language, Token::new(word))
            .or_else(|| self.stem(language, language.stem(word).as_bytes()))
    }

    fn stem(&self, language: Language, stem: &[u8]) -> Option<TermId> {
        let key = key(language, hash_of(stem));
        self.by_word
            .get(key)
            .filter(|&term| self.stems.get(term).1 == stem)
            .or_else(|| self.by_stem.get(key))
    }

    /// Works out what the cache does not hold.
    pub fn restore(&mut self) {
        self.byte_sets = self.words.iter().map(|(_, word)| byte_set(word)).collect();
        self.enter_words();
        self.enter_stems();
    }

    fn enter_words(&mut self) {
        self.by_word.refill(self.words.len(), &|at| {
            (self.words.key(at), self.terms[at as usize])
        });
    }

    fn enter_stems(&mut self) {
        let is_no_word = |&term: &TermId| self.by_word.get(self.stems.key(term)) != Some(term);
        let terms: Vec<TermId> = (0..self.stems.len() as TermId).filter(is_no_word).collect();
        self.by_stem.refill(terms.len(), &|at| {
            (self.stems.key(terms[at as usize]), terms[at as usize])
        });
    }
}

/// A bit for the last five bits of each byte.
pub fn byte_set(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |set, byte| set | 1 << (byte & 31))
}

#[inline(always)]
fn key(language: Language, hash: u64) -> u64 {
    hash ^ u64::from(language.0).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Numbered strings, each in a language, kept end to end.
#[derive(Default, Serialize, Deserialize)]
pub struct Strings {
    /// Each string follows one byte that holds its language.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> (Language, &[u8]) {
        let start = if id == 0 {
            0
        } else {
            self.ends[id as usize - 1] as usize
        };
        (
            Language(self.bytes[start]),
            &self.bytes[start + 1..self.ends[id as usize] as usize],
        )
    }

    pub fn iter(&self) -> impl Iterator<Item = (Language, &[u8])> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    pub fn push(&mut self, language: Language, string: &[u8]) -> u32 {
        make_room(&mut self.bytes, 1 + string.len());
        make_room(&mut self.ends, 1);
        self.bytes.push(language.0);
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }

    fn key(&self, id: u32) -> u64 {
        let (language, string) = self.get(id);
        key(language, hash_of(string))
    }
}
