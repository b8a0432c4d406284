//! Word's styles, and the properties that a style or a run may carry.

use std::collections::HashMap;

use crate::markup::{Node, Tree};
use crate::scripts::{LOWERED, RAISED};

/// What a style means for the text. Word translates its id, but keeps its name in English.
#[derive(Clone, Default)]
pub struct Style {
    pub name: String,
    pub level: Option<usize>,
    /// A table of this style shows its first row as a header.
    pub marks_first_row: bool,
    pub script: Option<char>,
    pub is_struck: bool,
    pub is_hidden: bool,
    /// The list that numbers its paragraphs, and their level in it.
    pub list: Option<(String, usize)>,
}

impl Style {
    pub fn is_code(&self) -> bool {
        [
            "source code",
            "code",
            "code block",
            "html preformatted",
            "preformatted text",
        ]
        .contains(&self.name.as_str())
    }
}

/// By id.
pub fn read(tree: Option<Tree>) -> HashMap<String, Style> {
    let mut styles: HashMap<String, Style> = HashMap::new();
    for style in tree.iter().flat_map(|tree| tree.root().all("style")) {
        let name = value(style, "w:name").unwrap_or_default().to_lowercase();
        let base = value(style, "w:basedon")
            .and_then(|id| styles.get(id))
            .cloned()
            .unwrap_or_default();
        let (paragraph, run) = (style.child("w:ppr"), style.child("w:rpr"));
        let level = name
            .strip_prefix("heading ")
            .and_then(|level| level.parse().ok());
        let own = Style {
            level: level.or(paragraph.and_then(outline_level)).or(base.level),
            marks_first_row: style
                .all("tblstylepr")
                .any(|part| part.attribute("w:type") == Some("firstRow")),
            script: script(run).or(base.script),
            is_struck: is_struck(run),
            is_hidden: is_on(run, "w:vanish"),
            list: list(paragraph, base.list),
            name,
        };
        styles.insert(style.attribute("w:styleid").unwrap_or_default().into(), own);
    }
    styles
}

pub fn value<'a>(parent: Node<'a>, name: &str) -> Option<&'a str> {
    parent.child(name)?.attribute("w:val")
}

pub fn is_on(properties: Option<Node>, name: &str) -> bool {
    let switch = properties.and_then(|properties| properties.child(name));
    switch.is_some_and(|switch| !matches!(switch.attribute("w:val"), Some("0" | "false" | "off")))
}

pub fn is_struck(properties: Option<Node>) -> bool {
    is_on(properties, "w:strike") || is_on(properties, "w:dstrike")
}

pub fn script(properties: Option<Node>) -> Option<char> {
    match value(properties?, "w:vertalign")? {
        "superscript" => Some(RAISED),
        "subscript" => Some(LOWERED),
        _ => None,
    }
}

/// The level of text that is moved off its line by two points or more, as in files that were made from a PDF.
pub fn shift(properties: Option<Node>) -> Option<char> {
    match value(properties?, "w:position")?.parse::<i32>().ok()? {
        4.. => Some(RAISED),
        ..=-4 => Some(LOWERED),
        _ => None,
    }
}

/// Level 9 is body text.
pub fn outline_level(properties: Node) -> Option<usize> {
    let level = value(properties, "w:outlinelvl")?.parse::<usize>().ok()?;
    (level < 9).then_some(level + 1)
}

/// A paragraph's list and level. It may state either, and inherit the other. List 0 is none.
pub fn list(
    properties: Option<Node>,
    inherited: Option<(String, usize)>,
) -> Option<(String, usize)> {
    let Some(own) = properties.and_then(|properties| properties.child("w:numpr")) else {
        return inherited;
    };
    let (id, level) = inherited.unzip();
    let id = value(own, "w:numid")
        .map(String::from)
        .or(id)
        .filter(|id| id != "0")?;
    let level = value(own, "w:ilvl")
        .and_then(|level| level.parse().ok())
        .or(level);
    Some((id, level.unwrap_or(0).min(8)))
}
