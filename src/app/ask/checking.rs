//! Checks an answer's claims against the statements that they cite.

use std::collections::BTreeMap;

use catena_compile::evidence::{Candidate, Role, Shown, Verdict, check, computes, looping, verify};
use catena_notes::error::Result;
use catena_notes::wording::truncate;
use catena_page::{Basis, Block, Claim, Placed, claims_mut, placed, retain};
use catena_store::model::Model;
use catena_store::settings::ModelChoice;

use super::evidence::{Evidence, Statement};

pub struct Checker<'a> {
    evidence: &'a Evidence,
    shown: Shown,
}

/// Why claims failed, by their position in reading order.
pub type Faults = BTreeMap<usize, String>;

/// What there is to check of one claim.
enum Case {
    /// The core copied it.
    Copied,
    Failed(String),
    Open(Candidate),
}

impl<'a> Checker<'a> {
    /// Any claim may use the names and numbers in `given`, such as the question's.
    pub fn new(evidence: &'a Evidence, given: &str) -> Self {
        let shown = Shown::new(evidence.all().iter().flat_map(Statement::cited)).given(given);
        Self { evidence, shown }
    }

    /// Keeps the first blocks, as far as they pass without a question to a model.
    pub fn keep_sure(&self, blocks: &mut Vec<Block>) {
        self.mark_inferences(blocks);
        let doubted = placed(blocks)
            .iter()
            .find(|place| self.verdict(place) != Verdict::Supported)
            .map(|place| place.block);
        blocks.truncate(doubted.unwrap_or(usize::MAX));
    }

    /// Takes out the claims that the core can prove wrong. A model has yet to be asked about some of the rest.
    pub fn drop_rejected(&self, blocks: &mut Vec<Block>) {
        self.mark_inferences(blocks);
        let verdicts: Vec<Verdict> = placed(blocks)
            .iter()
            .map(|place| self.verdict(place))
            .collect();
        let mut verdicts = verdicts.into_iter();
        retain(blocks, &mut |_| {
            !matches!(verdicts.next(), Some(Verdict::Rejected(_)))
        });
    }

    fn verdict(&self, place: &Placed) -> Verdict {
        match self.case(place) {
            Case::Copied => Verdict::Supported,
            Case::Failed(fault) => Verdict::Rejected(fault),
            Case::Open(candidate) => check(&candidate, &self.shown),
        }
    }

    /// Whether the text goes round in circles, as a weak model's does until it is cut off.
    pub fn is_looping(&self, blocks: &[Block]) -> bool {
        let mut candidates = Vec::new();
        for place in placed(blocks)
            .iter()
            .filter(|place| place.role != catena_page::Role::Cell)
        {
            if let Case::Open(candidate) = self.case(place) {
                candidates.push(candidate);
            }
        }
        looping(&candidates).is_some()
    }

    /// Checks the claims whose positions `is_wanted` picks, with at most one question to a model.
    pub async fn faults(
        &self,
        blocks: &mut [Block],
        is_wanted: &dyn Fn(usize) -> bool,
        model: &Model<'_>,
        judge: Option<&ModelChoice>,
    ) -> Result<Faults> {
        self.mark_inferences(blocks);
        let (mut faults, mut positions, mut candidates) = (Faults::new(), Vec::new(), Vec::new());
        for (at, place) in placed(blocks)
            .iter()
            .enumerate()
            .filter(|(at, _)| is_wanted(*at))
        {
            match self.case(place) {
                Case::Copied => {}
                Case::Failed(fault) => drop(faults.insert(at, fault)),
                Case::Open(candidate) => {
                    positions.push(at);
                    candidates.push(candidate);
                }
            }
        }
        let verdicts = verify(&candidates, &self.shown, model, judge).await?;
        faults.extend(
            positions
                .into_iter()
                .zip(verdicts)
                .filter_map(|(at, fault)| Some((at, fault?))),
        );
        Ok(faults)
    }

    /// Marks what rests on an inference, and what the core can work out but the model did not mark, such as a sum.
    fn mark_inferences(&self, blocks: &mut [Block]) {
        let is_inference = |place: &Placed| {
            let (Some(statements), Case::Open(mut candidate)) =
                (self.evidence.behind(place.claim), self.case(place))
            else {
                return false;
            };
            if statements.iter().any(|statement| statement.is_inferred)
                || computes(&candidate, &self.shown)
            {
                return true;
            }
            if statements.is_empty()
                || !matches!(check(&candidate, &self.shown), Verdict::Rejected(_))
            {
                return false;
            }
            candidate.role = Role::Inference;
            !matches!(check(&candidate, &self.shown), Verdict::Rejected(_))
        };
        let inferences: Vec<bool> = placed(blocks).iter().map(is_inference).collect();
        for (claim, _) in claims_mut(blocks)
            .into_iter()
            .zip(inferences)
            .filter(|(_, is_inference)| *is_inference)
        {
            claim.basis = Basis::Inferred;
        }
    }

    fn case(&self, place: &Placed) -> Case {
        use catena_page::Role::{Excerpt, Header, Heading, RowLabel, Title};
        let (claim, text) = (place.claim, place.claim.plain());
        let failed = |why: &str| Case::Failed(format!("“{}” {why}.", truncate(&text, 120)));
        let Some(statements) = self.evidence.behind(claim) else {
            return failed(if place.role == Excerpt {
                "is code that no source has so"
            } else {
                "cites a number that was not shown"
            });
        };
        if place.role == Excerpt || text.is_empty() {
            return Case::Copied;
        }
        let role = match place.role {
            Heading | Title | Header | RowLabel if statements.is_empty() => Role::Label,
            _ if claim.basis == Basis::Inferred && !statements.is_empty() => Role::Inference,
            _ if statements.is_empty()
                && place.asserts_nothing()
                && !text.ends_with(['?', '？', ':', '：']) =>
            {
                Role::Label
            }
            _ => Role::Statement,
        };
        let lead: Vec<String> = place
            .section
            .into_iter()
            .chain(place.labels.iter().copied())
            .map(Claim::plain)
            .collect();
        let cited = statements.into_iter().flat_map(Statement::cited);
        Case::Open(
            Candidate::new(role, &text)
                .citing(cited)
                .under(&lead.join(" > ")),
        )
    }
}
