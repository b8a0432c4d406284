//! Marks that carry meaning, written alike for every format, and kept on each piece when a block is split.

use std::ops::Range;

use crate::scripts;

pub const OPEN: char = '☐';
pub const DONE: char = '☑';
pub const CROSSED: char = '☒';
/// Stands on both sides of struck-out text.
pub const STRIKE: &str = "~~";

/// A checkbox, as it stands before its words.
pub fn checkbox(is_ticked: bool) -> String {
    format!("{} ", if is_ticked { DONE } else { OPEN })
}

/// The box that a task starts with. A line with several boxes is a choice, and no task.
pub fn task_box(text: &str) -> Option<char> {
    let is_box = |c: char| [OPEN, DONE, CROSSED].contains(&c);
    let first = text.chars().next().filter(|first| is_box(*first))?;
    (text.matches(is_box).count() == 1).then_some(first)
}

/// Appends struck-out text. Programs cut it into runs, which are joined again.
pub fn push_struck(line: &mut String, text: &str) {
    let words = text.trim();
    if words.is_empty() {
        return line.push_str(text);
    }
    let end = line.trim_end().len();
    let goes_on = line[..end].ends_with(STRIKE);
    if goes_on {
        line.replace_range(end - STRIKE.len()..end, "");
    }
    let (before, after) = (
        &text[..text.len() - text.trim_start().len()],
        &text[text.trim_end().len()..],
    );
    line.extend([
        before,
        if goes_on { "" } else { STRIKE },
        words,
        STRIKE,
        after,
    ]);
}

/// Appends a run of text, which may be raised or lowered to a `level`, and struck out.
pub fn push_run(line: &mut String, text: &str, level: Option<char>, is_struck: bool) {
    let marked = level.map(|level| scripts::marked(level, text));
    let text = marked.as_deref().unwrap_or(text);
    if is_struck {
        push_struck(line, text)
    } else {
        line.push_str(text)
    }
}

/// Closes and reopens a strike that runs over several sentences, so that each still reads as struck.
pub fn balance_strikes(sentences: &mut [String]) {
    let count = |sentence: &String| sentence.matches(STRIKE).count();
    if sentences.iter().map(count).sum::<usize>() % 2 == 1 {
        return;
    }
    let mut is_open = false;
    for sentence in sentences {
        let was_open = is_open;
        is_open ^= count(sentence) % 2 == 1;
        if was_open {
            sentence.insert_str(0, STRIKE);
        }
        if is_open {
            sentence.push_str(STRIKE);
        }
    }
}

/// Where a line has `$math$`. As in Pandoc, the signs hug their formula, which tells them from prices.
pub fn math_spans(line: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut open: Option<usize> = None;
    for (at, _) in line.match_indices('$') {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let closes =
            !before.ends_with([' ', '\\']) && !after.starts_with(|c: char| c.is_ascii_digit());
        match open.take() {
            Some(start) if closes => spans.push(start..at + 1),
            _ if !after.starts_with(' ') => open = Some(at),
            _ => {}
        }
    }
    spans
}
