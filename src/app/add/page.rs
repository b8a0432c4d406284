//! An address: an article becomes a note with its pictures beside it, a feed its entries, and a file itself.

use catena_formats::format::{Format, extension};
use catena_formats::html;
use catena_formats::limits::{FILE_BYTES, IMAGE_BYTES, named};
use catena_formats::parts::Part;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::meta::Meta;
use url::Url;

use super::note::Targets;
use super::source_folder::SourceFolder;
use super::web::{Fetched, Referrer, Web, without_secrets};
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

/// Text from the web, before its pictures are fetched.
#[derive(Clone)]
pub struct Article {
    pub meta: Meta,
    pub parts: Vec<Part>,
    /// What its links are relative to.
    pub base: Url,
    pub referrer: Referrer,
}

/// What an address turned out to hold.
pub enum Content {
    Article(Box<Article>),
    Feed,
    /// With the name to save it under.
    File(String),
}

/// A feed's entry, whose page is wanted.
pub(super) struct Entry<'a> {
    pub folder: &'a str,
    pub summary: &'a Article,
}

pub(super) async fn add(
    adding: &mut Adding<'_>,
    url: &Url,
    entry: Option<Entry<'_>>,
) -> Result<()> {
    let referrer = entry.as_ref().map(|entry| entry.summary.referrer);
    let fetched = adding.web.get(url, referrer, FILE_BYTES).await?;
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
    let mut article = match content(fetched, entry.is_none())? {
        Content::Article(article) => article,
        Content::Feed => return Box::pin(feed::add(adding, fetched)).await,
        Content::File(name) => {
            return adding
                .shelf
                .save_source(&name, origin.as_str(), &fetched.bytes)
                .await;
        }
    };
    // An earlier note may name the address that was asked for, the page's own, or the feed's for it.
    let listed = entry
        .iter()
        .filter_map(|entry| entry.summary.meta.url.clone());
    let addresses = listed
        .chain([origin.to_string()])
        .chain(article.meta.url.clone());
    let mut addresses: Vec<String> = addresses.collect();
    addresses.retain(|address| adding.shelf.note_from(address).is_some());
    let words = article.words();
    if addresses
        .iter()
        .any(|address| adding.shelf.holder_of(address, &words).is_some())
    {
        return Ok(());
    }
    if let Some(entry) = &entry {
        article.describe_as(&entry.summary.meta);
    }
    let folders: Vec<&str> = entry.iter().map(|entry| entry.folder).collect();
    let body = article.markdown(adding.web, &mut adding.shelf).await?;
    let known = addresses.pop().unwrap_or_default();
    adding
        .shelf
        .save_version(&folders, &article.meta, &body, &known);
    Ok(())
}

pub fn content(fetched: &Fetched, may_be_feed: bool) -> Result<Content> {
    let sniffed = Format::sniff(&fetched.bytes);
    if may_be_feed && sniffed.is_none() && catena_formats::feed::is_feed(&fetched.bytes) {
        return Ok(Content::Feed);
    }
    let last = fetched
        .url
        .path_segments()
        .and_then(|mut all| all.rfind(|name| !name.is_empty()));
    let last = last.or(fetched.url.host_str()).unwrap_or_default();
    let name = percent_encoding::percent_decode_str(last)
        .decode_utf8_lossy()
        .replace('/', " ");
    if sniffed.map_or(fetched.content_type.contains("html"), |(format, _)| {
        format == Format::Html
    }) {
        return Ok(Content::Article(Box::new(Article::read(fetched, name)?)));
    }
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
    let is_markdown = Format::of(&name) == Ok(Format::Markdown);
    Ok(Content::File(if is_markdown {
        name + ".txt"
    } else {
        name
    }))
}

impl Article {
    fn read(fetched: &Fetched, name: String) -> Result<Self> {
        Format::Html.check_size(fetched.bytes.len())?;
        let html::Article {
            meta, parts, base, ..
        } = html::article(&fetched.text()?)?;
        if parts
            .iter()
            .all(|part| matches!(part, Part::Heading { .. } | Part::Image { .. }))
        {
            let message = message!(
                page_needs_scripts,
                "has no text without its scripts. Open it in a browser, and save it with the Web Clipper."
            );
            return Err(Error::new(ErrorCode::EmptySource, message));
        }
        // Some sites name their front page as every page's canonical address, and none can speak for another site.
        let canonical = meta.url.as_deref().and_then(|url| Url::parse(url).ok());
        let canonical =
            canonical.filter(|url| url.host() == fetched.url.host() && url.path() != "/");
        let url = without_secrets(canonical.as_ref().unwrap_or(&fetched.url));
        let base = base.and_then(|base| fetched.url.join(&base).ok());
        Ok(Self {
            meta: Meta {
                title: meta.title.or(Some(name)),
                url: Some(url.into()),
                ..meta
            },
            parts,
            base: base.unwrap_or_else(|| fetched.url.clone()),
            referrer: fetched.referrer,
        })
    }

    /// Takes in what a feed says about it.
    pub fn describe_as(&mut self, entry: &Meta) {
        let (own, given) = (std::mem::take(&mut self.meta), entry.clone());
        self.meta = Meta {
            title: given.title.or(own.title),
            url: given.url.or(own.url),
            author: own.author.or(given.author),
            published: given.published.or(own.published),
        };
    }

    /// The text of its note without the pictures, which takes no request.
    pub fn words(&self) -> String {
        let mut parts = self.parts.clone();
        parts.retain(|part| !matches!(part, Part::Image { .. }));
        let targets = Targets {
            base: Some(&self.base),
            ..Targets::default()
        };
        targets.markdown(&parts)
    }

    /// Saves its pictures, and gives the text of its note.
    pub async fn markdown(&self, web: Web<'_>, shelf: &mut SourceFolder<'_>) -> Result<String> {
        let mut targets = Targets {
            base: Some(&self.base),
            ..Targets::default()
        };
        let mut addresses: Vec<&String> = Vec::new();
        for part in &self.parts {
            if let Part::Image { address, .. } = part
                && addresses.len() <= 10 * MAX_PICTURES
                && !addresses.contains(&address)
            {
                addresses.push(address);
            }
        }
        let mut reason = message!(
            only_some_pictures,
            "Only {most} are taken, as PNG, JPEG, GIF or WebP.",
            most = MAX_PICTURES
        );
        for group in addresses[..addresses.len().min(MAX_PICTURES)].chunks(4) {
            let urls: Vec<(&String, Url)> = group
                .iter()
                .filter_map(|address| Some((*address, targets.on_web(address)?)))
                .collect();
            let requests = urls
                .iter()
                .map(|(_, url)| web.get(url, Some(self.referrer), IMAGE_BYTES));
            let replies = futures_util::future::join_all(requests).await;
            for ((address, _), reply) in urls.iter().zip(replies) {
                match reply {
                    Ok(picture) => {
                        let path = shelf.save_picture(&picture.bytes).await?;
                        targets
                            .files
                            .extend(path.map(|path| ((*address).clone(), path)));
                    }
                    Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                    Err(error) => reason = error.message,
                }
            }
        }
        if targets.files.len() < addresses.len() {
            let title = self.meta.title.as_deref().unwrap_or_default();
            let missed = counted(addresses.len() - targets.files.len(), "picture");
            shelf.warn(message!(
                pictures_left_as_links,
                "{title}: {missed} left as links. {reason}",
                title,
                missed,
                reason
            ));
        }
        Ok(targets.markdown(&self.parts))
    }
}
