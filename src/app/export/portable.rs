//! Turns Obsidian's Markdown into CommonMark with tables and footnotes. Comments, which Obsidian hides, stay behind.

use std::ops::Range;

use catena_formats::okf;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::{self, Link, Parsed};
use catena_notes::vault::{self, Vault};
use catena_page::names::capitalised;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// What becomes of a link.
pub enum Fate {
    /// Only for a link that is Markdown already.
    Stays,
    Leads(String),
    Words,
}

/// The body of `text`, which is the note at `path` or part of it. `fate` is given each link and the file it leads to.
pub fn body(
    vault: &Vault,
    path: &str,
    text: &str,
    fate: &mut dyn FnMut(&Link, Option<&str>) -> Fate,
) -> String {
    let parsed = markdown::parse(text);
    let comments = comments(text, &parsed);
    let mut edits: Vec<(Range<usize>, String)> = comments
        .iter()
        .map(|range| (range.clone(), String::new()))
        .collect();
    for link in parsed
        .links
        .iter()
        .filter(|link| link.property.is_none() && !covers(&comments, link.range.start))
    {
        edits.extend(link_edits(
            text,
            link,
            fate(link, okf::resolve(vault, &link.target, path)),
        ));
    }
    for block in &parsed.blocks {
        let ids = text
            .match_indices(&format!("^{}", block.id))
            .map(|(at, id)| at..at + id.len())
            .collect::<Vec<_>>();
        edits.extend(
            ids.into_iter()
                .filter(|id| {
                    let goes_on =
                        text[id.end..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-');
                    covers(&parsed.hidden, id.start)
                        && !goes_on
                        && !text[..id.start].ends_with(['[', '#'])
                })
                .map(|id| (id, String::new())),
        );
    }
    for (at, _) in text
        .match_indices("[!")
        .filter(|(at, _)| !covers(&parsed.literal, *at))
    {
        edits.extend(callout(text, at));
    }
    // Not every reader strikes text through, and a statement that was withdrawn must not read as a fact.
    let ends = text
        .match_indices("~~[^")
        .chain(text.match_indices("~~ *("));
    for (at, _) in ends.filter(|(at, _)| !covers(&parsed.literal, *at)) {
        edits.push((at + 2..at + 2, " (withdrawn)".into()));
    }

    let (mut portable, mut done) = (String::new(), parsed.body);
    catena_notes::order::sort_by_key(&mut edits, |(range, _)| range.start);
    for (range, replacement) in &edits {
        if range.start >= done {
            portable.extend([&text[done..range.start], replacement]);
            done = range.end;
        }
    }
    portable += &text[done..];
    format!("{}\n", portable.trim_start_matches('\n').trim_end())
}

fn link_edits(text: &str, link: &Link, fate: Fate) -> Vec<(Range<usize>, String)> {
    let range = link.range.clone();
    if link.markdown {
        // Only the ends change, since its words may hold an image.
        let words = range.start + 1 + usize::from(link.embed);
        let tail = words + link.display.as_ref().map_or(0, String::len)..range.end;
        return match fate {
            _ if !text
                .get(tail.clone())
                .is_some_and(|tail| tail.starts_with("](")) =>
            {
                Vec::new()
            }
            Fate::Stays => Vec::new(),
            Fate::Leads(to) => vec![(tail, format!("]({to})"))],
            Fate::Words => vec![(range.start..words, String::new()), (tail, String::new())],
        };
    }
    let is_image = link.embed && super::pictures::media_type(&link.target).is_some();
    // An image's `|300` is its width.
    let is_size = |words: &str| is_image && words.chars().all(|c| c.is_ascii_digit() || c == 'x');
    let words = Some(link.shown()).filter(|words| !is_size(words) && !words.is_empty());
    let words = escape(words.as_deref().unwrap_or(vault::file_name(&link.target)));
    let replacement = match fate {
        Fate::Leads(to) => format!("{}[{words}]({to})", if is_image { "!" } else { "" }),
        Fate::Stays | Fate::Words => words,
    };
    vec![(range, replacement)]
}

/// Sorted and disjoint. A `%%` that is never closed hides the rest of the note, as it does in Obsidian.
pub(super) fn comments(text: &str, parsed: &Parsed) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), parsed.body);
    while let Some(start) = text[at..].find(['<', '%']).map(|offset| at + offset) {
        at = start + 1;
        let closer = match &text[start..] {
            rest if rest.starts_with("<!--") && covers(&parsed.hidden, start) => "-->",
            rest if rest.starts_with("%%")
                && !covers(&parsed.literal, start)
                && !text[..start].ends_with('\\') =>
            {
                "%%"
            }
            _ => continue,
        };
        let starts_line = text[..start].ends_with('\n') || start == parsed.body;
        at = match text[start + 2..].find(closer) {
            Some(length) => start + 2 + length + closer.len(),
            None if starts_line => text.len(),
            None => continue,
        };
        found.push(start..at);
    }
    found
}

/// `> [!dispute] Cost` becomes `> **Dispute:** Cost`, on a line of its own.
fn callout(text: &str, at: usize) -> Vec<(Range<usize>, String)> {
    let before = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
    let line = text[at..].lines().next().unwrap_or_default();
    let is_opening = before.contains('>') && before.chars().all(|c| "> \t".contains(c));
    let Some((kind, title)) = line[2..]
        .split_once(']')
        .filter(|(kind, _)| is_opening && !kind.contains('['))
    else {
        return Vec::new();
    };
    let title = title.strip_prefix(['+', '-']).unwrap_or(title);
    let (end, colon) = (
        at + line.len(),
        if title.trim().is_empty() { "" } else { ":" },
    );
    vec![
        (
            at..end - title.len(),
            format!("**{}{colon}**", escape(&capitalised(kind))),
        ),
        (end..end, "  ".into()),
    ]
}

fn covers(sorted: &[Range<usize>], at: usize) -> bool {
    sorted
        .get(sorted.partition_point(|range| range.end <= at))
        .is_some_and(|range| range.start <= at)
}

/// A path as a link's destination.
pub fn encoded(path: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    utf8_percent_encode(path, UNSAFE).collect()
}

/// The fragment that GitHub gives a heading.
pub fn slug(heading: &str) -> String {
    let kept = heading
        .trim()
        .chars()
        .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

/// What follows `#` in a link to this file, if another reader can use it.
pub fn fragment(link: &Link, target: &str) -> Option<String> {
    let subpath = link
        .subpath
        .as_deref()
        .filter(|subpath| !subpath.starts_with('^') && !subpath.is_empty())?;
    Some(
        match subpath
            .strip_prefix("page=")
            .filter(|_| !vault::is_markdown(target))
        {
            Some(number) => format!("page={}", encoded(number)),
            None => encoded(&slug(subpath.rsplit('#').next()?)),
        },
    )
}
