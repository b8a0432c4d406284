//! What the person decided against in a dispute. Wherever else the compiler states it, it is struck through.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::{AsWritten, Callout, Citation, Claim, Page, claims_mut, placed};
use serde::{Deserialize, Serialize};

use super::editor::Editor;

/// The passages of a settled dispute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// Those that only the losing sides cite.
    pub lost: BTreeSet<PassageId>,
    won: BTreeSet<PassageId>,
}

impl Ruling {
    pub fn of(dispute: &Callout) -> Self {
        let passages = |is_struck: bool| -> BTreeSet<PassageId> {
            let claims = dispute
                .sides()
                .into_iter()
                .flatten()
                .filter(|claim| claim.superseded == is_struck);
            claims.flat_map(Claim::passages).collect()
        };
        let won = passages(false);
        Self {
            lost: &passages(true) - &won,
            won,
        }
    }

    /// The rulings in a page's text.
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        if !text.contains("[!resolved]") {
            return Vec::new();
        }
        Self::all_on(&Page::parse(text, &AsWritten))
    }

    fn all_on(page: &Page) -> Vec<Self> {
        page.disputes()
            .into_iter()
            .filter(|dispute| dispute.is_resolved())
            .map(Self::of)
            .collect()
    }

    /// Whether a claim rests on a losing side. One that cites the winner too tells of the disagreement.
    pub fn is_against(&self, claim: &Claim) -> bool {
        claim.passages().any(|id| self.lost.contains(&id))
            && !claim.passages().any(|id| self.won.contains(&id))
    }

    /// Whether only a losing side cites this quote.
    pub fn has_lost(&self, citation: &Citation) -> bool {
        citation.passages().any(|id| self.lost.contains(&id))
    }

    /// Strikes through, or lets stand again, the compiler's claims outside disputes that it is against. Says whether
    /// that changed any.
    pub fn mark(&self, page: &mut Page, is_struck: bool) -> bool {
        if !page
            .own_claims()
            .any(|claim| claim.superseded != is_struck && self.is_against(claim))
        {
            return false;
        }
        let is_prose =
            |at: catena_page::Placed| !at.is_disputed && at.role != catena_page::Role::Excerpt;
        let prose: Vec<bool> = placed(&page.blocks).into_iter().map(is_prose).collect();
        let mut is_changed = false;
        for (claim, is_prose) in claims_mut(&mut page.blocks).into_iter().zip(prose) {
            if is_prose
                && !claim.is_persons()
                && claim.superseded != is_struck
                && self.is_against(claim)
            {
                (claim.superseded, is_changed) = (is_struck, true);
            }
        }
        is_changed
    }
}

impl Editor<'_> {
    /// Makes a page that is about to be staged agree with every ruling, and returns those that it no longer holds.
    pub(super) fn follow_rulings(&self, path: &str, page: &mut Page) -> Vec<Ruling> {
        let own = Ruling::all_on(page);
        let mut lifted = self.catalog.rulings.get(path).cloned().unwrap_or_default();
        lifted.retain(|ruling| !own.contains(ruling) && !self.is_answer(path));
        for ruling in &lifted {
            ruling.mark(page, false);
        }
        // A saved answer only repeats how a page's dispute was settled.
        let elsewhere = self
            .catalog
            .rulings
            .iter()
            .filter(|(other, _)| *other != path && !self.is_answer(other));
        for ruling in elsewhere.flat_map(|(_, rulings)| rulings).chain(&own) {
            if ruling.mark(page, true) && page.front.has("description") {
                page.set_description("");
                page.describe();
            }
            page.strip_properties(&|citation| ruling.has_lost(citation));
        }
        lifted
    }

    /// Lets stand again, on other pages than `path`, what only these rulings had struck through.
    pub(super) fn lift(&mut self, path: &str, rulings: &[Ruling]) {
        for ruling in rulings {
            let may_cite = |text: String| ruling.lost.iter().any(|id| text.contains(id.as_str()));
            for other in self
                .citing_files()
                .into_iter()
                .filter(|other| other != path)
            {
                if self.text(&other).is_some_and(may_cite)
                    && let Some(mut page) = self.page(&other)
                    && ruling.mark(&mut page, false)
                {
                    self.put_page(&other, &page);
                }
            }
        }
    }
}
