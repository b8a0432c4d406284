//! Contradictions and superseded claims. A statement is compared only with those that share the most rare words with it,
//! one on its own page and one elsewhere, and a page offers only its likeliest few.

use std::collections::{BTreeMap, BTreeSet};

use catena_compile::evidence::quote::Quote;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::search::terms;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_notes::{dates, order};
use catena_page::Block;
use catena_page::Claim;
use catena_store::model::prompt::Shape;
use catena_store::model::reply;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};
use serde_json::Value;

use super::statements::{self, Pages, Statement};
use super::{Case, Task, Verdict};
use crate::lint::hashing::{Hashed, chained, hash};
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};
use crate::pages;

pub const CONTRADICTION: Rule = Rule {
    name: "contradiction",
    title: "Contradictions",
    severity: Severity::Warning,
    why: "Two statements give answers to one question that cannot both be true.",
    details: "The finding has a quote for each side. Where both sentences have citations, its fix opens a dispute on \
        their pages, and `--deep --fix` applies it. Uncited sentences are quoted from their pages and have no fix.",
    check: Check::Deep,
};

pub const SUPERSEDED: Rule = Rule {
    name: "superseded-claim",
    title: "Superseded claims",
    severity: Severity::Warning,
    why: "The sentence was true, and another says that things have changed since.",
    details: "A sentence is never superseded by one from an older source. Striking it through and adding the newer \
        sentence is a guess.",
    check: Check::Deep,
};

pub(super) const TASK: Task = Task {
    name: "compare",
    template: include_str!("../../prompts/compare.md"),
    rules: &[&CONTRADICTION, &SUPERSEDED],
    noun: "pair",
    list: "conflicts",
    fields: || {
        vec![
            ("question", Shape::Text),
            (
                "kind",
                Shape::Choice(
                    ["contradiction", "a-outdated", "b-outdated"]
                        .map(String::from)
                        .into(),
                ),
            ),
        ]
    },
    read,
};

/// A word in more sentences than this says little about any, and following it would make the search quadratic.
const MAX_SENTENCES_PER_TERM: usize = 60;
const MIN_SHARED_TERMS: usize = 3;
const MIN_LIKENESS: f32 = 0.25;
const MAX_PAIRS_PER_PAGE: usize = 8;
const MAX_PAIRS_WITHIN_PAGE: usize = 4;

struct Entry<'a> {
    path: &'a str,
    statement: &'a Statement,
    terms: Vec<u64>,
    figures: BTreeSet<&'a str>,
}

/// The pairs of the pages that changed, and a key for each page as it stands.
pub(super) fn cases(pages: &Pages, judged: &BTreeSet<u64>) -> (Vec<Case>, Vec<u64>) {
    let key_of = |found: &Vec<Statement>| {
        found.iter().fold(hash(TASK.template), |key, statement| {
            chained(key, hash(&statement.words))
        })
    };
    let keys: Vec<u64> = pages.values().map(key_of).collect();
    if keys.iter().all(|key| judged.contains(key)) {
        return (Vec::new(), keys);
    }
    let entries: Vec<Entry> = pages
        .iter()
        .flat_map(|(path, found)| found.iter().map(|statement| Entry::new(path, statement)))
        .collect();
    let mut index = Hashed::<Vec<usize>>::default();
    for (at, entry) in entries.iter().enumerate() {
        entry
            .terms
            .iter()
            .for_each(|term| index.entry(*term).or_default().push(at));
    }
    let mut cases = Vec::new();
    let by_page = entries
        .chunk_by(|one, other| one.path == other.path)
        .zip(&keys);
    for (own, _) in by_page.filter(|(_, key)| !judged.contains(key)) {
        for (is_within, most) in [(false, MAX_PAIRS_PER_PAGE), (true, MAX_PAIRS_WITHIN_PAGE)] {
            let mut best: Vec<(f32, &Entry, &Entry)> = own
                .iter()
                .filter_map(|entry| entry.partner(&entries, &index, is_within))
                .collect();
            order::sort_descending(&mut best, |(likely, ..)| f64::from(*likely));
            let mut seen = BTreeSet::new();
            let pairs = best.into_iter().map(|(_, one, other)| case(one, other));
            cases.extend(pairs.filter(|case| seen.insert(case.key)).take(most));
        }
    }
    (cases, keys)
}

