//! Statements that a writer is shown from other pages. They come with their quotes, since only those are evidence.

use std::collections::BTreeSet;

use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::wording::truncate;
use catena_page::schema::SOURCE;
use catena_page::{Basis, Claim, Kind, Page, Role, placed};
use catena_store::wiki::Wiki;

use super::assignment::Size;
use super::draft::Draft;
use crate::evidence::quote::relevance;
use crate::plan::candidates::is_subject;

const MAX_TURNS: usize = 3;
const NEIGHBOURS: usize = 6;
const NEIGHBOURS_STATEMENTS: usize = 6;
/// A new page on a theme gathers what the pages before it have said in passing.
const NEW_PAGES_STATEMENTS: usize = 14;
/// About four weighty words in common, for a sentence of usual length.
const MIN_RELEVANCE: f32 = 0.9;

/// A claim of another page.
#[derive(Clone)]
pub struct Statement {
    /// The title of its page.
    pub page: String,
    /// What it stands under: its heading, its row and column, or its dispute's question.
    pub label: String,
    pub claim: Claim,
    /// Its position on its page.
    pub position: usize,
    weight: Weight,
    /// It is a side that a person let stand.
    is_settled: bool,
}

/// How much a claim tells about its page, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Disputed,
    Lead,
    /// An inference, or a statement in which sources meet.
    Synthesis,
    OpensSection,
    Detail,
}

/// What the compiler says on a page and still holds, the most telling first.
pub fn statements(title: &str, page: &Page) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut last_section = None;
    for (position, place) in placed(&page.blocks).into_iter().enumerate() {
        let claim = place.claim;
        if !claim.is_cited()
            || claim.is_persons()
            || claim.superseded
            || place.role == Role::Excerpt
        {
            continue;
        }
        let section = place.section.map(Claim::plain);
        let weight = match &page.blocks[place.block].kind {
            Kind::Callout(callout) if callout.is_dispute() && !callout.is_resolved() => {
                Weight::Disputed
            }
            _ if section.is_none() && statements.len() < 2 => Weight::Lead,
            _ if claim.basis == Basis::Inferred || joins_sources(claim) => Weight::Synthesis,
            _ if section != last_section => Weight::OpensSection,
            _ => Weight::Detail,
        };
        let mut labels: Vec<String> = section.iter().cloned().collect();
        labels.extend(
            place
                .labels
                .iter()
                .map(|label| truncate(&label.plain(), 80)),
        );
        if weight == Weight::Disputed {
            labels.insert(0, "In dispute".into());
        }
        let is_settled = place.is_disputed && weight != Weight::Disputed;
        if is_settled {
            labels.insert(0, "Settled by the owner".into());
        }
        last_section = section;
        statements.push(Statement {
            page: title.into(),
            label: labels.join(" > "),
            claim: claim.clone(),
            position,
            weight,
            is_settled,
        });
    }
    order::sort_by_key(&mut statements, |statement| statement.weight as usize);
    statements
}

fn joins_sources(claim: &Claim) -> bool {
    claim
        .citations
        .windows(2)
        .any(|pair| pair[0].source != pair[1].source)
}

/// The words of what an overview would take from a page.
pub fn headlines(page: &Page) -> Vec<String> {
    let main = statements("", page)
        .into_iter()
        .filter(|statement| statement.weight <= Weight::Synthesis);
    main.map(|statement| statement.claim.plain()).collect()
}

/// Puts the statements that have most of the `wanted` words straight after a page's disputes and opening.
pub fn closest_first(mut statements: Vec<Statement>, wanted: &BTreeSet<String>) -> Vec<Statement> {
    let start = statements.partition_point(|statement| statement.weight < Weight::Lead);
    let start = (start + 2).min(statements.len());
    order::sort_descending(&mut statements[start..], |statement| {
        let text = format!("{} {}", statement.label, statement.claim.plain());
        f64::from(relevance(&text, wanted))
    });
    statements
}

