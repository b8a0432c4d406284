//! What the wiki lacks: pages, connections, and questions and sources to pursue. The model sees the start of each page,
//! its links, and a few related pages that it does not link to.

use std::collections::BTreeSet;

use catena_notes::message;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_page::names::{holds_name, name_key};
use catena_store::model::prompt::Shape;
use catena_store::model::reply;
use catena_store::wiki::Wiki;
use serde_json::Value;

use super::statements::Pages;
use super::{Case, Task, Verdict};
use crate::lint::hashing::{chained, hash};
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const MISSING_PAGE: Rule = Rule {
    name: "missing-page",
    title: "Missing pages",
    severity: Severity::Info,
    why: "The page relies on a subject that has no page of its own.",
    details: "The page must really name the subject. `catena create NAME` writes the page from the sources.",
    check: Check::Deep,
};

pub const MISSING_CONNECTION: Rule = Rule {
    name: "missing-connection",
    title: "Missing connections",
    severity: Severity::Info,
    why: "Another page bears on this one, and this one does not link to it.",
    details: "There is no fix, since the link needs a sentence and that needs a source.",
    check: Check::Deep,
};

pub const QUESTION: Rule = Rule {
    name: "open-question",
    title: "Questions to pursue",
    severity: Severity::Info,
    why: "The page raises a question that it does not answer.",
    details: "It is a model's suggestion, and is never written into the wiki.",
    check: Check::Deep,
};

pub const SOURCE: Rule = Rule {
    name: "wanted-source",
    title: "Sources to look for",
    severity: Severity::Info,
    why: "A source of this kind would fill a gap in the page.",
    details: "It is a model's suggestion, and may name a work that does not exist.",
    check: Check::Deep,
};

pub(super) const TASK: Task = Task {
    name: "gaps",
    template: include_str!("../../prompts/gaps.md"),
    rules: &[&MISSING_PAGE, &MISSING_CONNECTION, &QUESTION, &SOURCE],
    noun: "page",
    list: "gaps",
    fields: || {
        vec![
            (
                "kind",
                Shape::Choice(
                    ["page", "connection", "question", "source"]
                        .map(String::from)
                        .into(),
                ),
            ),
            ("name", Shape::Text),
            ("text", Shape::Text),
        ]
    },
    read,
};

const MAX_CHARACTERS: usize = 1500;
const MAX_LINKS: usize = 20;
const MAX_RELATED: usize = 3;

pub(super) fn cases(wiki: &Wiki, pages: &Pages, judged: &BTreeSet<u64>) -> Vec<Case> {
    let vault = wiki.vault();
    let case = |(path, found): (&String, &Vec<super::Statement>)| {
        let prose = found
            .iter()
            .map(|statement| statement.words.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        let key = chained(hash(path), hash(&prose));
        let about = Verdict {
            path: path.clone(),
            case: Some(key),
            ..Verdict::default()
        };
        if judged.contains(&key) {
            return Case {
                key,
                text: String::new(),
                about,
            };
        }
        let linked: BTreeSet<&str> = vault
            .links(path)
            .into_iter()
            .filter_map(|link| vault.resolve(link, path))
            .filter(|other| pages.contains_key(*other))
            .collect();
        let text = format!("{} {}", title(path), truncate(&prose, 400));
        let near = wiki.related(text, wiki.schema.layout.folder_of(path), 15);
        let unlinked = near
            .iter()
            .filter(|other| *other != path && !linked.contains(other.as_str()));
        let lead = |other: &String| {
            Some(format!(
                "\n  Not linked: {}: {}",
                title(other),
                truncate(&pages.get(other)?[0].words, 160)
            ))
        };
        let related: String = unlinked.filter_map(lead).take(MAX_RELATED).collect();
        let links: Vec<&str> = linked.into_iter().take(MAX_LINKS).map(title).collect();
        let more = if prose.chars().count() > MAX_CHARACTERS {
            " (the page goes on)"
        } else {
            ""
        };
        let text = format!(
            "{}\n  {}{more}\n  Links to: {}{related}",
            title(path),
            truncate(&prose, MAX_CHARACTERS),
            links.join("; ")
        );
        Case { key, text, about }
    };
    pages.iter().map(case).collect()
}

fn read(wiki: &Wiki, item: &Value, about: Verdict) -> Option<Verdict> {
    let name = truncate(&reply::text(&item["name"]), 100);
    let (rule, words) = match reply::text(&item["kind"]).to_lowercase().as_str() {
        "page" => (&MISSING_PAGE, name),
        "connection" => (
            &MISSING_CONNECTION,
            wiki.catalog.with_key(&name_key(&name)).first()?.to_string(),
        ),
        "question" => (&QUESTION, String::new()),
        "source" => (&SOURCE, String::new()),
        _ => return None,
    };
    Some(Verdict { words, ..about }.with(rule, &item["text"]))
        .filter(|verdict| verdict.remark.contains(char::is_alphabetic))
}

pub(super) fn recall(wiki: &Wiki, verdict: &Verdict, report: &mut Report) -> Option<()> {
    let Verdict {
        path,
        words,
        remark,
        ..
    } = verdict;
    let (vault, text) = (wiki.vault(), wiki.text(path)?);
    if verdict.rule == MISSING_PAGE.name {
        let key = name_key(words);
        let is_reported = report.found.iter().any(|found| {
            found.finding.rule == MISSING_PAGE.name
                && found
                    .finding
                    .next
                    .as_ref()
                    .is_some_and(|next| name_key(&next.subject) == key)
        });
        if !key.is_empty()
            && !is_reported
            && wiki.catalog.with_key(&key).is_empty()
            && !wiki.catalog.was_removed(words)
            && holds_name(&text, words)
        {
            report
                .add(
                    path,
                    text.find(words).unwrap_or(0),
                    &key,
                    message!(
                        lint_deserves_page,
                        "“{words}” deserves a page. {remark}",
                        words,
                        remark
                    ),
                )
                .next(NextAction::Create, words);
        }
    } else if verdict.rule == MISSING_CONNECTION.name {
        if words != path
            && vault.contains(words)
            && !vault
                .links(path)
                .into_iter()
                .any(|link| vault.resolve(link, path) == Some(words))
        {
            report.add(
                path,
                0,
                words,
                message!(
                    lint_missing_link,
                    "This page does not link to {name}. {remark}",
                    name = title(words),
                    remark
                ),
            );
        }
    } else {
        report.add(path, 0, remark, remark.clone());
    }
    Some(())
}
