//! Takes claims out of a tree, and with them the scaffolding that stood only for their sake.

use super::block::{Block, Cell, Kind, List, Table};
use super::callout::{Callout, is_origin};
use super::claim::Claim;
use super::traversal::claims;

/// Keeps the claims that `keep` picks, asked in reading order, and returns those that went. The person's always stay.
///
/// Emptied items, rows, columns, callouts and sections go too, and so does a lead-in to nothing. A dispute with one
/// side left becomes a paragraph, and what a removed claim had superseded stands again.
pub fn retain(blocks: &mut Vec<Block>, keep: &mut dyn FnMut(&Claim) -> bool) -> Vec<Claim> {
    Pruning {
        keep,
        restores: true,
        spares_person: true,
        gone: Vec::new(),
    }
    .run(blocks)
}

/// Takes out the claims that `stays` does not pick, which all stand elsewhere too. So what they superseded stays struck.
pub(crate) fn drop_copies(blocks: &mut Vec<Block>, stays: Vec<bool>) {
    let mut verdicts = stays.into_iter();
    Pruning {
        keep: &mut |_| verdicts.next().unwrap_or(true),
        restores: false,
        spares_person: true,
        gone: Vec::new(),
    }
    .run(blocks);
}

pub(crate) struct Pruning<'a> {
    pub keep: &'a mut dyn FnMut(&Claim) -> bool,
    /// Whether a struck claim stands again when the claim after it goes.
    pub restores: bool,
    pub spares_person: bool,
    pub gone: Vec<Claim>,
}

impl Pruning<'_> {
    pub fn run(mut self, blocks: &mut Vec<Block>) -> Vec<Claim> {
        self.blocks(blocks);
        if !self.gone.is_empty() {
            remove_empty_sections(blocks);
        }
        self.gone
    }

    fn goes(&mut self, claim: &Claim) -> bool {
        let is_kept = (self.keep)(claim)
            || claim.text.is_empty()
            || (self.spares_person && claim.is_persons());
        if !is_kept {
            self.gone.push(claim.clone());
        }
        !is_kept
    }

    fn blocks(&mut self, blocks: &mut Vec<Block>) {
        for block in std::mem::take(blocks) {
            let left = self.block(block);
            if left.is_empty() {
                drop_lead_in(blocks);
            }
            blocks.extend(left);
        }
    }

    /// What is left of a block: itself, nothing, or the blocks that it held.
    fn block(&mut self, mut block: Block) -> Vec<Block> {
        let gone_before = self.gone.len();
        let is_left = match &mut block.kind {
            Kind::Heading { text: claim, .. } | Kind::Excerpt(claim) => !self.goes(claim),
            Kind::Paragraph(claims) => {
                self.sentences(claims);
                !claims.is_empty()
            }
            Kind::List(list) => self.list(list),
            Kind::Table(table) => self.table(table),
            Kind::Callout(callout) => {
                if self.goes(&callout.title) {
                    callout.title = Claim::default();
                }
                self.blocks(&mut callout.blocks);
                if self.gone.len() > gone_before
                    && let Some(rest) = dissolved(callout)
                {
                    return rest;
                }
                true
            }
            Kind::Diagram | Kind::Other(_) => true,
        };
        if is_left { vec![block] } else { Vec::new() }
    }

    fn sentences(&mut self, claims: &mut Vec<Claim>) {
        let mut follows_kept = false;
        for claim in std::mem::take(claims) {
            if !self.goes(&claim) {
                follows_kept = true;
                claims.push(claim);
                continue;
            }
            // What it superseded stands again, unless something newer still follows.
            if let Some(before) = claims.last_mut()
                && self.restores
                && follows_kept
                && !claim.superseded
                && !before.is_persons()
            {
                before.superseded = false;
            }
            follows_kept &= claim.superseded;
        }
    }

    fn list(&mut self, list: &mut List) -> bool {
        for mut item in std::mem::take(&mut list.items) {
            let (gone_before, had_content) = (self.gone.len(), has_content(&item));
            self.blocks(&mut item);
            if self.gone.len() == gone_before {
                list.items.push(item);
            } else if let [
                Block {
                    kind: Kind::List(children),
                    ..
                },
            ] = &mut item[..]
                && !children.items.iter().flatten().any(Block::has_persons_text)
            {
                list.items.append(&mut children.items);
            } else if !item.is_empty() && (has_content(&item) || !had_content) {
                list.items.push(item);
            }
        }
        !list.items.is_empty()
    }

    fn table(&mut self, table: &mut Table) -> bool {
        let gone_before = self.gone.len();
        table
            .header
            .iter_mut()
            .for_each(|cell| self.sentences(cell));
        for mut row in std::mem::take(&mut table.rows) {
            let (gone_before, had_label) = (
                self.gone.len(),
                row.first().is_some_and(|label| !label.is_empty()),
            );
            row.iter_mut().for_each(|cell| self.sentences(cell));
            if self.gone.len() > gone_before && had_label && row[0].is_empty() {
                // Without their row's label the other cells mean nothing.
                for cell in &mut row {
                    self.gone
                        .extend(cell.extract_if(.., |claim| !claim.is_persons()));
                }
            }
            if self.gone.len() == gone_before || row.iter().flatten().any(Claim::is_content) {
                table.rows.push(row);
            }
        }
        if self.gone.len() == gone_before {
            return true;
        }
        for column in (1..table.header.len()).rev() {
            let is_empty = |cell: &Cell| !cell.iter().any(Claim::is_content);
            if is_empty(&table.header[column])
                && table
                    .rows
                    .iter()
                    .filter_map(|row| row.get(column))
                    .all(is_empty)
            {
                remove_column(table, column);
            }
        }
        !table.rows.is_empty() || table.header.iter().flatten().any(Claim::is_persons)
    }
}

