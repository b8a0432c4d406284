//! Step 2: a model reads a source, a chunk at a time, and says which pages its passages should feed.

pub mod builtin;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use catena_formats::Source;
use catena_notes::error::{Error, Result};
use catena_notes::order;
use catena_notes::sentences::unmarked;
use catena_notes::wording::truncate;
use catena_page::Claim;
use catena_page::names::{holds_name, name_key};
use catena_page::schema::{ANSWER, SOURCE};
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::wiki::{Wiki, linker};
use futures_util::future::join_all;
use serde_json::Value;

use crate::context::CompileContext;
use crate::evidence::check::{self, Warnings};
use crate::evidence::quote::{Numbered, Quote};

/// Models sort passages less well in a longer chunk, whatever their context.
const MAX_CHUNK_TOKENS: usize = 9000;
const MAX_CANDIDATE_TOKENS: usize = 600;
const MAX_CANDIDATES: usize = 16;
const MAX_SUBJECTS: usize = 12;
/// A chunk that overflows is halved this often at most, so that a model that never stops cannot run up the bill.
pub const MAX_HALVINGS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// A chunk's summary each.
    pub summaries: Vec<Vec<Claim>>,
    pub subjects: Vec<Subject>,
    /// Passages of chunks that failed.
    pub unread: BTreeSet<usize>,
    pub warnings: Warnings,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub kind: String,
    pub aliases: Vec<String>,
    /// Positions in the source.
    pub passages: BTreeSet<usize>,
}

pub fn system(wiki: &Wiki) -> String {
    instructions(include_str!("../prompts/plan.md"), &wiki.schema)
}

/// `fresh` are the passages to read. The plan fails only if no chunk could be read.
pub async fn plan(context: &CompileContext<'_>, source: &Source, fresh: &[usize]) -> Result<Plan> {
    if fresh.is_empty() {
        return Ok(Plan::default());
    }
    if let Some(home) = &source.code {
        return Ok(for_code(context, source, home.kind, fresh));
    }
    if context.model.is_builtin() {
        return Ok(crate::plan::builtin::plan(context.wiki, source, fresh));
    }
    let system = system(context.wiki);
    let mut chunks: VecDeque<(&[usize], usize)> = chunks(context.model, &system, source, fresh)
        .into_iter()
        .map(|chunk| (chunk, 0))
        .collect();
    let (mut plan, mut done) = (Plan::default(), 0);
    let mut failure: Option<Error> = None;
    while !chunks.is_empty() {
        // The first chunk goes alone, so that the others can use the names that it chose.
        let wave: Vec<_> = chunks
            .drain(
                ..chunks.len().min(if done == 0 {
                    1
                } else {
                    context.model.concurrency
                }),
            )
            .collect();
        let parts = done + wave.len() + chunks.len();
        context.report(
            Step::Plan,
            &if parts > 1 {
                format!("Reading part {} of {parts}", done + 1)
            } else {
                "Reading".into()
            },
        );
        let prompts: Vec<_> = wave
            .iter()
            .map(|(chunk, _)| prompt(context, &system, source, chunk, &plan))
            .collect();
        let replies = join_all(prompts.iter().map(|(prompt, _)| context.model.json(prompt))).await;
        for (((chunk, halvings), (prompt, shown)), reply) in
            wave.into_iter().zip(prompts).zip(replies)
        {
            match reply {
                Ok(reply) => {
                    let lost = plan.take(&reply, &shown, context.wiki);
                    plan.repair(context, prompt, &shown, lost).await?;
                }
                Err(error)
                    if model::is_too_large(&error)
                        && halvings < MAX_HALVINGS
                        && chunk.len() > 1 =>
                {
                    let (first, second) = chunk.split_at(chunk.len() / 2);
                    chunks.push_front((second, halvings + 1));
                    chunks.push_front((first, halvings + 1));
                    continue;
                }
                // Three failures and no success: the rest would go the same way.
                Err(error)
                    if model::is_bad_reply(&error) && (done < 2 || !plan.summaries.is_empty()) =>
                {
                    plan.unread.extend(chunk);
                    plan.warnings
                        .warn(format!("Part of the source was not read: {error}"));
                    failure = Some(error);
                }
                Err(error) => return Err(error),
            }
            done += 1;
        }
    }
    failure
        .filter(|_| plan.summaries.is_empty())
        .map_or(Ok(plan), Err)
}

/// A repository's note feeds the page with its title, so no model need be asked. Its summary is its first remark.
fn for_code(context: &CompileContext, source: &Source, kind: &str, fresh: &[usize]) -> Plan {
    // `builtin` copies what it is given, and a remark reads better than a function.
    let is_prose = |at: &usize| source.passages[*at].kind != catena_formats::BlockKind::Code;
    let warnings: Vec<usize> = fresh.iter().copied().filter(is_prose).collect();
    let is_enough = warnings.len() > 1 || fresh.len() < source.ids().len();
    let passages = crate::code::chosen(
        source,
        if context.model.is_builtin() && is_enough {
            &warnings
        } else {
            fresh
        },
    );
    let summary = warnings
        .first()
        .map(|at| crate::plan::builtin::verbatim(&Quote::from_source(context.wiki, source, *at)));
    let mut plan = Plan {
        summaries: summary.into_iter().collect(),
        ..Plan::default()
    };
    plan.add(Subject {
        name: source.title.clone(),
        kind: kind.into(),
        aliases: Vec::new(),
        passages,
    });
    plan
}

