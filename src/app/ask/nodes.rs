//! An answer's Markdown as a tree that a host can draw without parsing anything. What has no node here stays text.

use catena_notes::error::Result;
use catena_page::INFERENCE_WORDS;
use catena_store::host::Host;
use catena_store::session::Session;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, OffsetIter, Options, Parser, Tag};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::markdown::{GENERAL_TITLE, LOOK_FOR, UNSUPPORTED};

/// Markdown that nests deeper is shown as its text.
const MAX_DEPTH: usize = 24;

#[derive(Debug, Deserialize, Tsify)]
pub struct NodesRequest {
    /// An answer, or as much of one as there is.
    pub markdown: String,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AnswerNode {
    Paragraph {
        children: Vec<AnswerNode>,
    },
    Heading {
        level: u8,
        children: Vec<AnswerNode>,
    },
    /// `start` is the first number of a numbered list.
    List {
        start: Option<u32>,
        items: Vec<Vec<AnswerNode>>,
    },
    /// The first row is the header.
    Table {
        rows: Vec<Vec<Vec<AnswerNode>>>,
    },
    /// The kind `general` is the part that is not from the vault.
    Callout {
        kind: String,
        title: Vec<AnswerNode>,
        children: Vec<AnswerNode>,
    },
    /// What would tell, where the answer or a part of it is missing.
    LookFor {
        text: String,
    },
    CodeBlock {
        language: String,
        code: String,
    },
    Text {
        text: String,
    },
    Styled {
        style: TextStyle,
        children: Vec<AnswerNode>,
    },
    Code {
        code: String,
    },
    Math {
        tex: String,
        display: bool,
    },
    /// A link to a file of the vault.
    Link {
        path: String,
        text: String,
    },
    /// The position of a citation, counted from 1.
    Marker {
        number: usize,
    },
    Mark {
        kind: SentenceMark,
    },
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum TextStyle {
    Strong,
    Em,
    Del,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SentenceMark {
    Inference,
    Unsupported,
}

pub async fn answer_nodes(
    _: &Session,
    _: &dyn Host,
    request: NodesRequest,
) -> Result<Vec<AnswerNode>> {
    Ok(parse(&request.markdown))
}

fn parse(markdown: &str) -> Vec<AnswerNode> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH
        | Options::ENABLE_WIKILINKS;
    let events = Parser::new_ext(markdown, options).into_offset_iter();
    Builder {
        markdown,
        events,
        marker_end: 0,
    }
    .children(0)
}

struct Builder<'a> {
    markdown: &'a str,
    events: OffsetIter<'a>,
    /// The parser gives a marker in pieces. Those before this offset have been dealt with.
    marker_end: usize,
}

impl Builder<'_> {
    /// The nodes up to the end of the element that is open.
    fn children(&mut self, depth: usize) -> Vec<AnswerNode> {
        let mut nodes = Vec::new();
        let mut flattened = 0;
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::Start(_) if depth >= MAX_DEPTH => flattened += 1,
                Event::End(_) if flattened > 0 => flattened -= 1,
                Event::End(_) => break,
                Event::Start(tag) => {
                    for node in self.element(tag, depth + 1) {
                        match node {
                            AnswerNode::Text { text } => push_text(&mut nodes, &text),
                            node => nodes.push(node),
                        }
                    }
                }
                Event::Text(_) if range.end <= self.marker_end => {}
                Event::Text(text) => match marker_at(self.markdown, range.start) {
                    Some((number, end)) => {
                        self.marker_end = end;
                        nodes.push(AnswerNode::Marker { number });
                    }
                    None => push_text(&mut nodes, &text),
                },
                Event::Html(text) | Event::InlineHtml(text) => push_text(&mut nodes, &text),
                Event::SoftBreak | Event::HardBreak => push_text(&mut nodes, "\n"),
                Event::Code(code) => nodes.push(AnswerNode::Code {
                    code: as_copied(&code),
                }),
                Event::InlineMath(tex) => nodes.push(AnswerNode::Math {
                    tex: tex.to_string(),
                    display: false,
                }),
                Event::DisplayMath(tex) => nodes.push(AnswerNode::Math {
                    tex: tex.trim().into(),
                    display: true,
                }),
                _ => {}
            }
        }
        nodes
    }

    /// The children of each element that follows, up to the end of the one that is open.
    fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut all = Vec::new();
        while let Some((Event::Start(_), _)) = self.events.next() {
            all.push(read(self));
        }
        all
    }

    fn element(&mut self, tag: Tag, depth: usize) -> Vec<AnswerNode> {
        let node = match tag {
            Tag::Paragraph => paragraph(self.children(depth)),
            Tag::Heading { level, .. } => AnswerNode::Heading {
                level: level as u8,
                children: self.children(depth),
            },
            Tag::List(start) => AnswerNode::List {
                start: start.map(|start| start as u32),
                items: self.each(|item| into_blocks(item.children(depth))),
            },
            Tag::Table(_) => AnswerNode::Table {
                rows: self.each(|row| row.each(|cell| cell.children(depth))),
            },
            Tag::BlockQuote(_) => callout(self.children(depth)),
            Tag::CodeBlock(kind) => AnswerNode::CodeBlock {
                language: match kind {
                    CodeBlockKind::Fenced(language) => language.to_string(),
                    CodeBlockKind::Indented => String::new(),
                },
                code: self.code(),
            },
            Tag::Strong => AnswerNode::Styled {
                style: TextStyle::Strong,
                children: self.children(depth),
            },
            Tag::Strikethrough => AnswerNode::Styled {
                style: TextStyle::Del,
                children: self.children(depth),
            },
            Tag::Emphasis => emphasis(self.children(depth)),
            Tag::Link {
                link_type: LinkType::WikiLink { .. },
                dest_url,
                ..
            } => link(&format!("{}.md", target(&dest_url)), &self.children(depth)),
            Tag::Image {
                link_type: LinkType::WikiLink { .. },
                dest_url,
                ..
            } => link(target(&dest_url), &self.children(depth)),
            _ => return self.children(depth),
        };
        vec![node]
    }

    fn code(&mut self) -> String {
        let mut code = String::new();
        while let Some((Event::Text(text), _)) = self.events.next() {
            code.push_str(&text);
        }
        as_copied(code.trim_end_matches('\n'))
    }
}