impl<'a> Entry<'a> {
    fn new(path: &'a str, statement: &'a Statement) -> Self {
        // "It opened in 2020" is about its page's subject.
        let all = terms(&format!("{} {}", title(path), statement.words));
        let words: BTreeSet<u64> = all
            .iter()
            .filter(|term| !term.starts_with(|c: char| c.is_ascii_digit()))
            .map(|term| hash(term))
            .collect();
        let figures = statement
            .words
            .split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .collect();
        Self {
            path,
            statement,
            terms: words.into_iter().collect(),
            figures,
        }
    }

    /// The most similar statement of its own page or of another, with how likely the two are to conflict.
    fn partner<'e>(
        &'e self,
        entries: &'e [Self],
        index: &Hashed<Vec<usize>>,
        is_within: bool,
    ) -> Option<(f32, &'e Self, &'e Self)> {
        let rarity = |term: &u64| (1.0 + entries.len() as f32 / index[term].len() as f32).ln();
        // The cells of one table answer different questions.
        let is_candidate = |other: &Self| {
            let table = self.statement.table;
            (other.path == self.path) == is_within
                && !(is_within && table.is_some() && table == other.statement.table)
        };
        let mut near: BTreeMap<usize, f32> = BTreeMap::new();
        for term in self
            .terms
            .iter()
            .filter(|term| index[*term].len() <= MAX_SENTENCES_PER_TERM)
        {
            index[term]
                .iter()
                .filter(|at| is_candidate(&entries[**at]))
                .for_each(|at| *near.entry(*at).or_default() += rarity(term));
        }
        let mut near: Vec<(usize, f32)> = near.into_iter().collect();
        order::sort_descending(&mut near, |(_, shared)| f64::from(*shared));
        let weight = |entry: &Self| entry.terms.iter().map(rarity).sum::<f32>();
        let score = |other: &'e Self| {
            let shared: Vec<&u64> = self
                .terms
                .iter()
                .filter(|term| other.terms.binary_search(term).is_ok())
                .collect();
            let likeness = shared.iter().map(|term| rarity(term)).sum::<f32>()
                / (weight(self) * weight(other)).sqrt();
            let (one, two) = (self.statement, other.statement);
            let is_echo = one.words == two.words
                || one
                    .sentence
                    .citations
                    .iter()
                    .any(|citation| two.sentence.cites(citation));
            let figures_differ =
                !self.figures.is_subset(&other.figures) && !other.figures.is_subset(&self.figures);
            let likely = likeness * if figures_differ { 1.5 } else { 1.0 };
            (shared.len() >= MIN_SHARED_TERMS && likely >= MIN_LIKENESS && !is_echo)
                .then_some((likely, self, other))
        };
        near.into_iter()
            .take(20)
            .filter_map(|(at, _)| score(&entries[at]))
            .max_by(|one, other| one.0.total_cmp(&other.0))
    }
}

fn case(one: &Entry, other: &Entry) -> Case {
    let (one, other) = if (one.path, one.statement.offset) < (other.path, other.statement.offset) {
        (one, other)
    } else {
        (other, one)
    };
    let side = |entry: &Entry| {
        let date = entry
            .statement
            .date
            .as_ref()
            .map(|date| format!("; source of {date}"))
            .unwrap_or_default();
        format!(
            "(page: {}{date}) {}",
            title(entry.path),
            truncate(&entry.statement.words, 600)
        )
    };
    let text = format!("\n  A {}\n  B {}", side(one), side(other));
    let about = Verdict {
        path: one.path.into(),
        words: one.statement.words.clone(),
        other_path: other.path.into(),
        other_words: other.statement.words.clone(),
        ..Verdict::default()
    };
    Case {
        key: hash(&text),
        text,
        about,
    }
}

fn read(_: &Wiki, item: &Value, about: Verdict) -> Option<Verdict> {
    let Verdict {
        path,
        words,
        other_path,
        other_words,
        ..
    } = about.clone();
    let (rule, about) = match reply::text(&item["kind"]).to_lowercase().as_str() {
        "contradiction" => (&CONTRADICTION, about),
        "a-outdated" => (&SUPERSEDED, about),
        "b-outdated" => (
            &SUPERSEDED,
            Verdict {
                path: other_path,
                words: other_words,
                other_path: path,
                other_words: words,
                ..about
            },
        ),
        _ => return None,
    };
    Some(about.with(rule, &item["question"]))
}

