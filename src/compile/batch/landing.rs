//! Commits a batch's finished sources, the last of them with the overview. One that no longer fits the wiki goes back
//! in the queue.

use catena_notes::error::{ErrorCode, Result};
use catena_notes::message;
use catena_store::host::Step;

use super::{Batch, MAX_CONFLICTS, Started};
use crate::evidence::check::Warnings;
use crate::evidence::quote::Quote;
use crate::report::SourceReport;
use crate::write::draft::Draft;
use crate::write::outcome::SourceChanges;
use crate::write::overview;

/// A source that is staged, and not yet committed.
pub(super) struct Finished<'a> {
    pub started: Started<'a>,
    pub outcome: SourceChanges,
    pub report: SourceReport,
}

impl Batch<'_> {
    pub(super) async fn overview(&mut self, is_first: bool) -> Option<Draft> {
        let staged = self
            .pending
            .iter()
            .filter_map(|finished| finished.outcome.for_overview.clone());
        let news: Vec<Vec<Quote>> = self.news.iter().cloned().chain(staged).collect();
        let mut warnings = Warnings::default();
        let context = self.context(&self.model, &self.editor.schema.layout.overview, &[]);
        let draft = overview::refresh(&context, &news, is_first, &mut warnings).await;
        self.report.warnings.extend(
            warnings
                .warnings
                .iter()
                .map(|warning| message!(about_overview, "Overview: {warning}", warning)),
        );
        draft.unwrap_or_else(|error| {
            self.report
                .warnings
                .push(format!("The overview was not refreshed: {error}").into());
            None
        })
    }

    /// A model's work lands source by source, since it was paid for. `builtin`'s lands in groups, since the index
    /// and the log are written at each landing.
    pub(super) async fn land_if_due(&mut self) -> Result<bool> {
        let group = if self.model.is_builtin() && !self.review {
            (self.selection.items.len() / 4).max(25)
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
            if let Some(last) = self.pending.last() {
                self.tell(Step::Apply, &last.report.path, "Saving");
            }
            match self.editor.commit().await {
                Ok(()) => break,
                Err(error) if error.code == ErrorCode::Conflict && conflicts < MAX_CONFLICTS => {
                    conflicts += 1
                }
                Err(error) => return Err(error),
            }
            let another_ran = self.editor.reload().await?;
            for at in 0..self.pending.len() {
                let Finished {
                    started,
                    outcome,
                    report,
                } = &mut self.pending[at];
                if !outcome.fits(&self.editor, &started.task, another_ran) {
                    self.requeue_pending(at);
                    // The page that no longer fits may only have been renamed.
                    crate::select::follow_pages(&mut self.editor);
                    is_whole = false;
                    break;
                }
                *report = outcome.stage(&mut self.editor, &started.task, &started.model);
            }
        }
        let is_real = !self.editor.changes.is_dry_run();
        for Finished {
            started,
            outcome,
            report,
        } in std::mem::take(&mut self.pending)
        {
            self.news.extend(outcome.for_overview);
            self.titles.push(started.task.title().into());
            self.done(report);
            if is_real {
                started.model.forget().await;
            }
        }
        if is_real && is_whole {
            self.model.forget().await;
        }
        Ok(is_whole)
    }

    pub(super) fn requeue_pending(&mut self, from: usize) {
        for finished in self.pending.drain(from..).rev() {
            self.queue.push_front(finished.started.item);
        }
    }

    /// What the history calls the batch so far.
    fn title(&self) -> String {
        let staged = self
            .pending
            .iter()
            .map(|finished| finished.started.task.title());
        let titles: Vec<&str> = self
            .titles
            .iter()
            .map(String::as_str)
            .chain(staged)
            .collect();
        let verb = if self.retracts { "Retract" } else { "Compile" };
        match titles[..] {
            [] => "Tidy merged pages".into(),
            [title] => format!("{verb} {title}"),
            _ => format!("{verb} {} sources", titles.len()),
        }
    }
}
