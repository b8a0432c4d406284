//! A feed: a note for each of the newest entries, from the text that the feed carries.

use catena_formats::feed::{Entry as FeedEntry, Feed, parse};
use catena_formats::format::Format;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::meta::Meta;
use catena_notes::order;
use catena_notes::wording::count;

use super::Adding;
use super::page::{self, Entry};
use super::web::{Fetched, identity, without_secrets};

pub async fn add(adding: &mut Adding<'_>, feed: &Fetched) -> Result<()> {
    Format::Html.check_size(feed.bytes.len())?;
    let Feed { title, entries } = parse(&feed.text()?)?;
    let name = title
        .or(feed.url.host_str().map(String::from))
        .unwrap_or_default();
    let located = |entry: FeedEntry| {
        let url = entry
            .meta
            .url
            .as_deref()
            .and_then(|link| feed.url.join(link).ok());
        let url = url
            .filter(|url| url.scheme().starts_with("http"))
            .map(|url| without_secrets(&url).into());
        (
            Meta {
                url,
                ..entry.meta.clone()
            },
            entry,
        )
    };
    let mut entries: Vec<(Meta, FeedEntry)> = entries.into_iter().map(located).collect();
    if entries.is_empty() {
        return Err(Error::new(
            ErrorCode::EmptySource,
            "is a feed without entries. Try again when it has some.",
        ));
    }
    // Twice reversed, so that entries of one date keep the feed's order.
    entries.reverse();
    order::by_text(&mut entries, |(meta, _)| {
        meta.published.clone().unwrap_or_default()
    });
    entries.reverse();
    let limit = adding.limit();
    if entries.len() > limit {
        adding.shelf.warn(format!(
            "{name}: the newest {limit} of {} entries were taken.",
            entries.len()
        ));
    }
    let pages: Vec<Option<String>> = entries
        .iter()
        .map(|(meta, _)| meta.url.as_deref().map(identity))
        .collect();
    let mut bare = 0;
    for ((meta, entry), page) in entries.iter().zip(&pages).take(limit) {
        let link = meta
            .url
            .as_deref()
            .and_then(|link| feed.url.join(link).ok());
        // Sections of one page and a podcast's episodes have no page of their own, so their text tells them apart.
        let is_shared = entries
            .iter()
            .zip(&pages)
            .any(|((other, _), its)| its == page && other != meta);
        let parts = &entry.parts;
        let own_page = link
            .as_ref()
            .filter(|link| link.fragment().is_none() && (!is_shared || parts.is_empty()));
        if own_page.is_some_and(|link| adding.shelf.has(link.as_str())) {
            continue;
        }
        if let Some(link) = own_page.filter(|_| adding.request.full) {
            match page::add(
                adding,
                link,
                Some(Entry {
                    feed,
                    folder: &name,
                    meta,
                }),
            )
            .await
            {
                Ok(()) => continue,
                Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                Err(error) => adding.shelf.warn(error.message),
            }
        }
        if parts.is_empty() {
            bare += 1;
            continue;
        }
        let mut meta = meta.clone();
        meta.title = meta.title.or_else(|| meta.published.clone());
        // A private feed has its key in its address.
        meta.url = meta.url.or_else(|| {
            Some(format!(
                "{}/#{}",
                feed.url.origin().ascii_serialization(),
                entry.hash
            ))
        });
        page::save_article(
            adding,
            &[&name],
            &meta,
            parts,
            link.as_ref().unwrap_or(&feed.url),
            feed,
        )
        .await?;
    }
    if bare > 0 {
        adding.shelf.warn(format!(
            "{name}: the feed has no text for {}. Add it again with the full pages.",
            count(bare, "link")
        ));
    }
    Ok(())
}
