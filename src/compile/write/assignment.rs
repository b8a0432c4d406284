//! Divides the writing into calls: how much of a page and of its new passages one call takes, and which pages share one.

use std::collections::BTreeSet;
use std::ops::Range;

use catena_notes::search::terms;
use catena_page::{Block, Claim, Kind, claims};
use catena_store::model::{Model, tokens};

use super::draft::Draft;
use crate::evidence::quote::{Quote, relevance};
use crate::plan::reading::MAX_HALVINGS;

// These ceilings, not the size of the wiki or of a page, set what a source costs.
const MAX_CALL_TOKENS: usize = 44_000;
const MAX_REPLY_TOKENS: usize = 15_000;
const MAX_INCOMING_TOKENS: usize = 14_000;
/// About 2,000 words: a page that should have been split long ago is still seen whole.
const MAX_PROSE_TOKENS: usize = 4500;
const MAX_PAGES: usize = 16;
/// What a page's new passages become at most, once they are condensed.
const MAX_GROWTH_TOKENS: usize = 2000;

/// What one call can take, in tokens.
#[derive(Clone, Copy)]
pub struct Budget {
    /// For pages and passages.
    pub input: usize,
    pub reply: usize,
    /// For one page's new passages.
    pub incoming: usize,
}

impl Budget {
    pub fn new(model: &Model, system: &str) -> Self {
        // The rest is for the list of other pages, and the lines around each page.
        let input = (model.room(system) * 3 / 4).min(MAX_CALL_TOKENS);
        let output = model.output_tokens();
        Self {
            input,
            reply: (output * 3 / 4).min(MAX_REPLY_TOKENS),
            incoming: (input * 2 / 5).min(output / 2).min(MAX_INCOMING_TOKENS),
        }
    }

    fn halved(self, times: usize) -> Self {
        Self {
            input: self.input >> times,
            reply: self.reply >> times,
            incoming: self.incoming >> times,
        }
    }
}

/// What has gone wrong with a page so far.
#[derive(Clone, Default)]
pub struct Attempts {
    /// How often a prompt or reply was too large.
    pub halvings: usize,
    /// Why its last reply was refused.
    pub fault: Option<String>,
}

/// One page's part in one call.
pub struct Assignment {
    /// Its position among the drafts.
    pub draft: usize,
    /// The blocks that are shown and replaced: all of them, unless the page is too long for the model.
    pub range: Range<usize>,
    /// False for a page drawn from others whose old text does not fit. It is written afresh.
    pub shows_text: bool,
    pub incoming: Vec<Quote>,
    /// How many of the draft's statements from other pages fit.
    pub related: usize,
    pub attempts: Attempts,
    /// Whether halving could make a call for it alone any smaller.
    pub can_shrink: bool,
    input: usize,
    reply: usize,
}

impl Assignment {
    /// Takes from the draft as many of its incoming passages as one call can.
    pub fn take(at: usize, draft: &mut Draft, budget: Budget, attempts: &Attempts) -> Self {
        let (least, budget) = (
            budget.halved(MAX_HALVINGS),
            budget.halved(attempts.halvings),
        );
        let count = tokens::batches(&draft.incoming, budget.incoming, Quote::tokens)
            .first()
            .map_or(0, |batch| batch.len());
        let incoming: Vec<Quote> = draft.incoming.drain(..count).collect();
        let new: usize = incoming.iter().map(Quote::tokens).sum();
        let growth = (new * 2 / 3).min(MAX_GROWTH_TOKENS) + 150;

        let sizes: Vec<Size> = draft.page.blocks.iter().map(Size::of_block).collect();
        let reserved = if draft.is_derived() {
            budget.input / 3
        } else {
            new
        };
        let limit = Size {
            prose: budget.reply.saturating_sub(growth).min(MAX_PROSE_TOKENS),
            total: budget.input.saturating_sub(reserved),
        };
        let mut range = choose_range(draft, &incoming, &sizes, limit);
        let mut old = Size::sum(&sizes[range.clone()]);
        let shows_text = !draft.is_derived() || range == draft.page.all();
        if !shows_text {
            (range, old) = (draft.page.all(), Size::default());
        }

        let mut input = new + old.total + 100;
        let mut related = 0;
        for statement in &draft.related {
            let size = Size::of(&statement.claim).total + tokens::estimate(&statement.label);
            if input + size > budget.input {
                break;
            }
            input += size;
            related += 1;
        }
        let reply = old.prose
            + if draft.is_derived() {
                MAX_GROWTH_TOKENS / 2
            } else {
                growth
            };
        Self {
            draft: at,
            range,
            shows_text,
            incoming,
            related,
            attempts: attempts.clone(),
            can_shrink: new > least.incoming || input > least.input || reply > least.reply,
            input,
            reply,
        }
    }
}

