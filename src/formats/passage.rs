//! Passages: the units that a model names and the core quotes. One is known by its words, never by its offset.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::folding::{composed, fold};
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::sentences::{self, MAX_LENGTH};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{Block, BlockKind, Document, Place};
use crate::transcription::Scan;

const MAX_NOTES: usize = 10;

#[derive(Debug)]
pub struct Source {
    pub path: String,
    /// Its own title, or else its file's name.
    pub title: String,
    pub meta: Meta,
    pub passages: Vec<Passage>,
    /// A hash of the words, a dash, and a hash of their places and the metadata.
    pub hash: String,
    /// A hash of the file's bytes and its transcriptions, a dash, and its size. No reader changes it.
    pub file: String,
    /// What was left out or only profiled, as sentences for people.
    pub notes: Vec<String>,
    pub scans: Vec<Scan>,
    pub code: Option<crate::code::Home>,
    /// All the words, folded, and the offsets there at which sentences start or end.
    folded: String,
    bounds: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub id: PassageId,
    pub text: String,
    pub place: Rc<Place>,
    pub kind: BlockKind,
    /// Counts the source's blocks: passages of one paragraph share it.
    pub block: usize,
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
            hash: String::new(),
            file: String::new(),
            notes: document
                .notes
                .iter()
                .take(MAX_NOTES)
                .map(|note| one_line(note))
                .collect(),
            scans: Vec::new(),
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
        for (number, block) in document.blocks.iter().enumerate() {
            source.push_block(number, block);
        }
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
        source
    }

    fn push_block(&mut self, number: usize, block: &Block) {
        let text = composed(&block.text);
        let units: Vec<String> = match block.kind {
            BlockKind::Code => text.lines().map(one_line).collect(),
            _ => vec![one_line(&text)],
        };
        for sentence in units.iter().flat_map(|unit| sentences::split(unit)) {
            if block.kind != BlockKind::Code && !sentence.contains(char::is_alphanumeric) {
                continue;
            }
            let offset = self.folded.len();
            self.folded.push_str(&fold(sentence));
            self.bounds.push(self.folded.len());
            let joins = |last: &&mut Passage| {
                last.block == number
                    && sentences::length(&last.text) + sentences::length(sentence) <= MAX_LENGTH
                    && (block.kind != BlockKind::Prose || sentences::leans_back(sentence))
            };
            if let Some(last) = self.passages.last_mut().filter(joins) {
                last.text.push_str(sentences::gap_after(&last.text));
                last.text.push_str(sentence);
                last.id = PassageId::of(&last.text);
            } else {
                let (id, place, kind) =
                    (PassageId::of(sentence), Rc::clone(&block.place), block.kind);
                self.passages.push(Passage {
                    id,
                    text: sentence.into(),
                    place,
                    kind,
                    block: number,
                    offset,
                });
            }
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

    /// What stands around a passage: a sentence that cites it may take a figure from here.
    pub fn surroundings(&self, index: usize) -> String {
        let near = &self.passages[index.saturating_sub(1)..self.passages.len().min(index + 2)];
        let mut parts = vec![self.passages[index].place.headings.as_str()];
        parts.extend(near.iter().map(|passage| passage.text.as_str()));
        parts.join("\n")
    }
}
