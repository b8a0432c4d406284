//! The wiki's page format: blocks, claims, citations, the trailer, source records and the schema.
//!
//! It works on text in memory. It must never know a host or a model, and nothing in it is `async`.

pub mod canvas;
pub mod citation;
pub mod content;
pub mod covered;
pub mod editing;
pub mod fingerprint;
pub mod layout;
pub mod likeness;
pub mod listing;
pub mod moving;
pub mod names;
pub mod page;
pub mod prose;
pub mod ranges;
pub mod record;
pub mod region;
pub mod schema;
pub mod segments;
pub mod starter;
pub mod stripping;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub mod withdrawn;
