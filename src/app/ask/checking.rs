//! Checks an answer's claims against the statements that they cite.

use std::collections::BTreeMap;

use catena_compile::evidence::{Candidate, Role, Shown, Verdict, check, computes, looping, verify};
use catena_notes::error::Result;
use catena_notes::search::TermSet;
use catena_notes::sentences::{has_word, negates, words};
use catena_notes::wording::truncate;
use catena_page::Role::{Cell, Excerpt, Header, Heading, RowLabel, Title};
use catena_page::{Basis, Block, Claim, Placed, claims, claims_mut, placed, retain};
use catena_store::model::Model;
use catena_store::settings::ModelChoice;

use super::evidence::{Evidence, Statement};

/// Words by which a sentence says that something is not told, with a negation or alone, or speaks of the answer itself.
const TELLING: &str = "say says said mention mentions mentioned state states stated give gives given report reports \
    reported discuss discusses discussed describe describes described cover covers covered address addresses specify \
    specifies explain explains document documents documented name names list lists offer offers provide provides found";
const SILENCE: &str = "silent omit omits unstated unreported";
const THE_VAULT: &str = "source sources wiki vault";
const THE_ANSWER: &str = "table column columns row rows";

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
    /// Any claim may use the names and numbers in `question`, and those in `given`, such as the pages' titles.
    pub fn new(evidence: &'a Evidence, question: &str, given: &str) -> Self {
        let shown = Shown::new(evidence.all().iter().flat_map(Statement::cited));
        Self {
            evidence,
            shown: shown.answering(question).given(given),
        }
    }

    /// Keeps the first blocks, as far as they pass without a question to a model.
    pub fn keep_sure(&self, blocks: &mut Vec<Block>) {
        let doubted = self
            .verdicts(blocks)
            .position(|verdict| verdict != Verdict::Supported);
        let end = doubted.map_or(blocks.len(), |at| placed(blocks)[at].block);
        blocks.truncate(end);
    }

    /// Takes out the claims that the core can prove wrong. A model has yet to be asked about some of the rest.
    pub fn drop_rejected(&self, blocks: &mut Vec<Block>) {
        let mut verdicts = self.verdicts(blocks);
        retain(blocks, &mut |_| {
            !matches!(verdicts.next(), Some(Verdict::Rejected(_)))
        });
    }

    fn verdicts(&self, blocks: &mut [Block]) -> std::vec::IntoIter<Verdict> {
        self.mark_inferences(blocks);
        let verdict = |case| match case {
            Case::Copied => Verdict::Supported,
            Case::Failed(fault) => Verdict::Rejected(fault),
            Case::Open(candidate) => check(&candidate, &self.shown),
        };
        Vec::from_iter(self.cases(blocks).into_iter().map(verdict)).into_iter()
    }

    /// Whether the text goes round in circles, as a weak model's does until it is cut off.
    pub fn is_looping(&self, blocks: &[Block]) -> bool {
        let mut candidates = Vec::new();
        for (case, place) in self.cases(blocks).into_iter().zip(placed(blocks)) {
            if let (Case::Open(candidate), false) = (case, [Cell, RowLabel].contains(&place.role)) {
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
        for (at, case) in self
            .cases(blocks)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| is_wanted(*at))
        {
            match case {
                Case::Copied => {}
                Case::Failed(fault) => drop(faults.insert(at, fault)),
                Case::Open(candidate) => {
                    positions.push(at);
                    candidates.push(candidate);
                }
            }
        }
        let verdicts = verify(&candidates, &self.shown, model, judge).await?;
        for ((at, candidate), fault) in positions.into_iter().zip(&candidates).zip(verdicts) {
            // A fault quotes the start of its sentence, and a repair needs all of it.
            let start = candidate.fault("");
            let whole = |fault: String| {
                fault.replacen(
                    start.trim_end_matches('.'),
                    &format!("“{}” ", candidate.text),
                    1,
                )
            };
            faults.extend(fault.map(|fault| (at, whole(fault))));
        }
        Ok(faults)
    }

    /// Marks what the model did not: a sum that the core can work out, and what repeats a page's inference.
    fn mark_inferences(&self, blocks: &mut [Block]) {
        let is_inference = |(case, claim): (Case, &Claim)| match (case, self.evidence.behind(claim))
        {
            (Case::Open(candidate), Some(statements)) if candidate.role == Role::Statement => {
                computes(&candidate, &self.shown) || self.needs_inference(candidate, statements)
            }
            _ => false,
        };
        let inferences: Vec<bool> = self
            .cases(blocks)
            .into_iter()
            .zip(claims(blocks))
            .map(is_inference)
            .collect();
        for (claim, _) in claims_mut(blocks)
            .into_iter()
            .zip(inferences)
            .filter(|(_, is_inference)| *is_inference)
        {
            claim.basis = Basis::Inferred;
        }
    }

    /// Whether a candidate takes a third of its words from an inference that it cites, or would be rejected without that.
    fn needs_inference(&self, mut candidate: Candidate, statements: Vec<&Statement>) -> bool {
        let (inferred, stated): (Vec<_>, Vec<_>) = statements
            .into_iter()
            .partition(|statement| statement.is_inferred);
        if inferred.is_empty() || stated.is_empty() {
            return !inferred.is_empty();
        }
        candidate.passages = stated
            .iter()
            .flat_map(|statement| statement.cited())
            .collect();
        let theirs = TermSet::of(
            &candidate
                .passages
                .iter()
                .flat_map(|one| [&one.text, "\n"])
                .collect::<String>(),
        );
        let inferred = TermSet::of(
            &inferred
                .iter()
                .flat_map(|one| [&one.text, "\n"])
                .collect::<String>(),
        );
        let own = TermSet::content_of(&candidate.text);
        let added = own.shared_with_any(&[&theirs, &inferred]) - own.shared_with_any(&[&theirs]);
        added * 3 >= own.size() || matches!(check(&candidate, &self.shown), Verdict::Rejected(_))
    }

    /// One for each claim, in reading order.
    fn cases(&self, blocks: &[Block]) -> Vec<Case> {
        let (mut cases, mut row) = (Vec::new(), Vec::new());
        for place in placed(blocks) {
            if place.role != Cell {
                row.clear();
            }
            cases.push(self.case(&place, &row));
            // Brackets in what a cell stands under are taken to hold its unit.
            row.extend(
                (place.role == Cell && !place.labels.is_empty())
                    .then(|| place.claim.plain().replace(['(', ')'], "")),
            );
        }
        cases
    }

    /// `row` has the cells before this one, if it is a cell.
    fn case(&self, place: &Placed, row: &[String]) -> Case {
        let (claim, text) = (place.claim, place.claim.plain());
        let Some(statements) = self.evidence.behind(claim) else {
            return Case::Failed(match place.role {
                Excerpt => format!("“{}” is code that no source has so.", truncate(&text, 120)),
                _ => format!("“{text}” cites a number that was not shown."),
            });
        };
        if place.role == Excerpt || text.is_empty() {
            return Case::Copied;
        }
        let role = match place.role {
            _ if !statements.is_empty() && claim.basis == Basis::Inferred => Role::Inference,
            _ if !statements.is_empty()
                || text.ends_with(['?', '？', ':', '：'])
                    && ![Heading, Title, Header, RowLabel].contains(&place.role) =>
            {
                Role::Statement
            }
            _ if place.asserts_nothing() => Role::Label,
            _ if place.role != Cell && is_remark(&text) => Role::Remark,
            _ => Role::Statement,
        };
        let mut lead: Vec<String> = place
            .section
            .into_iter()
            .chain(place.labels.iter().copied())
            .map(Claim::plain)
            .collect();
        // The column's header stays last.
        let header = lead.len().saturating_sub(1);
        if place.labels.len() > 1 {
            lead.splice(header..header, row.iter().map(|cell| truncate(cell, 120)));
        }
        let cited = statements.into_iter().flat_map(Statement::cited);
        Case::Open(
            Candidate::new(role, &text)
                .citing(cited)
                .under(&lead.join(" > ")),
        )
    }
}

/// Whether a sentence looks as if it only said what a source does not tell, or how to read the answer.
pub fn is_remark(text: &str) -> bool {
    let text = text.to_lowercase();
    let has = |list: &str| words(&text).any(|(_, word)| has_word(list, word));
    // "Below" is about the answer unless an amount follows.
    let points = has("below above here") && !text.contains(|c: char| c.is_ascii_digit());
    let is_on_the_vault = has(THE_VAULT) && (negates(&text) || has("only lack lacks missing"));
    is_on_the_vault || (negates(&text) && has(TELLING)) || has(SILENCE) || has(THE_ANSWER) || points
}
