//! Where a query's words stand in a note. The index keeps no positions: the few notes that matter are read again.

use std::ops::Range;

use super::rank::{Search, TERM_BITS};
use crate::file::{FileId, OpenNote};
use crate::index::dictionary::TermId;
use crate::index::extra_tokens::visit_extra_tokens;
use crate::index::tokens::{Token, each_token};

/// A long note is read only this far past its first match.
const MAX_SCAN_BYTES: usize = 128 << 10;
/// About a sentence.
pub const WINDOW_BYTES: usize = 200;
/// The position of an extra token, which is no token's neighbour.
const NO_POSITION: u32 = u32::MAX - 1;

#[derive(Clone)]
pub struct Match {
    /// The position of the word in the query's distinct words.
    pub word: usize,
    /// Counts the note's tokens.
    pub position: u32,
    pub range: Range<usize>,
}

impl Search<'_> {
    /// The matches in part of a note, and how many tokens were read.
    pub(super) fn matches(
        &self,
        id: FileId,
        note: &OpenNote,
        within: Range<usize>,
    ) -> (Vec<Match>, u32) {
        let index = &self.vault.index;
        let language = index.entries[id as usize].language;
        let (mut matches, mut position): (Vec<Match>, u32) = (Vec::new(), 0);
        for stretch in note
            .visible(within)
            .flat_map(|stretch| pieces(&note.text, stretch))
        {
            if matches
                .first()
                .is_some_and(|first| stretch.start > first.range.start + MAX_SCAN_BYTES)
            {
                break;
            }
            each_token(&note.text[stretch.clone()], &mut |token, range| {
                if let Some(word) = index
                    .dictionary
                    .known(language, token)
                    .and_then(|term| self.word_of(term))
                {
                    matches.push(Match {
                        word,
                        position,
                        range: stretch.start + range.start..stretch.start + range.end,
                    });
                }
                position += 1;
            });
            visit_extra_tokens(&note.text[stretch.clone()], &mut |token, range| {
                let term = index.dictionary.known(language, Token::new(token));
                let Some(word) = term.and_then(|term| self.word_of(term)) else {
                    return;
                };
                let range = stretch.start + range.start..stretch.start + range.end;
                let at = matches.partition_point(|found| found.range.start <= range.start);
                matches.insert(
                    at,
                    Match {
                        word,
                        position: NO_POSITION,
                        range,
                    },
                );
            });
        }
        (matches, position)
    }

    #[inline(always)]
    fn word_of(&self, term: TermId) -> Option<usize> {
        if self.term_bits[term as usize % TERM_BITS / 64] >> (term % 64) & 1 == 0 {
            return None;
        }
        self.by_term
            .binary_search_by_key(&term, |&(term, _)| term)
            .ok()
            .map(|at| self.by_term[at].1)
    }

    /// The run of matches within one window whose distinct words weigh most, and that weight.
    pub(super) fn densest<'m>(&self, matches: &'m [Match]) -> (&'m [Match], f32) {
        let words = &self.words.distinct;
        let mut counts = vec![0_u32; words.len()];
        let (mut best, mut most) = (&matches[..0], 0.0);
        let (mut start, mut weight) = (0, 0.0_f64);
        for (end, last) in matches.iter().enumerate() {
            counts[last.word] += 1;
            if counts[last.word] == 1 {
                weight += f64::from(words[last.word].weight);
            }
            while start < end
                && (counts[matches[start].word] > 1
                    || last.range.end - matches[start].range.start > WINDOW_BYTES)
            {
                let word = matches[start].word;
                counts[word] -= 1;
                if counts[word] == 0 {
                    weight -= f64::from(words[word].weight);
                }
                start += 1;
            }
            if weight as f32 > most {
                (best, most) = (&matches[start..=end], weight as f32);
            }
        }
        (best, most)
    }

    /// The first place where all of the query's words stand side by side, as they were typed.
    pub(super) fn whole_query(&self, matches: &[Match]) -> Option<Range<usize>> {
        let order = &self.words.order;
        if order.len() < 2 {
            return None;
        }
        let is_query = |run: &&[Match]| {
            let mut places = run.iter().zip(order).zip(0..);
            places.all(|((found, word), at)| {
                found.word == *word && found.position == run[0].position.wrapping_add(at)
            })
        };
        let run = matches.windows(order.len()).find(is_query)?;
        Some(run[0].range.start..run[run.len() - 1].range.end)
    }

    /// The weight of the query's neighbouring words that are neighbours in the note too.
    pub(super) fn pairs(&self, matches: &[Match]) -> f32 {
        let words = &self.words.distinct;
        let adjacent = |pair: &&[Match]| pair[1].position == pair[0].position + 1;
        let in_note: Vec<[usize; 2]> = matches
            .windows(2)
            .filter(adjacent)
            .map(|pair| [pair[0].word, pair[1].word])
            .collect();
        let shared = self
            .words
            .order
            .windows(2)
            .filter(|pair| in_note.contains(&[pair[0], pair[1]]));
        shared
            .map(|pair| words[pair[0]].weight.min(words[pair[1]].weight))
            .sum()
    }
}

/// Cuts a long stretch at spaces, so that reading it can stop early.
fn pieces(text: &str, mut stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let from = stretch.end.min(stretch.start + (16 << 10));
        let end = memchr::memchr2(b' ', b'\n', &text.as_bytes()[from..stretch.end])
            .map_or(stretch.end, |at| from + at);
        let piece = stretch.start..end;
        stretch.start = end;
        (!piece.is_empty()).then_some(piece)
    })
}
