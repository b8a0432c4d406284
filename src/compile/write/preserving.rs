//! No fact leaves the wiki unless the writer declares it and a person is told. What a rewrite loses is put back, and a
//! rewrite that loses much is refused.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::search::{content_terms, terms};
use catena_notes::wording::truncate;
use catena_notes::{message, order};
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_page::{
    Basis, Block, Citation, Claim, Kind, Owner, Placed, Role as Place, claims, placed,
};

use super::call::{Call, Proposal, empty_page};
use super::checking::{is_same, splice};
use super::conflicts::{lost_disputes, restore_dispute};
use crate::evidence::quote::relevance;
use crate::evidence::{Candidate, Role, verify};

/// However short a page is, this many statements can be put back or be dropped by declaration.
const FEW: usize = 3;
/// How many sentences with other quotes may help to say an old one, and how close to its words they must be.
const OTHER_SUCCESSORS: usize = 2;
const MIN_RELEVANCE: f32 = 0.6;

/// An old statement that is not in the reply word for word.
struct Missing<'a> {
    assignment: usize,
    place: Placed<'a>,
    is_lost: bool,
}

pub async fn preserve(call: &mut Call<'_>, proposals: &mut [Proposal]) -> Result<()> {
    for at in 0..proposals.len() {
        if proposals[at].child_path.is_none() && !call.is_refused(&proposals[at]) {
            refuse_if_empty(call, &proposals[at]);
            keep_disputes(call, proposals, at);
        }
    }
    // A fact may move to another page of the reply, so refusing that page can lose it after all.
    let missing = loop {
        let missing = find_missing(call, proposals).await?;
        if !refuse_heavy_losses(call, proposals, &missing) {
            break missing;
        }
    };
    for at in 0..proposals.len() {
        let dropped = dropped_inferences(call, proposals, at);
        let proposal = &mut proposals[at];
        for text in dropped {
            let page = proposal.title.clone();
            let warning = message!(
                inference_dropped,
                "{page} no longer concludes “{text}”",
                page,
                text
            );
            proposal.warnings.push(warning);
        }
    }
    for proposal in proposals
        .iter_mut()
        .filter(|proposal| proposal.child_path.is_none())
    {
        let assignment = proposal.assignment;
        for Missing { place, is_lost, .. } in missing
            .iter()
            .filter(|missing| missing.assignment == assignment)
        {
            let (page, text) = (proposal.title.clone(), place.claim.plain());
            if *is_lost && is_declared(call, proposal, place.claim) {
                proposal.warnings.push(message!(
                    statement_dropped,
                    "{page} no longer says “{text}”",
                    page,
                    text
                ));
            } else if *is_lost {
                restore(&mut proposal.blocks, call.old_blocks(assignment), place);
            }
        }
    }
    Ok(())
}

/// The old inferences from whose premises nothing is concluded now. They are the writer's own, and are not put back.
fn dropped_inferences(call: &Call, proposals: &[Proposal], at: usize) -> Vec<String> {
    let (proposal, draft) = (&proposals[at], call.draft(proposals[at].assignment));
    if proposal.child_path.is_some() || call.is_refused(proposal) || draft.is_derived() {
        return Vec::new();
    }
    let is_inference = |claim: &&Claim| claim.basis == Basis::Inferred;
    let standing = proposals.iter().filter(|other| !call.is_refused(other));
    let new = standing
        .flat_map(|other| claims(&other.blocks))
        .filter(is_inference);
    let premises: BTreeSet<PassageId> = new.flat_map(Claim::passages).collect();
    let fixed = draft
        .page
        .fixed_claims(call.assignments[proposal.assignment].range.clone());
    claims(call.old_blocks(proposal.assignment))
        .into_iter()
        .filter(is_inference)
        .filter(|old| !fixed.contains(*old) && passages_of(old).is_disjoint(&premises))
        .map(Claim::plain)
        .collect()
}

fn refuse_if_empty(call: &mut Call, proposal: &Proposal) {
    let has_claims = claims(&proposal.blocks)
        .iter()
        .any(|claim| claim.is_cited() || claim.is_persons());
    // Claims that failed the check have had their repair, and are reported one by one.
    let has_had_repair = proposal.left_out.iter().any(Claim::is_cited)
        && call.old_blocks(proposal.assignment).is_empty();
    if !has_claims && !has_had_repair {
        call.refusals[proposal.assignment] = Some(empty_page());
    }
}

