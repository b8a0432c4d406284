//! Cuts a page's body into blocks, footnote definitions and trailers, losing no byte.

use std::borrow::Cow;

use catena_notes::generated::TRAILER;
use catena_notes::hash::PassageId;

use crate::content::heading;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    Fence,
    Definition,
    Trailer,
}

pub struct Segment<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The line end and blank lines that follow.
    pub gap: &'a str,
}

/// The blank lines at the start, and the segments.
pub fn segments(body: &str) -> (&str, Vec<Segment<'_>>) {
    let lines: Vec<&str> = body.split_inclusive('\n').collect();
    let blank_from = |at: usize| {
        lines[at..]
            .iter()
            .take_while(|line| line.trim().is_empty())
            .count()
    };
    let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let mut at = blank_from(0);
    let (opening, mut rest) = body.split_at(bytes(&lines[..at]));
    let mut found = Vec::new();
    while at < lines.len() {
        let (kind, length) = special(&lines[at..]).unwrap_or_else(|| {
            let goes_on = |next: &usize| {
                !lines[*next].trim().is_empty() && special(&lines[*next..]).is_none()
            };
            (
                Kind::Text,
                1 + (at + 1..lines.len()).take_while(goes_on).count(),
            )
        });
        let end = at + length + blank_from(at + length);
        let text = rest[..bytes(&lines[at..at + length])].trim_end_matches(['\r', '\n']);
        let (whole, after) = rest.split_at(bytes(&lines[at..end]));
        found.push(Segment {
            kind,
            text,
            gap: &whole[text.len()..],
        });
        (at, rest) = (end, after);
    }
    (opening, found)
}

/// Whether a merge has left a page with two trailers, two ends to its properties, or a citation that was withdrawn.
pub fn is_interleaved(text: &str) -> bool {
    let is_repeated = |part: &&str| text.matches(part).count() > 1;
    text.contains(TRAILER)
        && ([TRAILER, "\nupdated: "].iter().any(is_repeated)
            || crate::withdrawn::has_returned(text))
}

/// Where a merge keeps both sides of a change near the top, the end of the properties appears a second time in the body.
pub fn without_merge_debris(body: &str) -> Cow<'_, str> {
    if !body.contains("\nupdated: ") || !body.contains(TRAILER) {
        return body.into();
    }
    let is_ours = |line: &&str| {
        ["updated: ", "created: ", "description: "]
            .iter()
            .any(|key| line.starts_with(key))
    };
    let mut lines: Vec<&str> = Vec::new();
    let mut in_fence = false;
    for line in body.split_inclusive('\n') {
        in_fence ^= ["```", "~~~"]
            .iter()
            .any(|fence| line.trim_start().starts_with(fence));
        let date = lines
            .last()
            .and_then(|last| last.trim_end().strip_prefix("updated: "));
        // Properties that a person gives as an example have an opening line of their own.
        let has_opening = || {
            lines
                .iter()
                .rev()
                .find(|line| !line.contains(": "))
                .is_some_and(|line| line.trim_end() == "---")
        };
        if !in_fence
            && line.trim_end() == "---"
            && !has_opening()
            && date.is_some_and(catena_notes::dates::is_iso_day)
        {
            while lines.pop_if(|last| is_ours(last)).is_some() {}
            lines.push(&line[3..]);
        } else {
            lines.push(line);
        }
    }
    lines.concat().into()
}

/// A segment that starts at the first line whatever stands above it, and its number of lines.
fn special(lines: &[&str]) -> Option<(Kind, usize)> {
    let first = lines[0];
    let until = |is_last: &dyn Fn(&str) -> bool| {
        lines[1..]
            .iter()
            .position(|line| is_last(line))
            .map(|at| at + 2)
    };
    if heading(first).is_some() {
        return Some((Kind::Text, 1));
    }
    if first
        .strip_prefix(TRAILER)
        .is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()))
    {
        // A merge can leave a trailer unclosed, with the other device's text after it.
        let is_mark = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            // The mark of a property, which can have any name.
            [mark, key] => {
                PassageId::parse(mark).is_some()
                    && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            }
            ref words => {
                !words.is_empty() && words.iter().all(|word| PassageId::parse(word).is_some())
            }
        };
        let marks = lines[1..].iter().take_while(|line| is_mark(line)).count();
        let is_closed = lines
            .get(1 + marks)
            .is_some_and(|line| line.trim() == "-->");
        return Some((
            Kind::Trailer,
            if first.contains("-->") {
                1
            } else {
                1 + marks + usize::from(is_closed)
            },
        ));
    }
    if first.starts_with("[^")
        && first
            .split_once(']')
            .is_some_and(|(_, rest)| rest.starts_with(':'))
    {
        let is_wrapped = |pair: &&[&str]| {
            let is_open = !pair[0].trim_end().ends_with(['”', '"']);
            let is_other = pair[1].trim().is_empty()
                || ["[^", "<!--", "# ", "## "]
                    .iter()
                    .any(|start| pair[1].starts_with(start));
            !is_other && (is_open || pair[1].starts_with([' ', '\t']))
        };
        return Some((
            Kind::Definition,
            1 + lines.windows(2).take_while(is_wrapped).count(),
        ));
    }
    let opening = first.trim_start();
    let mark = opening
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let fence = &opening[..opening.len() - opening.trim_start_matches(mark).len()];
    if fence.len() < 3 {
        return None;
    }
    // A fence that never closes is plain text here, so that it cannot swallow the citations.
    let closes =
        |line: &str| line.trim().starts_with(fence) && line.trim().chars().all(|c| c == mark);
    until(&closes).map(|length| (Kind::Fence, length))
}
