//! Finds where a section went in a rewrite, so that links to its heading can follow.

use catena_notes::markdown::heading_key;

use crate::body::block::Kind;
use crate::body::claim::Claim;
use crate::body::traversal::{claims, placed};
use crate::page::Page;

impl Page {
    /// The index of the first heading that a link with this subpath leads to.
    pub fn heading_named(&self, name: &str) -> Option<usize> {
        let key = heading_key(name);
        self.blocks.iter().position(|block| matches!(&block.kind, Kind::Heading { text, .. } if heading_key(&text.plain()) == key))
    }

    /// Where this page has most of what stood under the heading at `at` in `before`: the index of a heading, or `None`
    /// for the lead, and how many of the old claims are there.
    pub fn successor_of_section(&self, before: &Self, at: usize) -> Option<(Option<usize>, usize)> {
        let old: Vec<&Claim> = claims(&before.blocks[before.section(at)])
            .into_iter()
            .filter(|claim| claim.is_content())
            .collect();
        let new = placed(&self.blocks);
        let mut counts: Vec<(Option<usize>, usize)> = Vec::new();
        for claim in old {
            let same = new.iter().find(|at| at.claim.text == claim.text);
            let Some(found) =
                same.or_else(|| new.iter().find(|at| at.claim.shares_evidence(claim)))
            else {
                continue;
            };
            let heading = self.blocks[..=found.block]
                .iter()
                .rposition(|block| block.section().is_some());
            match counts.iter_mut().find(|(known, _)| *known == heading) {
                Some((_, count)) => *count += 1,
                None => counts.push((heading, 1)),
            }
        }
        counts.into_iter().rev().max_by_key(|(_, count)| *count)
    }

    /// Whether a writer has had the freedom to rename its sections since it was read.
    pub fn is_restructured(&self) -> bool {
        self.is_restructured
    }
}
