//! The pictures that exported pages show.

use std::collections::BTreeSet;

use catena_notes::markdown;
use catena_page::{Role, placed};
use catena_store::host::Host;
use catena_store::wiki::Wiki;
use data_encoding::BASE64;

use super::Contents;

/// The media type of a picture that browsers show.
pub fn media_type(path: &str) -> Option<String> {
    let extension = path.rsplit_once('.')?.1.to_lowercase();
    match extension.as_str() {
        "jpg" => Some("image/jpeg".into()),
        "svg" => Some("image/svg+xml".into()),
        "png" | "jpeg" | "gif" | "webp" | "avif" | "bmp" => Some(format!("image/{extension}")),
        _ => None,
    }
}

/// The embedded pictures that may leave the vault: those in the exported folder, those that the compiler copied as it
/// would a quote, and any other only where the sources were asked for.
pub fn shown(wiki: &Wiki, contents: &Contents) -> BTreeSet<String> {
    let vault = wiki.vault();
    let mut pictures = BTreeSet::new();
    for path in &contents.pages {
        let Some(text) = vault.text(path).filter(|text| text.contains("![")) else {
            continue;
        };
        let embedded = |markdown: &str| -> Vec<&str> {
            let parsed = markdown::parse(markdown);
            let comments = super::portable::comments(markdown, &parsed);
            let is_shown = |link: &&markdown::Link| {
                link.embed
                    && !comments
                        .iter()
                        .any(|range| range.contains(&link.range.start))
            };
            let files = parsed
                .links
                .iter()
                .filter(is_shown)
                .filter_map(|link| catena_formats::okf::resolve(&vault, &link.target, path));
            files.filter(|file| media_type(file).is_some()).collect()
        };
        let page = wiki.page(path).unwrap_or_default();
        let excerpts = placed(&page.blocks)
            .into_iter()
            .filter(|at| at.role == Role::Excerpt && !at.claim.is_persons());
        let copied: Vec<&str> = excerpts.flat_map(|at| embedded(&at.claim.text)).collect();
        let may_leave = |file: &&str| {
            copied.contains(file) || contents.has_file(file) || contents.takes(wiki, file, false)
        };
        pictures.extend(
            embedded(&text)
                .into_iter()
                .filter(may_leave)
                .map(String::from),
        );
    }
    pictures
}

/// A picture as a `data:` address, unless it cannot be read.
pub async fn inlined(host: &dyn Host, path: &str) -> Option<String> {
    let bytes = host.read_one(path).await.ok()??;
    Some(format!(
        "data:{};base64,{}",
        media_type(path)?,
        BASE64.encode(&bytes)
    ))
}