pub(super) fn recall(wiki: &Wiki, verdict: &Verdict, report: &mut Report) -> Option<()> {
    let (own, other) = (
        verdict.statement(wiki)?,
        statements::find(wiki, &verdict.other_path, &verdict.other_words)?,
    );
    let is_dispute = verdict.rule == CONTRADICTION.name;
    let is_older = other
        .date
        .as_ref()
        .zip(own.date.as_ref())
        .is_some_and(|(new, old)| dates::is_before(new, old));
    // A person's sentence stays where it is beside the dispute that was opened about it.
    let is_disputed = |block: &Block| {
        block.as_dispute().is_some() && block.citations().any(|own| other.sentence.cites(own))
    };
    if (!is_dispute && is_older) || wiki.page(&verdict.path)?.blocks.iter().any(is_disputed) {
        return None;
    }
    let (one, another) = (truncate(&own.words, 160), truncate(&other.words, 160));
    let page = title(&verdict.other_path);
    let message = if is_dispute {
        message!(
            lint_conflict,
            "“{one}” conflicts with “{another}” in {page}.",
            one,
            another,
            page
        )
    } else {
        message!(
            lint_overtaken,
            "“{one}” is overtaken by “{another}” in {page}.",
            one,
            another,
            page
        )
    };
    let found = report.add(
        &verdict.path,
        own.offset,
        &format!("{} {}", own.words, other.words),
        message,
    );
    found.finding.quotes = vec![
        own.evidence(wiki, &verdict.path),
        other.evidence(wiki, &verdict.other_path),
    ];
    let (verdict, sentences) = (verdict.clone(), [own, other]);
    match sentences.iter().all(|one| one.sentence.is_cited()) {
        true if is_dispute => found.fix(
            false,
            message!(fix_open_dispute, "Open a dispute"),
            Action::Stage(Box::new(move |editor| {
                dispute(editor, &verdict, &sentences)
            })),
        ),
        true => found.fix(
            false,
            message!(fix_strike, "Strike it through, and add the newer sentence"),
            Action::Stage(Box::new(move |editor| {
                supersede(editor, &verdict, &sentences[1])
            })),
        ),
        false => found,
    };
    Some(())
}

/// A statement for another place: without links that may not suit it, and a cell with its heads.
fn unlinked(statement: &Statement) -> Vec<Claim> {
    Claim::sentences(&statement.words, &statement.sentence.citations)
}

fn dispute(
    editor: &mut Editor,
    verdict: &Verdict,
    sentences: &[Statement; 2],
) -> Result<Vec<Message>> {
    let side = |statement: &Statement| {
        let quote = Quote::from_page(editor, &statement.sentence.citations[0]);
        (quote.origin(), unlinked(statement))
    };
    // The topic is the model's own text, so it may hold no figure that the sides lack.
    let is_sound = !matches!(
        catena_compile::evidence::check_figures(
            &verdict.remark,
            &verdict.words,
            &verdict.other_words
        ),
        catena_compile::evidence::Verdict::Rejected(_)
    );
    let topic = if is_sound && verdict.remark.contains(char::is_alphabetic) {
        truncate(&verdict.remark, 80)
    } else {
        "Sources disagree".into()
    };
    let dispute = Block::dispute(&topic, sentences.iter().map(side).collect());
    let is_one_page = verdict.path == verdict.other_path;
    for (path, words, gets_dispute) in [
        (&verdict.other_path, &verdict.other_words, !is_one_page),
        (&verdict.path, &verdict.words, true),
    ] {
        let (_, mut page) = pages::find(editor, path)?;
        let position =
            statements::replace(&mut page, words, |_| Vec::new()).unwrap_or(page.blocks.len());
        if gets_dispute {
            page.blocks.insert(position, dispute.clone());
        }
        page.remove_empty_sections();
        editor.put_page(path, &page);
        provenance::record_citations(editor, path, None);
    }
    Ok(Vec::new())
}

fn supersede(editor: &mut Editor, verdict: &Verdict, newer: &Statement) -> Result<Vec<Message>> {
    // On one page the newer sentence moves, so that it does not stand twice. A cell stays in its table.
    if verdict.path == verdict.other_path && newer.table.is_none() {
        let is_theirs = |words| {
            statements::find(editor, &verdict.path, words)
                .is_none_or(|own| own.sentence.is_persons())
        };
        if !is_theirs(&verdict.words) && !is_theirs(&newer.words) {
            statements::stage(editor, &verdict.path, &newer.words, |_| Vec::new())?;
        }
    }
    let struck = |old| {
        let old = Claim {
            superseded: true,
            ..old
        };
        [old].into_iter().chain(unlinked(newer)).collect()
    };
    statements::stage(editor, &verdict.path, &verdict.words, struck)
}