fn remove_column(table: &mut Table, column: usize) {
    for row in table
        .rows
        .iter_mut()
        .chain([&mut table.header])
        .filter(|row| column < row.len())
    {
        row.remove(column);
    }
    if column < table.rules.len() {
        table.rules.remove(column);
    }
}

fn has_content(blocks: &[Block]) -> bool {
    blocks.iter().any(Block::has_persons_text)
        || claims(blocks).iter().any(|claim| claim.is_cited())
}

/// What takes the place of a callout that has lost claims; `None` if it stays.
fn dissolved(callout: &mut Callout) -> Option<Vec<Block>> {
    let is_theirs =
        callout.title.is_persons() || callout.blocks.iter().any(Block::has_persons_text);
    if !is_theirs && claims(&callout.blocks).is_empty() {
        return Some(Vec::new());
    }
    if !callout.is_dispute() {
        return None;
    }
    let sides = callout.sides();
    let side_count = sides.len();
    // The side that the person chose is gone, so the question is open again.
    if sides
        .iter()
        .flatten()
        .all(|claim| claim.superseded && !claim.is_persons())
    {
        callout.reopen();
    }
    if side_count > 1 || is_theirs {
        return None;
    }
    let mut rest = Vec::new();
    for block in std::mem::take(&mut callout.blocks) {
        match block.kind {
            Kind::List(list) => rest.extend(list.items.into_iter().flatten()),
            _ => rest.push(block),
        }
    }
    for block in &mut rest {
        if let Kind::Paragraph(claims) = &mut block.kind {
            claims.retain(|claim| !is_origin(claim));
        }
    }
    Some(rest)
}

/// Removes an uncited "The steps are:" from the end of the blocks.
fn drop_lead_in(blocks: &mut Vec<Block>) {
    let Some(Block {
        kind: Kind::Paragraph(claims),
        ..
    }) = blocks.last_mut()
    else {
        return;
    };
    claims.pop_if(|last| !last.is_content() && last.plain().ends_with([':', '：']));
    if claims.is_empty() {
        blocks.pop();
    }
}

/// Removes the compiler's headings that have nothing under them.
pub fn remove_empty_sections(blocks: &mut Vec<Block>) {
    for at in (0..blocks.len()).rev() {
        let Kind::Heading { level, text } = &blocks[at].kind else {
            continue;
        };
        let ends_section = |next: &Block| next.heading_level().is_some_and(|next| next <= *level);
        if !text.is_persons() && blocks.get(at + 1).is_none_or(ends_section) {
            blocks.remove(at);
        }
    }
}
