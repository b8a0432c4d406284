//! Text that one device moved to a sub-page while a person edited or deleted it on the other.

use super::redoing::Merge;
use super::three_way::{Counts, drop_surplus};
use super::weaving::key_of;
use crate::body::claim::Claim;
use crate::body::traversal::claims_mut;
use crate::page::Page;
use crate::page::file::trailer::State;

impl Page {
    /// Follows a merge of this page into a sub-page, and returns the claims that it took out there.
    pub fn redo_merge_in(&mut self, part: &mut Self, merge: &Merge) -> Vec<Claim> {
        let (before, [ours, theirs]) = (part.clone(), merge.sides.each_ref().map(Self::counts));
        let refused = Vec::from_iter(
            merge
                .sides
                .iter()
                .flat_map(|side| side.refused(&merge.base, part)),
        );
        let mut old = merge.base.counts();
        let mut stale = Counts::new();
        // Both sides may have moved a sentence. Only one that the compiler has not written shows that a person took it out.
        let is_by_hand = |side: &Page| {
            side.taken == merge.base.taken
                && side.trailer.claims.iter().all(|record| {
                    record.state == State::Removed || merge.base.trailer.claims.contains(record)
                })
        };
        let has_one_writer = merge.sides.iter().filter(|side| is_by_hand(side)).count() == 1;
        let lost = old
            .keys()
            .filter(|key| has_one_writer && !ours.contains_key(key) && !theirs.contains_key(key));
        stale.extend(
            lost.copied()
                .chain(refused.iter().map(key_of))
                .map(|key| (key, 0)),
        );
        let mut moved = Counts::new();
        for claim in claims_mut(&mut part.blocks) {
            let is_edit = |own: &&Claim| {
                own.is_persons() && own.shares_evidence(claim) && !old.contains_key(&key_of(own))
            };
            if let Some(edit) = self
                .claims()
                .into_iter()
                .find(is_edit)
                .filter(|_| stale.contains_key(&key_of(claim)))
            {
                moved.insert(key_of(edit), 0);
                old.insert(key_of(edit), 1);
                *claim = edit.clone();
            }
        }
        drop_surplus(&mut self.blocks, moved);
        drop_surplus(&mut part.blocks, stale);
        if part.blocks != before.blocks {
            part.inherit_removals(self);
            part.take_footnotes(self);
            part.quote_rest_of(&refused);
        }
        merge.taken_out(before.claims(), part)
    }
}
