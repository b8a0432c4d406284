//! Has a model read one source, a chunk at a time, and takes a plan from its replies.

use std::collections::VecDeque;

use catena_formats::Source;
use catena_notes::error::{Error, Result};
use catena_notes::message;
use catena_notes::wording::truncate;
use catena_page::names::holds_name;
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::wiki::Wiki;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::candidates::{PageList, list_tokens, related_pages, wanted_pages};
use super::{Comparison, Plan, Subject, read_name, read_names};
use crate::context::CompileContext;
use crate::evidence::passages::{number_ranges, show_source};

/// Models sort passages less well in a longer chunk, whatever their context.
const MAX_CHUNK_TOKENS: usize = 26_000;
const MAX_SUBJECTS: usize = 40;
const MAX_KEY_PASSAGES: usize = 30;
/// A prompt that overflows is halved this often at most, so that a model that never stops cannot run up the bill.
pub const MAX_HALVINGS: usize = 3;

pub fn system(wiki: &Wiki) -> String {
    instructions(include_str!("../prompts/plan.md"), &wiki.schema)
}

struct Reader<'a> {
    context: &'a CompileContext<'a>,
    source: &'a Source,
    others: &'a [&'a str],
    system: String,
    plan: Plan,
}

/// It fails only if no chunk could be read.
pub(super) async fn read(
    context: &CompileContext<'_>,
    source: &Source,
    fresh: &[usize],
    others: &[&str],
) -> Result<Plan> {
    let mut reader = Reader {
        context,
        source,
        others,
        system: system(context.wiki),
        plan: Plan::default(),
    };
    let all = chunks(context.model, &reader.system, source, fresh);
    let mut waiting: VecDeque<(&[usize], usize)> =
        all.into_iter().map(|chunk| (chunk, 0)).collect();
    let mut done = 0;
    let mut failure: Option<Error> = None;
    while !waiting.is_empty() {
        let parts = done + waiting.len();
        if parts > 1 {
            context.report(
                Step::Plan,
                message!(
                    reading_part,
                    "Reading part {part} of {parts}",
                    part = done + 1,
                    parts
                ),
            );
        } else {
            context.report(Step::Plan, message!(reading_source, "Reading"));
        }
        // The first chunk goes alone, so that the others can use the names that it chose.
        let at_once = if done == 0 {
            1
        } else {
            context.model.concurrency.min(waiting.len())
        };
        let wave: Vec<_> = waiting.drain(..at_once).collect();
        let prompts: Vec<Prompt> = wave.iter().map(|(chunk, _)| reader.prompt(chunk)).collect();
        // A plan that was paid for serves again after other sources have landed, whose pages its prompt did not list.
        let ask = |prompt| context.model.json_from(prompt, start_of_source(prompt));
        let replies = join_all(prompts.iter().map(ask)).await;
        for (((chunk, halvings), prompt), reply) in wave.into_iter().zip(prompts).zip(replies) {
            match reply {
                Ok(reply) => reader.take(&reply, chunk, prompt).await?,
                Err(error)
                    if model::is_too_large(&error)
                        && halvings < MAX_HALVINGS
                        && chunk.len() > 1 =>
                {
                    let (first, second) = chunk.split_at(chunk.len() / 2);
                    waiting.push_front((second, halvings + 1));
                    waiting.push_front((first, halvings + 1));
                    continue;
                }
                // After three failures and no success, the rest would go the same way.
                Err(error)
                    if model::is_bad_reply(&error) && (done < 2 || reader.plan.chunks > 0) =>
                {
                    reader.plan.unread.extend(chunk);
                    reader.plan.warnings.warn(message!(
                        part_not_read,
                        "Part of the source was not read: {error}",
                        error = error.clone()
                    ));
                    failure = Some(error);
                }
                Err(error) => return Err(error),
            }
            done += 1;
        }
    }
    match failure {
        Some(error) if reader.plan.chunks == 0 => Err(error),
        _ => Ok(reader.plan),
    }
}

fn start_of_source(prompt: &Prompt) -> usize {
    prompt.text.find("\n# Source: ").unwrap_or(0)
}

