//! Takes out of a page whatever rested on quotes that no longer hold. Deleting the footnote is not enough: a claim with
//! two citations usually still says what the lost one said, so the whole claim goes.

use std::collections::BTreeSet;

use crate::body::block::{Block, Kind};
use crate::body::claim::Claim;
use crate::body::pruning::Pruning;
use crate::body::rendering::render_block;
use crate::citation::Citation;
use crate::names::name_key;
use crate::page::Page;
use crate::page::file::ownership::Ownership;
use crate::page::file::reading::AsWritten;
use crate::page::file::trailer::{ClaimRecord, State, Trailer};

impl Page {
    /// Removes the compiler's claims that `goes` picks, with the description and the aliases that rested on them, and
    /// returns them. If a merge brings one back, it is still known as the compiler's.
    pub fn strip(&mut self, goes: &dyn Fn(&Claim) -> bool) -> Vec<Claim> {
        if !self
            .claims()
            .into_iter()
            .any(|claim| !claim.is_persons() && goes(claim))
        {
            return Vec::new();
        }
        let before = self.claim_records();
        // In a saved answer a claim is struck for what its page says, and not for the next one.
        let restores = !self.front.has("question");
        let pruning = Pruning {
            keep: &mut |claim| !goes(claim),
            restores,
            spares_person: true,
            gone: Vec::new(),
        };
        let gone = pruning.run(&mut self.blocks);
        self.record_gone(&before, &gone);

        self.set_description("");
        let quotes: String = self
            .citations()
            .map(|citation| name_key(&citation.quote))
            .collect();
        let mut aliases = self.front.list("aliases");
        aliases.retain(|alias| quotes.contains(&name_key(alias)));
        self.set_aliases(&aliases);
        gone
    }

    fn record_gone(&mut self, before: &[ClaimRecord], gone: &[Claim]) {
        let now = self.claim_records();
        let now: BTreeSet<_> = now.iter().map(ClaimRecord::identity).collect();
        let is_gone = |old: &&ClaimRecord| !now.contains(&old.identity());
        self.trailer.claims.extend(
            before
                .iter()
                .filter(is_gone)
                .map(|old| old.ended(State::Gone)),
        );
        for citation in gone.iter().flat_map(|claim| &claim.citations) {
            self.written.insert(citation.id);
        }
    }

    /// Records the footnotes of lost quotes that the page no longer cites, so that a merge which brings one back is
    /// noticed. Call it after [`Page::strip`].
    pub fn note_withdrawn(&mut self, is_lost: &dyn Fn(&Citation) -> bool) {
        let is_unused =
            |citation: &Citation| !self.citations().any(|cited| cited.is_same(citation));
        let lost = self.footnotes.iter().filter(|footnote| {
            let citation = &footnote.citation;
            !footnote.annotated
                && self.written.contains(&citation.id)
                && is_lost(citation)
                && is_unused(citation)
        });
        let hashes: Vec<String> = lost
            .filter_map(|footnote| Some(footnote.label.strip_prefix("c-")?.into()))
            .collect();
        for hash in hashes.into_iter().filter(|hash| hash.len() == 6) {
            self.just_withdrawn.insert(format!("c-{hash}"));
            self.trailer.withdrawn.insert(hash);
        }
    }

    /// What would be left of a block without the person's claims that cite a lost quote; `None` if it has none.
    pub fn corrected(
        &self,
        block: &Block,
        is_lost: &dyn Fn(&Citation) -> bool,
    ) -> Option<Vec<Block>> {
        let goes = |claim: &Claim| claim.is_persons() && claim.citations.iter().any(is_lost);
        if let Kind::Other(markdown) = &block.kind {
            if !self.citations_in(block).into_iter().any(is_lost) {
                return None;
            }
            let nothing = Trailer::default();
            let mut ownership = Ownership::new(&nothing, &self.footnotes, &AsWritten);
            let line = |line: &str| {
                let claims = ownership.sentences(line, "");
                if !claims.iter().any(goes) {
                    return line.to_owned();
                }
                let kept =
                    Block::paragraph(claims.into_iter().filter(|claim| !goes(claim)).collect());
                render_block(&kept, &mut |claim| claim.text.clone())
            };
            let left = markdown.lines().map(line).collect::<Vec<_>>().join("\n");
            return Some(if left.trim().is_empty() {
                Vec::new()
            } else {
                vec![Block::verbatim(&left)]
            });
        }
        let mut blocks = vec![block.clone()];
        let pruning = Pruning {
            keep: &mut |claim| !goes(claim),
            restores: false,
            spares_person: false,
            gone: Vec::new(),
        };
        (!pruning.run(&mut blocks).is_empty()).then_some(blocks)
    }
}
