//! Everything that Obsidian's metadata cache knows of a note. All ranges are bytes of the whole note.

use std::borrow::Cow;
use std::ops::Range;

use super::link::Link;
use super::properties::{self, Properties};
use super::{blocks, inline};
use crate::message;
use crate::message::Message;

/// Four times the text of War and Peace, with room to spare.
pub const MAX_NOTE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parsed {
    pub properties: Properties,
    /// Where the body starts.
    pub body: usize,
    /// Links and embeds in the order written, those in properties included.
    pub links: Vec<Link>,
    /// Those that a link can point to, so none inside a list, a quote or a comment.
    pub headings: Vec<Heading>,
    pub blocks: Vec<Block>,
    /// Those of the body. `properties.tags()` has the others.
    pub tags: Vec<Tag>,
    /// Code, math, HTML and HTML comments, where nothing is a link. Sorted and disjoint.
    pub literal: Vec<Range<usize>>,
    /// What is not the note's own words: citations, footnote markers, HTML tags and comments, link destinations and
    /// block ids. Sorted and disjoint.
    pub hidden: Vec<Range<usize>>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub level: u8,
    /// As written, with any markup.
    pub text: String,
    /// Without the line end.
    pub range: Range<usize>,
}

/// A paragraph, list item or other block that has a `^id`.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub id: String,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// Without `#`.
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub offset: usize,
    pub message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    InvalidProperties,
    UnclosedFence,
    TooLarge,
}

pub fn parse(text: &str) -> Parsed {
    let mut parsed = Parsed::default();
    if text.len() > MAX_NOTE_BYTES {
        let message = message!(
            note_too_large,
            "The note is larger than 16 MB, so it was not read. Split it into smaller notes."
        );
        parsed.problems.push(Problem {
            kind: ProblemKind::TooLarge,
            offset: 0,
            message,
        });
        return parsed;
    }
    // pulldown-cmark does not end a code fence at a lone CR.
    let text = &*with_line_feeds(text.into());
    let (yaml, body) = properties::split(text);
    parsed.body = if body == 0 && text.starts_with('\u{FEFF}') {
        '\u{FEFF}'.len_utf8()
    } else {
        body
    };
    if let Some(yaml) = yaml {
        parsed.properties = Properties::from_yaml(yaml);
        parsed.links = property_links(&text[..body], &parsed.properties);
    }
    if let Some(message) = parsed.properties.problem.clone() {
        parsed.problems.push(Problem {
            kind: ProblemKind::InvalidProperties,
            offset: 0,
            message,
        });
    }
    let layout = blocks::read(text, &mut parsed);
    inline::read(text, layout, &mut parsed);
    parsed
}

/// Puts an LF for each lone CR, which moves no offset.
pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr_iter(b'\r', text.as_bytes()).all(|at| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect::<Vec<_>>()
        .join("\r\n")
        .into()
}

impl Parsed {
    /// The heading or block that a link's subpath names.
    pub fn locate(&self, subpath: &str) -> Option<Range<usize>> {
        if let Some(id) = subpath.strip_prefix('^') {
            return self
                .blocks
                .iter()
                .find(|block| block.id.eq_ignore_ascii_case(id))
                .map(|block| block.range.clone());
        }
        let mut headings = self.headings.iter();
        let mut found: Option<&Heading> = None;
        for key in subpath
            .split('#')
            .filter(|part| !part.is_empty())
            .map(heading_key)
        {
            let above = found.map_or(0, |heading| heading.level);
            found = Some(
                headings
                    .find(|heading| heading.level > above && heading_key(&heading.text) == key)?,
            );
        }
        found.map(|heading| heading.range.clone())
    }
}

/// The form in which Obsidian compares a link with a heading.
pub fn heading_key(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    let is_gap = |character: char| {
        character.is_whitespace() || "!\"#$%&()*+,.:;<=>?@^`{|}~/[]\\".contains(character)
    };
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase().nfc().collect()
}

/// A property counts only when its whole value is one link. `head` is the note up to its body.
fn property_links(head: &str, properties: &Properties) -> Vec<Link> {
    let mut starts = vec![0];
    properties::lines(head).for_each(|line| starts.push(starts[starts.len() - 1] + line.len()));
    let (mut links, mut done) = (Vec::new(), 0);
    for (name, value) in &properties.entries {
        value.each_scalar(&mut |value, line| {
            let whole =
                Link::wikilink(value).filter(|link| link.range.end == value.len() && !link.embed);
            let Some(link) = whole.or_else(|| blocks::sole_link(value)) else {
                return;
            };
            let start_of = |line: usize| starts.get(line).copied().unwrap_or(head.len());
            let (start, end) = (start_of(line + 1), start_of(line + 2));
            let from = if (start..end).contains(&done) {
                done
            } else {
                start
            };
            // YAML escapes can make the value differ from its spelling; then its line stands for it.
            let near = &head[from..head.floor_char_boundary(end.min(from + value.len() + 256))];
            let range = near
                .find(value)
                .map_or(start..end, |at| from + at..from + at + value.len());
            done = range.end;
            links.push(Link {
                range,
                property: Some(name.clone()),
                ..link
            });
        });
    }
    links
}