/// Chunks of even size, cut between paragraphs where one ends nearby.
pub fn chunks<'a>(
    model: &Model,
    system: &str,
    source: &Source,
    fresh: &'a [usize],
) -> Vec<&'a [usize]> {
    let room = model.room(system);
    let limit = (room - 2 * list_tokens(room)).min(MAX_CHUNK_TOKENS);
    let passage = |at: usize| &source.passages[fresh[at]];
    let size = |at: usize| {
        let has_heading = at == 0 || passage(at - 1).place.headings != passage(at).place.headings;
        let heading = if has_heading {
            tokens::estimate(&passage(at).place.headings)
        } else {
            0
        };
        tokens::estimate(&passage(at).text) + 5 + heading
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

impl Reader<'_> {
    fn prompt(&self, chunk: &[usize]) -> Prompt {
        let Self {
            context, source, ..
        } = *self;
        let wiki = context.wiki;
        let mut texts = vec![source.title.as_str()];
        texts.extend(chunk.iter().map(|at| source.passages[*at].text.as_str()));
        let mut pages = PageList::new(list_tokens(context.model.room(&self.system)));
        for subject in self.plan.subjects.iter().take(MAX_SUBJECTS) {
            pages.add(&subject.name, &subject.kind, "");
        }
        pages.add_existing(wiki, &related_pages(wiki, &texts));

        let mut text = format!("# Existing pages\n{}\n\n", pages.render());
        let wanted = wanted_pages(wiki, &texts.join(" ")).join("; ");
        if !wanted.is_empty() {
            let wanted = truncate(&wanted, list_tokens(context.model.room(&self.system)) / 2);
            text += &format!("# Wanted by earlier sources\n{wanted}\n\n");
        }
        if !self.others.is_empty() {
            let titles: Vec<String> = self
                .others
                .iter()
                .map(|title| truncate(title, 80))
                .collect();
            text += &format!(
                "# Other sources that are joining the wiki\n{}\n{}\n",
                titles.join("; "),
                include_str!("../prompts/plan-with-others.md")
            );
        }
        let passages = show_source(source, chunk, &|at| {
            chunk.partition_point(|earlier| *earlier < at) + 1
        });
        text += &format!(
            "# Source: {}\n{passages}{}",
            source.byline(),
            context.steering(&texts.join("\n"))
        );

        let kinds = Shape::Choice(
            wiki.schema
                .subject_types()
                .map(|kind| kind.name.clone())
                .collect(),
        );
        let subject = Shape::Object(vec![
            ("name", Shape::Text),
            ("type", kinds),
            ("aliases", Shape::Text.list(3)),
            ("gist", Shape::Text),
            ("passages", Shape::Text),
        ]);
        let comparison = Shape::Object(vec![("name", Shape::Text), ("pages", Shape::Text.list(8))]);
        let shape = Shape::Object(vec![
            (
                "subjects",
                subject.some(MAX_SUBJECTS.min(chunk.len() / 4 + 2)),
            ),
            ("about", Shape::Text),
            ("key", Shape::Text),
            ("comparisons", comparison.list(1)),
            ("wanted", Shape::Text.list(3)),
        ]);
        let numbered = (1..)
            .zip(&texts[1..])
            .map(|(number, text)| json!({"number": number, "text": text}));
        let input = json!({"passages": numbered.collect::<Vec<_>>()});
        Prompt {
            task: "plan",
            system: self.system.clone(),
            text,
            shape: Some(shape),
            input,
        }
    }

    async fn take(&mut self, reply: &Value, chunk: &[usize], prompt: Prompt) -> Result<()> {
        let wiki = self.context.wiki;
        self.plan.chunks += 1;
        if self.plan.about.is_empty() {
            self.plan.about = truncate(&reply::text(&reply["about"]), 400);
        }
        self.plan.key.extend(
            positions(&reply["key"], chunk)
                .0
                .into_iter()
                .take(MAX_KEY_PASSAGES),
        );
        self.plan
            .comparisons
            .extend(Comparison::read_all(&reply["comparisons"], wiki));
        self.plan
            .warnings
            .wanted
            .extend(read_names(&reply["wanted"], 4, wiki));
        let lost = self.take_subjects(reply, chunk);
        if lost.is_empty() {
            Ok(())
        } else {
            self.repair(prompt, chunk, lost).await
        }
    }

    /// Returns the names of the subjects that were given only passages that do not exist.
    fn take_subjects(&mut self, reply: &Value, chunk: &[usize]) -> Vec<String> {
        let wiki = self.context.wiki;
        let mut lost = Vec::new();
        for item in reply::items(&reply["subjects"]) {
            let (passages, has_unknown) = positions(&item["passages"], chunk);
            let mut subject = Subject {
                name: read_name(&item["name"], wiki),
                kind: reply::text(&item["type"]),
                aliases: read_names(&item["aliases"], 4, wiki),
                gist: truncate(&reply::text(&item["gist"]), 600),
                passages: passages.into_iter().collect(),
                ..Subject::default()
            };
            let name = subject.name.clone();
            if self.plan.subjects.len() >= MAX_SUBJECTS * self.plan.chunks {
                self.plan.warnings.warn(message!(
                    too_many_subjects,
                    "The model named too many subjects; the rest were not written."
                ));
                self.plan.unread.extend(subject.passages);
                continue;
            }
            if has_unknown && subject.passages.is_empty() && !name.is_empty() {
                lost.push(name);
                continue;
            }
            if has_unknown {
                self.plan.warnings.warn(message!(
                    unknown_passages_planned,
                    "The model named passages that do not exist for {name}; they were ignored.",
                    name = name.clone()
                ));
            }
            // Small models find a new subject and then give it one passage.
            if subject.passages.len() == 1 && subject.existing_page(wiki).is_none() {
                subject.passages.extend(
                    chunk
                        .iter()
                        .filter(|at| holds_name(&self.source.passages[**at].text, &name)),
                );
            }
            self.plan.add(subject);
        }
        lost
    }

    /// Asks once more for the passages of lost subjects. If that fails too, those that may be theirs stay unread.
    async fn repair(
        &mut self,
        mut prompt: Prompt,
        chunk: &[usize],
        lost: Vec<String>,
    ) -> Result<()> {
        prompt.text += &format!(
            "\n\nYour plan was accepted, but the subjects below named passages that do not exist. Send only these \
            subjects again, with numbers from 1 to {}.\n- {}",
            chunk.len(),
            lost.join("\n- ")
        );
        match self.context.model.json(&prompt).await {
            Ok(reply) => _ = self.take_subjects(&reply, chunk),
            Err(error) if model::is_bad_reply(&error) => {}
            Err(error) => return Err(error),
        }
        let Plan {
            subjects,
            unread,
            warnings,
            ..
        } = &mut self.plan;
        for name in lost {
            let is_mended = |subject: &Subject| {
                subject.name == name && chunk.iter().any(|at| subject.passages.contains(at))
            };
            if subjects.iter().any(is_mended) {
                continue;
            }
            let is_free = |at: &usize| {
                subjects
                    .iter()
                    .all(|subject| !subject.passages.contains(at))
            };
            let may_be_its =
                |at: &usize| is_free(at) || holds_name(&self.source.passages[*at].text, &name);
            let theirs: Vec<usize> = chunk.iter().copied().filter(may_be_its).collect();
            unread.extend(if theirs.is_empty() { chunk } else { &theirs });
            warnings.warn(message!(
                subject_without_passages,
                "Nothing was written about {name}: the model named passages that do not exist.",
                name
            ));
        }
        Ok(())
    }
}

/// The positions in the source that a reply's ranges name, and whether it also names any that do not exist.
fn positions(ranges: &Value, chunk: &[usize]) -> (Vec<usize>, bool) {
    let written: Vec<String> = reply::items(ranges).iter().map(reply::text).collect();
    let numbers = number_ranges(&written.join(","));
    let found: Vec<usize> = numbers
        .iter()
        .filter_map(|number| chunk.get(number.checked_sub(1)?).copied())
        .collect();
    let is_nonsense = numbers.is_empty() && written.concat().contains(char::is_alphanumeric);
    let has_unknown = found.len() < numbers.len() || is_nonsense;
    (found, has_unknown)
}
