//! The operations that need no model: setting a wiki up, and rebuilding its index.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_page::starter::{STARTERS, Starter, TEMPLATES};
use catena_store::change::report::{Changed, WriteRequest};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::editor::Editor;
use serde::Deserialize;
use tsify::Tsify;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct InitRequest {
    /// The schema's language, in place of that of the settings.
    pub language: Option<String>,
    /// A schema for one use: research, reading, project or codebase.
    pub template: Option<String>,
    pub dry_run: bool,
}

/// Writes the schema, the index, the log, the overview and the base, and leaves alone those that exist.
pub async fn init(session: &Session, host: &dyn Host, request: InitRequest) -> Result<Changed> {
    let starter = request
        .language
        .map(|tag| Starter::named(&tag).ok_or_else(|| no_starter(&tag)))
        .transpose()?;
    let template = request
        .template
        .as_deref()
        .map(template_named)
        .transpose()?;
    let mut editor = Editor::open(
        session,
        host,
        message!(title_set_up, "Set up the wiki"),
        request.dry_run,
    )
    .await?;
    editor.starter = starter.unwrap_or(editor.starter);
    editor.set_up().await?;
    if let Some(template) = template {
        editor.use_template(template)?;
    }
    editor.stage_index();
    editor.commit().await?;
    Ok(editor.finish())
}

pub async fn rebuild_index(
    session: &Session,
    host: &dyn Host,
    request: WriteRequest,
) -> Result<Changed> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_rebuild_index, "Rebuild the index"),
        request.dry_run,
    )
    .await?;
    let merges = editor.wrong_merges(host).await;
    let stage = |editor: &mut Editor| {
        editor.redo_merges(&merges);
        editor.tidy_merged();
        editor.stage_index();
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}

fn template_named(name: &str) -> Result<&'static str> {
    match TEMPLATES.iter().find(|(known, _)| *known == name) {
        Some((_, template)) => Ok(template),
        None => {
            let names = TEMPLATES.map(|(name, _)| name).join(", ");
            let message = message!(
                no_such_template,
                "There is no template called “{name}”. Choose one of {names}.",
                name = one_line(name),
                names
            );
            Err(Error::new(ErrorCode::Usage, message))
        }
    }
}

fn no_starter(tag: &str) -> Error {
    let codes = STARTERS.each_ref().map(|starter| starter.code).join(", ");
    let message = message!(
        no_such_starter,
        "There is no default schema in \"{tag}\". Choose one of {codes}, and then set `language` in the schema to any language.",
        tag = one_line(tag),
        codes
    );
    Error::new(ErrorCode::Usage, message)
}
