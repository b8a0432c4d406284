//! Writes blocks as Markdown. How a claim is written, with footnotes or with numbers, is up to the caller.

use catena_notes::sentences::gap_after;

use super::inert::in_cell;
use crate::body::block::{Block, Cell, Kind, List, Table};
use crate::body::callout::Callout;
use crate::body::claim::{Basis, Claim};
use crate::body::splitting::is_cut_between;

/// Gives a claim's whole Markdown, with its markers.
pub(crate) type WriteClaim<'a> = &'a mut dyn FnMut(&Claim) -> String;

/// The compiler's claim as it stands before its markers.
pub(crate) fn decorated(claim: &Claim, inference_word: &str) -> String {
    let strike = if claim.superseded { "~~" } else { "" };
    let words = format!("{strike}{}{strike}", claim.text);
    match claim.basis {
        Basis::Stated => words,
        Basis::Inferred => format!("{words} *({inference_word})*"),
    }
}

/// The blocks, with a blank line between them.
pub(crate) fn render_blocks(blocks: &[Block], write: WriteClaim) -> String {
    let texts = blocks
        .iter()
        .map(|block| render_block(block, write))
        .filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn render_block(block: &Block, write: WriteClaim) -> String {
    match &block.kind {
        Kind::Heading { level, text } => {
            format!("{} {}", "#".repeat(usize::from(*level)), write(text))
        }
        Kind::Paragraph(claims) => render_claims(claims, write),
        Kind::List(list) => render_list(list, write),
        Kind::Table(table) => render_table(table, write),
        Kind::Callout(callout) => render_callout(callout, write),
        Kind::Excerpt(claim) => write(claim),
        Kind::Diagram => String::new(),
        Kind::Other(markdown) => markdown.clone(),
    }
}

fn render_claims(claims: &[Claim], write: WriteClaim) -> String {
    let mut text = String::new();
    let mut previous: Option<(&Claim, usize)> = None;
    for claim in claims {
        let markdown = write(claim);
        if let Some((before, start)) = previous {
            let gap = match &claim.gap {
                Some(gap) if claim.is_persons() || before.is_persons() => gap.as_str(),
                // After a marker, `(` or `:` would make a link or a definition of it.
                _ if markdown.starts_with(['(', ':', '[']) => " ",
                _ => gap_after(&before.text),
            };
            // Where nothing else shows that one claim ends and the next begins, a line break does.
            let is_one_owner = before.is_persons() && claim.is_persons();
            let needs_break = !before.is_cited()
                && !is_one_owner
                && !is_cut_between(&text[start..], gap, &markdown);
            text.push_str(if needs_break && !text.ends_with("}}") {
                "\n"
            } else {
                gap
            });
        }
        previous = Some((claim, text.len()));
        text.push_str(&markdown);
    }
    text
}

fn render_list(list: &List, write: WriteClaim) -> String {
    let mut items = Vec::new();
    for (index, item) in (0..).zip(&list.items) {
        let marker = match list.start {
            Some(start) => format!(
                "{}{} ",
                start + index,
                if list.marker == ')' { ')' } else { '.' }
            ),
            None => format!(
                "{} ",
                if matches!(list.marker, '*' | '+') {
                    list.marker
                } else {
                    '-'
                }
            ),
        };
        let mut body = String::new();
        for (at, block) in item.iter().enumerate() {
            if at > 0 {
                let is_tight = !list.is_loose && matches!(item[at - 1].kind, Kind::Paragraph(_));
                body.push_str(if is_tight && interrupts_paragraph(block) {
                    "\n"
                } else {
                    "\n\n"
                });
            }
            body.push_str(&render_block(block, write));
        }
        items.push(prefixed(&body, &marker, &" ".repeat(marker.len())));
    }
    let is_loose = list.is_loose || items.iter().any(|item| item.contains("\n\n"));
    items.join(if is_loose { "\n\n" } else { "\n" })
}

/// Whether a block may follow a line of text without a blank line.
fn interrupts_paragraph(block: &Block) -> bool {
    matches!(&block.kind, Kind::List(list) if list.start.is_none_or(|start| start == 1))
}

fn render_table(table: &Table, write: WriteClaim) -> String {
    let width = table.header.len();
    let mut line = |cells: &[Cell]| {
        let mut texts: Vec<String> = cells
            .iter()
            .map(|cell| in_cell(&render_claims(cell, write)))
            .collect();
        texts.resize(texts.len().max(width), String::new());
        format!("| {} |", texts.join(" | "))
    };
    let rules: Vec<&str> = (0..width)
        .map(|column| table.rules.get(column).copied().unwrap_or("---"))
        .collect();
    let mut lines = vec![line(&table.header), format!("| {} |", rules.join(" | "))];
    lines.extend(table.rows.iter().map(|row| line(row)));
    lines.join("\n")
}

fn render_callout(callout: &Callout, write: WriteClaim) -> String {
    let mut body = String::new();
    if !callout.kind.is_empty() {
        let fold = callout.fold.map(String::from).unwrap_or_default();
        body = format!("[!{}]{fold} {}", callout.kind, write(&callout.title))
            .trim_end()
            .into();
    }
    for (at, block) in callout.blocks.iter().enumerate() {
        let is_diagram = block.kind == Kind::Diagram;
        if !body.is_empty() {
            let follows_head = at == 0 || callout.blocks[at - 1].kind == Kind::Diagram;
            let is_text = at == 0 && matches!(block.kind, Kind::Paragraph(_));
            let is_tight = is_text || (follows_head && (is_diagram || interrupts_paragraph(block)));
            body.push_str(if is_tight { "\n" } else { "\n\n" });
        }
        body.push_str(&if is_diagram {
            callout.diagram()
        } else {
            render_block(block, write)
        });
    }
    prefixed(&body, "> ", "> ")
}

fn prefixed(text: &str, first: &str, others: &str) -> String {
    let line = |(at, line): (usize, &str)| {
        let prefix = if at == 0 { first } else { others };
        if line.is_empty() {
            prefix.trim_end().to_owned()
        } else {
            format!("{prefix}{line}")
        }
    };
    text.split('\n')
        .enumerate()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}
