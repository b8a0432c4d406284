//! Ranks notes in four steps: BM25 over their fields, a bonus for being named in the query, a closer look at the
//! best few, and one hop from the very best.
//!
//! The weights were chosen on training queries; `docs/dev/search.md` says which.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::matches::Match;
use super::property;
use super::syntax::{Syntax, is_within};
use super::words::Words;
use super::{Hit, Query, bm25};
use crate::file::{FileId, OpenNote};
use crate::index::dictionary::TermId;
use crate::index::postings::{Counts, Field};
use crate::index::tokens::Token;
use crate::markdown::properties::Properties;
use crate::vault::Vault;

/// A word in a name or a heading counts as this many in the body.
const FIELD_WEIGHT: f32 = 2.0;
/// Bonuses, as multiples of the words' weight: for a name that the query holds, or that is the whole query;
const NAMED: f32 = 1.2;
const IS_THE_QUERY: f32 = 3.0;
/// and for words within a sentence of each other, or side by side as in the query.
const TOGETHER: f32 = 0.4;
const ADJACENT: f32 = 0.15;
/// How many notes get the closer look.
const CLOSE_LOOK: usize = 10;
/// A longer query is a document, in which the order of words says little.
const MAX_CLOSE_TOKENS: usize = 128;

pub(super) const TERM_BITS: usize = 1024;

pub(super) struct Search<'a> {
    pub vault: &'a Vault,
    pub query: &'a Query,
    pub syntax: Syntax,
    pub words: Words,
    /// The word that each of the query's terms stands for. Sorted.
    pub by_term: Vec<(TermId, usize)>,
    /// A bit for the last bits of each of those terms, which rules out most tokens at once.
    pub term_bits: [u64; TERM_BITS / 64],
    /// The first notes to be unpacked: the closer look, the hop and the snippet all read the best ones.
    opened: RefCell<Vec<(FileId, Rc<OpenNote<'a>>)>>,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub id: FileId,
    pub score: f32,
    pub via: Option<FileId>,
    /// Kept from the closer look, for the snippet.
    pub matches: Option<Vec<Match>>,
}

impl Candidate {
    pub fn new(id: FileId, score: f32) -> Self {
        Self {
            id,
            score,
            via: None,
            matches: None,
        }
    }
}

impl Vault {
    /// The best notes first, and equals by path.
    pub fn search(&self, query: &Query) -> Vec<Hit> {
        Self::ask_everything();
        let search = Search::new(self, query);
        search
            .rank(query.limit)
            .into_iter()
            .map(|candidate| search.hit(candidate))
            .collect()
    }
}

impl<'a> Search<'a> {
    pub fn new(vault: &'a Vault, query: &'a Query) -> Self {
        let is_property = |key: u32| {
            let mut notes = vault
                .note_ids()
                .filter_map(|id| vault.file(id).note.as_ref());
            notes.any(|note| note.properties.contains(&key))
        };
        let syntax = Syntax::read(query, &is_property);
        let words = vault.index.words(&syntax.tokens);
        let terms = words
            .distinct
            .iter()
            .enumerate()
            .flat_map(|(at, word)| word.terms.iter().map(move |term| (term.0, at)));
        let mut by_term: Vec<(TermId, usize)> = terms.collect();
        by_term.sort_unstable();
        by_term.dedup_by_key(|(term, _)| *term);
        let mut term_bits = [0; TERM_BITS / 64];
        by_term
            .iter()
            .for_each(|&(term, _)| term_bits[term as usize % TERM_BITS / 64] |= 1 << (term % 64));
        Self {
            vault,
            query,
            syntax,
            words,
            by_term,
            term_bits,
            opened: RefCell::default(),
        }
    }