/// Chunks of even size, cut between paragraphs where one ends nearby.
pub fn chunks<'a>(
    model: &Model,
    system: &str,
    source: &Source,
    fresh: &'a [usize],
) -> Vec<&'a [usize]> {
    let room = model.room(system);
    let limit = (room - candidate_tokens(room)).min(MAX_CHUNK_TOKENS);
    let passage = |at: usize| &source.passages[fresh[at]];
    let size = |at: usize| {
        let has_heading = at == 0 || passage(at - 1).place.headings != passage(at).place.headings;
        tokens::estimate(&passage(at).text)
            + 4
            + if has_heading {
                tokens::estimate(&passage(at).place.headings)
            } else {
                0
            }
    };
    let total: usize = (0..fresh.len()).map(size).sum();
    let even = total.div_ceil(total.div_ceil(limit).max(1));
    let (mut chunks, mut start, mut used) = (Vec::new(), 0, 0);
    for at in 0..fresh.len() {
        if at > start
            && (used + size(at) > limit
                || (used >= even && passage(at).block != passage(at - 1).block))
        {
            chunks.push(&fresh[start..at]);
            (start, used) = (at, 0);
        }
        used += size(at);
    }
    chunks.push(&fresh[start..]);
    chunks
}

fn candidate_tokens(room: usize) -> usize {
    (room / 7).min(MAX_CANDIDATE_TOKENS)
}

fn prompt(
    context: &CompileContext,
    system: &str,
    source: &Source,
    chunk: &[usize],
    so_far: &Plan,
) -> (Prompt, Numbered) {
    let shown = Numbered::new(
        chunk
            .iter()
            .map(|index| Quote::from_source(context.wiki, source, *index)),
    );
    let mut lines: Vec<String> = Vec::new();
    let mut listed = BTreeSet::new();
    let mut room = candidate_tokens(context.model.room(system));
    let existing = candidates(context.wiki, source, chunk)
        .into_iter()
        .map(|path| {
            let page = &context.wiki.catalog.pages[&path];
            (
                page.title.clone(),
                page.kind.clone(),
                truncate(&page.description, 110),
            )
        });
    let planned = so_far
        .subjects
        .iter()
        .take(MAX_SUBJECTS)
        .map(|subject| (subject.name.clone(), subject.kind.clone(), String::new()));
    for (name, kind, description) in planned
        .chain(existing)
        .filter(|(name, ..)| listed.insert(name_key(name)))
    {
        let line = format!(
            "- {name} ({kind}){}{description}",
            if description.is_empty() { "" } else { ": " }
        );
        let Some(left) = room.checked_sub(tokens::estimate(&line)) else {
            break;
        };
        room = left;
        lines.push(line);
    }
    let pages = if lines.is_empty() {
        "None yet.".into()
    } else {
        lines.join("\n")
    };
    let text = format!(
        "# Existing pages\n{pages}\n\n# Passages\n{}{}",
        shown.render(),
        context.steering()
    );

    let kinds = Shape::Choice(
        context
            .wiki
            .schema
            .subject_types()
            .map(|kind| kind.name.clone())
            .collect(),
    );
    let passages = Shape::Number.some(chunk.len());
    let subject = Shape::Object(vec![
        ("name", Shape::Text),
        ("type", kinds),
        ("aliases", Shape::Text.list(3)),
        ("passages", passages),
    ]);
    let shape = Shape::Object(vec![
        ("summary", Shape::sentence().some(4)),
        (
            "subjects",
            subject.some(MAX_SUBJECTS.min(chunk.len() / 4 + 2)),
        ),
        ("wanted", Shape::Text.list(3)),
    ]);
    (
        Prompt {
            task: "plan",
            input: serde_json::Value::Null,
            system: system.into(),
            text,
            shape: Some(shape),
        },
        shown,
    )
}

/// The pages that the passages name, the most named first, and then those that a search finds.
pub fn candidates(wiki: &Wiki, source: &Source, chunk: &[usize]) -> Vec<String> {
    let texts = || {
        chunk
            .iter()
            .map(|index| source.passages[*index].text.as_str())
            .chain([source.title.as_str()])
    };
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for path in texts()
        .flat_map(|text| linker::mentions(text, &wiki.catalog))
        .flat_map(|(_, paths)| paths)
    {
        *counts.entry(path).or_default() += 1;
    }
    let mut named: Vec<(&str, usize)> = counts.into_iter().collect();
    order::sort_descending(&mut named, |(_, count)| *count as f64);
    let mut paths: Vec<String> = named
        .into_iter()
        .take(MAX_CANDIDATES - 4)
        .map(|(path, _)| path.into())
        .collect();

    let opening = truncate(&texts().collect::<Vec<_>>().join(" "), 1500);
    let mut found = wiki.related(
        format!("{} {opening}", source.title),
        &wiki.schema.layout.wiki,
        40,
    );
    found.retain(|path| {
        wiki.catalog
            .pages
            .get(path)
            .is_some_and(|page| page.kind != ANSWER && page.kind != SOURCE)
            && !paths.contains(path)
    });
    paths.extend(found.into_iter().take(6));
    paths.truncate(MAX_CANDIDATES);
    paths
}

