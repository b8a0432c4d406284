//! What the person decided against in a dispute. Wherever else the compiler states it, it is struck through.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::{AsWritten, Callout, Claim, Page, claims_mut, placed};

/// The passages of a settled dispute.
#[derive(Clone, Debug, Default)]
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
        let page = Page::parse(text, &AsWritten);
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
