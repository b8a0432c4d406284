//! Finds the footnote definitions and trailers in a page's body, losing no byte. It goes by lines, and not by
//! CommonMark's rules, so that neither an unclosed fence nor a merge can hide them.

use std::borrow::Cow;

use catena_notes::dates::is_iso_day;
use catena_notes::front_matter::FrontMatter;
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

/// Whether a merge has left a page with two trailers, two ends to its properties, two descriptions, a citation that was withdrawn, or
/// two versions of a line.
pub fn is_interleaved(text: &str) -> bool {
    let is_repeated = |part: &&str| text.matches(part).count() > 1;
    let properties = &text[..catena_notes::markdown::properties::split(text).1];
    text.contains(TRAILER)
        && ([TRAILER, "\nupdated: "].iter().any(is_repeated)
            || properties.matches("\ndescription: ").count() > 1
            || has_returned(text)
            || has_doubled_line(text))
}

/// Whether two lines of one paragraph or callout have the same cited words, struck through or not.
pub(crate) fn has_doubled_line(text: &str) -> bool {
    /// Shorter words and their marker may repeat by chance.
    const MIN_LENGTH: usize = 24;
    let is_prose = |line: &str| {
        line.contains("[^c-")
            && !line.starts_with(['|', ' ', '\t'])
            && !line.starts_with("[^")
            && catena_notes::markdown::list_item(line).is_none()
    };
    let lines: Vec<&str> = text.lines().collect();
    let mut runs = lines
        .chunk_by(|one, next| is_prose(one) && is_prose(next))
        .filter(|run| run.len() > 1);
    runs.any(|run| {
        let run: Vec<String> = run.iter().map(|line| line.replace('~', "")).collect();
        run.iter().enumerate().any(|(at, line)| {
            let mut parts = line
                .split_inclusive(']')
                .map(str::trim)
                .filter(|part| part.len() >= MIN_LENGTH && part.contains("[^c-"));
            parts.any(|part| run[..at].iter().any(|earlier| earlier.contains(part)))
        })
    })
}

/// A merge that keeps both sides can put the end of the properties into the body. This moves it back.
pub(crate) fn without_merge_debris<'a>(body: &'a str, front: &mut FrontMatter) -> Cow<'a, str> {
    if !body.contains("\nupdated: ") || !body.contains(TRAILER) {
        return body.into();
    }
    let is_key = |line: &&str| {
        let key = line.split_once(':').map_or("", |(key, _)| key);
        key.starts_with(char::is_lowercase) && !key.contains(' ') && !line.contains("[^")
    };
    let is_date = |line: &&str| {
        line.trim_end()
            .strip_prefix("updated: ")
            .is_some_and(is_iso_day)
    };
    let mut lines: Vec<&str> = Vec::new();
    let mut in_fence = false;
    for line in body.split_inclusive('\n') {
        in_fence ^= fence_of(line).is_some();
        if in_fence || line.trim_end() != "---" {
            lines.push(line);
            continue;
        }
        let above = lines
            .iter()
            .rposition(|line| !is_key(line) && !line.starts_with("  - "));
        let first = above.map_or(0, |at| at + 1);
        let start = first
            + lines[first..]
                .iter()
                .take_while(|line| !is_key(line))
                .count();
        // Properties that a person gives as an example have an opening line of their own.
        let opening = lines[..first].iter().rfind(|line| !line.contains(": "));
        if opening.is_some_and(|line| line.trim_end() == "---")
            || !lines[start..].iter().any(is_date)
        {
            lines.push(line);
            continue;
        }
        let debris =
            FrontMatter::parse(&format!("---\n{}---\n", lines.split_off(start).concat())).0;
        for key in debris
            .keys()
            .filter(|key| !["created", "updated"].contains(key))
        {
            front.add_repeats(key, &debris);
        }
        lines.push(&line[3..]);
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
