//! The block structure of Markdown, with the bytes of each block. Pages and models' replies are both read through it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::OPTIONS;

/// Blocks that are nested deeper are not looked into, so that no text can exhaust the stack.
const MAX_DEPTH: usize = 24;

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub range: Range<usize>,
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum NodeKind {
    Paragraph,
    /// The text of a tight list item or of a heading.
    Text,
    Heading(u8),
    List(Option<u64>),
    Item,
    Quote,
    /// With each column's rule, if any is aligned.
    Table(Vec<&'static str>),
    Row,
    Cell,
    /// Fenced code, with what stands between the fences.
    Fence(String),
    IndentedCode,
    Html,
    Other,
}

/// The top-level blocks of `text`.
pub(crate) fn outline(text: &str) -> Vec<Node> {
    let mut open = vec![Node::new(NodeKind::Other, 0..text.len())];
    let mut too_deep = 0;
    let parsed = without_bare_returns(text);
    for (event, range) in Parser::new_ext(&parsed, OPTIONS).into_offset_iter() {
        let depth = open.len();
        let Some(parent) = open.last_mut() else { break };
        match event {
            Event::Start(tag) if !is_inline(tag.to_end()) => {
                if too_deep == 0
                    && (depth < MAX_DEPTH
                        || parent.kind != NodeKind::Quote && parent.kind != NodeKind::Item)
                {
                    open.push(Node::new(kind_of(&tag), range));
                    continue;
                }
                if too_deep == 0 {
                    parent.children.push(Node::new(NodeKind::Other, range));
                }
                too_deep += 1;
            }
            Event::End(tag) if !is_inline(tag) && too_deep > 0 => too_deep -= 1,
            Event::End(tag) if !is_inline(tag) => {
                if let (Some(node), Some(parent)) = (open.pop(), open.last_mut()) {
                    parent.children.push(node);
                }
            }
            _ if too_deep > 0 => {}
            Event::Rule => parent.children.push(Node::new(NodeKind::Other, range)),
            event => parent.take_inline(&event, range, text),
        }
    }
    open.swap_remove(0).children
}

/// The same bytes with a space for each carriage return that stands alone. Only a line feed ends a line of a page.
fn without_bare_returns(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    text.split("\r\n")
        .map(|part| part.replace('\r', " "))
        .collect::<Vec<_>>()
        .join("\r\n")
        .into()
}

impl Node {
    fn new(kind: NodeKind, range: Range<usize>) -> Self {
        Self {
            kind,
            range,
            children: Vec::new(),
        }
    }

    fn take_inline(&mut self, event: &Event, range: Range<usize>, text: &str) {
        match (&mut self.kind, self.children.last_mut()) {
            (NodeKind::Fence(code), _) => {
                if let Event::Text(lines) = event {
                    code.push_str(lines);
                }
            }
            (NodeKind::Item | NodeKind::Heading(_), Some(last)) if last.kind == NodeKind::Text => {
                last.range.end = last.range.end.max(range.end);
            }
            (NodeKind::Item | NodeKind::Heading(_), _) => {
                // The range of an escaped character leaves out its backslash.
                let start = range.start - usize::from(text[..range.start].ends_with('\\'));
                self.children
                    .push(Self::new(NodeKind::Text, start..range.end));
            }
            _ => {}
        }
    }

    pub fn is_prose(&self) -> bool {
        matches!(self.kind, NodeKind::Paragraph | NodeKind::Text)
    }

    /// The inline Markdown of a paragraph, heading or cell. Where it `is_nested`, its containers' indentation goes.
    pub fn inline(&self, text: &str, is_nested: bool) -> String {
        if let NodeKind::Heading(_) = self.kind {
            return self
                .children
                .first()
                .map(|words| words.inline(text, is_nested))
                .unwrap_or_default();
        }
        let mut lines = text[self.range.clone()]
            .trim_matches([' ', '\t', '\r', '\n'])
            .lines();
        let mut inline = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            inline.push('\n');
            inline.push_str(if is_nested {
                line.trim_start_matches([' ', '\t', '>'])
            } else {
                line
            });
        }
        inline
    }

    /// What a table's row holds beyond the header's width, which no reader shows.
    pub fn beyond_last_cell<'a>(&self, text: &'a str) -> &'a str {
        let shown_end = self
            .children
            .last()
            .map_or(self.range.end, |last| last.range.end.min(self.range.end));
        text[shown_end..self.range.end]
            .trim()
            .trim_matches('|')
            .trim()
    }

    /// Its Markdown, as it would stand outside its containers.
    pub fn markdown(&self, text: &str) -> String {
        let markdown = unindented(text, self.range.clone());
        if self.kind == NodeKind::IndentedCode {
            return markdown
                .lines()
                .map(|line| format!("    {line}"))
                .collect::<Vec<_>>()
                .join("\n");
        }
        markdown
    }
}

