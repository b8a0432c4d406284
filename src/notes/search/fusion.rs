//! Fuses the ranking by words with one by meaning, by reciprocal rank.

use super::rank::{Candidate, Search};
use super::{Hit, Query};
use crate::vault::Vault;

/// How many notes of each ranking take part.
const DEPTH: usize = 50;
/// The usual 60 suits many rankings. With two, it lets a note that is middling in both beat the best of either.
const RANK_OFFSET: f32 = 3.0;
const MEANING_SHARE: f32 = 0.7;

impl Vault {
    /// `similarities` says how near each note is to the query, sorted by path.
    pub fn search_with(
        &self,
        query: &Query,
        similarities: &mut dyn Iterator<Item = (&str, f32)>,
    ) -> Vec<Hit> {
        let mut scores = vec![0.0; self.index.entries.len()];
        let mut notes = self.note_ids().peekable();
        for (path, similarity) in similarities {
            while notes.next_if(|&id| *self.file(id).path < *path).is_some() {}
            if let Some(id) = notes.next_if(|&id| *self.file(id).path == *path) {
                scores[id as usize] = similarity;
            }
        }

        let search = Search::new(self, query);
        let depth = query.limit.max(DEPTH);
        let share = |rank: usize| 1.0 / (RANK_OFFSET + 1.0 + rank as f32);
        let mut fused = search.rank(depth);
        fused
            .iter_mut()
            .enumerate()
            .for_each(|(rank, candidate)| candidate.score = share(rank));
        for (rank, similar) in search.best(&scores, depth).into_iter().enumerate() {
            match fused
                .iter_mut()
                .find(|candidate| candidate.id == similar.id)
            {
                Some(candidate) => candidate.score += MEANING_SHARE * share(rank),
                None => fused.push(Candidate::new(similar.id, MEANING_SHARE * share(rank))),
            }
        }
        search.sort(&mut fused);
        fused
            .into_iter()
            .take(query.limit)
            .map(|candidate| search.hit(candidate))
            .collect()
    }
}
