//! Works through a queue of sources. Several are planned at once, but they are written one after another, so no
//! page is duplicated or overwritten. Each lands whole, and one that fails does not stop the rest.

pub mod estimate;
mod landing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::order;
use catena_notes::search::terms;
use catena_store::host::proposal::Decision;
use catena_store::host::{Host, Progress, Step};
use catena_store::model::{self, Model};
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use futures_util::future::join_all;
use landing::Finished;

use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::plan::{self, Plan};
use crate::report::{CompileReport, SourceOutcome, SourceReport};
use crate::select::task::{SourceOptions, SourceTask};
use crate::select::{self, Item, Selection};
use crate::write::drafts::existing_page;
use crate::write::outcome::SourceChanges;
use crate::write::pipeline;
use crate::{code, retract, review, transcribe};

const MAX_CONFLICTS: usize = 8;
/// A provider that fails this often in a row is down.
const MAX_PROVIDER_FAILURES: usize = 3;

pub struct Batch<'a> {
    editor: Editor<'a>,
    host: &'a dyn Host,
    sources: &'a Sources<'a>,
    model: Model<'a>,
    judge: Option<ModelChoice>,
    pub review: bool,
    pub retracts: bool,
    selection: Selection,
    queue: VecDeque<Item>,

    pending: Vec<Finished<'a>>,
    /// Quotes of the sources that have landed, for the overview.
    news: Vec<Vec<Quote>>,
    titles: Vec<String>,
    /// Files that were passed over without a report.
    unchanged: usize,
    provider_failures: usize,
    report: CompileReport,
}

