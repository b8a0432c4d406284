//! Compiles sources into pages, and takes them out again. Each step is a folder: `select`, `transcribe`, `plan`, `write`,
//! `review` and `retract`. `batch` runs them over a queue.
//!
//! It must never write a model's text that has not passed [`evidence`].

pub mod batch;
pub mod code;
pub mod context;
pub mod documents;
pub mod evidence;
mod plan;
pub mod report;
mod retract;
pub mod review;
pub mod revise;
pub mod select;
pub mod status;
mod transcribe;
pub mod write;

use std::rc::Rc;

use batch::Batch;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::{Host, NoRequest};
use catena_store::model::{self, Model};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use report::{CompileReport, CompileRequest, RetractRequest};
use select::Selection;
use select::waiting::WaitingReview;

pub async fn compile(
    session: &Session,
    host: &dyn Host,
    request: CompileRequest,
) -> Result<CompileReport> {
    let settings = session.settings.borrow().clone();
    let model = if request.upgrade {
        Model::language_model(
            host,
            &settings,
            message!(work_upgrading, "Upgrading drafts"),
        )
        .await?
    } else {
        Model::new(host, &settings, settings.model.as_ref()).await?
    };
    let sources = Sources::new(session, host);
    let mut editor = Editor::open(
        session,
        host,
        message!(title_compiling, "Compile"),
        request.dry_run,
    )
    .await?;
    crate::documents::index_compiled(&editor, host).await?;
    let mut selection = Selection::of(&editor, host, &sources, &request).await?;
    selection.upgrade &= !model.is_builtin();
    selection.review |= request.review;
    let is_queued = !request.dry_run && (selection.items.len() > 1 || request.resume);
    let warnings = select::catch_up(&mut editor, &sources).await?;
    let following = selection.narrow(&editor, host, &sources).await?;
    let moved = select::follow_files(&mut editor, &following).await?;
    if is_queued {
        selection.holder = Some(host.holder());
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
    batch.awaiting_review = WaitingReview::sources(host).await?;
    let mut report = batch.run().await;
    report.warnings.splice(..0, warnings);
    report.add_moves(moved);
    if is_queued && report.error.is_none() {
        // A queue that stays behind has nothing left to do, and is never shown.
        let _ = select::clear_queue(session, host, NoRequest {}).await;
    } else if is_queued {
        // Where this fails, the batch counts as stopped once this program has ended.
        let _ = Selection::leave(host).await;
    }
    for record in missing.iter().filter(|_| request.paths.is_empty()) {
        // The note of a module that is gone has just been retracted.
        if !report
            .sources
            .iter()
            .any(|source| source.path == record.source)
        {
            report.warnings.push(catena_notes::message!(
                source_missing,
                "{path} is missing. If it is gone for good, retract it.",
                path = record.source
            ));
        }
    }
    Ok(report)
}

/// Without a model, sentences that rested on the sources are removed, and remaining quotes stand in as they are.
pub async fn retract(
    session: &Session,
    host: &dyn Host,
    request: RetractRequest,
) -> Result<CompileReport> {
    if request.paths.is_empty() {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(name_sources_to_retract, "Name the sources to retract."),
        ));
    }
    let settings = session.settings.borrow().clone();
    let model = Model::new(
        host,
        &settings,
        Some(settings.model.as_ref().unwrap_or(&ModelChoice::BUILTIN)),
    )
    .await?;
    let sources = Sources::new(session, host);
    let mut editor = Editor::open(
        session,
        host,
        message!(title_retracting, "Retract"),
        request.dry_run,
    )
    .await?;
    let warnings = select::catch_up(&mut editor, &sources).await?;
    let (selection, following) =
        Selection::to_retract(&editor, host, &sources, &request.paths).await?;
    select::follow_files(&mut editor, &following).await?;
    let mut batch = Batch::new(editor, &sources, model, selection);

    (batch.review, batch.retracts) = (request.review, true);
    batch.quoted = request.quoted;
    let mut report = batch.run().await;
    report.warnings.splice(..0, warnings);
    let retracted = report
        .sources
        .iter()
        .filter(|source| source.status == report::SourceOutcome::Retracted);
    let retracted: Vec<&str> = retracted.map(|source| source.path.as_str()).collect();
    if !request.dry_run && !retracted.is_empty() {
        // A reply does not say which sources it was written from, so none is kept.
        model::prune_cache(host, true).await;
        for path in retracted {
            catena_store::sources::forget_extracted(host, path).await;
        }
        catena_store::session::refresh::drop_earlier_text(session, host).await;
    }
    Ok(report)
}
