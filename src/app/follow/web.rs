//! Refreshes a feed, a page, a file, or a search or thread of Hacker News.

use std::collections::HashSet;

use catena_formats::limits::{FILE_BYTES, named};
use catena_notes::error::Result;
use catena_notes::hash::short_hash;
use catena_notes::message;
use catena_notes::message::counted;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::keeper::{Keeper, Slot, version_of};
use crate::add::feed::{self, Entry, Feed};
use crate::add::hacker_news::{self, HackerNews, Hit, Wanted};
use crate::add::page::{self, Article, Content};
use crate::add::web::{Fetched, identity};

/// The name of the only thing at an address.
const ITSELF: &str = "";
/// The stories of a search that are watched for new comments, at least.
const WATCHED_STORIES: usize = 100;
/// The most that the service lists.
const MOST_STORIES: usize = 1000;

pub async fn refresh(keeper: &mut Keeper<'_>, url: &Url, full: bool) -> Result<()> {
    let fetched = keeper.web.get(url, None, FILE_BYTES).await?;
    let saved = save(keeper, url, &fetched, full).await;
    saved.map_err(|error| named(url.as_str(), error))
}

async fn save(keeper: &mut Keeper<'_>, url: &Url, fetched: &Fetched, full: bool) -> Result<()> {
    match page::content(fetched, true)? {
        Content::Feed => save_feed(keeper, feed::read(fetched)?, full).await,
        Content::File(name) => {
            keeper.title.clone_from(&name);
            let version = short_hash(&xxh3_64(&fetched.bytes).to_string());
            save_file(keeper, ITSELF, &version, &name, url, &fetched.bytes).await
        }
        Content::Article(article) => {
            keeper.title = article.meta.title.clone().unwrap_or_default();
            let present = keeper
                .shelf
                .note_from(article.meta.url.as_deref().unwrap_or_default());
            match keeper.slot(ITSELF, &version_of(&article), present.cloned()) {
                Some(slot) => keeper.save_article(slot, &[], &article).await,
                None => Ok(()),
            }
        }
    }
}

/// Only a note's replacement can be undone, so a later version of any other file is saved beside it, with the date.
async fn save_file(
    keeper: &mut Keeper<'_>,
    key: &str,
    version: &str,
    name: &str,
    url: &Url,
    bytes: &[u8],
) -> Result<()> {
    if !keeper.is_news(key, version) {
        return Ok(());
    }
    let dated = name.rsplit_once('.').filter(|_| keeper.has_seen(key));
    let dated = dated.map(|(stem, end)| format!("{stem} {}.{end}", keeper.host.now().date));
    // The log gets the origin, and a query may hold a key.
    let origin = &url[..url::Position::AfterPath];
    keeper
        .shelf
        .save_source(dated.as_deref().unwrap_or(name), origin, bytes)
        .await?;
    keeper.remember(key, version);
    Ok(())
}

async fn save_feed(
    keeper: &mut Keeper<'_>,
    Feed { name, entries }: Feed,
    full: bool,
) -> Result<()> {
    keeper.title.clone_from(&name);
    let names: Vec<String> = entries.iter().map(name_of).collect();
    keeper.begin(&names);

    let mut bare = 0;
    let mut seen = HashSet::new();
    // Two entries under one name would replace each other at every refresh, so the newer stands for both.
    for (entry, key) in entries
        .iter()
        .zip(&names)
        .filter(|(_, key)| seen.insert(*key))
    {
        let page = entry.own_page.as_ref().filter(|_| full);
        let version = version_of(&entry.article) + if page.is_some() { "f" } else { "" };
        if page.is_none() && entry.article.parts.is_empty() {
            bare += usize::from(keeper.is_news(key, &version));
            continue;
        }
        let present = entry
            .own_page
            .as_ref()
            .and_then(|page| keeper.shelf.note_from(page.as_str()));
        let Some(slot) = keeper.slot(key, &version, present.cloned()) else {
            continue;
        };
        let saved = match page {
            Some(page) => save_page(keeper, slot, (key, &version), entry, page).await,
            None => {
                let article = Article {
                    meta: entry.meta(),
                    ..entry.article.clone()
                };
                keeper.save_article(slot, &[&name], &article).await
            }
        };
        // It is not recorded, and so is tried again.
        saved.or_else(|error| keeper.go_on_after(error))?;
    }
    if bare > 0 {
        keeper.shelf.warn(message!(
            followed_feed_bare,
            "{name}: the feed has no text for {links}. Follow it again with the full pages.",
            name,
            links = counted(bare, "link")
        ));
    }
    Ok(())
}

