//! A feed: a note for each of the newest entries, from the text that the feed carries.

use std::collections::HashMap;

use catena_formats::feed::parse;
use catena_formats::format::Format;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::meta::Meta;
use catena_notes::order;
use url::Url;

use super::Adding;
use super::page::{self, Article};
use super::web::{Fetched, identity, without_secrets};

pub struct Feed {
    pub name: String,
    /// The newest first.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// What the feed carries of it.
    pub article: Article,
    /// Sections of one page and a podcast's episodes have none, so their text tells them apart.
    pub own_page: Option<Url>,
    /// It tells this week's entry from last week's, where both lead to one page.
    pub id: Option<String>,
}

pub fn read(fetched: &Fetched) -> Result<Feed> {
    Format::Html.check_size(fetched.bytes.len())?;
    let feed = parse(&fetched.text()?)?;
    let mut entries = feed.entries;
    for entry in &mut entries {
        let url = entry
            .meta
            .url
            .take()
            .and_then(|link| fetched.url.join(&link).ok());
        let url = url.filter(|url| url.scheme().starts_with("http"));
        entry.meta.url = url.map(|url| without_secrets(&url).into());
    }
    // Twice reversed, so that entries of one date keep the feed's order.
    entries.reverse();
    order::by_text(&mut entries, |entry| {
        entry.meta.published.clone().unwrap_or_default()
    });
    entries.reverse();

    // By page, the only entry that leads there; `None` if several do.
    let mut owners: HashMap<String, Option<Meta>> = HashMap::new();
    for entry in &entries {
        let page = identity(entry.meta.url.as_deref().unwrap_or_default());
        let owner = owners
            .entry(page)
            .or_insert_with(|| Some(entry.meta.clone()));
        owner.take_if(|owner| *owner != entry.meta);
    }
    let located = |entry: catena_formats::feed::Entry| {
        let mut meta = entry.meta;
        let link = meta.url.as_deref().and_then(|link| Url::parse(link).ok());
        let own_page = link.clone().filter(|link| {
            let is_shared = owners
                .get(&identity(link.as_str()))
                .is_some_and(Option::is_none);
            link.fragment().is_none() && (!is_shared || entry.parts.is_empty())
        });
        // A private feed has its key in its address.
        let site = fetched.url.origin().ascii_serialization();
        meta.url = meta.url.or_else(|| Some(format!("{site}/#{}", entry.hash)));
        let base = link.unwrap_or_else(|| fetched.url.clone());
        let article = Article {
            meta,
            parts: entry.parts,
            base,
            referrer: fetched.referrer,
        };
        Entry {
            article,
            own_page,
            id: entry.id,
        }
    };
    Ok(Feed {
        name: feed
            .title
            .or(fetched.url.host_str().map(String::from))
            .unwrap_or_default(),
        entries: entries.into_iter().map(located).collect(),
    })
}

impl Entry {
    /// For a note of the feed's own text, which is named by its date if it has no title.
    pub fn meta(&self) -> Meta {
        let meta = self.article.meta.clone();
        Meta {
            title: meta.title.or_else(|| meta.published.clone()),
            ..meta
        }
    }
}

pub(super) async fn add(adding: &mut Adding<'_>, fetched: &Fetched) -> Result<()> {
    let Feed { name, entries } = read(fetched)?;
    if entries.is_empty() {
        return Err(Error::new(
            ErrorCode::EmptySource,
            message!(
                feed_empty,
                "is a feed without entries. Try again when it has some."
            ),
        ));
    }
    let limit = adding.limit();
    if entries.len() > limit {
        adding.shelf.warn(message!(
            feed_cut,
            "{name}: the newest {limit} of {all} entries were taken.",
            name,
            limit,
            all = entries.len()
        ));
    }
    let (mut bare, mut shorter) = (0, 0);
    for entry in entries.iter().take(limit) {
        let (summary, own_page) = (&entry.article, entry.own_page.as_ref());
        if let Some(link) = own_page.filter(|_| adding.request.full) {
            match page::add(
                adding,
                link,
                Some(page::Entry {
                    folder: &name,
                    summary,
                }),
            )
            .await
            {
                Ok(()) => continue,
                Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                Err(error) => adding.shelf.warn(error.message),
            }
        }
        let (origin, words) = (own_page.map_or("", Url::as_str), summary.words());
        if adding.shelf.holder_of(origin, &words).is_some() {
            continue;
        }
        let mut earlier = adding.shelf.known.with_origin(origin).iter();
        let is_far_longer = |path: &&String| {
            let note = adding.shelf.text(path).unwrap_or_default();
            FrontMatter::parse(&note).1.len() > 2 * words.len()
        };
        if let Some(path) = earlier.find(is_far_longer).cloned() {
            // A teaser is no version of its article, and cannot tell whether that has changed.
            adding.shelf.duplicate(path);
            shorter += 1;
        } else if summary.parts.is_empty() {
            bare += 1;
        } else {
            let body = summary.markdown(adding.web, &mut adding.shelf).await?;
            adding
                .shelf
                .save_version(&[&name], &entry.meta(), &body, origin);
        }
    }
    if shorter > 0 {
        adding.shelf.warn(message!(
            feed_has_only_summaries,
            "{name}: the feed only summarises {articles} that you have. Add it with the full pages to look for changes.",
            name,
            articles = counted(shorter, "article")
        ));
    }
    if bare > 0 {
        adding.shelf.warn(message!(
            feed_without_text,
            "{name}: the feed has no text for {links}. Add it again with the full pages.",
            name,
            links = counted(bare, "link")
        ));
    }
    Ok(())
}
