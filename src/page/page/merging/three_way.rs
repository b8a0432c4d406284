//! Merges two versions of a page by claim, given the version that both started from. What a person took out on either
//! side stays out, and nothing else is lost.

use std::collections::BTreeMap;

use super::lines::hash_of;
use super::weaving::{key_of, merged};
use crate::body::block::{Block, Kind};
use crate::body::claim::{Basis, Claim};
use crate::body::pruning::Pruning;
use crate::body::traversal::{Role, claims_mut, placed};
use crate::page::Page;
use crate::page::file::trailer::{ClaimRecord, State};

/// How often each claim stands on a page, and each block that holds none.
pub(super) type Counts = BTreeMap<u64, usize>;

impl Page {
    /// Makes its blocks, and its record of what was removed, those of the merge of this page with `other`. The claims with
    /// the keys in `spared` stay, whichever side took them out.
    pub(super) fn merge(&mut self, base: &Self, other: &Self, spared: &[u64]) {
        let (mut base, mut other) = (base.clone(), other.clone());
        drop_doubled_lines([&mut base, self, &mut other]);
        let mut refused = [self.refused(&base, &other), other.refused(&base, self)];
        refused
            .iter_mut()
            .for_each(|claims| claims.retain(|claim| !spared.contains(&key_of(claim))));
        // What a refused claim had replaced must stay too. In the base it gets other words, so that it counts as new.
        let needed = [
            spared,
            &self.replaced_by(&refused[0], &other),
            &other.replaced_by(&refused[1], self),
        ]
        .concat();
        for claim in claims_mut(&mut base.blocks) {
            if needed.contains(&key_of(claim)) {
                claim.text.insert(0, '0');
            }
        }

        let refused = refused.concat();
        let counts = [&base, self, &other].map(Self::counts);
        let (mut most, mut least) = bounds(&counts);
        most.extend(edited_copies(&other, &counts));
        // An earlier merge may have doubled a sentence on one side, which is no reason for it to outlast its deletion.
        let is_deleted = |claim: &&Claim| {
            is_telling(claim)
                && counts[1..]
                    .iter()
                    .any(|side| !side.contains_key(&key_of(claim)))
        };
        let deleted = base.claims().into_iter().filter(is_deleted);
        for claim in deleted.chain(&refused) {
            most.insert(key_of(claim), 0);
            least.remove(&key_of(claim));
        }
        // The side on which the compiler wrote more gives the layout.
        let (ours, theirs) = match other.written_since(&base) > self.written_since(&base) {
            true => (&other, &*self),
            false => (&*self, &other),
        };
        let mut blocks = merged(&base.blocks, &ours.blocks, &theirs.blocks);
        drop_surplus(&mut blocks, most);
        let sides = Vec::from_iter(
            [self.claims(), other.claims()]
                .concat()
                .into_iter()
                .cloned(),
        );
        self.blocks = blocks;
        self.merge_removals(&base, &other);
        self.put_back(&sides, &least);
        self.quote_rest_of(&refused);
    }

    pub(super) fn counts(&self) -> Counts {
        let claims = self.claims().into_iter().filter(|claim| claim.is_content());
        let mut counts = Counts::new();
        for key in claims
            .map(key_of)
            .chain(self.blocks.iter().filter_map(verbatim_key))
        {
            *counts.entry(key).or_default() += 1;
        }
        counts
    }

    fn written_since(&self, base: &Self) -> usize {
        let mut records = self.claim_records();
        records.retain(|record| base.as_read.iter().all(|old| old.hash != record.hash));
        records.len()
    }

    pub(super) fn has_removal(&self, record: &ClaimRecord) -> bool {
        self.removed_records()
            .any(|own| own.identity() == record.identity())
    }

    /// The compiler's claims on `other` that bring back what the person has removed here since `base`.
    pub(super) fn refused(&self, base: &Self, other: &Self) -> Vec<Claim> {
        let mut removals = Self::default();
        let new = self
            .removed_records()
            .filter(|record| !base.has_removal(record));
        removals.trailer.claims.extend(new.cloned());
        let own = Vec::from_iter(self.claims().into_iter().map(key_of));
        let mut all = placed(&other.blocks);
        all.retain(|at| {
            !at.claim.is_persons() && removals.was_removed(at) && !own.contains(&key_of(at.claim))
        });
        all.iter().map(|at| at.claim.clone()).collect()
    }

    /// The keys of the claims here that `other` has reworded into one of the `refused`.
    fn replaced_by(&self, refused: &[Claim], other: &Self) -> Vec<u64> {
        let kept = other.counts();
        let records = other.trailer.claims.iter();
        let gone = Vec::from_iter(records.filter(|record| record.state == State::Gone));
        let is_replaced = |claim: &&Claim| {
            let has_quotes = |record: &&ClaimRecord| {
                let quotes = claim.citations.iter().map(|citation| citation.id);
                quotes.eq(record.cited.iter().map(|cited| cited.id))
            };
            refused.iter().any(|new| new.shares_evidence(claim))
                && !kept.contains_key(&key_of(claim))
                && !gone.iter().any(has_quotes)
        };
        self.own_claims().filter(is_replaced).map(key_of).collect()
    }

    fn merge_removals(&mut self, base: &Self, other: &Self) {
        self.trailer.claims.retain(|record| {
            record.state != State::Removed || other.has_removal(record) || !base.has_removal(record)
        });
        let new = other
            .removed_records()
            .filter(|record| !base.has_removal(record));
        self.trailer.claims.extend(new.cloned());
        let present = self.claim_records();
        self.trailer.claims.retain(|record| {
            record.state != State::Removed
                || present
                    .iter()
                    .all(|own| own.identity() != record.identity())
        });
    }

