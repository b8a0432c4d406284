//! Works through a queue of sources, a window at a time. Each window lands whole, and a source that fails does not
//! stop the rest.

mod changes;
pub mod estimate;
mod landing;
mod merged;
mod pages;
mod planning;
mod window;

use std::collections::{BTreeMap, VecDeque};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::order;
use catena_store::change::claims::Claim;
use catena_store::host::{Host, Progress, Step};
use catena_store::memory::Memory;
use catena_store::model::{self, Model};
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use landing::Finished;
use planning::EarlyPlan;

use crate::context::CompileContext;
use crate::report::{CompileReport, SourceOutcome, SourceReport};
use crate::select::task::{SourceOptions, SourceTask};
use crate::select::{self, Item, Selection};
use crate::write::overview::News;
use crate::{code, retract, transcribe};

const MAX_CONFLICTS: usize = 8;

pub struct Batch<'a> {
    editor: Editor<'a>,
    host: &'a dyn Host,
    sources: &'a Sources<'a>,
    model: Model<'a>,
    judge: Option<ModelChoice>,
    pub review: bool,
    pub retracts: bool,
    /// The files that a retraction takes even if no page cites them.
    pub quoted: Vec<String>,
    /// The sources that may land only through a review.
    pub awaiting_review: Vec<String>,
    selection: Selection,
    queue: VecDeque<Item>,
    claim: Option<Claim>,
    /// By source.
    early_plans: BTreeMap<String, EarlyPlan<'a>>,
    pending: Vec<Finished<'a>>,
    /// What the windows that have landed mean for the overview.
    news: News,
    titles: Vec<String>,
    /// Files that were passed over without a report.
    unchanged: usize,
    provider_failures: usize,
    report: CompileReport,
}

impl<'a> Batch<'a> {
    pub fn new(
        editor: Editor<'a>,
        sources: &'a Sources<'a>,
        model: Model<'a>,
        selection: Selection,
    ) -> Self {
        Self {
            host: editor.host,
            judge: model::judge_of(&editor.session.settings.borrow()).cloned(),
            editor,
            sources,
            model,
            review: selection.review,
            retracts: false,
            quoted: Vec::new(),
            awaiting_review: Vec::new(),
            queue: selection.items.iter().cloned().collect(),
            selection,
            claim: None,
            early_plans: BTreeMap::new(),
            pending: Vec::new(),
            news: News::default(),
            titles: Vec::new(),
            unchanged: 0,
            provider_failures: 0,
            report: CompileReport::default(),
        }
    }

    pub async fn run(mut self) -> CompileReport {
        if let Err(error) = self.work_through().await {
            // What was finished before a wrong key or a cancellation still lands; after a failed write, nothing can.
            let can_land = !matches!(
                error.code,
                ErrorCode::Io | ErrorCode::Busy | ErrorCode::Conflict
            );
            if !can_land || self.commit(None).await.is_err() {
                self.requeue_pending(0);
            }
            let waiting: Vec<Item> = self.queue.drain(..).collect();
            for item in waiting {
                if self.task(&item).await.is_ok() {
                    self.report
                        .sources
                        .push(SourceReport::new(&item.path, SourceOutcome::Queued));
                }
            }
            self.report.error = Some(error);
        }
        if let Some(claim) = self.claim.take() {
            claim.release(self.host).await;
        }
        let mut places: BTreeMap<&str, usize> = BTreeMap::new();
        places.extend(
            self.selection
                .items
                .iter()
                .map(|item| item.path.as_str())
                .zip(0..),
        );
        order::sort_by_key(&mut self.report.sources, |report| {
            places.get(report.path.as_str()).copied().unwrap_or(0)
        });
        CompileReport {
            usage: self.model.total_usage(),
            changes: self.editor.finish(),
            ..self.report
        }
    }

    async fn work_through(&mut self) -> Result<()> {
        self.wait_for_turn().await?;
        let is_first = self.editor.catalog.records.is_empty();
        let merged = Vec::from_iter(self.editor.catalog.interleaved.iter().cloned());
        self.warn_of_merged_edits(&merged);
        self.prepare().await?;
        let mut conflicts = 0;
        while conflicts < MAX_CONFLICTS {
            let window = self.next_window().await?;
            let (is_last, read_only) = (window.is_empty(), self.editor.read_only.len());
            let landed = if is_last {
                let overview = self.overview(is_first).await;
                self.commit(overview.as_ref()).await?
            } else {
                self.compile_window(window).await?
            };
            if landed && is_last {
                self.rewrite_merged(merged).await?;
                return self.for_each_repository(code::stage_maps).await;
            }
            if let Some(claim) = &mut self.claim {
                claim.renew(self.host).await;
            }
            conflicts =
                if (landed && self.pending.is_empty()) || self.editor.read_only.len() > read_only {
                    0
                } else {
                    conflicts + usize::from(!landed)
                };
        }
        Err(Error::new(
            ErrorCode::Conflict,
            message!(
                wiki_kept_changing,
                "The wiki kept changing while this ran. Try again when nothing else is writing to it."
            ),
        ))
    }

