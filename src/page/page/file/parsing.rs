//! Turns the Markdown of a page's body into blocks, losing no byte.

use std::ops::Range;

use super::migration::Fingerprints;
use super::ownership::Ownership;
use super::segments::is_closed_fence;

use crate::body::block::{Block, Cell, Kind, List, Stored, Table, is_ledger};
use crate::body::callout::{CHART, Callout};
use crate::body::claim::Claim;
use crate::body::excerpt::CAPTION;
use crate::body::marks::Marked;
use crate::body::outline::{CalloutHead, Node, NodeKind, line_start, outline, unindented};
use crate::body::traversal::context;

pub(crate) struct BodyParser<'a, 'f> {
    pub ownership: Ownership<'a>,
    pub fingerprints: &'f mut Fingerprints,
    pub blocks: Vec<Block>,
    /// An Obsidian comment, `%%`, is open.
    pub in_comment: bool,
}

impl BodyParser<'_, '_> {
    /// Reads a stretch of the body that holds no citation line or trailer.
    pub fn read(&mut self, mut text: &str) {
        while !text.is_empty() {
            let nodes = outline(text);
            let Some((count, end)) = first_break(&nodes, text) else {
                return self.read_nodes(&nodes, text);
            };
            let (part, rest) = text.split_at(end);
            match &nodes[count] {
                Node {
                    kind: NodeKind::Fence(_),
                    range,
                    ..
                } => {
                    let start = line_start(text, range.start);
                    self.read_nodes(&nodes[..count], &text[..start]);
                    self.push_verbatim(&part[start..]);
                }
                _ => self.read_nodes(&outline(part), part),
            }
            text = rest;
        }
    }

    /// Adds a block that is not looked into. `text` ends with the blank lines that follow it.
    pub fn push_verbatim(&mut self, text: &str) {
        self.push(Block::verbatim(split_gap(text).0).kind, text);
    }

    fn push(&mut self, kind: Kind, text: &str) {
        let (text, gap) = split_gap(text);
        if text.is_empty() {
            if let Some(stored) = self.blocks.last_mut().and_then(|last| last.stored.as_mut()) {
                stored.gap.push_str(gap);
            }
            return;
        }
        let mut block = Block::new(kind);
        let digest = block.digest();
        block.stored = Some(Stored {
            text: text.into(),
            gap: gap.into(),
            digest,
            next: None,
        });
        if let Some(stored) = self.blocks.last_mut().and_then(|last| last.stored.as_mut()) {
            stored.next = Some(digest);
        }
        self.blocks.push(block);
    }

    fn read_nodes(&mut self, nodes: &[Node], text: &str) {
        let (mut done, mut at) = (0, 0);
        while at < nodes.len() {
            let count = if is_excerpt(&nodes[at..], text) { 2 } else { 1 };
            let start = line_start(text, nodes[at].range.start).max(done);
            // A link's reference definition makes no node.
            self.push_verbatim(&text[done..start]);
            let last = &nodes[at + count - 1];
            done = end_of_blank_lines(
                text,
                last.range.start + text[last.range.clone()].trim_end().len(),
            );
            self.read_top_level(&nodes[at..at + count], text, start..done);
            at += count;
        }
        self.push_verbatim(&text[done..]);
    }

    fn read_top_level(&mut self, nodes: &[Node], text: &str, range: Range<usize>) {
        let written = &text[range];
        let was_in_comment = self.in_comment;
        if !matches!(nodes[0].kind, NodeKind::Fence(_) | NodeKind::IndentedCode) {
            let marks = written.matches("%%").count();
            let opens = marks % 2 == 1 && written.lines().any(|line| line.starts_with("%%"));
            self.in_comment = if was_in_comment {
                marks.is_multiple_of(2)
            } else {
                opens
            };
        }
        let is_text = !matches!(nodes[0].kind, NodeKind::Fence(_)) && nodes.len() == 1;
        if was_in_comment || self.in_comment || (is_text && is_ledger(written)) {
            return self.push_verbatim(written);
        }
        let parts = if is_text {
            self.fingerprints.parts(split_gap(written).0)
        } else {
            Vec::new()
        };
        if parts.len() > 1 {
            // Format 1's block, joined to other lines.
            let starts: Vec<usize> = parts
                .iter()
                .map(|(start, _)| *start)
                .chain([written.len()])
                .collect();
            for (ends, (_, is_compilers)) in starts.windows(2).zip(parts) {
                let part = &written[ends[0]..ends[1]];
                self.ownership.is_migrating = is_compilers;
                match &self.nested(&outline(part), part, "")[..] {
                    [block] if !matches!(block.kind, Kind::Other(_)) => {
                        self.push(block.kind.clone(), part)
                    }
                    _ => self.push_verbatim(part),
                }
            }
            return;
        }
        self.ownership.is_migrating = parts.first().is_some_and(|(_, is_compilers)| *is_compilers);
        match self.kind_of(nodes, text, "") {
            Kind::Other(_) => self.push_verbatim(written),
            kind => self.push(kind, written),
        }
    }

