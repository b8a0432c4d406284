//! Every word that the vault has used, and the term (a stem in one language) that it counts as.
//!
//! Stemming is slow, and this table makes it happen once for each distinct word.

use std::cell::Cell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::language::Language;
use super::tokens::Token;
use crate::vault::make_room;

pub type TermId = u32;

#[derive(Default, Serialize, Deserialize)]
pub struct Dictionary {
    pub words: Strings,
    /// The term of each of `words`.
    pub terms: Vec<TermId>,
    pub stems: Strings,
    #[serde(skip)]
    recent: Recent,
}

/// The short words last looked up. Nine tokens in ten are found here, with one read of memory instead of five.
struct Recent(Box<[Cell<(u64, u32, TermId)>]>);

const RECENT_BITS: u32 = 13;

impl Default for Recent {
    fn default() -> Self {
        Self(vec![Cell::default(); 1 << RECENT_BITS].into())
    }
}

impl Dictionary {
    #[inline(always)]
    pub fn intern(&mut self, language: Language, token: Token) -> TermId {
        match self.known(language, token) {
            Some(term) => term,
            None => self.add(language, token.text),
        }
    }

    #[cold]
    fn add(&mut self, language: Language, word: &str) -> TermId {
        let stem = language.stem(word);
        let term = self.stems.find(language, &stem).unwrap_or_else(|| self.stems.push(language, &stem));
        self.words.push(language, word);
        make_room(&mut self.terms, 1);
        self.terms.push(term);
        term
    }

    /// The term of a word that the vault has used in exactly this form.
    #[inline(always)]
    pub fn known(&self, language: Language, token: Token) -> Option<TermId> {
        let Some((low, high)) = token.packed else { return self.look_up(language, token.text) };
        let high = high | u32::from(language.0) << 24;
        let mixed = (low ^ u64::from(high) << 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = &self.recent.0[(mixed >> (64 - RECENT_BITS)) as usize];
        let (slot_low, slot_high, term) = slot.get();
        if (slot_low, slot_high) == (low, high) {
            return Some(term);
        }
        let term = self.look_up(language, token.text)?;
        slot.set((low, high, term));
        Some(term)
    }

    #[inline(never)]
    fn look_up(&self, language: Language, word: &str) -> Option<TermId> {
        self.words.find(language, word).map(|known| self.terms[known as usize])
    }

    pub fn term(&self, language: Language, word: &str) -> Option<TermId> {
        self.look_up(language, word).or_else(|| self.stems.find(language, &language.stem(word)))
    }
}

/// Numbered strings, each in a language, kept end to end.
#[derive(Default, Serialize, Deserialize)]
pub struct Strings {
    /// Each string follows one byte that holds its language.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    ends: Vec<u32>,
    #[serde(skip)]
    table: HashTable<u32>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn find(&self, language: Language, string: &str) -> Option<u32> {
        let wanted = (language, string.as_bytes());
        self.table.find(hash(wanted), |&id| self.get(id) == wanted).copied()
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> (Language, &[u8]) {
        entry(&self.bytes, &self.ends, id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Language, &[u8])> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    fn push(&mut self, language: Language, string: &str) -> u32 {
        let id = self.append(language, string.as_bytes());
        self.enter(id);
        id
    }

    /// Adds a string that cannot be found until `enter_all`.
    pub fn append(&mut self, language: Language, string: &[u8]) -> u32 {
        make_room(&mut self.bytes, 1 + string.len());
        make_room(&mut self.ends, 1);
        self.bytes.push(language.0);
        self.bytes.extend(string);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub fn enter_all(&mut self) {
        self.table = HashTable::with_capacity(self.len());
        (0..self.len() as u32).for_each(|id| self.enter(id));
    }

    fn enter(&mut self, id: u32) {
        let hash_of = |&id: &u32| hash(entry(&self.bytes, &self.ends, id));
        self.table.insert_unique(hash_of(&id), id, hash_of);
    }
}

#[inline(always)]
fn entry<'a>(bytes: &'a [u8], ends: &[u32], id: u32) -> (Language, &'a [u8]) {
    let start = if id == 0 { 0 } else { ends[id as usize - 1] as usize };
    (Language(bytes[start]), &bytes[start + 1..ends[id as usize] as usize])
}

fn hash((language, bytes): (Language, &[u8])) -> u64 {
    FxBuildHasher.hash_one((language.0, bytes))
}
