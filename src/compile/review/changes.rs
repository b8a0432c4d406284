//! Groups what a compile did to its pages into choices. Blocks that hand a claim or a quote to one another are one
//! choice, so that declining it can neither lose a fact nor say one twice.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;
use catena_page::{Basis, Block, Claim, Page};

/// A page on its way through a compile.
pub struct PageEdit<'a> {
    /// As it is in the vault.
    pub original: &'a Page,
    /// Without what lost its source. Nobody can decline that part.
    pub stripped: &'a Page,
    pub proposed: &'a Page,
}

/// What one choice does to one page. The blocks are indexes into the three states of a [`PageEdit`].
#[derive(Debug, Default)]
pub struct Change {
    pub page: usize,
    /// The same for the changes of one choice.
    pub group: usize,
    /// The blocks of the vault's page that it replaces.
    pub original: Vec<usize>,
    /// The blocks that come back if it is declined.
    pub stripped: Vec<usize>,
    /// The blocks that the page has afterwards.
    pub proposed: Vec<usize>,
    /// Those of `proposed` that go if it is declined.
    pub written: Vec<usize>,
}

impl Change {
    /// Unique within a proposal.
    pub fn id(&self) -> String {
        format!("{}-{}", self.page, self.group)
    }

    /// Whether it only takes out what lost its source.
    pub fn is_required(&self) -> bool {
        self.stripped.is_empty() && self.written.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Original,
    Stripped,
    Proposed { is_written: bool },
}

/// What ties blocks together. `None` for a page stands for every page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Passage(Option<usize>, PassageId),
    Words(Option<usize>, String),
}

/// The changes of each page in turn, in the page's order, with pure removals last.
pub fn changes(edits: &[PageEdit]) -> Vec<Change> {
    let mut blocks: Vec<(usize, State, usize, &Block)> = Vec::new();
    let mut leaving = BTreeSet::new();
    for (page, edit) in edits.iter().enumerate() {
        let written = lacking(edit.proposed, edit.stripped);
        for at in lacking(edit.proposed, edit.original) {
            let state = State::Proposed {
                is_written: written.contains(&at),
            };
            blocks.push((page, state, at, &edit.proposed.blocks[at]));
        }
        for (state, old) in [
            (State::Original, edit.original),
            (State::Stripped, edit.stripped),
        ] {
            blocks.extend(
                lacking(old, edit.proposed)
                    .into_iter()
                    .map(|at| (page, state, at, &old.blocks[at])),
            );
        }
        leaving.extend(&edit.stripped.passages() - &edit.proposed.passages());
    }

    let mut groups: Vec<usize> = (0..blocks.len()).collect();
    let mut holders: BTreeMap<Tie, usize> = BTreeMap::new();
    for (index, (page, state, _, block)) in blocks.iter().enumerate() {
        for tie in ties(*page, *state, block, &leaving) {
            let (one, other) = (groups[index], groups[*holders.entry(tie).or_insert(index)]);
            if one != other {
                groups
                    .iter_mut()
                    .filter(|group| **group == one.max(other))
                    .for_each(|group| *group = one.min(other));
            }
        }
    }

    let mut changes: BTreeMap<(usize, usize), Change> = BTreeMap::new();
    for ((page, state, at, _), group) in blocks.into_iter().zip(groups) {
        let change = changes.entry((page, group)).or_insert_with(|| Change {
            page,
            group,
            ..Change::default()
        });
        match state {
            State::Original => change.original.push(at),
            State::Stripped => change.stripped.push(at),
            State::Proposed { is_written } => {
                change.proposed.push(at);
                change.written.extend(is_written.then_some(at));
            }
        }
    }
    changes.into_values().collect()
}

/// `leaving` are the passages that some page stops citing: their facts may have moved to another.
fn ties(page: usize, state: State, block: &Block, leaving: &BTreeSet<PassageId>) -> Vec<Tie> {
    let mut ties = Vec::new();
    for claim in block
        .claims()
        .into_iter()
        .filter(|claim| claim.is_cited() || claim.is_persons())
    {
        ties.push(Tie::Words(Some(page), claim.plain()));
        if state == (State::Proposed { is_written: true }) && claim.is_cited() {
            let cited: String = claim
                .citations
                .iter()
                .map(|citation| citation.id.as_str())
                .collect();
            ties.push(Tie::Words(None, claim.plain() + &cited));
        }
        // An inference shares its premises with half of the page, and carries none of their facts.
        if claim.basis == Basis::Stated {
            ties.extend(
                claim
                    .passages()
                    .map(|id| Tie::Passage((!leaving.contains(&id)).then_some(page), id)),
            );
        }
    }
    // A block of labels is tied to its own earlier state.
    ties.push(Tie::Words(Some(page), block.digest().to_string()));
    ties
}

/// The blocks of `page`, other than headings, that `other` lacks. A block that only moved is no change.
fn lacking(page: &Page, other: &Page) -> Vec<usize> {
    let mut others: Vec<u64> = other.blocks.iter().map(Block::digest).collect();
    let is_lacking = |at: &usize| {
        let digest = page.blocks[*at].digest();
        let found = others
            .iter()
            .position(|other| *other == digest)
            .map(|found| others.swap_remove(found));
        found.is_none() && page.blocks[*at].heading_level().is_none()
    };
    page.all().filter(is_lacking).collect()
}

/// Takes declined changes out of a page, which are all of its changes if `is_whole`. Returns the new claims that went,
/// each with only the quotes that are not `known`: those are what the person turned down.
pub fn revert(
    page: &mut Page,
    stripped: &Page,
    declined: &[&Change],
    is_whole: bool,
    known: &BTreeSet<PassageId>,
) -> Vec<Claim> {
    let written: BTreeSet<usize> = declined
        .iter()
        .flat_map(|change| change.written.clone())
        .collect();
    let mut refused: Vec<Claim> = Vec::new();
    for claim in written
        .iter()
        .flat_map(|at| page.blocks[*at].claims())
        .filter(|claim| !claim.is_persons())
    {
        let mut claim = claim.clone();
        if claim.basis == Basis::Stated {
            claim
                .citations
                .retain(|citation| citation.passages().any(|id| !known.contains(&id)));
            claim
                .citations
                .iter_mut()
                .for_each(|citation| citation.parts.retain(|id| !known.contains(id)));
        }
        if claim.is_cited()
            && !stripped
                .own_claims()
                .any(|old| old.text == claim.text && old.basis == Basis::Inferred)
        {
            refused.push(claim);
        }
    }
    if is_whole {
        page.blocks.clone_from(&stripped.blocks);
        let keys = BTreeSet::from_iter(
            page.front
                .keys()
                .chain(stripped.front.keys())
                .map(String::from),
        );
        for key in keys {
            if page.front.exact(&key) != stripped.front.exact(&key) {
                page.copy_property(&key, stripped);
            }
        }
        return refused;
    }
    for at in written.into_iter().rev() {
        page.blocks.remove(at);
    }
    for at in declined
        .iter()
        .flat_map(|change| change.stripped.clone())
        .collect::<BTreeSet<usize>>()
    {
        let block = stripped.blocks[at].clone();
        match at.checked_sub(1).map(|before| {
            page.blocks
                .iter()
                .position(|own| *own == stripped.blocks[before])
        }) {
            None => page.blocks.insert(0, block),
            Some(Some(before)) => page.blocks.insert(before + 1, block),
            Some(None) => {
                page.append(&stripped.section_of(at).unwrap_or_default(), &[], block);
            }
        }
    }
    page.remove_empty_sections();
    refused
}
