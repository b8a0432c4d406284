//! The inverted index: for each term, the notes that use it. It is always exact, with nothing to compact later.

use serde::{Deserialize, Serialize};

use super::dictionary::{Dictionary, TermId};
use super::language::Language;
use super::tokens::each_token;
use crate::markdown::Parsed;
use crate::vault::{FileId, Note, title};

/// Properties that hold bookkeeping, or that are indexed as names.
const UNSEARCHED: [&str; 10] =
    ["title", "aliases", "type", "cssclasses", "created", "updated", "modified", "status", "hash", "model"];

#[derive(Default)]
pub struct Index {
    pub(super) dictionary: Dictionary,
    /// By term, each sorted by note.
    pub(super) postings: Vec<Vec<Posting>>,
    /// By note.
    pub(super) entries: Vec<Entry>,
    /// How many notes there are in each language.
    pub(super) notes: [u32; Language::COUNT],
    pub(super) total_length: u64,
    /// By term, for the note at hand. All zero between notes.
    counts: Vec<Counts>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Entry {
    /// In tokens.
    pub length: u32,
    pub language: Language,
}

/// A note in the upper 21 bits, and the term's counts in it below.
#[derive(Clone, Copy)]
pub struct Posting(pub u32);

impl Posting {
    const COUNT_BITS: u32 = 11;

    pub fn note(self) -> FileId {
        self.0 >> Self::COUNT_BITS
    }

    pub fn counts(self) -> Counts {
        Counts((self.0 & ((1 << Self::COUNT_BITS) - 1)) as u16)
    }
}

/// How often a term occurs in each field of a note. BM25 saturates long before these do.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counts(u16);

/// The bits of `Counts` that a field takes.
#[derive(Clone, Copy)]
pub enum Field {
    Body = 0x7F,
    /// Headings, tags and the description.
    Heading = 0x180,
    /// The file name, title and aliases.
    Name = 0x600,
}

impl Counts {
    pub fn get(self, field: Field) -> u16 {
        (self.0 & field as u16) >> (field as u16).trailing_zeros()
    }

    fn add(&mut self, field: Field) {
        let bits = field as u16;
        if self.0 & bits != bits {
            self.0 += bits & bits.wrapping_neg();
        }
    }
}

impl Index {
    pub(crate) fn replace(
        &mut self,
        id: FileId,
        path: &str,
        old: Option<(&Note, &Parsed)>,
        new: Option<(&Note, &Parsed)>,
    ) {
        if self.entries.len() <= id as usize {
            self.entries.resize(id as usize + 1, Entry::default());
        }
        let mut old_terms = Vec::new();
        if let Some((note, parsed)) = old {
            (old_terms, _) = self.count(path, note, parsed);
            old_terms.iter().for_each(|&term| self.counts[term as usize] = Counts::default());
            self.account(id, path, note, false);
        }
        let mut new_terms = Vec::new();
        if let Some((note, parsed)) = new {
            (new_terms, self.entries[id as usize]) = self.count(path, note, parsed);
            self.account(id, path, note, true);
        }

        for term in old_terms.into_iter().filter(|&term| self.counts[term as usize] == Counts::default()) {
            let postings = &mut self.postings[term as usize];
            if let Ok(at) = postings.binary_search_by_key(&id, |posting| posting.note()) {
                postings.remove(at);
            }
        }
        for term in new_terms {
            let counts = std::mem::take(&mut self.counts[term as usize]);
            insert(&mut self.postings[term as usize], Posting(id << Posting::COUNT_BITS | u32::from(counts.0)));
        }
    }

    /// Adds a note to the totals, or takes it out of them.
    pub(crate) fn account(&mut self, id: FileId, _path: &str, _note: &Note, present: bool) {
        let Entry { length, language } = self.entries[id as usize];
        if present {
            self.notes[usize::from(language.0)] += 1;
            self.total_length += u64::from(length);
        } else {
            self.notes[usize::from(language.0)] -= 1;
            self.total_length -= u64::from(length);
        }
    }

    /// Fills `counts` with a note's terms, and returns those terms.
    fn count(&mut self, path: &str, note: &Note, parsed: &Parsed) -> (Vec<TermId>, Entry) {
        let text = note.text();
        let language = Language::of(note.visible(0..text.len()).map(|stretch| &text[stretch]));
        let (mut terms, mut length) = (Vec::with_capacity(256), 0);
        let mut read = |text: &str, field: Field| {
            each_token(text, &mut |word, _| {
                let term = self.dictionary.intern(language, word);
                if self.counts.len() <= term as usize {
                    self.counts.resize(self.dictionary.stems.len(), Counts::default());
                }
                let counts = &mut self.counts[term as usize];
                if *counts == Counts::default() {
                    terms.push(term);
                }
                counts.add(field);
                length += 1;
            });
        };

        let file_title = title(path);
        read(file_title, Field::Name);
        note.names.iter().filter(|name| ***name != *file_title).for_each(|name| read(name, Field::Name));
        for (key, value) in &parsed.properties.entries {
            let field = if matches!(key.as_str(), "tags" | "description") { Field::Heading } else { Field::Body };
            if !UNSEARCHED.contains(&key.as_str()) {
                value.each_scalar(&mut |value, _| read(if value.contains("://") { "" } else { value }, field));
            }
        }
        let mut done = 0;
        for heading in &parsed.headings {
            note.visible(done..heading.range.start).for_each(|stretch| read(&text[stretch], Field::Body));
            if !note.names.iter().take(2).any(|name| **name == heading.text) {
                note.visible(heading.range.clone()).for_each(|stretch| read(&text[stretch], Field::Heading));
            }
            done = heading.range.end;
        }
        note.visible(done..text.len()).for_each(|stretch| read(&text[stretch], Field::Body));

        self.postings.resize_with(self.dictionary.stems.len(), Vec::new);
        (terms, Entry { length, language })
    }

    pub(super) fn note_count(&self) -> u32 {
        self.notes.iter().sum()
    }

    /// The languages that notes are written in.
    pub(super) fn languages(&self) -> impl Iterator<Item = Language> + '_ {
        (0..Language::COUNT).filter(|&position| self.notes[position] > 0).map(|position| Language(position as u8))
    }
}

fn insert(postings: &mut Vec<Posting>, posting: Posting) {
    // Doubling would leave a third of the index empty.
    if postings.len() == postings.capacity() {
        postings.reserve_exact(postings.len() / 4 + 3);
    }
    if postings.last().is_none_or(|last| last.note() < posting.note()) {
        postings.push(posting);
        return;
    }
    match postings.binary_search_by_key(&posting.note(), |posting| posting.note()) {
        Ok(at) => postings[at] = posting,
        Err(at) => postings.insert(at, posting),
    }
}
