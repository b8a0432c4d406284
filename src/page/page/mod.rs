//! A wiki page: its properties, its blocks, its footnotes, and what it has on record.

mod editing;
pub(crate) mod file;
pub(crate) mod merging;
mod moving;
mod placeholders;
pub(crate) mod prompts;
pub(crate) mod properties;
pub(crate) mod publishing;
mod read_only;
pub(crate) mod replacing;
mod restoring;
mod sections;
mod stripping;
mod unmarked;

use std::collections::BTreeSet;
use std::ops::Range;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::PassageId;
use catena_notes::message;

pub use self::read_only::ReadOnly;
use crate::body::block::{Block, Kind};
use crate::body::callout::Callout;
use crate::body::claim::{Claim, Owner};
use crate::body::traversal::{Role, claims, placed};
use crate::citation::{Citation, Footnote};
use crate::page::file::ownership::marker_labels;
use crate::page::file::saving::free_label;
use crate::page::file::trailer::{ClaimRecord, Taken, Trailer};

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub front: FrontMatter,
    pub blocks: Vec<Block>,
    /// The citation lines as they were read. Those that new claims need are added when the page is written.
    pub footnotes: Vec<Footnote>,
    /// Why the page must not be written.
    pub read_only: Option<ReadOnly>,
    /// The versions of sources that it has taken in. A merge can leave two of one source.
    pub taken: BTreeSet<Taken>,
    /// The wiki's language, in which inferences are marked.
    pub language: String,
    /// The claims that a merge had brought back after their removal was put on record. They were left out in reading.
    pub merged_out: Vec<Claim>,
    /// The claims that have left the page, the compiler's properties, and withdrawn footnotes.
    pub(crate) trailer: Trailer,
    /// The records of the compiler's claims that were on the page when it was read.
    pub(crate) as_read: Vec<ClaimRecord>,
    /// Every quote that the compiler has cited here. Its footnote goes once nothing refers to it.
    pub(crate) written: BTreeSet<PassageId>,
    /// The labels of the footnotes that were withdrawn since the page was read.
    pub(crate) just_withdrawn: BTreeSet<String>,
    /// The blank lines after the properties.
    pub(crate) opening: String,
    pub(crate) is_crlf: bool,
    pub(crate) is_restructured: bool,
}

impl Page {
    pub fn new(kind: &str, today: &str) -> Self {
        let mut page = Self::default();
        page.front.set_text("type", kind);
        page.front.set_trusted("created", today);
        page.front.set_trusted("updated", today);
        page
    }

    /// This page, or why the file at `path` must not be written.
    pub fn writable(self, path: &str) -> Result<Self> {
        match self.read_only {
            Some(reason) => Err(Error::new(
                ErrorCode::Unreadable,
                message!(
                    page_read_only,
                    "{path} cannot be written, because {reason}.",
                    path,
                    reason
                ),
            )),
            None => Ok(self),
        }
    }

