//! Inline Markdown as a flat list of styled runs.

use std::ops::Range;

use catena_notes::markdown::escape::{one_line, unescape};
use catena_notes::markdown::pieces::leading_link;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::OPTIONS;
use crate::body::excerpt::without_caption;

/// A stretch of inline text of one kind and style.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub kind: RunKind,
    /// Plain text: the words, the code, the TeX, or a marker's label.
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunKind {
    Text,
    Code,
    Math,
    DisplayMath,
    /// A link to a note or file in the vault.
    Link {
        target: String,
        anchor: Option<String>,
    },
    /// A link that leads out of the vault.
    External(String),
    /// A picture or an embedded note, with its address.
    Embed(String),
    Html,
    /// A footnote marker.
    Marker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
}

impl Run {
    pub(crate) fn text(text: &str, style: Style) -> Self {
        Self {
            kind: RunKind::Text,
            text: text.into(),
            style,
        }
    }

    /// What a reader sees. Code and math keep their delimiters.
    pub fn plain(&self) -> String {
        match self.kind {
            RunKind::Code => format!("`{}`", self.text),
            RunKind::Math | RunKind::DisplayMath => format!("${}$", self.text),
            RunKind::Marker => String::new(),
            _ => self.text.clone(),
        }
    }
}

/// Calls `visit` with each inline event of `markdown` and its bytes, however its first characters look.
pub(crate) fn inline_events(markdown: &str, visit: &mut dyn FnMut(Event, Range<usize>)) {
    // A word in front keeps the text from starting a list, a heading or a definition.
    const LEAD: &str = "a ";
    let line = format!("{LEAD}{}", markdown.replace(['\r', '\n'], " "));
    for (event, range) in Parser::new_ext(&line, OPTIONS).into_offset_iter() {
        let shifted = range.start.saturating_sub(LEAD.len())..range.end.saturating_sub(LEAD.len());
        match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
            Event::Text(text) if range.start == 0 => {
                visit(
                    Event::Text(text.get(LEAD.len()..).unwrap_or_default().into()),
                    shifted,
                );
            }
            event => visit(event, shifted),
        }
    }
}

/// The runs of a claim's text.
pub fn runs(markdown: &str) -> Vec<Run> {
    if !markdown.contains(['\\', '*', '_', '~', '`', '$', '[', '<', '&']) {
        return vec![Run::text(
            &markdown.replace(['\r', '\n'], " "),
            Style::default(),
        )];
    }
    let mut reader = Reader {
        markdown,
        runs: Vec::new(),
        open: Vec::new(),
        link_depth: 0,
    };
    inline_events(markdown, &mut |event, range| reader.read(event, range));
    reader.runs
}

