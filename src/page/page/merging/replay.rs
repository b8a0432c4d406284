//! Merges what the compiler did to a page with what the person did to its file meanwhile. Their changes win.

use std::collections::BTreeSet;

use similar::MergeResolution;

use super::lines::regions;
use crate::body::block::Block;
use crate::body::claim::Claim;
use crate::body::pruning::retain;
use crate::page::Page;
use crate::page::file::trailer::State;

impl Page {
    /// Redoes on this page what turned `base` into `edited`.
    pub fn replay(&mut self, base: &Self, edited: &Self) {
        self.follow_footnotes(base, edited);
        let ended = edited.trailer.claims.difference(&base.trailer.claims);
        self.trailer.claims.extend(
            ended
                .filter(|record| record.state != State::Replaced)
                .cloned(),
        );
        self.trailer.withdrawn.extend(
            edited
                .trailer
                .withdrawn
                .difference(&base.trailer.withdrawn)
                .cloned(),
        );
        self.written.extend(&edited.written);
        self.just_withdrawn.clone_from(&edited.just_withdrawn);
        self.taken
            .retain(|taken| edited.taken.contains(taken) || !base.taken.contains(taken));
        self.taken
            .extend(edited.taken.difference(&base.taken).cloned());

        match self.merged_blocks(base, edited) {
            Some(blocks) => self.blocks = blocks,
            None => drop(self.replace(self.all(), edited.masked(edited.all()).blocks)),
        }
        self.is_restructured = edited.is_restructured;
        // The person may have moved a claim that the compiler took out.
        let identity = |claim: &Claim| (claim.text.clone(), claim.passages().collect::<Vec<_>>());
        let kept: BTreeSet<_> = edited.own_claims().map(identity).collect();
        let cited: BTreeSet<_> = edited.own_claims().flat_map(Claim::passages).collect();
        let is_dropped = |claim: &&Claim| {
            !kept.contains(&identity(claim)) && claim.passages().any(|id| !cited.contains(&id))
        };
        let dropped: BTreeSet<_> = base.own_claims().filter(is_dropped).map(identity).collect();
        retain(&mut self.blocks, &mut |claim| {
            !dropped.contains(&identity(claim))
        });

        let keys: BTreeSet<&str> = base.front.keys().chain(edited.front.keys()).collect();
        for key in keys
            .into_iter()
            .filter(|key| base.front.exact(key) != edited.front.exact(key))
        {
            if edited.owns(key) {
                self.copy_property(key, edited);
            } else if self.front.exact(key) == base.front.exact(key) {
                self.front.copy(key, &edited.front);
            }
        }
    }

    /// A three-way merge of whole blocks. `None` if both sides changed the same place, or if the compiler's
    /// side touches what is the person's or what they removed.
    fn merged_blocks(&self, base: &Self, edited: &Self) -> Option<Vec<Block>> {
        let digests = [base, self, edited].map(Self::digests);
        let removed = self.passages_of_removed_claims();
        let is_fixed = |block: &Block| {
            block.has_persons_text()
                || block
                    .claims()
                    .iter()
                    .flat_map(|claim| claim.passages())
                    .any(|id| removed.contains(&id))
        };
        let mut blocks = Vec::new();
        for region in regions(digests) {
            let written = &edited.blocks[region.theirs_range()];
            match region.resolution() {
                MergeResolution::Theirs
                    if written
                        .iter()
                        .chain(&base.blocks[region.base_range()])
                        .any(is_fixed) =>
                {
                    return None;
                }
                MergeResolution::Theirs => blocks.extend_from_slice(written),
                MergeResolution::Conflict => return None,
                _ => blocks.extend_from_slice(&self.blocks[region.ours_range()]),
            }
        }
        Some(blocks)
    }

    /// Takes over the citations that the compiler pointed at another place, or found again in other words.
    fn follow_footnotes(&mut self, base: &Self, edited: &Self) {
        self.update_citations(&mut |citation| {
            let old = base.footnote_of(citation)?;
            let new = edited
                .citation(&old.label)
                .filter(|new| **new != old.citation)?;
            let in_claim = edited.own_citations().find(|cited| cited.is_same(new));
            Some(in_claim.unwrap_or(new).clone())
        });
    }
}
