//! Web pages: the article without what surrounds it.

mod article;
mod clutter;
mod code;
mod extractor;
mod fields;
mod flow;
mod headings;
mod lists;
mod math;
mod meta;
mod pictures;
mod tables;
mod visibility;

use catena_notes::error::Result;
use catena_notes::meta::Meta;

use crate::document::Document;
use crate::markup::{Node, Syntax, Tree};
use crate::parts::{Outline, Part};

/// The part of a page that is its subject.
pub struct Article {
    pub meta: Meta,
    pub parts: Vec<Part>,
    /// What `<base>` says that links are relative to.
    pub base: Option<String>,
    /// What the page has beside it, or embeds in it.
    pub note: Option<String>,
}

pub fn read(html: &str) -> Result<Document> {
    let Article {
        meta, parts, note, ..
    } = article(html)?;
    let mut document = Outline::of(meta.title.as_deref(), parts).finish(meta);
    document.notes.extend(note);
    Ok(document)
}

pub fn article(html: &str) -> Result<Article> {
    let tree = Tree::parse(html, Syntax::Html)?;
    let page = tree.root();
    let mut meta = meta::of(page);
    let found = article::find(page);
    meta.author = meta.author.or(found.byline.map(without_by));
    let mut parts = flow::parts(page, &|node| found.left_out[node.span().start]);
    parts.dedup_by(|next, first| repeats(next, first));
    Ok(Article {
        meta,
        parts,
        base: page
            .all("base")
            .find_map(|base| base.attribute("href"))
            .map(String::from),
        note: found.note,
    })
}

/// Whether a paragraph only says again what the picture before it has as its alternative text.
fn repeats(next: &Part, first: &Part) -> bool {
    matches!((first, next), (Part::Image { alt, .. }, Part::Paragraph { line, .. }) if line.plain() == *alt)
}

/// A page that an editor exported, which has nothing around its article.
pub fn whole(html: &str) -> Result<Article> {
    let tree = Tree::parse(html, Syntax::Html)?;
    Ok(Article {
        meta: meta::of(tree.root()),
        parts: parts(tree.root(), &|_| false),
        base: None,
        note: None,
    })
}

/// Everything that a reader would see of a chapter, a message or a feed's entry, less what `skip` picks.
pub(crate) fn parts(body: Node, skip: &dyn Fn(Node) -> bool) -> Vec<Part> {
    let unseen = visibility::unseen(body);
    flow::parts(body, &|node| {
        unseen[node.span().start - body.span().start] || skip(node)
    })
}

/// Everything that a reader would see of some HTML.
pub fn fragment(html: &str) -> Result<Vec<Part>> {
    Ok(parts(Tree::parse(html, Syntax::Html)?.root(), &|_| false))
}

/// The names in a line such as "Written by Ann Moe".
fn without_by(byline: String) -> String {
    let names = ["By ", "by ", "Written by ", "Posted by "]
        .iter()
        .find_map(|lead| byline.strip_prefix(lead));
    names.map_or(byline.clone(), String::from)
}
