//! Who speaks in a transcript that names each speaker only at the start of a turn.

use std::collections::HashSet;

use crate::document::BlockKind;
use crate::passage::Passage;
use crate::speakers::Speakers;

/// The passages at which the speaker changes, each with the name, or with none after a heading.
pub fn turns(passages: &[Passage]) -> Vec<(usize, Option<String>)> {
    let starts_paragraph = |at: usize| {
        passages[at].kind == BlockKind::Prose
            && (at == 0 || passages[at - 1].block != passages[at].block)
    };
    let paragraphs: Vec<&str> = (0..passages.len())
        .filter(|at| starts_paragraph(*at))
        .map(|at| passages[at].text.as_str())
        .collect();
    let speakers = Speakers::of(&mut paragraphs.iter().copied());
    // A manual says "Note:" now and then. In a transcript, several people take turns throughout.
    let regulars: Vec<&str> = paragraphs
        .iter()
        .filter_map(|text| speakers.name(text))
        .filter(|name| speakers.times(name) > 1)
        .collect();
    if regulars.iter().collect::<HashSet<_>>().len() < 2 || regulars.len() * 5 < paragraphs.len() {
        return Vec::new();
    }
    let mut turns = Vec::new();
    for (at, passage) in passages.iter().enumerate() {
        match speakers.name(&passage.text) {
            Some(name) if starts_paragraph(at) => turns.push((at, Some(name.into()))),
            _ if at > 0 && passages[at - 1].place.headings != passage.place.headings => {
                turns.push((at, None))
            }
            _ => {}
        }
    }
    turns
}
