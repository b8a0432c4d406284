//! How an ordered list counts its items.

use crate::counters::formatted;
use crate::markup::Node;

pub struct Counter {
    next: u32,
    step: i32,
    /// `None` for digits.
    format: Option<&'static str>,
}

impl Counter {
    /// `None` for a list with bullets.
    pub fn of(list: Node) -> Option<Self> {
        let style = list.style("list-style-type").or(list.style("list-style"));
        let format = match style.as_deref().or(list.attribute("type")) {
            Some("a" | "lower-alpha" | "lower-latin") => Some("lowerLetter"),
            Some("A" | "upper-alpha" | "upper-latin") => Some("upperLetter"),
            Some("i" | "lower-roman") => Some("lowerRoman"),
            Some("I" | "upper-roman") => Some("upperRoman"),
            _ => None,
        };
        let (first, step) = match list.attribute("reversed") {
            Some(_) => (
                list.children().filter(|item| item.name() == "li").count() as u32,
                -1,
            ),
            None => (1, 1),
        };
        (list.name() == "ol").then(|| Self {
            next: number(list, "start").unwrap_or(first),
            step,
            format,
        })
    }

    /// Counts an item, and gives its number, and the letters that stand for that, if any do.
    pub fn next(&mut self, item: Node) -> (u32, Option<String>) {
        let own = number(item, "value").unwrap_or(self.next);
        self.next = own.saturating_add_signed(self.step);
        (own, self.format.map(|format| formatted(own, format)))
    }
}

fn number(node: Node, attribute: &str) -> Option<u32> {
    node.attribute(attribute)?.trim().parse().ok()
}