/// The number of the marker that starts here, and its end. A bracket that is text has a backslash before it.
fn marker_at(markdown: &str, at: usize) -> Option<(usize, usize)> {
    let rest = markdown[at..].strip_prefix('[')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let backslashes = markdown[..at]
        .bytes()
        .rev()
        .take_while(|byte| *byte == b'\\')
        .count();
    if backslashes % 2 == 1 || !rest[digits..].starts_with(']') {
        return None;
    }
    Some((rest[..digits].parse().ok()?, at + digits + 2))
}

fn push_text(nodes: &mut Vec<AnswerNode>, more: &str) {
    match nodes.last_mut() {
        Some(AnswerNode::Text { text }) => text.push_str(more),
        _ => nodes.push(AnswerNode::Text { text: more.into() }),
    }
}

/// Code without the word joiners that keep other plugins from running it in a note.
fn as_copied(code: &str) -> String {
    code.replace('\u{2060}', "")
}

fn target(destination: &str) -> &str {
    destination
        .split('#')
        .next()
        .unwrap_or_default()
        .trim_end_matches('\\')
}

fn link(path: &str, children: &[AnswerNode]) -> AnswerNode {
    AnswerNode::Link {
        path: path.into(),
        text: text_of(children),
    }
}

fn text_of(nodes: &[AnswerNode]) -> String {
    let mut all = String::new();
    for node in nodes {
        match node {
            AnswerNode::Text { text } | AnswerNode::Code { code: text } => all.push_str(text),
            AnswerNode::Styled { children, .. } => all.push_str(&text_of(children)),
            _ => {}
        }
    }
    all
}

/// A formula that stands alone, but for its marks, is displayed.
fn paragraph(mut children: Vec<AnswerNode>) -> AnswerNode {
    if let [AnswerNode::Text { text }] = &children[..]
        && let Some(wanted) = text.strip_prefix(LOOK_FOR)
    {
        return AnswerNode::LookFor {
            text: wanted.into(),
        };
    }
    if let [AnswerNode::Math { display, .. }, rest @ ..] = &mut children[..] {
        *display |= text_of(rest).trim().is_empty()
            && !rest
                .iter()
                .any(|node| matches!(node, AnswerNode::Math { .. }));
    }
    AnswerNode::Paragraph { children }
}