    pub fn rank(&self, limit: usize) -> Vec<Candidate> {
        if self.syntax.tokens.is_empty() {
            return self.filtered(limit);
        }
        let mut scores = self.by_words();
        self.favour_named(&mut scores);

        let mut best = self.best(&scores, limit.max(CLOSE_LOOK));
        if (2..=MAX_CLOSE_TOKENS).contains(&self.syntax.tokens.len()) {
            best.iter_mut()
                .take(CLOSE_LOOK)
                .for_each(|candidate| self.look_closer(candidate));
            self.sort(&mut best);
        }
        if self.query.follow_links {
            self.hop(&mut best, &scores);
        }
        best.truncate(limit);
        best
    }

    /// A query of filters alone lists what passes them.
    fn filtered(&self, limit: usize) -> Vec<Candidate> {
        let limit = if self.syntax.filters.is_empty() {
            0
        } else {
            limit
        };
        let notes = self.vault.note_ids().filter(|&id| self.admits(id));
        notes
            .take(limit)
            .map(|id| Candidate::new(id, 1.0))
            .collect()
    }

    fn by_words(&self) -> Vec<f32> {
        let index = &self.vault.index;

        let per_token = index.note_count() as f32 / index.total_length.max(1) as f32;
        let by_code: [(f32, f32); Counts::CODES] = std::array::from_fn(|code| {
            let counts = Counts::from_code(code);
            let bonus = |field: Field| FIELD_WEIGHT * f32::from(counts.is_in(field));
            (
                f32::from(counts.body()) + bonus(Field::Heading),
                bonus(Field::Name),
            )
        });
        let strength = |id: usize, code: usize| {
            let length = bm25::length_factor(per_token * index.entries[id].length as f32);
            // A name is as telling in a long note as in a short one.
            let uses = by_code[code].0 + by_code[code].1 * length;
            bm25::strength(uses, length)
        };
        let mut scores = vec![0.0; index.entries.len()];
        // Beside other words, a function word finds no note by itself. The commonest fill most of the postings and
        // change next to nothing, so they are not read.
        let (function_words, others): (Vec<_>, Vec<_>) = self
            .words
            .distinct
            .iter()
            .partition(|word| word.is_function_word);
        let has_others = !others.is_empty();
        for word in others
            .into_iter()
            .chain(function_words)
            .filter(|word| !(has_others && word.is_filler))
        {
            let only_adds = has_others && word.is_function_word && !word.has_guesses;
            let mut earned = vec![0.0_f32; if word.has_guesses { scores.len() } else { 0 }];
            for &(term, share) in &word.terms {
                index.postings[term as usize].each(|id, code| {
                    let score = word.weight * share * strength(id, code);
                    match earned.get_mut(id) {
                        Some(earned) => *earned = earned.max(score),
                        // A product, since a branch on whether the note has a score is a coin toss.
                        None => scores[id] += score * f32::from(!only_adds | (scores[id] != 0.0)),
                    }
                });
            }
            scores
                .iter_mut()
                .zip(earned)
                .for_each(|(score, earned)| *score += earned);
        }
        scores
    }

    fn favour_named(&self, scores: &mut [f32]) {
        let tokens: Vec<u64> = self
            .syntax
            .tokens
            .iter()
            .map(|token| Token::new(&token.text).hash)
            .collect();
        let mut mentions = self.vault.index.names.find(&tokens);
        mentions.sort_unstable_by_key(|mention| {
            (
                mention.note,
                usize::MAX - mention.tokens.len(),
                mention.tokens.start,
            )
        });
        mentions.dedup_by_key(|mention| mention.note);
        for mention in mentions {
            let is_whole_query = mention.tokens.len() == tokens.len();
            let weight: f32 = self.words.order[mention.tokens]
                .iter()
                .map(|&word| self.words.distinct[word].weight)
                .sum();
            scores[mention.note as usize] +=
                weight * if is_whole_query { IS_THE_QUERY } else { NAMED };
        }
    }

    /// Favours a note in which the words stand together.
    fn look_closer(&self, candidate: &mut Candidate) {
        let (matches, _) = self.matches(candidate.id, &self.note(candidate.id), 0..usize::MAX);
        candidate.score += TOGETHER * self.densest(&matches).1 + ADJACENT * self.pairs(&matches);
        candidate.matches = Some(matches);
    }

