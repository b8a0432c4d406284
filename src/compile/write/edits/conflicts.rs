//! The edits for passages that contradict a page: disputes, and statements that a later source supersedes.

use std::collections::BTreeSet;

use catena_notes::dates;
use catena_page::Claim as Sentence;
use catena_page::citation::Citation;
use catena_page::names::name_key;
use catena_page::{Block, Kind};

use super::{Edit, Pass};
use crate::evidence::check::Claim;
use crate::evidence::headings::NEUTRAL_QUESTION;
use crate::evidence::quote::Quote;

impl Pass<'_> {
    pub(super) fn supersede(
        &mut self,
        (id, at): (usize, usize),
        new: Vec<Sentence>,
        claims: &[Claim],
    ) {
        let Some(mut sentences) = self.paragraph(id) else {
            return self.add("", Some(id), new);
        };
        let latest = |sentences: &[Sentence]| {
            let citations = sentences.iter().flat_map(|sentence| &sentence.citations);
            citations
                .filter_map(|citation| self.quote(citation).date)
                .max()
        };
        if latest(&new)
            .zip(latest(&sentences[at..=at]))
            .is_some_and(|(new, old)| dates::is_before(&new, &old))
        {
            let fault = "comes from an older source than the sentence that it would supersede; add it as history, or open a dispute";
            return self
                .faults
                .extend(claims.first().map(|claim| claim.fault(fault)));
        }
        let new: Vec<Sentence> = new
            .into_iter()
            .filter(|sentence| self.locate(sentence).is_none())
            .collect();
        sentences[at].superseded |= !new.is_empty();
        sentences.splice(at + 1..at + 1, new);
        self.set_paragraph(id, sentences);
        self.last = Some(id);
    }

    fn quote(&self, citation: &Citation) -> Quote {
        let shown = self.checks.shown;
        shown
            .number_of(citation)
            .and_then(|number| shown.get(number))
            .cloned()
            .unwrap_or_else(|| Quote::from_page(self.checks.wiki, citation))
    }

    fn with_sides(&self, mut dispute: Block, sides: Vec<Vec<Sentence>>) -> Block {
        if let Some(dispute) = dispute.as_dispute_mut() {
            if let Some(Kind::List(list)) = dispute.blocks.last_mut().map(|block| &mut block.kind) {
                list.items
                    .extend(sides.into_iter().map(|side| vec![Block::paragraph(side)]));
            }
            dispute.name_sides(&|citation| self.quote(citation).origin());
        }
        dispute
    }

    /// Opens a dispute or joins one, and returns the sentence that moved into it.
    pub(super) fn dispute(
        &mut self,
        edit: &Edit,
        mut groups: Vec<Vec<Sentence>>,
        block: Option<usize>,
        aimed: Option<(usize, usize)>,
        may_take: bool,
    ) -> Vec<Sentence> {
        let shares = |one: &[Sentence], other: &[Sentence]| {
            one.iter()
                .flat_map(|sentence| &sentence.citations)
                .any(|citation| other.iter().any(|sentence| sentence.cites(citation)))
        };
        let open = self
            .page
            .blocks
            .iter()
            .zip(&self.ids)
            .position(|(own, id)| {
                own.as_dispute().is_some_and(|dispute| {
                    block == Some(*id)
                        || name_key(&dispute.title.plain()) == name_key(&edit.heading)
                })
            });
        if let Some(at) = open {
            let mut dispute = self.page.blocks[at].clone();
            groups.retain(|group| {
                !dispute
                    .claims()
                    .iter()
                    .any(|claim| group.iter().any(|own| own.shares_evidence(claim)))
            });
            // Only new evidence opens what a person resolved.
            if let Some(callout) = dispute.as_dispute_mut().filter(|_| !groups.is_empty()) {
                callout.kind = "dispute".into();
                self.page.blocks[at] = self.with_sides(dispute, groups);
            }
            return Vec::new();
        }

        let paragraph = aimed.and_then(|(id, at)| {
            Some((
                id,
                at,
                self.paragraph(id)
                    .filter(|sentences| !sentences[at].superseded)?,
            ))
        });
        let proposed = groups.clone();
        if let Some((_, at, sentences)) = &paragraph
            && !groups
                .iter()
                .any(|group| shares(group, &sentences[*at..=*at]))
        {
            groups.insert(0, vec![sentences[*at].clone()]);
        }
        let sources: BTreeSet<&String> = groups
            .iter()
            .flatten()
            .flat_map(|sentence| &sentence.citations)
            .map(|citation| &citation.source)
            .collect();
        if groups.len() < 2 || sources.len() < 2 {
            self.add("", block.or(self.last), proposed.concat());
            return Vec::new();
        }
        let topic = if edit.heading.is_empty() {
            NEUTRAL_QUESTION
        } else {
            &edit.heading
        };
        let dispute = self.with_sides(Block::dispute(topic, Vec::new()), groups);
        let after = aimed
            .map(|(id, _)| id)
            .or(block)
            .or(self.last)
            .and_then(|id| self.position(id));
        self.last = Some(self.insert(after.map_or(self.page.blocks.len(), |at| at + 1), dispute));
        let Some((id, at, mut sentences)) = paragraph.filter(|_| may_take) else {
            return Vec::new();
        };
        let taken = sentences.remove(at);
        self.set_paragraph(id, sentences);
        vec![taken]
    }
}
