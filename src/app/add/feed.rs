//! RSS and Atom: a note for each of the newest entries, from the text that the feed carries.

use catena_formats::format::Format;
use catena_formats::html;
use catena_formats::limits::damaged;
use catena_formats::markup::{Node, Syntax, Tree};
use catena_formats::parts::{Line, Part};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;
use catena_notes::wording::count;
use catena_notes::{dates, order};

use super::Adding;
use super::page::{self, Entry};
use super::web::{Fetched, identity, without_secrets};

pub fn is_feed(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).replace('\0', "");
    let mut names = head
        .split('<')
        .skip(1)
        .filter(|tag| tag.starts_with(char::is_alphabetic));
    names
        .next()
        .and_then(|tag| tag.split([' ', '>', '\n', '\r', '\t']).next())
        .is_some_and(|root| has_word("rss feed rdf:RDF", root))
}

pub async fn add(adding: &mut Adding<'_>, feed: &Fetched) -> Result<()> {
    Format::Html.check_size(feed.bytes.len())?;
    let text = feed.text()?;
    if !["</rss", "</feed", "</rdf:RDF"]
        .iter()
        .any(|end| text.contains(end))
    {
        return Err(damaged());
    }
    let tree = Tree::parse(&text, Syntax::Xml)?;
    let name = tree
        .root()
        .all("title")
        .next()
        .and_then(title)
        .or(feed.url.host_str().map(String::from))
        .unwrap_or_default();
    let entries = tree
        .root()
        .descendants()
        .filter(|node| matches!(node.name(), "item" | "entry"));
    let mut entries: Vec<(Meta, Node)> = entries.map(|entry| (meta(entry, feed), entry)).collect();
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
        let parts = content(*entry)?;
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
                catena_notes::hash::short_hash(&entry.raw_text())
            ))
        });
        page::save_article(
            adding,
            &[&name],
            &meta,
            &parts,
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

fn meta(entry: Node, feed: &Fetched) -> Meta {
    let first = |names: &[&str]| names.iter().find_map(|name| entry.child(name));
    let mut links = entry.children().filter(|link| {
        link.name() == "link" && link.attribute("rel").is_none_or(|rel| rel == "alternate")
    });
    let link = links.find_map(|link| {
        link.attribute("href")
            .map(String::from)
            .or_else(|| link.text())
    });
    let link = link.or_else(|| {
        first(&["guid", "id"])?
            .text()
            .filter(|id| id.starts_with("http"))
    });
    let url = link
        .and_then(|link| feed.url.join(&link).ok())
        .filter(|url| url.scheme().starts_with("http"));
    Meta {
        title: entry.child("title").and_then(title),
        url: url.map(|url| without_secrets(&url).into()),
        author: first(&["dc:creator", "author"])
            .and_then(|author| author.child("name").unwrap_or(author).text()),
        published: first(&["published", "pubdate", "dc:date", "updated"])
            .and_then(|date| dates::iso(&date.text()?)),
    }
}

fn title(node: Node) -> Option<String> {
    let text = node.text()?;
    // Publishers escape a title's HTML once more than they should.
    let is_html =
        node.attribute("type") == Some("html") || text.contains("&#") || text.contains("&amp;");
    if is_html {
        Tree::parse(&text, Syntax::Html).ok()?.root().text()
    } else {
        Some(text)
    }
}

fn content(entry: Node) -> Result<Vec<Part>> {
    let given = ["content:encoded", "content", "description", "summary"]
        .into_iter()
        .filter_map(|name| entry.child(name));
    let Some(body) = given
        .chain(entry.all("description"))
        .find(|body| body.text().is_some())
    else {
        return Ok(Vec::new());
    };
    let is_plain = matches!(body.name(), "content" | "summary" | "media:description")
        && body.attribute("type").is_none_or(|kind| kind == "text");
    if body.children().any(|child| child.as_text().is_none()) {
        Ok(html::parts(body, &|_| false))
    } else if is_plain {
        let text = body.raw_text();
        let paragraphs = text.split("\n\n").filter(|words| !words.trim().is_empty());
        Ok(paragraphs
            .map(|words| Part::Paragraph {
                line: Line::of(words),
                quoted: false,
            })
            .collect())
    } else {
        html::fragment(&body.raw_text())
    }
}