/// What an entry is known by from one refresh to the next. Where nothing else is sure, that is its text.
fn name_of(entry: &Entry) -> String {
    let meta = &entry.article.meta;
    match (&entry.own_page, &meta.url) {
        (Some(page), _) => identity(page.as_str()) + entry.id.as_deref().unwrap_or_default(),
        (None, Some(section)) if entry.article.base.fragment().is_some() => section.clone(),
        _ => version_of(&entry.article),
    }
}

async fn save_page(
    keeper: &mut Keeper<'_>,
    slot: Slot,
    (key, version): (&str, &str),
    entry: &Entry,
    url: &Url,
) -> Result<()> {
    let fetched = keeper
        .web
        .get(url, Some(entry.article.referrer), FILE_BYTES)
        .await?;
    let folder = keeper.title.clone();
    let about = |error| named(url.as_str(), error);
    match page::content(&fetched, false).map_err(about)? {
        Content::Article(mut article) => {
            article.describe_as(&entry.article.meta);
            keeper.save_article(slot, &[&folder], &article).await
        }
        Content::File(name) => {
            save_file(keeper, key, version, &name, url, &fetched.bytes)
                .await
                .map_err(about)?;
            // It has no note by which a later version could be judged.
            keeper.remember(key, "");
            Ok(())
        }
        Content::Feed => Ok(()),
    }
}

pub async fn refresh_hacker_news(keeper: &mut Keeper<'_>, wanted: &Wanted) -> Result<()> {
    let site = HackerNews::new(keeper.web, keeper.options.hn_api.as_deref());
    let words = match wanted {
        Wanted::Search(words) => words,
        Wanted::Thread(id) => {
            let (meta, body) = site.thread(*id).await?;
            keeper.title = meta.title.clone().unwrap_or_default();
            if let Some(slot) = keeper.slot_at(&hacker_news::origin(*id), &short_hash(&body)) {
                keeper.save_note(slot, &[hacker_news::FOLDER], &meta, &body);
            }
            return Ok(());
        }
    };
    keeper.title = format!("{}: {words}", hacker_news::FOLDER);
    let watched = WATCHED_STORIES.max(crate::add::limit(keeper.options.limit));
    let mut hits = site.search("search_by_date", words, watched).await?;
    let is_seen = |hit: &Hit| keeper.has_seen(&identity(&hacker_news::origin(hit.id)));
    if hits.len() == watched && !keeper.record.mark.is_empty() && !hits.iter().any(is_seen) {
        hits = site.search("search_by_date", words, MOST_STORIES).await?;
        hits.truncate(hits.iter().position(is_seen).unwrap_or(usize::MAX));
    }
    let names: Vec<String> = hits
        .iter()
        .map(|hit| identity(&hacker_news::origin(hit.id)))
        .collect();
    keeper.begin(&names);
    for hit in hits {
        let Some(slot) = keeper.slot_at(&hacker_news::origin(hit.id), &hit.comments.to_string())
        else {
            continue;
        };
        match site.thread(hit.id).await {
            Ok((meta, body)) => keeper.save_note(slot, &[hacker_news::FOLDER], &meta, &body),
            Err(error) => keeper.go_on_after(error)?,
        }
    }
    Ok(())
}