fn keep_disputes(call: &Call, proposals: &mut [Proposal], at: usize) {
    let assignment = proposals[at].assignment;
    if call.draft(assignment).kind == OVERVIEW {
        return;
    }
    let family = proposals
        .iter()
        .filter(|proposal| proposal.assignment == assignment);
    let proposed: Vec<&Block> = family.flat_map(|proposal| &proposal.blocks).collect();
    for dispute in lost_disputes(call.old_blocks(assignment), &proposed) {
        restore_dispute(&mut proposals[at].blocks, dispute);
    }
}

fn passages_of(claim: &Claim) -> BTreeSet<PassageId> {
    claim.passages().collect()
}

/// A claim with the row, column or lead-in without which it says little.
fn in_context(place: &Placed) -> String {
    let labels = place.labels.iter().map(|label| label.plain());
    labels
        .chain([place.claim.plain()])
        .collect::<Vec<_>>()
        .join(" | ")
}

async fn find_missing<'a>(call: &Call<'a>, proposals: &[Proposal]) -> Result<Vec<Missing<'a>>> {
    let standing = || {
        proposals
            .iter()
            .filter(|proposal| !call.is_refused(proposal))
    };
    let (mut missing, mut candidates, mut asked) = (Vec::new(), Vec::new(), Vec::new());
    for proposal in standing().filter(|proposal| proposal.child_path.is_none()) {
        let (assignment, draft) = (proposal.assignment, call.draft(proposal.assignment));
        // The overview only repeats what other pages say.
        if draft.kind == OVERVIEW {
            continue;
        }
        let can_take = |other: &&Proposal| {
            other.assignment == assignment || call.draft(other.assignment).kind != SOURCE
        };
        let new: Vec<Placed> = standing()
            .filter(can_take)
            .flat_map(|other| placed(&other.blocks))
            .collect();
        let fixed = draft
            .page
            .fixed_claims(call.assignments[assignment].range.clone());
        for place in placed(call.old_blocks(assignment)) {
            let (old, passages) = (place.claim, passages_of(place.claim));
            let is_fact = old.is_cited() && old.basis == Basis::Stated && !fixed.contains(old);
            if !is_fact
                || passages.is_subset(&draft.cited_elsewhere)
                || new.iter().any(|new| is_same(new.claim, old))
            {
                continue;
            }
            let shares = |new: &&Placed| {
                !passages_of(new.claim).is_disjoint(&passages)
                    || new.claim.support.iter().any(|id| passages.contains(id))
            };
            let mut successors: Vec<String> = new.iter().filter(shares).map(in_context).collect();
            let mut is_lost = successors.is_empty() || place.role == Place::Excerpt;
            if !is_lost {
                // A part of it may have gone to a sentence that cites a newer source for it.
                let wanted = terms(&old.plain()).into_iter().collect();
                let mut others: Vec<String> = new
                    .iter()
                    .filter(|new| new.claim.is_cited() && !shares(new))
                    .map(in_context)
                    .collect();
                others.retain(|text| relevance(text, &wanted) >= MIN_RELEVANCE);
                order::sort_descending(&mut others, |text| f64::from(relevance(text, &wanted)));
                successors.extend(others.into_iter().take(OTHER_SUCCESSORS));
                is_lost = has_lost_a_quote(old, &new, &successors);
            }
            if !is_lost {
                asked.push(missing.len());
                candidates.push(
                    Candidate::new(Role::Kept, &old.plain())
                        .citing(successors.iter().map(String::as_str)),
                );
            }
            missing.push(Missing {
                assignment,
                place,
                is_lost,
            });
        }
    }
    let faults = verify(
        &candidates,
        &call.shown,
        call.context.model,
        call.context.judge,
    )
    .await?;
    for (at, fault) in asked.into_iter().zip(faults) {
        missing[at].is_lost = fault.is_some();
    }
    Ok(missing)
}

