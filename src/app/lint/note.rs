//! One note as the rules see it.

use std::cell::OnceCell;
use std::ops::Range;

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::properties::Properties;
use catena_notes::markdown::{self, Link, Parsed};
use catena_notes::{order, vault};
use catena_page::Page;
use catena_page::citation::Footnote;
use catena_page::layout::DISMISSED;
use catena_page::names::{is_conflicted_copy, words};
use catena_page::ranges::Edit;
use catena_page::region::line_end;
use catena_store::wiki::{Wiki, index};

use super::context::Context;
use super::hashing::word_hash;
use super::rules::invalid_properties::mended;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Page,
    /// The page that compiling keeps for a source.
    Record,
    Overview,
    Index,
    Log,
}

pub struct Note<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub kind: Kind,
    pub parsed: Parsed,
    /// The file that each of `parsed.links` leads to.
    targets: Vec<Option<&'a str>>,
    page: OnceCell<Option<Page>>,
    /// Its own words, outside code.
    pub words: Vec<Word>,
    /// What would make invalid properties valid, and the properties then.
    pub repair: Option<(Vec<Edit>, Properties)>,
}

pub struct Word {
    pub range: Range<usize>,
    /// Of its folded form.
    pub hash: u64,
}

pub struct Outlink<'a> {
    pub link: &'a Link,
    pub target: Option<&'a str>,
}

impl Kind {
    /// The notes that are linted.
    pub fn of_all(wiki: &Wiki) -> Vec<(String, Self)> {
        let (vault, layout) = (wiki.vault(), &wiki.schema.layout);
        let kind = |path: &str| match path {
            _ if wiki.catalog.pages.contains_key(path) => Some(Self::Page),
            _ if wiki.catalog.records.contains_key(path) => Some(Self::Record),
            _ if is_conflicted_copy(path) || vault::file_name(path) == DISMISSED => None,
            _ if path == layout.overview => Some(Self::Overview),
            _ if path == layout.log => Some(Self::Log),
            _ => (layout.is_index_name(path) || index::is_index(&vault.text(path)?))
                .then_some(Self::Index),
        };
        let notes = vault
            .paths()
            .filter(|path| vault::is_markdown(path) && layout.holds(path));
        notes
            .filter_map(|path| Some((path.into(), kind(path)?)))
            .collect()
    }
}

impl<'a> Note<'a> {
    pub fn read(context: &Context<'a>, path: &'a str, text: &'a str, kind: Kind) -> Self {
        let parsed = markdown::parse(text);
        let mut last: Option<(&str, Option<&str>)> = None;
        let mut targets = Vec::with_capacity(parsed.links.len());
        for link in &parsed.links {
            // Citations come in runs that name one source.
            let known = last.filter(|(target, _)| *target == link.target);
            let found =
                known.unwrap_or_else(|| (&link.target, context.vault.resolve(&link.target, path)));
            targets.push(found.1);
            last = Some(found);
        }
        let words = if kind == Kind::Page {
            own_words(text, &parsed)
        } else {
            Vec::new()
        };
        let repair = parsed
            .properties
            .problem
            .as_ref()
            .and_then(|_| mended(text));
        Self {
            path,
            text,
            kind,
            parsed,
            targets,
            page: OnceCell::new(),
            words,
            repair,
        }
    }

    pub fn is_compiled(&self) -> bool {
        memchr::memmem::rfind(self.text.as_bytes(), b"<!-- catena ").is_some()
    }

    /// Whose each block is, if the compiler wrote in it. Fingerprints are dear, so rules ask only when they suspect something.
    pub fn page(&self) -> Option<&Page> {
        self.page
            .get_or_init(|| {
                self.is_compiled()
                    .then(|| Page::parse(self.text, &catena_page::AsWritten))
            })
            .as_ref()
    }

