//! A wiki page as blocks, each the compiler's or a person's. Only the compiler's can be changed through this type;
//! every other byte is written back as it was read.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::generated::TRAILER;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::order;

use crate::citation::{Citation, Footnote};
use crate::content::{Content, Sentence, heading};
use crate::fingerprint::fingerprint;
use crate::likeness::Likeness;
use crate::segments::{Kind, segments, without_merge_debris};
use crate::withdrawn::WITHDRAWN;

const VERSION: &str = "1";

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub front: FrontMatter,
    pub blocks: Vec<Block>,
    pub footnotes: Vec<Footnote>,
    /// Why the page must not be written.
    pub read_only: Option<&'static str>,
    /// The trailer's lines that match no block: what a person removed or edited, and the properties we set.
    pub(super) marks: BTreeMap<String, BTreeSet<String>>,
    /// The passages of every block that the compiler wrote. Their footnotes go once nothing refers to them.
    pub(super) written: BTreeSet<PassageId>,
    /// What deleted passages were like, once their footnotes are gone.
    pub(super) likenesses: BTreeMap<PassageId, Likeness>,
    /// The fingerprints of blocks, and the hashes in the labels of footnotes, that went with their source.
    pub(super) withdrawn: BTreeSet<String>,
    opening: String,
    is_crlf: bool,
    next_id: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// Stays the same while the block is rewritten or others move.
    pub id: usize,
    pub text: String,
    /// `None` for a person's block.
    pub content: Option<Content>,
    pub(super) gap: String,
}

impl Block {
    /// The text of a section's heading, whoever wrote it. A first-level heading is the page's title.
    pub fn section(&self) -> Option<String> {
        heading(&self.text)
            .filter(|(level, _)| *level > 1)
            .map(|(_, text)| text)
    }

    /// The labels of its footnote markers.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        pieces(&self.text)
            .into_iter()
            .filter_map(|(piece, _)| match piece {
                Piece::Marker(label) => Some(label.to_lowercase()),
                _ => None,
            })
    }
}

impl Page {
    /// `source_of` turns a citation's link into a source's path.
    pub fn parse(text: &str, source_of: &dyn Fn(&str) -> String) -> Self {
        let (front, body) = FrontMatter::parse(text);
        let body = without_merge_debris(body);
        let (opening, segments) = segments(&body);
        let is_crlf = text
            .split_inclusive('\n')
            .next()
            .is_some_and(|line| line.ends_with("\r\n"));
        let mut page = Self {
            front,
            opening: opening.into(),
            is_crlf,
            ..Self::default()
        };
        if ["<<<<<<< ", ">>>>>>> "]
            .iter()
            .all(|marker| text.lines().any(|line| line.starts_with(marker)))
        {
            page.read_only =
                Some("it holds a merge conflict. Keep both sides of it, and compile again");
        } else if text.trim_end().contains('\r') && !text.trim_end().contains('\n') {
            page.read_only =
                Some("its lines end in a carriage return alone. Save it with other line ends");
        }

        let mut rest: Vec<(&str, &str)> = Vec::new();
        for segment in segments {
            let footnote = (segment.kind == Kind::Definition)
                .then(|| Footnote::parse(segment.text, source_of));
            match (footnote.flatten(), segment.kind) {
                (Some(footnote), _) => page.footnotes.push(footnote),
                (None, Kind::Trailer) => page.read_trailer(segment.text),
                (None, _) => {
                    rest.push((segment.text, segment.gap));
                    continue;
                }
            }
            // The blocks on either side of a line that moves to the end must not run together.
            if let Some((_, gap)) = rest
                .last_mut()
                .filter(|(_, gap)| gap.len() < segment.gap.len())
            {
                *gap = segment.gap;
            }
        }
        page.written = page
            .marks
            .values()
            .flatten()
            .filter_map(|word| PassageId::parse(word))
            .collect();
        page.footnotes
            .iter_mut()
            .for_each(|footnote| footnote.recognise(&page.written));
        for (text, gap) in rest {
            page.read_block(text, gap);
        }
        for block in page.blocks.iter().filter(|block| block.content.is_some()) {
            page.marks.remove(&fingerprint(&block.text));
        }
        page.settle_returned();
        page
    }

