//! Who speaks in a transcript that names each speaker only at the start of a turn.

use std::collections::HashMap;

use crate::document::BlockKind;
use crate::passage::Passage;

/// The passages at which the speaker changes, each with the name, or with none after a heading.
pub fn turns(passages: &[Passage]) -> Vec<(usize, Option<String>)> {
    let starts_block = |at: &usize| *at == 0 || passages[at - 1].block != passages[*at].block;
    let is_paragraph = |at: &usize| passages[*at].kind == BlockKind::Prose;
    let paragraphs: Vec<usize> = (0..passages.len())
        .filter(starts_block)
        .filter(is_paragraph)
        .collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for name in paragraphs.iter().filter_map(|at| name(&passages[*at].text)) {
        *counts.entry(name).or_default() += 1;
    }
    // A manual says "Note:" now and then. In a transcript, several people take turns throughout.
    let regulars: Vec<usize> = counts.into_values().filter(|count| *count > 1).collect();
    if regulars.len() < 2 || regulars.iter().sum::<usize>() * 5 < paragraphs.len() {
        return Vec::new();
    }
    let mut turns = Vec::new();
    for (at, passage) in passages.iter().enumerate() {
        match name(&passage.text) {
            Some(name) if starts_block(&at) && is_paragraph(&at) => {
                turns.push((at, Some(name.into())))
            }
            _ if at > 0 && passages[at - 1].place.headings != passage.place.headings => {
                turns.push((at, None))
            }
            _ => {}
        }
    }
    turns
}

/// The name in `Ada Venn: Good morning.`
fn name(text: &str) -> Option<&str> {
    let (name, _) = text.split_once(": ")?;
    let is_capitalised =
        |word: &str| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    (name.len() <= 40 && name.split(' ').count() <= 4 && name.split(' ').all(is_capitalised))
        .then_some(name)
}
