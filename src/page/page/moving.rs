//! What the person can ask for and the compiler never does: moving blocks between pages, and citing their own text.
//! Whoever wrote a claim stays its writer.

use std::ops::Range;

use catena_notes::folding::fold;

use super::file::ownership::marker_labels;
use crate::body::block::{Block, Kind};
use crate::body::claim::{Claim, Owner};
use crate::body::marks::Marked;
use crate::body::traversal::claims_mut;

use crate::page::Page;

impl Page {
    /// Takes in another page's blocks, each under its heading. Two sections are joined if they and the headings above
    /// them have the same names. No label may mean different things on the two pages.
    pub fn absorb(&mut self, other: &Self) {
        self.take_records(other, &|_| true);
        // Whether each block is a heading that no section has been joined to yet.
        let mut is_open: Vec<bool> = self
            .blocks
            .iter()
            .map(|block| block.heading_level().is_some())
            .collect();
        let top = self.title_heading().map_or(0, |at| at + 1);
        // The levels and places of the headings above the block that is next.
        let mut above: Vec<(u8, usize)> = Vec::new();
        for (at, block) in other.blocks.iter().enumerate() {
            let mut block = self.moved_here(block);
            let position = if let Some(level) = block.heading_level() {
                above.retain(|(own, _)| *own < level);
                let (start, parent) = above.last().map_or((top, 0), |(own, at)| (at + 1, *own));
                // Its place ends at a heading that it would otherwise stand under.
                let end = self.next_heading(start, (level - 1).max(parent));
                let is_same = |own: &usize| {
                    is_open[*own]
                        && self.blocks[*own].heading_level() == Some(level)
                        && self.blocks[*own].plain().to_lowercase() == block.plain().to_lowercase()
                };
                let same = (start..end).find(is_same);
                above.push((level, same.unwrap_or(end)));
                if let Some(own) = same {
                    is_open[own] = false;
                    continue;
                }
                end
            } else {
                let start = above.last().map_or(top, |(_, at)| at + 1);
                let end = self.next_heading(start, 6);
                let has_id = other
                    .blocks
                    .get(at + 1)
                    .is_some_and(|next| next.as_read().starts_with('^'));
                if let (Kind::Paragraph(claims), false) = (&mut block.kind, has_id) {
                    claims.retain(|claim| !self.merge_repeat(claim, start..end));
                    if claims.is_empty() {
                        continue;
                    }
                }
                end
            };
            self.blocks.insert(position, block);
            is_open.insert(position, false);
        }
    }

    /// The index of the page's title: its first heading, if that is the only one of the first level.
    pub fn title_heading(&self) -> Option<usize> {
        let first = self.next_heading(0, 6);
        let is_title = self.blocks.get(first)?.heading_level() == Some(1);
        (is_title && self.next_heading(first + 1, 1) == self.blocks.len()).then_some(first)
    }

    /// The index of the first heading from `start` on that has this level or a higher one, or the end.
    fn next_heading(&self, start: usize, level: u8) -> usize {
        let is_found = |at: &usize| {
            self.blocks[*at]
                .heading_level()
                .is_some_and(|own| own <= level)
        };
        (start..self.blocks.len())
            .find(is_found)
            .unwrap_or(self.blocks.len())
    }

    /// Gives the citations of a claim of the compiler's to a sentence in `section` with the same words, and says
    /// whether there was one.
    fn merge_repeat(&mut self, claim: &Claim, section: Range<usize>) -> bool {
        if claim.is_persons() || !claim.is_cited() {
            return false;
        }
        let words = fold(&claim.text);
        let is_same = |known: &&mut Claim| {
            let is_alike = (known.superseded, known.basis) == (claim.superseded, claim.basis);
            is_alike && !known.is_persons() && known.is_cited() && fold(&known.text) == words
        };
        let paragraphs = self.blocks[section]
            .iter_mut()
            .filter(|block| matches!(block.kind, Kind::Paragraph(_)));
        let Some(known) = paragraphs
            .flat_map(|block| claims_mut(std::slice::from_mut(block)))
            .find(is_same)
        else {
            return false;
        };
        let more: Vec<_> = claim
            .citations
            .iter()
            .filter(|new| !known.cites(new))
            .cloned()
            .collect();
        known.citations.extend(more);
        known.support.extend(&claim.support);
        true
    }

