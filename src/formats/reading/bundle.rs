//! A zip archive as one source: each file that can be read, under its own name.

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::sentences::has_word;
use catena_notes::vault::file_name;
use catena_notes::wording::count;

use crate::chat;
use crate::document::Document;
use crate::format::{Format, extension};
use crate::limits::unreadable;
use crate::reading::Reading;
use crate::zip::{Archive, Member};

const CHAT_ACCOUNT: &str = "user.json users.json user_settings.json chat.html message_feedback.json model_comparisons.json \
    shared_conversations.json export_manifest.json memories.json";

/// Google's page about the export and its owner.
const TAKEOUT_ACCOUNT: &str = "Takeout/archive_browser.html";

pub(crate) async fn read(reading: Reading<'_>, archive: &Archive<'_>) -> Result<Document> {
    if archive
        .members
        .iter()
        .any(|member| is_posts_file(&member.path))
    {
        return Err(unreadable(message!(
            x_archive_private,
            "is an X archive, which also holds private messages. Give it to \"Add source\" or the add command, which take only your posts."
        )));
    }
    let paths: Vec<&str> = archive
        .members
        .iter()
        .map(|member| member.path.as_str())
        .collect();
    let is_notion_copy = notion_redundancy(&paths);
    // A chat export also holds its owner's account, and the conversations once more as a web page.
    let is_chats = is_chat_export(archive);
    let is_redundant = |path: &str| {
        is_notion_copy(path)
            || path == TAKEOUT_ACCOUNT
            || (is_chats && has_word(CHAT_ACCOUNT, file_name(path)))
    };
    let is_content =
        |member: &Member| !file_name(&member.path).starts_with('.') && !is_redundant(&member.path);
    let is_readable = |member: &Member| {
        is_content(member) && Format::of(&member.path).is_ok_and(|format| format != Format::Image)
    };
    archive.check_fits(&is_readable)?;

    let mut document = Document::default();
    for member in archive.members.iter().filter(|member| is_readable(member)) {
        // A large export comes as archives inside an archive, whose names say nothing.
        let is_part =
            extension(&member.path).as_deref() == Some("zip") && member.path.contains("Part-");
        let name = without_notion_id(file_name(&member.path));
        let label = if is_part {
            ""
        } else {
            name.trim_end_matches(".md").trim_end_matches(".html")
        };
        reading
            .include(&mut document, label, &member.path, &archive.expand(member)?)
            .await?;
        reading.services.checkpoint().await?;
    }
    let others: Vec<&Member> = archive
        .members
        .iter()
        .filter(|member| is_content(member) && !is_readable(member))
        .collect();
    if let Some(first) = others.first() {
        let (files, name) = (count(others.len(), "file"), file_name(&first.path));
        document
            .notes
            .push(format!("Not read: {files} in the archive, such as {name}. Unpack it to have pictures transcribed."));
    }
    Ok(document)
}

/// Whether an archive is what ChatGPT or Claude exports.
pub fn is_chat_export(archive: &Archive) -> bool {
    let has =
        |is_sign: &dyn Fn(&str) -> bool| archive.members.iter().any(|member| is_sign(&member.path));
    has(&chat::is_conversations_file) && has(&|path| has_word(CHAT_ACCOUNT, file_name(path)))
}

/// Where an X archive keeps its posts, in one file or several.
pub fn is_posts_file(path: &str) -> bool {
    let stem = file_name(path)
        .strip_suffix(".js")
        .map(|stem| stem.split("-part").next());
    matches!(stem.flatten(), Some("tweets" | "tweet")) && path.rsplit('/').nth(1) == Some("data")
}

/// Notion ends the name of every page and folder with its id: `Journal 152bb52ee2b580ba808bed6975159f7c.md`.
pub fn notion_id(name: &str) -> Option<&str> {
    let (_, last) = name.rsplit_once(' ')?;
    last.split(['.', '_'])
        .next()
        .filter(|id| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

pub fn without_notion_id(name: &str) -> String {
    match notion_id(name) {
        Some(id) => name
            .replace(&format!(" {id}_all"), "")
            .replace(&format!(" {id}"), ""),
        None => name.into(),
    }
}

/// Picks a Notion export's sitemap, and each view of a database that is also there in full. `paths` is sorted.
pub fn notion_redundancy<'a>(paths: &'a [&'a str]) -> impl Fn(&str) -> bool + 'a {
    let is_notion = paths
        .iter()
        .any(|path| notion_id(file_name(path)).is_some());
    move |path| {
        let has_full_copy = |stem: &str| {
            paths
                .binary_search(&format!("{stem}_all.csv").as_str())
                .is_ok()
        };
        is_notion
            && (file_name(path) == "index.html"
                || path.strip_suffix(".csv").is_some_and(has_full_copy))
    }
}
