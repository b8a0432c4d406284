//! Walks HTML in reading order and gathers its paragraphs, lists, tables and pictures.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{has_word, unmarked};

use crate::formula::linear;
use crate::markup::{BLOCKS, Node};
use crate::parts::{Line, Outline, Part};
use crate::scripts::{self, BREAK, LOWERED, RAISED};
use crate::table::{Cell, Table};

type Skip<'a> = &'a dyn Fn(Node) -> bool;

pub fn parts(body: Node, skip: Skip) -> Vec<Part> {
    let mut flow = Flow {
        skip,
        parts: Vec::new(),
        line: Line::default(),
        pictures: Vec::new(),
        after_break: false,
    };
    flow.children(body, Context::default());
    flow.flush(Context::default());
    flow.parts
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    link: Option<&'a str>,
    lists: usize,
    numbered: bool,
    quoted: bool,
}

struct Flow<'a> {
    skip: Skip<'a>,
    parts: Vec<Part>,
    line: Line,
    /// They wait for the end of the paragraph, so as not to cut a sentence in two.
    pictures: Vec<Part>,
    after_break: bool,
}

impl Flow<'_> {
    fn children(&mut self, parent: Node, context: Context) {
        parent
            .children()
            .for_each(|child| self.node(child, context));
    }

    fn node(&mut self, node: Node, context: Context) {
        if let Some(text) = node.as_text() {
            self.after_break &= text.trim().is_empty();
            return self.line.push(text, context.link);
        }
        if (self.skip)(node) {
            return;
        }
        match node.name() {
            // Two line breaks are how old pages and mail end a paragraph.
            "br" if std::mem::replace(&mut self.after_break, true) => self.flush(context),
            "br" => self.line.push(&BREAK.to_string(), context.link),
            "a" => self.children(
                node,
                Context {
                    link: node.attribute("href"),
                    ..context
                },
            ),
            "img" => self.pictures.extend(picture(node)),
            _ if node.local_name() == "math" => self.line.push(&formula(node), context.link),
            "sup" => self.script(node, RAISED, context),
            "sub" => self.script(node, LOWERED, context),
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.flush(context);
                let text = self.words(node, " ");
                let text = unmarked(&text, &['¶', '§']);
                if !text.is_empty() {
                    let level = usize::from(name.as_bytes()[1] - b'0');
                    self.parts.push(Part::Heading {
                        level,
                        text: text.into(),
                    });
                }
            }
            "pre" => {
                self.flush(context);
                let mut code = String::new();
                self.code(node, &mut code);
                self.parts.push(Part::Code {
                    language: String::new(),
                    text: code.trim_matches('\n').into(),
                });
            }
            "table" if is_data(node) => {
                self.flush(context);
                self.table(node);
            }
            name @ ("ul" | "ol") => {
                self.block(
                    node,
                    context,
                    Context {
                        lists: context.lists + 1,
                        numbered: name == "ol",
                        ..context
                    },
                );
            }
            "blockquote" => self.block(
                node,
                context,
                Context {
                    quoted: true,
                    ..context
                },
            ),
            name if has_word(BLOCKS, name) || has_word("tr td th caption", name) => {
                self.block(node, context, context)
            }
            _ => match level(node) {
                Some(level) => self.script(node, level, context),
                None => self.children(node, context),
            },
        }
    }

    fn script(&mut self, node: Node, level: char, context: Context) {
        let follows_linked_text = self
            .line
            .0
            .last()
            .is_some_and(|(_, link)| link.as_deref() == context.link);
        let is_link =
            node.all("a").next().is_some() || (context.link.is_some() && !follows_linked_text);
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
        } else if !(is_link
            && level == RAISED
            && node
                .text()
                .is_some_and(|text| text.starts_with(char::is_numeric)))
        {
            // A raised number that links elsewhere is a footnote's mark.
            self.children(node, context);
        }
    }

    fn block(&mut self, node: Node, outside: Context, inside: Context) {
        self.flush(outside);
        self.children(node, inside);
        self.flush(inside);
    }

    fn flush(
        &mut self,
        Context {
            lists,
            numbered,
            quoted,
            ..
        }: Context,
    ) {
        let mut line = std::mem::take(&mut self.line);
        let mut before = "";
        for (text, _) in &mut line.0 {
            *text = scripts::resolved_after(before, text);
            before = text;
        }
        if line.0.iter().any(|(text, _)| !text.trim().is_empty()) {
            let depth = lists.checked_sub(1);
            self.parts.push(match depth {
                Some(depth) => Part::Item {
                    line,
                    item: crate::ListItem {
                        depth,
                        number: numbered.then_some(1),
                        ..Default::default()
                    },
                },
                None => Part::Paragraph { line, quoted },
            });
        }
        self.parts.append(&mut self.pictures);
    }

    /// An element's text on one line, with `gap` between its blocks.
    fn words(&self, node: Node, gap: &str) -> String {
        let mut outline = Outline::default();
        for part in parts(node, self.skip) {
            outline.push(match part {
                Part::Heading { text, .. } => Part::Paragraph {
                    line: Line::of(&text),
                    quoted: false,
                },
                other => other,
            });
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

    fn code(&self, parent: Node, code: &mut String) {
        for node in parent.children() {
            match node.as_text() {
                Some(text) => code.push_str(text),
                None if (self.skip)(node) => {}
                None => self.code(node, code),
            }
            if node.name() == "br" || (has_word("div tr", node.name()) && !code.ends_with('\n')) {
                code.push('\n');
            }
        }
    }

    fn table(&mut self, table: Node) {
        if let Some(caption) = table.child("caption") {
            self.block(caption, Context::default(), Context::default());
        }
        let span = |cell: Node, name| {
            cell.attribute(name)
                .and_then(|number| number.trim().parse().ok())
                .unwrap_or(1)
        };
        let cells_of = |(row, in_head): (Node, bool)| {
            let cells = row
                .children()
                .filter(|cell| has_word("td th", cell.name()) && !(self.skip)(*cell));
            let cell = |cell: Node| Cell {
                text: self.words(cell, ", "),
                is_header: in_head || cell.name() == "th" || is_bold(cell),
                columns: span(cell, "colspan"),
                rows: span(cell, "rowspan"),
            };
            cells.map(cell).collect()
        };
        let cells = rows(table)
            .filter(|(row, _)| !(self.skip)(*row))
            .map(cells_of)
            .collect();
        self.parts.push(Part::Table(Table::of(cells)));
    }
}

/// Each row, and whether it is in the table's head.
fn rows(table: Node<'_>) -> impl Iterator<Item = (Node<'_>, bool)> {
    let groups = table.children().flat_map(|group| {
        std::iter::once(group)
            .chain(group.children())
            .map(move |row| (row, group.name() == "thead"))
    });
    groups.filter(|(row, _)| row.name() == "tr")
}

/// Old pages and mail are laid out in tables, which hold whole articles rather than values.
fn is_data(table: Node) -> bool {
    let cells = || rows(table).flat_map(|(row, _)| row.children());
    let is_layout = || {
        table
            .descendants()
            .any(|inner| has_word("table pre h1 h2 h3", inner.name()))
            || cells().any(|cell| cell.all("p").count() > 3 || cell.raw_text().len() > 2000)
    };
    table.attribute("role") != Some("presentation")
        && (cells().any(|cell| cell.name() == "th") || !is_layout())
}

fn is_bold(cell: Node) -> bool {
    let bold = cell
        .descendants()
        .find(|inner| has_word("b strong", inner.name()));
    bold.is_some_and(|bold| bold.text() == cell.text())
}

fn formula(math: Node) -> String {
    let tex = math
        .all("annotation")
        .find(|note| note.attribute("encoding") == Some("application/x-tex"));
    match tex
        .and_then(Node::text)
        .or_else(|| math.attribute("alttext").map(one_line))
    {
        Some(tex) => format!("${tex}$"),
        None => linear(math),
    }
}

/// Editors raise and lower text by its style. They also align icons so, which have no text.
fn level(node: Node) -> Option<char> {
    let (_, alignment) = node.attribute("style")?.split_once("vertical-align:")?;
    [("super", RAISED), ("sub", LOWERED)]
        .into_iter()
        .find_map(|(word, level)| {
            (alignment.trim_start().starts_with(word) && node.text().is_some()).then_some(level)
        })
}

/// `None` for icons, counters and placeholders.
fn picture(image: Node) -> Option<Part> {
    let is_tiny = |side| {
        image
            .attribute(side)
            .and_then(|size| size.parse::<u32>().ok())
            .is_some_and(|size| size < 50)
    };
    let first_of_set = image
        .attribute("srcset")
        .and_then(|set| set.split_whitespace().next());
    // Pages that load pictures late keep the real address in a data attribute.
    let addresses =
        ["data-src", "data-original", "data-lazy-src", "src"].map(|name| image.attribute(name));
    let mut addresses = addresses
        .into_iter()
        .chain([first_of_set])
        .flatten()
        .map(str::trim);
    let address = addresses.find(|address| !address.is_empty() && !address.starts_with("data:"))?;
    let alt = one_line(image.attribute("alt").unwrap_or_default());
    (!is_tiny("width") && !is_tiny("height")).then(|| Part::Image {
        address: address.into(),
        alt,
    })
}
