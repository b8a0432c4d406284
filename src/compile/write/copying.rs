//! The writer of `builtin`: it adds a source's own sentences to a page.

use std::collections::BTreeSet;

use catena_page::{Block, Claim};

use super::draft::Draft;
use crate::evidence::quote::{Quote, most_informative};

/// Verbatim sentences do not condense, so a page takes only so many. The rest stay on record for a real model.
const MAX_SENTENCES_PER_SOURCE: usize = 10;
const MAX_SENTENCES_PER_PAGE: usize = 80;

/// Adds the most informative of the incoming passages as they stand, a paragraph for each source.
pub fn write(draft: &mut Draft) {
    draft.revise_from = None;
    let mut quotes = std::mem::take(&mut draft.incoming);
    let mut said: BTreeSet<_> = draft
        .page
        .own_citations()
        .map(|citation| citation.id)
        .collect();
    quotes.retain(|quote| said.insert(quote.citation.id));
    // What a retraction orphaned was on the page before, and always goes back.
    let (orphans, quotes): (Vec<Quote>, Vec<Quote>) = quotes
        .into_iter()
        .partition(|quote| quote.position.is_none());
    let room = MAX_SENTENCES_PER_PAGE
        .saturating_sub(draft.claim_count())
        .min(MAX_SENTENCES_PER_SOURCE);
    let texts: Vec<&str> = quotes
        .iter()
        .map(|quote| quote.citation.quote.as_str())
        .collect();
    let chosen = if room == 0 {
        Vec::new()
    } else {
        most_informative(&texts, room)
    };
    let chosen: Vec<&Quote> = orphans
        .iter()
        .chain(chosen.into_iter().map(|at| &quotes[at]))
        .collect();
    let by_source = chosen.chunk_by(|one, other| one.citation.source == other.citation.source);
    for paragraph in by_source.flat_map(|run| run.chunks(5)) {
        let claims = paragraph
            .iter()
            .flat_map(|quote| Claim::quoting(&quote.citation))
            .collect();
        draft.page.append("", &[], Block::paragraph(claims));
    }
}