    /// False for nearly every page that is not read-only, at a fraction of the cost of parsing it.
    pub fn may_be_read_only(text: &str) -> bool {
        let is_current =
            |at: usize| text[at + TRAILER.len()..].lines().next().map(str::trim) == Some(VERSION);
        memchr::memmem::find(text.as_bytes(), b"<<<<<<< ").is_some()
            || !memchr::memmem::find_iter(text.as_bytes(), TRAILER).all(is_current)
    }

    fn read_trailer(&mut self, text: &str) {
        let mut lines = text[TRAILER.len()..]
            .trim_end()
            .trim_end_matches("-->")
            .lines();
        if lines.next().map(str::trim) != Some(VERSION) {
            self.read_only = Some("a newer version of Catena Wiki wrote it. Update the plugin");
        }
        for line in lines {
            let words: Vec<&str> = line.split_whitespace().collect();
            let likeness = || {
                Some((
                    PassageId::parse(words.first()?)?,
                    Likeness::parse(words.get(1)?)?,
                ))
            };
            match (&words[..], likeness()) {
                (_, Some(likeness)) => self.likenesses.extend([likeness]),
                ([mark, WITHDRAWN], _) => self.withdrawn.extend([(*mark).into()]),
                ([mark, words @ ..], _) => {
                    self.marks
                        .entry((*mark).into())
                        .or_default()
                        .extend(words.iter().map(|word| (*word).into()));
                }
                _ => {}
            }
        }
    }

    /// A merge, or a person who leaves no blank line, can join our block to another. Such a run is split by lines.
    fn read_block(&mut self, text: &str, gap: &str) {
        let ends: Vec<usize> = text
            .match_indices('\n')
            .map(|(at, _)| at + 1)
            .chain([text.len()])
            .collect();
        let (mut theirs_from, mut start) = (0, 0);
        while start < text.len() {
            let later = &ends[ends.partition_point(|end| *end <= start)..];
            let could_end =
                |end: &&usize| **end == text.len() || text[..**end].trim_end().ends_with(']');
            let tried = if start == 0 || ends.len() <= 100 {
                later
            } else {
                &[]
            };
            let ours = tried
                .iter()
                .rev()
                .filter(could_end)
                .take(20)
                .find_map(|end| {
                    let run = &text[start..*end];
                    let mark = fingerprint(run);
                    (self.marks.contains_key(&mark) || self.withdrawn.contains(&mark))
                        .then_some(())?;
                    let citation = |label: &str| {
                        self.citation(label)
                            .cloned()
                            .or_else(|| self.blank_citation(label))
                    };
                    Some((*end, Content::parse(run, &citation)?))
                });
            let Some((end, content)) = ours else {
                start = later[0];
                continue;
            };
            self.push_read(&text[theirs_from..start], None);
            self.push_read(&text[start..end], Some(content));
            (theirs_from, start) = (end, end);
        }
        self.push_read(&text[theirs_from..], None);
        if let Some(last) = self.blocks.last_mut() {
            last.gap = gap.into();
        }
    }

    fn push_read(&mut self, run: &str, content: Option<Content>) {
        let text = run.trim_end_matches(['\r', '\n']);
        if !text.is_empty() {
            let id = self.new_id();
            self.blocks.push(Block {
                id,
                text: text.into(),
                content,
                gap: run[text.len()..].into(),
            });
        }
    }