    /// Adds the claims that found no place, such as the second of two new titles.
    fn put_back(&mut self, claims: &[Claim], least: &Counts) {
        let mut present = self.counts();
        for claim in claims.iter().filter(|claim| claim.is_content()) {
            let key = key_of(claim);
            if least.get(&key) > Some(&0) && present.insert(key, 1).is_none() {
                self.append("", &[], Block::paragraph(vec![claim.clone()]));
            }
        }
    }

    /// A refused claim may have said more than what the person removed. Its other quotes stand in for that.
    pub(super) fn quote_rest_of(&mut self, refused: &[Claim]) {
        let removed = self.passages_of_removed_claims();
        let stated = refused.iter().filter(|claim| claim.basis == Basis::Stated);
        for citation in stated.flat_map(|claim| &claim.citations) {
            if citation.passages().all(|id| !removed.contains(&id))
                && self.citations().all(|cited| !cited.overlaps(citation))
            {
                self.append("", &[], Block::paragraph(Claim::quoting(citation)));
            }
        }
    }
}

fn verbatim_key(block: &Block) -> Option<u64> {
    match &block.kind {
        Kind::Other(markdown) => Some(hash_of(markdown)),
        _ => None,
    }
}

/// The most and the fewest copies of each claim that the merge may have. They differ where both sides took one away, which
/// may have been the same one.
fn bounds(counts: &[Counts; 3]) -> (Counts, Counts) {
    let (mut most, mut least) = (Counts::new(), Counts::new());
    for key in counts[1].keys().chain(counts[2].keys()) {
        let [old, one, other] = counts
            .each_ref()
            .map(|counts| counts.get(key).copied().unwrap_or(0));
        let sum = (one + other).saturating_sub(old);
        most.insert(*key, sum.max(one.min(other)));
        least.insert(*key, sum);
    }
    (most, least)
}

/// A person who changes each copy of a sentence that only a merge had doubled means one sentence.
fn edited_copies(edited: &Page, [old, right, now]: &[Counts; 3]) -> Counts {
    let is_copy = |key: &u64| {
        let had_as_many = |(doubled, count): (&u64, &usize)| {
            *count == now[key] && right.get(doubled) == Some(&1) && !now.contains_key(doubled)
        };
        now[key] > 1
            && !old.contains_key(key)
            && !right.contains_key(key)
            && old.iter().any(had_as_many)
    };
    let telling = edited
        .claims()
        .into_iter()
        .filter(|claim| is_telling(claim));
    telling
        .map(key_of)
        .filter(is_copy)
        .map(|key| (key, 1))
        .collect()
}

/// Whether a claim is too long to stand twice by chance.
fn is_telling(claim: &Claim) -> bool {
    claim.is_content() && claim.plain().chars().count() > 12
}

/// Where an earlier merge has left two versions of a line in some of these pages, each keeps the first copy of a sentence.
/// So it does of a sentence that was put in the place of both.
fn drop_doubled_lines(mut pages: [&mut Page; 3]) {
    let counts = pages.each_ref().map(|page| page.counts());
    let old = &counts[0];
    let is_doubled = |key: &u64| {
        let mut sides = counts[1..].iter().filter_map(|side| side.get(key));
        old.get(key)
            .is_some_and(|old| sides.any(|count| count != old))
    };
    if !old.keys().any(is_doubled) {
        return;
    }
    for block in pages.iter_mut().flat_map(|page| &mut page.blocks) {
        if let Kind::Paragraph(claims) = &mut block.kind {
            let mut seen = Vec::new();
            claims.retain(|claim| {
                let key = key_of(claim);
                let is_thinned = counts[1..]
                    .iter()
                    .any(|side| side.get(&key) < old.get(&key));
                let is_copy = seen.contains(&key)
                    && (is_thinned
                        || (is_telling(claim) && (is_doubled(&key) || !old.contains_key(&key))));
                seen.push(key);
                !is_copy
            });
        }
    }
}

/// Keeps the first copies.
pub(super) fn drop_surplus(blocks: &mut Vec<Block>, mut wanted: Counts) {
    let unwanted = Vec::from_iter(
        wanted
            .iter()
            .filter(|(_, count)| **count == 0)
            .map(|(key, _)| *key),
    );
    let mut stays = |key: u64| match wanted.get_mut(&key) {
        Some(0) => false,
        Some(left) => {
            *left -= 1;
            true
        }
        None => true,
    };
    for block in blocks.iter_mut() {
        if let Kind::Table(table) = &mut block.kind {
            table.rows.retain(|row| {
                let mut keys = row.iter().flatten().map(key_of).peekable();
                keys.peek().is_none() || !keys.all(|key| unwanted.contains(&key))
            });
        }
    }
    blocks.retain(|block| verbatim_key(block).is_none_or(&mut stays));
    let verdicts = placed(blocks).into_iter().map(|at| {
        match (at.role, at.claim.is_cited()) {
            // Cells mean nothing without their labels, and many have the same word.
            (Role::Header | Role::RowLabel, false) => true,
            (Role::Cell, false) => !unwanted.contains(&key_of(at.claim)),
            _ => stays(key_of(at.claim)),
        }
    });
    let mut verdicts = Vec::from_iter(verdicts).into_iter();
    Pruning {
        keep: &mut |_| verdicts.next().unwrap_or(true),
        restores: false,
        spares_person: false,
        gone: Vec::new(),
    }
    .run(blocks);
}
