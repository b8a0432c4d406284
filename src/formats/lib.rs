//! Source formats: turns a file's bytes into located passages. A format's reader gives a [`Document`], and everything
//! after that is the same for all. `docs/sources.md` describes each format.
//!
//! It must never touch a vault or call a model. The little that it needs from outside is in [`Services`].

pub mod bundle;
pub mod code;
pub mod data;
mod document;
mod docx;
mod epub;
mod excerpt;
pub mod format;
mod formula;
pub mod html;
pub mod image;
pub mod limits;
mod mail;
pub mod markdown;
mod marks;
pub mod markup;
mod meta;
pub mod okf;
pub mod parts;
mod passage;
pub mod pdf;
pub mod reading;
mod scripts;
mod show;
mod speakers;
mod split;
mod subtitles;
pub mod table;
mod text;
pub mod transcription;
pub mod zip;

pub use document::{Block, BlockKind, Document, ListItem, Picture, Place};
pub use excerpt::{Excerpt, Verbatim};
pub use passage::{Passage, Source};
pub use reading::{Services, read};

#[cfg(test)]
mod tests;