    /// The blocks inside a container. `around` is the context that the containers give.
    fn nested(&mut self, nodes: &[Node], text: &str, around: &str) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut at = 0;
        while at < nodes.len() {
            let count = if is_excerpt(&nodes[at..], text) { 2 } else { 1 };
            blocks.push(Block::new(self.kind_of(
                &nodes[at..at + count],
                text,
                around,
            )));
            at += count;
        }
        blocks
    }

    /// The block of one node, or of an excerpt and its caption.
    fn kind_of(&mut self, nodes: &[Node], text: &str, around: &str) -> Kind {
        let (node, is_nested) = (&nodes[0], !around.is_empty());
        if let Some(caption) = nodes.get(1) {
            let markdown = format!(
                "{}\n\n{}",
                node.markdown(text),
                caption.inline(text, is_nested)
            );
            return Kind::Excerpt(
                self.ownership
                    .whole(&markdown, &format!("{around}{}", context::EXCERPT)),
            );
        }
        match &node.kind {
            NodeKind::Paragraph | NodeKind::Text => {
                self.paragraph(&node.inline(text, is_nested), around)
            }
            NodeKind::Heading(level) => {
                let context = format!("{around}{}", context::heading(*level));
                Kind::Heading {
                    level: *level,
                    text: self
                        .ownership
                        .whole(&node.inline(text, is_nested), &context),
                }
            }
            NodeKind::List(start) => Kind::List(self.list(node, *start, text, around)),
            NodeKind::Table(rules) => Kind::Table(self.table(node, rules, text, around)),
            NodeKind::Quote => Kind::Callout(self.callout(node, text, around)),
            _ => Kind::Other(node.markdown(text)),
        }
    }

    fn paragraph(&mut self, inline: &str, around: &str) -> Kind {
        Kind::Paragraph(
            self.ownership
                .sentences(inline, &format!("{around}{}", context::PARAGRAPH)),
        )
    }

    fn list(&mut self, node: &Node, start: Option<u64>, text: &str, around: &str) -> List {
        let inside = format!("{around}{}", context::item(start));
        let mut list = List::new(start, Vec::new());
        for item in &node.children {
            let mut blocks = self.nested(&item.children, text, &inside);
            blocks.extend(definitions_in(item, text));
            list.items.push(blocks);
        }
        let marker = text[node.range.clone()]
            .chars()
            .find(|c| matches!(c, '-' | '*' | '+' | '.' | ')'));
        list.marker = marker.unwrap_or(list.marker);
        let mut firsts = node
            .children
            .iter()
            .filter_map(|item| item.children.first());
        list.is_loose = firsts.any(|first| first.kind == NodeKind::Paragraph);
        list
    }

    fn table(&mut self, node: &Node, rules: &[&'static str], text: &str, around: &str) -> Table {
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        for row in &node.children {
            let context = format!(
                "{around}{}",
                if rows.is_empty() {
                    context::HEADER
                } else {
                    context::CELL
                }
            );
            let mut texts: Vec<String> = row
                .children
                .iter()
                .map(|cell| cell.inline(text, true))
                .collect();
            // Cells beyond the header's are not shown, and are still the person's words.
            let beyond = row.beyond_last_cell(text);
            if !beyond.is_empty() {
                texts.push(beyond.into());
            }
            rows.push(
                texts
                    .iter()
                    .map(|cell| self.ownership.sentences(cell, &context))
                    .collect(),
            );
        }
        let header = if rows.is_empty() {
            Vec::new()
        } else {
            rows.remove(0)
        };
        Table {
            header,
            rows,
            rules: rules.into(),
        }
    }

    fn callout(&mut self, node: &Node, text: &str, around: &str) -> Callout {
        let first = node.children.first().filter(|first| first.is_prose());
        let first = first
            .map(|first| first.inline(text, true))
            .unwrap_or_default();
        let mut callout = Callout::new("", Claim::default(), Vec::new());
        let head = CalloutHead::parse(&first);
        if let Some(head) = &head {
            (callout.kind, callout.fold) = (head.kind.into(), head.fold);
        }
        let inside = format!("{around}{}", context::callout(&callout.kind, callout.fold));
        if let Some(head) = &head {
            callout.title = self
                .ownership
                .whole(head.title, &format!("{inside}{}", context::TITLE));
            if !head.rest.is_empty() {
                callout
                    .blocks
                    .push(Block::new(self.paragraph(head.rest, &inside)));
            }
        }
        callout.blocks.extend(self.nested(
            &node.children[usize::from(head.is_some())..],
            text,
            &inside,
        ));
        callout.blocks.extend(definitions_in(node, text));
        if callout.kind == CHART {
            let drawn = Kind::Other(callout.diagram());
            for block in callout
                .blocks
                .iter_mut()
                .filter(|block| block.kind == drawn)
            {
                block.kind = Kind::Diagram;
            }
        }
        callout
    }
}

