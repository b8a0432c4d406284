//! Lets questions repair what compiling dropped: a passage that an answer needed is offered to the page it belongs on.

use catena_compile::context::CompileContext;
use catena_compile::revise;
use catena_compile::write::draft::Draft;
use catena_compile::write::write;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::message::Message;
use catena_store::host::Host;
use catena_store::model::{Model, judge_of};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use catena_store::wiki::catalog::title_of;
use catena_store::wiki::editor::Editor;
use serde::Deserialize;
use tsify::Tsify;

use super::report::{Arm, SavedReport};
use super::scope::Scope;

#[derive(Debug, Deserialize, Tsify)]
pub struct AddPassagesRequest {
    pub page: String,
    pub source: String,
    pub quotes: Vec<String>,
    #[serde(default)]
    pub dry_run: bool,
}

/// Has the compiling model weave passages of a compiled source into a page, as a compile would have.
pub async fn add_passages(
    session: &Session,
    host: &dyn Host,
    request: AddPassagesRequest,
) -> Result<SavedReport> {
    let AddPassagesRequest {
        page: path,
        source,
        quotes,
        dry_run,
    } = request;
    let settings = session.settings.borrow().clone();
    let model = Model::new(
        host,
        &settings,
        Some(settings.model.as_ref().unwrap_or(&ModelChoice::BUILTIN)),
    )
    .await?;
    let mut editor = Editor::open(session, host, "", dry_run).await?;
    let title = title_of(&path, &editor.schema).to_owned();
    editor.changes.set_title(message!(
        title_add_passages,
        "Add passages to {title}",
        title
    ));
    let gone = |what: Message| {
        Error::new(
            ErrorCode::NotFound,
            message!(ask_again, "{what} Ask the question again.", what),
        )
    };
    let page = editor
        .page(&path)
        .filter(|page| editor.can_cite(&path) && page.read_only.is_none());
    let page = page.ok_or_else(|| {
        gone(message!(
            page_not_writable,
            "{path} is not a page that can be written.",
            path
        ))
    })?;
    let mut drafts = vec![Draft::of_page(&editor, &path, page)];

    let scope = Scope::new(&editor, host, Arm::Both);
    let read = scope.source(&source).await?;
    for words in &quotes {
        let quote = scope
            .quote(&read, words)
            .filter(|_| editor.catalog.record_of(&source).is_some());
        drafts[0].offer([quote.ok_or_else(|| {
            gone(message!(
                passage_gone,
                "{source} is not compiled, or no longer has that passage.",
                source
            ))
        })?]);
    }
    let judge = judge_of(&settings);
    let context = CompileContext {
        wiki: &editor,
        host,
        sources: &scope.sources,
        model: &model,
        judge,
        path: &source,
        count: (0, 1),
        notes: &[],
    };
    write(&context, &mut drafts, |_| true).await?;
    let mut warnings = std::mem::take(&mut drafts[0].warnings);
    warnings.extend(drafts[0].migration_warnings());

    if drafts[0].is_changed() {
        let stage = |editor: &mut Editor| {
            revise::stage(editor, &drafts)?;
            editor.log(
                "query",
                &format!("Added to {title}"),
                &[format!("Source: {}", escape(&source))],
            );
            Ok(())
        };
        editor.apply(stage).await?;
    } else {
        warnings
            .push(message!(nothing_added, "Nothing was added to {title}: it says this already, or the model found no place for it.", title));
    }
    if !dry_run {
        model.forget().await;
    }
    Ok(SavedReport {
        page: path,
        changes: editor.finish(),
        warnings,
        usage: model.usage(),
    })
}