    /// Waits until no other program is paying for one of these sources. A review is not waited for, since it may take days.
    async fn wait_for_turn(&mut self) -> Result<()> {
        let is_free = self.model.is_builtin() || self.queue.is_empty();
        if is_free || self.review || self.retracts || self.editor.changes.is_dry_run() {
            return Ok(());
        }
        let paths = self.queue.iter().map(|item| item.path.clone()).collect();
        self.claim = Some(Claim::take(self.host, paths).await?);
        self.editor.catch_up().await
    }

    /// Writes what the sources are read from: the copies of repositories, and the transcriptions of pictures.
    async fn prepare(&mut self) -> Result<()> {
        if !self.retracts {
            self.report.warnings.append(&mut self.selection.warnings);
            self.report
                .warnings
                .extend(Memory::of(&self.editor).overflow());
            let schema = &self.editor.schema;
            self.report
                .warnings
                .extend(schema.unread.iter().map(|line| schema.unread_warning(line)));
            self.for_each_repository(|editor, repository| repository.stage_copy(editor))
                .await?;
            self.report.warnings.extend(
                transcribe::run(&mut self.editor, self.sources, &self.model, &self.selection)
                    .await?,
            );
        }
        Ok(())
    }

    async fn for_each_repository(
        &mut self,
        stage: fn(&mut Editor, &code::Repository),
    ) -> Result<()> {
        for repository in self.selection.repositories.iter() {
            self.editor.changes.set_title(message!(
                title_compile,
                "Compile {name}",
                name = repository.name
            ));
            let stage = |editor: &mut Editor| {
                stage(editor, repository);
                Ok(())
            };
            self.editor.apply(stage).await?;
        }
        Ok(())
    }

    async fn task(&self, item: &Item) -> std::result::Result<SourceTask, SourceReport> {
        if self.retracts || code::is_gone(&self.editor, &item.path) {
            return retract::task(&self.editor, &item.path, self.quoted.contains(&item.path));
        }
        let source = match select::refusal(&self.editor, &item.path) {
            Some(error) => Err(error),
            None => self.sources.get(&item.path).await,
        };
        let options = SourceOptions {
            is_named: item.is_named,
            upgrade: self.selection.upgrade,
            topic: self.selection.topic.as_ref(),
        };
        match source {
            Ok(source) => {
                let task = SourceTask::compile(&self.editor, source, options)?;
                if self.review || !self.awaiting_review.contains(&item.path) {
                    return Ok(task);
                }
                let warning = message!(
                    held_for_review,
                    "Its review is still waiting. Decide that, or discard it."
                );
                Err(SourceReport {
                    warnings: vec![warning],
                    ..SourceReport::new(&item.path, SourceOutcome::Held)
                })
            }
            Err(error) => {
                let record = self.editor.catalog.record_of(&item.path);
                let again =
                    record.and_then(|record| SourceTask::retract_again(&self.editor, record));
                again.ok_or_else(|| SourceReport::unreadable(&self.editor, item, error))
            }
        }
    }

    fn context<'w>(
        &'w self,
        model: &'w Model<'w>,
        path: &'w str,
        notes: &'w [String],
    ) -> CompileContext<'w> {
        CompileContext {
            wiki: &self.editor,
            host: self.host,
            sources: self.sources,
            model,
            judge: self.judge.as_ref(),
            path,
            count: self.count(),
            notes,
        }
    }

    fn count(&self) -> (usize, usize) {
        (
            self.report.sources.len()
                + self
                    .pending
                    .iter()
                    .map(|finished| finished.members.len())
                    .sum::<usize>(),
            self.selection.items.len() - self.unchanged,
        )
    }

    fn tell(&self, step: Step, path: &str, message: Message) {
        let (done, total) = self.count();
        self.host.progress(&Progress {
            step,
            path: Some(path.into()),
            message,
            done,
            total,
        });
    }

    fn done(&mut self, report: SourceReport) {
        let path = report.path.clone();
        self.report.sources.push(report);
        self.tell(Step::Done, &path, message!(done, "Done"));
    }
}
