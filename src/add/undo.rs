//! Takes back the pictures and other files that `add` saved as bytes. One that is edited or in use is never deleted.

use super::is_saved_picture;
use crate::change::history::Reversal;
use crate::error::{Error, ErrorCode, Result};
use crate::wiki::editor::Editor;

/// Refuses if a source among `files` was edited or compiled since.
pub async fn check(editor: &Editor<'_>, title: &str, files: &[Reversal]) -> Result<()> {
    for file in files.iter().filter(|file| !is_saved_picture(&file.path)) {
        let why = match read(editor, file).await? {
            Some(bytes) if !file.fits_bytes(&bytes) => "was edited since. Delete it yourself if you do not want it",
            Some(_) if is_compiled(editor, file) => "is compiled. Undo that first, or retract the source",
            _ => continue,
        };
        return Err(Error::new(ErrorCode::Conflict, format!("“{title}” was not undone, because {} {why}.", file.path)));
    }
    Ok(())
}

/// Call this once the notes are gone: a picture stays while another note shows it.
pub async fn remove(editor: &mut Editor<'_>, files: &[Reversal]) -> Result<()> {
    for file in files {
        let is_shown = is_saved_picture(&file.path) && !editor.vault().backlinks(&file.path).is_empty();
        let bytes = if is_shown || is_compiled(editor, file) { None } else { read(editor, file).await? };
        if let Some(bytes) = bytes.filter(|bytes| file.fits_bytes(bytes)) {
            editor.changes.write_bytes(&file.path, Some(&bytes), None).await?;
        }
    }
    Ok(())
}

fn is_compiled(editor: &Editor, file: &Reversal) -> bool {
    editor.catalog.record_of(&file.path).is_some_and(|record| record.is_active())
}

async fn read(editor: &Editor<'_>, file: &Reversal) -> Result<Option<Vec<u8>>> {
    Ok(editor.host.read(std::slice::from_ref(&file.path)).await?.pop().flatten())
}
