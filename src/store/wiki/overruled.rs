//! What the person decided against in a dispute. Wherever else the compiler states it, it is struck through.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::{AsWritten, Block, Callout, Citation, Claim, Page, claims_mut, placed};
use serde::{Deserialize, Serialize};

use super::Wiki;
use super::disputed::{self, Side};
use super::editor::Editor;

/// What a dispute means for other claims on its passages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// Those that only the losing sides cite.
    pub lost: BTreeSet<PassageId>,
    won: BTreeSet<PassageId>,
    sides: Vec<Side>,
    is_open: bool,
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
            sides: disputed::sides_of(dispute),
            is_open: !dispute.is_resolved(),
        }
    }

    /// Stands for every way in which a dispute on these passages could have been settled.
    pub(super) fn against(lost: BTreeSet<PassageId>) -> Self {
        Self {
            lost,
            ..Self::default()
        }
    }

    /// The rulings in a page's text.
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        if !text.contains("[!resolved]") && !text.contains("[!dispute]") {
            return Vec::new();
        }
        Self::all_on(&Page::parse(text, &AsWritten))
    }

    fn all_on(page: &Page) -> Vec<Self> {
        page.disputes().into_iter().map(Self::of).collect()
    }

    /// Whether a claim states a losing side. One that cites the winner too tells of the disagreement, and one that takes
    /// something else from the loser's quote is not touched by it.
    pub fn is_against(&self, claim: &Claim) -> bool {
        claim.passages().any(|id| self.lost.contains(&id))
            && !claim.passages().any(|id| self.won.contains(&id))
            && (self.is_open
                || self.sides.is_empty()
                || self.sides.iter().any(|side| side.may_be_stated_by(claim)))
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
    /// Makes a page that is about to be staged agree with every dispute.
    pub(super) fn follow_rulings(&self, path: &str, page: &mut Page) {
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
        let all: Vec<&Ruling> = elsewhere
            .flat_map(|(_, rulings)| rulings)
            .chain(&own)
            .collect();
        for ruling in all.iter().filter(|ruling| !ruling.lost.is_empty()) {
            if ruling.mark(page, true) && page.front.has("description") {
                page.set_description("");
                page.describe();
            }
            page.strip_properties(&|citation| ruling.has_lost(citation));
        }
        let open = all
            .iter()
            .filter(|ruling| ruling.is_open)
            .map(|ruling| &ruling.sides[..]);
        disputed::mark(page, &Vec::from_iter(open.filter(|sides| sides.len() > 1)));
    }

    /// A dispute may have been deleted by hand, or settled on another device, since its marks were written.
    pub(super) fn review_dispute_marks(&mut self) {
        let has_mark = |text: String| catena_page::has_dispute_mark(&text);
        let overview = Some(self.schema.layout.overview.clone())
            .filter(|path| self.text(path).is_some_and(has_mark));
        for path in self
            .catalog
            .with_dispute_marks
            .clone()
            .into_iter()
            .chain(overview)
        {
            if let Some(page) = self.page(&path) {
                self.put_page(&path, &page);
            }
        }
    }

    /// Brings every page in line with the disputes that have come, gone or changed since the last commit.
    pub(super) fn spread_rulings(&mut self) {
        let now = self.rulings();
        let mut gone = std::mem::replace(&mut self.knock_on.rulings, now.clone());
        let new: Vec<&Ruling> = now.iter().filter(|ruling| !gone.contains(ruling)).collect();
        gone.retain(|ruling| !now.contains(ruling));
        let changed = gone.iter().chain(new.iter().copied());
        let passages: Vec<&PassageId> = changed
            .flat_map(|ruling| ruling.lost.iter().chain(&ruling.won))
            .collect();
        if passages.is_empty() {
            return;
        }
        let may_cite = |text: String| passages.iter().any(|id| text.contains(id.as_str()));
        for path in self.citing_files() {
            let Some(mut page) = self
                .text(&path)
                .is_some_and(may_cite)
                .then(|| self.page(&path))
                .flatten()
            else {
                continue;
            };
            for ruling in &gone {
                ruling.mark(&mut page, false);
            }
            for copy in page.blocks.iter_mut().filter_map(Block::as_dispute_mut) {
                let own = Ruling::of(copy);
                let is_it = |open: &&Ruling| open.is_open && open.won == &own.lost | &own.won;
                if self.is_answer(&path) && gone.contains(&own) && new.iter().any(is_it) {
                    copy.reopen();
                }
            }
            self.put_page(&path, &page);
        }
    }
}

impl Wiki<'_> {
    /// Those of the pages' disputes. A saved answer only repeats them.
    pub(super) fn rulings(&self) -> Vec<Ruling> {
        let pages = self
            .catalog
            .rulings
            .iter()
            .filter(|(path, _)| !self.is_answer(path));
        pages.flat_map(|(_, rulings)| rulings).cloned().collect()
    }
}
