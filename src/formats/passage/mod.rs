//! Passages: the units that a model names and the core quotes. One is known by its words, never by its offset.

mod show;
mod speakers;
mod split;

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use catena_notes::folding::{composed, fold};
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::sentences::{self, MAX_LENGTH};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{Block, BlockKind, Document, Home, ListItem, Place};
use crate::excerpt::Excerpt;
use crate::format::Format;
use crate::meta;
use crate::transcription::Scan;

const MAX_NOTES: usize = 10;

/// A file, read into passages.
#[derive(Debug)]
pub struct Source {
    pub path: String,
    /// Its own title, or else its file's name.
    pub title: String,
    pub meta: Meta,
    pub passages: Vec<Passage>,
    pub excerpts: Vec<Excerpt>,
    /// A hash of the words, a dash, and a hash of their places and the metadata.
    pub hash: String,
    /// A hash of the file's bytes and its transcriptions, a dash, and its size. No reader changes it.
    pub file: String,
    /// What was left out or only profiled, as sentences for people.
    pub notes: Vec<String>,
    pub scans: Vec<Scan>,
    /// It is marked to stay out of exports.
    pub is_private: bool,
    pub code: Option<Home>,
    /// All the words, folded, and the offsets there at which sentences start or end.
    folded: String,
    bounds: Vec<usize>,
    /// In a transcript, the passages at which the speaker changes.
    turns: Vec<(usize, Option<String>)>,
}

/// A sentence, an item, a row or a few lines of code.
#[derive(Clone, Debug)]
pub struct Passage {
    pub id: PassageId,
    /// On one line, as it is quoted.
    pub text: String,
    pub place: Rc<Place>,
    pub kind: BlockKind,
    /// Counts the source's blocks: passages of one paragraph share it.
    pub block: usize,
    pub item: Option<ListItem>,
    /// The index of the excerpt that it is part of.
    pub excerpt: Option<usize>,
    /// Which of its block's lines it takes.
    pub(crate) lines: Range<usize>,
    offset: usize,
}

impl Source {
    pub fn new(path: &str, document: Document) -> Self {
        let clean = |text: Option<String>| {
            text.map(|text| {
                composed(&one_line(&text))
                    .chars()
                    .take(200)
                    .collect::<String>()
            })
            .filter(|text| !text.is_empty())
        };
        let Meta {
            title,
            url,
            author,
            published,
        } = document.meta;
        let meta = Meta {
            title: clean(title),
            url,
            author: clean(author),
            published,
        };
        let name = catena_notes::vault::file_name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut source = Self {
            path: path.into(),
            title: meta.title.clone().unwrap_or_else(|| one_line(stem)),
            meta,
            passages: Vec::new(),
            excerpts: Vec::new(),
            turns: Vec::new(),
            hash: String::new(),
            file: String::new(),
            notes: document
                .notes
                .iter()
                .take(MAX_NOTES)
                .map(|note| one_line(note))
                .collect(),
            scans: Vec::new(),
            is_private: false,
            code: document.code,
            folded: String::new(),
            bounds: vec![0],
        };
        if document.notes.len() > MAX_NOTES {
            source.notes.push(format!(
                "Not listed: {} more of these.",
                document.notes.len() - MAX_NOTES
            ));
        }
        source.push_blocks(&document.blocks);
        source.turns = speakers::turns(&source.passages);
        let Meta {
            title,
            url,
            author,
            published,
        } = &source.meta;
        let anchors = source
            .passages
            .iter()
            .flat_map(|passage| [&passage.place.anchor, &passage.place.label]);
        let frame: Vec<&str> = [title, url, author, published]
            .into_iter()
            .chain(anchors)
            .map(|part| part.as_deref().unwrap_or(""))
            .collect();
        source.hash = format!(
            "{:016x}-{}",
            xxh3_64(source.folded.as_bytes()),
            short_hash(&frame.join("\n"))
        );
        // After the hash, which a rename must not change.
        let (own, named) = (source.meta.published, meta::date_in_name(stem));
        // An Office file's own date is only when it was last saved.
        let is_saved = matches!(
            Format::of(path),
            Ok(Format::Docx | Format::Slides | Format::Xlsx | Format::Ods)
        );
        source.meta.published = if is_saved {
            named.or(own)
        } else {
            own.or(named)
        };
        source
    }

