//! What a writer may move and never change. It sees each such thing as a placeholder, and the core puts it back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_notes::hash::{PassageId, short_hash};

use crate::body::block::{Block, Kind, is_ledger};
use crate::body::claim::Claim;
use crate::body::marks::ends_in_block_id;
use crate::page::Page;

/// A range of a page's blocks, with a placeholder for each thing that is fixed.
#[derive(Default)]
pub(super) struct Masked {
    pub blocks: Vec<Block>,
    /// By the placeholder's id.
    pub fixed: BTreeMap<String, Fixed>,
}

pub(super) struct Fixed {
    pub content: Content,
    pub kind: FixedKind,
}

pub(super) enum Content {
    Claim(Claim),
    Block { block: Block, is_top_level: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FixedKind {
    /// The writer sees it and says where it goes.
    Shown,
    /// It stays with its neighbour: a block id, or the page's title.
    Attached,
    /// It stays at the end: a definition, or a source page's ledger.
    Trailing,
}

impl Content {
    pub fn claims(&self) -> Vec<&Claim> {
        match self {
            Self::Claim(claim) => vec![claim],
            Self::Block { block, .. } => block.claims(),
        }
    }
}

impl Page {
    /// The claims in these blocks that a writer is shown as placeholders.
    pub fn fixed_claims(&self, range: Range<usize>) -> Vec<Claim> {
        let masked = self.masked(range);
        masked
            .fixed
            .values()
            .flat_map(|fixed| fixed.content.claims())
            .cloned()
            .collect()
    }

    pub(super) fn masked(&self, range: Range<usize>) -> Masked {
        let mut masking = Masking {
            removed: self.passages_of_removed_claims(),
            ..Masking::default()
        };
        let mut blocks = Vec::new();
        // Ids count equal texts from the top of the page, so the blocks before the range are visited too.
        for (at, block) in self.blocks[..range.end].iter().enumerate() {
            if at == range.start {
                masking.fixed.clear();
            }
            let heads_ledger = block.heading_level().is_some()
                && self.blocks.get(at + 1).is_some_and(Block::is_ledger);
            let masked = match block.heading_level() {
                Some(1) if at == 0 => masking.fix_block(block, true, FixedKind::Attached),
                _ if heads_ledger => masking.fix_block(block, true, FixedKind::Trailing),
                _ => masking.block(block, true),
            };
            if range.contains(&at) {
                blocks.push(masked);
            }
        }
        Masked {
            fixed: if range.is_empty() {
                BTreeMap::new()
            } else {
                masking.fixed
            },
            blocks,
        }
    }
}

#[derive(Default)]
struct Masking {
    removed: BTreeSet<PassageId>,
    fixed: BTreeMap<String, Fixed>,
    ids: BTreeSet<String>,
}

impl Masking {
    fn block(&mut self, block: &Block, is_top_level: bool) -> Block {
        if self.is_fixed_block(block, is_top_level) {
            let kind = match &block.kind {
                Kind::Other(text) if is_ledger(text) || is_definition(text) => FixedKind::Trailing,
                Kind::Paragraph(claims) if claims.iter().all(is_block_id) => FixedKind::Attached,
                _ => FixedKind::Shown,
            };
            return self.fix_block(block, is_top_level, kind);
        }
        let mut masked = Block::new(block.kind.clone());
        if let Kind::Paragraph(claims) = &mut masked.kind {
            for claim in claims {
                if self.is_fixed_claim(claim) {
                    let kind = if is_block_id(claim) {
                        FixedKind::Attached
                    } else {
                        FixedKind::Shown
                    };
                    let name = claim.text.clone();
                    *claim = self.fix(
                        &name,
                        Fixed {
                            content: Content::Claim(claim.clone()),
                            kind,
                        },
                    );
                }
            }
        }
        for child in masked.children_mut().iter_mut().flatten() {
            *child = self.block(child, false);
        }
        masked
    }

    /// The person's claims are fixed, and so is one that shares a passage with a claim that they removed: written
    /// afresh from that passage, it could bring back what they took out.
    fn is_fixed_claim(&self, claim: &Claim) -> bool {
        claim.is_persons()
            || claim
                .passages()
                .any(|passage| self.removed.contains(&passage))
    }

    fn is_fixed_block(&self, block: &Block, is_top_level: bool) -> bool {
        let has_fixed_claim = || {
            block
                .claims()
                .iter()
                .any(|claim| self.is_fixed_claim(claim))
        };
        match &block.kind {
            Kind::Paragraph(_) | Kind::List(_) => is_top_level && block.is_persons(),
            Kind::Heading { .. } | Kind::Excerpt(_) => has_fixed_claim(),
            // A cell means nothing outside its table, and alignment is the person's doing.
            Kind::Table(table) => !table.rules.is_empty() || has_fixed_claim(),
            Kind::Callout(callout) if callout.is_dispute() => {
                callout.is_resolved() || block.has_persons_text() || has_fixed_claim()
            }
            Kind::Callout(callout) => callout.title.is_persons() || block.is_persons(),
            Kind::Diagram => false,
            Kind::Other(_) => true,
        }
    }

    fn fix_block(&mut self, block: &Block, is_top_level: bool, kind: FixedKind) -> Block {
        let content = Content::Block {
            block: block.clone(),
            is_top_level,
        };
        Block::paragraph(vec![
            self.fix(&block.digest().to_string(), Fixed { content, kind }),
        ])
    }

    fn fix(&mut self, name: &str, fixed: Fixed) -> Claim {
        let mut id = short_hash(name);
        while !self.ids.insert(id.clone()) {
            id = short_hash(&id);
        }
        let placeholder = Claim::placeholder(&id);
        self.fixed.insert(id, fixed);
        placeholder
    }
}

/// Whether it defines a footnote or a link's reference.
fn is_definition(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
        .is_some_and(|(_, rest)| rest.starts_with(':'))
}

fn is_block_id(claim: &Claim) -> bool {
    claim.is_persons() && ends_in_block_id(&claim.text) && !claim.text.contains(char::is_whitespace)
}
