//! One hop from the best hits to the notes that they link to or name, so that a question which spans two notes finds
//! both. A note never overtakes the hit that led to it.

use std::ops::Range;

use super::rank::{Candidate, Search};
use crate::file::FileId;
use crate::index::tokens::each_token;

/// The hop starts from this many hits, and raises this many neighbours of each.
const SEEDS: usize = 2;
const NEIGHBOURS: usize = 3;
/// How much of the way to the hit's score its best neighbour is raised, and what is left of that for each next one.
const PULL: f32 = 0.7;
const FADE: f32 = 0.8;
/// What is left of the pull for a neighbour that has none of the query's words.
const WORDLESS: f32 = 0.4;
/// Links and names past this point of a note are not followed.
const MAX_SCAN_BYTES: usize = 32 << 10;
/// Fewer words than this are a look-up, not a question: the notes that have the words come first.
const QUESTION_WORDS: usize = 3;

impl Search<'_> {
    /// `scores` holds every note's own score.
    pub(super) fn hop(&self, best: &mut Vec<Candidate>, scores: &[f32]) {
        let is_question = self
            .words
            .distinct
            .iter()
            .filter(|word| !word.is_function_word)
            .count()
            >= QUESTION_WORDS;
        let seeds: Vec<(FileId, f32)> = best
            .iter()
            .take(SEEDS)
            .map(|seed| (seed.id, seed.score))
            .collect();
        let weakest = best.last().map_or(0.0, |last| last.score);
        for &(seed, seed_score) in &seeds {
            let own = |id: FileId| {
                best.iter()
                    .find(|known| known.id == id)
                    .map_or(scores[id as usize], |known| known.score)
            };
            let mut neighbours: Vec<Candidate> = self
                .neighbours(seed)
                .map(|id| Candidate::new(id, own(id)))
                .collect();
            neighbours.retain(|neighbour| {
                neighbour.score < seed_score
                    && (is_question || scores[neighbour.id as usize] == 0.0)
            });
            self.sort(&mut neighbours);
            let mut pull = PULL;
            for neighbour in neighbours
                .into_iter()
                .filter(|neighbour| self.admits(neighbour.id))
                .take(NEIGHBOURS)
            {
                let score = if neighbour.score > 0.0 {
                    neighbour.score + pull * (seed_score - neighbour.score)
                } else if is_question {
                    pull * WORDLESS * seed_score
                } else {
                    pull * weakest.min(seed_score)
                };
                pull *= FADE;
                match best.iter_mut().find(|known| known.id == neighbour.id) {
                    Some(known) if known.score >= score => {}
                    Some(known) => (known.score, known.via) = (score, Some(seed)),
                    None => best.push(Candidate {
                        score,
                        via: Some(seed),
                        ..neighbour
                    }),
                }
            }
        }
        self.sort(best);
    }

    fn neighbours(&self, seed: FileId) -> impl Iterator<Item = FileId> {
        let (vault, note) = (self.vault, self.note(seed));
        let end = note.text.floor_char_boundary(MAX_SCAN_BYTES);
        let links = note
            .links
            .iter()
            .filter(|link| !link.citation && (link.offset as usize) < end);
        let resolve = |target: &str| vault.id(vault.resolve(target, &vault.file(seed).path)?);
        let mut ids: Vec<FileId> = links.filter_map(|link| resolve(&link.target)).collect();

        let language = vault.index.entries[seed as usize].language;
        let (mut tokens, mut ranges) = (Vec::new(), Vec::new());
        for stretch in note.visible(0..end) {
            each_token(&note.text[stretch.clone()], &mut |token, range| {
                tokens.push(token.hash);
                ranges.push(stretch.start + range.start..stretch.start + range.end);
            });
        }
        // Notes called "It" or "2020" are not what those words mean.
        let is_telling = |range: &Range<usize>| {
            let word = &note.text[range.clone()];
            word.contains(char::is_alphabetic) && !language.is_function_word(&word.to_lowercase())
        };
        let mentions = vault.index.names.find(&tokens).into_iter();
        ids.extend(
            mentions
                .filter(|mention| ranges[mention.tokens.clone()].iter().any(is_telling))
                .map(|mention| mention.note),
        );
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter()
            .filter(move |&id| id != seed && vault.file(id).note.is_some())
    }
}
