//! The sentences of a block that a person or another tool wrote, where no marker says that one ends.

use std::ops::Range;

use catena_notes::markdown::escape::plain;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::sentences;

use catena_notes::markdown::list_marker_length;

/// Where the sentences of a block's prose and list items are, each with its footnote markers.
pub fn sentence_ranges(text: &str) -> Vec<Range<usize>> {
    if text
        .trim_start()
        .starts_with(['#', '|', '<', '>', '%', '$'])
        || ["```", "~~~", "[^", "![", "    "]
            .iter()
            .any(|start| text.starts_with(start))
    {
        return Vec::new();
    }
    let item_starts = text
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .filter(|at| list_marker_length(&text[*at..]) > 0);
    let bounds: Vec<usize> = [0]
        .into_iter()
        .chain(item_starts)
        .chain([text.len()])
        .collect();
    let mut ranges = Vec::new();
    for item in bounds.windows(2) {
        let start = item[0] + list_marker_length(&text[item[0]..]);
        // Offsets stay the same with spaces for line ends and markers.
        let blanked = |(piece, raw): (Piece, &str)| {
            if let Piece::Marker(_) = piece {
                " ".repeat(raw.len())
            } else {
                raw.into()
            }
        };
        let flat: String = pieces(&text[start..item[1]].replace(['\r', '\n'], " "))
            .into_iter()
            .map(blanked)
            .collect();
        let (mut from, mut at) = (None, 0);
        for sentence in sentences::whole(&flat) {
            let Some(found) = flat[at..].find(sentence).map(|offset| at + offset) else {
                continue;
            };
            at = found + sentence.len();
            let whole = &flat[*from.get_or_insert(found)..at];
            if whole.matches('[').count() > whole.matches(']').count()
                || whole.matches('`').count() % 2 == 1
            {
                continue;
            }
            from = None;
            let rest = pieces(&text[start + at..item[1]]);
            let markers: usize = rest
                .iter()
                .take_while(|(piece, _)| matches!(piece, Piece::Marker(_)))
                .map(|(_, raw)| raw.len())
                .sum();
            let is_only_a_link = whole.starts_with('[')
                && whole.trim_end_matches('.').ends_with([']', ')'])
                && whole.matches('[').count() <= 2;
            if !is_only_a_link && sentences::length(&plain(whole)) > 10 {
                ranges.push(start + at - whole.len()..start + at + markers);
            }
        }
    }
    ranges
}

/// Without markup and web addresses, whose digits are no figures.
pub fn readable(markdown: &str) -> String {
    let mut words = plain(markdown).replace("**", "");
    while let Some(range) = words
        .find("](")
        .and_then(|at| Some(at..at + words[at..].find(')')? + 1))
    {
        words.replace_range(range, "");
    }
    words.replace(['[', ']'], "")
}
