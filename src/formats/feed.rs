//! RSS, Atom and JSON Feed, as one list of entries.

use catena_notes::error::Result;
use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;
use catena_notes::{charset, dates};
use serde_json::Value;

use crate::html;
use crate::limits::damaged;
use crate::markup::{Node, Syntax, Tree};
use crate::parts::Part;

pub struct Feed {
    pub title: Option<String>,
    /// In the feed's order.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// Its address is as the feed gives it, which may be relative.
    pub meta: Meta,
    pub parts: Vec<Part>,
    /// Of all its text. It tells apart entries without an address.
    pub hash: String,
    /// The name that the feed gives it for good, if any.
    pub id: Option<String>,
}

/// Whether a file starts as a feed does.
pub fn is_feed(bytes: &[u8]) -> bool {
    let head = charset::as_written(&bytes[..bytes.len().min(4096)], None).unwrap_or_default();
    if is_json(&head) {
        // Its version may come after its entries, and with its slashes escaped.
        return [
            &b"//jsonfeed.org/version/"[..],
            b"\\/jsonfeed.org\\/version\\/",
        ]
        .iter()
        .any(|mark| memchr::memmem::find(bytes, mark).is_some());
    }
    let mut tags = head
        .split('<')
        .skip(1)
        .filter(|tag| tag.starts_with(char::is_alphabetic));
    let root = tags
        .next()
        .and_then(|tag| tag.split([' ', '>', '\n', '\r', '\t']).next());
    root.is_some_and(|root| has_word("rss feed rdf:RDF", root))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn parse(text: &str) -> Result<Feed> {
    if is_json(text) {
        return json_feed(&serde_json::from_str(text).map_err(|_| damaged())?);
    }
    let tree = Tree::parse(text, Syntax::Xml)?;
    let entries = tree
        .root()
        .descendants()
        .filter(|node| matches!(node.name(), "item" | "entry"));
    Ok(Feed {
        title: tree.root().all("title").next().and_then(title),
        entries: entries.map(xml_entry).collect::<Result<_>>()?,
    })
}

fn json_feed(feed: &Value) -> Result<Feed> {
    let text = |value: &Value| value.as_str().map(one_line).filter(|text| !text.is_empty());
    let authors = |owner: &Value| {
        let all = owner["authors"]
            .as_array()
            .into_iter()
            .flatten()
            .chain(owner.get("author").filter(|_| owner["authors"].is_null()));
        let names: Vec<String> = all.filter_map(|author| text(&author["name"])).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let mut entries = Vec::new();
    for item in feed["items"].as_array().ok_or_else(damaged)? {
        let meta = Meta {
            title: text(&item["title"]),
            url: text(&item["url"])
                .or_else(|| text(&item["id"]).filter(|id| id.starts_with("http"))),
            author: authors(item).or_else(|| authors(feed)),
            published: text(&item["date_published"])
                .or_else(|| text(&item["date_modified"]))
                .as_deref()
                .and_then(dates::iso),
        };
        let parts = match item["content_html"]
            .as_str()
            .filter(|html| !html.trim().is_empty())
        {
            Some(html) => html::fragment(html)?,
            None => paragraphs(
                item["content_text"]
                    .as_str()
                    .or(item["summary"].as_str())
                    .unwrap_or_default(),
            ),
        };
        entries.push(Entry {
            meta,
            parts,
            hash: short_hash(&item.to_string()),
            id: text(&item["id"]),
        });
    }
    Ok(Feed {
        title: text(&feed["title"]),
        entries,
    })
}

fn xml_entry(entry: Node) -> Result<Entry> {
    let first = |names: &[&str]| names.iter().find_map(|name| entry.child(name));
    let mut links = entry.children().filter(|link| {
        link.name() == "link" && link.attribute("rel").is_none_or(|rel| rel == "alternate")
    });
    let link = links.find_map(|link| {
        link.attribute("href")
            .map(String::from)
            .or_else(|| link.text())
    });
    let meta = Meta {
        title: entry.child("title").and_then(title),
        url: link.or_else(|| {
            first(&["guid", "id"])?
                .text()
                .filter(|id| id.starts_with("http"))
        }),
        author: first(&["dc:creator", "author"])
            .and_then(|author| author.child("name").unwrap_or(author).text()),
        published: first(&["published", "pubdate", "dc:date", "updated"])
            .and_then(|date| dates::iso(&date.text()?)),
    };
    Ok(Entry {
        meta,
        parts: content(entry)?,
        hash: short_hash(&entry.raw_text()),
        id: first(&["guid", "id"]).and_then(|id| id.text()),
    })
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
        Ok(paragraphs(&body.raw_text()))
    } else {
        html::fragment(&body.raw_text())
    }
}

fn paragraphs(text: &str) -> Vec<Part> {
    text.split("\n\n")
        .filter(|words| !words.trim().is_empty())
        .map(Part::paragraph)
        .collect()
}