    fn push_blocks(&mut self, blocks: &[Block]) {
        // The depth and first passage of each list item that is open.
        let mut open_items: Vec<(usize, usize)> = Vec::new();
        let mut first_block = 0;
        for (number, block) in blocks.iter().enumerate() {
            let start = self.passages.len();
            let mut item = block.item;
            if let Some(item) = &mut item {
                let above = open_items.iter().rfind(|(depth, _)| *depth < item.depth);
                item.parent = above.map(|(_, passage)| *passage);
            }
            self.push_block(number, block, item);
            let end = self.passages.len();
            if let Some(item) = item.filter(|item| !item.continues) {
                open_items.retain(|(depth, _)| *depth < item.depth);
                open_items.extend((end > start).then_some((item.depth, start)));
            }

            let Some(content) = &block.excerpt else {
                continue;
            };
            let before = number
                .checked_sub(1)
                .and_then(|before| blocks[before].excerpt.as_ref());
            if !before.is_some_and(|before| Rc::ptr_eq(before, content)) {
                first_block = number;
            }
            match self.excerpts.last_mut() {
                _ if end == start => continue,
                Some(last) if last.first_block == first_block => last.passages.end = end,
                _ => self.excerpts.push(Excerpt {
                    passages: start..end,
                    content: (**content).clone(),
                    first_block,
                }),
            }
            for passage in &mut self.passages[start..] {
                passage.excerpt = Some(self.excerpts.len() - 1);
            }
        }
    }

    fn push_block(&mut self, number: usize, block: &Block, item: Option<ListItem>) {
        let start = self.passages.len();
        for (line, sentence) in split::sentences(block) {
            let offset = self.folded.len();
            let joins = |last: &&mut Passage| {
                sentences::length(&last.text) + sentences::length(&sentence) <= MAX_LENGTH
                    && (block.kind != BlockKind::Prose || sentences::leans_back(&sentence))
            };
            if let Some(last) = self.passages[start..].last_mut().filter(joins) {
                self.folded.push_str(&fold(&sentence));
                last.text
                    .extend([sentences::gap_after(&last.text), &sentence]);
                last.id = PassageId::of(&last.text);
                last.lines.end = line + 1;
            } else {
                let is_first = self.passages.len() == start;
                let text = split::lead(block, is_first) + &sentence;
                self.folded.push_str(&fold(&text));
                self.passages.push(Passage {
                    id: PassageId::of(&text),
                    text,
                    place: Rc::clone(&block.place),
                    kind: block.kind,
                    block: number,
                    item: item.map(|item| ListItem {
                        continues: item.continues || !is_first,
                        ..item
                    }),
                    excerpt: None,
                    lines: line..line + 1,
                    offset,
                });
            }
            self.bounds.push(self.folded.len());
        }
    }

    /// The passage in which `quote` starts. Only whole sentences count: "It is safe." is not in "Few say it is safe."
    pub fn find(&self, quote: &str) -> Option<&Passage> {
        let quote = fold(quote);
        let is_bound = |offset: usize| self.bounds.binary_search(&offset).is_ok();
        let start = *self.bounds.iter().find(|start| {
            !quote.is_empty()
                && self.folded[**start..].starts_with(&quote)
                && is_bound(**start + quote.len())
        })?;
        self.passages.get(
            self.passages
                .partition_point(|passage| passage.offset <= start)
                - 1,
        )
    }

    pub fn ids(&self) -> BTreeSet<PassageId> {
        self.passages.iter().map(|passage| passage.id).collect()
    }

    /// The excerpt that a passage is part of.
    pub fn excerpt_at(&self, index: usize) -> Option<&Excerpt> {
        self.excerpts.get(self.passages[index].excerpt?)
    }

    /// The passages that open the list items above this one, the outermost first.
    pub fn parents(&self, index: usize) -> Vec<usize> {
        let parent = |index: &usize| self.passages[*index].item?.parent;
        let mut parents: Vec<usize> = std::iter::successors(parent(&index), parent).collect();
        parents.reverse();
        parents
    }

    /// Whose turn a passage is part of, in a transcript that names the speaker only where a turn starts.
    pub fn speaker(&self, index: usize) -> Option<&str> {
        let begun = self.turns.partition_point(|(start, _)| *start <= index);
        self.turns[..begun].last()?.1.as_deref()
    }

    /// What stands around a passage: a sentence that cites it may take a figure or a name from here.
    pub fn surroundings(&self, index: usize) -> String {
        let near = index.saturating_sub(1)..self.passages.len().min(index + 2);
        let above = self
            .parents(index)
            .into_iter()
            .filter(|parent| !near.contains(parent));
        let mut parts = vec![self.passages[index].place.headings.as_str()];
        parts.extend(self.speaker(index));
        parts.extend(
            above
                .chain(near.clone())
                .map(|index| self.passages[index].text.as_str()),
        );
        parts.join("\n")
    }
}