struct Started<'a> {
    item: Item,
    task: SourceTask,
    model: Model<'a>,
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
            review: false,
            retracts: false,
            queue: selection.items.iter().cloned().collect(),
            selection,
            pending: Vec::new(),
            news: Vec::new(),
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
        let is_first = self.editor.catalog.records.is_empty();
        self.prepare().await?;
        let mut conflicts = 0;
        while conflicts < MAX_CONFLICTS {
            let wave = self.next_wave().await?;
            let is_last = wave.is_empty();
            let landed = if is_last {
                let overview = self.overview(is_first).await;
                self.commit(overview.as_ref()).await?
            } else {
                self.compile_wave(wave).await?
            };
            if landed && is_last {
                return self.for_each_repository(code::stage_maps).await;
            }
            conflicts = if landed && self.pending.is_empty() {
                0
            } else {
                conflicts + usize::from(!landed)
            };
        }
        Err(Error::new(
            ErrorCode::Conflict,
            "The wiki kept changing while this ran. Try again when nothing else is writing to it.",
        ))
    }

    /// Writes what the sources are read from: the copies of repositories, and the transcriptions of pictures.
    async fn prepare(&mut self) -> Result<()> {
        if !self.retracts {
            self.report.warnings.append(&mut self.selection.warnings);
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
            self.editor
                .changes
                .set_title(format!("Compile {}", repository.name));
            let stage = |editor: &mut Editor| {
                stage(editor, repository);
                Ok(())
            };
            self.editor.apply(stage).await?;
        }
        Ok(())
    }

    /// The next sources that have work to do. They stay in the queue until they are finished.
    async fn next_wave(&mut self) -> Result<Vec<Started<'a>>> {
        let size = if self.review {
            1
        } else {
            self.model.concurrency
        };
        let mut wave: Vec<Started> = Vec::new();
        while let Some(item) = self
            .queue
            .get(wave.len())
            .filter(|_| wave.len() < size)
            .cloned()
        {
            self.host.checkpoint().await?;
            self.tell(Step::Read, &item.path, "Reading");
            match self.task(&item).await {
                Ok(task) if wave.iter().any(|started| started.task.overlaps(&task)) => break,
                Ok(task) => {
                    wave.push(Started {
                        item,
                        task,
                        model: self.model.fork(),
                    });
                }
                Err(report) => {
                    self.queue.remove(wave.len());
                    if item.is_named || report.status != SourceOutcome::Unchanged {
                        self.done(report);
                    } else {
                        self.unchanged += 1;
                    }
                }
            }
        }
        Ok(wave)
    }

    async fn task(&self, item: &Item) -> std::result::Result<SourceTask, SourceReport> {
        if self.retracts || code::is_gone(&self.editor, &item.path) {
            return retract::task(&self.editor, &item.path);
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
            Ok(source) => SourceTask::compile(&self.editor, source, options),
            Err(error) => {
                let record = self.editor.catalog.record_of(&item.path);
                let again =
                    record.and_then(|record| SourceTask::retract_again(&self.editor, record));
                again.ok_or_else(|| SourceReport::unreadable(&self.editor, item, error))
            }
        }
    }

    /// Says whether it went through without a conflict that put sources back in the queue.
    async fn compile_wave(&mut self, mut wave: Vec<Started<'a>>) -> Result<bool> {
        if !self.land_if_due().await? {
            return Ok(false);
        }
        let alone = wave.len() == 1;
        wave.iter_mut()
            .filter(|_| !alone)
            .for_each(|started| started.model.concurrency = 1);
        let plans = join_all(wave.iter().map(|started| self.plan(started, &[]))).await;
        let mut created: BTreeSet<String> = BTreeSet::new();
        for (mut started, mut plan) in wave.into_iter().zip(plans) {
            if !self.land_if_due().await? {
                return Ok(false);
            }
            started.model.concurrency = self.model.concurrency;
            if plan
                .as_ref()
                .is_ok_and(|plan| self.might_duplicate(plan, &created))
            {
                plan = self.plan(&started, &[]).await;
            }
            let outcome = match plan {
                Ok(plan) => self.outcome(&started, plan).await,
                Err(error) => Err(error),
            };
            match outcome {
                Ok(Some(outcome)) => {
                    created.extend(
                        outcome
                            .drafts
                            .iter()
                            .filter(|draft| draft.base.is_none())
                            .flat_map(|draft| terms(&draft.title)),
                    );
                    self.provider_failures = 0;
                    if !outcome.fits(&self.editor, &started.task, false) {
                        return self.commit(None).await.map(|_| false);
                    }
                    let report = outcome.stage(&mut self.editor, &started.task, &started.model);
                    self.pending.push(Finished {
                        started,
                        outcome,
                        report,
                    });
                }
                Ok(None) => self.done(SourceReport::new(
                    &started.item.path,
                    SourceOutcome::Rejected,
                )),
                Err(error) => self.fail(&started, error).await?,
            }
            self.queue.pop_front();
        }
        Ok(true)
    }

    /// Whether a plan that was made at the same time as others starts a page much like one that they started.
    fn might_duplicate(&self, plan: &Plan, created: &BTreeSet<String>) -> bool {
        let new = plan
            .subjects
            .iter()
            .filter(|subject| existing_page(&self.editor, subject).is_none());
        new.flat_map(|subject| subject.aliases.iter().chain([&subject.name]))
            .flat_map(|name| terms(name))
            .any(|term| term.len() > 3 && created.contains(&term))
    }

    async fn plan(&self, started: &Started<'_>, notes: &[String]) -> Result<Plan> {
        let Some(source) = &started.task.source else {
            return Ok(Plan::default());
        };
        plan::plan(
            &self.context(&started.model, &started.item.path, notes),
            source,
            &started.task.fresh,
        )
        .await
    }

    /// `None` if a person rejects it.
    async fn outcome(
        &self,
        started: &Started<'_>,
        mut plan: Plan,
    ) -> Result<Option<SourceChanges>> {
        let mut notes = Vec::new();
        loop {
            let context = self.context(&started.model, &started.item.path, &notes);
            let mut outcome = pipeline::outcome(&context, &started.task, &plan).await?;
            let proposal = self
                .review
                .then(|| review::proposal(&self.editor, &started.task, &outcome));
            let Some(proposal) = proposal
                .filter(|proposal| !proposal.pages.is_empty() || !started.task.fresh.is_empty())
            else {
                return Ok(Some(outcome));
            };
            context.report(Step::Review, "Waiting for your review");
            match self.host.review(&proposal).await? {
                Decision::Accept { declined } => {
                    review::decline(&mut outcome, &declined);
                    return Ok(Some(outcome));
                }
                Decision::Reject => return Ok(None),
                Decision::Retry { note } => {
                    notes.push(catena_notes::markdown::escape::one_line(&note))
                }
            }
            plan = self.plan(started, &notes).await?;
        }
    }

    /// Reports a failure that is the source's own, and passes on one that would meet every other source too.
    async fn fail(&mut self, started: &Started<'_>, error: Error) -> Result<()> {
        self.provider_failures = if error.code == ErrorCode::Provider {
            self.provider_failures + 1
        } else {
            0
        };
        let is_own = model::is_bad_reply(&error)
            || matches!(error.code, ErrorCode::Unreadable | ErrorCode::Provider);
        if !is_own || self.provider_failures == MAX_PROVIDER_FAILURES {
            return Err(error);
        }
        if model::is_bad_reply(&error) {
            started.model.forget().await;
        }
        self.done(SourceReport::failed(&started.item.path, error));
        Ok(())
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
            self.report.sources.len() + self.pending.len(),
            self.selection.items.len() - self.unchanged,
        )
    }

    fn tell(&self, step: Step, path: &str, message: &str) {
        let (done, total) = self.count();
        self.host.progress(&Progress {
            step,
            path: Some(path.into()),
            message: message.into(),
            done,
            total,
        });
    }

    fn done(&mut self, report: SourceReport) {
        let path = report.path.clone();
        self.report.sources.push(report);
        self.tell(Step::Done, &path, "Done");
    }
}
