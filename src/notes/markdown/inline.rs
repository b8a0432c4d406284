//! The syntax that Obsidian adds to CommonMark: wikilinks, tags, `%%` comments and math blocks, and our citations.
//!
//! It reads the note's own bytes from left to right, as Obsidian does, and steps over code and HTML.

use std::ops::Range;

use super::blocks::Layout;
use super::link::Link;
use super::note::{Parsed, Tag};
use super::properties::lines;

/// Longer than any footnote label, and short enough that a line of `[^` stays linear.
const MAX_LABEL: usize = 128;

pub fn read(text: &str, layout: Layout, parsed: &mut Parsed) {
    let bytes = text.as_bytes();
    let skipped = merge(
        parsed
            .literal
            .iter()
            .cloned()
            .chain(layout.destinations)
            .collect(),
    );
    let mut skipped = skipped.iter().peekable();
    let (mut citations, mut math) = (Vec::new(), Vec::new());
    let mut at = parsed.body;

    while let Some(found) = memchr::memchr3(b'[', b'#', b'$', &bytes[at..]) {
        at += found;
        while skipped.next_if(|range| range.end <= at).is_some() {}
        if let Some(range) = skipped.peek().filter(|range| range.start <= at) {
            at = range.end;
            continue;
        }
        let read_to = match bytes[at..] {
            _ if is_escaped(bytes, at) => None,
            [b'[', b'[', ..] => wikilink(text, at, parsed),
            [b'[', b'^', ..] => footnote(text, at, &mut citations, parsed),
            [b'#', ..] => tag(text, at, &layout.openings, parsed),
            // pulldown-cmark ends math at a blank line, and Obsidian does not.
            [b'$', b'$', ..] if starts_line(text, at) => text[at + 2..].find("$$").map(|length| {
                math.push(at..at + length + 4);
                at + length + 4
            }),
            _ => None,
        };
        at = read_to.unwrap_or(at + 1);
    }

    parsed.links.retain(|link| !covers(&math, link.range.start));
    parsed.literal = merge(parsed.literal.drain(..).chain(math).collect());
    let comments = block_comments(text, parsed);
    let is_live = |at: usize| !covers(&comments, at) && !covers(&parsed.literal, at);
    parsed.headings.retain(|heading| {
        heading.range.is_empty() || is_live(heading.range.end - 1) || is_live(heading.range.start)
    });
    parsed.links.sort_by_key(|link| link.range.start);
    for link in &mut parsed.links {
        link.citation = covers(&citations, link.range.start);
    }
    parsed.hidden = merge(parsed.hidden.drain(..).chain(citations).collect());
}

fn wikilink(text: &str, at: usize, parsed: &mut Parsed) -> Option<usize> {
    let is_embed = text[..at].ends_with('!') && !is_escaped(text.as_bytes(), at - 1);
    let start = at - usize::from(is_embed);
    let link = Link::wikilink(&text[start..])?;
    let end = start + link.range.end;
    let source = &text[start..end];
    if link.embed {
        parsed.hidden.push(start..end);
    } else {
        let shown = link
            .display
            .as_ref()
            .and_then(|_| source.find('|'))
            .map_or(2, |pipe| pipe + 1);
        parsed.hidden.extend([start..start + shown, end - 2..end]);
    }
    parsed.links.push(Link {
        range: start..end,
        ..link
    });
    Some(end)
}

/// Hides a marker or a definition's label. A citation is known by its shape, since formatters rename labels.
fn footnote(
    text: &str,
    at: usize,
    citations: &mut Vec<Range<usize>>,
    parsed: &mut Parsed,
) -> Option<usize> {
    let label = text.as_bytes()[at + 2..].iter().take(MAX_LABEL);
    let length = label
        .take_while(|byte| !byte.is_ascii_whitespace() && **byte != b'[')
        .position(|byte| *byte == b']')?;
    let mut end = at + length + 3;
    if text[end..].starts_with(':') && starts_line(text, at) {
        end += 1;
        if let Some(length) = citation_length(&text[end..]) {
            citations.push(at..end + length);
        }
    }
    parsed
        .hidden
        .push(at - inference_mark_length(&text[..at])..end);
    Some(end)
}

