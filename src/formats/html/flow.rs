//! Walks HTML in reading order and gathers its paragraphs, lists, tables, formulas and pictures.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{has_word, unmarked};

use super::lists::Counter;
use super::{code, fields, math, pictures, tables};
use crate::document::ListItem;
use crate::marks;
use crate::markup::{BLOCKS, Node};
use crate::parts::{Line, Outline, Part};
use crate::scripts::{self, BREAK, LOWERED, RAISED};

type Skip<'a> = &'a dyn Fn(Node) -> bool;

pub fn parts(body: Node, skip: Skip) -> Vec<Part> {
    let mut flow = Flow::new(skip);
    flow.children(body, Context::default());
    flow.flush(Context::default());
    flow.parts
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    link: Option<&'a str>,
    /// Of the code in it.
    language: Option<&'a str>,
    quoted: bool,
    struck: bool,
}

struct Flow<'a> {
    skip: Skip<'a>,
    parts: Vec<Part>,
    line: Line,
    /// The open lists, each with its current item.
    lists: Vec<ListItem>,
    /// Pictures and side notes wait for the end of the paragraph, so as not to cut a sentence in two.
    waiting: Vec<Part>,
    /// A checkbox waits for its words, which may be in the next paragraph.
    checkbox: Option<bool>,
    /// So does the letter or the Roman numeral of a list's item.
    letter: Option<String>,
    /// Of the innermost list, if that is ordered.
    counter: Option<Counter>,
    after_break: bool,
}

impl<'a> Flow<'a> {
    fn new(skip: Skip<'a>) -> Self {
        let (parts, line, lists, waiting) = Default::default();
        Self {
            skip,
            parts,
            line,
            lists,
            waiting,
            checkbox: None,
            letter: None,
            counter: None,
            after_break: false,
        }
    }

    fn children(&mut self, parent: Node, context: Context) {
        parent
            .children()
            .for_each(|child| self.node(child, context));
    }

