//! Shows a person what a source would change, and takes out what they decline.

pub mod decisions;

use std::collections::BTreeSet;

use catena_notes::sentences::gap_after;
use catena_page::citation::Citation;
use catena_page::content::{Content, Sentence};
use catena_page::page::Page;
use catena_store::change::diff;
use catena_store::host::proposal::{ChangeKind, Evidence, PageProposal, Proposal, ProposedChange};
use catena_store::wiki::Wiki;

use crate::select::task::SourceTask;
use crate::write::draft::Draft;
use crate::write::outcome::SourceChanges;

pub fn proposal(wiki: &Wiki, task: &SourceTask, outcome: &SourceChanges) -> Proposal {
    let page = |(number, draft): (usize, &Draft)| {
        let change = |id: usize| {
            let (old, new) = (content(&draft.original, id), content(&draft.page, id));
            let cited = |content: Option<&Content>| {
                content
                    .into_iter()
                    .flat_map(Content::citations)
                    .cloned()
                    .collect::<Vec<_>>()
            };
            let (was, is) = (cited(old), cited(new));
            let mut shown: Vec<&Citation> = is
                .iter()
                .filter(|citation| !was.iter().any(|old| old.is_same(citation)))
                .collect();
            shown.extend(
                was.iter()
                    .filter(|citation| !is.iter().any(|new| new.is_same(citation))),
            );
            let mut seen = BTreeSet::new();
            shown.retain(|citation| seen.insert((&citation.source, citation.id)));
            ProposedChange {
                id: format!("{number}-{id}"),
                section: draft
                    .page
                    .section_of(id)
                    .or_else(|| draft.original.section_of(id)),
                diff: diff::by_words(&words(old), &words(new)),
                evidence: shown
                    .into_iter()
                    .map(|citation| evidence_in(wiki, task, citation))
                    .collect(),
                required: content(&draft.stripped, id) == new,
            }
        };
        let changes: Vec<ProposedChange> = changed_blocks(draft).into_iter().map(change).collect();
        let kind = ChangeKind::of(draft.base.is_some(), !draft.page.blocks.is_empty());
        (!changes.is_empty()).then(|| PageProposal {
            path: draft.path.clone(),
            title: draft.title.clone(),
            kind,
            changes,
        })
    };
    let summary = outcome.source_page.page.own_sentences();
    Proposal {
        source: task.path.clone(),
        title: task.title().into(),
        takeaways: summary.map(Sentence::plain).collect(),
        pages: outcome.drafts.iter().enumerate().filter_map(page).collect(),
        warnings: outcome.warnings.warnings.clone(),
    }
}

/// Puts back what the declined changes replaced. Their passages are then kept out, as if a person had deleted them.
pub fn decline(outcome: &mut SourceChanges, declined: &[String]) {
    for (number, draft) in outcome.drafts.iter_mut().enumerate() {
        for id in changed_blocks(draft)
            .into_iter()
            .filter(|id| declined.contains(&format!("{number}-{id}")))
        {
            let (before, proposed) = (
                content(&draft.stripped, id).cloned(),
                draft.page.block(id).cloned(),
            );
            if before.as_ref() == content(&draft.page, id) {
                continue;
            }
            match (before, proposed) {
                (before, Some(proposed)) => {
                    draft.page.set(id, before);
                    draft.page.decline(&proposed);
                }
                (Some(before), None) => {
                    let earlier = draft
                        .stripped
                        .blocks
                        .iter()
                        .take_while(|block| block.id != id);
                    let position = earlier
                        .filter_map(|block| draft.page.position(block.id))
                        .last()
                        .map_or(0, |at| at + 1);
                    draft.page.insert(position, before);
                }
                (None, None) => {}
            }
            draft.page.remove_empty_sections();
            draft
                .page
                .set_description(&draft.stripped.front.text("description").unwrap_or_default());
            draft.page.describe();
        }
    }
    let (kept, dropped): (Vec<_>, Vec<_>) = outcome
        .drafts
        .drain(..)
        .partition(|draft| draft.base.is_some() || draft.sentence_count() > 0);
    outcome.drafts = kept;
    // What a person turned down does not come in through the overview.
    let removed: BTreeSet<_> = outcome
        .drafts
        .iter()
        .chain(&dropped)
        .flat_map(|draft| draft.page.removed_passages())
        .collect();
    outcome
        .for_overview
        .iter_mut()
        .for_each(|quotes| quotes.retain(|quote| !removed.contains(&quote.citation.id)));
}

fn content(page: &Page, id: usize) -> Option<&Content> {
    page.block(id)?.content.as_ref()
}

/// Paragraphs and disputes that differ from the file's, in the page's order, with those that went at the end.
fn changed_blocks(draft: &Draft) -> Vec<usize> {
    let gone = draft
        .original
        .blocks
        .iter()
        .filter(|block| draft.page.block(block.id).is_none());
    let blocks = draft
        .page
        .blocks
        .iter()
        .chain(gone)
        .filter(|block| !matches!(block.content, None | Some(Content::Heading(_))));
    blocks
        .map(|block| block.id)
        .filter(|id| content(&draft.original, *id) != content(&draft.page, *id))
        .collect()
}

fn words(content: Option<&Content>) -> String {
    let joined = |sentences: &[Sentence]| {
        let mut text = String::new();
        for sentence in sentences {
            text.push_str(if text.is_empty() {
                ""
            } else {
                gap_after(&text)
            });
            text.extend([
                sentence.plain().as_str(),
                if sentence.struck { " (set aside)" } else { "" },
            ]);
        }
        text
    };
    match content {
        Some(Content::Paragraph(sentences)) => joined(sentences),
        Some(Content::Dispute(dispute)) => {
            let sides = dispute
                .sides
                .iter()
                .map(|side| format!("\n{}: {}", side.origin, joined(&side.sentences)));
            format!("Dispute: {}{}", dispute.topic, sides.collect::<String>())
        }
        Some(Content::Listing(listing)) => listing
            .rows
            .iter()
            .map(|row| format!("{} {}\n", row.label, joined(&row.cells.concat())))
            .collect(),
        _ => String::new(),
    }
}

pub fn evidence(wiki: &Wiki, citation: &Citation) -> Evidence {
    let record = wiki.catalog.record_of(&citation.source);
    Evidence {
        source: citation.source.clone(),
        location: citation.link.anchor.clone(),
        title: citation.link.label.clone(),
        date: record.and_then(|record| record.meta.published.clone()),
        quote: citation.quote.clone(),
    }
}

fn evidence_in(wiki: &Wiki, task: &SourceTask, citation: &Citation) -> Evidence {
    let own = task
        .source
        .as_ref()
        .filter(|source| source.path == citation.source);
    let evidence = evidence(wiki, citation);
    Evidence {
        date: own.map_or(evidence.date.clone(), |source| {
            source.meta.published.clone()
        }),
        ..evidence
    }
}