/// The length of the `*(inference)*`, in any language, that stands before a marker. It is no word of the page.
fn inference_mark_length(before: &str) -> usize {
    let Some(rest) = before
        .strip_suffix(['*', '_'])
        .and_then(|rest| rest.strip_suffix(')'))
    else {
        return 0;
    };
    let opening = rest.trim_end_matches(char::is_alphabetic);
    [" *(", " _("]
        .iter()
        .find_map(|mark| opening.strip_suffix(mark))
        .map_or(0, |words| before.len() - words.len())
}

/// How far a definition runs, if it is a link, a colon and a quote. A formatter may have wrapped it.
fn citation_length(definition: &str) -> Option<usize> {
    let mut lines = lines(definition);
    let first = lines.next()?;
    let is_link = first.trim_start().starts_with('[');
    let after_link = first
        .split_once("]]:")
        .or_else(|| first.split_once("):"))
        .filter(|_| is_link)?
        .1;
    let wrapped = lines
        .take_while(|line| line.starts_with([' ', '\t']) && !line.trim_start().starts_with("[^"));
    let length = first.len()
        + wrapped
            .take_while(|line| !line.trim().is_empty())
            .map(str::len)
            .sum::<usize>();
    let quote = &definition[first.len() - after_link.len()..length];
    quote.trim_start().starts_with(['“', '"']).then_some(length)
}

fn tag(text: &str, at: usize, openings: &[usize], parsed: &mut Parsed) -> Option<usize> {
    let before = &text[parsed.body..at];
    let is_apart =
        before.is_empty() || before.ends_with(char::is_whitespace) || before.ends_with("==");
    // Obsidian looks for a tag wherever a piece of syntax has just ended, even an escape.
    let follows_syntax = before.ends_with(|last: char| last.is_ascii_punctuation())
        && is_escaped(text.as_bytes(), at - 1)
        || parsed.links.last().is_some_and(|link| link.range.end == at);
    if !is_apart && !follows_syntax && openings.binary_search(&at).is_err() {
        return None;
    }
    let ends_tag = |character: char| match character {
        '_' | '-' | '/' => false,
        '\u{2000}'..='\u{206F}' | '\u{2E00}'..='\u{2E7F}' => true,
        _ => character.is_ascii_punctuation() || character.is_whitespace(),
    };
    let name = text[at + 1..]
        .split(ends_tag)
        .next()
        .filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit()))?;
    let end = at + 1 + name.len();
    parsed.tags.push(Tag {
        name: name.into(),
        range: at..end,
    });
    Some(end)
}

/// The `%%` comments that open a line. Links and tags inside them count, but headings do not.
fn block_comments(text: &str, parsed: &Parsed) -> Vec<Range<usize>> {
    let mut marks = memchr::memmem::find_iter(text.as_bytes(), b"%%")
        .filter(|&at| at >= parsed.body && !covers(&parsed.literal, at))
        .peekable();
    let mut comments = Vec::new();
    while let Some(start) = marks.next() {
        if starts_line(text, start) {
            comments.push(start..marks.next().map_or(text.len(), |end| end + 2));
        } else {
            marks.next_if(|&end| {
                !text[start..end].contains("\n\n") && !text[start..end].contains("\n\r\n")
            });
        }
    }
    comments
}

fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t', '\u{FEFF}']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at]
        .iter()
        .rev()
        .take_while(|byte| **byte == b'\\')
        .count()
        % 2
        == 1
}

fn covers(sorted: &[Range<usize>], at: usize) -> bool {
    sorted
        .get(sorted.partition_point(|range| range.end <= at))
        .is_some_and(|range| range.start <= at)
}

fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
