//! Puts what is fixed back into a writer's blocks: each thing once, where its placeholder stands or else beside the claim
//! that it stood beside.

use std::collections::BTreeSet;

use super::placeholders::{Content, FixedKind, Masked};
use crate::body::block::{Block, Kind};
use crate::body::claim::Claim;
use crate::body::marks::ends_in_block_id;
use crate::body::traversal::{Placed, Role, claims, placed};

/// Returns how many placeholders the writer was shown and left out.
pub(super) fn restore(blocks: &mut Vec<Block>, masked: &Masked) -> usize {
    let mut seen = BTreeSet::new();
    keep_valid(blocks, masked, &mut seen, true);
    let old = placed(&masked.blocks);
    let (mut forgotten, mut trailing) = (0, Vec::new());
    for (index, at) in old.iter().enumerate() {
        let Some(id) = at.claim.placeholder_id().filter(|id| !seen.contains(*id)) else {
            continue;
        };
        let Some(fixed) = masked.fixed.get(id) else {
            continue;
        };
        forgotten += usize::from(fixed.kind == FixedKind::Shown);
        match (&fixed.content, fixed.kind) {
            (_, FixedKind::Trailing) => trailing.push(Block::paragraph(vec![at.claim.clone()])),
            (Content::Claim(_), kind) if put_in_paragraph(blocks, &old, index, kind) => {}
            (content, _) => put_after_block(blocks, &old, index, content),
        }
    }
    blocks.extend(trailing);
    expand(blocks, masked);
    forgotten
}

/// Drops the placeholders that are repeated, unknown, or in a place that would change what they stand for.
fn keep_valid(blocks: &mut Vec<Block>, masked: &Masked, seen: &mut BTreeSet<String>, is_top: bool) {
    for block in blocks.iter_mut() {
        if let Kind::Paragraph(claims) = &mut block.kind {
            claims.retain(|claim| {
                let Some(id) = claim.placeholder_id() else {
                    return !claim.is_persons();
                };
                let fits = masked.fixed.get(id).is_some_and(|fixed| {
                    fixed.kind == FixedKind::Shown
                        && (is_top
                            || !matches!(
                                fixed.content,
                                Content::Block {
                                    is_top_level: true,
                                    ..
                                }
                            ))
                });
                fits && seen.insert(id.into())
            });
        }
        block
            .children_mut()
            .iter_mut()
            .for_each(|children| keep_valid(children, masked, seen, false));
        if let Kind::List(list) = &mut block.kind {
            list.items.retain(|item| !item.is_empty());
        }
    }
    blocks.retain(|block| match &block.kind {
        Kind::Paragraph(claims) => !claims.is_empty(),
        Kind::List(list) => !list.items.is_empty(),
        Kind::Callout(callout) => !callout.blocks.is_empty(),
        _ => true,
    });
}

/// The position among the new claims of the one that took an old claim's place.
fn successor(new: &[&Claim], old: &Claim) -> Option<usize> {
    if old.text.is_empty() {
        return None;
    }
    let words = old.plain();
    let is_same = |claim: &&Claim| claim.plain() == words;
    let same = new
        .iter()
        .position(|claim| claim.shares_evidence(old) && is_same(claim));
    same.or_else(|| new.iter().position(is_same))
        .or_else(|| new.iter().position(|claim| claim.shares_evidence(old)))
}

/// Puts a claim's placeholder beside a claim of the block that it stood in, if one of those has a successor.
fn put_in_paragraph(blocks: &mut [Block], old: &[Placed], index: usize, kind: FixedKind) -> bool {
    let at = &old[index];
    let is_beside = |other: &&Placed| other.block == at.block;
    let new = claims(blocks);
    let before = old[..index]
        .iter()
        .rev()
        .take_while(is_beside)
        .map(|other| (other, true));
    let after = old[index + 1..]
        .iter()
        .take_while(is_beside)
        .map(|other| (other, false));
    let found = before.chain(after).find_map(|(other, follows)| {
        Some((
            successor(&new, other.claim)?,
            follows,
            other.container == at.container,
        ))
    });
    let Some((position, follows, shares_paragraph)) = found else {
        return false;
    };
    let is_item = at.role == Role::Item && !shares_paragraph;
    let insertion = Insertion {
        claim: at.claim,
        follows,
        is_item,
        is_last: kind == FixedKind::Attached,
    };
    insertion.make(blocks, &mut { position }) == Some(true)
}

