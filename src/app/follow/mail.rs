//! Refreshes a mail folder: each new message is saved as it is.

use catena_formats::limits::{FILE_BYTES, check_size};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::MailFolder;
use catena_store::sources::HostServices;
use xxhash_rust::xxh3::xxh3_64;

use super::keeper::Keeper;
use crate::add::{MAX_LIMIT, limit};

const FOLDER: &str = "Mail";
/// Messages for one connection, which are all in memory at once.
const BATCH: usize = 25;

pub async fn refresh(keeper: &mut Keeper<'_>, folder: &MailFolder) -> Result<()> {
    let title = format!("{} of {}", folder.name, folder.user);
    keeper.title.clone_from(&title);
    let about = |error: Error| match error.code {
        ErrorCode::Cancelled | ErrorCode::Settings => error,
        code => Error::new(
            code,
            message!(about_file, "{name} {fault}", name = title, fault = error),
        ),
    };
    let listing = keeper.host.list_mail(folder).await.map_err(about)?;
    let mut uids = listing.uids;
    uids.sort_unstable();
    // The mark is the folder's validity and the last message that was dealt with.
    let mark = |uid: u32| format!("{}:{uid}", listing.validity);
    let last = keeper
        .record
        .mark
        .strip_prefix(&format!("{}:", listing.validity));
    match last.and_then(|uid| uid.parse::<u32>().ok()) {
        Some(last) => uids.retain(|uid| *uid > last),
        None => {
            let all = uids.len();
            let passed = uids
                .drain(..all.saturating_sub(limit(keeper.options.limit)))
                .next_back();
            keeper.record.mark = mark(passed.unwrap_or(0));
            keeper.warn_of_older(uids.len(), all);
        }
    }
    if uids.len() > MAX_LIMIT {
        keeper.shelf.warn(message!(
            followed_more_waiting,
            "{title}: {waiting} more are waiting. Refresh again to take them.",
            title,
            waiting = uids.len() - MAX_LIMIT
        ));
        uids.truncate(MAX_LIMIT);
    }

    for batch in uids.chunks(BATCH) {
        keeper.host.checkpoint().await?;
        let messages = keeper.host.read_mail(folder, batch, FILE_BYTES + 1).await;
        for (uid, bytes) in batch.iter().zip(messages.map_err(about)?) {
            if let Some(bytes) = bytes
                && let Err(error) = save(keeper, folder, &bytes).await
            {
                let message = format!("{title}: message {uid} was left out, because it {error}");
                keeper.go_on_after(match error.code {
                    ErrorCode::Unreadable | ErrorCode::TooLarge | ErrorCode::EmptySource => {
                        Error::new(error.code, message)
                    }
                    _ => error,
                })?;
            }
            keeper.record.mark = mark(*uid);
        }
    }
    Ok(())
}

async fn save(keeper: &mut Keeper<'_>, folder: &MailFolder, bytes: &[u8]) -> Result<()> {
    // By this a message is known after the server has numbered them afresh.
    let name = xxh3_64(bytes).to_string();
    if !keeper.has_seen(&name) && !keeper.shelf.has_file(bytes).await? {
        check_size(bytes.len(), FILE_BYTES, message!(limit_for_mail, "mail"))?;
        let document =
            catena_formats::read(&HostServices(keeper.host), "message.eml", bytes).await?;
        if document.blocks.is_empty() {
            return Err(Error::new(ErrorCode::EmptySource, "has no text."));
        }
        let subject = document.meta.title.unwrap_or_else(|| "No subject".into());
        let title = format!("{} {subject}", document.meta.published.unwrap_or_default());
        let path = keeper.shelf.reserve(&[FOLDER, &folder.name], &title, "eml");
        keeper.shelf.save_file_at(path, &folder.host, bytes).await?;
    }
    keeper.remember(&name, "");
    Ok(())
}