/// Groups neighbouring assignments into calls. A writer who has related pages together repeats less.
pub fn into_calls(assignments: Vec<Assignment>, budget: Budget) -> Vec<Vec<Assignment>> {
    let mut calls: Vec<Vec<Assignment>> = Vec::new();
    for assignment in assignments {
        let fits = |call: &[Assignment]| {
            let all = || call.iter().chain([&assignment]);
            call.len() < MAX_PAGES
                && all().all(|page| page.attempts.halvings == 0)
                && all().map(|page| page.input).sum::<usize>() <= budget.input
                && all().map(|page| page.reply).sum::<usize>() <= budget.reply
        };
        match calls.last_mut() {
            Some(call) if fits(call) => call.push(assignment),
            _ => calls.push(vec![assignment]),
        }
    }
    calls
}

/// Tokens of text on a page: alone, and with its quotes.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub prose: usize,
    pub total: usize,
}

impl Size {
    pub fn of(claim: &Claim) -> Self {
        let prose = tokens::estimate(&claim.plain()) + 4 * claim.citations.len() + 4;
        let quotes: usize = claim
            .citations
            .iter()
            .map(|citation| tokens::estimate(&citation.quote) + 8)
            .sum();
        Self {
            prose,
            total: prose + quotes,
        }
    }

    pub fn of_block(block: &Block) -> Self {
        if let Kind::Other(text) = &block.kind {
            let prose = tokens::estimate(text).min(200);
            return Self {
                prose,
                total: prose,
            };
        }
        Self::sum(
            &claims(std::slice::from_ref(block))
                .into_iter()
                .map(Self::of)
                .collect::<Vec<_>>(),
        )
    }

    pub fn sum(sizes: &[Self]) -> Self {
        Self {
            prose: sizes.iter().map(|size| size.prose).sum(),
            total: sizes.iter().map(|size| size.total).sum(),
        }
    }
}

/// The whole page if it fits. Otherwise the next blocks of a revision, or those around the best place for the passages.
fn choose_range(draft: &Draft, incoming: &[Quote], sizes: &[Size], limit: Size) -> Range<usize> {
    let blocks = &draft.page.blocks;
    let fits = |range: Range<usize>| {
        let size = Size::sum(&sizes[range]);
        size.prose <= limit.prose && size.total <= limit.total
    };
    let first = draft.revise_from.unwrap_or(0).min(blocks.len());
    if fits(first..blocks.len()) {
        return first..blocks.len();
    }
    let is_heading = |at: usize| matches!(blocks[at].kind, Kind::Heading { .. });
    let mut start = draft
        .revise_from
        .map_or_else(|| best_block(draft, incoming), |_| first);
    if !fits(start..start + 1) {
        return start + 1..start + 1;
    }
    let mut end = start + 1;
    while start > first && !is_heading(start) && fits(start - 1..end) {
        start -= 1;
    }
    while end < blocks.len() && fits(start..end + 1) {
        end += 1;
    }
    // It ends with a whole section where it can, and never with a heading whose text is not shown.
    if end < blocks.len() {
        end = (start + 1..=end).rfind(|at| is_heading(*at)).unwrap_or(end);
    }
    while end > start && is_heading(end - 1) {
        end -= 1;
    }
    if end == start {
        start + 1..start + 1
    } else {
        start..end
    }
}

/// The block that shares the most words with the passages; of equals, the last.
fn best_block(draft: &Draft, incoming: &[Quote]) -> usize {
    let title = terms(&draft.title);
    let words = incoming
        .iter()
        .flat_map(|quote| terms(&quote.citation.quote));
    let wanted: BTreeSet<String> = words.filter(|term| !title.contains(term)).collect();
    let score = |block: &Block| {
        let texts: Vec<String> = claims(std::slice::from_ref(block))
            .iter()
            .map(|claim| claim.plain())
            .collect();
        relevance(&texts.join(" "), &wanted)
    };
    let scores = draft.page.blocks.iter().map(score).enumerate();
    scores
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map_or(0, |(at, _)| at)
}
