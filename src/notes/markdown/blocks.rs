//! The part of a note that CommonMark describes, read with pulldown-cmark. `inline` adds Obsidian's own syntax.

use std::ops::Range;

use crate::message;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::link::Link;
use super::note::{Block, Heading, Parsed, Problem, ProblemKind};
use super::properties::lines;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_STRIKETHROUGH);

/// What the second pass needs to know.
#[derive(Default)]
pub struct Layout {
    /// The `](…)` of each Markdown link.
    pub destinations: Vec<Range<usize>>,
    /// Each `#` that directly follows markup, such as `**`, where a tag needs no space before it. Sorted.
    pub openings: Vec<usize>,
}

struct OpenLink {
    range: Range<usize>,
    destination: String,
    embed: bool,
    text_end: usize,
}

pub fn read(text: &str, parsed: &mut Parsed) -> Layout {
    let body = parsed.body;
    let mut layout = Layout::default();
    let mut links: Vec<OpenLink> = Vec::new();
    let mut items: Vec<usize> = Vec::new();
    let (mut depth, mut after_markup) = (0_usize, false);
    let mut previous: Option<Range<usize>> = None;

    for (event, range) in Parser::new_ext(&text[body..], OPTIONS).into_offset_iter() {
        let range = body + range.start..body + range.end;
        let Some(source) = text.get(range.clone()) else {
            continue;
        };
        let trimmed = || range.start..range.start + source.trim_end().len();
        match &event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                parsed.headings.push(Heading {
                    level: *level as u8,
                    text: heading_text(source),
                    range: trimmed(),
                });
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                if matches!(kind, CodeBlockKind::Fenced(_)) && depth == 0 && !is_closed(source) {
                    let message = message!(
                        fence_unclosed,
                        "A code fence is never closed, so the rest of the note is code. Close it."
                    );
                    parsed.problems.push(Problem {
                        kind: ProblemKind::UnclosedFence,
                        offset: range.start,
                        message,
                    });
                }
                parsed.literal.push(range.clone());
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                read_html(source, range.start, parsed)
            }
            // In "$5 or US$6" Obsidian sees two prices.
            Event::InlineMath(_)
                if text[range.end..].starts_with(|next: char| next.is_ascii_digit()) => {}
            Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                parsed.literal.push(range.clone())
            }
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink | LinkType::Email,
                ..
            }) => {
                parsed.literal.push(range.clone());
            }
            Event::Start(Tag::Item) => items.push(range.start),
            Event::End(TagEnd::Item) => drop(items.pop()),
            Event::Text(_) if after_markup && source.starts_with('#') => {
                layout.openings.push(range.start)
            }
            _ => {}
        }

        if let Event::End(TagEnd::Link | TagEnd::Image) = event
            && let Some(link) = links.pop_if(|link| link.range == range)
        {
            close_link(text, link, &mut layout, parsed);
        }
        if let Some(link) = links.last_mut() {
            link.text_end = link.text_end.max(range.end);
        }
        if let Event::Start(
            tag @ (Tag::Link {
                link_type: LinkType::Inline,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type: LinkType::Inline,
                dest_url,
                ..
            }),
        ) = &event
        {
            let embed = matches!(tag, Tag::Image { .. });
            let text_end = range.start + 1 + usize::from(embed);
            links.push(OpenLink {
                range: range.clone(),
                destination: dest_url.to_string(),
                embed,
                text_end,
            });
        }

        after_markup = !matches!(event, Event::Text(_));
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Text(_) if source.contains('^') => {
                let is_code = parsed
                    .literal
                    .last()
                    .is_some_and(|literal| literal.contains(&range.start));
                if let Some(at) = block_id(text, &range).filter(|_| !is_code) {
                    let id = text[at + 1..range.end].trim_end().to_owned();
                    parsed.hidden.push(at..range.end);
                    // Outside a list the start is known only when the top-level block ends.
                    parsed.blocks.push(Block {
                        id,
                        range: items.last().copied().unwrap_or(at)..range.end,
                    });
                }
            }
            _ => {}
        }
        if depth == 0 {
            if let Some(block) = parsed
                .blocks
                .last_mut()
                .filter(|block| range.contains(&block.range.start))
                && text[block.range.start..].starts_with('^')
            {
                // An id on a line of its own names the block before it.
                let is_alone = block.range.start == range.start;
                block.range = previous.filter(|_| is_alone).unwrap_or_else(trimmed);
            }
            previous = Some(trimmed());
        }
    }
    layout
}

