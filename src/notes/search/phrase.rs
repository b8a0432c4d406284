//! Finds a run of words in a note, in any inflection. The index keeps no positions, so the note is read again.

use std::ops::Range;

use super::rank::Search;
use crate::file::{FileId, title};
use crate::index::dictionary::TermId;
use crate::index::tokens::{Token, visit_tokens};
use crate::markdown::properties::Properties;

struct Word {
    term: Option<TermId>,
    hash: u64,
    range: Range<usize>,
}

impl Search<'_> {
    /// Whether a note's text, its name or one of its properties has these tokens in this order.
    pub(super) fn has_phrase(&self, id: FileId, phrase: &[String]) -> bool {
        let Some(wanted) = self.terms_of(id, phrase) else {
            return false;
        };
        if wanted.len() == 1 || self.find_phrase(id, phrase, 0).is_some() {
            return true;
        }
        let holds = |text: &str| {
            let mut words = Vec::new();
            self.read_words(id, text, 0, &mut words);
            words
                .windows(wanted.len())
                .any(|run| has_terms(run, &wanted))
        };
        let mut is_found = holds(title(&self.vault.file(id).path));
        for (_, value) in &Properties::parse(&self.note(id).text).entries {
            value.each_scalar(&mut |value, _| is_found |= holds(value));
        }
        is_found
    }

    /// Where a phrase stands in a note's text. Its very words beat another inflection, a place from `prose` on beats
    /// one before it, and one line beats several.
    pub(super) fn find_phrase(
        &self,
        id: FileId,
        phrase: &[String],
        prose: usize,
    ) -> Option<Range<usize>> {
        let wanted = self.terms_of(id, phrase)?;
        let (note, mut words) = (self.note(id), Vec::new());
        for stretch in note.visible(0..usize::MAX) {
            self.read_words(id, &note.text[stretch.clone()], stretch.start, &mut words);
        }
        let range_of = |run: &[Word]| run[0].range.start..run[run.len() - 1].range.end;
        let drawbacks = |run: &&[Word]| {
            let is_inflected = run
                .iter()
                .zip(phrase)
                .any(|(word, typed)| word.hash != Token::new(typed).hash);
            (
                is_inflected,
                run[0].range.start < prose,
                note.text[range_of(run)].contains('\n'),
            )
        };
        let runs = words
            .windows(wanted.len())
            .filter(|run| has_terms(run, &wanted));
        runs.min_by_key(drawbacks).map(range_of)
    }

    /// `None` unless the note has each of the tokens somewhere.
    fn terms_of(&self, id: FileId, phrase: &[String]) -> Option<Vec<TermId>> {
        let index = &self.vault.index;
        let language = index.entries[id as usize].language;
        let used = |token: &String| {
            index
                .dictionary
                .term(language, token)
                .filter(|&term| index.postings[term as usize].has(id))
        };
        phrase.iter().map(used).collect()
    }

    fn read_words(&self, id: FileId, text: &str, offset: usize, words: &mut Vec<Word>) {
        let index = &self.vault.index;
        let language = index.entries[id as usize].language;
        visit_tokens(text, &mut |token, range| {
            let term = index.dictionary.known(language, token);
            words.push(Word {
                term,
                hash: token.hash,
                range: offset + range.start..offset + range.end,
            });
        });
    }
}

fn has_terms(run: &[Word], wanted: &[TermId]) -> bool {
    run.iter()
        .zip(wanted)
        .all(|(word, term)| word.term == Some(*term))
}