/// Takes statements from each page in turn until the tokens run out. Disputes go before everything else, and a page
/// gets a turn for each source that it draws on, since that is where sources meet.
pub fn share_out(pages: Vec<Vec<Statement>>, mut tokens: usize) -> Vec<Statement> {
    let with_turns = |page: Vec<Statement>| {
        let cited = page.iter().flat_map(|statement| &statement.claim.citations);
        let sources = cited
            .map(|citation| &citation.source)
            .collect::<BTreeSet<_>>()
            .len();
        let turn = move |at: usize| at.div_ceil(sources.clamp(1, MAX_TURNS));
        page.into_iter()
            .enumerate()
            .map(move |(at, statement)| (turn(at), statement))
    };
    let mut ranked: Vec<(usize, Statement)> = pages.into_iter().flat_map(with_turns).collect();
    // A quote is shown once, however many statements cite it.
    let mut quoted = BTreeSet::new();
    order::sort_by_key(&mut ranked, |(turn, statement)| {
        if statement.weight == Weight::Disputed {
            0
        } else {
            turn + 1
        }
    });
    let mut taken = Vec::new();
    for (_, statement) in ranked {
        let mut unseen = statement.claim.clone();
        unseen
            .citations
            .retain(|citation| !quoted.contains(&citation.id));
        if let Some(left) = tokens.checked_sub(Size::of(&unseen).total) {
            tokens = left;
            quoted.extend(unseen.citations.iter().map(|citation| citation.id));
            taken.push(statement);
        }
    }
    taken
}

/// A page as this compile has left it so far.
pub fn current_statements(wiki: &Wiki, drafts: &[Draft], path: &str) -> Vec<Statement> {
    match drafts.iter().find(|draft| draft.path == path) {
        Some(draft) => statements(&draft.title, &draft.page),
        None => {
            let title = catena_store::wiki::catalog::title_of(path, &wiki.schema);
            statements(title, &wiki.page(path).unwrap_or_default())
        }
    }
}

/// What other pages say that is closest to a draft's new passages, which may repeat or contradict it.
pub fn closest(wiki: &Wiki, drafts: &[Draft], draft: &Draft) -> Vec<Statement> {
    let quotes = draft
        .incoming
        .iter()
        .map(|quote| quote.citation.quote.as_str());
    // The editor's notes are in the wiki's language, which the passages may not be.
    let text = draft
        .gists
        .iter()
        .map(String::as_str)
        .chain(quotes)
        .collect::<Vec<_>>()
        .join(" ");
    let wanted: BTreeSet<String> = terms(&text).into_iter().collect();
    let mut paths = wiki.related(
        truncate(&text, 1500),
        &wiki.schema.layout.wiki,
        3 * NEIGHBOURS,
    );
    paths.retain(|path| *path != draft.path && is_subject(wiki, path));
    let is_news = |statement: &Statement| {
        draft.kind != SOURCE
            || !draft
                .incoming
                .iter()
                .any(|quote| statement.claim.citations[0].source == quote.citation.source)
    };
    let mut scored: Vec<(f32, Statement)> = Vec::new();
    for path in paths.iter().take(NEIGHBOURS) {
        for statement in current_statements(wiki, drafts, path)
            .into_iter()
            .filter(is_news)
        {
            scored.push((relevance(&statement.claim.plain(), &wanted), statement));
        }
    }
    let removed = draft.page.removed_passages();
    let is_usable = |claim: &Claim| {
        claim.basis == Basis::Stated && claim.passages().all(|id| !removed.contains(&id))
    };
    scored.retain(|(score, statement)| *score >= MIN_RELEVANCE && is_usable(&statement.claim));
    order::sort_descending(&mut scored, |(score, _)| f64::from(*score));
    let closest = scored
        .into_iter()
        .take(if draft.base.is_none() && draft.kind != SOURCE {
            NEW_PAGES_STATEMENTS
        } else {
            NEIGHBOURS_STATEMENTS
        })
        .map(|(_, statement)| statement);
    // A settled dispute is fixed and shows no numbers, and new evidence has to be set against the side that stands.
    let is_settled = |statement: &Statement| statement.is_settled && is_usable(&statement.claim);
    statements(&draft.title, &draft.page)
        .into_iter()
        .filter(is_settled)
        .chain(closest)
        .collect()
}

/// Leaves out the statements whose passages the person has removed from some other page.
pub fn drop_removed(wiki: &Wiki, statements: &mut Vec<Statement>) {
    let cited: Vec<_> = statements
        .iter()
        .flat_map(|statement| &statement.claim.citations)
        .collect();
    let removed = catena_store::wiki::provenance::removed_around(wiki, &cited);
    statements.retain(|statement| statement.claim.passages().all(|id| !removed.contains(&id)));
}
