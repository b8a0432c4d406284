//! The line of plain text that shows why a note was found. It holds no markup and no control characters.

use std::ops::Range;

use super::Hit;
use super::matches::{Match, WINDOW_BYTES};
use super::rank::Search;
use crate::file::{FileId, OpenNote, PAGE_BREAK, is_note};

/// How far a snippet reaches back for the start of its sentence.
const LEAD_BYTES: usize = 80;
/// A snippet that has reached its window is cut here even in mid-word.
const MAX_BYTES: usize = WINDOW_BYTES + 40;
const ENTITIES: [(&str, char); 5] = [
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&amp;", '&'),
    ("&quot;", '"'),
    ("&nbsp;", '\u{A0}'),
];

impl Search<'_> {
    pub(super) fn add_snippet(
        &self,
        id: FileId,
        note: &OpenNote,
        matches: &[Match],
        hit: &mut Hit,
    ) {
        let text = &*note.text;
        let mut prose = prose_start(note);
        let longest = self.syntax.phrases.iter().max_by_key(|phrase| phrase.len());
        let quoted = longest.and_then(|phrase| self.find_phrase(id, phrase, prose));
        let around_quoted;
        let mut matches = matches;
        if let Some(quoted) = &quoted {
            // It may be the opening heading, or lie past the matches that were read.
            prose = prose.min(quoted.start);
            let line = text[..quoted.start].rfind('\n').unwrap_or(0);
            let start = line.max(text.ceil_char_boundary(quoted.start.saturating_sub(LEAD_BYTES)));
            around_quoted = self
                .matches(
                    id,
                    note,
                    start..text.floor_char_boundary(quoted.end + MAX_BYTES),
                )
                .0;
            matches = &around_quoted;
        }
        let matches = &matches[matches.partition_point(|found| found.range.start < prose)..];
        let phrase = quoted.or_else(|| self.whole_query(matches));
        let shows_function_words = self.words.distinct.iter().all(|word| word.is_function_word);
        let is_shown = |found: &&Match| {
            shows_function_words || !self.words.distinct[found.word].is_function_word
        };
        let matches: Vec<Match> = matches.iter().filter(is_shown).cloned().collect();
        let window = phrase.or_else(|| {
            let (densest, _) = self.densest(&matches);
            Some(densest.first()?.range.start..densest.last()?.range.end)
        });
        let first_words = || {
            note.visible(prose..text.len()).find_map(|stretch| {
                text[stretch.clone()]
                    .find(char::is_alphanumeric)
                    .map(|at| stretch.start + at)
            })
        };
        let anchor = window
            .as_ref()
            .map(|window| window.start)
            .or_else(first_words)
            .unwrap_or(prose);
        let (start, is_cut) = sentence_start(text, prose, anchor);
        hit.snippet.reserve(MAX_BYTES + 8);
        if is_cut {
            hit.snippet.push('…');
        }
        let needed = window.map_or(start, |window| window.end);
        let from = matches.partition_point(|found| found.range.end <= start);
        write(note, start..needed, &matches[from..], hit);
        let count =
            |mark: char| memchr::memchr_iter(mark as u8, &text.as_bytes()[..anchor]).count() as u32;
        if is_note(&hit.path) {
            hit.line = 1 + count('\n');
        } else {
            hit.page = Some(count(PAGE_BREAK)).filter(|page| *page > 0);
        }
    }
}

/// Past an opening heading, which only repeats the title that stands beside the snippet.
fn prose_start(note: &OpenNote) -> usize {
    let (text, body) = (&*note.text, note.body as usize);
    let rest = text[body..]
        .trim_start()
        .strip_prefix("# ")
        .and_then(|title| title.split_once('\n'));
    rest.filter(|(_, rest)| !rest.trim_start().is_empty())
        .map_or(body, |(_, rest)| text.len() - rest.len())
}

