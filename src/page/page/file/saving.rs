//! Writes a [`Page`] as a file's text: properties, blocks, the footnotes that they use, and the trailer.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::{PassageId, short_hash};
use catena_notes::order;

use super::ownership::marker_labels;
use super::trailer::{ClaimRecord, State, Trailer};
use crate::body::block::Block;
use crate::body::claim::Claim;
use crate::body::marks::inference_word;
use crate::body::rendering::{decorated, render_block};
use crate::body::traversal::placed;
use crate::citation::{Citation, Footnote};
use crate::page::Page;

/// A page's footnotes by their labels, with those added that its claims need.
struct Labels<'a> {
    by_label: BTreeMap<String, &'a Citation>,
    by_quote: BTreeMap<(PassageId, &'a str), String>,
    added: Vec<Footnote>,
}

impl<'a> Labels<'a> {
    fn of(page: &'a Page) -> Self {
        let mut labels = Self {
            by_label: BTreeMap::new(),
            by_quote: BTreeMap::new(),
            added: Vec::new(),
        };
        for Footnote {
            label, citation, ..
        } in page.footnotes.iter().rev()
        {
            labels.by_label.insert(label.clone(), citation);
            labels
                .by_quote
                .insert((citation.id, &citation.source), label.clone());
        }
        for citation in page.own_citations() {
            if !labels
                .by_quote
                .contains_key(&(citation.id, &citation.source))
            {
                let label = free_label(citation, &|label| labels.by_label.contains_key(label));
                labels.by_label.insert(label.clone(), citation);
                labels
                    .by_quote
                    .insert((citation.id, &citation.source), label.clone());
                labels.added.push(Footnote::new(label, citation.clone()));
            }
        }
        labels
    }

    fn write(&self, claim: &Claim, language: &str) -> String {
        if claim.is_persons() {
            return claim.text.clone();
        }
        let mut text = decorated(claim, inference_word(language));
        for citation in &claim.citations {
            let label = self.by_quote.get(&(citation.id, citation.source.as_str()));
            text.extend(label.into_iter().flat_map(|label| ["[^", label, "]"]));
        }
        text
    }

    /// A block's bytes as they were read, if it still says the same and its markers mean here what they meant there.
    fn unchanged<'b>(&self, block: &'b Block) -> Option<&'b str> {
        let stored = block
            .stored
            .as_ref()
            .filter(|stored| stored.digest == block.digest())?;
        let labels = marker_labels(&stored.text);
        let marked: Vec<&Citation> = labels
            .iter()
            .filter_map(|label| self.by_label.get(label).copied())
            .collect();
        let claims = block.claims();
        let mut cited = claims
            .iter()
            .filter(|claim| !claim.is_persons())
            .flat_map(|claim| &claim.citations);
        cited
            .all(|citation| marked.iter().any(|other| other.is_same(citation)))
            .then_some(&stored.text)
    }
}

/// A label for a new footnote. Two devices that cite the same words choose the same one, and different words never do.
pub(crate) fn free_label(citation: &Citation, is_taken: &dyn Fn(&str) -> bool) -> String {
    let mut label = format!(
        "c-{}",
        short_hash(&format!("{} {}", citation.source, citation.id.as_str()))
    );
    while is_taken(&label) {
        label.push('x');
    }
    label
}

impl Page {
    pub fn render(&self) -> String {
        let (text, trailer) = self.render_parts();
        text + &trailer.render().replace('\n', self.line_end())
    }

    /// Like `render`, but a page with nothing on record gets no trailer.
    pub fn render_bare(&self) -> String {
        match self.render_parts() {
            (text, trailer) if trailer == Trailer::default() => {
                text.strip_suffix(self.line_end()).unwrap_or(&text).into()
            }
            _ => self.render(),
        }
    }

    /// The Markdown of each block as the page would be written now, with footnote markers.
    pub fn block_texts(&self) -> Vec<String> {
        let labels = Labels::of(self);
        self.blocks
            .iter()
            .map(|block| self.text_of(block, &labels))
            .collect()
    }

    fn text_of(&self, block: &Block, labels: &Labels) -> String {
        match labels.unchanged(block) {
            Some(text) => text.into(),
            None => render_block(block, &mut |claim| labels.write(claim, &self.language))
                .replace('\n', self.line_end()),
        }
    }

    fn render_parts(&self) -> (String, Trailer) {
        let (line_end, labels) = (self.line_end(), Labels::of(self));
        let mut body = String::new();
        for (at, block) in self.blocks.iter().enumerate() {
            let text = self.text_of(block, &labels);
            let stored = block.stored.as_ref().filter(|stored| {
                let is_as_read = stored.text == text && stored.next.is_some();
                stored.gap.matches('\n').count() > 1
                    || (is_as_read && stored.next == self.blocks.get(at + 1).map(Block::digest))
            });
            if !text.is_empty() {
                body.push_str(&text);
                body.push_str(
                    &stored.map_or_else(|| line_end.repeat(2), |stored| stored.gap.clone()),
                );
            }
        }
        let used = marker_labels_by_line(&body);
        let mut text = self.front.render(line_end) + &self.opening + &body;
        let footnotes = self.footnotes_in_order(&labels.added, &used);
        text.extend(
            footnotes
                .iter()
                .flat_map(|footnote| [footnote.text.as_str(), line_end]),
        );
        if !footnotes.is_empty() {
            text.push_str(line_end);
        }
        (text, self.current_trailer(&labels.added))
    }

