//! Source formats: turns a file's bytes into located passages. A format's reader gives a [`Document`], and everything
//! after that is the same for all. `docs/reference/sources.md` describes each format.
//!
//! It must never touch a vault or call a model. The little that it needs from outside is in [`Services`].

pub mod chat;
pub mod code;
mod counters;
pub mod data;
mod document;
mod docx;
mod epub;
mod excerpt;
pub mod feed;
pub mod format;
mod formula;
pub mod html;
pub mod image;
pub mod limits;
pub mod markdown;
mod marks;
mod markup;
mod mbox;
pub mod meta;
mod notebook;
mod office;
pub mod okf;
pub mod parts;
mod passage;
pub mod pdf;
mod plain;
mod reading;
mod scripts;
mod services;
mod sheets;
mod slides;
mod speakers;
mod subtitles;
pub mod table;
pub mod transcription;
pub mod zip;

pub use document::{Block, BlockKind, Document, Doubt, ListItem, Picture, Place};
pub use excerpt::{Excerpt, Verbatim};
pub use passage::{Passage, Source};
pub use reading::{bundle, mail, read};
pub use services::Services;

#[cfg(test)]
mod tests;
