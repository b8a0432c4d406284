//! What the vault keeps of one file.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::markdown::{Parsed, ProblemKind};

pub struct File {
    pub path: Rc<str>,
    pub modified: f64,
    pub size: f64,
    /// The stat does not vouch for the note: it was put in memory, or reading it failed.
    pub unverified: bool,
    /// `None` for an attachment.
    pub note: Option<Note>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Note {
    /// `None` where the file could not be read; `problems` then says why.
    pub text: Option<Box<str>>,
    pub version: u64,
    pub body: u32,
    pub hidden: Box<[(u32, u32)]>,
    pub links: Box<[NoteLink]>,
    /// In lower case, from the properties and the body.
    pub tags: Box<[Box<str>]>,
    /// The `type` property, in lower case.
    pub kind: Option<Box<str>>,
    /// What the note is called besides its file name: aliases, the `title` property and an opening heading.
    pub names: Box<[Box<str>]>,
    pub problems: Box<[Box<str>]>,
}

#[derive(Serialize, Deserialize)]
pub struct NoteLink {
    pub target: Box<str>,
    pub citation: bool,
    pub offset: u32,
}

impl Note {
    pub fn new(text: String, parsed: &Parsed) -> Self {
        let properties = &parsed.properties;
        let tags = properties.tags().into_iter().chain(parsed.tags.iter().map(|tag| tag.name.as_str()));
        let mut tags: Vec<Box<str>> = tags.map(|tag| super::lowercase(tag).into()).collect();
        tags.sort_unstable();
        tags.dedup();
        let opening = parsed.headings.first().filter(|heading| {
            heading.level == 1
                && text[parsed.body..heading.range.start].trim().is_empty()
                && !heading.text.contains("](")
        });
        let titles = properties.text("title").into_iter().chain(opening.map(|heading| heading.text.as_str()));
        let link = |link: &crate::markdown::Link| NoteLink {
            target: link.target.as_str().into(),
            citation: link.citation,
            offset: link.range.start as u32,
        };
        let is_too_large = parsed.problems.iter().any(|problem| problem.kind == ProblemKind::TooLarge);
        Self {
            version: xxh3_64(text.as_bytes()),
            body: if is_too_large { text.len() } else { parsed.body } as u32,
            hidden: parsed.hidden.iter().map(|range| (range.start as u32, range.end as u32)).collect(),
            links: parsed.links.iter().map(link).collect(),
            tags: tags.into(),
            kind: properties.text("type").map(|kind| super::lowercase(kind.trim()).into()),
            names: titles.chain(properties.aliases()).map(Box::from).collect(),
            problems: parsed.problems.iter().map(|problem| problem.message.as_str().into()).collect(),
            text: Some(text.into()),
        }
    }

    pub fn unreadable(why: &str) -> Self {
        Self { problems: [why.into()].into(), ..Self::default() }
    }

    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// The stretches of `within` that are the note's own words.
    pub fn visible(&self, within: Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
        let mut start = within.start.max(self.body as usize);
        let end = within.end.min(self.text().len());
        let first = self.hidden.partition_point(|&(_, until)| until as usize <= start);
        let gaps = self.hidden[first..].iter().map(|&(from, until)| (from as usize, until as usize));
        gaps.take_while(move |&(from, _)| from < end).chain([(end, end)]).filter_map(move |(from, until)| {
            let stretch = start..from;
            start = until;
            (!stretch.is_empty()).then_some(stretch)
        })
    }
}

/// Whether the vault keeps this file's text.
pub fn is_text(path: &str) -> bool {
    is_markdown(path) || has_extension(path, "txt")
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, "md")
}

fn has_extension(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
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
