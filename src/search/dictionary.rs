//! Every word that the vault has used, and the term (a stem in one language) that it counts as.
//!
//! Stemming is slow, and this table makes it happen once for each distinct word.

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::language::Language;

pub type TermId = u32;

#[derive(Default)]
pub struct Dictionary {
    pub words: Strings,
    /// The term of each of `words`.
    pub terms: Vec<TermId>,
    pub stems: Strings,
}

impl Dictionary {
    pub fn intern(&mut self, language: Language, word: &str) -> TermId {
        if let Some(known) = self.words.find(language, word) {
            return self.terms[known as usize];
        }
        let stem = language.stem(word);
        let term = self.stems.find(language, &stem).unwrap_or_else(|| self.stems.push(language, &stem));
        self.words.push(language, word);
        self.terms.push(term);
        term
    }

    /// The term of a word that the vault has used in exactly this form.
    pub fn known(&self, language: Language, word: &str) -> Option<TermId> {
        self.words.find(language, word).map(|known| self.terms[known as usize])
    }

    pub fn term(&self, language: Language, word: &str) -> Option<TermId> {
        self.known(language, word).or_else(|| self.stems.find(language, &language.stem(word)))
    }
}

/// Numbered strings, each in a language, kept end to end.
#[derive(Default, Serialize, Deserialize)]
pub struct Strings {
    /// Each string follows one byte that holds its language.
    text: String,
    ends: Vec<u32>,
    #[serde(skip)]
    table: HashTable<u32>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn find(&self, language: Language, string: &str) -> Option<u32> {
        let is_it = |&id: &u32| {
            let entry = entry(&self.text, &self.ends, id);
            entry.len() == string.len() + 1 && entry[0] == language.0 && same(&entry[1..], string.as_bytes())
        };
        self.table.find(hash(language.0, string.as_bytes()), is_it).copied()
    }

    pub fn push(&mut self, language: Language, string: &str) -> u32 {
        self.text.push(char::from(language.0));
        self.text.push_str(string);
        self.ends.push(self.text.len() as u32);
        let id = self.ends.len() as u32 - 1;
        self.enter(id);
        id
    }

    fn enter(&mut self, id: u32) {
        let hash_of = |&id: &u32| {
            let entry = entry(&self.text, &self.ends, id);
            hash(entry[0], &entry[1..])
        };
        self.table.insert_unique(hash_of(&id), id, hash_of);
    }
}

fn entry<'a>(text: &'a str, ends: &[u32], id: u32) -> &'a [u8] {
    let start = if id == 0 { 0 } else { ends[id as usize - 1] };
    &text.as_bytes()[start as usize..ends[id as usize] as usize]
}

/// For strings this short, a loop beats the call to `memcmp`.
fn same(left: &[u8], right: &[u8]) -> bool {
    left.iter().zip(right).all(|(left, right)| left == right)
}

fn hash(language: u8, bytes: &[u8]) -> u64 {
    let sum = bytes.iter().fold(u64::from(language) + 1, |sum, &byte| sum.wrapping_mul(0x101) ^ u64::from(byte));
    let mixed = sum.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 32
}
