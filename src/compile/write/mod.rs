//! Step 3: a model weaves passages into pages, several pages a call. What fails the check gets one repair call.

pub mod draft;
pub mod drafts;
pub mod edits;
pub mod outcome;
pub mod overview;
pub mod pipeline;
pub mod sheet;

use std::collections::BTreeMap;

use catena_notes::error::{Error, Result};
use catena_page::citation::Citation;
use catena_page::names::name_key;
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::wiki::Wiki;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use crate::context::CompileContext;
use crate::evidence::check::Warnings;
use crate::evidence::judge;
use crate::evidence::quote::{Numbered, Quote};
use crate::plan::MAX_HALVINGS;
use crate::write::draft::Draft;
use crate::write::edits::{Checks, Edit, OPERATIONS};
use crate::write::sheet::{Allowance, Sheet};

/// These ceilings, not the size of the wiki or of a page, set what a source costs.
const MAX_PROSE_TOKENS: usize = 1500;
/// A source that touches many pages sees less of each.
const SOURCE_PROSE_TOKENS: usize = 6000;
const MIN_PROSE_TOKENS: usize = 800;
const MAX_CALL_TOKENS: usize = 16_000;
const MAX_INCOMING_TOKENS: usize = 4000;
/// New passages and old quotes together, shared among a source's pages: a short source can rewrite more.
const QUOTE_TOKENS: usize = 4000;
const MIN_QUOTE_TOKENS: usize = 200;

const NO_ENTRY: &str = "The reply had no entry for this page.";

#[derive(Default)]
pub struct Written {
    pub warnings: Warnings,
    /// Passages that should be on a page and are not.
    pub failed: Vec<Citation>,
    /// The last reply that could not be used, and whether any could.
    pub error: Option<Error>,
    pub has_reply: bool,
}

struct Task<'d> {
    draft: &'d mut Draft,
    quotes: Vec<Quote>,
    /// What the check found in the first reply.
    faults: Vec<String>,
}

struct Writer<'a> {
    context: &'a CompileContext<'a>,
    system: String,
    allowance: Allowance,
}

pub fn system(wiki: &Wiki) -> String {
    instructions(include_str!("../prompts/write.md"), &wiki.schema)
}

/// The tokens of new passages that one call takes. The reply is the tighter limit: it says them again, in JSON.
pub fn incoming_limit(model: &Model, system: &str) -> usize {
    (model.output_tokens() * 3 / 4)
        .min(model.room(system) / 2)
        .min(MAX_INCOMING_TOKENS)
}

/// Writes each draft's incoming passages into it.
pub async fn write(context: &CompileContext<'_>, drafts: &mut [Draft]) -> Result<Written> {
    let mut written = Written::default();
    if context.model.is_builtin() {
        drafts.iter_mut().for_each(crate::plan::builtin::write);
        return Ok(written);
    }
    let system = system(context.wiki);
    let (room, limit) = (
        context.model.room(&system).min(MAX_CALL_TOKENS),
        incoming_limit(context.model, &system),
    );
    let pages = drafts
        .iter()
        .filter(|draft| !draft.incoming.is_empty())
        .count()
        .max(1);
    let incoming: usize = drafts
        .iter()
        .flat_map(|draft| &draft.incoming)
        .map(Quote::tokens)
        .sum();
    let spare = (room - limit).saturating_sub(60);
    let allowance = Allowance {
        prose: (spare * 3 / 5)
            .min((SOURCE_PROSE_TOKENS / pages).clamp(MIN_PROSE_TOKENS, MAX_PROSE_TOKENS)),
        quotes: (spare * 2 / 5)
            .min((QUOTE_TOKENS.saturating_sub(incoming) / pages).clamp(MIN_QUOTE_TOKENS, 1500)),
    };
    let writer = Writer {
        context,
        system,
        allowance,
    };

    // A page with more passages than a call takes goes through several rounds, each seeing the last one's text.
    while drafts.iter().any(|draft| !draft.incoming.is_empty()) {
        let mut batches: Vec<(Vec<Task>, usize, usize)> = Vec::new();
        for draft in drafts.iter_mut().filter(|draft| !draft.incoming.is_empty()) {
            let count = tokens::batches(&draft.incoming, limit, Quote::tokens)[0].len();
            let quotes: Vec<Quote> = draft.incoming.drain(..count).collect();
            let incoming: usize = quotes.iter().map(Quote::tokens).sum();
            let size = incoming + Sheet::new(context.wiki, draft, &quotes, allowance).tokens;
            let at = batches.iter().position(|(tasks, new, all)| {
                tasks.len() < 8 && new + incoming <= limit && all + size <= room
            });
            let at = at.unwrap_or_else(|| {
                batches.push(Default::default());
                batches.len() - 1
            });
            let (tasks, new, all) = &mut batches[at];
            tasks.push(Task {
                draft,
                quotes,
                faults: Vec::new(),
            });
            (*new, *all) = (*new + incoming, *all + size);
        }
        let calls = batches.into_iter().map(|(tasks, ..)| writer.batch(tasks));
        let mut results = stream::iter(calls).buffered(context.model.concurrency);
        while let Some(result) = results.next().await {
            let more = result?;
            written.warnings.add(more.warnings);
            written.failed.extend(more.failed);
            written.error = more.error.or(written.error);
            written.has_reply |= more.has_reply;
        }
        if let Some(error) = written.error.clone().filter(|_| !written.has_reply) {
            return Err(error);
        }
    }
    Ok(written)
}

