//! The blocks of a source that can be copied into a page as they are.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::table::Table;

/// A source's code block, display formula, table or picture, with the passages that cite it.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub passages: Range<usize>,
    pub content: Verbatim,
    /// The block that a table's first row is.
    pub(crate) first_block: usize,
}

/// An excerpt's content. Nothing in it is escaped or vetted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verbatim {
    Code {
        /// One word, or empty.
        language: String,
        text: String,
    },
    Math {
        /// Without its dollar signs.
        tex: String,
    },
    Table(Table),
    Picture {
        /// As the source names it: a path to resolve from the source, or an address on the web.
        target: String,
        caption: String,
    },
}

impl Verbatim {
    /// A code block. `info` is what follows its fence, such as `python title="a.py"`.
    pub fn code(info: &str, text: &str) -> Self {
        let is_name = |c: &char| c.is_ascii_alphanumeric() || "+#._-".contains(*c);
        let name = info.trim_start_matches([' ', '{', '.']).chars();
        Self::Code {
            language: name.take_while(is_name).take(30).collect(),
            text: text.trim_start_matches('\n').trim_end().into(),
        }
    }
}

/// Lines without the indentation that they all share.
pub(crate) fn dedented(lines: &[&str]) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let shared = filled.map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.get(shared..).unwrap_or_default())
        .collect();
    lines.join("\n")
}
