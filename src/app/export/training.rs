//! A fine-tuning set: a question and an answer for each section, from sentences that are cited, current and undisputed.

use std::collections::BTreeSet;

use catena_compile::select::scan::SourceScan;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::order::ranked;
use catena_notes::sentences::gap_after;
use catena_page::Claim;
use catena_page::Page;
use catena_page::schema::ANSWER;
use catena_page::{Basis, Placed, Role, placed};
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Contents, Export, ExportRequest, Output};
use crate::graph::types::CitedWords;

const DEFAULT_HELD_OUT: u32 = 10;
const SPLITS: [&str; 2] = ["train", "held-out"];

struct Example {
    page: usize,
    section: Option<String>,
    question: String,
    sentences: Vec<Sentence>,
}

/// What is kept of a claim. The parsed pages of a large wiki would not fit in memory together.
struct Sentence {
    /// With the gap that follows it.
    text: String,
    /// Its text and quotes, as JSON.
    origin: String,
    passages: Vec<PassageId>,
    is_superseded: bool,
    is_lost: bool,
}

pub async fn export(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    request: &ExportRequest,
    out: &mut Output<'_>,
) -> Result<Export> {
    let percent = request.held_out.unwrap_or(DEFAULT_HELD_OUT);
    if percent > 50 {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                holdout_too_large,
                "{percent}% is too much to hold out. Choose from 0 to 50.",
                percent
            ),
        ));
    }
    let paths = Contents::new(wiki, request)?.pages;
    let paths: Vec<&String> = paths
        .iter()
        .filter(|path| wiki.catalog.pages.contains_key(*path))
        .collect();
    let survey = SourceScan::take(wiki, host, &Sources::new(wiki.session, host)).await?;
    let (mut examples, mut doubted) = (Vec::new(), BTreeSet::new());
    for (at, path) in paths.iter().enumerate() {
        let page = wiki.page(path).unwrap_or_default();
        doubted.append(&mut doubted_on(&page));
        for (section, claims) in sections(&page) {
            let sentences = claims.into_iter().map(|claim| sentence(claim, &survey));
            examples.push(Example {
                page: at,
                question: question(wiki, path, &page, &section),
                section,
                sentences: sentences.collect(),
            });
        }
    }

    let (mut disputed, mut stale) = (0, 0);
    retain(&mut examples, &mut |_, sentence| {
        let is_disputed =
            sentence.is_superseded || sentence.passages.iter().any(|id| doubted.contains(id));
        let is_stale = !is_disputed && sentence.is_lost;
        (disputed, stale) = (
            disputed + usize::from(is_disputed),
            stale + usize::from(is_stale),
        );
        !is_disputed && !is_stale
    });
    if examples.is_empty() {
        let message = message!(
            nothing_to_train_on,
            "No page has a cited sentence that is undisputed and still in its source. Compile a source first."
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }

    // One passage often feeds several pages. Training on it would give the held-out answers away.
    let is_held = held_out(&examples, &paths, percent);
    let held = examples
        .iter()
        .filter(|example| is_held[example.page])
        .flat_map(|example| &example.sentences);
    let held: BTreeSet<PassageId> = held
        .flat_map(|sentence| &sentence.passages)
        .copied()
        .collect();
    let mut leaking = 0;
    retain(&mut examples, &mut |page, sentence| {
        let leaks = !is_held[page] && sentence.passages.iter().any(|id| held.contains(id));
        leaking += usize::from(leaks);
        !leaks
    });

    let split_of = |example: &Example| usize::from(is_held[example.page]);
    for (split, name) in SPLITS.iter().enumerate() {
        out.file(&format!("{name}.jsonl"), "")?;
        for example in examples.iter().filter(|example| split_of(example) == split) {
            let texts = example
                .sentences
                .iter()
                .map(|sentence| sentence.text.as_str());
            let answer: String = texts.collect();
            let messages = json!([{"role": "user", "content": example.question}, {"role": "assistant", "content": answer.trim_end()}]);
            out.append(&format!("{}\n", json!({"messages": messages})))?;
        }
    }
    out.file("provenance.jsonl", "")?;
    let mut counts = [0_usize, 0];
    for example in &examples {
        let split = split_of(example);
        counts[split] += 1;
        let parsed = |sentence: &Sentence| -> Value {
            serde_json::from_str(&sentence.origin).unwrap_or_default()
        };
        let sentences: Vec<Value> = example.sentences.iter().map(parsed).collect();
        let file = format!("{}.jsonl", SPLITS[split]);
        let origin = json!({"file": file, "line": counts[split], "page": paths[example.page], "section": example.section, "sentences": sentences});
        out.append(&format!("{origin}\n"))?;
    }
    let mut notes = vec![message!(
        training_size,
        "{examples} to train on, and {held} held out.",
        examples = counted(counts[0], "example"),
        held = counts[1]
    )];
    let reasons = [
        (disputed, message!(as_disputed, "disputed or withdrawn")),
        (stale, message!(as_stale, "no longer found in the source")),
        (
            leaking,
            message!(
                as_leaking,
                "resting on a passage that a held-out page cites"
            ),
        ),
    ];
    for (number, reason) in reasons.into_iter().filter(|(number, _)| *number > 0) {
        notes.push(message!(
            training_left_out,
            "Left out as {reason}: {sentences}.",
            reason,
            sentences = counted(number, "sentence")
        ));
    }
    Ok(Export::of(page_numbers(&examples).len(), notes))
}

