//! Saves new material into the source folder, with its origin and date. It fetches only what was asked for, never
//! replaces a file, and saves nothing twice.

mod attachments;
mod chats;
pub(crate) mod feed;
pub(crate) mod hacker_news;
pub(crate) mod known;
mod mail;
pub mod note;
mod notion;
pub(crate) mod page;
pub(crate) mod source_folder;
mod text;
pub mod undo;
pub(crate) mod web;
mod x;

use catena_formats::bundle::{is_chat_export, is_posts_file, notion_id};
use catena_formats::format::Format;
use catena_formats::limits::{FILE_BYTES, named};
use catena_formats::mail::without_labels;
use catena_formats::zip::{Allowance, Archive};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::file_name;
use catena_store::change::report::Changed;
use catena_store::host::{Host, Progress, Step};
use catena_store::session::Session;
use catena_store::wiki::editor::Editor;
use serde::{Deserialize, Serialize};
use source_folder::SourceFolder;
use tsify::Tsify;
use web::{NamedBy, Web};

const DEFAULT_LIMIT: usize = 20;
pub(crate) const MAX_LIMIT: usize = 500;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct AddRequest {
    /// Addresses of pages, files or feeds; `hn:` with a thread's number or words to search for; paths for `Host::load`.
    pub inputs: Vec<String>,
    /// A text to save as a note.
    #[serde(default)]
    pub note: Option<text::NewNote>,
    /// The most entries of a feed, or threads of a search. By default 20.
    #[serde(default)]
    pub limit: Option<usize>,
    /// Fetches each feed entry's page, for feeds that carry only summaries.
    #[serde(default)]
    pub full: bool,
    /// In place of Hacker News's search API.
    #[serde(default)]
    pub hn_api: Option<String>,
    /// The Gmail labels whose messages are left out of a mailbox, or `none`.
    #[serde(default)]
    pub skip_labels: Vec<String>,
    /// Refuses addresses of this machine and its network, which only a person may name.
    #[serde(default)]
    pub public_only: bool,
    /// The addresses are a search's results, which may not lead to a private one in secret.
    #[serde(default)]
    pub from_search: bool,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct AddReport {
    /// The new sources.
    pub added: Vec<String>,
    /// The files that already hold what was asked for.
    pub duplicates: Vec<String>,
    pub warnings: Vec<Message>,
    /// The first input that failed. The others went on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "CoreError", optional)]
    pub error: Option<Error>,
    #[serde(flatten)]
    pub changes: Changed,
}

/// What every connector has at hand.
struct Adding<'a> {
    host: &'a dyn Host,
    request: &'a AddRequest,
    web: Web<'a>,
    shelf: SourceFolder<'a>,
}

pub async fn add(session: &Session, host: &dyn Host, request: AddRequest) -> Result<AddReport> {
    if request.note.is_none() && request.inputs.iter().all(|input| input.trim().is_empty()) {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                add_needs_input,
                "Name an address, a file, or hn: and words to search for."
            ),
        ));
    }
    let shelf = SourceFolder::new(
        Editor::open(
            session,
            host,
            message!(title_adding, "Add"),
            request.dry_run,
        )
        .await?,
    );
    let mut adding = Adding {
        host,
        request: &request,
        web: Web {
            host,
            named_by: match (request.public_only, request.from_search) {
                (true, _) => NamedBy::Agent,
                (_, true) => NamedBy::Search,
                _ => NamedBy::Person,
            },
        },
        shelf,
    };
    if let Some(note) = &request.note {
        text::add(&mut adding.shelf, note)?;
        adding.shelf.commit().await?;
    }
    let mut first_error = None;
    for (done, input) in request.inputs.iter().map(|input| input.trim()).enumerate() {
        let (path, total) = (Some(input.into()), request.inputs.len());
        host.progress(&Progress {
            step: Step::Read,
            path,
            message: message!(adding, "Adding"),
            done,
            total,
        });
        let taken = adding.take(input).await;
        // What was fetched before a failure is kept.
        let Err(error) = adding.shelf.commit().await.and(taken) else {
            continue;
        };
        let is_cancelled = error.code == ErrorCode::Cancelled;
        match first_error {
            None => first_error = Some(error),
            Some(_) => adding.shelf.warn(error.message),
        }
        if is_cancelled {
            break;
        }
    }
    Ok(AddReport {
        error: first_error,
        ..adding.shelf.finish().await?
    })
}

/// How many entries, threads or messages to take.
pub(crate) fn limit(wanted: Option<usize>) -> usize {
    wanted.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT)
}

impl Adding<'_> {
    async fn take(&mut self, input: &str) -> Result<()> {
        if let Some(wanted) = hacker_news::Wanted::parse(input) {
            return hacker_news::add(self, wanted).await;
        }
        if !input.contains("://") && !input.starts_with("www.") {
            return self
                .take_file(input)
                .await
                .map_err(|error| named(file_name(input), error));
        }
        page::add(self, &web::parse(input)?, None).await
    }

    fn limit(&self) -> usize {
        limit(self.request.limit)
    }

    async fn take_file(&mut self, path: &str) -> Result<()> {
        let path = path.trim_end_matches('/');
        if self.host.browse(path).await?.is_some() {
            return x::add_folder(self, path).await;
        }
        let bytes = self
            .host
            .load(path, FILE_BYTES)
            .await
            .map_err(|error| match error.code {
                ErrorCode::TooLarge => Error::new(
                    error.code,
                    message!(
                        split_or_unpack,
                        "{error} Split it; for an X archive, unpack it and add its folder.",
                        error
                    ),
                ),
                _ => error,
            })?;
        let missing = || {
            Error::new(
                ErrorCode::NotFound,
                message!(
                    no_file_to_add,
                    "There is no file {path}. A web address starts with https://.",
                    path
                ),
            )
        };
        let mut bytes = bytes.ok_or_else(missing)?;
        let format = Format::of_file(path, &bytes)?;
        if format == Format::Json && chats::add_file(self, &bytes).await? {
            return Ok(());
        }
        if format == Format::Mail && !self.request.skip_labels.is_empty() {
            bytes = without_labels(&bytes, &self.request.skip_labels)?;
        }
        if Format::sniff(&bytes).is_some_and(|(format, _)| format == Format::Zip) {
            let allowance = Allowance::default();
            let archive = Archive::open(&bytes, &allowance)?;
            let has = |is_sign: &dyn Fn(&str) -> bool| {
                archive.members.iter().any(|member| is_sign(&member.path))
            };
            if has(&is_posts_file) {
                return x::add_archive(self, &archive);
            }
            if !self.request.skip_labels.is_empty() && archive.members.iter().any(mail::is_mailbox)
            {
                return mail::add_archive(self, path, &archive).await;
            }
            if is_chat_export(&archive) {
                return chats::add_archive(self, &archive).await;
            }
            if has(&|path| notion_id(file_name(path)).is_some() || notion::is_part(path)) {
                return notion::add(self, &archive, &allowance).await;
            }
        }
        self.shelf
            .save_source(file_name(path), file_name(path), &bytes)
            .await?;
        if format == Format::Markdown {
            attachments::add_pictures(self, path, &bytes).await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
