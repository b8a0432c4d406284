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
pub mod select;
mod transcribe;
pub mod write;

use std::rc::Rc;

use batch::Batch;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::{Host, NoRequest};
use catena_store::model::{self, Model};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use report::{CompileReport, CompileRequest, RetractRequest};
use select::Selection;

pub async fn compile(
    session: &Session,
    host: &dyn Host,
    request: CompileRequest,
) -> Result<CompileReport> {
    let settings = session.settings.borrow().clone();
    let model = if request.upgrade {
        Model::language_model(host, &settings, "Upgrading drafts")?
    } else {
        Model::new(host, &settings, settings.model.as_ref())?
    };
    let sources = Sources::new(session, host);
    let editor = Editor::open(session, host, "Compile", request.dry_run).await?;
    crate::documents::index_compiled(&editor, host).await?;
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
        let _ = select::clear_queue(session, host, NoRequest {}).await;
    }
    for record in missing.iter().filter(|_| request.paths.is_empty()) {
        if !report
            .sources
            .iter()
            .any(|source| source.page.as_ref() == Some(&record.page))
        {
            report.warnings.push(
                format!(
                    "{} is missing. If it is gone for good, retract it.",
                    record.source
                )
                .into(),
            );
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
        return Err(Error::new(ErrorCode::Usage, "Name the sources to retract."));
    }
    let settings = session.settings.borrow().clone();
    let model = Model::new(
        host,
        &settings,
        Some(settings.model.as_ref().unwrap_or(&ModelChoice::BUILTIN)),
    )?;
    let sources = Sources::new(session, host);
    let editor = Editor::open(session, host, "Retract", request.dry_run).await?;
    let selection = Selection::to_retract(&editor, &sources, &request.paths).await;
    let mut batch = Batch::new(editor, &sources, model, selection);

    (batch.review, batch.retracts) = (request.review, true);
    Ok(batch.run().await)
}