/// Whether the first two nodes are code, a formula, a picture or a table, and its cited caption.
fn is_excerpt(nodes: &[Node], text: &str) -> bool {
    let [body, caption, ..] = nodes else {
        return false;
    };
    let (written, below) = (
        text[body.range.clone()].trim(),
        text[caption.range.clone()].trim(),
    );
    let is_body = match body.kind {
        NodeKind::Fence(_) | NodeKind::Table(_) => true,
        _ => body.is_prose() && (written.starts_with("$$") || written.starts_with("![")),
    };
    // A table of claims has markers of its own.
    let has_markers = !matches!(body.kind, NodeKind::Fence(_)) && written.contains("[^");
    is_body
        && !has_markers
        && caption.is_prose()
        && (below.starts_with(CAPTION)
            || (written.starts_with("```") && Marked::parse(below).words.is_empty()))
        && below.contains("[^")
}

/// The reference definitions of links inside a container, for which pulldown-cmark makes no node.
fn definitions_in(container: &Node, text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut done = container.range.start;
    let end = container.range.end..container.range.end;
    for range in container
        .children
        .iter()
        .map(|child| child.range.clone())
        .chain([end])
    {
        let between = text.get(done..range.start).unwrap_or_default();
        if let Some(start) = between.find('[').filter(|_| between.contains("]:")) {
            let definition = between[start..].trim_end_matches(['>', ' ', '\t', '\r', '\n']);
            blocks.push(Block::verbatim(&unindented(
                text,
                done + start..done + start + definition.len(),
            )));
        }
        done = range.end;
    }
    blocks
}

/// The first node that swallows text which is not its own, and where it should end: a fence that never closes, or a
/// container that a merge has joined to the paragraph below.
fn first_break(nodes: &[Node], text: &str) -> Option<(usize, usize)> {
    nodes.iter().enumerate().find_map(|(index, node)| {
        let written = &text[node.range.clone()];
        let length = match node.kind {
            NodeKind::Fence(_) if !is_closed_fence(written) => end_of_blank_lines(written, 0),
            NodeKind::List(_) | NodeKind::Quote | NodeKind::Table(_) => {
                joined_paragraph(written, node)?
            }
            _ => return None,
        };
        Some((index, node.range.start + length))
    })
}

/// The start of an unindented, cited line that follows the end of a claim and goes on with the container lazily.
fn joined_paragraph(written: &str, node: &Node) -> Option<usize> {
    written
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .find(|at| {
            let line = written[*at..].lines().next().unwrap_or_default().trim_end();
            let starts_item = matches!(node.kind, NodeKind::List(_))
                && node
                    .children
                    .iter()
                    .any(|item| item.range.start == node.range.start + at);
            written[..*at].trim_end().ends_with([']', '|'])
                && !line.starts_with([' ', '\t', '>', '|'])
                && !starts_item
                && line.ends_with(']')
                && line.contains("[^")
        })
}

/// The end of the line that holds `at`, and of the blank lines after it.
fn end_of_blank_lines(text: &str, at: usize) -> usize {
    let mut lines = text[at..].split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    at + first
        + lines
            .take_while(|line| line.trim().is_empty())
            .map(str::len)
            .sum::<usize>()
}

/// A block's text, and the line end and blank lines after it.
fn split_gap(text: &str) -> (&str, &str) {
    let visible = text.trim_end().len();
    if visible == 0 {
        return ("", text);
    }
    text.split_at(
        text[visible..]
            .find(['\r', '\n'])
            .map_or(text.len(), |end| visible + end),
    )
}