    /// In order of first use; then those that a property or an unmarked claim rests on, or that the person wrote or changed.
    fn footnotes_in_order<'a>(
        &'a self,
        added: &'a [Footnote],
        used: &[String],
    ) -> Vec<&'a Footnote> {
        let first_use: BTreeMap<&String, usize> = used
            .iter()
            .enumerate()
            .rev()
            .map(|(at, label)| (label, at))
            .collect();
        let for_properties: BTreeSet<_> = self
            .trailer
            .properties
            .iter()
            .flat_map(|record| &record.cited)
            .collect();
        let unmarked = self.lost_citations();
        let stays = |footnote: &&Footnote| {
            let is_compilers =
                self.written.contains(&footnote.citation.id) || self.is_withdrawn(footnote);
            first_use.contains_key(&footnote.label)
                || for_properties.contains(&footnote.citation.id)
                || unmarked.iter().any(|claim| claim.cites(&footnote.citation))
                || footnote.annotated
                || !is_compilers
        };
        let mut seen = BTreeSet::new();
        let all = self.footnotes.iter().chain(added);
        let mut footnotes: Vec<_> = all
            .filter(stays)
            .filter(|kept| !self.has_remark_elsewhere(kept))
            .filter(|kept| seen.insert(&kept.text))
            .collect();
        order::sort_by_key(&mut footnotes, |footnote| {
            first_use
                .get(&footnote.label)
                .copied()
                .unwrap_or(usize::MAX)
        });
        footnotes
    }

    /// A merge keeps a footnote as it was, beside the one to which the person has added a remark.
    pub(crate) fn has_remark_elsewhere(&self, footnote: &Footnote) -> bool {
        let mut twins = self
            .footnotes
            .iter()
            .filter(|other| other.annotated && other.label == footnote.label);
        !footnote.annotated && twins.any(|other| other.citation.is_same(&footnote.citation))
    }

    /// The records of the compiler's claims as they stand now.
    pub(crate) fn claim_records(&self) -> Vec<ClaimRecord> {
        let own = placed(&self.blocks)
            .into_iter()
            .filter(|at| !at.claim.is_persons() && !at.claim.text.is_empty());
        own.map(|at| ClaimRecord::of(at.claim, &at.context))
            .collect()
    }

    pub(super) fn current_trailer(&self, added: &[Footnote]) -> Trailer {
        let mut trailer = Trailer {
            taken: self.taken.clone(),
            ..self.trailer.clone()
        };
        let current = self.claim_records();
        let on_page: BTreeSet<_> = current.iter().map(ClaimRecord::identity).collect();
        let ended = self
            .trailer
            .claims
            .iter()
            .filter(|record| record.state != State::Replaced);
        let ended: BTreeSet<_> = ended.map(ClaimRecord::identity).collect();
        // A merge with a device that still has them would otherwise make the last rewrite's claims the person's.
        let has_left = |record: &&ClaimRecord| {
            !on_page.contains(&record.identity()) && !ended.contains(&record.identity())
        };
        let replaced: Vec<_> = self
            .as_read
            .iter()
            .filter(has_left)
            .map(|old| old.ended(State::Replaced))
            .collect();
        trailer.claims.retain(|record| match record.state {
            State::Replaced if !replaced.is_empty() => false,
            State::Replaced | State::Gone => !on_page.contains(&record.identity()),
            _ => true,
        });
        trailer.claims.extend(replaced);
        // The person has put it back, or deleted only another page's copy. Under another hash, no later merge takes it for
        // one that came back by itself.
        let put_back = placed(&self.blocks)
            .into_iter()
            .filter_map(|at| self.record_of_removal(&at));
        let copies = self
            .removed_records()
            .filter(|record| on_page.contains(&record.identity()));
        for record in put_back.chain(copies) {
            if let Some(mut record) = trailer.claims.take(record) {
                record.hash = short_hash(&record.hash);
                trailer.claims.insert(record);
            }
        }
        // A quote that is cited afresh is no longer withdrawn.
        let is_cited = |footnote: &&Footnote| {
            self.own_citations()
                .any(|cited| cited.is_same(&footnote.citation))
        };
        let lately = self
            .footnotes
            .iter()
            .filter(|footnote| self.just_withdrawn.contains(&footnote.label));
        for footnote in lately.filter(is_cited).chain(added) {
            trailer
                .withdrawn
                .remove(footnote.label.trim_start_matches("c-"));
        }
        trailer.claims.extend(current.iter().cloned());
        trailer
    }
}

/// A line at a time, so that a stray backtick hides no later marker.
fn marker_labels_by_line(body: &str) -> Vec<String> {
    body.lines()
        .filter(|line| line.contains("[^"))
        .flat_map(marker_labels)
        .collect()
}
