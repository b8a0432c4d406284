//! HTML into a tree, as a browser would build it.

use std::collections::HashMap;

use catena_notes::error::Result;
use catena_notes::message;
use dom_query::{Document, NodeData, NodeRef};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{ParseOpts, parse_document};

use super::{Builder, too_many_nodes};
use crate::limits::{MARKUP_NODES, too_large};

/// The parser's work for each tag grows with the depth, so that is checked after each chunk.
const MAX_PARSED_DEPTH: usize = 4000;
const CHUNK_BYTES: usize = 16_000;

pub fn parse(html: &str, builder: &mut Builder) -> Result<()> {
    // Each element has two tags, and text between them.
    if memchr::memchr_iter(b'<', html.as_bytes()).count() > MARKUP_NODES {
        return Err(too_many_nodes());
    }
    let tree_builder = TreeBuilderOpts {
        scripting_enabled: false,
        ..TreeBuilderOpts::default()
    };
    let mut parser = parse_document(
        Document::default(),
        ParseOpts {
            tree_builder,
            ..ParseOpts::default()
        },
    );
    let mut rest = html;
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        rest = after;
        let root = parser.tokenizer.sink.sink.root();
        if std::iter::successors(Some(root), NodeRef::last_child).count() > MAX_PARSED_DEPTH {
            return Err(too_large(message!(
                markup_too_deep,
                "has elements nested thousands deep. Save it as text or PDF."
            )));
        }
    }
    let document = parser.finish();
    place_streamed_parts(&document);
    copy(document.root(), builder)
}

/// React sends slow parts of a page last and hidden, and a script moves each to where its placeholder is.
fn place_streamed_parts(document: &Document) {
    let mut placeholders = HashMap::new();
    let mut parts = Vec::new();
    for node in document.root().descendants_it() {
        match node.id_attr().as_deref().and_then(|id| id.split_once(':')) {
            Some(("B" | "P", number)) if node.has_name("template") => {
                placeholders.insert(number.to_owned(), node);
            }
            Some(("S", number)) if node.has_attr("hidden") => parts.push((number.to_owned(), node)),
            _ => {}
        }
    }
    for (number, part) in parts {
        part.remove_attr("hidden");
        let Some(placeholder) = placeholders.remove(&number) else {
            continue;
        };
        if placeholder
            .ancestors_it(None)
            .any(|above| above.id == part.id)
        {
            continue;
        }
        part.children()
            .iter()
            .for_each(|child| placeholder.insert_before(child));
    }
}

fn copy(root: NodeRef, builder: &mut Builder) -> Result<()> {
    // For each open element, the child that comes next.
    let mut pending = vec![root.first_child()];
    while let Some(next) = pending.pop() {
        let Some(node) = next else {
            if !pending.is_empty() {
                builder.close();
            }
            continue;
        };
        pending.push(node.next_sibling());
        let copied = node.query(|node| match &node.data {
            NodeData::Text { contents } => builder.text(contents),
            NodeData::Element(element) => {
                let attributes = element
                    .attrs
                    .iter()
                    .map(|one| ((*one.name.local).into(), (*one.value).into()));
                builder.open(&element.name.local, attributes.collect())
            }
            _ => Ok(()),
        });
        copied.transpose()?;
        if node.is_element() {
            pending.push(node.first_child());
        }
    }
    Ok(())
}