impl Writer<'_> {
    async fn batch(&self, mut tasks: Vec<Task<'_>>) -> Result<Written> {
        let mut written = Written::default();
        self.attempt(&mut tasks, 0, &mut written).await?;
        Ok(written)
    }

    async fn attempt(
        &self,
        tasks: &mut [Task<'_>],
        halvings: usize,
        written: &mut Written,
    ) -> Result<()> {
        let error = match self
            .call(tasks.iter_mut().collect(), halvings, written)
            .await
        {
            Ok(()) => return self.repair(tasks, halvings, written).await,
            Err(error) if model::is_bad_reply(&error) => error,
            Err(error) => return Err(error),
        };
        if model::is_too_large(&error) && halvings < MAX_HALVINGS {
            if let [task] = tasks {
                let second = task.quotes.split_off(task.quotes.len().div_ceil(2));
                Box::pin(self.attempt(tasks, halvings + 1, written)).await?;
                tasks[0].quotes = second;
                return if tasks[0].quotes.is_empty() {
                    Ok(())
                } else {
                    Box::pin(self.attempt(tasks, halvings + 1, written)).await
                };
            }
            let (first, second) = tasks.split_at_mut(tasks.len() / 2);
            Box::pin(self.attempt(first, halvings + 1, written)).await?;
            return Box::pin(self.attempt(second, halvings + 1, written)).await;
        }
        for task in tasks {
            written
                .warnings
                .warn(format!("{} was not written: {error}", task.draft.title));
            written
                .failed
                .extend(task.quotes.iter().map(|quote| quote.citation.clone()));
        }
        written.error = Some(error);
        Ok(())
    }

    async fn repair(
        &self,
        tasks: &mut [Task<'_>],
        halvings: usize,
        written: &mut Written,
    ) -> Result<()> {
        let faulty: Vec<&mut Task> = tasks
            .iter_mut()
            .filter(|task| !task.faults.is_empty())
            .collect();
        if faulty.is_empty() {
            return Ok(());
        }
        if let Err(error) = self.call(faulty, halvings, written).await
            && !model::is_bad_reply(&error)
        {
            return Err(error);
        }
        for Task {
            draft,
            quotes,
            faults,
        } in tasks.iter_mut().filter(|task| !task.faults.is_empty())
        {
            for fault in std::mem::take(faults) {
                written
                    .warnings
                    .warn(format!("Left out of {}: {fault}", draft.title));
            }
            let cited: Vec<&Citation> = draft.page.citations().collect();
            let all = quotes.iter().map(|quote| &quote.citation);
            let uncited: Vec<&Citation> = all
                .clone()
                .filter(|own| !cited.iter().any(|other| other.is_same(own)))
                .collect();
            // Something was left out even if every passage is cited, so one stays unread and the source is partial.
            written.failed.extend(
                if uncited.is_empty() {
                    all.take(1).collect()
                } else {
                    uncited
                }
                .into_iter()
                .cloned(),
            );
        }
        Ok(())
    }

    /// Sends the tasks, makes the edits that pass, and leaves each task's faults in it.
    async fn call(
        &self,
        mut tasks: Vec<&mut Task<'_>>,
        halvings: usize,
        written: &mut Written,
    ) -> Result<()> {
        let CompileContext { wiki, model, .. } = self.context;
        let is_repair = tasks.iter().any(|task| !task.faults.is_empty());
        let titles: Vec<String> = tasks.iter().map(|task| task.draft.title.clone()).collect();
        self.context.report(
            Step::Write,
            &format!(
                "{} {}",
                if is_repair { "Repairing" } else { "Writing" },
                titles.join(", ")
            ),
        );

        let allowance = Allowance {
            prose: self.allowance.prose >> halvings,
            quotes: self.allowance.quotes >> halvings,
        };
        let sheets: Vec<Sheet> = tasks
            .iter()
            .map(|task| Sheet::new(wiki, task.draft, &task.quotes, allowance))
            .collect();
        let new = tasks.iter().flat_map(|task| &task.quotes);
        let shown = Numbered::new(
            new.chain(sheets.iter().flat_map(|sheet| &sheet.quotes))
                .cloned(),
        );
        let mut text = format!("# Passages\n{}", shown.render());
        for (task, sheet) in tasks.iter().zip(&sheets) {
            text += &format!(
                "\n\n{}",
                sheet.render(wiki, task.draft, &task.quotes, &shown)
            );
            if !task.faults.is_empty() {
                text += "\nYour edits are in, except for these. Send only what mends them:";
                text.extend(task.faults.iter().take(6).flat_map(|fault| ["\n- ", fault]));
            }
        }
        if crate::code::is_copy(self.context.wiki, self.context.path) {
            text += concat!("\n\n", include_str!("../prompts/code.md")).trim_end();
        }
        text += &self.context.steering();
        let most = tasks
            .iter()
            .map(|task| task.quotes.len())
            .max()
            .unwrap_or(0);
        let reply = model
            .json(&Prompt {
                task: "write",
                input: serde_json::Value::Null,
                system: self.system.clone(),
                text,
                shape: Some(shape(&titles, most)),
            })
            .await?;

        let entries: Vec<Vec<&Value>> = titles
            .iter()
            .map(|title| entries_for(&reply, title, titles.len()))
            .collect();
        let edits: Vec<Vec<Edit>> = entries
            .iter()
            .map(|entries| {
                entries
                    .iter()
                    .flat_map(|entry| Edit::read_all(entry))
                    .collect()
            })
            .collect();
        let mut unsupported = BTreeMap::new();
        if let Some(judge) = self.context.judge {
            self.context.report(Step::Check, "Judging the sentences");
            let claims: Vec<_> = edits
                .iter()
                .flatten()
                .flat_map(|edit| &edit.claims)
                .collect();
            unsupported = judge::unsupported(&model.with(judge), &claims, &shown).await?;
        }
        written.has_reply = true;
        for (at, task) in tasks.iter_mut().enumerate() {
            let checks = Checks {
                wiki,
                sheet: &sheets[at],
                shown: &shown,
                unsupported: &unsupported,
            };
            let description = entries[at]
                .first()
                .map(|entry| reply::text(&entry["description"]))
                .unwrap_or_default();
            // An entry without edits says that a page has nothing to gain. That is untrue of an empty one, and mends nothing.
            if !edits[at].is_empty() {
                task.faults = edits::apply(
                    task.draft,
                    &edits[at],
                    &description,
                    &checks,
                    &mut written.warnings,
                );
            } else if !entries[at].is_empty() && !task.draft.page.blocks.is_empty() {
                task.faults.retain(|fault| fault != NO_ENTRY);
            } else if task.faults.is_empty() {
                task.faults.push(
                    if entries[at].is_empty() {
                        NO_ENTRY
                    } else {
                        "The reply left this page empty."
                    }
                    .into(),
                );
            }
        }
        Ok(())
    }
}

/// The reply's entries for a page. Where there is only one page, its title may be wrong.
fn entries_for<'v>(reply: &'v Value, title: &str, pages: usize) -> Vec<&'v Value> {
    let entries = reply::items(&reply["pages"]).iter();
    entries
        .filter(|entry| pages == 1 || name_key(&reply::text(&entry["title"])) == name_key(title))
        .collect()
}

fn shape(titles: &[String], passages: usize) -> Shape {
    let edit = Shape::Object(vec![
        ("op", Shape::Choice(OPERATIONS.map(String::from).into())),
        ("target", Shape::Text),
        ("heading", Shape::Text),
        ("sentences", Shape::sentence().some(7)),
        ("drop", Shape::Number.list(4)),
    ]);
    let page = Shape::Object(vec![
        ("title", Shape::Name(titles.into())),
        ("description", Shape::Text),
        ("edits", edit.list(passages / 2 + 2)),
    ]);
    Shape::Object(vec![("pages", page.some(titles.len()))])
}