    /// The best notes that pass the filters. Those can be costly, so they see the notes in order of score.
    pub fn best(&self, scores: &[f32], count: usize) -> Vec<Candidate> {
        let (mut best, mut ceiling, mut step) = (Vec::new(), f32::INFINITY, count.max(1));
        while best.len() < count && ceiling > f32::MIN_POSITIVE {
            let floor = floor_of_best(scores, step, ceiling);
            let mut next = Vec::new();
            for (id, &score) in (0..).zip(scores) {
                if score >= floor && score < ceiling {
                    next.push(Candidate::new(id, score));
                }
            }
            self.sort(&mut next);
            let missing = count - best.len();
            best.extend(
                next.into_iter()
                    .filter(|candidate| self.admits(candidate.id))
                    .take(missing),
            );
            (ceiling, step) = (floor, step.saturating_mul(8));
        }
        best
    }

    pub fn admits(&self, id: FileId) -> bool {
        let file = self.vault.file(id);
        let Some(note) = file.note.as_ref().filter(|note| !note.is_memory()) else {
            return false;
        };
        self.query
            .folder
            .as_ref()
            .is_none_or(|folder| is_within(&file.path, folder.trim_matches('/')))
            && self.syntax.admits(&file.path, note, &|key, condition| {
                property::meets(&Properties::parse(&self.note(id).text), key, condition)
            })
            && self
                .syntax
                .phrases
                .iter()
                .all(|phrase| self.has_phrase(id, phrase))
            && !self
                .syntax
                .excluded
                .iter()
                .any(|phrase| self.has_phrase(id, phrase))
    }

    pub fn sort(&self, candidates: &mut [Candidate]) {
        let path = |candidate: &Candidate| &self.vault.file(candidate.id).path;
        candidates.sort_unstable_by(|left, right| {
            right
                .score
                .total_cmp(&left.score)
                .then_with(|| path(left).cmp(path(right)))
        });
    }

    pub fn note(&self, id: FileId) -> Rc<OpenNote<'a>> {
        let mut opened = self.opened.borrow_mut();
        if let Some((_, note)) = opened.iter().find(|(known, _)| *known == id) {
            return Rc::clone(note);
        }
        let note = Rc::new(
            self.vault.open(
                self.vault
                    .file(id)
                    .note
                    .as_ref()
                    .expect("only notes are ranked"),
            ),
        );
        if opened.len() < CLOSE_LOOK {
            opened.push((id, Rc::clone(&note)));
        }
        note
    }

    pub fn hit(&self, candidate: Candidate) -> Hit {
        let Candidate {
            id,
            score,
            via,
            matches,
        } = candidate;
        let path_of = |id: FileId| self.vault.file(id).path.to_string();
        let mut hit = Hit {
            path: path_of(id),
            score,
            via: via.map(path_of),
            ..Hit::default()
        };
        if self.query.snippets {
            let note = self.note(id);
            self.add_snippet(
                id,
                &note,
                &matches.unwrap_or_else(|| self.matches(id, &note, 0..usize::MAX).0),
                &mut hit,
            );
        }
        hit
    }
}

/// The lowest of the `count` best scores below `ceiling`; where there are fewer, the least score that counts.
fn floor_of_best(scores: &[f32], count: usize, ceiling: f32) -> f32 {
    // Positive floats order as their bits do.
    let (mut best, mut floor) = (BinaryHeap::new(), f32::MIN_POSITIVE);
    for &score in scores {
        if score > floor && score < ceiling {
            best.push(Reverse(score.to_bits()));
            if best.len() > count {
                best.pop();
            }
            floor = best
                .peek()
                .filter(|_| best.len() == count)
                .map_or(floor, |lowest| f32::from_bits(lowest.0));
        }
    }
    floor
}
