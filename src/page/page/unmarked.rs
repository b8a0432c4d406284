//! Sentences of the compiler's that have lost their markers. They are the person's, and still rest on their quotes.

use crate::body::claim::Claim;
use crate::body::marks::Marked;
use crate::body::traversal::{Placed, claims_mut, context, placed};
use crate::page::Page;
use crate::page::file::hashing::Form;
use crate::page::file::trailer::ClaimRecord;

impl Page {
    /// The person's claims that are the compiler's in every word, but have no marker that leads to a quote.
    pub fn lost_citations(&self) -> Vec<&Claim> {
        let mut all = placed(&self.blocks);
        all.retain(|at| self.record_without_markers(at).is_some());
        all.into_iter().map(|at| at.claim).collect()
    }

    /// Gives those claims their quotes, so that a retraction or an export does not miss them. Their text stays.
    pub(crate) fn recall_citations(&mut self) {
        if self.removed_records().next().is_none() {
            return;
        }
        let quotes = |at: &Placed| {
            let record = self.record_without_markers(at)?;
            let citations = self.footnotes.iter().map(|footnote| &footnote.citation);
            let cited = citations
                .filter(|citation| record.cited.iter().any(|cited| cited.id == citation.id));
            Some(Vec::from_iter(cited.cloned()))
        };
        let found = Vec::from_iter(placed(&self.blocks).iter().map(quotes));
        if found.iter().any(Option::is_some) {
            self.keeping_bytes(&mut |blocks| {
                for (claim, citations) in claims_mut(blocks).into_iter().zip(&found) {
                    claim.citations.extend(citations.iter().flatten().cloned());
                }
            });
        }
    }

    fn record_without_markers(&self, at: &Placed) -> Option<&ClaimRecord> {
        let mut records = self
            .removed_records()
            .filter(|record| !record.cited.is_empty())
            .peekable();
        if !at.claim.is_persons()
            || at.context.ends_with(context::EXCERPT)
            || records.peek().is_none()
        {
            return None;
        }
        let marked = Marked::parse(&at.claim.text);
        if marked
            .labels
            .iter()
            .any(|label| self.citation(label).is_some())
        {
            return None;
        }
        let words = Claim {
            text: marked.words,
            ..at.claim.clone()
        };
        let hash = Form::of(&words, &at.context).hash();
        records.find(|record| record.hash == hash)
    }
}
