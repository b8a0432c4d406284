//! Remembers the blocks and footnotes that went with their source. A merge may bring one back and leave out its
//! fingerprint, and it would then pass for a person's.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;

use crate::citation::{Citation, SourceLink};
use crate::content::{Content, Sentence};
use crate::fingerprint::fingerprint;
use crate::page::{Block, Page};

/// Follows a block's fingerprint, or the hash in a footnote's label, in the trailer.
pub(super) const WITHDRAWN: &str = "withdrawn";

/// Whether the text has a marker or a footnote that its own trailer calls withdrawn.
pub(super) fn has_returned(text: &str) -> bool {
    if !text.contains(WITHDRAWN) {
        return false;
    }
    let marks = text
        .lines()
        .filter_map(|line| line.trim_end().strip_suffix(WITHDRAWN)?.strip_suffix(' '));
    let marks: BTreeSet<&str> = marks.collect();
    text.split("[^c-")
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .any(|(hash, _)| marks.contains(hash))
}

impl Page {
    /// Notes the compiler's blocks that `before` had and this page lacks, and the lost quotes that it no longer cites.
    pub fn note_withdrawn(&mut self, before: &Self, is_lost: &dyn Fn(&Citation) -> bool) {
        let is_gone = |old: &&Block| {
            old.content.is_some() && self.block(old.id).is_none_or(|new| new.text != old.text)
        };
        let mut marks: BTreeSet<String> = before
            .blocks
            .iter()
            .filter(is_gone)
            .map(|old| fingerprint(&old.text))
            .collect();
        if marks.is_empty() {
            return;
        }
        let lost = before
            .footnotes
            .iter()
            .filter(|footnote| is_lost(&footnote.citation) && !footnote.annotated);
        let hashes =
            lost.filter_map(|footnote| PassageId::parse(footnote.label.strip_prefix("c-")?));
        marks.extend(hashes.map(|hash| hash.as_str().into()));
        for block in &self.blocks {
            marks.remove(&fingerprint(&block.text));
            block
                .labels()
                .for_each(|label| _ = marks.remove(label.trim_start_matches("c-")));
        }
        self.withdrawn.extend(marks);
    }

    pub(super) fn is_withdrawn(&self, label: &str) -> bool {
        label
            .strip_prefix("c-")
            .is_some_and(|hash| self.withdrawn.contains(hash))
    }

    /// Stands in for a withdrawn footnote whose marker came back without it, until [`Page::settle_returned`].
    pub(super) fn blank_citation(&self, label: &str) -> Option<Citation> {
        self.is_withdrawn(label).then(|| Citation {
            source: String::new(),
            link: SourceLink {
                target: String::new(),
                anchor: None,
                label: String::new(),
            },
            quote: String::new(),
            id: PassageId::of(""),
        })
    }

    /// Ends the reading of a page. What came back is the compiler's, and a sentence that came without its quote goes.
    pub(super) fn settle_returned(&mut self) {
        if self.withdrawn.is_empty() {
            return;
        }
        self.marks.retain(|mark, _| !self.withdrawn.contains(mark));
        let returned = self
            .footnotes
            .iter()
            .filter(|footnote| self.is_withdrawn(&footnote.label));
        let cited = self.own_citations();
        let ids: Vec<_> = returned
            .map(|footnote| &footnote.citation)
            .chain(cited)
            .map(|citation| citation.id)
            .collect();
        self.written.extend(ids);
        for orphan in self
            .strip(&|citation| citation.source.is_empty() && citation.quote.is_empty())
            .orphans
        {
            if !self.citations().any(|citation| citation.is_same(&orphan)) {
                self.append("", &[], Content::Paragraph(Sentence::quoting(&orphan)));
            }
        }
    }
}
