//! Books: the chapters in reading order, without the contents, the cover and the publisher's boilerplate.

use std::collections::HashMap;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;
use catena_notes::{charset, dates};

use crate::document::Document;
use crate::html;
use crate::limits::{damaged, encrypted, unreadable};
use crate::markup::{Node, Syntax};
use crate::parts::{Outline, Part};
use crate::zip::{self, Archive};

/// Values of `epub:type` for what is no part of the work.
const APPARATUS: &str = "toc landmarks page-list cover titlepage halftitlepage imprint colophon copyright-page index \
    pagebreak noteref backlink";

pub fn read(archive: &Archive) -> Result<Document> {
    let container = archive.markup("META-INF/container.xml", Syntax::Xml)?;
    let container = container.ok_or_else(|| {
        unreadable(message!(
            not_a_book,
            "is an archive without a book. Give it its real extension."
        ))
    })?;
    let package_path = container
        .root()
        .all("rootfile")
        .find_map(|file| file.attribute("full-path"));
    let package_path = zip::resolve("", package_path.ok_or_else(damaged)?);
    let package = archive
        .markup(&package_path, Syntax::Xml)?
        .ok_or_else(damaged)?;
    let package = package.root();

    let items: HashMap<&str, Node> = package
        .all("item")
        .filter_map(|item| Some((item.attribute("id")?, item)))
        .collect();
    let path_of =
        |item: &Node| zip::resolve(&package_path, item.attribute("href").unwrap_or_default());
    let spine = package
        .all("itemref")
        .filter_map(|entry| items.get(entry.attribute("idref")?));
    let chapters: Vec<String> = spine
        .filter(|item| !is_contents(item))
        .map(path_of)
        .collect();

    // Fonts are often obfuscated in books that are otherwise open.
    if let Some(locks) = archive.markup("META-INF/encryption.xml", Syntax::Xml)? {
        let mut locked = locks
            .root()
            .all("cipherreference")
            .filter_map(|lock| lock.attribute("uri"));
        if locked.any(|address| chapters.contains(&zip::resolve("", address))) {
            return Err(encrypted());
        }
    }

    let mut names = HashMap::new();
    for path in package
        .all("item")
        .filter(is_contents)
        .map(|item| path_of(&item))
    {
        let Some(contents) = archive.markup(&path, Syntax::Xml)? else {
            continue;
        };
        for (address, name) in entries(contents.root()) {
            names.entry(zip::resolve(&path, address)).or_insert(name);
        }
    }

    let field = |name: &'static str| package.all(name).filter_map(Node::text);
    let meta = Meta {
        title: field("title").next(),
        url: None,
        author: Some(field("creator").collect::<Vec<_>>().join(", ")),
        published: field("date").find_map(|date| dates::iso(&date)),
    };
    let mut sheets = HashMap::new();
    for member in archive
        .members
        .iter()
        .filter(|member| member.path.ends_with(".css"))
    {
        let sheet = charset::decode(&archive.expand(member)?, None).unwrap_or_default();
        sheets.insert(member.path.clone(), sheet);
    }
    let mut outline = Outline::new(meta.title.as_deref());
    let mut has_back_matter = false;
    for path in &chapters {
        let mut chapter = archive.markup(path, Syntax::Xml)?.ok_or_else(damaged)?;
        let mut styles = String::new();
        for address in chapter
            .root()
            .all("link")
            .filter_map(|link| link.attribute("href"))
        {
            styles.extend(sheets.get(&zip::resolve(path, address)).map(String::as_str));
        }
        chapter.apply_styles(&styles);
        has_back_matter |= chapter.root().descendants().any(is_back_matter);
        let parts = html::parts(chapter.root(), &is_apparatus);
        let has_heading = parts
            .iter()
            .any(|part| matches!(part, Part::Heading { .. }));
        // Many books set a chapter's title as a picture, or as a styled paragraph.
        if let Some(name) = names.get(path).filter(|_| !has_heading) {
            outline.enter(1, name);
        }
        for part in parts {
            outline.push(match part {
                Part::Image { alt, .. } => Part::Image {
                    address: String::new(),
                    alt,
                },
                other => other,
            });
        }
    }
    let mut document = outline.finish(meta);
    if has_back_matter {
        document
            .notes
            .push("Not read: the book's imprint, licence or index.".into());
    }
    Ok(document)
}

fn is_contents(item: &Node) -> bool {
    item.attribute("properties")
        .is_some_and(|properties| has_word(properties, "nav"))
        || item.attribute("media-type") == Some("application/x-dtbncx+xml")
}

/// The entries of a table of contents, of either version. Page numbers are listed in the same way, and are no names.
fn entries(contents: Node<'_>) -> impl Iterator<Item = (&str, String)> {
    let links = contents
        .all("a")
        .filter_map(|link| Some((link.attribute("href")?, link.text()?)));
    let points = contents.all("navpoint").filter_map(|point| {
        Some((
            point.child("content")?.attribute("src")?,
            point.child("navlabel")?.text()?,
        ))
    });
    links
        .chain(points)
        .filter(|(_, name)| name.contains(char::is_alphabetic))
}

/// Whether an element is apparatus that has text of its own, and does not repeat the book's.
fn is_back_matter(node: Node) -> bool {
    let mut kinds = node.attribute("epub:type").unwrap_or_default().split(' ');
    node.has_class("pg-boilerplate")
        || kinds.any(|kind| has_word("imprint colophon copyright-page index", kind))
}

fn is_apparatus(node: Node) -> bool {
    node.attribute("epub:type")
        .is_some_and(|kinds| kinds.split(' ').any(|kind| has_word(APPARATUS, kind)))
}
