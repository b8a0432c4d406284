//! Splits a block into the sentences that passages are made of.

use catena_notes::folding::composed;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{self, MAX_LENGTH};

use crate::document::{Block, BlockKind};
use crate::marks;

/// A formula longer than this is cut like any text.
const MAX_FORMULA_BYTES: usize = 4 * MAX_LENGTH;

/// A block's sentences, each with the number of the line that it is on.
pub fn sentences(block: &Block) -> Vec<(usize, String)> {
    let text = composed(&block.text);
    if block.kind == BlockKind::Code {
        let mut pieces = Vec::new();
        for (number, line) in text.lines().enumerate() {
            pieces.extend(
                sentences::split(&one_line(line))
                    .into_iter()
                    .map(|piece| (number, piece.to_owned())),
            );
        }
        return pieces;
    }
    let line = one_line(&text);
    if block.kind == BlockKind::Math && line.len() <= MAX_FORMULA_BYTES {
        return vec![(0, line)];
    }
    let mut pieces = outside_math(&line);
    marks::balance_strikes(&mut pieces);
    pieces.retain(|piece| piece.contains(char::is_alphanumeric));
    pieces.into_iter().map(|piece| (0, piece)).collect()
}

/// The sentences of a line, none of which ends inside a formula.
fn outside_math(line: &str) -> Vec<String> {
    let mut formulas = marks::math_spans(line);
    formulas.retain(|formula| formula.len() <= MAX_FORMULA_BYTES);
    let mut pieces: Vec<String> = Vec::new();
    let mut done = 0;
    for sentence in sentences::split(line) {
        let end = done + line[done..].find(sentence).unwrap_or(0) + sentence.len();
        let next = formulas.get(formulas.partition_point(|formula| formula.end <= done));
        match pieces.last_mut() {
            Some(last) if next.is_some_and(|formula| formula.start < done) => {
                last.push_str(&line[done..end])
            }
            _ => pieces.push(sentence.into()),
        }
        done = end;
    }
    pieces
}

/// What each later passage of a block starts with, so that it keeps its meaning alone.
pub fn lead(block: &Block, is_first: bool) -> String {
    if matches!(block.kind, BlockKind::Code | BlockKind::Math) {
        return String::new();
    }
    let mut lead = block
        .speaker
        .as_ref()
        .map(|name| format!("{name}: "))
        .unwrap_or_default();
    if !is_first && let Some(task) = marks::task_box(block.text.trim_start()) {
        lead.extend([task, ' ']);
    }
    lead
}
