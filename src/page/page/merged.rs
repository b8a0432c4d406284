//! What a merge that keeps both devices' lines has doubled on a page.

use std::collections::BTreeSet;

use super::properties::telling_words;
use crate::body::claim::{Basis, Claim, Owner};
use crate::body::pruning::drop_copies;
use crate::body::traversal::{Placed, Role, placed};
use crate::page::Page;

/// Two claims on one quote that share this many words say some of the same.
const OVERLAP_WORDS: usize = 2;

impl Page {
    /// Removes each claim that the other device's version says in full, and says how many went. Call it only on a page
    /// that shows a merge.
    pub fn drop_doubles(&mut self) -> usize {
        let before = self.own_claims().count();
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
