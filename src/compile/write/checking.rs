//! Checks every new piece of text in a reply against its passages. What fails gets one repair, and is then left out.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::order;
use catena_notes::search::terms;
use catena_page::{
    Basis, Block, Claim, Kind, Role as Place, claims, claims_mut, for_writer, parse_reply, placed,
    retain,
};
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, reply, tokens};
use serde_json::json;

use super::call::{Call, Proposal, left_out};
use crate::evidence::headings::neutral_for;
use crate::evidence::quote::relevance;
use crate::evidence::{Candidate, Role, looping, verify};

/// The passages that a repair is shown for each claim, beside those that it cited.
const CLOSEST_PASSAGES: usize = 4;
/// How many claims a label is taken to stand for, and how many of their quotes it is judged by.
const LABELLED_CLAIMS: usize = 6;
const LABEL_QUOTES: usize = 3;
const MAX_REPAIR_TOKENS: usize = 12_000;

/// Where a checked text stands in its proposal.
#[derive(Clone, Copy)]
enum Target {
    /// By its position among the claims. A label has the neutral one that stands in if it fails.
    Claim(usize, Option<&'static str>),
    Title,
    Description,
    Property(usize),
}

/// A claim that failed, and what the model offers in its place.
struct Failure {
    proposal: usize,
    claim: Claim,
    lead: String,
    fault: String,
    replacement: Option<Vec<Claim>>,
}

pub async fn check(call: &mut Call<'_>, proposals: &mut [Proposal]) -> Result<()> {
    let mut targets = Vec::new();
    let mut candidates = Vec::new();
    for (at, proposal) in proposals.iter().enumerate() {
        let (places, texts): (Vec<Target>, Vec<Candidate>) =
            new_texts(call, proposal).into_iter().unzip();
        if let Some(reason) = looping(&texts) {
            call.refusals[proposal.assignment] = Some(message!(
                reply_loops,
                "It goes round in circles: {reason}",
                reason
            ));
            continue;
        }
        targets.extend(places.into_iter().map(|target| (at, target)));
        candidates.extend(texts);
    }
    call.context.report(
        Step::Check,
        message!(checking_claims, "Checking the sentences"),
    );
    let faults = verify(
        &candidates,
        &call.shown,
        call.context.model,
        call.context.judge,
    )
    .await?;

    let mut failures = Vec::new();
    for (((at, target), candidate), fault) in targets.into_iter().zip(candidates).zip(faults) {
        let Some(fault) = fault else { continue };
        let proposal = &mut proposals[at];
        match target {
            Target::Claim(position, neutral) => {
                let claim = claims_mut(&mut proposal.blocks).swap_remove(position);
                let Some(neutral) = neutral else {
                    failures.push(Failure {
                        proposal: at,
                        claim: claim.clone(),
                        lead: candidate.lead,
                        fault,
                        replacement: None,
                    });
                    continue;
                };
                *claim = Claim::label(neutral);
            }
            Target::Title => {
                call.refusals[proposal.assignment] = Some(left_out(&proposal.title, &fault))
            }
            Target::Description => proposal.description.clear(),
            Target::Property(position) => proposal.properties[position].value = None,
        }
        proposal.warnings.push(left_out(&proposal.title, &fault));
    }

    repair(call, proposals, &mut failures).await?;
    for failure in failures {
        let proposal = &mut proposals[failure.proposal];
        if let Some(replacement) = &failure.replacement {
            splice(&mut proposal.blocks, &failure.claim, replacement);
        } else {
            proposal
                .warnings
                .push(left_out(&proposal.title, &failure.fault));
            proposal.left_out.push(failure.claim);
        }
    }
    for Proposal {
        blocks, left_out, ..
    } in proposals
    {
        retain(blocks, &mut |claim| !left_out.contains(claim));
    }
    Ok(())
}

/// Everything in a proposal that was not on the page already, word for word and with the same citations.
fn new_texts(call: &Call, proposal: &Proposal) -> Vec<(Target, Candidate)> {
    let old = claims(call.old_blocks(proposal.assignment));
    let mut texts = Vec::new();
    let all = claims(&proposal.blocks);
    for (position, place) in placed(&proposal.blocks).into_iter().enumerate() {
        let claim = place.claim;
        if claim.is_persons()
            || place.role == Place::Excerpt
            || claim.text.is_empty()
            || old.iter().any(|old| is_same(old, claim))
        {
            continue;
        }
        // A heading's section is the one that it ends.
        let section = place.section.filter(|_| place.role != Place::Heading);
        let above = section.into_iter().chain(place.labels.iter().copied());
        let mut lead = vec![proposal.title.clone()];
        lead.extend(above.map(Claim::plain).filter(|label| !label.is_empty()));
        let mut candidate = candidate(call, claim, &lead.join(" > "));
        if !claim.is_cited() && place.asserts_nothing() {
            candidate = label(call, &claim.plain(), &all[position..]).under(&candidate.lead);
        }
        texts.push((Target::Claim(position, neutral_for(&place)), candidate));
    }
    if proposal.child_path.is_some() {
        texts.push((Target::Title, label(call, &proposal.title, &all)));
    }
    if !proposal.description.is_empty() {
        texts.push((
            Target::Description,
            label(call, &proposal.description, &all),
        ));
    }
    for (position, property) in proposal
        .properties
        .iter()
        .enumerate()
        .filter(|(_, property)| property.needs_evidence)
    {
        let lead = format!("{} > {}", proposal.title, property.name);
        texts.push((
            Target::Property(position),
            candidate(call, &property.claim, &lead),
        ));
    }
    texts
}

/// A label, with the quotes of whichever of the claims after it shares most of its words. The passages' own words would
/// not find those, where they are in another language.
fn label(call: &Call, text: &str, following: &[&Claim]) -> Candidate {
    let wanted = terms(text).into_iter().collect();
    let mut cited: Vec<&&Claim> = following
        .iter()
        .filter(|claim| claim.is_cited())
        .take(LABELLED_CLAIMS)
        .collect();
    order::sort_descending(&mut cited, |claim| {
        f64::from(relevance(&claim.plain(), &wanted))
    });
    let closest = cited
        .iter()
        .flat_map(|claim| &claim.citations)
        .take(LABEL_QUOTES);
    let quotes: Vec<_> = closest
        .map(|citation| call.references.quote(citation))
        .collect();
    Candidate::new(Role::Label, text).citing(&quotes)
}

/// Whether two claims have the same words and rest on the same passages in the same way.
pub fn is_same(one: &Claim, other: &Claim) -> bool {
    one.basis == other.basis
        && one.citations.len() == other.citations.len()
        && one.citations.iter().all(|citation| other.cites(citation))
        && one.plain() == other.plain()
}

fn candidate(call: &Call, claim: &Claim, lead: &str) -> Candidate {
    let role = if claim.basis == Basis::Inferred {
        Role::Inference
    } else {
        Role::Statement
    };
    let quotes: Vec<_> = claim
        .citations
        .iter()
        .map(|citation| call.references.quote(citation))
        .collect();
    Candidate::new(role, &claim.plain())
        .citing(&quotes)
        .under(lead)
}

/// Asks for a new wording of each failed claim, showing only the passages that may mend it, and checks those in turn.
async fn repair(call: &Call<'_>, proposals: &[Proposal], failures: &mut [Failure]) -> Result<()> {
    let context = call.context;
    let passages = call.references.passages;
    let system = instructions(include_str!("../prompts/repair.md"), &context.wiki.schema);
    let mut room = context.model.room(&system).min(MAX_REPAIR_TOKENS);
    let (mut numbers, mut list, mut inputs) = (BTreeSet::new(), String::new(), Vec::new());
    for (number, failure) in (1..).zip(failures.iter()) {
        let written = for_writer(&failure.claim, &mut |citation| passages.number(citation));
        let entry = format!(
            "\n\n{number}. Under {}:\n{written}\nFault: {}",
            failure.lead, failure.fault
        );
        let needed = &helpful_passages(call, &failure.claim) - &numbers;
        let size = tokens::estimate(&entry) + tokens::estimate(&passages.render(&needed));
        if size <= room && !call.is_refused(&proposals[failure.proposal]) {
            room -= size;
            numbers.extend(needed);
            list += &entry;
            inputs.push(json!({"number": number, "text": written}));
        }
    }
    if inputs.is_empty() {
        return Ok(());
    }
    context.report(
        Step::Check,
        message!(repairing_claims, "Repairing sentences"),
    );
    let fix = Shape::Object(vec![("number", Shape::Number), ("text", Shape::Text)]);
    let prompt = Prompt {
        task: "repair",
        system,
        text: format!("{}\n\n# To mend{list}", passages.render(&numbers)),
        shape: Some(Shape::Object(vec![("fixes", fix.list(inputs.len()))])),
        input: json!({"passages": passages.as_input(), "failed": inputs}),
    };
    let fixes = match context.model.json(&prompt).await {
        Ok(reply) => reply,
        Err(error) if model::is_bad_reply(&error) => return Ok(()),
        Err(error) => return Err(error),
    };

    let (mut owners, mut candidates) = (Vec::new(), Vec::new());
    for fix in reply::items(&fixes["fixes"]) {
        let at = reply::numbers(&fix["number"])
            .first()
            .and_then(|number| number.checked_sub(1));
        let Some((at, failure)) = at.and_then(|at| Some((at, failures.get_mut(at)?))) else {
            continue;
        };
        let blocks = parse_reply(&reply::text(&fix["text"]), &call.references).blocks;
        if let [
            Block {
                kind: Kind::Paragraph(sentences),
                ..
            },
        ] = &blocks[..]
            && sentences
                .iter()
                .all(|claim| claim.is_cited() && !claim.is_persons())
        {
            owners.extend(sentences.iter().map(|_| at));
            candidates.extend(
                sentences
                    .iter()
                    .map(|claim| candidate(call, claim, &failure.lead)),
            );
            failure.replacement = Some(sentences.clone());
        }
    }
    let faults = verify(&candidates, &call.shown, context.model, context.judge).await?;
    for (at, _) in owners
        .into_iter()
        .zip(faults)
        .filter(|(_, fault)| fault.is_some())
    {
        failures[at].replacement = None;
    }
    Ok(())
}

/// The numbers of a claim's passages, of their neighbours, and of those with the most of its words.
fn helpful_passages(call: &Call, claim: &Claim) -> BTreeSet<usize> {
    let passages = call.references.passages;
    let cited = claim
        .citations
        .iter()
        .map(|citation| passages.number(citation));
    let mut numbers: BTreeSet<usize> = cited
        .flat_map(|number| number.saturating_sub(1)..=number + 1)
        .collect();
    let wanted = terms(&claim.plain()).into_iter().collect();
    let quotes = (1..).zip(passages.numbered.all());
    let mut scored: Vec<(usize, f32)> = quotes
        .map(|(number, quote)| (number, relevance(&quote.citation.quote, &wanted)))
        .collect();
    order::sort_descending(&mut scored, |(_, score)| f64::from(*score));
    numbers.extend(
        scored
            .into_iter()
            .take(CLOSEST_PASSAGES)
            .map(|(number, _)| number),
    );
    numbers
}

/// Puts `new` wherever `old` stands as a sentence, an item or a cell.
pub fn splice(blocks: &mut [Block], old: &Claim, new: &[Claim]) {
    let in_run = |run: &mut Vec<Claim>| {
        if let Some(at) = run.iter().position(|claim| claim == old) {
            run.splice(at..=at, new.iter().cloned());
        }
    };
    for block in blocks {
        match &mut block.kind {
            Kind::Paragraph(sentences) => in_run(sentences),
            Kind::List(list) => list
                .items
                .iter_mut()
                .for_each(|item| splice(item, old, new)),
            Kind::Table(table) => table.rows.iter_mut().flatten().for_each(in_run),
            Kind::Callout(callout) => splice(&mut callout.blocks, old, new),
            _ => {}
        }
    }
}
