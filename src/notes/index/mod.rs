//! The inverted index: for each term, the notes that use it. It is always exact, with nothing to compact later.

mod compounds;
pub mod dictionary;
pub mod extra_tokens;
pub mod language;
pub mod names;
pub mod postings;
mod saved;
mod table;
pub mod tokens;

use serde::{Deserialize, Serialize};

use crate::file::{FileId, OpenNote, other_names, title};
use crate::markdown::Parsed;
use crate::tables::grow;
pub use dictionary::Dictionary;
use dictionary::TermId;
use extra_tokens::visit_extra_tokens;
use language::Language;
pub use names::Names;
pub use postings::Postings;
use postings::{Counts, Field, MAX_NOTES};
use tokens::{Token, each_token};

/// Properties that hold bookkeeping, or that are indexed as names.
const UNSEARCHED: [&str; 10] = [
    "title",
    "aliases",
    "type",
    "cssclasses",
    "created",
    "updated",
    "modified",
    "status",
    "hash",
    "model",
];

#[derive(Default)]
pub struct Index {
    pub(crate) dictionary: Dictionary,
    /// By term.
    pub(crate) postings: Vec<Postings>,
    /// By note.
    pub(crate) entries: Vec<Entry>,
    /// How many notes there are in each language.
    pub(crate) notes: [u32; Language::COUNT],
    pub(crate) total_length: u64,
    pub(crate) names: Names,
    /// By term, for the note at hand. All zero between notes.
    counts: Vec<Counts>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Entry {
    /// In tokens.
    pub length: u32,
    pub language: Language,
}

type Reading<'a> = (Parsed, OpenNote<'a>);

impl Index {
    pub(crate) fn replace(
        &mut self,
        id: FileId,
        path: &str,
        old: Option<Reading>,
        new: Option<Reading>,
    ) {
        grow(&mut self.entries, id as usize + 1);
        if id >= MAX_NOTES {
            return;
        }
        let (mut old_terms, mut new_terms) = (Vec::new(), Vec::new());
        if let Some(reading) = &old {
            (old_terms, _) = self.read(id, path, reading, false);
            old_terms
                .iter()
                .for_each(|&term| self.counts[term as usize] = Counts::default());
            self.account(id, false);
        }
        if let Some(reading) = &new {
            (new_terms, self.entries[id as usize]) = self.read(id, path, reading, true);
            self.account(id, true);
        }
        for term in old_terms
            .into_iter()
            .filter(|&term| self.counts[term as usize] == Counts::default())
        {
            self.postings[term as usize].remove(id);
        }
        for term in new_terms {
            self.postings[term as usize].set(id, std::mem::take(&mut self.counts[term as usize]));
        }
    }

    /// Adds a note to the totals, or takes it out of them.
    pub(crate) fn account(&mut self, id: FileId, present: bool) {
        let Entry { length, language } = self.entries[id as usize];
        if present {
            self.notes[usize::from(language.0)] += 1;
            self.total_length += u64::from(length);
        } else {
            self.notes[usize::from(language.0)] -= 1;
            self.total_length -= u64::from(length);
        }
    }

    /// Enters or withdraws a note's names, fills `counts` with its terms, and returns those terms.
    fn read(
        &mut self,
        id: FileId,
        path: &str,
        (parsed, note): &Reading,
        present: bool,
    ) -> (Vec<TermId>, Entry) {
        let text = &*note.text;
        let mut names = other_names(text, parsed);
        names.insert(0, title(path));
        names.dedup();
        names
            .iter()
            .for_each(|name| self.names.set(id, name, present));

        let language = Language::of(note.visible(0..text.len()).map(|stretch| &text[stretch]));
        let (mut terms, mut found, mut length) = (vec![0; 256], 0, 0);
        let mut read = |text: &str, field: Field| {
            each_token(text, &mut |token, _| {
                self.count(language, token, field, &mut terms, &mut found);
                length += 1;
            });
            visit_extra_tokens(text, &mut |token, _| {
                self.count(language, Token::new(token), field, &mut terms, &mut found);
            });
        };

        names.iter().for_each(|name| read(name, Field::Name));
        if parsed.properties.problem.is_some() {
            read(&text[..parsed.body], Field::Body);
        }
        for (key, value) in &parsed.properties.entries {
            let field = if matches!(key.as_str(), "tags" | "description") {
                Field::Heading
            } else {
                Field::Body
            };
            if !UNSEARCHED.contains(&key.as_str()) {
                value.each_scalar(&mut |value, _| {
                    read(if value.contains("://") { "" } else { value }, field)
                });
            }
        }
        let mut done = 0;
        for heading in &parsed.headings {
            note.visible(done..heading.range.start)
                .for_each(|stretch| read(&text[stretch], Field::Body));
            if !names.iter().take(3).any(|name| *name == heading.text) {
                note.visible(heading.range.clone())
                    .for_each(|stretch| read(&text[stretch], Field::Heading));
            }
            done = heading.range.end;
        }
        note.visible(done..text.len())
            .for_each(|stretch| read(&text[stretch], Field::Body));

        grow(&mut self.postings, self.dictionary.stems.len());
        terms.truncate(found);
        (terms, Entry { length, language })
    }

    /// Counts one use of a token. The first `found` of `terms` are the note's terms so far.
    #[inline(always)]
    fn count(
        &mut self,
        language: Language,
        token: Token,
        field: Field,
        terms: &mut Vec<TermId>,
        found: &mut usize,
    ) {
        let term = self.dictionary.intern(language, token);
        if self.counts.len() <= term as usize || terms.len() == *found {
            grow(&mut self.counts, self.dictionary.stems.len());
            grow(terms, 2 * *found);
        }
        // Whether a term is new to the note is a coin toss, which a branch would keep mispredicting.
        let counts = &mut self.counts[term as usize];
        terms[*found] = term;
        *found += usize::from(*counts == Counts::default());
        counts.add(field);
    }

    pub(crate) fn note_count(&self) -> u32 {
        self.notes.iter().sum()
    }

    /// The languages that notes are written in.
    pub(crate) fn languages(&self) -> impl Iterator<Item = Language> + '_ {
        (0..Language::COUNT)
            .filter(|&position| self.notes[position] > 0)
            .map(|position| Language(position as u8))
    }
}
