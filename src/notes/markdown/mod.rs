//! Obsidian's Markdown. Any text is a valid note: parsing returns what it understood, and the problems it met.

mod blocks;

pub mod escape;
mod inline;
pub mod link;
mod lists;
mod note;
pub mod pieces;
pub mod properties;
pub mod yaml;

pub use link::Link;
pub use lists::{list_item, list_marker_length};
pub(crate) use note::with_line_feeds;
pub use note::{
    Block, Heading, MAX_NOTE_BYTES, Parsed, Problem, ProblemKind, Tag, heading_key, parse,
};

#[cfg(test)]
mod tests;