    pub fn line_end(&self) -> &'static str {
        if self.is_crlf { "\r\n" } else { "\n" }
    }

    /// Every claim, with the labels and the person's.
    pub fn claims(&self) -> Vec<&Claim> {
        claims(&self.blocks)
    }

    /// The compiler's cited claims.
    pub fn own_claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims()
            .into_iter()
            .filter(|claim| claim.is_cited() && !claim.is_persons())
    }

    /// What the compiler's claims cite.
    pub fn own_citations(&self) -> impl Iterator<Item = &Citation> {
        self.own_claims().flat_map(|claim| &claim.citations)
    }

    /// Everything that the page cites: in anyone's text, and for its properties.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.blocks
            .iter()
            .flat_map(|block| self.citations_in(block))
            .chain(self.property_citations())
    }

    /// What a block cites, also in the parts that are kept verbatim.
    pub fn citations_in<'a>(&'a self, block: &'a Block) -> Vec<&'a Citation> {
        let mut found: Vec<&Citation> = block.citations().collect();
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            if let Kind::Other(markdown) = &block.kind {
                found.extend(
                    marker_labels(markdown)
                        .iter()
                        .filter_map(|label| self.citation(label)),
                );
            }
            pending.extend(block.children().iter().flatten());
        }
        found
    }

    /// The citation of the footnote with this label.
    pub fn citation(&self, label: &str) -> Option<&Citation> {
        let label = label.to_lowercase();
        self.footnotes
            .iter()
            .find(|footnote| footnote.label == label)
            .map(|footnote| &footnote.citation)
    }

    pub(crate) fn footnote_of(&self, citation: &Citation) -> Option<&Footnote> {
        self.footnotes
            .iter()
            .find(|footnote| footnote.citation.is_same(citation))
    }

    pub(crate) fn is_withdrawn(&self, footnote: &Footnote) -> bool {
        footnote
            .label
            .strip_prefix("c-")
            .is_some_and(|hash| self.trailer.withdrawn.contains(hash))
    }

    /// The footnote marker of a citation, whose footnote is added if the page lacks it.
    pub fn marker(&mut self, citation: &Citation) -> String {
        self.written.insert(citation.id);
        if let Some(footnote) = self.footnote_of(citation) {
            return format!("[^{}]", footnote.label);
        }
        let label = free_label(citation, &|label| self.citation(label).is_some());
        self.add_footnote(Footnote::new(label.clone(), citation.clone()));
        format!("[^{label}]")
    }

    /// One that comes here on purpose is not one that a merge has brought back.
    pub(crate) fn add_footnote(&mut self, footnote: Footnote) {
        self.trailer
            .withdrawn
            .remove(footnote.label.trim_start_matches("c-"));
        self.footnotes.push(footnote);
    }

    /// Whether the compiler has written anything that is still here.
    pub fn has_own_text(&self) -> bool {
        self.blocks.iter().any(|block| !block.is_persons())
    }

    /// The disputes, open and settled, whoever last edited them.
    pub fn disputes(&self) -> Vec<&Callout> {
        self.blocks.iter().filter_map(Block::as_dispute).collect()
    }

    /// The quotes that the page cites only in claims that are struck through.
    pub fn set_aside(&self) -> Vec<&Citation> {
        let (struck, standing): (Vec<&Claim>, Vec<&Claim>) = self
            .claims()
            .into_iter()
            .partition(|claim| claim.superseded);
        let cited = struck.into_iter().flat_map(|claim| &claim.citations);
        cited
            .filter(|citation| !standing.iter().any(|claim| claim.cites(citation)))
            .collect()
    }

    /// The compiler's excerpts in reading order, ready to stand elsewhere.
    pub fn excerpts(&self) -> Vec<Block> {
        let all = placed(&self.blocks).into_iter();
        all.filter(|at| at.role == Role::Excerpt && !at.claim.is_persons())
            .map(|at| Block::new(Kind::Excerpt(at.claim.clone())))
            .collect()
    }

    /// The migrated claims of `before` whose words are not on this page. They may have held a small edit, so the person
    /// must be shown their old text.
    pub fn lost_migrated(&self, before: &Self) -> Vec<Claim> {
        let migrated: Vec<&Claim> = before
            .own_claims()
            .filter(|claim| claim.owner == Owner::Migrated)
            .collect();
        if migrated.is_empty() {
            return Vec::new();
        }
        let kept: BTreeSet<String> = self.claims().into_iter().map(Claim::plain).collect();
        migrated
            .into_iter()
            .filter(|claim| !kept.contains(&claim.plain()))
            .cloned()
            .collect()
    }

    pub(crate) fn digests(&self) -> Vec<u64> {
        self.blocks.iter().map(Block::digest).collect()
    }

    /// Makes a change that does not show in the Markdown, after which the blocks are still written as they were read.
    pub(crate) fn keeping_bytes(&mut self, change: &mut dyn FnMut(&mut [Block])) {
        let old = self.digests();
        change(&mut self.blocks);
        let new = self.digests();
        for (at, block) in self.blocks.iter_mut().enumerate() {
            if let Some(stored) = block
                .stored
                .as_mut()
                .filter(|stored| stored.digest == old[at])
            {
                stored.digest = new[at];
                if stored.next == old.get(at + 1).copied() {
                    stored.next = new.get(at + 1).copied();
                }
            }
        }
    }

    /// The range of all its blocks.
    pub fn all(&self) -> Range<usize> {
        0..self.blocks.len()
    }

    /// The heading at `at` and the blocks under it. For any other block, the blocks up to the next heading.
    pub fn section(&self, at: usize) -> Range<usize> {
        let level = self
            .blocks
            .get(at)
            .and_then(Block::heading_level)
            .filter(|level| *level > 1)
            .unwrap_or(6);
        let ends = |next: &usize| {
            self.blocks[*next]
                .heading_level()
                .is_some_and(|own| own <= level)
        };
        at..(at + 1..self.blocks.len())
            .find(ends)
            .unwrap_or(self.blocks.len())
            .max(at)
    }

    /// The heading above the block at `at`.
    pub fn section_of(&self, at: usize) -> Option<String> {
        self.blocks[..at].iter().rev().find_map(Block::section)
    }

    /// Its length as a reader meets it. Two Chinese or Japanese characters count as a word.
    pub fn word_count(&self) -> usize {
        let words = |claim: &&Claim| {
            let wide = claim
                .text
                .chars()
                .filter(|c| catena_notes::sentences::is_cjk(*c))
                .count();
            claim.plain().split_whitespace().count() + wide / 2
        };
        self.claims().iter().map(words).sum()
    }

    /// Records the version of a source that the page has taken in, in place of any other.
    pub fn take_in(&mut self, source: &str, version: &str) {
        self.forget_source(source);
        self.taken.insert(Taken {
            source: source.into(),
            version: version.into(),
        });
    }

    pub fn forget_source(&mut self, source: &str) {
        self.taken.retain(|taken| taken.source != source);
    }

    pub fn versions_of(&self, source: &str) -> Vec<&str> {
        self.taken
            .iter()
            .filter(|taken| taken.source == source)
            .map(|taken| taken.version.as_str())
            .collect()
    }

    /// Whether the person wrote, changed or removed anything here.
    pub fn has_personal_touch(&self) -> bool {
        let is_ours = |key: &str| {
            ["type", "created", "updated"].contains(&key) || (!key.is_empty() && self.owns(key))
        };
        let is_theirs = |footnote: &Footnote| {
            footnote.annotated
                || !(self.written.contains(&footnote.citation.id) || self.is_withdrawn(footnote))
        };
        self.blocks.iter().any(Block::has_persons_text)
            || !self.front.keys().all(is_ours)
            || !self.removed_passages().is_empty()
            || self.footnotes.iter().any(is_theirs)
    }
}
