//! Commits a batch's finished windows, the last of them with the overview. One that no longer fits the wiki goes back
//! in the queue.

use catena_notes::error::{ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::message::Message;
use catena_store::host::Step;
use catena_store::model::Model;
use catena_store::wiki::editor::Editor;

use super::changes::WindowChanges;
use super::window::Member;
use super::{Batch, MAX_CONFLICTS};
use crate::report::SourceReport;
use crate::select::task::SourceTask;
use crate::write::draft::Draft;
use crate::write::overview;

/// The windows of `builtin` that land together. Each holds its pages in memory until then.
const BUILTIN_GROUP: usize = 25;
/// With more files than this that cannot be written, it is the wiki that is read-only.
const MAX_READ_ONLY: usize = 20;

/// A window that is written, and not yet committed.
pub(super) struct Finished<'a> {
    pub members: Vec<Member<'a>>,
    /// It holds the writers' replies until the window lands.
    pub model: Model<'a>,
    pub changes: WindowChanges,
    pub reports: Vec<SourceReport>,
}

impl Finished<'_> {
    /// Stages it, unless it no longer fits the wiki.
    fn stage(&mut self, editor: &mut Editor, another_ran: bool) -> bool {
        let tasks: Vec<&SourceTask> = self.members.iter().map(|member| &member.task).collect();
        if !self.changes.fits(editor, &tasks, another_ran) {
            return false;
        }
        let usage = self
            .members
            .iter()
            .fold(self.model.usage(), |sum, member| sum + member.model.usage());
        let spent =
            (usage.calls > 0).then(|| format!("Model: {}, {usage}", escape(&self.model.name())));
        self.reports = self.changes.stage(editor, &tasks, &self.model, spent);
        true
    }
}

impl<'a> Batch<'a> {
    /// Says whether the window still fits the wiki. If not, its sources stay in the queue.
    pub(super) fn stage(&mut self, mut finished: Finished<'a>) -> bool {
        if !finished.stage(&mut self.editor, false) {
            return false;
        }
        for member in &finished.members {
            self.dequeue(&member.item.path);
        }
        self.pending.push(finished);
        true
    }

    pub(super) async fn overview(&mut self, is_first: bool) -> Option<Draft> {
        let mut news = self.news.clone();
        for finished in &self.pending {
            news.add(finished.changes.news.clone());
        }
        let notes = self.selection.all_notes();
        let context = self.context(&self.model, &self.editor.schema.layout.overview, &notes);
        match overview::refresh(&context, &news, is_first).await {
            Ok(draft) => {
                self.report.warnings.extend(draft.iter().flat_map(|draft| {
                    [draft.warnings.clone(), draft.migration_warnings()].concat()
                }));
                draft
            }
            Err(error) => {
                self.report.warnings.push(message!(
                    overview_not_refreshed,
                    "The overview was not refreshed: {error}",
                    error
                ));
                None
            }
        }
    }

    /// A model's work lands window by window, since it was paid for. `builtin`'s lands in groups, since the index
    /// and the log are written at each landing.
    pub(super) async fn commit_if_due(&mut self) -> Result<bool> {
        let group = if self.model.is_builtin() && !self.review {
            BUILTIN_GROUP
        } else {
            1
        };
        if self.pending.len() < group {
            Ok(true)
        } else {
            self.commit(None).await
        }
    }

    /// Commits what is staged, and says whether all of it landed. What no longer fits goes back in the queue.
    pub(super) async fn commit(&mut self, overview: Option<&Draft>) -> Result<bool> {
        let mut is_whole = true;
        let mut conflicts = 0;
        loop {
            if let Some(draft) = overview.filter(|_| is_whole) {
                overview::stage(&mut self.editor, draft);
                if self.model.usage().calls > 0 {
                    self.editor
                        .log("overview", "Overview", &[self.model.log_line()]);
                }
            }
            self.editor.tidy_merged();
            self.editor.changes.set_title(self.title());
            if let Some(last) = self
                .pending
                .last()
                .and_then(|finished| finished.reports.last())
            {
                self.tell(Step::Apply, &last.path, message!(saving, "Saving"));
            }
            match self.editor.commit().await {
                Ok(()) => break,
                Err(error) if error.code == ErrorCode::Conflict && conflicts < MAX_CONFLICTS => {
                    conflicts += 1
                }
                Err(error) if error.code == ErrorCode::Io => {
                    let found = self.editor.find_read_only().await;
                    if found.is_empty() || self.editor.read_only.len() > MAX_READ_ONLY {
                        return Err(error);
                    }
                    let warning = |path| {
                        message!(
                            read_only_left_alone,
                            "{path} is read-only, and was left as it is.",
                            path
                        )
                    };
                    self.report.warnings.extend(found.iter().map(warning));
                }
                Err(error) => return Err(error),
            }
            let another_ran = self.editor.reload().await?;
            for at in 0..self.pending.len() {
                if !self.pending[at].stage(&mut self.editor, another_ran) {
                    self.requeue_pending(at);
                    // The page that no longer fits may only have been renamed.
                    crate::select::follow_pages(&mut self.editor);
                    is_whole = false;
                    break;
                }
            }
        }
        let is_real = !self.editor.changes.is_dry_run();
        for Finished {
            members,
            model,
            changes,
            reports,
        } in std::mem::take(&mut self.pending)
        {
            self.news.add(changes.news);
            for (member, report) in members.iter().zip(reports) {
                self.titles.push(member.task.title().into());
                self.done(report);
            }
            if is_real {
                for model in members.iter().map(|member| &member.model).chain([&model]) {
                    model.forget().await;
                }
            }
        }
        if is_real && is_whole {
            self.model.forget().await;
        }
        Ok(is_whole)
    }

    pub(super) fn requeue_pending(&mut self, from: usize) {
        for member in self
            .pending
            .drain(from..)
            .flat_map(|finished| finished.members)
            .rev()
        {
            self.queue.push_front(member.item);
        }
    }

    /// What the history calls the batch so far.
    fn title(&self) -> Message {
        let staged = self
            .pending
            .iter()
            .flat_map(|finished| &finished.members)
            .map(|member| member.task.title());
        let titles: Vec<&str> = self
            .titles
            .iter()
            .map(String::as_str)
            .chain(staged)
            .collect();
        let sources = titles.len();
        match (&titles[..], self.retracts) {
            ([], _) => message!(title_tidy, "Tidy merged pages"),
            ([name], false) => message!(title_compile, "Compile {name}", name),
            ([name], true) => message!(title_retract, "Retract {name}", name),
            (_, false) => message!(title_compile_many, "Compile {sources} sources", sources),
            (_, true) => message!(title_retract_many, "Retract {sources} sources", sources),
        }
    }
}