struct Reader<'a> {
    markdown: &'a str,
    runs: Vec<Run>,
    /// The style inside each emphasis that is open.
    open: Vec<Style>,
    link_depth: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>) {
        let written = &self.markdown[range];
        let style = self.style();
        match event {
            Event::Start(Tag::Link { dest_url, .. }) if self.link_depth == 0 => {
                self.link_depth = 1;
                match leading_link(&written.replace(['\r', '\n'], " ")) {
                    Some((link, _)) => {
                        let kind = RunKind::Link {
                            target: link.target.clone(),
                            anchor: link.anchor.clone(),
                        };
                        self.push(kind, &unescape(link.shown()));
                    }
                    None => self.push(
                        RunKind::External(dest_url.to_string()),
                        &bracketed_words(written),
                    ),
                }
            }
            Event::Start(Tag::Image { dest_url, .. }) if self.link_depth == 0 => {
                self.link_depth = 1;
                self.push(
                    RunKind::Embed(dest_url.to_string()),
                    &bracketed_words(&written[1..]),
                );
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => self.link_depth += 1,
            Event::End(TagEnd::Link | TagEnd::Image) => self.link_depth -= 1,
            _ if self.link_depth > 0 => {}
            // Obsidian strikes through only between two tildes.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !written.starts_with("~~") =>
            {
                self.push(RunKind::Text, "~");
            }
            Event::Start(Tag::Strikethrough) => self.open.push(Style {
                struck: true,
                ..style
            }),
            Event::Start(Tag::Strong) => self.open.push(Style {
                bold: true,
                ..style
            }),
            Event::Start(Tag::Emphasis) => self.open.push(Style {
                italic: true,
                ..style
            }),
            Event::End(_) => drop(self.open.pop()),
            Event::Text(text) => self.push(RunKind::Text, &text),
            Event::Code(code) => self.push(RunKind::Code, &code),
            Event::InlineMath(tex) => self.push(RunKind::Math, &tex),
            Event::DisplayMath(tex) => self.push(RunKind::DisplayMath, tex.trim()),
            Event::InlineHtml(html) | Event::Html(html) => self.push(RunKind::Html, &html),
            Event::FootnoteReference(label) => self.push(RunKind::Marker, &label.to_lowercase()),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.open.last().copied().unwrap_or_default()
    }

    fn push(&mut self, kind: RunKind, text: &str) {
        let style = self.style();
        push_run(
            &mut self.runs,
            Run {
                kind,
                text: text.into(),
                style,
            },
        );
    }
}

/// Adds a run, joined to the last one if both are text of one style.
pub(crate) fn push_run(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.kind == RunKind::Text && run.text.is_empty() => {}
        Some(last)
            if last.kind == RunKind::Text
                && run.kind == RunKind::Text
                && last.style == run.style =>
        {
            last.text.push_str(&run.text);
        }
        _ => runs.push(run),
    }
}

/// The words of `[words](address)`, `[[file|words]]` or `<address>`.
fn bracketed_words(written: &str) -> String {
    if let Some(inner) = written
        .strip_prefix("[[")
        .and_then(|rest| rest.strip_suffix("]]"))
    {
        return inner.rsplit('|').next().unwrap_or_default().into();
    }
    match written.rfind("](") {
        Some(end) => unescape(&written[1..end]),
        None => written.trim_matches(['<', '>']).into(),
    }
}

/// The runs of plain text, in which only `code` and `$math$` mean anything.
pub(crate) fn runs_of_plain(text: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(['`', '$']) {
        let (kind, fence) = if rest[start..].starts_with('`') {
            (RunKind::Code, '`')
        } else {
            (RunKind::Math, '$')
        };
        let is_span = |(inner, after): &(&str, &str)| {
            let is_amount = fence == '$' && after.starts_with(|c: char| c.is_ascii_digit());
            !inner.is_empty() && inner.trim() == *inner && !is_amount
        };
        match rest[start + 1..].split_once(fence).filter(is_span) {
            Some((inner, after)) => {
                push_run(&mut runs, Run::text(&rest[..start], Style::default()));
                runs.push(Run {
                    kind,
                    text: inner.into(),
                    style: Style::default(),
                });
                rest = after;
            }
            None => {
                push_run(&mut runs, Run::text(&rest[..=start], Style::default()));
                rest = &rest[start + 1..];
            }
        }
    }
    push_run(&mut runs, Run::text(rest, Style::default()));
    runs
}

/// Whether a claim's text is an excerpt's, and so a block and its caption.
pub(crate) fn is_excerpt_text(markdown: &str) -> bool {
    markdown.contains("\n\n")
}

/// What a reader sees of a claim's text, on one line.
pub(crate) fn plain_text(markdown: &str) -> String {
    if !is_excerpt_text(markdown) {
        return one_line(&runs(markdown).iter().map(Run::plain).collect::<String>());
    }
    let mut text = String::new();
    for event in Parser::new_ext(without_caption(markdown), OPTIONS) {
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => text.extend(["$", tex.trim(), "$"]),
            _ => text.push(' '),
        }
    }
    one_line(&text)
}
