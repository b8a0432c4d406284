//! Replaces the compiler's part of a page by what a writer wrote. What is fixed comes back exactly once, and what the
//! writer left as it was keeps its record and its bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_notes::markdown::pieces::{Piece, pieces};

use super::restoring::restore;
use crate::body::block::{Block, Stored};
use crate::body::claim::{Claim, Owner};
use crate::body::pruning::{remove_empty_sections, retain};
use crate::body::traversal::{Placed, claims, claims_mut, placed};
use crate::page::Page;
use crate::reply::{Problem, ProblemKind};

/// What [`Page::replace`] did beyond what it was given.
#[derive(Clone, Debug, Default)]
pub struct Replaced {
    /// Uncited statements, and claims that would bring back what the person removed. They were left out.
    pub refused: Vec<Problem>,
    /// The compiler's cited claims that are no longer there word for word.
    pub dropped: Vec<Claim>,
    /// How many placeholders the writer forgot. Each was put back beside its neighbour.
    pub restored: usize,
}

impl Page {
    /// Puts `blocks` in the place of a range that [`Page::for_writing`] showed.
    pub fn replace(&mut self, range: Range<usize>, mut blocks: Vec<Block>) -> Replaced {
        let masked = self.masked(range.clone());
        let old: Vec<&Claim> = claims(&masked.blocks)
            .into_iter()
            .filter(|claim| !claim.is_persons())
            .collect();
        let mut by_words: BTreeMap<String, Vec<&Claim>> = BTreeMap::new();
        old.iter()
            .for_each(|claim| by_words.entry(claim.plain()).or_default().push(claim));

        let refused = self.refuse(&mut blocks, &by_words);
        let mut kept = BTreeSet::new();
        for claim in claims_mut(&mut blocks)
            .into_iter()
            .filter(|claim| !claim.is_persons())
        {
            let words = claim.plain();
            carry_over(claim, by_words.get(&words).map_or(&[], Vec::as_slice), &old);
            kept.insert(words);
        }
        let dropped = old
            .iter()
            .filter(|claim| claim.is_cited() && !kept.contains(&claim.plain()));
        let dropped = dropped.map(|claim| (*claim).clone()).collect();

        let restored = restore(&mut blocks, &masked);
        reuse_bytes(&mut blocks, &self.blocks[range.clone()]);
        self.blocks.splice(range, blocks);
        remove_empty_sections(&mut self.blocks);
        self.is_restructured = true;
        Replaced {
            refused,
            dropped,
            restored,
        }
    }

    fn refuse(&self, blocks: &mut Vec<Block>, old: &BTreeMap<String, Vec<&Claim>>) -> Vec<Problem> {
        let fault = |at: &Placed| {
            let text = at.claim.plain();
            let is_old = |same: &&Claim| same.passages().eq(at.claim.passages());
            let stood_here = || old.get(&text).is_some_and(|same| same.iter().any(is_old));
            let kind = if at.claim.is_persons() {
                return None;
            } else if self.was_removed(at) && !stood_here() {
                ProblemKind::Removed
            } else if !at.claim.is_cited() && !at.asserts_nothing() {
                ProblemKind::Uncited
            } else {
                return None;
            };
            Some(Problem { kind, text })
        };
        let faults: Vec<Option<Problem>> = placed(blocks).iter().map(fault).collect();
        // A refused claim may have taken the place of old ones, whose facts must not go with it.
        let all = claims(blocks).into_iter().zip(&faults);
        let passed: Vec<&Claim> = all
            .filter(|(_, fault)| fault.is_none())
            .map(|(claim, _)| claim)
            .collect();
        let mut lost: Vec<&Claim> = old.values().flatten().copied().collect();
        lost.retain(|old| !passed.iter().any(|new| new.shares_evidence(old)));
        let (mut stays, mut further) = (Vec::new(), Vec::new());
        for (claim, fault) in claims_mut(blocks).into_iter().zip(&faults) {
            let mut own = Vec::from_iter(
                lost.extract_if(.., |old| fault.is_some() && old.shares_evidence(claim))
                    .cloned(),
            )
            .into_iter();
            stays.push(fault.is_none() || own.len() > 0);
            if let Some(first) = own.next() {
                *claim = first;
            }
            further.extend(own);
        }
        let mut verdicts = stays.into_iter();
        retain(blocks, &mut |_| verdicts.next().unwrap_or(true));
        if !further.is_empty() {
            blocks.push(Block::paragraph(further));
        }
        faults.into_iter().flatten().collect()
    }
}

/// Has each block that says what an old one said be written as that one was.
pub(super) fn reuse_bytes(blocks: &mut [Block], old: &[Block]) {
    let mut stored: Vec<Stored> = old.iter().filter_map(|old| old.stored.clone()).collect();
    for block in blocks {
        let digest = block.digest();
        if let Some(at) = stored.iter().position(|stored| stored.digest == digest) {
            block.stored = Some(stored.remove(at));
        }
    }
}

/// Gives a new claim what is on record of the old ones. `same` are those with its words.
fn carry_over(claim: &mut Claim, same: &[&Claim], old: &[&Claim]) {
    claim.gap = None;
    let closest = same
        .iter()
        .find(|same| same.shares_evidence(claim))
        .or(same.first());
    if let Some(same) = closest {
        // A writer may leave links out. A migrated claim's may hold an edit, and so stay as they are.
        let words = crate::body::marks::without_dispute_mark(&same.text);
        if same.owner == Owner::Migrated
            || words == claim.text
            || without_links(words) == claim.text
        {
            claim.text.clone_from(&same.text);
            claim.owner = same.owner;
        }
    }
    for old in old
        .iter()
        .filter(|old| old.shares_evidence(claim))
        .collect::<Vec<_>>()
    {
        claim.support.extend(&old.support);
        for citation in claim
            .citations
            .iter_mut()
            .filter(|citation| citation.context.is_empty())
        {
            if let Some(known) = old.citations.iter().find(|known| known.is_same(citation)) {
                citation.clone_from(known);
            }
        }
    }
    let cited: Vec<_> = claim.passages().collect();
    claim.support.retain(|passage| !cited.contains(passage));
    claim.support.sort_unstable();
    claim.support.dedup();
}

fn without_links(markdown: &str) -> String {
    let words = |(piece, text): (Piece, &str)| match piece {
        Piece::Link(link) => link.shown().to_owned(),
        _ => text.to_owned(),
    };
    pieces(markdown).into_iter().map(words).collect()
}
