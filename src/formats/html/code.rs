//! A code block as it was typed, without what a highlighter adds: line numbers, headers and buttons.

use catena_notes::sentences::has_word;

use crate::markup::Node;
use crate::parts::Part;

const NUMBER_CLASSES: &str = "lineno linenos linenodiv ln lnt gutter rouge-gutter line-number line-numbers-rows \
    linenumber hljs-ln-numbers react-syntax-highlighter-line-number blob-num";

/// `None` for the column of numbers beside a block.
pub fn read(block: Node, language: Option<&str>, skip: &dyn Fn(Node) -> bool) -> Option<Part> {
    let mut text = String::new();
    push_lines(block, skip, &mut text);
    let inner = block.all("code").next().and_then(self::language);
    let language = inner
        .or(self::language(block))
        .or(language)
        .unwrap_or_default()
        .into();
    let text = text.replace('\u{a0}', " ").trim_matches('\n').to_owned();
    (!text.trim().is_empty()).then_some(Part::Code { language, text })
}

/// The language that an element's class or data names.
pub fn language(node: Node<'_>) -> Option<&str> {
    let named = |class: &'_ str| -> Option<usize> {
        let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
        prefixes
            .iter()
            .find(|prefix| class.starts_with(**prefix))
            .map(|prefix| prefix.len())
    };
    let mut classes = node
        .attribute("class")
        .unwrap_or_default()
        .split_whitespace();
    let by_class = classes.find_map(|class| Some(&class[named(class)?..]));
    by_class
        .or(node.attribute("data-language"))
        .or(node.attribute("data-lang"))
}

/// Whether an element holds only line numbers, and says so.
pub fn is_gutter(node: Node) -> bool {
    let is_marked = node.has_class(NUMBER_CLASSES)
        || node.has_class("select-none")
        || ["user-select", "-webkit-user-select"]
            .iter()
            .any(|name| node.style(name).as_deref() == Some("none"));
    is_marked && is_digits(node)
}

fn is_digits(node: Node) -> bool {
    node.raw_text()
        .chars()
        .all(|c| c.is_ascii_digit() || c.is_whitespace())
}

fn push_lines(parent: Node, skip: &dyn Fn(Node) -> bool, code: &mut String) {
    let numbers = leading_numbers(parent);
    for (at, node) in parent.children().enumerate() {
        let is_header = node.name() == "div"
            && node
                .attribute("class")
                .is_some_and(|class| class.contains("header") || class.contains("toolbar"));
        let is_line = has_word("div tr p li", node.name());
        match node.as_text() {
            // The line end between two lines that are blocks is not shown.
            Some("\n") if code.ends_with('\n') && at > 0 && !numbers.is_empty() => {}
            Some(text) => code.push_str(text),
            None if skip(node) || is_gutter(node) || is_header => continue,
            None => push_lines(
                node,
                &|inner| skip(inner) || numbers.binary_search(&inner.span().start).is_ok(),
                code,
            ),
        }
        if node.name() == "br" || (is_line && !code.ends_with('\n')) {
            code.push('\n');
        }
    }
}

/// Where each line starts with an element that holds its number, the positions of those.
fn leading_numbers(parent: Node) -> Vec<usize> {
    let mut positions = Vec::new();
    for (line, expected) in parent
        .children()
        .filter(|line| line.as_text().is_none())
        .zip(1_usize..)
    {
        let first = line
            .children()
            .find(|first| first.as_text().is_none_or(|text| !text.trim().is_empty()));
        match first {
            Some(first)
                if first.as_text().is_none()
                    && is_digits(first)
                    && first.raw_text().trim().parse() == Ok(expected) =>
            {
                positions.push(first.span().start);
            }
            _ => return Vec::new(),
        }
    }
    if positions.len() > 1 {
        positions
    } else {
        Vec::new()
    }
}