struct Insertion<'a> {
    claim: &'a Claim,
    /// It goes after its neighbour, and not before it.
    follows: bool,
    /// It was a list item of its own.
    is_item: bool,
    /// It is a block id, which ends its paragraph.
    is_last: bool,
}

impl Insertion<'_> {
    /// Finds the neighbour, `skip` claims on. `None` if it is further on, and `false` if nothing can stand beside it.
    fn make(&self, blocks: &mut [Block], skip: &mut usize) -> Option<bool> {
        for block in blocks {
            let count = block.claims().len();
            if *skip >= count {
                *skip -= count;
                continue;
            }
            return match &mut block.kind {
                Kind::Paragraph(_) if self.is_item => Some(false),
                Kind::Paragraph(claims) => {
                    let is_free = claims.last().is_some_and(|last| !last.is_persons());
                    let at = if self.is_last && is_free {
                        claims.len()
                    } else {
                        *skip + usize::from(self.follows)
                    };
                    claims.insert(at, self.claim.clone());
                    Some(true)
                }
                Kind::List(list) => {
                    let (at, is_made) = list
                        .items
                        .iter_mut()
                        .enumerate()
                        .find_map(|(at, item)| Some((at, self.make(item, skip)?)))?;
                    if !is_made {
                        let item = vec![Block::paragraph(vec![self.claim.clone()])];
                        list.items.insert(at + usize::from(self.follows), item);
                    }
                    Some(true)
                }
                Kind::Callout(callout) if *skip > 0 && !callout.is_dispute() => {
                    *skip -= 1;
                    self.make(&mut callout.blocks, skip)
                }
                _ => Some(false),
            };
        }
        None
    }
}

/// Puts a placeholder, as a block of its own, after the block that holds the nearest claim above it.
fn put_after_block(blocks: &mut Vec<Block>, old: &[Placed], index: usize, content: &Content) {
    let new = placed(blocks);
    let new_claims: Vec<&Claim> = new.iter().map(|at| at.claim).collect();
    let block_of = |other: &Placed| Some(new[successor(&new_claims, other.claim)?].block);
    let after_previous = || {
        old[..index]
            .iter()
            .rev()
            .find_map(block_of)
            .map(|at| at + 1)
    };
    // A heading belongs to what follows it.
    let position = match content {
        Content::Block { block, .. } if block.heading_level().is_some_and(|level| level > 1) => old
            .get(index + 1)
            .and_then(block_of)
            .or_else(after_previous),
        _ => after_previous(),
    };
    let placeholder = vec![old[index].claim.clone()];
    let is_item = old[index].role == Role::Item && matches!(content, Content::Claim(_));
    let block = if is_item {
        Block::list(vec![placeholder])
    } else {
        Block::paragraph(placeholder)
    };
    blocks.insert(position.unwrap_or(0), block);
}

/// Replaces each placeholder by what it stands for.
fn expand(blocks: &mut Vec<Block>, masked: &Masked) {
    for mut block in std::mem::take(blocks) {
        let Kind::Paragraph(claims) = block.kind else {
            block
                .children_mut()
                .iter_mut()
                .for_each(|children| expand(children, masked));
            blocks.push(block);
            continue;
        };
        let mut paragraph: Vec<Claim> = Vec::new();
        let end = |paragraph: &mut Vec<Claim>, blocks: &mut Vec<Block>| {
            if !paragraph.is_empty() {
                blocks.push(Block::paragraph(std::mem::take(paragraph)));
            }
        };
        for claim in claims {
            match claim
                .placeholder_id()
                .and_then(|id| masked.fixed.get(id))
                .map(|fixed| &fixed.content)
            {
                None => paragraph.push(claim),
                Some(Content::Claim(fixed)) => {
                    paragraph.push(fixed.clone());
                    if ends_in_block_id(&fixed.text) {
                        end(&mut paragraph, blocks);
                    }
                }
                Some(Content::Block { block, .. }) => {
                    end(&mut paragraph, blocks);
                    blocks.push(block.clone());
                }
            }
        }
        end(&mut paragraph, blocks);
    }
}