    /// Moves blocks to the end of another page, with the footnotes that they use.
    pub fn move_blocks(&mut self, range: Range<usize>, to: &mut Self) {
        let texts = self.block_texts();
        let is_moved = |at: usize| range.contains(&at) && defined_label(&self.blocks[at]).is_none();
        let labels_of = |moved: bool| -> Vec<String> {
            let prose = self
                .all()
                .filter(|at| is_moved(*at) == moved && defined_label(&self.blocks[*at]).is_none());
            prose.flat_map(|at| marker_labels(&texts[at])).collect()
        };
        let (labels, still) = (labels_of(true), labels_of(false));
        to.take_records(self, &|label| labels.iter().any(|used| used == label));
        let is_used = |at: &usize| {
            defined_label(&self.blocks[*at]).is_some_and(|label| labels.contains(&label))
        };
        for at in self
            .all()
            .filter(|at| is_moved(*at))
            .chain(self.all().filter(is_used))
        {
            to.blocks.push(to.moved_here(&self.blocks[at]));
        }
        let stays = |label: &String| still.contains(label) || !labels.contains(label);
        let kept = self.all().filter(|at| {
            !is_moved(*at) && defined_label(&self.blocks[*at]).is_none_or(|label| stays(&label))
        });
        self.blocks = kept.map(|at| self.blocks[at].clone()).collect();
        self.footnotes.retain(|footnote| stays(&footnote.label));
    }

    /// Another page's block, with this page's line ends.
    pub fn moved_here(&self, block: &Block) -> Block {
        let mut block = block.clone();
        if let Some(stored) = &mut block.stored {
            stored.text = stored
                .text
                .replace("\r\n", "\n")
                .replace('\n', self.line_end());
            stored.gap = self.line_end().repeat(2);
        }
        block
    }

    /// Takes over the wanted footnotes of another page, what the person removed there, and the sources it has taken in.
    pub fn take_records(&mut self, other: &Self, is_wanted: &dyn Fn(&str) -> bool) {
        self.inherit_removals(other);
        self.taken.extend(other.taken.iter().cloned());
        self.written.extend(&other.written);
        for footnote in other
            .footnotes
            .iter()
            .filter(|footnote| is_wanted(&footnote.label))
        {
            match self
                .footnotes
                .iter_mut()
                .find(|own| own.label == footnote.label)
            {
                Some(own) if footnote.annotated && !own.annotated => own.clone_from(footnote),
                Some(_) => {}
                None => self.add_footnote(footnote.clone()),
            }
        }
    }

    /// Gives the block at `at` the text that the person accepted, as theirs. Empty text removes it.
    pub fn accept_text(&mut self, at: usize, markdown: &str) {
        let blocks = self.parse_persons(markdown);
        self.blocks.splice(at..=at, blocks);
    }

    /// Makes the person's paragraph the compiler's, if each of its sentences ends in citations.
    pub fn take_over(&mut self, at: usize) {
        let Kind::Paragraph(claims) = &self.blocks[at].kind else {
            return;
        };
        let taken = |claim: &Claim| {
            let marked = Marked::parse(&claim.text);
            let is_cited =
                !marked.labels.is_empty() && marked.labels.len() == claim.citations.len();
            let text = marked.words.replace('\n', " ");
            is_cited.then(|| Claim {
                text,
                owner: Owner::Compiler,
                gap: None,
                ..claim.clone()
            })
        };
        if let Some(claims) = claims.iter().map(taken).collect() {
            self.blocks[at].kind = Kind::Paragraph(claims);
        }
    }
}

/// The label of a footnote that is no citation.
fn defined_label(block: &Block) -> Option<String> {
    let Kind::Other(text) = &block.kind else {
        return None;
    };
    Some(text.strip_prefix("[^")?.split_once("]:")?.0.to_lowercase())
}
