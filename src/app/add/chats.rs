//! An export of ChatGPT or Claude: a file for each conversation, and nothing of the account.

use catena_formats::chat::{Conversation, is_conversations_file};
use catena_formats::limits::damaged;
use catena_formats::zip::Archive;
use catena_notes::charset;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::counted;
use serde_json::Value;

use super::Adding;

pub async fn add_archive(adding: &mut Adding<'_>, archive: &Archive<'_>) -> Result<()> {
    for member in archive
        .members
        .iter()
        .filter(|member| is_conversations_file(&member.path))
    {
        if !add_file(adding, &archive.expand(member)?).await? {
            return Err(damaged());
        }
    }
    Ok(())
}

/// Says whether the file is a list of conversations.
pub async fn add_file(adding: &mut Adding<'_>, bytes: &[u8]) -> Result<bool> {
    let Ok(Value::Array(all)) = serde_json::from_str(&charset::decode(bytes, None)?) else {
        return Ok(false);
    };
    let Some(conversations) = all
        .iter()
        .map(Conversation::parse)
        .collect::<Option<Vec<_>>>()
    else {
        return Ok(false);
    };
    let mut empty = 0;
    for (json, conversation) in all.iter().zip(conversations) {
        let bytes = format!("{json:#}\n").into_bytes();
        if conversation.is_empty() {
            empty += 1;
        } else if !adding.shelf.has_file(&bytes).await? {
            let title = conversation.meta.title.as_deref().unwrap_or("Conversation");
            let path = adding
                .shelf
                .reserve(&[conversation.assistant], title, "json");
            let origin = conversation
                .meta
                .url
                .as_deref()
                .unwrap_or(conversation.assistant);
            adding.shelf.save_file_at(path, origin, &bytes).await?;
        }
        adding.host.checkpoint().await?;
    }
    if empty > 0 {
        adding.shelf.warn(message!(
            chats_without_text,
            "{conversations} without text stayed in the export.",
            conversations = counted(empty, "conversation")
        ));
    }
    Ok(!all.is_empty())
}
