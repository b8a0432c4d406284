//! Which files are sources. Nothing else decides that, in Rust or in TypeScript.

use std::collections::BTreeSet;

use catena_formats::format::Format;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::paths::is_within;
use catena_page::names::is_conflicted_copy;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::Deserialize;
use tsify::Tsify;

use crate::code;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct SourceFilesRequest {
    /// Files or folders; by default, all that a compile looks at.
    #[serde(default)]
    pub paths: Vec<String>,
}

/// The files whose change would give a compile work, for a host that watches them. None of them is read.
pub async fn source_files(
    session: &Session,
    host: &dyn Host,
    request: SourceFilesRequest,
) -> Result<Vec<String>> {
    Ok(watched_files(
        &Wiki::open(session, host).await?,
        &request.paths,
    ))
}

/// The sources under these paths, with their pictures and the files of repositories. No paths mean all sources.
pub fn watched_files(wiki: &Wiki, paths: &[String]) -> Vec<String> {
    let repositories = code::in_vault(wiki);
    let is_watched = |file: &&str| match paths {
        [] => wiki.is_source(file) || repositories.values().any(|folder| is_within(file, folder)),
        paths => paths
            .iter()
            .any(|path| path.is_empty() || is_within(file, path)),
    };
    let vault = wiki.vault();
    let files = vault.paths().filter(is_watched);
    files
        .filter(|file| refusal(wiki, file).is_none() && !code::is_copy(wiki, file))
        .map(String::from)
        .collect()
}

/// Whatever is in the source folder, and the notes elsewhere that were compiled before. Sorted.
pub fn known_sources(wiki: &Wiki) -> BTreeSet<String> {
    let vault = wiki.vault();
    let compiled = wiki
        .catalog
        .records
        .values()
        .map(|record| record.source.as_str())
        .filter(|path| !is_within(path, &wiki.schema.layout.raw))
        .filter(|path| vault.contains(path) && wiki.catalog.has_record_of(path));
    vault
        .paths_under(&wiki.schema.layout.raw)
        .chain(compiled)
        .filter(|path| could_be_source(wiki, path, &wiki.schema.layout.raw))
        .map(String::from)
        .collect()
}

/// `folder` is the one being scanned. A repository in it is compiled whole, and not file by file.
pub(super) fn could_be_source(wiki: &Wiki, path: &str, folder: &str) -> bool {
    let is_aside = || {
        catena_formats::okf::is_aside(&wiki.vault(), path)
            || is_attachment(wiki, path)
            || code::root_of(wiki, path).is_some_and(|root| root.len() >= folder.len())
    };
    refusal(wiki, path).is_none() && (wiki.catalog.has_record_of(path) || !is_aside())
}

/// Whether a scan of folders passes a file over, because it is read as part of another source.
fn is_attachment(wiki: &Wiki, path: &str) -> bool {
    let vault = wiki.vault();
    // A browser saves a page's scripts, styles and pictures beside it.
    let of_saved_page = path.split_once("_files/").is_some_and(|(page, _)| {
        [".html", ".htm"]
            .iter()
            .any(|end| vault.contains(&format!("{page}{end}")))
    });
    let embeds = |note: &str| {
        let links = vault
            .text(note)
            .map(|text| catena_notes::markdown::parse(&text).links)
            .unwrap_or_default();
        wiki.is_source(note)
            && links
                .iter()
                .any(|link| link.embed && vault.resolve(&link.target, note) == Some(path))
    };
    let is_embedded = || {
        catena_store::sources::pictures::is_saved_picture(path)
            || vault.backlinks(path).into_iter().any(embeds)
    };
    of_saved_page || (Format::of(path) == Ok(Format::Image) && is_embedded())
}

/// Why a file is never a source, whatever it holds.
pub fn refusal(wiki: &Wiki, path: &str) -> Option<Error> {
    let layout = &wiki.schema.layout;
    let message = if wiki.holds(&format!("{path}/")) {
        let step = match layout.wiki.as_str() {
            "" => message!(
                move_or_ignore,
                "Move it to {raw}, or list its folder under ignore in {schema}.",
                raw = layout.raw,
                schema = layout.schema
            ),
            folder => message!(pick_note_outside, "Pick a note outside {folder}.", folder),
        };
        message!(
            wiki_is_no_source,
            "{path} is part of the wiki, and the wiki is never its own source. {step}",
            path,
            step
        )
    } else if is_conflicted_copy(path) {
        message!(
            conflicted_copy_is_no_source,
            "{path} is a sync conflict's copy. Merge it into the original, and compile that.",
            path
        )
    } else {
        return None;
    };
    Some(Error::new(ErrorCode::NotASource, message))
}
