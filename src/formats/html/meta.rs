//! What a page says about itself, in its tags and its schema.org data.

use catena_notes::dates;
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use serde_json::Value;

use crate::markup::Node;

pub fn of(page: Node) -> Meta {
    let tags: Vec<Node> = page.all("meta").collect();
    let tag = |names: &[&str]| {
        names.iter().find_map(|name| {
            let is_named = |tag: &&Node| {
                let given = ["property", "name", "itemprop"]
                    .iter()
                    .filter_map(|key| tag.attribute(key));
                given
                    .into_iter()
                    .any(|given| given.eq_ignore_ascii_case(name))
            };
            tags.iter()
                .filter(is_named)
                .filter_map(|tag| tag.attribute("content"))
                .map(one_line)
                .find(|v| !v.is_empty())
        })
    };
    let scripts = page
        .all("script")
        .filter(|script| script.attribute("type") == Some("application/ld+json"));
    let linked: Vec<Value> = scripts
        .filter_map(|script| serde_json::from_str(&script.raw_text()).ok())
        .collect();
    let field = |key: &str| linked.iter().find_map(|data| linked_field(data, key));

    let stated = tag(&["citation_title", "og:title"]).or_else(|| page.all("title").next()?.text());
    // A page's title usually ends in the site's name, and its main heading does not.
    let starts_title = |heading: &String| {
        stated
            .as_ref()
            .is_none_or(|title| title.starts_with(heading.as_str()))
    };
    let heading = page
        .all("h1")
        .filter_map(Node::text)
        .filter(starts_title)
        .max_by_key(String::len);
    let canonical = page
        .all("link")
        .find(|link| link.attribute("rel") == Some("canonical"));
    let url = canonical
        .and_then(|link| link.attribute("href"))
        .map(String::from)
        .or_else(|| tag(&["og:url"]));
    let published = tag(&[
        "article:published_time",
        "citation_publication_date",
        "datePublished",
        "date",
        "dc.date",
    ])
    .or_else(|| field("datePublished"))
    .or_else(|| {
        Some(
            page.all("article")
                .next()?
                .all("time")
                .next()?
                .attribute("datetime")?
                .into(),
        )
    });
    Meta {
        title: heading.or(stated),
        url: url.filter(|url| url.starts_with("http")),
        author: tag(&["author", "citation_author", "dc.creator"]).or_else(|| field("author")),
        published: published.as_deref().and_then(dates::iso),
    }
}

/// A field of schema.org data, which may be nested in lists and graphs, and may be a person with a name.
fn linked_field(data: &Value, key: &str) -> Option<String> {
    match data {
        Value::Array(items) => items.iter().find_map(|item| linked_field(item, key)),
        Value::Object(fields) => match fields.get(key) {
            Some(Value::String(text)) => Some(text.clone()),
            Some(other) => linked_field(other, "name"),
            None => linked_field(fields.get("@graph")?, key),
        },
        _ => None,
    }
}
