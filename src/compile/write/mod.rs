//! Writing: a model is shown pages whole, with their quotes and their new passages, and writes them again as Markdown.
//!
//! [`write`] divides the work into calls (`assignment`). Each call is put (`prompt`), read (`reply`, `references`),
//! checked and repaired once (`checking`), and may lose no fact (`preserving`).

pub mod assignment;
mod call;
mod checking;
pub mod comparison;
mod conflicts;
pub mod copying;
pub mod digest;
pub mod draft;
pub mod drafts;
pub mod overview;
mod preserving;
pub mod prompt;
mod properties;
mod references;
mod reply;
pub mod routing;
pub mod staging;
mod trimming;

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_page::retain;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::model;
use futures_util::{StreamExt, stream};

use crate::context::CompileContext;
use crate::plan::reading::MAX_HALVINGS;
use assignment::{Assignment, Attempts, Budget};
use call::{Child, Rewrite};
use draft::Draft;

/// Writes each chosen draft that has new passages or is to be revised. Child pages are added to `drafts`.
///
/// A page that could not be written keeps its text and has a warning, and the last such failure is returned.
/// It fails if no page could be written.
pub async fn write(
    context: &CompileContext<'_>,
    drafts: &mut Vec<Draft>,
    is_chosen: fn(&Draft) -> bool,
) -> Result<Option<Error>> {
    let is_due = |draft: &Draft| is_chosen(draft) && draft.needs_writing();
    if context.model.is_builtin() {
        drafts
            .iter_mut()
            .filter(|draft| is_due(draft))
            .for_each(copying::write);
        describe(drafts);
        return Ok(None);
    }
    let is_overview = drafts
        .iter()
        .filter(|draft| is_due(draft))
        .all(|draft| draft.kind == OVERVIEW);
    let system = prompt::system(context.wiki, context.model, is_overview);
    let budget = Budget::new(context.model, &system);
    let mut progress = Progress::default();

    // A page with more passages than a call takes goes through several rounds, each seeing the last one's text.
    while drafts.iter().any(is_due) {
        let mut assignments = Vec::new();
        for at in 0..drafts.len() {
            if !is_due(&drafts[at]) {
                continue;
            }
            if !drafts[at].is_derived() {
                drafts[at].related = digest::closest(context.wiki, drafts, &drafts[at]);
            }
            digest::drop_removed(context.wiki, &mut drafts[at].related);
            let assignment = Assignment::take(
                at,
                &mut drafts[at],
                budget,
                &progress.attempts.remove(&at).unwrap_or_default(),
            );
            if assignment.range.is_empty()
                && assignment.incoming.is_empty()
                && !drafts[at].is_derived()
            {
                skip_block(&mut drafts[at], &assignment);
            } else {
                assignments.push(assignment);
            }
        }
        let calls = assignment::into_calls(assignments, budget);
        let results = run(context, &system, drafts, &calls).await?;
        for (assignments, result) in calls.into_iter().zip(results) {
            progress.take(context, drafts, assignments, result);
        }
        if let Some(error) = progress.failure.clone().filter(|_| !progress.has_written) {
            return Err(error);
        }
    }
    describe(drafts);
    Ok(progress.failure)
}

/// Gives each changed page that has no description of the writer's its first sentence.
fn describe(drafts: &mut [Draft]) {
    for draft in drafts
        .iter_mut()
        .filter(|draft| ![OVERVIEW, SOURCE].contains(&draft.kind.as_str()))
    {
        if draft.page.blocks != draft.original.blocks {
            draft.page.follow_lead(&draft.stripped);
            draft.page.describe();
        }
    }
}

/// Makes the calls, several at a time. After a failure that would meet them all, none is started, and those in flight
/// are awaited, so that what was paid for is kept.
async fn run(
    context: &CompileContext<'_>,
    system: &str,
    drafts: &[Draft],
    calls: &[Vec<Assignment>],
) -> Result<Vec<Result<Vec<Rewrite>>>> {
    let fatal = std::cell::OnceCell::<Error>::new();
    let one = async |assignments: &Vec<Assignment>| {
        if let Some(error) = fatal.get() {
            return Err(error.clone());
        }
        let result = call::call(context, system, drafts, assignments).await;
        if let Err(error) = &result
            && !model::is_bad_reply(error)
        {
            fatal.get_or_init(|| error.clone());
        }
        result
    };
    let results = stream::iter(calls)
        .map(&one)
        .buffered(context.model.concurrency)
        .collect()
        .await;
    fatal.into_inner().map_or(Ok(results), Err)
}

