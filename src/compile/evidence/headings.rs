//! The text that cites nothing and may still make a claim: headings, questions, lead-ins, and the headers of tables and
//! charts. A label that its page does not bear out gives way to a neutral one, or goes.

use std::collections::{BTreeMap, BTreeSet};

use catena_page::{Claim, Placed, Role, RunKind, claims_mut, placed, retain, runs};

use catena_notes::search::{content_terms, terms};
use catena_page::Page;
use catena_page::canvas;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;

use super::quote::Quote;
use super::{Verdict, check_figures};

const NEUTRAL_HEADING: &str = "Details";
pub const NEUTRAL_QUESTION: &str = "Sources disagree";
/// The words of the labels that the core itself gives.
const OWN_WORDS: &str =
    "Details. Sources disagree. In dispute. What it says. Subjects. Pages. Open questions.";

/// After sentences have gone from `before`: a label goes too if it has a figure that the page now lacks, or a word that
/// only they had. `coming` is text that is about to be written in, and `gone` text that has left the pages which this
/// one is drawn from.
pub fn follow(wiki: &Wiki, path: &str, page: &mut Page, before: &Page, coming: &str, gone: &str) {
    // The headings of a canvas's page only number its cards.
    let is_label = |at: &Placed| neutral_for(at).is_some() || is_remark(at);
    if page.front.has(canvas::PROPERTY) || !placed(&page.blocks).iter().any(is_label) {
        return;
    }
    let has_changed = page.blocks != before.blocks;
    let (left, frame) = (evidence(page) + coming, frame(wiki, path, page));
    let held: BTreeSet<String> = terms(&left).into_iter().chain(terms(&frame)).collect();
    let is_weighty =
        |term: &String| term.len() > 3 || term.starts_with(|c: char| c.is_ascii_digit());
    let lost: BTreeSet<String> = content_terms(&(evidence(before) + gone))
        .into_iter()
        .filter(|term| is_weighty(term) && !held.contains(term))
        .collect();
    let goes = |label: &str| {
        // A heading that runs over several slides counts them.
        let counted = label
            .strip_suffix(')')
            .and_then(|label| label.rsplit_once(" ("));
        let label = counted
            .filter(|(_, count)| count.len() == 1)
            .map_or(label, |(label, _)| label);
        terms(label).iter().any(|term| lost.contains(term))
            || (has_changed && matches!(check_figures(label, &left, &frame), Verdict::Rejected(_)))
    };
    neutralise(page, &goes);
    let stays = |at: &Placed| !is_remark(at) || !goes(&without_links(at.claim));
    let mut verdicts = Vec::from_iter(placed(&page.blocks).iter().map(stays)).into_iter();
    retain(&mut page.blocks, &mut |_| verdicts.next().unwrap_or(true));
}

/// Whether it is an uncited question, lead-in or item's label of the compiler's.
fn is_remark(at: &Placed) -> bool {
    matches!(at.role, Role::Sentence | Role::Item)
        && !at.is_disputed
        && !at.claim.is_cited()
        && !at.claim.is_persons()
}

/// A claim's words, less those of its links, which go with the pages that they lead to.
fn without_links(claim: &Claim) -> String {
    let words = runs(&claim.text)
        .into_iter()
        .filter(|run| !matches!(run.kind, RunKind::Link { .. }));
    words.map(|run| run.text + " ").collect()
}

fn neutralise(page: &mut Page, goes: &dyn Fn(&str) -> bool) {
    let neutral: Vec<Option<&str>> = placed(&page.blocks)
        .iter()
        .map(|at| neutral_for(at).filter(|_| goes(&at.claim.plain())))
        .collect();
    if neutral.iter().all(Option::is_none) {
        return;
    }
    for (claim, neutral) in claims_mut(&mut page.blocks).into_iter().zip(neutral) {
        if let Some(neutral) = neutral {
            *claim = Claim::label(neutral);
        }
    }
    let is_neutral = |text: Option<String>| text.as_deref() == Some(NEUTRAL_HEADING);
    for at in page.all().rev() {
        if is_neutral(page.blocks[at].section())
            && is_neutral(page.section_of(at))
            && !page.blocks[at].is_persons()
        {
            page.blocks.remove(at);
        }
    }
}

/// The neutral label for the place of one of the compiler's.
pub fn neutral_for(at: &Placed) -> Option<&'static str> {
    match at.role {
        _ if at.claim.is_persons() || at.claim.is_cited() || at.claim.text.is_empty() => None,
        Role::Heading => Some(NEUTRAL_HEADING),
        Role::Title if at.is_disputed => Some(NEUTRAL_QUESTION),
        Role::Title | Role::Header => Some(""),
        _ => None,
    }
}

/// What the page says and quotes, without its labels.
fn evidence(page: &Page) -> String {
    let is_statement =
        |at: &Placed| at.claim.is_cited() || (at.claim.is_persons() && at.role != Role::Heading);
    let mut lines: Vec<String> = placed(&page.blocks)
        .into_iter()
        .filter(is_statement)
        .map(|at| at.claim.plain())
        .collect();
    for citation in page.citations() {
        lines.extend([
            citation.quote.clone(),
            citation.link.anchor.clone().unwrap_or_default(),
        ]);
    }
    lines.join("\n") + "\n"
}

/// What a label may say whatever the sentences do.
fn frame(wiki: &Wiki, path: &str, page: &Page) -> String {
    let sources: BTreeMap<_, _> = page
        .citations()
        .map(|citation| (&citation.source, citation))
        .collect();
    let mut lines = vec![OWN_WORDS.into(), title_of(path, &wiki.schema).into()];
    lines.extend(page.front.text("question"));
    lines.extend(
        wiki.schema
            .types
            .iter()
            .flat_map(|kind| &kind.sections)
            .cloned(),
    );
    lines.extend(
        sources
            .values()
            .map(|citation| Quote::from_page(wiki, citation).origin()),
    );
    lines.join("\n") + "\n"
}
