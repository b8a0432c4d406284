//! The blocks of a model's reply.

use catena_notes::sentences::has_word;

use super::sentences::Part;
use super::{ProblemKind, ReplyParser};
use crate::body::block::{Block, Cell, Kind, List, Table};
use crate::body::callout::{CHART, Callout, DISPUTE, RESOLVED};
use crate::body::claim::Claim;
use crate::body::excerpt::CAPTION;
use crate::body::inert::{markdown_of, math_for_cells};
use crate::body::outline::{CalloutHead, Node, NodeKind, outline};
use crate::body::runs::{Run, RunKind, Style, runs};
use crate::body::traversal::{claims, claims_mut};

/// The callouts that Obsidian itself draws. A plugin may claim any other.
const CALLOUTS: &str =
    "note info tip important warning caution question summary abstract example quote";

impl ReplyParser<'_> {
    pub(super) fn top_level(&mut self, text: &str) -> Vec<Block> {
        let nodes = outline(text);
        // A page's title is its file name.
        let has_title = nodes
            .first()
            .is_some_and(|first| first.kind == NodeKind::Heading(1));
        self.blocks(&nodes[usize::from(has_title)..], text, false)
    }

    fn blocks(&mut self, nodes: &[Node], text: &str, is_nested: bool) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let mut follows_copy = false;
        for node in nodes {
            let inline = || node.inline(text, is_nested);
            let is_caption = follows_copy && node.is_prose() && inline().starts_with(CAPTION);
            follows_copy = !node.is_prose()
                || ["$$", "![", "{{excerpt"]
                    .iter()
                    .any(|start| inline().starts_with(start));
            match &node.kind {
                // The core writes an excerpt's caption. Below a table that was typed out, it cites the cells.
                _ if is_caption => self.cite_table(blocks.last_mut(), &inline()),
                NodeKind::Paragraph | NodeKind::Text => blocks.extend(self.paragraph(&inline())),
                NodeKind::Heading(level) => {
                    blocks.extend(self.heading(*level, &inline(), is_nested))
                }
                NodeKind::List(start) => {
                    let items = node
                        .children
                        .iter()
                        .map(|item| self.blocks(&item.children, text, true));
                    let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
                    if !items.is_empty() {
                        blocks.push(Block::new(Kind::List(List::new(
                            start.map(|start| start.min(9999)),
                            items,
                        ))));
                    }
                }
                NodeKind::Table(_) => blocks.extend(self.table(node, text)),
                NodeKind::Quote => blocks.extend(self.callout(node, text)),
                NodeKind::Fence(code) => blocks.extend(self.code(code)),
                NodeKind::IndentedCode => blocks.extend(self.code(&node.markdown(text))),
                NodeKind::Html => self.report(ProblemKind::Html, &node.markdown(text)),
                NodeKind::Other if text[node.range.clone()].contains(char::is_alphanumeric) => {
                    self.report(ProblemKind::Uncited, &node.markdown(text));
                }
                NodeKind::Item | NodeKind::Row | NodeKind::Cell | NodeKind::Other => {}
            }
        }
        with_code_in_steps(blocks)
    }

    fn paragraph(&mut self, inline: &str) -> Vec<Block> {
        let formula = inline
            .strip_prefix("$$")
            .and_then(|rest| rest.split_once("$$"));
        if let Some((tex, after)) = formula
            && !after.contains(char::is_alphabetic)
            && let Some(excerpt) = self.references.copied(tex.trim())
        {
            return vec![excerpt];
        }
        let mut blocks: Vec<Block> = Vec::new();
        for part in self.parts(inline) {
            match (part, blocks.last_mut().map(|last| &mut last.kind)) {
                (Part::Claim(claim), Some(Kind::Paragraph(claims))) => claims.push(claim),
                (Part::Claim(claim), _) => blocks.push(Block::paragraph(vec![claim])),
                (Part::Excerpt(number), _) => match self.references.excerpt(number) {
                    Some(excerpt) => blocks.push(excerpt),
                    None => self.report(ProblemKind::UnknownExcerpt(number), ""),
                },
            }
        }
        blocks
    }

    fn code(&mut self, code: &str) -> Option<Block> {
        let excerpt = self.references.copied(code.trim_end());
        if excerpt.is_none() && !code.trim().is_empty() {
            self.report(ProblemKind::TypedCode, code);
        }
        excerpt
    }

    fn heading(&mut self, level: u8, inline: &str, is_nested: bool) -> Option<Block> {
        let mut text = self.label(inline);
        if text.text.is_empty() {
            return None;
        }
        if is_nested {
            text.text = format!("**{}**", text.text);
            return Some(Block::paragraph(vec![text]));
        }
        Some(Block::new(Kind::Heading {
            level: level.max(2),
            text,
        }))
    }

    /// A heading or title: words, code and math, without emphasis, links or markers.
    fn label(&mut self, inline: &str) -> Claim {
        let words: Vec<String> = self
            .cell(inline)
            .into_iter()
            .map(|claim| claim.text)
            .collect();
        let bare = |run: Run| match run.kind {
            RunKind::Link { .. } => Run::text(&run.text, Style::default()),
            _ => Run {
                style: Style::default(),
                ..run
            },
        };
        let text = markdown_of(
            &runs(&words.join(" "))
                .into_iter()
                .map(bare)
                .collect::<Vec<_>>(),
        );
        Claim {
            text,
            ..Claim::default()
        }
    }

    /// The claims of a place that can hold neither an excerpt nor the person's text.
    fn cell(&mut self, inline: &str) -> Cell {
        let claim = |part| match part {
            Part::Claim(claim) if !claim.is_persons() => Some(claim),
            _ => None,
        };
        let mut cell: Cell = Vec::new();
        for mut claim in self.parts(inline).into_iter().filter_map(claim) {
            // On one line, only a marker is sure to show where a claim ends.
            if let Some(before) = cell.pop_if(|before| !before.is_cited()) {
                claim.text = format!("{} {}", before.text, claim.text);
            }
            cell.push(claim);
        }
        cell
    }

    fn table(&mut self, node: &Node, text: &str) -> Option<Block> {
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        for row in &node.children {
            let mut cells: Vec<Cell> = row
                .children
                .iter()
                .map(|cell| self.cell(&cell.inline(text, true)))
                .collect();
            for claim in cells.iter_mut().flatten() {
                claim.text = math_for_cells(&claim.text);
            }
            let beyond = row.beyond_last_cell(text);
            if !beyond.is_empty() {
                self.report(ProblemKind::ExtraCell, beyond);
            }
            let mut row_marks = Claim::default();
            cells
                .iter()
                .flatten()
                .for_each(|claim| add_marks(&mut row_marks, claim));
            if !rows.is_empty() {
                cite_cells(&mut cells, &row_marks);
            }
            if rows.is_empty() || cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(cells);
            }
        }
        let header = rows.remove(0);
        (!rows.is_empty()).then(|| Block::new(Kind::Table(Table::new(header, rows))))
    }

    fn cite_table(&mut self, block: Option<&mut Block>, caption: &str) {
        if let Some(Block {
            kind: Kind::Table(table),
            ..
        }) = block
        {
            let mut marks = Claim::default();
            self.cell(caption)
                .iter()
                .for_each(|claim| add_marks(&mut marks, claim));
            table
                .rows
                .iter_mut()
                .for_each(|row| cite_cells(row, &marks));
        }
    }

    fn callout(&mut self, node: &Node, text: &str) -> Vec<Block> {
        let first = node.children.first().filter(|first| first.is_prose());
        let first = first
            .map(|first| first.inline(text, true))
            .unwrap_or_default();
        let Some(head) = CalloutHead::parse(&first) else {
            return self.blocks(&node.children, text, true);
        };
        let kind = head.kind.to_lowercase();
        let is_dispute = kind == DISPUTE || kind == RESOLVED;
        // A sentence on the first line is no title.
        let is_statement = !is_dispute && head.title.ends_with(']') && !head.title.ends_with("]]");
        let (title, mut blocks) = if is_statement {
            (
                Claim::default(),
                self.paragraph(&format!("{} {}", head.title, head.rest)),
            )
        } else {
            (self.label(head.title), self.paragraph(head.rest))
        };
        // A chart's diagram is drawn afresh.
        let is_kept = |child: &&Node| !(kind == CHART && matches!(child.kind, NodeKind::Fence(_)));
        for child in node.children[1..].chunk_by(|one, other| is_kept(&one) == is_kept(&other)) {
            if is_kept(&&child[0]) {
                blocks.extend(self.blocks(child, text, true));
            }
        }
        if blocks.is_empty() {
            self.report(ProblemKind::Uncited, &title.plain());
            return blocks;
        }
        let mut callout = Callout::new(
            if has_word(CALLOUTS, &kind) {
                &kind
            } else {
                "note"
            },
            title,
            blocks,
        );
        if is_dispute {
            return self.dispute(callout);
        }
        if kind == CHART {
            callout.kind = CHART.into();
            callout.items_mut().for_each(|item| split_off_label(item));
            callout.blocks.insert(0, Block::new(Kind::Diagram));
        }
        vec![Block::new(Kind::Callout(callout))]
    }

    /// Only the person settles a dispute, and only the core names its sides.
    fn dispute(&mut self, mut callout: Callout) -> Vec<Block> {
        for item in callout.items_mut() {
            if let Some(first) = claims_mut(item).into_iter().next() {
                let mut runs = runs(&first.text);
                let length = runs.iter().take_while(|run| run.style.italic).count();
                if length < runs.len()
                    && length > 0
                    && runs[length - 1].text.trim_end().ends_with(':')
                {
                    let mut words = runs.split_off(length);
                    words.iter_mut().for_each(|run| run.style.struck = false);
                    first.text = markdown_of(&words);
                }
            }
        }
        callout.reopen();
        if callout
            .items()
            .filter(|item| claims(item).iter().any(|claim| claim.is_cited()))
            .count()
            < 2
        {
            return callout.blocks;
        }
        callout.name_sides(&|citation| self.references.origin(citation));
        vec![Block::new(Kind::Callout(callout))]
    }
}

