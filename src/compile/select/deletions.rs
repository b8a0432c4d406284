//! Puts on record what a person has deleted from a page, so that the overview and descriptions stop repeating it.

use catena_notes::error::Result;
use catena_notes::message;
use catena_store::wiki::editor::Editor;

pub async fn commit_deletions(editor: &mut Editor<'_>) -> Result<()> {
    if editor.catalog.with_deletions.is_empty() {
        return Ok(());
    }
    let stage = |editor: &mut Editor| {
        editor.record_deletions();
        if !editor.changes.is_empty() {
            let title = message!(title_follow_deletions, "Follow what you deleted");
            editor.changes.set_title(title);
        }
        Ok(())
    };
    editor.apply(stage).await
}
