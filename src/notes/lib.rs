//! Text and notes in memory: Markdown, properties, paths, hashes, dates, links, the search index and communities.
//!
//! It must never know a host, a model or a wiki. Every byte of a vault passes through here, so this crate is optimised
//! for speed, and most others for size.

pub mod charset;
pub mod dates;
pub mod error;
mod file;
pub mod folding;
pub mod front_matter;
pub mod generated;
pub mod hash;
mod index;
pub mod markdown;
pub mod memo;
pub mod mermaid;
pub mod message;
pub mod meta;
pub mod network;
pub mod order;
pub mod paths;
pub mod search;
pub mod sentences;
mod tables;
pub mod vault;
pub mod wording;