/// Moves code that stands between two steps of one numbered list into the step before it. So does the last step's.
fn with_code_in_steps(blocks: Vec<Block>) -> Vec<Block> {
    let is_code = |block: &Block| matches!(&block.kind, Kind::Excerpt(claim) if claim.text.starts_with("```"));
    let mut result: Vec<Block> = Vec::new();
    for block in blocks {
        let Some(Block {
            kind: Kind::List(steps @ List { start: Some(_), .. }),
            ..
        }) = result.last_mut()
        else {
            result.push(block);
            continue;
        };
        let next = steps.start.map(|start| start + steps.items.len() as u64);
        match (is_code(&block), steps.items.last_mut()) {
            (true, Some(step)) => step.push(block),
            _ => match block.kind {
                Kind::List(more) if more.start == next => steps.items.extend(more.items),
                _ => result.push(block),
            },
        }
    }
    result
}

fn add_marks(marks: &mut Claim, claim: &Claim) {
    for citation in &claim.citations {
        if !marks.cites(citation) {
            marks.citations.push(citation.clone());
        }
    }
}

/// Gives these citations to the cells of a row that say something and have none. The first cell is its label.
fn cite_cells(row: &mut [Cell], marks: &Claim) {
    let labels = usize::from(row.len() > 1);
    for claim in row.iter_mut().skip(labels).flatten() {
        if !claim.is_cited() && claim.text.contains(char::is_alphanumeric) {
            claim.citations.clone_from(&marks.citations);
        }
    }
}

/// Makes a claim of its own of an item's bold label, so that it stays as long as any of the item's sentences.
fn split_off_label(item: &mut [Block]) {
    let Some(Block {
        kind: Kind::Paragraph(claims),
        ..
    }) = item.first_mut()
    else {
        return;
    };
    let mut label = runs(&claims[0].text);
    let rest = label.split_off(label.iter().take_while(|run| run.style.bold).count());
    if !label.is_empty() && !rest.is_empty() && !claims[0].is_persons() {
        claims[0].text = markdown_of(&rest);
        claims.insert(
            0,
            Claim {
                text: markdown_of(&label),
                ..Claim::default()
            },
        );
    }
}
