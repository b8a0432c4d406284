//! An archive of mailboxes, as Google Takeout gives it, once its owner has said which labels to leave out.

use catena_formats::format::Format;
use catena_formats::mail::without_labels;
use catena_formats::zip::{Archive, Member};
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::vault::file_name;

use super::Adding;

pub fn is_mailbox(member: &Member) -> bool {
    Format::of(&member.path) == Ok(Format::Mail) && !member.path.ends_with(".eml")
}

/// Saves them as one mailbox. `path` is the archive's.
pub async fn add_archive(adding: &mut Adding<'_>, path: &str, archive: &Archive<'_>) -> Result<()> {
    let mut all = Vec::new();
    for member in archive.members.iter().filter(|member| is_mailbox(member)) {
        all.extend(archive.expand(member)?);
        all.push(b'\n');
    }
    let kept = without_labels(&all, &adding.request.skip_labels)?;
    let name = file_name(path);
    let mailbox = format!("{}.mbox", name.trim_end_matches(".zip"));
    adding.shelf.save_source(&mailbox, name, &kept).await?;
    if !archive.members.iter().all(is_mailbox) {
        adding.shelf.warn(message!(
            only_mail_taken,
            "Only the mail was taken from {name}. Unpack it to add its other files.",
            name
        ));
    }
    Ok(())
}
