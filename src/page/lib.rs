//! The wiki's page format: blocks, claims, citations, the trailer, source records and the schema.
//!
//! It works on text in memory. It must never know a host or a model, and nothing in it is `async`.

mod body;
pub mod canvas;
pub mod citation;
pub mod covered;
pub mod layout;
pub mod names;
mod page;
mod passage_list;
pub mod prose;
pub mod ranges;
pub mod record;
pub mod region;
mod reply;
pub mod report;
pub mod schema;
pub mod source_file;
pub mod starter;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod type_properties;

pub use body::block::{Block, Cell, Kind, List, Table};
pub use body::callout::{ARROW, Callout};
pub use body::claim::{Basis, Claim, Owner};
pub use body::excerpt::Excerpt;
pub use body::marks::{INFERENCE_WORDS, has_dispute_mark};
pub use body::outline::heading;
pub use body::pruning::{remove_empty_sections, retain};
pub use body::runs::{Run, RunKind, Style, runs};
pub use body::traversal::{Placed, Role, claims, claims_mut, placed};
pub use citation::Citation;
pub use page::Page;
pub use page::ReadOnly;
pub use page::file::hashing::{entry_has_hash, entry_hash};
pub use page::file::reading::{AsWritten, Resolver};
pub use page::file::segments::{Segment, SegmentKind, is_interleaved, segments};
pub use page::file::trailer::{REVISION, Taken};
pub use page::merging::lines::as_git_left_it;
pub use page::merging::redoing::Merge;
pub use page::prompts::{for_writer, numbered};
pub use page::properties::{PropertyValue, telling_words};
pub use page::publishing::{PUBLISH, is_private};
pub use page::replacing::Replaced;
pub use reply::{Problem, ProblemKind, REPLY_SYNTAX, References, Reply, parse_reply};
