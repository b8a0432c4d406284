//! The operations that need no model: setting a wiki up, and rebuilding its index.

use super::editor::Editor;
use crate::change::report::{Changed, WriteRequest};
use crate::error::Result;
use crate::host::Host;
use crate::session::Session;

/// Writes the schema, the index, the log and the overview, and leaves alone those that exist.
pub async fn init(session: &Session, host: &dyn Host, request: WriteRequest) -> Result<Changed> {
    let mut editor = Editor::open(session, host, "Set up the wiki", request.dry_run).await?;
    editor.set_up().await?;
    editor.stage_index();
    editor.commit().await?;
    Ok(editor.finish())
}

pub async fn rebuild_index(session: &Session, host: &dyn Host, request: WriteRequest) -> Result<Changed> {
    let mut editor = Editor::open(session, host, "Rebuild the index", request.dry_run).await?;
    let stage = |editor: &mut Editor| {
        editor.tidy_merged();
        editor.stage_index();
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}
