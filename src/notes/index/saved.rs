//! The index as the cache holds it: without the terms that no note uses any more, and with the rest renumbered.

use super::dictionary::Dictionary;
use super::names::Names;
use super::postings::{MAX_NOTES, Postings};
use super::{Entry, Index};
use crate::file::FileId;
use crate::tables::grow;

impl Index {
    pub(crate) fn entry(&self, id: FileId) -> Entry {
        self.entries[id as usize]
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    pub(crate) fn used_dictionary(&self) -> Dictionary {
        let mut used = Dictionary::default();
        let stems = self.dictionary.stems.iter().zip(&self.postings);
        let numbers: Vec<Option<u32>> = stems
            .map(|((language, stem), postings)| {
                (!postings.is_empty()).then(|| used.stems.push(language, stem))
            })
            .collect();
        for ((language, word), &term) in self.dictionary.words.iter().zip(&self.dictionary.terms) {
            if let Some(number) = numbers[term as usize] {
                used.words.push(language, word);
                used.terms.push(number);
            }
        }
        used
    }

    /// About `budget` bytes of postings, from term `next` on. `None` at the end.
    pub(crate) fn used_postings(&self, next: &mut usize, budget: usize) -> Option<Vec<&Postings>> {
        let (mut lists, mut bytes) = (Vec::new(), 0);
        while let Some(postings) = self.postings.get(*next).filter(|_| bytes < budget) {
            lists.extend((!postings.is_empty()).then_some(postings));
            bytes += postings.bytes();
            *next += 1;
        }
        (bytes > 0).then_some(lists)
    }

    pub(crate) fn restore_note(&mut self, id: FileId, entry: Entry) {
        grow(&mut self.entries, id as usize + 1);
        self.entries[id as usize] = entry;
        if id < MAX_NOTES {
            self.account(id, true);
        }
    }

    pub(crate) fn restore_tables(&mut self, mut dictionary: Dictionary, names: Names) {
        dictionary.restore();
        self.postings.reserve_exact(dictionary.stems.len());
        (self.dictionary, self.names) = (dictionary, names);
    }

    pub(crate) fn restore_postings(&mut self, lists: Vec<Postings>) {
        self.postings.extend(lists);
    }
}