/// The link that `text` is, if it is exactly one Markdown link.
pub fn sole_link(text: &str) -> Option<Link> {
    if !text.starts_with('[') || !text.ends_with(')') {
        return None;
    }
    let mut parsed = Parsed::default();
    read(text, &mut parsed);
    parsed
        .links
        .pop()
        .filter(|link| link.range == (0..text.len()))
}

fn close_link(text: &str, open: OpenLink, layout: &mut Layout, parsed: &mut Parsed) {
    let OpenLink {
        range,
        destination,
        embed,
        text_end,
    } = open;
    let Some(end) = text
        .get(text_end..range.end)
        .and_then(|tail| tail.find("]("))
        .map(|at| text_end + at)
    else {
        return;
    };
    // `[[Note]](aside)` is a wikilink and some text.
    if Link::wikilink(&text[range.start..=end])
        .is_some_and(|link| range.start + link.range.end == end + 1)
    {
        return;
    }
    layout.destinations.push(end..range.end);
    let start = range.start + 1 + usize::from(embed);
    // Images nest, and a copy of each one's whole text would be quadratic.
    let display = &text[start..text.floor_char_boundary(end.min(start + 2048))];
    parsed.hidden.extend([range.start..start, end..range.end]);
    parsed
        .links
        .extend(Link::inline(&destination, display).map(|link| Link {
            range,
            embed,
            ..link
        }));
}

/// Hides tags and comments, and leaves the text between them to be searched.
fn read_html(source: &str, offset: usize, parsed: &mut Parsed) {
    // CommonMark gives a comment's block the rest of its last line, where Obsidian goes back to Markdown.
    let comment_end = source
        .trim_start()
        .starts_with("<!--")
        .then(|| source.find("-->"))
        .flatten();
    let source = comment_end.map_or(source, |end| &source[..end + 3]);
    parsed.literal.push(offset..offset + source.len());
    let mut done = 0;
    while let Some(start) = source[done..].find('<').map(|at| done + at) {
        let closer = if source[start..].starts_with("<!--") {
            "-->"
        } else {
            ">"
        };
        done = source[start..]
            .find(closer)
            .map_or(source.len(), |at| start + at + closer.len());
        parsed.hidden.push(offset + start..offset + done);
    }
}

fn heading_text(source: &str) -> String {
    let source = source.trim();
    if let Some((text, _underline)) = source.rsplit_once(['\n', '\r']) {
        return text.trim().to_owned();
    }
    let text = source.trim_start_matches('#');
    let unclosed = text.trim_end_matches('#');
    if unclosed.ends_with([' ', '\t']) {
        unclosed
    } else {
        text
    }
    .trim()
    .to_owned()
}

fn is_closed(fence: &str) -> bool {
    let mut lines = lines(fence).map(str::trim);
    let first = lines.next().unwrap_or_default();
    let mark = if first.starts_with('~') { '~' } else { '`' };
    let length = first.len() - first.trim_start_matches(mark).len();
    lines
        .last()
        .is_some_and(|last| last.len() >= length && last.chars().all(|character| character == mark))
}

/// Where the `^` is, if this run of text ends its block with an id.
fn block_id(text: &str, run: &Range<usize>) -> Option<usize> {
    let at = run.start + text[run.clone()].rfind('^')?;
    let id = text[at + 1..run.end].trim_end();
    let is_id = !id.is_empty()
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_apart =
        at == 0 || text[..at].ends_with(char::is_whitespace) || text[..at].ends_with("]]");
    if !is_id || !is_apart {
        return None;
    }
    let mut after = lines(&text[run.end..]);
    let ends_line = after.next().is_none_or(|rest| rest.trim().is_empty());
    let starts_block = |line: &str| {
        let line = line
            .trim_start_matches([' ', '\t', '>'])
            .trim_start_matches(|digit: char| digit.is_ascii_digit());
        line.trim().is_empty() || line.starts_with(['-', '*', '+', '.', ')', '#', '`', '~', '|'])
    };
    (ends_line && after.next().is_none_or(starts_block)).then_some(at)
}
