//! The steps with which a compile or a retraction starts. Each is a commit of its own, and none needs a model.

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;

use super::follow::Following;
use super::{deletions, moved_pages, privacy, quoted};
use crate::report::{SourceOutcome, SourceReport};

/// Commits what follows from changes that were made by hand, before any source is looked at for new text. Returns
/// warnings.
pub async fn catch_up(editor: &mut Editor<'_>, sources: &Sources<'_>) -> Result<Vec<Message>> {
    moved_pages::commit_page_moves(editor).await?;
    let warnings = editor.commit_merges().await?;
    deletions::commit_deletions(editor).await?;
    quoted::commit_quote_moves(editor, sources).await?;
    privacy::commit_privacy(editor, sources).await?;
    Ok(warnings)
}

/// Commits what the records have to follow. It reports each source that moved.
pub async fn follow_files(
    editor: &mut Editor<'_>,
    following: &Following,
) -> Result<Vec<SourceReport>> {
    let stage = |editor: &mut Editor| {
        if !following.changes.is_empty() {
            editor
                .changes
                .set_title(message!(follow_sources, "Follow the sources"));
        }
        following.stage(editor);
        Ok(())
    };
    editor.apply(stage).await?;
    let mut reports = Vec::new();
    for followed in following.changes.values() {
        let Some(old_path) = followed.old_path() else {
            continue;
        };
        let mut report = SourceReport::new(&followed.new.source, SourceOutcome::Renamed);
        report.page = Some(followed.new.page.clone());
        if !followed.new.is_active() {
            report.status = SourceOutcome::Retracted;
            report.warnings.push(message!(
                retracted_text_moved,
                "It has the text of {old_path}, which is retracted.",
                old_path
            ));
        }
        reports.push(report);
    }
    Ok(reports)
}
