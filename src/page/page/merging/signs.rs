//! What a page tells of a merge by itself, without the versions that were merged.

use crate::body::block::Kind;
use crate::body::claim::Claim;
use crate::body::marks::Marked;
use crate::body::pruning::Pruning;
use crate::body::traversal::{Placed, placed};
use crate::page::Page;
use crate::page::file::hashing::Form;
use crate::page::file::segments::has_doubled_line;
use crate::page::file::trailer::{ClaimRecord, REVISION, State};

impl Page {
    /// Whether a wording that the last rewrite replaced stands on the page, as only a merge leaves it.
    pub fn has_replaced_wording(&self) -> bool {
        self.as_read
            .iter()
            .any(|record| record.state == State::Replaced)
    }

    pub(crate) fn has_two_revisions(&self) -> bool {
        self.versions_of(REVISION).len() > 1
    }

    /// Whether a paragraph stands in two versions, and nothing on record tells what a person changed in one of them.
    pub fn has_unclear_versions(&self) -> bool {
        self.blocks.iter().any(|block| {
            matches!(block.kind, Kind::Paragraph(_))
                && has_doubled_line(block.as_read())
                && (!self.has_two_revisions() || block.has_persons_text())
        })
    }

    /// The records of earlier wordings that a person has put back, as by taking a mark off: those whose successor has gone,
    /// and those that stand alone among the person's words.
    pub(crate) fn typed_back(&self) -> Vec<ClaimRecord> {
        if self.has_two_revisions() || !self.has_replaced_wording() {
            return Vec::new();
        }
        let all = placed(&self.blocks);
        let is_typed = |old: &&ClaimRecord| {
            let quotes = old.identity().1;
            let is_alone = |at: &Placed| {
                let (theirs, own): (Vec<&Placed>, Vec<&Placed>) = all
                    .iter()
                    .filter(|other| other.block == at.block)
                    .partition(|other| other.claim.is_persons());
                own.len() == 1 && theirs.iter().any(|other| !other.claim.is_cited())
            };
            let is_it = |at: &&Placed| {
                !at.claim.is_persons() && Form::of(at.claim, &at.context).hash() == old.hash
            };
            !quotes.is_empty()
                && (self.removed_records().any(|new| new.identity().1 == quotes)
                    || all.iter().filter(is_it).any(is_alone))
        };
        let earlier = self
            .as_read
            .iter()
            .filter(|record| record.state == State::Replaced);
        earlier.filter(is_typed).cloned().collect()
    }

    /// Both devices wrote the page, so the one on which a claim was removed has put that on record. Two trailers may
    /// also be those of two pages that a person joined, so then a sentence of theirs stays if it has its footnote.
    pub(crate) fn drop_removed(&mut self, has_two_trailers: bool) {
        let is_removed = |at: &Placed| {
            if at.claim.is_persons() {
                return !(has_two_trailers && at.claim.is_cited())
                    && self.record_of_removal(at).is_some();
            }
            let own = ClaimRecord::of(at.claim, &at.context);
            at.claim.is_cited()
                && self
                    .removed_records()
                    .any(|record| record.identity() == own.identity())
        };
        let mut stays = Vec::from_iter(placed(&self.blocks).iter().map(|at| !is_removed(at)));
        if stays.contains(&false) {
            stays.reverse();
            let pruning = Pruning {
                keep: &mut |_| stays.pop().unwrap_or(true),
                restores: false,
                spares_person: false,
                gone: Vec::new(),
            };
            self.merged_out = pruning.run(&mut self.blocks);
        }
    }

    /// The record that the person removed a cited claim with these very words.
    pub(crate) fn record_of_removal(&self, at: &Placed) -> Option<&ClaimRecord> {
        let mut records = self
            .removed_records()
            .filter(|record| !record.cited.is_empty())
            .peekable();
        if !at.claim.is_persons() || records.peek().is_none() {
            return None;
        }
        let marked = Marked::parse(&at.claim.text);
        let claim = Claim {
            text: marked.words,
            basis: at.claim.basis,
            superseded: marked.is_struck,
            ..Claim::default()
        };
        let hash = Form::of(&claim, &at.context).hash();
        records.find(|record| record.hash == hash && record.cited.len() == marked.labels.len())
    }
}
