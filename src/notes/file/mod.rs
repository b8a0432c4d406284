//! What the vault keeps of one file.

pub mod multimap;
pub mod packing;

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::markdown::{Parsed, ProblemKind};
use packing::Packed;

/// A file's slot. It says nothing of order, and is used again once the file is gone.
pub(crate) type FileId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileStat {
    pub path: String,
    /// Milliseconds since 1970.
    pub modified: f64,
    pub size: f64,
}

pub struct File {
    pub path: Rc<str>,
    pub modified: f64,
    pub size: f64,
    /// The stat does not vouch for the note: it was put in memory, or reading it failed.
    pub unverified: bool,
    /// `None` for an attachment that was not described.
    pub note: Option<Note>,
}

/// The `type` of the note that holds what the user asked to be remembered. No search finds it.
pub const MEMORY_KIND: &str = "catena-memory";

/// In the words of an attachment, this stands before each page.
pub const PAGE_BREAK: char = '\u{C}';

impl File {
    /// Whether it is known to hold what a file with this time and size does.
    pub fn matches(&self, stat: &FileStat) -> bool {
        !self.unverified && (self.modified, self.size) == (stat.modified, stat.size)
    }

    /// Roughly the bytes that it takes in the cache, and so the work that the cache saves.
    pub fn weight(&self) -> usize {
        self.note
            .as_ref()
            .map_or(64, |note| 256 + note.length as usize)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Note {
    /// `None` where the file could not be read; `problems` then says why.
    pub packed: Option<Packed>,
    pub length: u32,
    pub version: u64,
    pub body: u32,
    pub hidden: Box<[(u32, u32)]>,
    pub links: Box<[NoteLink]>,
    /// In lower case, from the properties and the body.
    pub tags: Box<[Box<str>]>,
    /// The `type` property, in lower case.
    pub kind: Option<Box<str>>,
    /// The [`property_key`] of each property.
    pub properties: Box<[u32]>,
    pub problems: Box<[Box<str>]>,
    /// A canvas as it is written. `packed` holds the Markdown of its cards.
    pub json: Option<Box<str>>,
}

#[derive(Serialize, Deserialize)]
pub struct NoteLink {
    pub target: Box<str>,
    pub citation: bool,
    pub offset: u32,
}

/// A note with its text unpacked.
pub struct OpenNote<'a> {
    pub note: &'a Note,
    pub text: Cow<'a, str>,
}

impl Deref for OpenNote<'_> {
    type Target = Note;

    fn deref(&self) -> &Note {
        self.note
    }
}

impl Note {
    /// All but `packed`.
    pub fn new(text: &str, parsed: &Parsed) -> Self {
        let properties = &parsed.properties;
        let tags = properties
            .tags()
            .into_iter()
            .chain(parsed.tags.iter().map(|tag| tag.name.as_str()));
        let mut tags: Vec<Box<str>> = tags.map(|tag| lowercase(tag).into()).collect();
        tags.sort_unstable();
        tags.dedup();
        let link = |link: &crate::markdown::Link| NoteLink {
            target: link.target.as_str().into(),
            citation: link.citation,
            offset: link.range.start as u32,
        };
        let is_too_large = parsed
            .problems
            .iter()
            .any(|problem| problem.kind == ProblemKind::TooLarge);
        Self {
            version: xxh3_64(text.as_bytes()),
            body: if is_too_large {
                text.len()
            } else {
                parsed.body
            } as u32,
            hidden: parsed
                .hidden
                .iter()
                .map(|range| (range.start as u32, range.end as u32))
                .collect(),
            links: parsed.links.iter().map(link).collect(),
            tags: tags.into(),
            kind: properties
                .text("type")
                .map(|kind| lowercase(kind.trim()).into()),
            properties: properties
                .entries
                .iter()
                .map(|(name, _)| property_key(name))
                .collect(),
            problems: parsed
                .problems
                .iter()
                .map(|problem| problem.message.as_str().into())
                .collect(),
            packed: None,
            json: None,
            length: text.len() as u32,
        }
    }

    pub fn unreadable(why: &str) -> Self {
        Self {
            problems: [why.into()].into(),
            ..Self::default()
        }
    }

    pub fn is_memory(&self) -> bool {
        self.kind.as_deref() == Some(MEMORY_KIND)
    }

    /// The stretches of `within` that are the note's own words.
    pub fn visible(&self, within: Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
        let mut start = within.start.max(self.body as usize);
        let end = within.end.min(self.length as usize);
        let first = self
            .hidden
            .partition_point(|&(_, until)| until as usize <= start);
        let gaps = self.hidden[first..]
            .iter()
            .map(|&(from, until)| (from as usize, until as usize));
        gaps.take_while(move |&(from, _)| from < end)
            .chain([(end, end)])
            .filter_map(move |(from, until)| {
                let stretch = start..from;
                start = until;
                (!stretch.is_empty()).then_some(stretch)
            })
    }
}

/// What a note is called besides its file name: the `title` property, an opening heading, and its aliases.
pub fn other_names<'a>(text: &str, parsed: &'a Parsed) -> Vec<&'a str> {
    let opening = parsed.headings.first().filter(|heading| {
        heading.level == 1
            && text[parsed.body..heading.range.start].trim().is_empty()
            && !heading.text.contains("](")
    });
    let titles = parsed
        .properties
        .text("title")
        .into_iter()
        .chain(opening.map(|heading| heading.text.as_str()));
    titles.chain(parsed.properties.aliases()).collect()
}

/// Whether the vault keeps this file's text.
pub fn is_text(path: &str) -> bool {
    is_markdown(path) || has_extension(path, "txt")
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, "md")
}

pub(crate) fn is_canvas(path: &str) -> bool {
    has_extension(path, "canvas")
}

/// Whether the file is read and indexed.
pub fn is_note(path: &str) -> bool {
    is_text(path) || is_canvas(path)
}

fn has_extension(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// The last segment of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file name without its extension, which Obsidian shows as a note's title.
pub fn title(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(title, _)| title)
}

/// Stands for a property's name, whatever its case and whatever joins its words.
pub(crate) fn property_key(name: &str) -> u32 {
    xxh3_64(lowercase(name).replace([' ', '_', '-'], "").as_bytes()) as u32
}

/// The form in which Obsidian compares names.
pub(crate) fn lowercase(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfc().collect()
    }
}
