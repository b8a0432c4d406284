//! Finds the footnote definitions and trailers in a page's body, losing no byte. It goes by lines, and not by
//! CommonMark's rules, so that neither an unclosed fence nor a merge can hide them.

use std::borrow::Cow;

use catena_notes::dates::is_iso_day;
use catena_notes::generated::TRAILER;

use super::migration;
use super::trailer::{Trailer, VERSION, has_returned};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SegmentKind {
    /// Any number of blocks.
    Text,
    Definition,
    Trailer,
}

pub struct Segment<'a> {
    pub kind: SegmentKind,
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
        let (kind, length) =
            special(&lines[at..]).unwrap_or_else(|| (SegmentKind::Text, text_length(&lines[at..])));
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
        && ([TRAILER, "\nupdated: "].iter().any(is_repeated) || has_returned(text))
}

/// The body without the end of the properties, which a merge that keeps both sides can put there a second time.
pub(crate) fn without_merge_debris(body: &str) -> Cow<'_, str> {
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
        in_fence ^= fence_of(line).is_some();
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
        if !in_fence && line.trim_end() == "---" && !has_opening() && date.is_some_and(is_iso_day) {
            while lines.pop_if(|last| is_ours(last)).is_some() {}
            lines.push(&line[3..]);
        } else {
            lines.push(line);
        }
    }
    lines.concat().into()
}

/// The version that a trailer's first line gives.
pub(crate) fn trailer_version(text: &str) -> Option<&str> {
    let version = text.strip_prefix(TRAILER)?.split_whitespace().next()?;
    version
        .starts_with(|c: char| c.is_ascii_digit())
        .then_some(version)
}

/// Whether this release can write a page with a trailer of this version.
pub(crate) fn is_known_version(version: &str) -> bool {
    version == VERSION || version == migration::VERSION
}

/// Whether fenced code has its closing line.
pub(crate) fn is_closed_fence(code: &str) -> bool {
    fence_length(&code.lines().collect::<Vec<_>>()).is_some()
}

/// The number of lines up to the last one with text before the next definition or trailer.
fn text_length(lines: &[&str]) -> usize {
    let (mut at, mut length) = (0, 1);
    while at < lines.len() && (at == 0 || special(&lines[at..]).is_none()) {
        let is_blank = lines[at].trim().is_empty();
        at += fence_length(&lines[at..]).unwrap_or(1);
        if !is_blank {
            length = at;
        }
    }
    length
}

/// A segment that starts at the first line whatever stands above it, and its number of lines.
fn special(lines: &[&str]) -> Option<(SegmentKind, usize)> {
    let first = lines[0];
    if let Some(version) = trailer_version(first) {
        // A merge can leave a trailer unclosed, with the other device's text after it.
        let is_entry = |line: &str| {
            Trailer::is_line(line)
                || migration::is_line(line)
                || (!is_known_version(version) && line.trim() != "-->")
        };
        let entries = lines[1..].iter().take_while(|line| is_entry(line)).count();
        let is_closed = lines
            .get(1 + entries)
            .is_some_and(|line| line.trim() == "-->");
        let length = if first.contains("-->") {
            1
        } else {
            1 + entries + usize::from(is_closed)
        };
        return Some((SegmentKind::Trailer, length));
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
            SegmentKind::Definition,
            1 + lines.windows(2).take_while(is_wrapped).count(),
        ));
    }
    None
}

/// The number of lines of the fenced code that starts here. A fence that never closes is plain text.
pub(crate) fn fence_length(lines: &[&str]) -> Option<usize> {
    let fence = fence_of(lines.first()?)?;
    let closes = |line: &&str| {
        fence_of(line).is_some_and(|end| end.starts_with(fence) && end == line.trim())
    };
    lines[1..].iter().position(closes).map(|at| at + 2)
}

/// The backticks or tildes with which a line opens or closes a fence.
fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let fence = &line[..line.len() - line.trim_start_matches(mark).len()];
    (fence.len() >= 3).then_some(fence)
}