/// Whether one of a claim's quotes is cited nowhere now, and every word that only it gave the claim is gone. That needs
/// no judge, and a lenient one would let it pass.
fn has_lost_a_quote(old: &Claim, new: &[Placed], successors: &[String]) -> bool {
    let words = |text: &str| BTreeSet::from_iter(content_terms(text));
    let is_cited = |citation: &&Citation| {
        new.iter().any(|new| {
            let mut passages = new
                .claim
                .passages()
                .chain(new.claim.support.iter().copied());
            passages.any(|id| citation.passages().any(|own| own == id))
        })
    };
    let (cited, orphaned): (Vec<&Citation>, Vec<&Citation>) =
        old.citations.iter().partition(is_cited);
    let accounted: BTreeSet<String> = cited
        .iter()
        .flat_map(|citation| words(&citation.quote))
        .collect();
    let (said, still_said) = (
        &words(&old.plain()) - &accounted,
        words(&successors.join("\n")),
    );
    orphaned.iter().any(|citation| {
        let only_its = &words(&citation.quote) & &said;
        !only_its.is_empty() && only_its.is_disjoint(&still_said)
    })
}

fn is_declared(call: &Call, proposal: &Proposal, claim: &Claim) -> bool {
    claim.citations.iter().any(|citation| {
        proposal
            .dropped
            .contains(&call.references.passages.number(citation))
    })
}

/// Refuses each page that loses over a quarter of its statements, and says whether there was one.
fn refuse_heavy_losses(call: &mut Call, proposals: &[Proposal], missing: &[Missing]) -> bool {
    let mut has_refused = false;
    for proposal in proposals
        .iter()
        .filter(|proposal| proposal.child_path.is_none())
    {
        let at = proposal.assignment;
        let is_allowed =
            |claim: &Claim| call.draft(at).may_shrink && is_declared(call, proposal, claim);
        let of_page = missing
            .iter()
            .filter(|missing| missing.assignment == at && missing.is_lost);
        let lost: Vec<&Claim> = of_page
            .map(|missing| missing.place.claim)
            .filter(|claim| !is_allowed(claim))
            .collect();
        let total = claims(call.old_blocks(at))
            .iter()
            .filter(|claim| claim.is_cited())
            .count();
        if lost.len() > FEW.max(total / 4) {
            let examples: Vec<String> = lost
                .iter()
                .take(5)
                .map(|claim| format!("“{}”", truncate(&claim.plain(), 100)))
                .collect();
            call.refusals[at] = Some(message!(
                reply_loses_facts,
                "It lost {count} of the page's statements or their passages, such as {examples}",
                count = lost.len(),
                examples = examples.join(", ")
            ));
            has_refused = true;
        }
    }
    has_refused
}

/// Puts an old statement back: after the sentence that it followed if that still stands, and else at the end of its section.
fn restore(blocks: &mut Vec<Block>, old: &[Block], place: &Placed) {
    let mut claim = place.claim.clone();
    if let Kind::Paragraph(sentences) = &old[place.block].kind
        && let Some(before) = sentences
            .iter()
            .take_while(|sentence| **sentence != claim)
            .last()
        && let Some(now) = placed(blocks)
            .iter()
            .find(|new| new.role == Place::Sentence && is_same(new.claim, before))
            .map(|new| new.claim.clone())
    {
        return splice(blocks, &now, &[now.clone(), claim]);
    }
    let block = match place.role {
        Place::Excerpt => Block::new(Kind::Excerpt(claim)),
        Place::Cell | Place::RowLabel => {
            let labels: Vec<&str> = place
                .labels
                .iter()
                .map(|label| label.text.as_str())
                .collect();
            claim.text = format!("{}: {}", labels.join(", "), claim.text);
            claim.owner = Owner::Compiler;
            Block::list(vec![vec![claim]])
        }
        _ => Block::paragraph(vec![claim]),
    };
    let heading = |block: &Block| match &block.kind {
        Kind::Heading { text, .. } => Some(text.plain()),
        _ => None,
    };
    let start = match place.section {
        Some(section) => blocks
            .iter()
            .position(|block| heading(block) == Some(section.plain()))
            .map_or(blocks.len(), |at| at + 1),
        None => 0,
    };
    let end = blocks[start..]
        .iter()
        .position(|block| heading(block).is_some())
        .map_or(blocks.len(), |at| start + at);
    blocks.insert(end, block);
}
