//! Takes back the pictures and other files that `add` saved as bytes. One that is edited or in use is never deleted.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::change::history::Reversal;
use catena_store::sources::pictures::is_saved_picture;
use catena_store::wiki::editor::Editor;

/// Refuses if a source among `files` was edited or compiled since.
pub async fn check(editor: &Editor<'_>, title: &str, files: &[Reversal]) -> Result<()> {
    for file in files.iter().filter(|file| !is_saved_picture(&file.path)) {
        let why = match editor.host.read_one(&file.path).await? {
            Some(bytes) if !file.fits_bytes(&bytes) => {
                message!(
                    undo_add_edited,
                    "“{title}” was not undone, because {path} was edited since. Delete it yourself if you do not want it.",
                    title,
                    path = file.path
                )
            }
            Some(_) if is_compiled(editor, file) => {
                message!(
                    undo_add_compiled,
                    "“{title}” was not undone, because {path} is compiled. Undo that first, or retract the source.",
                    title,
                    path = file.path
                )
            }
            _ => continue,
        };
        return Err(Error::new(ErrorCode::Conflict, why));
    }
    Ok(())
}

/// Call this once the notes are staged as gone: a picture stays while another note shows it.
pub fn stage(editor: &mut Editor, files: &[Reversal]) {
    let is_shown =
        |path: &str| is_saved_picture(path) && !editor.vault().backlinks(path).is_empty();
    let unused = files
        .iter()
        .filter(|file| !is_shown(&file.path) && !is_compiled(editor, file))
        .cloned()
        .collect();
    editor.changes.delete_bytes(unused);
}

fn is_compiled(editor: &Editor, file: &Reversal) -> bool {
    editor
        .catalog
        .record_of(&file.path)
        .is_some_and(|record| record.is_active())
}