fn emphasis(children: Vec<AnswerNode>) -> AnswerNode {
    let text = text_of(&children);
    match text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(UNSUPPORTED) => AnswerNode::Mark {
            kind: SentenceMark::Unsupported,
        },
        Some(word) if INFERENCE_WORDS.iter().any(|(_, known)| *known == word) => AnswerNode::Mark {
            kind: SentenceMark::Inference,
        },
        _ => AnswerNode::Styled {
            style: TextStyle::Em,
            children,
        },
    }
}

/// The parser gives the text of a tight list's item without a paragraph around it.
fn into_blocks(nodes: Vec<AnswerNode>) -> Vec<AnswerNode> {
    use AnswerNode::{Callout, CodeBlock, Heading, List, Paragraph, Table};
    let mut blocks = Vec::new();
    let mut line = Vec::new();
    for node in nodes {
        if matches!(
            node,
            Paragraph { .. }
                | Heading { .. }
                | List { .. }
                | Table { .. }
                | Callout { .. }
                | CodeBlock { .. }
        ) {
            if !line.is_empty() {
                blocks.push(Paragraph {
                    children: std::mem::take(&mut line),
                });
            }
            blocks.push(node);
        } else {
            line.push(node);
        }
    }
    if !line.is_empty() {
        blocks.push(Paragraph { children: line });
    }
    blocks
}

/// Takes the kind and the title from a quotation's first line, as in `[!dispute] When did it open?`.
fn callout(mut children: Vec<AnswerNode>) -> AnswerNode {
    let (mut kind, mut title) = (String::from("quote"), Vec::new());
    if let Some(AnswerNode::Paragraph { children: opening }) = children.first_mut()
        && let Some(AnswerNode::Text { text }) = opening.first_mut()
        && let Some((name, rest)) = text
            .strip_prefix("[!")
            .and_then(|rest| rest.split_once(']'))
    {
        kind = name.into();
        *text = rest.trim_start_matches(' ').into();
        while !opening.is_empty() {
            if let AnswerNode::Text { text } = &mut opening[0]
                && let Some((end_of_title, rest)) = text.split_once('\n')
            {
                push_text(&mut title, end_of_title);
                *text = rest.into();
                break;
            }
            title.push(opening.remove(0));
        }
        if opening.is_empty() {
            children.remove(0);
        }
    }
    if text_of(&title) == GENERAL_TITLE {
        kind = "general".into();
    }
    AnswerNode::Callout {
        kind,
        title,
        children,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    fn nodes(markdown: &str) -> Value {
        serde_json::to_value(super::parse(markdown)).unwrap()
    }

    #[test]
    fn tells_markers_marks_and_links_from_text() {
        let expected = json!([
            {"type": "link", "path": "wiki/Mill.md", "text": "It"},
            {"type": "text", "text": " has [2] wheels. "},
            {"type": "mark", "kind": "inference"},
            {"type": "marker", "number": 1},
            {"type": "marker", "number": 12},
            {"type": "text", "text": " See "},
            {"type": "code", "code": "a[3]"},
        ]);
        let markdown = r"[[wiki/Mill|It]] has \[2\] wheels. *(inference)*[1][12] See `a[3]`";
        assert_eq!(nodes(markdown)[0]["children"], expected);
    }

    #[test]
    fn html_pictures_and_web_links_are_only_text() {
        let text = json!([{"type": "text", "text": "a b <img src=x>"}]);
        assert_eq!(
            nodes("![a](https://x.test/a.png) [b](https://x.test) <img src=x>")[0]["children"],
            text
        );
    }

    #[test]
    fn reads_tables_lists_and_the_general_part() {
        let all = nodes(
            "| A |\n| - |\n| b[1] |\n\n3. c\n   - d\n\n> [!info] Not from the vault\n> Try it.\n\nTo look for: a map",
        );
        assert_eq!(
            all[0]["rows"][1][0][1],
            json!({"type": "marker", "number": 1})
        );
        assert_eq!(
            (&all[1]["start"], &all[1]["items"][0][1]["type"]),
            (&json!(3), &json!("list"))
        );
        assert_eq!(all[3], json!({"type": "look_for", "text": "a map"}));
        assert_eq!(all[2]["kind"], "general");
        assert_eq!(all[2]["children"][0]["children"][0]["text"], "Try it.");
    }
}
