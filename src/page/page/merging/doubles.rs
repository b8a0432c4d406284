//! What a merge that keeps both devices' lines has doubled on a page.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;

use crate::body::block::Block;
use crate::body::claim::{Basis, Claim, Owner};
use crate::body::pruning::drop_copies;
use crate::body::traversal::{Placed, Role, placed};
use crate::page::Page;
use crate::page::properties::{DESCRIPTION, telling_words};

/// Two claims on one quote that share this many words say some of the same.
const OVERLAP_WORDS: usize = 2;

impl Page {
    /// Removes each claim that the other device's version says in full, and says how many went. Call it only on a page
    /// that shows a merge.
    pub fn drop_doubles(&mut self) -> usize {
        let before = self.own_claims().count();
        self.reopen_contradicted();
        self.drop_repeats();
        let all = placed(&self.blocks);
        let mut stays = vec![true; all.len()];
        for at in (0..all.len()).rev() {
            let rivals = (0..all.len()).filter(|other| {
                *other != at && stays[*other] && are_rivals(&all[at], &all[*other])
            });
            let rivals: Vec<&Claim> = rivals.map(|other| all[other].claim).collect();
            // What format 1 stored may hold an edit.
            stays[at] =
                all[at].claim.owner == Owner::Migrated || !is_said_by(all[at].claim, &rivals);
        }
        drop_copies(&mut self.blocks, stays);
        before - self.own_claims().count()
    }

    /// Removes from the sections what was moved to this sub-page, and says how many claims went.
    pub fn drop_moved(&mut self, part: &Self) -> usize {
        let is_moved = |at: &Placed| {
            let is_it = |other: &Claim| {
                other.text == at.claim.text && other.citations == at.claim.citations
            };
            at.section.is_some()
                && at.claim.owner == Owner::Compiler
                && part.own_claims().any(is_it)
        };
        let stays: Vec<bool> = placed(&self.blocks)
            .iter()
            .map(|at| !is_moved(at))
            .collect();
        let count = stays.iter().filter(|stays| !**stays).count();
        drop_copies(&mut self.blocks, stays);
        count
    }

    /// Opens the disputes that two devices settled differently, and returns their passages.
    pub fn reopen_contradicted(&mut self) -> BTreeSet<PassageId> {
        let mut passages = BTreeSet::new();
        for dispute in self.blocks.iter_mut().filter_map(Block::as_dispute_mut) {
            let all = dispute.sides().concat();
            let is_twin = |one: &Claim, other: &Claim| {
                !one.is_persons() && one.text == other.text && one.citations == other.citations
            };
            let mut struck = all.iter().filter(|claim| claim.superseded);
            if struck.any(|one| {
                all.iter()
                    .any(|other| !other.superseded && is_twin(one, other))
            }) {
                passages.extend(all.iter().flat_map(|claim| claim.passages()));
                dispute.reopen();
            }
        }
        passages
    }

    /// How many claims say part of what an earlier one does, and more besides. Only a writer can join them.
    pub fn overlapping_claims(&self) -> usize {
        let all = placed(&self.blocks);
        let words = |at: &Placed| telling_words(&at.claim.plain());
        let overlap = |one: &Placed, other: &Placed| {
            are_rivals(one, other)
                && one.claim.citations != other.claim.citations
                && words(one).intersection(&words(other)).count() >= OVERLAP_WORDS
        };
        (0..all.len())
            .filter(|at| all[..*at].iter().any(|earlier| overlap(&all[*at], earlier)))
            .count()
    }

    /// Keeps one of two descriptions: the person's, if one is. Two of theirs both stay.
    pub fn drop_repeated_description(&mut self) {
        let mut second = self.clone();
        if !second.front.drop_first_repeat(DESCRIPTION) {
            return;
        }
        if second.owns(DESCRIPTION)
            || second.front.exact(DESCRIPTION) == self.front.exact(DESCRIPTION)
        {
            self.front.drop_repeats(&[DESCRIPTION]);
        } else if self.owns(DESCRIPTION) {
            self.front = second.front;
        }
    }

    /// The properties that stand twice. YAML allows that of none.
    pub fn doubled_properties(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let doubled = self
            .front
            .keys()
            .filter(|key| !key.is_empty() && !seen.insert(*key));
        doubled
            .map(String::from)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}

/// Whether two claims may be versions of one: the compiler's statements on the same quote. A lead repeats the sections
/// on purpose, in other words, so such a pair is none.
fn are_rivals(one: &Placed, other: &Placed) -> bool {
    let is_statement = |at: &Placed| {
        matches!(at.role, Role::Sentence | Role::Item)
            && !at.is_disputed
            && !at.claim.is_persons()
            && at.claim.basis == Basis::Stated
    };
    is_statement(one)
        && is_statement(other)
        && one.claim.superseded == other.claim.superseded
        && one.claim.shares_evidence(other.claim)
        && (one.section.is_none() == other.section.is_none()
            || one.claim.plain() == other.claim.plain())
}

/// Whether `others` cite all of a claim's passages, and have every word that it took from them and half of all its words.
/// One quote often gives two facts, so equal citations are not enough.
fn is_said_by(claim: &Claim, others: &[&Claim]) -> bool {
    let cited: BTreeSet<_> = others.iter().flat_map(|other| other.passages()).collect();
    if others.is_empty() || !claim.passages().all(|id| cited.contains(&id)) {
        return false;
    }
    let said: BTreeSet<String> = others
        .iter()
        .flat_map(|other| telling_words(&other.plain()))
        .collect();
    let quoted: BTreeSet<String> = claim
        .citations
        .iter()
        .flat_map(|citation| telling_words(&citation.quote))
        .collect();
    let own = telling_words(&claim.plain());
    let unsaid = &own - &said;
    let is_fact =
        |word: &String| quoted.contains(word) || word.contains(|c: char| c.is_ascii_digit());
    unsaid.len() * 2 <= own.len() && !unsaid.iter().any(is_fact)
}
