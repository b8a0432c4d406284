//! Shows a person what a source would change, and takes out what they decline.

mod changes;
pub mod decisions;

use std::collections::BTreeSet;

use catena_page::Claim;
use catena_page::citation::Citation;
use catena_page::{Basis, Block, retain};

use catena_store::change::diff;
use catena_store::host::proposal::{ChangeKind, Evidence, PageProposal, ProposedChange};
use catena_store::wiki::Wiki;

use self::changes::{Change, PageEdit};
pub use crate::select::status::evidence;
use crate::select::task::SourceTask;
use crate::write::draft::Draft;

/// What a person is shown of each draft that has a change.
pub fn page_proposals(
    drafts: &[Draft],
    evidence: &dyn Fn(&Citation) -> Evidence,
) -> Vec<PageProposal> {
    let changes = changes_of(drafts);
    let page = |changes: &[Change]| {
        let draft = &drafts[changes[0].page];
        PageProposal {
            path: draft.path.clone(),
            title: draft.title.clone(),
            kind: ChangeKind::of(draft.base.is_some(), !draft.page.blocks.is_empty()),
            changes: changes
                .iter()
                .map(|change| proposed(draft, change, evidence))
                .collect(),
        }
    };
    changes
        .chunk_by(|one, other| one.page == other.page)
        .map(page)
        .collect()
}

fn changes_of(drafts: &[Draft]) -> Vec<Change> {
    let edits = drafts.iter().map(|draft| PageEdit {
        original: &draft.original,
        stripped: &draft.stripped,
        proposed: &draft.page,
    });
    changes::changes(&edits.collect::<Vec<_>>())
}

fn proposed(
    draft: &Draft,
    change: &Change,
    evidence: &dyn Fn(&Citation) -> Evidence,
) -> ProposedChange {
    let old: Vec<&Block> = change
        .original
        .iter()
        .map(|at| &draft.original.blocks[*at])
        .collect();
    let new: Vec<&Block> = change
        .proposed
        .iter()
        .map(|at| &draft.page.blocks[*at])
        .collect();
    let mut shown: Vec<&Citation> = Vec::new();
    for (blocks, others) in [(&new, &old), (&old, &new)] {
        for citation in blocks.iter().flat_map(|block| block.citations()) {
            let mut known = others
                .iter()
                .flat_map(|block| block.citations())
                .chain(shown.iter().copied());
            if !known.any(|other| other.is_same(citation)) {
                drop(known);
                shown.push(citation);
            }
        }
    }
    let words = |blocks: &[&Block]| {
        blocks
            .iter()
            .map(|block| block.plain())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let section = match (change.proposed.first(), change.original.first()) {
        (Some(at), _) => draft.page.section_of(*at),
        (None, at) => at.and_then(|at| draft.original.section_of(*at)),
    };
    ProposedChange {
        id: change.id(),
        group: change.group.to_string(),
        section,
        diff: diff::by_words(&words(&old), &words(&new)),
        evidence: shown.into_iter().map(evidence).collect(),
        required: change.is_required(),
    }
}

/// Puts back what the changes with these ids replaced, and all that is one choice with them. A new page that is left
/// empty goes. Returns the claims that were turned down: give them to [`keep_off`] for each source's page.
pub fn decline_in(drafts: &mut Vec<Draft>, declined: &[String]) -> Vec<Claim> {
    let changes = changes_of(drafts);
    let groups: BTreeSet<usize> = changes
        .iter()
        .filter(|change| declined.contains(&change.id()))
        .map(|change| change.group)
        .collect();
    // A fact that was only to move to another page is not turned down by staying where it is.
    let leaving = |draft: &Draft| &draft.original.passages() - &draft.page.passages();
    let moving: BTreeSet<_> = drafts.iter().flat_map(leaving).collect();
    let mut refused = Vec::new();
    for of_page in changes.chunk_by(|one, other| one.page == other.page) {
        let choices = of_page.iter().filter(|change| !change.is_required());
        let (reverted, kept): (Vec<&Change>, Vec<&Change>) =
            choices.partition(|change| groups.contains(&change.group));
        if reverted.is_empty() {
            continue;
        }
        let draft = &mut drafts[of_page[0].page];
        let known = &draft.original.passages() | &moving;
        let claims = changes::revert(
            &mut draft.page,
            &draft.stripped,
            &reverted,
            kept.is_empty(),
            &known,
        );
        draft.page.decline(&claims);
        draft.page.strip_properties(&|citation| {
            claims
                .iter()
                .any(|claim| claim.basis == Basis::Stated && claim.cites(citation))
        });
        draft
            .page
            .set_description(&draft.stripped.front.text("description").unwrap_or_default());
        draft.page.describe();
        // To decline a comparison says nothing against what its subjects' pages state.
        if !draft.is_derived() {
            refused.extend(
                claims
                    .into_iter()
                    .filter(|claim| claim.basis == Basis::Stated),
            );
        }
    }
    for draft in drafts.iter_mut().filter(|draft| draft.is_derived()) {
        drop_refused(draft, &refused);
    }
    drafts.retain(|draft| draft.base.is_some() || draft.claim_count() > 0);
    refused
}

/// Keeps declined claims off a source's page, which is not shown as a change, and on its record: the page that they
/// were meant for may never be made.
pub fn keep_off(source_page: &mut Draft, refused: &[Claim]) {
    if drop_refused(source_page, refused) {
        source_page.page.set_description(
            &source_page
                .stripped
                .front
                .text("description")
                .unwrap_or_default(),
        );
    }
    source_page.page.decline(refused);
}

/// Takes out a draft's new claims that repeat declined ones, and says whether there were any.
fn drop_refused(draft: &mut Draft, refused: &[Claim]) -> bool {
    let old = draft.stripped.claims();
    let is_refused = |claim: &Claim| {
        !old.contains(&claim) && refused.iter().any(|other| other.shares_evidence(claim))
    };
    !retain(&mut draft.page.blocks, &mut |claim| !is_refused(claim)).is_empty()
}

/// Like [`evidence`], where the task's source may have no record yet.
pub fn evidence_in(wiki: &Wiki, task: &SourceTask, citation: &Citation) -> Evidence {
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
