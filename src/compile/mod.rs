//! Compiling sources into pages, and taking them out again. The model proposes; only what passes `check` is written.
//!
//! `batch` runs the queue. For each source, `job` finds what changed, `plan` asks where it goes, and `pipeline` takes
//! it through `retraction`, `drafts` and `write` to an `outcome` that is staged.

mod batch;
mod builtin;
pub mod check;
pub mod decisions;
pub mod draft;
pub mod drafts;
mod edits;
pub mod estimate;
pub mod figures;
pub mod job;
pub mod judge;
mod outcome;
mod overview;
mod pipeline;
mod plan;
pub mod proposal;
pub mod quote;
pub mod report;
mod retraction;
pub mod review;
pub mod selection;
mod sheet;
pub mod status;
pub mod survey;
mod transcribe;
pub mod work;
pub mod write;

use std::rc::Rc;

use batch::Batch;
use job::Job;
use report::{CompileReport, CompileRequest, RetractRequest, SourceOutcome, SourceReport};
use selection::{Item, Selection};

use crate::api::NoRequest;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::{self, Model};
use crate::session::Session;
use crate::settings::ModelChoice;
use crate::source::Sources;
use crate::wiki::Wiki;
use crate::wiki::editor::Editor;

pub async fn compile(session: &Session, host: &dyn Host, request: CompileRequest) -> Result<CompileReport> {
    let settings = session.settings.borrow().clone();
    let model = if request.upgrade {
        Model::language_model(host, &settings, "Upgrading drafts")?
    } else {
        Model::new(host, &settings, settings.model.as_ref())?
    };
    let sources = Sources::new(session, host);
    let editor = Editor::open(session, host, "Compile", request.dry_run).await?;
    let mut selection = Selection::of(&editor, host, &sources, &request).await?;
    selection.upgrade &= !model.is_builtin();
    let is_queued = !request.dry_run && (selection.items.len() > 1 || request.resume);
    if is_queued {
        selection.save(host).await?;
    }
    model::prune_cache(host, false).await;
    let missing: Vec<_> = editor
        .catalog
        .missing(&editor.vault())
        .into_iter()
        .filter(|record| record.is_active())
        .map(Rc::clone)
        .collect();

    let mut batch = Batch::new(editor, &sources, model, selection);

    batch.review = request.review;
    let mut report = batch.run().await;
    if is_queued && report.error.is_none() {
        // A queue that stays behind has nothing left to do, and is never shown.
        let _ = selection::clear_queue(session, host, NoRequest {}).await;
    }
    for record in missing.iter().filter(|_| request.paths.is_empty()) {
        if !report.sources.iter().any(|source| source.page.as_ref() == Some(&record.page)) {
            report.warnings.push(format!("{} is missing. If it is gone for good, retract it.", record.source));
        }
    }
    Ok(report)
}

/// Without a model, sentences that rested on the sources are removed, and remaining quotes stand in as they are.
pub async fn retract(session: &Session, host: &dyn Host, request: RetractRequest) -> Result<CompileReport> {
    if request.paths.is_empty() {
        return Err(Error::new(ErrorCode::Usage, "Name the sources to retract."));
    }
    let settings = session.settings.borrow().clone();
    let model = Model::new(host, &settings, Some(settings.model.as_ref().unwrap_or(&ModelChoice::BUILTIN)))?;
    let sources = Sources::new(session, host);
    let editor = Editor::open(session, host, "Retract", request.dry_run).await?;
    let mut items: Vec<Item> = Vec::new();
    for path in request.paths.iter().map(|path| selection::tidy_path(&editor, path)) {
        let inside =
            editor.catalog.records.values().filter(|record| crate::wiki::schema::is_inside(&record.source, &path));
        let mut paths: Vec<String> = inside.map(|record| record.source.clone()).collect();
        if paths.is_empty() {
            // A source's page names it too, and so does the file that it was renamed to.
            let renamed = sources.get(&path).await.ok().map(|source| job::classify(&editor, &source));
            let renamed =
                renamed.filter(|(state, _)| *state == status::SourceState::Renamed).and_then(|(_, record)| record);
            paths.push(
                editor.catalog.records.get(&path).or(renamed.as_ref()).map_or(path, |record| record.source.clone()),
            );
        }
        paths.retain(|path| !items.iter().any(|item| item.path == *path));
        items.extend(paths.into_iter().map(|path| Item { path, is_named: true }));
    }
    let mut batch = Batch::new(editor, &sources, model, Selection { items, ..Selection::default() });

    (batch.review, batch.retracts) = (request.review, true);
    Ok(batch.run().await)
}

fn retraction_job(wiki: &Wiki, path: &str) -> std::result::Result<Job, SourceReport> {
    let Some(record) = wiki.catalog.record_of(path) else {
        // A saved answer can cite a source that was never compiled.
        let job = Job { path: path.into(), source: None, old: None, fresh: Vec::new(), starts_over: true, topic: None };
        let cites = |page: &String| {
            let text = wiki.text(page).unwrap_or_default();
            drafts::read_page(wiki, &job, page, &text).citations().any(|citation| job.loses(citation))
        };
        if !wiki.holds(path) && retraction::citing(wiki, &job).iter().any(cites) {
            return Ok(job);
        }
        let message =
            format!("{path} is not a compiled source, so there is nothing to retract. The status lists the sources.");
        return Err(SourceReport::failed(path, Error::new(ErrorCode::NotFound, message)));
    };
    let job = Job::retract(Rc::clone(record));
    if record.is_active() || retraction::has_leftovers(wiki, &job) {
        return Ok(job);
    }
    Err(SourceReport { page: Some(record.page.clone()), ..SourceReport::new(path, SourceOutcome::Retracted) })
}

#[cfg(test)]
mod tests;