    fn node<'n>(&mut self, node: Node<'n>, mut context: Context<'n>) {
        if let Some(sign) = fields::icon(node) {
            return self.line.push(sign, None);
        }
        if (self.skip)(node) {
            return;
        }
        if let Some(is_ticked) = fields::checkbox(node) {
            self.push_checkbox();
            self.checkbox = Some(is_ticked);
        }
        if let Some(text) = node.as_text() {
            return self.text(text, context);
        }
        if math::is_formula(node) {
            return self.formula(node, context);
        }
        context.language = code::language(node).or(context.language);
        context.struck |= is_struck(node);
        match node.name() {
            // Two line breaks are how old pages and mail end a paragraph.
            "br" if std::mem::replace(&mut self.after_break, true) => self.flush(context),
            "br" => self.line.push(&BREAK.to_string(), context.link),
            "a" if is_back_link(node) => {}
            "a" => self.children(
                node,
                Context {
                    link: node.attribute("href"),
                    ..context
                },
            ),
            "img" => match pictures::as_text(node) {
                Some(text) => self.text(text, context),
                None => self.picture(node),
            },
            "input" | "select" | "textarea" => {
                if let Some(value) = fields::value(node) {
                    self.text(&format!(" {value} "), context);
                }
            }
            "q" => {
                self.text("“", context);
                self.children(node, context);
                self.text("”", context);
            }
            "dl" => self.terms(node, context),
            "sup" => self.script(node, RAISED, context),
            "sub" => self.script(node, LOWERED, context),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.heading(node, context),
            "pre" => {
                self.flush(context);
                self.parts
                    .extend(code::read(node, context.language, self.skip));
            }
            "td" | "div" if code::is_gutter(node) => {}
            "table" if tables::is_data(node) => self.table(node, context),
            "ul" | "ol" => self.list(node, context),
            "li" => self.item(node, context),
            "figure" => self.figure(node, context),
            "blockquote" => self.block(
                node,
                context,
                Context {
                    quoted: true,
                    ..context
                },
            ),
            "span" if node.has_class("sidenote marginnote") => {
                self.waiting.push(Part::paragraph(&self.words(node, " ")))
            }
            "label" if node.has_class("footref margin-toggle") => {}
            name if has_word(BLOCKS, name) => self.block(node, context, context),
            _ => match level(node) {
                Some(level) => self.script(node, level, context),
                None if node.style("display").as_deref() == Some("block") => {
                    self.line.push(&BREAK.to_string(), context.link);
                    self.children(node, context);
                    self.line.push(&BREAK.to_string(), context.link);
                }
                None => self.children(node, context),
            },
        }
    }

    fn text(&mut self, text: &str, context: Context) {
        if !text.trim().is_empty() {
            self.after_break = false;
            if let Some(letter) = self.letter.take() {
                self.line.push(&format!("({letter}) "), None);
            }
            self.push_checkbox();
        }
        if !context.struck {
            return self.line.push(text, context.link);
        }
        self.line.push("", context.link);
        if let Some((run, _)) = self.line.0.last_mut() {
            marks::push_struck(run, text);
        }
    }

    fn push_checkbox(&mut self) {
        if let Some(is_ticked) = self.checkbox.take() {
            self.line
                .push(&format!(" {}", marks::checkbox(is_ticked)), None);
        }
    }

    fn formula(&mut self, node: Node, context: Context) {
        let math::Formula {
            text,
            tex,
            is_display,
        } = math::read(node);
        if is_display && !tex.is_empty() {
            self.flush(context);
            self.parts.push(Part::Math {
                text: scripts::resolved(&text),
                tex,
            });
        } else {
            self.text(&text, context);
        }
    }

    fn picture(&mut self, image: Node) {
        let address = |part: &Part| match part {
            Part::Image { address, .. } => Some(address.clone()),
            _ => None,
        };
        // A page that loads a picture by a script has it again for browsers without.
        let last = self.waiting.last().or(self.parts.last()).and_then(address);
        self.waiting
            .extend(pictures::read(image).filter(|picture| address(picture) != last));
    }

    /// A figure's caption describes its picture better than the alternative text does.
    fn figure(&mut self, figure: Node, context: Context) {
        self.flush(context);
        let first = self.parts.len();
        let caption = figure
            .child("figcaption")
            .filter(|caption| !(self.skip)(*caption));
        let others = figure
            .children()
            .filter(|child| caption.is_none_or(|caption| caption.span() != child.span()));
        others.for_each(|child| self.node(child, context));
        self.flush(context);
        let Some(words) = caption
            .map(|caption| self.words(caption, " "))
            .filter(|words| !words.is_empty())
        else {
            return;
        };
        match self.parts[first..]
            .iter_mut()
            .rfind(|part| matches!(part, Part::Image { .. }))
        {
            Some(Part::Image { alt, .. }) => *alt = words,
            _ => self.parts.push(Part::paragraph(&words)),
        }
    }

    /// A list of terms, in which a short definition stays on its term's line: `Depth: 6 m`.
    fn terms(&mut self, list: Node, context: Context) {
        self.flush(context);
        let is_line = |node: Node| {
            !node
                .descendants()
                .any(|inner| has_word(BLOCKS, inner.name()))
        };
        let mut entries = list
            .children()
            .filter(|entry| entry.as_text().is_none_or(|text| !text.trim().is_empty()))
            .peekable();
        while let Some(entry) = entries.next() {
            let is_term = entry.name() == "dt" && is_line(entry) && !(self.skip)(entry);
            let defines = |next: &Node| {
                is_term && next.name() == "dd" && is_line(*next) && !(self.skip)(*next)
            };
            if let Some(definition) = entries.next_if(defines) {
                let term = self.words(entry, " ");
                let sign = if term.is_empty() || term.ends_with([':', '?', '.']) {
                    " "
                } else {
                    ": "
                };
                self.text(&(term + sign), context);
                self.children(definition, context);
                self.flush(context);
            } else if entry.name() == "div" && entry.child("dt").is_some() && !(self.skip)(entry) {
                self.terms(entry, context);
            } else {
                self.node(entry, context);
            }
        }
        self.flush(context);
    }

    fn heading(&mut self, heading: Node, context: Context) {
        self.flush(context);
        let text = self.words(heading, " ");
        let text = unmarked(&text, &['¶', '§', '🔗']);
        if !text.is_empty() {
            let level = usize::from(heading.name().as_bytes()[1] - b'0');
            self.parts.push(Part::Heading {
                level,
                text: text.into(),
            });
        }
    }

    fn list(&mut self, list: Node, context: Context) {
        self.flush(context);
        self.lists.push(ListItem {
            depth: self.lists.len(),
            ..ListItem::default()
        });
        let outer = std::mem::replace(&mut self.counter, Counter::of(list));
        self.block(list, context, context);
        self.counter = outer;
        self.lists.pop();
    }

    fn item(&mut self, node: Node, context: Context) {
        self.flush(context);
        if let Some(item) = self.lists.last_mut() {
            (item.number, self.letter) =
                match self.counter.as_mut().map(|counter| counter.next(node)) {
                    Some((number, None)) => (Some(number), None),
                    Some((_, letter)) => (None, letter),
                    None => (None, None),
                };
            item.continues = false;
        }
        self.block(node, context, context);
        (self.checkbox, self.letter) = (None, None);
    }

    fn table(&mut self, table: Node, context: Context) {
        self.flush(context);
        if let Some(caption) = table.child("caption") {
            self.block(caption, context, context);
        }
        let table = tables::read(table, self.skip, &|cell| self.words(cell, ", "));
        self.parts.push(Part::Table(table));
    }

    fn script(&mut self, node: Node, level: char, context: Context) {
        let follows_linked_text = self
            .line
            .0
            .last()
            .is_some_and(|(_, link)| link.as_deref() == context.link);
        let is_link =
            node.all("a").next().is_some() || (context.link.is_some() && !follows_linked_text);
        let is_number = || {
            node.text()
                .is_some_and(|text| text.trim_start_matches('[').starts_with(char::is_numeric))
        };
        if !is_link
            && !node
                .descendants()
                .any(|inner| has_word(BLOCKS, inner.name()))
        {
            let space = if node.raw_text().ends_with(char::is_whitespace) {
                " "
            } else {
                ""
            };
            self.line.push(
                &scripts::marked(level, &(self.words(node, " ") + space)),
                context.link,
            );
        } else if !(is_link && level == RAISED && is_number()) {
            // A raised number that links elsewhere is a footnote's mark.
            self.children(node, context);
        }
    }

    fn block(&mut self, node: Node, outside: Context, inside: Context) {
        self.flush(outside);
        self.children(node, inside);
        self.flush(inside);
    }

    fn flush(&mut self, context: Context) {
        if self.line.0.iter().any(|(text, _)| !text.trim().is_empty()) {
            self.push_checkbox();
        }
        let mut line = std::mem::take(&mut self.line);
        let mut before = "";
        for (text, _) in &mut line.0 {
            *text = scripts::resolved_after(before, text);
            before = text;
        }
        match self.lists.last_mut() {
            _ if line.0.iter().all(|(text, _)| text.trim().is_empty()) => {}
            Some(item) => {
                self.parts.push(Part::Item { line, item: *item });
                item.continues = true;
            }
            None => self.parts.push(Part::Paragraph {
                line,
                quoted: context.quoted,
            }),
        }
        self.parts.append(&mut self.waiting);
    }

    /// An element's text on one line, with `gap` between its blocks.
    fn words(&self, node: Node, gap: &str) -> String {
        let mut flow = Flow::new(self.skip);
        let context = Context {
            struck: is_struck(node),
            ..Context::default()
        };
        flow.children(node, context);
        flow.push_checkbox();
        flow.flush(context);
        let mut outline = Outline::default();
        for part in flow.parts {
            match part {
                Part::Heading { text, .. } => outline.push(Part::paragraph(&text)),
                Part::Image { .. } => {}
                other => outline.push(other),
            }
        }
        let mut words = String::new();
        for block in &outline.blocks {
            let gap = if words.ends_with(['.', ',', ';', ':', '!', '?']) {
                " "
            } else {
                gap
            };
            words.extend([if words.is_empty() { "" } else { gap }, &block.text]);
        }
        one_line(&words)
    }
}

fn is_struck(node: Node) -> bool {
    let decorations =
        ["text-decoration", "text-decoration-line"].map(|property| node.style(property));
    has_word("del s strike", node.name())
        || node.has_class("line-through")
        || decorations
            .iter()
            .flatten()
            .any(|value| value.contains("line-through"))
}

/// The arrow that leads from a footnote back to its mark.
fn is_back_link(link: Node) -> bool {
    link.span().len() <= 3 && link.raw_text().trim().starts_with('↩')
}

/// Editors raise and lower text by its style. They also align icons so, which have no text.
fn level(node: Node) -> Option<char> {
    let level = match node.style("vertical-align")?.as_str() {
        "super" => RAISED,
        "sub" => LOWERED,
        _ => return None,
    };
    node.text().map(|_| level)
}