/// Where the snippet starts, and whether that is in mid-sentence.
fn sentence_start(text: &str, floor: usize, anchor: usize) -> (usize, bool) {
    let from = text.ceil_char_boundary(anchor.saturating_sub(LEAD_BYTES).max(floor));
    let lead = &text[from..anchor];
    let ends_sentence = |&(at, character): &(usize, char)| match character {
        '\n' | '\r' | '。' | '！' | '？' => true,
        '.' | '!' | '?' => lead[at + 1..].starts_with([' ', '[']),
        _ => false,
    };
    match lead.char_indices().rfind(ends_sentence) {
        Some((at, character)) => (from + at + character.len_utf8(), false),
        None if from == floor => (from, false),
        None => (from + lead.find(' ').map_or(0, |at| at + 1), true),
    }
}

/// Writes at least `needed`, and on to the end of a word once the snippet is long enough.
fn write(note: &OpenNote, needed: Range<usize>, matches: &[Match], hit: &mut Hit) {
    let text = &*note.text;
    let mut matches = matches.iter().peekable();
    let mut units = u32::from(!hit.snippet.is_empty());
    let (mut owes_space, mut is_first) = (false, true);
    let mut starts_line = needed.start == 0 || text[..needed.start].ends_with(['\n', '\r']);
    for stretch in note.visible(needed.start..text.len()) {
        owes_space |= text[..stretch.start].ends_with('>');
        let mut next = stretch.start;
        while let Some(mut character) = text[next..stretch.end].chars().next() {
            let mut at = next;
            next += character.len_utf8();
            let is_gap = character.is_whitespace() || character.is_control() || character == '|';
            let is_long = hit.snippet.len() >= if is_gap { WINDOW_BYTES } else { MAX_BYTES };
            if is_long && at >= needed.end {
                if !text[at..].trim_start().is_empty()
                    && !hit.snippet.ends_with(['.', '!', '?', '。'])
                {
                    hit.snippet.push('…');
                }
                return;
            }
            if is_gap {
                owes_space = true;
                starts_line |= matches!(character, '\n' | '\r');
                continue;
            }
            if character == '\\'
                && text[at + 1..stretch.end].starts_with(|next: char| next.is_ascii_punctuation())
            {
                (at, character, next) = (next, char::from(text.as_bytes()[next]), next + 1);
            } else if let Some(&(entity, shown)) = (character == '&')
                .then(|| {
                    ENTITIES
                        .iter()
                        .find(|(entity, _)| text[at..stretch.end].starts_with(entity))
                })
                .flatten()
            {
                (character, next) = (shown, at + entity.len());
            } else if !character.is_alphanumeric() && is_markup(text, at, character, starts_line) {
                continue;
            }
            if owes_space && !is_first {
                hit.snippet.push(' ');
                units += 1;
            }
            (owes_space, is_first, starts_line) = (false, false, false);
            hit.snippet.push(character);
            // The rest of a plain word needs none of these checks.
            let room = if character.is_ascii_alphanumeric() {
                MAX_BYTES.saturating_sub(hit.snippet.len())
            } else {
                0
            };
            let rest = text[next..stretch.end]
                .bytes()
                .take(room)
                .take_while(u8::is_ascii_alphanumeric)
                .count();
            hit.snippet.push_str(&text[next..next + rest]);
            next += rest;
            let end = units + (character.len_utf16() + rest) as u32;
            while matches.next_if(|found| found.range.end <= at).is_some() {}
            if matches.peek().is_some_and(|found| found.range.start <= at) {
                match hit.highlights.last_mut().filter(|last| last.1 == units) {
                    Some(last) => last.1 = end,
                    None => hit.highlights.push((units, end)),
                }
            }
            units = end;
        }
    }
}

fn is_markup(text: &str, at: usize, character: char, starts_line: bool) -> bool {
    let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
    match character {
        '`' => true,
        '>' => starts_line,
        '#' | '-' | '+' if starts_line => after.starts_with([character, ' ', '\n', '\r']),
        '*' => starts_line || !(before.ends_with(' ') && after.starts_with(' ')),
        '=' | '~' | '%' | '_' => before.ends_with(character) || after.starts_with(character),
        // These are invisible, and most reorder the text around them.
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2060}' | '\u{FEFF}' => true,
        _ => false,
    }
}
