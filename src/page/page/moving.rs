//! What the person can ask for and the compiler never does: moving blocks between pages, and citing their own text.
//! Whoever wrote a claim stays its writer.

use std::ops::Range;

use catena_notes::folding::fold;

use super::file::ownership::marker_labels;
use crate::body::block::{Block, Kind};
use crate::body::claim::{Claim, Owner};
use crate::body::marks::Marked;
use crate::body::traversal::{claims_mut, context, placed};
use crate::names::name_key;
use crate::page::Page;
use crate::page::file::hashing::Form;

impl Page {
    /// Takes in another page's blocks, each under its heading. No label may mean different things on the two pages.
    pub fn absorb(&mut self, other: &Self) {
        self.take_records(other, &|_| true);
        let end_of_lead = self
            .blocks
            .iter()
            .position(|block| block.section().is_some());
        let mut position = end_of_lead.unwrap_or(self.blocks.len());
        for block in &other.blocks {
            if let (Some(level), Some(title)) = (block.heading_level(), block.section()) {
                let is_parent = |at: &usize| {
                    self.blocks[*at]
                        .heading_level()
                        .is_some_and(|own| own > 1 && own < level)
                };
                let scope = (0..position)
                    .rev()
                    .find(is_parent)
                    .map_or(self.all(), |at| self.section(at));
                let is_same = |own: &Block| {
                    own.heading_level() == Some(level)
                        && own
                            .section()
                            .is_some_and(|own| name_key(&own) == name_key(&title))
                };
                if let Some(at) = scope.clone().find(|at| is_same(&self.blocks[*at])) {
                    let next = (at + 1..self.blocks.len())
                        .find(|next| self.blocks[*next].heading_level().is_some());
                    position = next.unwrap_or(self.blocks.len());
                    continue;
                }
                position = scope.end;
            }
            let mut block = self.moved_here(block);
            if let Kind::Paragraph(claims) = &mut block.kind {
                claims.retain(|claim| !self.merge_repeat(claim));
                if claims.is_empty() {
                    continue;
                }
            }
            self.blocks.insert(position, block);
            position += 1;
        }
    }

    /// Gives the citations of a claim of the compiler's to one with the same words, and says whether there was one.
    fn merge_repeat(&mut self, claim: &Claim) -> bool {
        if claim.is_persons() || !claim.is_cited() {
            return false;
        }
        let words = fold(&claim.plain());
        let is_same = |known: &&mut Claim| {
            let is_alike =
                !known.is_persons() && known.is_cited() && known.superseded == claim.superseded;
            is_alike && fold(&known.plain()) == words
        };
        let Some(known) = claims_mut(&mut self.blocks).into_iter().find(is_same) else {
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
                None => self.footnotes.push(footnote.clone()),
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

    /// The person's claims that are the compiler's in every word, but have lost their citations.
    pub fn lost_citations(&self) -> Vec<&Claim> {
        let cited: Vec<_> = self
            .removed_records()
            .filter(|record| !record.cited.is_empty())
            .collect();
        if cited.is_empty() {
            return Vec::new();
        }
        let mut all = placed(&self.blocks);
        all.retain(|at| {
            at.claim.is_persons()
                && !at.claim.is_cited()
                && !at.context.ends_with(context::EXCERPT)
                && {
                    let words = Claim {
                        text: Marked::parse(&at.claim.text).words,
                        ..at.claim.clone()
                    };
                    let hash = Form::of(&words, &at.context).hash();
                    cited.iter().any(|record| record.hash == hash)
                }
        });
        all.into_iter().map(|at| at.claim).collect()
    }
}

/// The label of a footnote that is no citation.
fn defined_label(block: &Block) -> Option<String> {
    let Kind::Other(text) = &block.kind else {
        return None;
    };
    Some(text.strip_prefix("[^")?.split_once("]:")?.0.to_lowercase())
}
