//! A window is the sources that are compiled together: planned side by side, written page by page, and committed as one.

use std::collections::VecDeque;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_store::host::Step;
use catena_store::host::proposal::{Decision, Proposal};
use catena_store::model::{self, Model};
use futures_util::future::join;

use super::changes::WindowChanges;
use super::landing::Finished;
use super::{Batch, estimate, pages};
use crate::plan::Plan;
use crate::report::{SourceOutcome, SourceReport};
use crate::select::Item;
use crate::select::task::SourceTask;
use crate::select::waiting::{Reviewed, WaitingReview};

const MAX_TOKENS: usize = 160_000;
/// A provider that fails this often in a row is down.
const MAX_PROVIDER_FAILURES: usize = 3;

/// A source of a window.
pub(super) struct Member<'a> {
    pub item: Item,
    pub task: SourceTask,
    pub plan: Plan,
    /// It holds the replies of the plan until the source lands.
    pub model: Model<'a>,
}

impl<'a> Member<'a> {
    pub fn new(item: Item, task: SourceTask, model: &Model<'a>) -> Self {
        Self {
            item,
            task,
            plan: Plan::default(),
            model: model.fork(),
        }
    }
}

impl<'a> Batch<'a> {
    /// The next sources that have work to do. They stay in the queue until they are finished.
    pub(super) async fn next_window(&mut self) -> Result<Vec<Member<'a>>> {
        let size = if self.review {
            1
        } else {
            estimate::window_size(&self.model, self.queue.len())
        };
        let mut window: Vec<Member> = Vec::new();
        while window.len() < size
            && let Some(item) = self.queue.get(window.len()).cloned()
        {
            self.host.checkpoint().await?;
            self.tell(Step::Read, &item.path, message!(reading_source, "Reading"));
            match self.task(&item).await {
                Ok(task) if !self.has_room(&[], &window, &task) => break,
                Ok(task) => window.push(Member::new(item, task, &self.model)),
                Err(report) => {
                    self.queue.remove(window.len());
                    if item.is_named || report.status != SourceOutcome::Unchanged {
                        self.done(report);
                    } else {
                        self.unchanged += 1;
                    }
                }
            }
        }
        Ok(window)
    }

    /// Under a spending cap, a window takes only what it can expect to finish, after the one `before` it.
    pub(super) fn has_room(&self, before: &[Member], window: &[Member], task: &SourceTask) -> bool {
        if window.is_empty() && before.is_empty() {
            return true;
        }
        let page = pages::source_page(&self.editor, task).to_lowercase();
        let clashes = |member: &Member| {
            member.task.overlaps(task)
                || pages::source_page(&self.editor, &member.task).to_lowercase() == page
        };
        let tasks: Vec<&SourceTask> = window
            .iter()
            .map(|member| &member.task)
            .chain([task])
            .collect();
        let tokens: usize = tasks.iter().map(|task| estimate::fresh_tokens(task)).sum();
        if window.iter().any(clashes) || tokens > MAX_TOKENS.min(2 * self.model.context()) {
            return false;
        }
        let settings = self.editor.session.settings.borrow();
        if settings.max_tokens == 0 && settings.max_cost == 0.0 {
            return true;
        }
        let before: Vec<&SourceTask> = before.iter().map(|member| &member.task).collect();
        let cost = |tasks| estimate::window(&self.editor, &self.model, tasks, true);
        let expected = self.model.total_usage() + cost(&before) + cost(&tasks);
        (settings.max_tokens == 0
            || expected.input_tokens + expected.output_tokens <= settings.max_tokens)
            && (settings.max_cost == 0.0 || expected.cost.unwrap_or(0.0) <= settings.max_cost)
    }

    /// Says whether it went through without a conflict that put sources back in the queue.
    pub(super) async fn compile_window(&mut self, window: Vec<Member<'a>>) -> Result<bool> {
        if !self.commit_if_due().await? {
            return Ok(false);
        }
        let mut notes = self.selection.all_notes();
        let mut groups = VecDeque::from([self.plan_window(window, &notes).await?]);
        let mut is_first = true;
        while let Some(mut members) = groups.pop_front().filter(|members| !members.is_empty()) {
            if !self.commit_if_due().await? {
                return Ok(false);
            }
            let model = self.model.fork();
            let next = if is_first {
                self.following(&members).await
            } else {
                Vec::new()
            };
            let focus = notes.clone();
            let write = async {
                if std::mem::take(&mut is_first) {
                    self.reconcile(&mut members, &notes).await?;
                }
                Ok::<_, Error>(self.write_window(&mut members, &model, &mut notes).await)
            };
            let (written, early) = join(write, self.plan_early(next, &focus)).await;
            self.early_plans.extend(early);
            match written? {
                Ok(Some(changes)) => {
                    self.provider_failures = 0;
                    if !self.stage(Finished {
                        members,
                        model,
                        changes,
                        reports: Vec::new(),
                    }) {
                        return self.commit(None).await.map(|_| false);
                    }
                }
                Ok(None) => self.leave(SourceReport::new(
                    &members[0].item.path,
                    SourceOutcome::Rejected,
                )),
                // One of them may be the cause, and must not take the others with it.
                Err(error) if members.len() > 1 && is_own_failure(&error) => {
                    model.forget().await;
                    groups.extend(members.into_iter().map(|member| vec![member]));
                }
                Err(error) => {
                    if model::is_bad_reply(&error) {
                        model.forget().await;
                    }
                    self.fail(&members[0], error).await?;
                }
            }
        }
        Ok(true)
    }

    /// `None` if a person rejects it. A window that is reviewed has one source.
    async fn write_window(
        &self,
        members: &mut [Member<'_>],
        model: &Model<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<WindowChanges>> {
        loop {
            let first = &members[0];
            let context = self.context(model, &first.item.path, notes);
            let sources: Vec<_> = members
                .iter()
                .map(|member| (&member.task, &member.plan))
                .collect();
            let mut changes = pages::changes(&context, &sources).await?;
            if self.review {
                let proposal = changes.proposal(&self.editor, &first.task);
                if !proposal.pages.is_empty() || !first.task.fresh.is_empty() {
                    context.report(
                        Step::Review,
                        message!(waiting_for_review, "Waiting for your review"),
                    );
                    match self.decide(&proposal, &first.item, notes).await? {
                        Decision::Accept { declined } => changes.decline(&declined),
                        Decision::Reject => return Ok(None),
                        Decision::Retry { note } => {
                            notes.push(one_line(&note));
                            members[0].plan = self.plan(&members[0], &[], notes).await?;
                            self.reconcile(members, notes).await?;
                            continue;
                        }
                    }
                }
            }
            changes.finish(self.review);
            return Ok(Some(changes));
        }
    }

    async fn decide(&self, proposal: &Proposal, item: &Item, notes: &[String]) -> Result<Decision> {
        let waiting = WaitingReview {
            path: item.path.clone(),
            operation: match self.retracts {
                true => Reviewed::Retract,
                false => Reviewed::Compile,
            },
            notes: notes.to_vec(),
            topic: self.selection.topic.clone(),
            upgrade: self.selection.upgrade,
        };
        let is_dry_run = self.editor.changes.is_dry_run();
        waiting.decide(self.host, proposal, is_dry_run).await
    }

    /// Reports a failure that is the source's own, and passes on one that would meet every other source too.
    pub(super) async fn fail(&mut self, member: &Member<'_>, error: Error) -> Result<()> {
        self.provider_failures = if error.code == ErrorCode::Provider {
            self.provider_failures + 1
        } else {
            0
        };
        if !is_own_failure(&error) || self.provider_failures == MAX_PROVIDER_FAILURES {
            return Err(error);
        }
        if model::is_bad_reply(&error) {
            member.model.forget().await;
        }
        self.leave(SourceReport::failed(&member.item.path, error));
        Ok(())
    }

    /// Takes a source out of the queue with nothing written.
    fn leave(&mut self, report: SourceReport) {
        self.dequeue(&report.path);
        self.done(report);
    }

    pub(super) fn dequeue(&mut self, path: &str) {
        if let Some(at) = self.queue.iter().position(|item| item.path == path) {
            self.queue.remove(at);
        }
    }
}

pub(super) fn is_own_failure(error: &Error) -> bool {
    model::is_bad_reply(error) || matches!(error.code, ErrorCode::Unreadable | ErrorCode::Provider)
}
