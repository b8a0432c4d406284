//! Asks dom_smoothie, a port of Firefox's reader view, which of a page's text is its article. Only that choice is
//! used: the article that it returns has lost its formulas, fields, styles and side notes.

use std::collections::HashMap;

use dom_query::{Document, NodeId, NodeRef};
use dom_smoothie::Readability;

use super::math;
use crate::markup::Node;

/// What the extractor judges an element by.
const ATTRIBUTES: [&str; 12] = [
    "class", "id", "role", "href", "src", "rel", "itemprop", "colspan", "summary", "name",
    "property", "content",
];

/// The extractor's verdict on a page.
pub struct Choice {
    /// For each node, whether it is text or a picture of the article.
    pub chosen: Vec<bool>,
    pub byline: Option<String>,
}

/// `None` if it finds no article among the nodes that are not `left_out`.
pub fn choose(page: Node, left_out: &[bool]) -> Option<Choice> {
    let document = Document::default();
    let mut positions = HashMap::new();
    copy(page, document.root(), left_out, &mut positions);
    let mut extractor = Readability::with_document(document, None, None).ok()?;
    let byline = extractor.parse().ok()?.byline;
    let mut chosen = vec![false; left_out.len()];
    for node in extractor
        .doc
        .select_single("#readability-page-1")
        .nodes()
        .first()?
        .descendants_it()
    {
        if let Some(position) = positions.get(&node.id) {
            chosen[*position] = true;
        }
    }
    Some(Choice { chosen, byline })
}

fn copy(from: Node, into: NodeRef, left_out: &[bool], positions: &mut HashMap<NodeId, usize>) {
    for node in from.children() {
        let position = node.span().start;
        if node.name() == "head" {
            let head = into.tree.new_element("head");
            into.append_child(&head);
            for tag in node
                .children()
                .filter(|tag| matches!(tag.name(), "title" | "meta"))
            {
                let copy = element(tag, into);
                copy.append_child(&into.tree.new_text(tag.raw_text()));
                head.append_child(&copy);
            }
        }
        if left_out[position] {
            continue;
        }
        let is_formula = math::is_formula(node);
        let new = match node.as_text() {
            Some(text) => into.tree.new_text(text),
            None if is_formula => into.tree.new_text(math::read(node).text),
            None => element(node, into),
        };
        into.append_child(&new);
        if is_formula
            || node.name() == "img"
            || node.as_text().is_some_and(|text| !text.trim().is_empty())
        {
            positions.insert(new.id, position);
        } else {
            copy(node, new, left_out, positions);
        }
    }
}

fn element<'a>(node: Node, beside: NodeRef<'a>) -> NodeRef<'a> {
    let element = beside.tree.new_element(node.name());
    for (name, value) in node
        .attributes()
        .filter(|(name, _)| ATTRIBUTES.contains(name))
    {
        element.set_attr(name, value);
    }
    element
}
