//! Compiling sources into pages, and taking them out again. The model proposes; only what passes `check` is written.
//!
//! `batch` runs the queue. For each source, `job` finds what changed, `plan` asks where it goes, and `pipeline` takes
//! it through `retraction`, `drafts` and `write` to an `outcome` that is staged.

mod answers;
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
pub mod labels;
mod outcome;
mod overview;
mod picture;
mod pipeline;
mod plan;
pub mod proposal;
pub mod quote;
mod relinking;
pub mod report;
mod retraction;
pub mod review;
mod rewording;
pub mod selection;
mod sheet;
pub mod status;
pub mod survey;
mod transcribe;
mod transcript;
pub mod work;
pub mod write;

use std::rc::Rc;

use batch::Batch;

use report::{CompileReport, CompileRequest, RetractRequest};
use selection::Selection;

use crate::api::NoRequest;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::{self, Model};
use crate::session::Session;
use crate::settings::ModelChoice;
use crate::source::Sources;

use crate::wiki::editor::Editor;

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
    crate::search::documents::index_compiled(&editor, host).await?;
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
        if !report
            .sources
            .iter()
            .any(|source| source.page.as_ref() == Some(&record.page))
        {
            report.warnings.push(format!(
                "{} is missing. If it is gone for good, retract it.",
                record.source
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

#[cfg(test)]
mod tests;
