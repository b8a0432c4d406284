//! The edits for passages that contradict a page: disputes, and statements that a later source supersedes.

use std::collections::BTreeSet;

use catena_notes::dates;
use catena_page::citation::Citation;
use catena_page::content::{Content, Dispute, Sentence, Side};
use catena_page::names::name_key;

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
        let Some(Content::Paragraph(mut sentences)) = self.content(id) else {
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
        sentences[at].struck |= !new.is_empty();
        sentences.splice(at + 1..at + 1, new);
        self.page.set(id, Some(Content::Paragraph(sentences)));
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

    fn side(&self, sentences: Vec<Sentence>) -> Side {
        Side::new(sentences, &|citation| self.quote(citation).origin())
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
            .contents()
            .find_map(|(id, content)| match content {
                Content::Dispute(dispute)
                    if block == Some(id) || name_key(&dispute.topic) == name_key(&edit.heading) =>
                {
                    Some((id, dispute.clone()))
                }
                _ => None,
            });
        if let Some((id, mut dispute)) = open {
            groups.retain(|group| {
                !dispute
                    .sides
                    .iter()
                    .any(|side| shares(group, &side.sentences))
            });
            // Only new evidence opens what a person resolved.
            dispute.resolved &= groups.is_empty();
            dispute
                .sides
                .extend(groups.into_iter().map(|group| self.side(group)));
            self.page.set(id, Some(Content::Dispute(dispute)));
            return Vec::new();
        }

        let paragraph = aimed.and_then(|(id, at)| match self.content(id)? {
            Content::Paragraph(sentences) if !sentences[at].struck => Some((id, at, sentences)),
            _ => None,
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
        let dispute = Dispute {
            topic: topic.into(),
            resolved: false,
            sides: groups.into_iter().map(|group| self.side(group)).collect(),
        };
        let after = aimed
            .map(|(id, _)| id)
            .or(block)
            .or(self.last)
            .and_then(|id| self.page.position(id));
        self.last = Some(self.page.insert(
            after.map_or(self.page.blocks.len(), |at| at + 1),
            Content::Dispute(dispute),
        ));
        let Some((id, at, mut sentences)) = paragraph.filter(|_| may_take) else {
            return Vec::new();
        };
        let taken = sentences.remove(at);
        self.page.set(
            id,
            (!sentences.is_empty()).then_some(Content::Paragraph(sentences)),
        );
        vec![taken]
    }
}
