//! A dispute that is still open. Wherever else the compiler states one of its sides, that is marked.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::{Basis, Callout, Claim, Page, Placed, Role, claims_mut, placed, telling_words};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub passages: Vec<PassageId>,
    /// What it takes from its quotes and no other side says: its figures, or else its words. A quote may state other
    /// things too, which nobody disputes.
    words: Vec<String>,
    /// The words that it shares with another side, which say what the dispute is about.
    topic: Vec<String>,
}

pub fn sides_of(dispute: &Callout) -> Vec<Side> {
    let sides = dispute.sides();
    let words_of = |side: &[&Claim]| -> BTreeSet<String> {
        side.iter()
            .flat_map(|claim| telling_words(&claim.plain()))
            .collect()
    };
    let side = |(at, own): (usize, &Vec<&Claim>)| {
        let mut words = words_of(own);
        for (_, other) in sides.iter().enumerate().filter(|(other, _)| *other != at) {
            words = &words - &words_of(other);
        }
        let topic = &words_of(own) - &words;
        let quoted: BTreeSet<String> = own.iter().flat_map(|claim| quoted_words(claim)).collect();
        // A translation has none of its quote's words.
        if !words.is_disjoint(&quoted) {
            words = &words & &quoted;
        }
        if words.iter().any(|word| is_figure(word)) {
            words.retain(|word| is_figure(word));
        }
        Side {
            passages: own.iter().flat_map(|claim| claim.passages()).collect(),
            words: words.into_iter().collect(),
            topic: topic.into_iter().collect(),
        }
    };
    sides.iter().enumerate().map(side).collect()
}

fn quoted_words(claim: &Claim) -> BTreeSet<String> {
    let quotes = claim.citations.iter();
    quotes
        .flat_map(|citation| telling_words(&citation.quote))
        .collect()
}

fn is_figure(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

impl Side {
    fn is_cited_by(&self, claim: &Claim) -> bool {
        claim.passages().any(|id| self.passages.contains(&id))
    }

    /// Whether a claim cites it, unless it plainly takes something else from the quote.
    pub(super) fn may_be_stated_by(&self, claim: &Claim) -> bool {
        let said = telling_words(&claim.plain());
        let (topical, other): (Vec<&String>, Vec<&String>) =
            said.iter().partition(|word| self.topic.contains(word));
        let quoted = quoted_words(claim);
        let is_aside =
            topical.len() * 2 < self.topic.len() && other.iter().any(|word| quoted.contains(*word));
        self.is_stated_by(claim) || (self.is_cited_by(claim) && !is_aside)
    }

    /// Whether a claim cites it, and has its words or spells a figure in another way.
    fn is_stated_by(&self, claim: &Claim) -> bool {
        let respells = || {
            let own = &telling_words(&claim.plain()) - &quoted_words(claim);
            self.words.iter().any(|word| is_figure(word)) && own.iter().any(|word| is_figure(word))
        };
        self.is_cited_by(claim) && (self.is_said_in(&claim.plain()) || respells())
    }

    fn is_said_in(&self, text: &str) -> bool {
        let said = telling_words(text);
        self.words.is_empty() || self.words.iter().any(|word| said.contains(word))
    }
}

/// Marks the claims that state one side of these disputes, and no others. A description that states one is replaced.
pub fn mark(page: &mut Page, disputes: &[&[Side]]) {
    let all = placed(&page.blocks);
    let mut stated: Vec<&Side> = Vec::new();
    let mut is_contested = |at: &Placed| {
        let claim = at.claim;
        if at.is_disputed
            || at.role == Role::Excerpt
            || claim.superseded
            || claim.basis != Basis::Stated
        {
            return false;
        }
        let before = stated.len();
        for sides in disputes {
            let own = sides.iter().find(|side| side.is_stated_by(claim));
            // A block that has another side too tells of the disagreement itself.
            let is_in_block = |side: &&Side| {
                let mut claims = all.iter().filter(|other| other.block == at.block);
                claims.any(|other| side.is_stated_by(other.claim))
            };
            stated.extend(own.filter(|_| sides.iter().filter(is_in_block).count() == 1));
        }
        stated.len() > before
    };
    let marks: Vec<bool> = all.iter().map(&mut is_contested).collect();
    for (claim, is_marked) in claims_mut(&mut page.blocks).into_iter().zip(marks) {
        if claim.is_cited() && !claim.is_persons() {
            claim.set_disputed(is_marked, &page.language);
        }
    }
    let description = page.front.text("description").unwrap_or_default();
    if stated
        .iter()
        .any(|side| !side.words.is_empty() && side.is_said_in(&description))
    {
        page.describe_afresh();
    }
}
