//! The sentence at a place in any note, as a reader sees it, with the footnotes that it carries.

use std::ops::Range;

use catena_notes::markdown::escape::{one_line, unescape};
use catena_notes::markdown::list_item;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::sentences::{self, is_stop};
use catena_notes::vault::OpenNote;

/// How far to look either way, which bounds the work in a note that is one long line.
const REACH: usize = 1500;

pub struct Statement {
    /// Where it stands in the note, with its footnote markers.
    pub range: Range<usize>,
    /// Plain text.
    pub text: String,
    pub labels: Vec<String>,
    /// Struck out, one side of a dispute, or an inference.
    pub is_doubted: bool,
}

impl Statement {
    pub fn at(note: &OpenNote, offset: usize) -> Self {
        let text = &*note.text;
        let block = block_around(text, offset, note.body as usize);
        let (shown, origins) = shown(note, block.clone());
        // A marker after a full stop ends a sentence, whatever the word before it.
        let mut cuts = vec![0, shown.len()];
        cuts.extend(
            sentences::whole(&shown)
                .iter()
                .map(|part| part.as_ptr() as usize - shown.as_ptr() as usize),
        );
        let is_marked = |end: &usize| {
            text[origins[end - 1] + 1..]
                .trim_start_matches('~')
                .starts_with("[^")
        };
        cuts.extend(
            shown
                .match_indices(is_stop)
                .map(|(at, stop)| at + stop.len())
                .filter(is_marked),
        );
        // A sentence starts at its first word, so the markers before that belong to the one before.
        let start_of = |cut: usize| {
            origins
                .get(shown.len() - shown[cut..].trim_start().len())
                .copied()
        };
        let markers_end =
            |cut: usize| start_of(cut).map_or(block.end, |word| link_start(note, word));
        let start = cuts
            .iter()
            .copied()
            .filter(|&cut| cut < shown.len() && markers_end(cut) <= offset)
            .max();
        let start = start.unwrap_or(0);
        let is_later = |cut: &usize| *cut > start && !shown[start..*cut].trim().is_empty();
        let end = cuts
            .iter()
            .copied()
            .filter(is_later)
            .min()
            .unwrap_or(shown.len());
        let range = if start == 0 {
            block.start
        } else {
            markers_end(start)
        }..markers_end(end);

        let raw = text.get(range.clone()).unwrap_or_default();
        let labels = pieces(raw)
            .into_iter()
            .filter_map(|(piece, _)| match piece {
                Piece::Marker(label) => Some(label.to_lowercase()),
                _ => None,
            });
        let is_struck = raw.contains("~~[^")
            || text[block.start..offset.max(block.start)]
                .matches("~~")
                .count()
                % 2
                == 1;
        let mut quoted = text[..block.start]
            .lines()
            .rev()
            .take_while(|line| line.starts_with('>'));
        let is_disputed =
            text[block.start..].starts_with('>') && quoted.any(|line| line.contains("[!dispute]"));
        let words = one_line(&unescape(without_lead(&shown[start..end])));
        Self {
            range,
            text: words,
            labels: labels.collect(),
            is_doubted: is_struck || is_disputed || raw.contains(")*[^") || raw.contains(")_[^"),
        }
    }
}

/// The words that a reader sees in part of a note.
pub fn words(note: &OpenNote, range: Range<usize>) -> String {
    one_line(&unescape(without_lead(&shown(note, range).0)))
}

/// Where the link starts whose first visible word is at `word`, or else `word`.
fn link_start(note: &OpenNote, word: usize) -> usize {
    let hidden = note
        .hidden
        .iter()
        .find(|&&(_, until)| until as usize == word);
    let link = hidden.and_then(|&(from, until)| {
        note.links
            .iter()
            .find(|link| (from..until).contains(&link.offset))
    });
    link.map_or(word, |link| link.offset as usize)
}

/// The visible text on one line and without emphasis, and the place in the note of each of its bytes.
fn shown(note: &OpenNote, range: Range<usize>) -> (String, Vec<usize>) {
    let text = &*note.text;
    let (mut shown, mut origins) = (String::new(), Vec::new());
    for stretch in note.visible(range) {
        for (at, c) in text[stretch.clone()].char_indices() {
            let at = stretch.start + at;
            let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
            let is_markup = match c {
                '*' => !(before.ends_with(' ') && after.starts_with(' ')),
                '~' | '=' => before.ends_with(c) || after.starts_with(c),
                '>' => before.is_empty() || before.ends_with('\n'),
                _ => false,
            };
            if !is_markup || before.ends_with('\\') {
                let c = if c.is_whitespace() { ' ' } else { c };
                shown.push(c);
                origins.extend(at..at + c.len_utf8());
            }
        }
    }
    (shown, origins)
}

/// The paragraph, list item, heading or table row at `offset`.
fn block_around(text: &str, offset: usize, body: usize) -> Range<usize> {
    let least = text.ceil_char_boundary(offset.saturating_sub(REACH).max(body).min(offset));
    let most = text.floor_char_boundary(offset + REACH);
    let line_start = |at: usize| {
        text[least..at]
            .rfind('\n')
            .map_or(least, |end| least + end + 1)
    };
    let line_end = |at: usize| text[at..most].find('\n').map_or(most, |end| at + end);
    let runs_on = |above: &str, below: &str| {
        let (above, below) = (
            above.trim_start_matches(['>', ' ']),
            below.trim_start_matches(['>', ' ', '\t']),
        );
        let is_whole = |line: &str| {
            line.trim().is_empty() || line.starts_with(['#', '|', '`']) || line.starts_with("[!")
        };
        !is_whole(above)
            && !is_whole(below)
            && without_lead(below) == below
            && !below.starts_with("[^")
    };
    let (mut start, mut end) = (line_start(offset), line_end(offset));
    while start > least
        && runs_on(
            &text[line_start(start - 1)..start],
            &text[start..line_end(start)],
        )
    {
        start = line_start(start - 1);
    }
    while end < most
        && runs_on(
            &text[line_start(end)..end],
            &text[end + 1..line_end(end + 1)],
        )
    {
        end = line_end(end + 1);
    }
    start..end
}

/// Without a list's bullet or number, or a heading's marks.
fn without_lead(line: &str) -> &str {
    let line = line.trim_start();
    let after_marks = line.trim_start_matches(['#', '|']).strip_prefix(' ');
    list_item(line).or(after_marks).unwrap_or(line)
}
