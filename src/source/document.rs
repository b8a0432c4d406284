//! What a format's reader hands over: plain text in blocks, each with its place.

use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub meta: Meta,
    pub blocks: Vec<Block>,
}

/// What a source says about itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meta {
    pub title: Option<String>,
    pub url: Option<String>,
    pub author: Option<String>,
    /// As `2026-03-09`, `2026-03` or `2026`.
    pub published: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// Plain text. Only code keeps its line ends.
    pub text: String,
    pub place: Rc<Place>,
}

impl Block {
    /// A table's row with its headers, so that it makes sense alone: `Year: 2020; Cost: 657`.
    pub fn row_text(headers: &[String], cells: &[String]) -> String {
        let labelled =
            cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, cell)| {
                match headers.get(column).filter(|header| !header.is_empty()) {
                    Some(header) => format!("{header}: {cell}"),
                    None => cell.clone(),
                }
            });
        labelled.collect::<Vec<_>>().join("; ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Split into sentences.
    Prose,
    /// A list item or a table row: one passage, unless it is long.
    Item,
    /// Split between lines.
    Code,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// What a link gives after `#`: a heading, or `page=4`.
    pub anchor: Option<String>,
    /// Shown after the title in a citation, such as `p. 4`.
    pub label: Option<String>,
    /// The headings above, as the model sees them.
    pub headings: String,
}