    pub(super) fn new_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub(super) fn line_end(&self) -> &'static str {
        if self.is_crlf { "\r\n" } else { "\n" }
    }

    /// This page, or why the file at `path` must not be written.
    pub fn writable(self, path: &str) -> Result<Self> {
        match self.read_only {
            Some(reason) => Err(Error::new(
                ErrorCode::Unreadable,
                format!("{path} cannot be written, because {reason}."),
            )),
            None => Ok(self),
        }
    }

    pub fn citation(&self, label: &str) -> Option<&Citation> {
        let label = label.to_lowercase();
        self.footnotes
            .iter()
            .find(|footnote| footnote.label == label)
            .map(|footnote| &footnote.citation)
    }

    /// What a block cites, be it ours or a person's.
    pub fn citations_in(&self, block: &Block) -> Vec<&Citation> {
        block
            .labels()
            .filter_map(|label| self.citation(&label))
            .collect()
    }

    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.blocks
            .iter()
            .flat_map(|block| self.citations_in(block))
    }

    /// The compiler's blocks, with their ids.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &Content)> {
        self.blocks
            .iter()
            .filter_map(|block| Some((block.id, block.content.as_ref()?)))
    }

    /// The sentences of the compiler's blocks.
    pub fn own_sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.contents().flat_map(|(_, content)| content.sentences())
    }

    /// What the compiler's blocks cite.
    pub fn own_citations(&self) -> impl Iterator<Item = &Citation> {
        self.contents().flat_map(|(_, content)| content.citations())
    }

    /// The passages that the compiler's text cites only in sentences that are struck through.
    pub fn set_aside(&self) -> Vec<&Citation> {
        let struck = self
            .own_sentences()
            .filter(|sentence| sentence.struck)
            .flat_map(|sentence| &sentence.citations);
        struck
            .filter(|citation| {
                !self
                    .own_sentences()
                    .any(|other| !other.struck && other.cites(citation))
            })
            .collect()
    }

    pub fn block(&self, id: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == id)
    }

    /// The label of a citation's footnote, which is added if the page lacks it.
    pub(super) fn label_of(&mut self, citation: &Citation) -> String {
        self.written.insert(citation.id);
        if let Some(footnote) = self
            .footnotes
            .iter()
            .find(|footnote| footnote.citation.is_same(citation))
        {
            return footnote.label.clone();
        }
        // Two devices that cite the same words choose the same label, and different words never do.
        let mut label = format!(
            "c-{}",
            short_hash(&format!("{} {}", citation.source, citation.id.as_str()))
        );
        while self.citation(&label).is_some() {
            label.push('x');
        }
        self.withdrawn.remove(&label[2..]);
        self.footnotes
            .push(Footnote::new(label.clone(), citation.clone()));
        label
    }

    pub fn render(&self) -> String {
        let line_end = self.line_end();
        let mut text = self.front.render(line_end) + &self.opening;
        for (at, block) in self.blocks.iter().enumerate() {
            text.push_str(&block.text);
            let lacks_blank_line =
                at + 1 == self.blocks.len() && block.gap.matches('\n').count() < 2;
            text.push_str(&if lacks_blank_line {
                line_end.repeat(2)
            } else {
                block.gap.clone()
            });
        }
        let footnotes = self.footnotes_in_order();
        text.extend(
            footnotes
                .iter()
                .flat_map(|footnote| [footnote.text.as_str(), line_end]),
        );
        text.push_str(if footnotes.is_empty() { "" } else { line_end });

        let mut marks = self.marks.clone();
        for block in &self.blocks {
            if let Some(content) = &block.content {
                let passages = content
                    .citations()
                    .map(|citation| citation.id.as_str().into());
                marks
                    .entry(fingerprint(&block.text))
                    .or_default()
                    .extend(passages);
            }
        }
        let mut lines = BTreeSet::new();
        for (mark, words) in marks {
            lines.insert(words.iter().fold(mark, |line, word| line + " " + word));
        }
        lines.extend(
            self.deleted_passages()
                .iter()
                .map(|(id, likeness)| format!("{} {}", id.as_str(), likeness.0)),
        );
        lines.extend(
            self.withdrawn
                .iter()
                .map(|mark| format!("{mark} {WITHDRAWN}")),
        );
        text.extend([TRAILER, VERSION, line_end]);
        text.extend(lines.iter().flat_map(|line| [line, line_end]));
        text + "-->" + line_end
    }

    /// In order of first use; then those that nothing uses but that a person wrote or changed.
    fn footnotes_in_order(&self) -> Vec<&Footnote> {
        let mut first_use = BTreeMap::new();
        for (order, label) in self.blocks.iter().flat_map(Block::labels).enumerate() {
            first_use.entry(label).or_insert(order);
        }
        let mut seen = BTreeSet::new();
        let stays = |footnote: &&Footnote| {
            first_use.contains_key(&footnote.label)
                || footnote.annotated
                || !self.written.contains(&footnote.citation.id)
        };
        let mut footnotes: Vec<_> = self
            .footnotes
            .iter()
            .filter(stays)
            .filter(|kept| seen.insert(&kept.text))
            .collect();
        order::sort_by_key(&mut footnotes, |footnote| {
            first_use
                .get(&footnote.label)
                .copied()
                .unwrap_or(usize::MAX)
        });
        footnotes
    }
}