    pub fn footnotes<'s>(&'s self, wiki: &'s Wiki) -> impl Iterator<Item = Footnote> + 's {
        let hidden = &self.parsed.hidden;
        self.links()
            .filter(|out| out.link.citation && !matches!(self.kind, Kind::Index | Kind::Log))
            .filter_map(|out| {
                // Citations on consecutive lines are hidden as one range.
                let end = hidden
                    .get(hidden.partition_point(|range| range.end <= out.link.range.start))?
                    .end;
                let rest = self
                    .text
                    .get(self.line_at(out.link.range.start).start..end)?;
                let next = memchr::memchr_iter(b'\n', rest.as_bytes())
                    .find(|&at| rest[at + 1..].starts_with("[^"));
                let line = &rest[..next.unwrap_or(rest.len())];
                let file = out.target.filter(|file| !wiki.holds(file));
                Footnote::parse(line.trim(), &|target| {
                    file.map_or_else(|| wiki.source_of(target, self.path), String::from)
                })
            })
    }

    pub fn links(&self) -> impl Iterator<Item = Outlink<'_>> {
        self.parsed
            .links
            .iter()
            .zip(&self.targets)
            .map(|(link, target)| Outlink {
                link,
                target: *target,
            })
    }

    /// A log outlives the pages that it names, and a citation's link is the business of the rules for sources.
    pub fn outlinks(&self) -> impl Iterator<Item = Outlink<'_>> {
        let is_evidence = |link: &Link| {
            link.citation
                || (self.kind == Kind::Record && link.property.as_deref() == Some("source"))
        };
        self.links()
            .filter(move |out| self.kind != Kind::Log && !is_evidence(out.link))
    }

    /// The properties as they were meant, so that mending their YAML brings no new finding to light.
    pub fn properties(&self) -> Option<&Properties> {
        let valid = Some(&self.parsed.properties).filter(|properties| properties.problem.is_none());
        valid.or(self.repair.as_ref().map(|(_, properties)| properties))
    }

    /// Where a property stands.
    pub fn property_offset(&self, key: &str) -> usize {
        self.text[..self.parsed.body]
            .find(&format!("\n{key}:"))
            .map_or(0, |at| at + 1)
    }

    pub fn offset_of(&self, text: &str) -> usize {
        self.text[self.parsed.body..]
            .find(text)
            .map_or(0, |at| self.parsed.body + at)
    }

    /// The code, math or HTML that an offset is in.
    pub fn literal_at(&self, offset: usize) -> Option<&'a str> {
        let literal = &self.parsed.literal;
        let range = literal.get(literal.partition_point(|range| range.end <= offset))?;
        (range.start <= offset).then(|| &self.text[range.clone()])
    }

    pub fn is_escaped(&self, offset: usize) -> bool {
        self.text[..offset]
            .bytes()
            .rev()
            .take_while(|byte| *byte == b'\\')
            .count()
            % 2
            == 1
    }

    /// The line that an offset is in, with its end.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        start
            ..self.text[offset..]
                .find('\n')
                .map_or(self.text.len(), |at| offset + at + 1)
    }

    /// Gives it a property, and leaves the others as they stand.
    pub fn with_property(&self, key: &str, value: &str) -> Edit {
        let mut front = FrontMatter::parse(self.text).0;
        front.set_text(key, value);
        Edit::new(0..self.parsed.body, front.render(line_end(self.text)))
    }

    /// Points one of its links at another file or place.
    pub fn retarget(&self, link: &Link, path: &str, subpath: Option<&str>) -> Option<Edit> {
        Edit::retarget(self.text, self.path, link, path, subpath)
    }
}

fn own_words(text: &str, parsed: &Parsed) -> Vec<Word> {
    let mut skipped: Vec<&Range<usize>> = parsed.hidden.iter().chain(&parsed.literal).collect();
    order::sort_by_key(&mut skipped, |range| range.start);
    let (mut found, mut at) = (Vec::with_capacity(text.len() / 8), parsed.body);
    for range in skipped.into_iter().chain([&(text.len()..text.len())]) {
        if let Some(stretch) = text.get(at..range.start) {
            let word = |(start, word): (usize, &str)| Word {
                range: at + start..at + start + word.len(),
                hash: word_hash(word),
            };
            found.extend(words(stretch).map(word));
        }
        at = at.max(range.end);
    }
    found
}