/// Passes over a block that a revision cannot show, since it alone is too long for the model.
fn skip_block(draft: &mut Draft, assignment: &Assignment) {
    if draft.revise_from < Some(assignment.range.end) {
        draft.warnings.push(message!(
            block_too_long,
            "A part of {page} is too long for the model's context, and stays as it is.",
            page = draft.title.clone()
        ));
    }
    draft.revise_from = Some(assignment.range.end).filter(|end| *end < draft.page.blocks.len());
}

#[derive(Default)]
struct Progress {
    /// By position among the drafts.
    attempts: BTreeMap<usize, Attempts>,
    has_written: bool,
    failure: Option<Error>,
}

impl Progress {
    fn take(
        &mut self,
        context: &CompileContext,
        drafts: &mut Vec<Draft>,
        assignments: Vec<Assignment>,
        result: Result<Vec<Rewrite>>,
    ) {
        let rewrites = match result {
            Ok(rewrites) => rewrites,
            Err(error) => {
                let is_shared = assignments.len() > 1;
                for mut assignment in assignments {
                    let draft = &mut drafts[assignment.draft];
                    let can_halve = assignment.attempts.halvings < MAX_HALVINGS
                        && (is_shared || assignment.can_shrink);
                    if model::is_too_large(&error) && can_halve {
                        assignment.attempts.halvings += 1;
                        self.retry(draft, assignment);
                    } else {
                        self.give_up(draft, assignment, error.clone());
                    }
                }
                return;
            }
        };
        for (mut assignment, rewrite) in assignments.into_iter().zip(rewrites) {
            let at = assignment.draft;
            let draft = &mut drafts[at];
            match rewrite {
                Rewrite::Refused(fault) if assignment.attempts.fault.is_none() => {
                    assignment.attempts.fault = Some(fault.to_string());
                    self.retry(draft, assignment);
                }
                Rewrite::Refused(fault) => {
                    self.give_up(draft, assignment, Error::new(ErrorCode::BadReply, fault))
                }
                Rewrite::Written {
                    page,
                    children,
                    warnings,
                    unwritten,
                } => {
                    self.has_written = true;
                    self.attempts.insert(
                        at,
                        Attempts {
                            fault: None,
                            ..assignment.attempts
                        },
                    );
                    let blocks_left = draft.page.blocks.len() - assignment.range.end;
                    draft.revise_from = match draft.revise_from {
                        Some(_) if blocks_left > 0 => {
                            Some(page.blocks.len().saturating_sub(blocks_left))
                        }
                        _ => None,
                    };
                    draft.page = *page;
                    draft.warnings.extend(warnings);
                    draft.unwritten.extend(unwritten);
                    for child in children {
                        add_child(context, drafts, at, child);
                    }
                }
            }
        }
    }

    fn retry(&mut self, draft: &mut Draft, assignment: Assignment) {
        draft.incoming.splice(..0, assignment.incoming);
        self.attempts.insert(assignment.draft, assignment.attempts);
    }

    fn give_up(&mut self, draft: &mut Draft, assignment: Assignment, error: Error) {
        draft.warnings.push(message!(
            page_not_written,
            "{page} was not written: {error}",
            page = draft.title.clone(),
            error = error.clone()
        ));
        draft
            .unwritten
            .extend(assignment.incoming.into_iter().map(|quote| quote.citation));
        draft.revise_from = None;
        self.failure = Some(error);
    }
}

/// Starts a child page, or adds to one what it does not say yet.
fn add_child(context: &CompileContext, drafts: &mut Vec<Draft>, parent: usize, mut child: Child) {
    let at = drafts
        .iter()
        .position(|draft| draft.path.to_lowercase() == child.path.to_lowercase());
    let at = at.unwrap_or_else(|| {
        let draft = Draft::open(context.wiki, &child.path).unwrap_or_else(|| {
            let mut draft = Draft::start(context, &child.path, &child.title, &drafts[parent].kind);
            draft.set_parent(&drafts[parent].path);
            draft.page.set_description(&child.description);
            draft.page.inherit_removals(&drafts[parent].page);
            draft
                .page
                .set_private(catena_page::is_private(&drafts[parent].page.front));
            draft
        });
        drafts.push(draft);
        drafts.len() - 1
    });
    drafts[parent].children.push(child.path);
    let draft = &mut drafts[at];
    let known = draft.page.claims();
    retain(&mut child.blocks, &mut |claim| {
        !claim.is_cited() || !known.iter().any(|old| checking::is_same(old, claim))
    });
    let end = draft.page.blocks.len();
    draft.page.replace(end..end, child.blocks);
}
