//! Holds a writer to the rules for disputes and superseded statements, so that the last source never simply wins.

use std::collections::BTreeSet;

use catena_notes::{dates, message};
use catena_page::{Block, Claim, Kind, Placed, claims, claims_mut, placed, retain};

use super::call::{Call, Proposal};
use super::checking::is_same;

pub fn settle(call: &Call, proposal: &mut Proposal) {
    for block in &mut proposal.blocks {
        dissolve_if_one_sided(block);
    }
    drop_sides_stated_as_fact(&mut proposal.blocks);
    check_strikes(call, proposal);
}

/// Takes out each sentence that repeats a side of a dispute outside it.
fn drop_sides_stated_as_fact(blocks: &mut Vec<Block>) {
    let all = placed(blocks);
    let is_repeat = |at: &Placed| {
        !at.is_disputed
            && at.claim.is_cited()
            && all
                .iter()
                .any(|side| side.is_disputed && is_same(side.claim, at.claim))
    };
    let mut repeats = all.iter().map(is_repeat).collect::<Vec<_>>().into_iter();
    retain(blocks, &mut |_| !repeats.next().unwrap_or(false));
}

/// A dispute needs two sources. What one source says of both sides is an ordinary list.
fn dissolve_if_one_sided(block: &mut Block) {
    let Kind::Callout(callout) = &block.kind else {
        return;
    };
    if !callout.is_dispute() {
        return;
    }
    let sides: Vec<Vec<Claim>> = callout
        .sides()
        .into_iter()
        .map(|side| side.into_iter().cloned().collect())
        .collect();
    let sources: BTreeSet<&String> = sides
        .iter()
        .flatten()
        .flat_map(|claim| &claim.citations)
        .map(|citation| &citation.source)
        .collect();
    if sides.len() < 2 || sources.len() < 2 {
        *block = Block::list(sides);
    }
}

/// What was struck through stays so. A statement is newly struck only before one from a source that is no older.
fn check_strikes(call: &Call, proposal: &mut Proposal) {
    let old = claims(call.old_blocks(proposal.assignment));
    let latest = |claim: &Claim| {
        claim
            .citations
            .iter()
            .filter_map(|citation| call.references.quote(citation).date)
            .max()
    };
    let mut all = claims_mut(&mut proposal.blocks);
    for at in 0..all.len() {
        let claim = &*all[at];
        if claim.is_persons() || !claim.is_cited() {
            continue;
        }
        let has_same_quotes =
            |old: &Claim| claim.citations.iter().all(|citation| old.cites(citation));
        let was_struck = old.iter().any(|old| old.superseded && has_same_quotes(old));
        let also_stood = old
            .iter()
            .any(|old| !old.superseded && has_same_quotes(old));
        if was_struck {
            all[at].superseded |= !also_stood;
            continue;
        }
        if !claim.superseded {
            continue;
        }
        let successor = all[at + 1..]
            .iter()
            .find(|next| !next.superseded)
            .filter(|next| next.is_cited());
        let is_later = |next: &Claim| {
            !latest(next)
                .zip(latest(claim))
                .is_some_and(|(new, old)| dates::is_before(&new, &old))
        };
        if !successor.is_some_and(|next| is_later(next)) {
            proposal.warnings.push(message!(
                strike_refused,
                "“{text}” was not struck through on {page}: nothing follows it, or what does is from an older source.",
                text = claim.plain(),
                page = proposal.title.clone()
            ));
            all[at].superseded = false;
        }
    }
}

/// The open disputes among `old` that no proposed dispute carries on with all of their sides.
pub fn lost_disputes<'a>(old: &'a [Block], proposed: &[&Block]) -> Vec<&'a Block> {
    let is_dispute =
        |block: &&Block| matches!(&block.kind, Kind::Callout(callout) if callout.is_dispute());
    let is_carried = |block: &Block| {
        let Kind::Callout(callout) = &block.kind else {
            return true;
        };
        let sides = callout.sides();
        // A settled or edited dispute is fixed, and comes back by itself.
        if callout.is_resolved() || sides.iter().flatten().any(|claim| claim.is_persons()) {
            return true;
        }
        proposed.iter().copied().filter(is_dispute).any(|new| {
            let new = claims(std::slice::from_ref(new));
            let is_cited = |claim: &&Claim| {
                claim
                    .citations
                    .iter()
                    .any(|citation| new.iter().any(|new| new.cites(citation)))
            };
            sides.iter().all(|side| side.iter().any(is_cited))
        })
    };
    old.iter()
        .filter(is_dispute)
        .filter(|block| !is_carried(block))
        .collect()
}

/// Puts a dispute back at the end, and takes out the statements that give one of its sides as fact.
pub fn restore_dispute(blocks: &mut Vec<Block>, dispute: &Block) {
    let sides = claims(std::slice::from_ref(dispute));
    let is_side = |claim: &Claim| {
        let rests_on_it = |side: &&Claim| {
            is_same(side, claim) || claim.citations.iter().all(|citation| side.cites(citation))
        };
        claim.is_cited() && sides.iter().any(rests_on_it)
    };
    retain(blocks, &mut |claim| !is_side(claim));
    blocks.push(dispute.clone());
}
