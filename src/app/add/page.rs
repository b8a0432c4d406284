//! An address: an article becomes a note with its pictures beside it, a feed its entries, and a file itself.

use catena_formats::format::{Format, extension};
use catena_formats::html::{self, Article};
use catena_formats::limits::{FILE_BYTES, IMAGE_BYTES, named};
use catena_formats::parts::Part;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::meta::Meta;
use catena_notes::wording::count;
use url::Url;

use super::note::Targets;
use super::web::{Fetched, without_secrets};
use super::{Adding, feed};

const MAX_PICTURES: usize = 40;
const MEDIA_TYPES: [(&str, &str); 7] = [
    ("text/csv", "csv"),
    ("text/tab-separated-values", "tsv"),
    ("application/json", "json"),
    ("text/vtt", "vtt"),
    ("message/rfc822", "eml"),
    ("text/markdown", "md"),
    ("text/plain", "txt"),
];

/// A feed's entry, whose page is wanted.
pub struct Entry<'a> {
    pub feed: &'a Fetched,
    pub folder: &'a str,
    pub meta: &'a Meta,
}

pub async fn add(adding: &mut Adding<'_>, url: &Url, entry: Option<Entry<'_>>) -> Result<()> {
    if adding.shelf.has(url.as_str()) {
        return Ok(());
    }
    let fetched = adding
        .web
        .get(url, entry.as_ref().map(|entry| entry.feed), FILE_BYTES)
        .await?;
    let mut origin = without_secrets(url);
    origin.set_fragment(None);
    save(adding, &fetched, &origin, entry)
        .await
        .map_err(|error| named(origin.as_str(), error))
}

async fn save(
    adding: &mut Adding<'_>,
    fetched: &Fetched,
    origin: &Url,
    entry: Option<Entry<'_>>,
) -> Result<()> {
    let sniffed = Format::sniff(&fetched.bytes);
    if sniffed.is_none() && catena_formats::feed::is_feed(&fetched.bytes) && entry.is_none() {
        return Box::pin(feed::add(adding, fetched)).await;
    }
    let last = fetched
        .url
        .path_segments()
        .and_then(|mut all| all.rfind(|name| !name.is_empty()));
    let last = last.or(fetched.url.host_str()).unwrap_or_default();
    let name = percent_encoding::percent_decode_str(last)
        .decode_utf8_lossy()
        .replace('/', " ");
    if !sniffed.map_or(fetched.content_type.contains("html"), |(format, _)| {
        format == Format::Html
    }) {
        let by_name = extension(&name).filter(|_| Format::of(&name).is_ok());
        let by_type = MEDIA_TYPES
            .iter()
            .find(|(kind, _)| fetched.content_type.starts_with(kind))
            .map(|(_, end)| *end);
        let ending = sniffed
            .map(|(_, end)| end)
            .or(by_name.as_deref())
            .or(by_type);
        let name = ending
            .filter(|end| by_name.as_deref() != Some(end))
            .map_or_else(|| name.clone(), |end| format!("{name}.{end}"));
        // Obsidian would load and run whatever a stranger's Markdown holds.
        let name = if Format::of(&name) == Ok(Format::Markdown) {
            format!("{name}.txt")
        } else {
            name
        };
        return adding
            .shelf
            .save_source(&name, origin.as_str(), &fetched.bytes)
            .await;
    }

    Format::Html.check_size(fetched.bytes.len())?;
    let Article {
        meta, parts, base, ..
    } = html::article(&fetched.text()?)?;
    // Some sites name their front page as every page's canonical address, and none can speak for another site.
    let canonical = meta.url.as_deref().and_then(|url| Url::parse(url).ok());
    let canonical = canonical.filter(|url| url.host() == fetched.url.host() && url.path() != "/");
    let url = without_secrets(canonical.as_ref().unwrap_or(&fetched.url));
    if adding.shelf.has(url.as_str()) {
        return Ok(());
    }
    if parts
        .iter()
        .all(|part| matches!(part, Part::Heading { .. } | Part::Image { .. }))
    {
        let message = "has no text without its scripts. Open it in a browser, and save it with the Web Clipper.";
        return Err(Error::new(ErrorCode::EmptySource, message));
    }
    let given = entry
        .as_ref()
        .map(|entry| entry.meta.clone())
        .unwrap_or_default();
    let meta = Meta {
        title: given.title.or(meta.title).or(Some(name)),
        url: given.url.or(Some(url.into())),
        author: meta.author.or(given.author),
        published: given.published.or(meta.published),
    };
    let base = base
        .and_then(|base| fetched.url.join(&base).ok())
        .unwrap_or_else(|| fetched.url.clone());
    let folders: Vec<&str> = entry.iter().map(|entry| entry.folder).collect();
    save_article(adding, &folders, &meta, &parts, &base, fetched).await
}

pub async fn save_article(
    adding: &mut Adding<'_>,
    folders: &[&str],
    meta: &Meta,
    parts: &[Part],
    base: &Url,
    referrer: &Fetched,
) -> Result<()> {
    let mut targets = Targets {
        base: Some(base),
        ..Targets::default()
    };
    let mut addresses: Vec<&String> = Vec::new();
    for part in parts {
        if let Part::Image { address, .. } = part
            && addresses.len() <= 10 * MAX_PICTURES
            && !addresses.contains(&address)
        {
            addresses.push(address);
        }
    }
    let mut reason = format!("Only {MAX_PICTURES} are taken, as PNG, JPEG, GIF or WebP.");
    for group in addresses[..addresses.len().min(MAX_PICTURES)].chunks(4) {
        let urls: Vec<(&String, Url)> = group
            .iter()
            .filter_map(|address| Some((*address, targets.on_web(address)?)))
            .collect();
        let web = adding.web;
        let replies = futures_util::future::join_all(
            urls.iter()
                .map(|(_, url)| web.get(url, Some(referrer), IMAGE_BYTES)),
        )
        .await;
        for ((address, _), reply) in urls.iter().zip(replies) {
            match reply {
                Ok(picture) => targets.files.extend(
                    adding
                        .shelf
                        .save_picture(&picture.bytes)
                        .await?
                        .map(|path| ((*address).clone(), path)),
                ),
                Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                Err(error) => reason = error.message.into(),
            }
        }
    }
    if targets.files.len() < addresses.len() {
        let (title, missed) = (
            meta.title.as_deref().unwrap_or_default(),
            count(addresses.len() - targets.files.len(), "picture"),
        );
        adding
            .shelf
            .warn(format!("{title}: {missed} left as links. {reason}"));
    }
    adding
        .shelf
        .save_note(folders, meta, &targets.markdown(parts));
    Ok(())
}