/// The passages behind an open dispute or a withdrawn sentence. Another page may state them as plain fact.
fn doubted_on(page: &Page) -> BTreeSet<PassageId> {
    let mut doubted = BTreeSet::new();
    for block in &page.blocks {
        let is_open = block
            .as_dispute()
            .is_some_and(|dispute| !dispute.is_resolved());
        let claims = block
            .claims()
            .into_iter()
            .filter(|claim| is_open || claim.superseded);
        doubted.extend(claims.flat_map(Claim::passages));
    }
    doubted
}

/// Whether it is a sentence that a source states. Nothing checked the person's against its quotes, and a cell or an
/// excerpt says nothing by itself.
fn is_statement(at: &Placed) -> bool {
    let is_stated =
        at.claim.is_cited() && !at.claim.is_persons() && at.claim.basis == Basis::Stated;
    is_stated && matches!(at.role, Role::Sentence | Role::Item) && !at.is_disputed
}

/// Each heading with the statements under it, after those under none.
fn sections(page: &Page) -> Vec<(Option<String>, Vec<&Claim>)> {
    let mut sections: Vec<(Option<String>, Vec<&Claim>)> = vec![(None, Vec::new())];
    for block in &page.blocks {
        if let section @ Some(_) = block.section() {
            sections.push((section, Vec::new()));
        } else if let Some((_, claims)) = sections.last_mut() {
            let statements = placed(std::slice::from_ref(block))
                .into_iter()
                .filter(is_statement);
            claims.extend(statements.map(|at| at.claim));
        }
    }
    sections
}

fn sentence(claim: &Claim, survey: &SourceScan) -> Sentence {
    let citations: Vec<CitedWords> = claim.citations.iter().map(CitedWords::from).collect();
    Sentence {
        text: claim.plain() + gap_after(&claim.text),
        origin: json!({"text": claim.plain(), "citations": citations}).to_string(),
        passages: claim.passages().collect(),
        is_superseded: claim.superseded,
        is_lost: claim.citations.iter().any(|cited| survey.is_lost(cited)),
    }
}

fn retain(examples: &mut Vec<Example>, keeps: &mut dyn FnMut(usize, &Sentence) -> bool) {
    for example in examples.iter_mut() {
        example
            .sentences
            .retain(|sentence| keeps(example.page, sentence));
    }
    examples.retain(|example| !example.sentences.is_empty());
}

fn page_numbers(examples: &[Example]) -> Vec<usize> {
    let mut pages: Vec<usize> = examples.iter().map(|example| example.page).collect();
    pages.dedup();
    pages
}

/// A page's name decides its side, so it stays there as the wiki grows. A small wiki still gets a page on each side.
fn held_out(examples: &[Example], paths: &[&String], percent: u32) -> Vec<bool> {
    let pages = page_numbers(examples);
    let lots: Vec<f64> = pages
        .iter()
        .map(|&page| (xxh3_64(paths[page].as_bytes()) % 10_000) as f64)
        .collect();
    let drawn = lots
        .iter()
        .filter(|lot| **lot < f64::from(percent * 100))
        .count();
    let count = drawn.max(usize::from(percent > 0)).min(pages.len() - 1);
    let mut is_held = vec![false; paths.len()];
    ranked(lots)
        .into_iter()
        .rev()
        .take(count)
        .for_each(|at| is_held[pages[at]] = true);
    is_held
}

/// A wiki in another language gets the bare title and heading, which are in that language.
fn question(wiki: &Wiki, path: &str, page: &Page, section: &Option<String>) -> String {
    let info = &wiki.catalog.pages[path];
    let title = page
        .front
        .text("question")
        .filter(|_| info.kind == ANSWER)
        .unwrap_or_else(|| info.title.clone());
    let asks = info.kind != ANSWER && wiki.schema.language.to_lowercase().starts_with("en");
    match (section, asks) {
        (None, true) => format!("What do you know about {title}?"),
        (Some(section), true) => {
            format!("What do you know about {title}, on the subject of “{section}”?")
        }
        (None, false) => title,
        (Some(section), false) => format!("{title}: {section}"),
    }
}
