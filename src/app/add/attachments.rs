//! The pictures that a note embeds go with it, to the same place beside it.

use catena_formats::limits::IMAGE_BYTES;
use catena_formats::{Picture, image, markdown};
use catena_notes::charset;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::vault::file_name;
use catena_notes::wording::first_of;
use percent_encoding::percent_decode_str;

use super::Adding;

/// `note` is the path that the note was loaded from. Only pictures in its own folder, or below that, are taken.
pub async fn add_pictures(adding: &mut Adding<'_>, note: &str, bytes: &[u8]) -> Result<()> {
    let folder = &note[..note.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let mut missed: Vec<String> = Vec::new();
    for picture in markdown::read(&charset::decode(bytes, None)?).pictures {
        let Picture::Embed { target, .. } = picture else {
            continue;
        };
        if target.contains("://") || target.starts_with("data:") {
            continue;
        }
        let target = percent_decode_str(target.trim_start_matches("./")).decode_utf8_lossy();
        let is_below = target
            .split('/')
            .all(|name| !name.is_empty() && !name.starts_with('.') && !name.contains([':', '\\']));
        let loaded = if is_below {
            adding
                .host
                .load(&format!("{folder}{target}"), IMAGE_BYTES)
                .await
        } else {
            Ok(None)
        };
        let is_saved = match loaded {
            Ok(Some(bytes)) if image::check(&bytes).is_ok() => {
                adding.shelf.save_attachment(&target, &bytes).await?
            }
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            _ => false,
        };
        if !is_saved && !missed.iter().any(|name| *name == target) {
            missed.push(target.into());
        }
    }
    if !missed.is_empty() {
        let (name, pictures, names) = (
            file_name(note),
            counted(missed.len(), "picture"),
            first_of(&missed, 8),
        );
        adding.shelf.warn(message!(pictures_not_copied, "{name}: {pictures} could not be copied with it ({names}). Put each into the vault yourself.", name, pictures, names));
    }
    Ok(())
}
