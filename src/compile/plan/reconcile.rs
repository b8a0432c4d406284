//! Turns the plans of a window, which were made side by side, into one choice of pages.

use std::collections::BTreeSet;

use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::wording::truncate;
use catena_page::names::{name_key, spelling_key};
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, reply, tokens};
use catena_store::wiki::Wiki;
use serde_json::{Value, json};

use super::candidates::{PageList, list_tokens, related_pages};
use super::{Comparison, Plan, Subject, read_name};
use crate::context::CompileContext;

const MAX_TOKENS: usize = 24_000;

/// One subject of one plan, as the model sees it.
struct Topic {
    plan: usize,
    subject: usize,
    line: String,
}

pub fn system(wiki: &Wiki) -> String {
    instructions(include_str!("../prompts/reconcile.md"), &wiki.schema)
}

/// Renames the plans' subjects after the pages that they are to share. A subject that the model passes over keeps its name.
pub async fn reconcile(
    context: &CompileContext<'_>,
    plans: &mut [(&Source, &mut Plan)],
) -> Result<()> {
    for (_, plan) in plans.iter_mut().filter(|(_, plan)| plan.chunks > 0) {
        drop_copies(context.wiki, plan);
    }
    if !is_needed(context.wiki, plans) {
        return Ok(());
    }
    context.report(Step::Plan, message!(choosing_pages, "Choosing the pages"));
    let system = system(context.wiki);
    let room = context.model.room(&system).min(MAX_TOKENS);
    let topics = topics(plans);
    let limit = (room / 2).min(context.model.output_tokens());
    let mut chosen: Vec<Subject> = Vec::new();
    for batch in tokens::batches(&topics, limit, |topic| tokens::estimate(&topic.line) + 5) {
        match context
            .model
            .json(&prompt(context, &system, plans, batch, &chosen))
            .await
        {
            Ok(reply) => take(context.wiki, &reply, batch, plans, &mut chosen),
            Err(error) if model::is_bad_reply(&error) => {
                plans[batch[0].plan].1.warnings.warn(message!(
                    names_not_reconciled,
                    "The names of new pages were not compared, so two may share a subject: {error}",
                    error
                ))
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// A new subject with the very passages of an earlier one would get a copy of its page.
fn drop_copies(wiki: &Wiki, plan: &mut Plan) {
    let mut seen = BTreeSet::new();
    let Plan {
        subjects, warnings, ..
    } = plan;
    subjects.retain(|subject| {
        let is_copy =
            !seen.insert(subject.passages.clone()) && subject.existing_page(wiki).is_none();
        if is_copy {
            warnings.wanted.push(subject.name.clone());
        }
        !is_copy
    });
}

/// Whether a new name was chosen without seeing another, is spelled like another, or has a page's title as an alias.
fn is_needed(wiki: &Wiki, plans: &[(&Source, &mut Plan)]) -> bool {
    let read = || {
        plans
            .iter()
            .map(|(_, plan)| plan)
            .filter(|plan| plan.chunks > 0)
    };
    let new = read()
        .flat_map(|plan| &plan.subjects)
        .filter(|subject| subject.existing_page(wiki).is_none());
    let names: BTreeSet<String> = new.map(|subject| subject.name.to_lowercase()).collect();
    let spellings: BTreeSet<String> = names.iter().map(|name| spelling_key(name)).collect();
    let were_blind = read().map(|plan| plan.chunks).sum::<usize>() > 1;
    let is_doubtful = |subject: &Subject| subject.page_by_alias(wiki).is_some();
    (were_blind && names.len() > 1)
        || read().flat_map(|plan| &plan.subjects).any(is_doubtful)
        || spellings.len() < names.len()
        || names
            .iter()
            .any(|name| !wiki.catalog.spelled_like(name).is_empty())
}

fn topics(plans: &[(&Source, &mut Plan)]) -> Vec<Topic> {
    let mut topics = Vec::new();
    for (plan_at, (source, plan)) in plans
        .iter()
        .enumerate()
        .filter(|(_, (_, plan))| plan.chunks > 0)
    {
        for (subject_at, subject) in plan.subjects.iter().enumerate() {
            let characters: usize = subject
                .passages
                .iter()
                .map(|at| source.passages[*at].text.chars().count())
                .sum();
            let words = characters.div_ceil(60) * 10;
            let line = format!(
                "{} ({}, {words} words): {}",
                subject.name,
                subject.kind,
                truncate(&subject.gist, 600)
            );
            topics.push(Topic {
                plan: plan_at,
                subject: subject_at,
                line,
            });
        }
    }
    topics
}

fn prompt(
    context: &CompileContext,
    system: &str,
    plans: &[(&Source, &mut Plan)],
    topics: &[Topic],
    chosen: &[Subject],
) -> Prompt {
    let wiki = context.wiki;
    let subject = |topic: &Topic| &plans[topic.plan].1.subjects[topic.subject];
    let mut pages = PageList::new(2 * list_tokens(context.model.room(system)));
    for subject in topics.iter().map(subject) {
        let alike: Vec<String> = wiki
            .catalog
            .spelled_like(&subject.name)
            .into_iter()
            .map(String::from)
            .chain(subject.page_by_alias(wiki))
            .collect();
        pages.add_existing(wiki, &alike);
    }
    for page in chosen {
        pages.add(&page.name, &page.kind, "");
    }
    let lines: Vec<&str> = topics.iter().map(|topic| topic.line.as_str()).collect();
    pages.add_existing(wiki, &related_pages(wiki, &lines));

    let mut text = format!("# Existing pages\n{}", pages.render());
    for (at, topic) in topics.iter().enumerate() {
        if at == 0 || topics[at - 1].plan != topic.plan {
            let (source, plan) = &plans[topic.plan];
            text += &format!("\n\n# Source: {}\n{}", source.byline(), plan.about);
        }
        text += &format!("\n{}. {}", at + 1, topic.line);
    }
    text += &context.steering(&lines.join("\n"));

    let page = Shape::Object(vec![
        ("name", Shape::Text),
        (
            "type",
            Shape::Choice(
                wiki.schema
                    .subject_types()
                    .map(|kind| kind.name.clone())
                    .collect(),
            ),
        ),
        ("topics", Shape::Number.some(topics.len())),
        ("brief", Shape::Text),
        ("parent", Shape::Text),
    ]);
    let comparison = Shape::Object(vec![
        ("name", Shape::Text),
        ("pages", Shape::Text.list(12)),
        ("brief", Shape::Text),
    ]);
    let shape = Shape::Object(vec![
        ("pages", page.some(topics.len())),
        ("comparisons", comparison.list(3)),
    ]);
    let numbered = (1..)
        .zip(topics)
        .map(|(number, topic)| json!({"number": number, "name": subject(topic).name}));
    let input = json!({"topics": numbered.collect::<Vec<_>>()});
    Prompt {
        task: "reconcile",
        system: system.into(),
        text,
        shape: Some(shape),
        input,
    }
}

fn take(
    wiki: &Wiki,
    reply: &Value,
    topics: &[Topic],
    plans: &mut [(&Source, &mut Plan)],
    chosen: &mut Vec<Subject>,
) {
    let mut placed = BTreeSet::new();
    for item in reply::items(&reply["pages"]) {
        let page = Subject {
            name: read_name(&item["name"], wiki),
            kind: reply::text(&item["type"]),
            brief: truncate(&reply::text(&item["brief"]), 900),
            parent: read_name(&item["parent"], wiki),
            rank: chosen.len(),
            ..Subject::default()
        };
        if !page.name.contains(char::is_alphanumeric) {
            continue;
        }
        for number in reply::numbers(&item["topics"]) {
            if !(1..=topics.len()).contains(&number) || !placed.insert(number) {
                continue;
            }
            let topic = &topics[number - 1];
            let subject = &mut plans[topic.plan].1.subjects[topic.subject];
            let old = std::mem::replace(subject, page.clone());
            // A topic that is folded into another subject does not lend it its names.
            if spelling_key(&old.name) == spelling_key(&page.name) {
                subject.aliases = old.aliases;
                subject.aliases.push(old.name);
                // The model has seen the pages with these names, and kept it apart from them.
                subject
                    .aliases
                    .retain(|alias| wiki.catalog.with_key(&name_key(alias)).is_empty());
            }
            (subject.passages, subject.gist) = (old.passages, old.gist);
        }
        chosen.push(page);
    }
    // The readers' proposals name pages that may now be called something else.
    for topic in topics.iter().filter(|topic| topic.subject == 0) {
        plans[topic.plan].1.comparisons.clear();
    }
    if let Some(last) = topics.last() {
        plans[last.plan]
            .1
            .comparisons
            .extend(Comparison::read_all(&reply["comparisons"], wiki));
    }
}