/// The lines of a range, without as much indentation as its first line has before it.
pub(crate) fn unindented(text: &str, range: Range<usize>) -> String {
    let column = range.start - line_start(text, range.start);
    let mut lines = text[range].trim_end_matches(['\r', '\n', ' ']).lines();
    let mut markdown = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let indent = line
            .bytes()
            .take(column)
            .take_while(|byte| matches!(byte, b' ' | b'\t' | b'>'))
            .count();
        markdown.extend(["\n", &line[indent..]]);
    }
    markdown
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The first line of a callout, taken apart, and the rest of its paragraph.
pub(crate) struct CalloutHead<'a> {
    pub kind: &'a str,
    pub fold: Option<char>,
    pub title: &'a str,
    pub rest: &'a str,
}

impl<'a> CalloutHead<'a> {
    pub fn parse(paragraph: &'a str) -> Option<Self> {
        let (line, rest) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
        let (kind, after) = line.strip_prefix("[!")?.split_once(']')?;
        let fold = after
            .chars()
            .next()
            .filter(|mark| matches!(mark, '+' | '-'));
        let title = after[usize::from(fold.is_some())..].trim();
        (!kind.is_empty()).then_some(Self {
            kind,
            fold,
            title,
            rest,
        })
    }
}

/// The level and plain text of the heading with which Markdown starts.
pub fn heading(markdown: &str) -> Option<(usize, String)> {
    let line = markdown
        .lines()
        .next()
        .filter(|line| line.starts_with('#'))?;
    let node = outline(line).pop()?;
    let NodeKind::Heading(level) = node.kind else {
        return None;
    };
    Some((
        level.into(),
        super::runs::plain_text(&node.inline(line, false)),
    ))
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}

fn kind_of(tag: &Tag) -> NodeKind {
    match tag {
        Tag::Paragraph => NodeKind::Paragraph,
        Tag::Heading { level, .. } => NodeKind::Heading(*level as u8),
        Tag::List(start) => NodeKind::List(*start),
        Tag::Item => NodeKind::Item,
        Tag::BlockQuote(_) => NodeKind::Quote,
        Tag::Table(columns) if columns.iter().all(|column| *column == Alignment::None) => {
            NodeKind::Table(Vec::new())
        }
        Tag::Table(columns) => NodeKind::Table(columns.iter().map(rule_of).collect()),
        Tag::TableHead | Tag::TableRow => NodeKind::Row,
        Tag::TableCell => NodeKind::Cell,
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => NodeKind::Fence(String::new()),
        Tag::CodeBlock(CodeBlockKind::Indented) => NodeKind::IndentedCode,
        Tag::HtmlBlock => NodeKind::Html,
        _ => NodeKind::Other,
    }
}

fn rule_of(alignment: &Alignment) -> &'static str {
    match alignment {
        Alignment::None => "---",
        Alignment::Left => ":---",
        Alignment::Center => ":---:",
        Alignment::Right => "---:",
    }
}