impl Plan {
    /// Returns the subjects that it gives only passages that do not exist.
    fn take(&mut self, reply: &Value, shown: &Numbered, wiki: &Wiki) -> Vec<String> {
        self.summaries
            .push(check::passing(&reply["summary"], shown, &mut self.warnings));
        self.warnings.wanted.extend(names(&reply["wanted"]));
        self.take_subjects(reply, shown, wiki)
    }

    /// Asks once more for the passages of lost subjects. If that fails too, those that may be theirs stay unread.
    async fn repair(
        &mut self,
        context: &CompileContext<'_>,
        mut prompt: Prompt,
        shown: &Numbered,
        mut lost: Vec<String>,
    ) -> Result<()> {
        if lost.is_empty() {
            return Ok(());
        }
        prompt.text += &format!(
            "\n\nYour plan was accepted, but the subjects below named passages that do not exist. Send only these \
            subjects again, with numbers from 1 to {}. Leave summary and wanted empty.",
            shown.all().len()
        );
        prompt
            .text
            .extend(lost.iter().flat_map(|name| ["\n- ", name]));
        match context.model.json(&prompt).await {
            Ok(reply) => _ = self.take_subjects(&reply, shown, context.wiki),
            Err(error) if model::is_bad_reply(&error) => {}
            Err(error) => return Err(error),
        }
        let chunk = || {
            shown
                .all()
                .iter()
                .filter_map(|quote| Some((quote.position?.0, &quote.citation.quote)))
        };
        let has_any = |subject: &Subject| chunk().any(|(at, _)| subject.passages.contains(&at));
        lost.retain(|name| {
            !self
                .subjects
                .iter()
                .any(|known| name_key(&known.name) == name_key(name) && has_any(known))
        });
        for name in lost {
            self.warnings.warn(format!(
                "Nothing was written about {name}: the model named passages that do not exist."
            ));
            let is_free = |at: &usize| {
                self.subjects
                    .iter()
                    .all(|subject| !subject.passages.contains(at))
            };
            let theirs: Vec<_> = chunk()
                .filter(|(at, text)| is_free(at) || holds_name(text, &name))
                .collect();
            self.unread.extend(
                if theirs.is_empty() {
                    chunk().collect()
                } else {
                    theirs
                }
                .iter()
                .map(|(at, _)| at),
            );
        }
        Ok(())
    }

    fn take_subjects(&mut self, reply: &Value, shown: &Numbered, wiki: &Wiki) -> Vec<String> {
        let mut lost = Vec::new();
        for subject in reply::items(&reply["subjects"])
            .iter()
            .take(MAX_SUBJECTS * 2)
        {
            let numbers = reply::numbers(&subject["passages"]);
            let mut passages: Vec<usize> = numbers
                .iter()
                .filter_map(|number| Some(shown.get(*number)?.position?.0))
                .collect();
            let name = name(&subject["name"]);
            // A model may copy the type along with a listed name.
            let bare = wiki
                .schema
                .types
                .iter()
                .find_map(|kind| name.strip_suffix(&format!(" ({})", kind.name)));
            let name: String = bare.unwrap_or(&name).into();
            if passages.is_empty() && !numbers.is_empty() && !name.is_empty() {
                lost.push(name.clone());
            } else if passages.len() < numbers.len() {
                self.warnings.warn(format!(
                    "The model named passages that do not exist for {name}; they were ignored."
                ));
            }
            // Small models find a new subject and then give it one passage.
            if passages.len() == 1 && wiki.catalog.with_key(&name_key(&name)).is_empty() {
                let naming = shown
                    .all()
                    .iter()
                    .filter(|quote| holds_name(&quote.citation.quote, &name));
                passages.extend(naming.filter_map(|quote| Some(quote.position?.0)));
            }
            self.add(Subject {
                name,
                kind: reply::text(&subject["type"]),
                aliases: names(&subject["aliases"]),
                passages: passages.into_iter().collect(),
            });
        }
        lost
    }

    pub fn add(&mut self, subject: Subject) {
        let key = name_key(&subject.name);
        match self
            .subjects
            .iter_mut()
            .find(|known| name_key(&known.name) == key)
        {
            _ if key.is_empty() || subject.passages.is_empty() => {}
            Some(known) => {
                known.passages.extend(subject.passages);
                known.aliases.extend(subject.aliases);
            }
            None => self.subjects.push(subject),
        }
    }
}

fn name(value: &Value) -> String {
    let name = reply::text(value);
    unmarked(&name, &['[', ']', '*', '"'])
        .chars()
        .take(100)
        .collect()
}

fn names(list: &Value) -> Vec<String> {
    reply::items(list)
        .iter()
        .map(name)
        .filter(|name| !name.is_empty())
        .take(4)
        .collect()
}
