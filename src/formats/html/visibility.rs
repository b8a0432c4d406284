//! What a browser would not show as a page's text: hidden elements, scripts, controls and ornaments.

use std::collections::HashSet;

use catena_notes::sentences::has_word;

use super::math;
use crate::markup::Node;

const UNSEEN: &str = "head title script style template svg iframe object nav dialog canvas audio video rt rp datalist \
    annotation annotation-xml";
/// Classes that hide an element, or mark a control or an ornament inside the text.
const UNSEEN_CLASSES: &str = "sr-only visually-hidden screen-reader-text mw-editsection mw-cite-backlink noprint \
    headerlink footnote-backref pagenum x-ebookmaker-pageno pg-boilerplate MathJax_Preview";
/// What is hidden from screen readers only is still on the screen. Up to this length it is an icon or a repeat.
const ORNAMENT_BYTES: usize = 200;

/// For `root` and each node in it, whether it is unseen.
pub fn unseen(root: Node) -> Vec<bool> {
    // A note that a click reveals is part of the text.
    let notes = root
        .descendants()
        .filter_map(|node| node.attribute("data-definition"))
        .collect();
    let mut marks = Marks {
        unseen: vec![false; root.span().len()],
        first: root.span().start,
        notes,
    };
    marks.children(root, false);
    marks.unseen
}

struct Marks<'a> {
    unseen: Vec<bool>,
    first: usize,
    notes: HashSet<&'a str>,
}

impl Marks<'_> {
    fn children(&mut self, parent: Node, in_paragraph: bool) {
        let elements: Vec<Node> = parent
            .children()
            .filter(|node| node.as_text().is_none())
            .collect();
        for (at, node) in elements.iter().copied().enumerate() {
            let is_note = node
                .attribute("id")
                .is_some_and(|id| self.notes.contains(id))
                || node.has_class("callout-content");
            // A button in a sentence is one of its words.
            let is_control = node.name() == "button" && !in_paragraph;
            let is_drawn_again = elements
                .get(at + 1)
                .is_some_and(|next| math::is_drawing_of(node, *next));
            if math::is_formula(node) && !is_drawn_again {
                continue;
            }
            if is_control || is_drawn_again || (is_unseen(node) && !is_note) {
                self.unseen[node.span().start - self.first..node.span().end - self.first]
                    .fill(true);
            } else {
                self.children(node, in_paragraph || node.name() == "p");
            }
        }
    }
}

fn is_unseen(node: Node) -> bool {
    let is = |property: &str, value: &str| node.style(property).as_deref() == Some(value);
    // Encyclopedias hide a formula's markup and show a picture of it.
    let is_hidden =
        (is("display", "none") || is("visibility", "hidden")) && node.child("math").is_none();
    // Encyclopedias draw a fraction, and spell out its signs for screen readers only.
    let is_sign = || node.span().len() == 2 && matches!(node.raw_text().as_str(), "+" | "/");
    let is_ornament = || node.text().is_none_or(|text| text.len() < ORNAMENT_BYTES);
    has_word(UNSEEN, node.name())
        || is_hidden
        || (node.name() == "noscript" && node.all("img").next().is_none() && is_ornament())
        || node
            .attribute("hidden")
            .is_some_and(|value| value != "until-found")
        || (node.attribute("aria-hidden") == Some("true") && is_ornament())
        || (node.has_class(UNSEEN_CLASSES) && !is_sign())
}
