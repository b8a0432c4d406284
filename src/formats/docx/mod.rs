//! Word files, as they read with every tracked change accepted. Page headers and the contents are left out.

mod numbering;
mod runs;
mod styles;
mod table;

use std::collections::HashMap;

use catena_notes::error::{Error, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;

use crate::document::{Document, ListItem};
use crate::limits::unreadable;
use crate::markup::{Node, Syntax};
use crate::office::{self, Relations};
use crate::parts::{Line, Outline, Part, is_statement};
use crate::zip::Archive;
use crate::{formula, marks, scripts};
use numbering::Numbering;
use styles::{Style, outline_level, value};

pub fn read(archive: &Archive) -> Result<Document> {
    let main = office::main_part(archive, "word/document.xml")?;
    let body = archive
        .markup(&main, Syntax::Xml)?
        .filter(|tree| tree.root().all("body").next().is_some());
    let body = body.ok_or_else(|| {
        unreadable(message!(
            not_a_document,
            "is an archive without a Word document. Give it its real extension."
        ))
    })?;
    let relations = Relations::of(archive, &main)?;
    let part = |kind: &str| {
        let usual = format!("word/{kind}.xml");
        archive.markup(
            relations.of_kind(kind).next().unwrap_or(&usual),
            Syntax::Xml,
        )
    };

    let mut reader = Reader {
        archive,
        relations: &relations,
        styles: styles::read(part("styles")?),
        numbering: Numbering::read(part("numbering")?),
        notes: HashMap::new(),
        title: None,
        parts: Vec::new(),
        asides: Vec::new(),
        objects: 0,
        failure: None,
    };
    for kind in ["footnote", "endnote"] {
        let Some(tree) = part(&format!("{kind}s"))? else {
            continue;
        };
        for note in tree.root().all(kind) {
            let text = reader.words(note);
            reader.notes.insert(
                format!(
                    "w:{kind}reference{}",
                    note.attribute("w:id").unwrap_or_default()
                ),
                text,
            );
        }
    }
    reader.blocks(body.root());
    if let Some(error) = reader.failure {
        return Err(error);
    }

    let mut meta = office::meta(archive)?;
    meta.title = reader.title.or(meta.title);
    let mut document = Outline::of(meta.title.as_deref(), reader.parts).finish(meta);
    let comments = part("comments")?.map_or(0, |tree| tree.root().all("comment").count());
    let mut has_margins = false;
    for path in relations
        .of_kind("header")
        .chain(relations.of_kind("footer"))
    {
        let tree = archive.markup(path, Syntax::Xml)?;
        let text: String = tree
            .iter()
            .flat_map(|tree| tree.root().all("t"))
            .map(Node::raw_text)
            .collect();
        // More than a page's number.
        has_margins |= is_statement(&text.replace(char::is_numeric, ""));
    }
    if has_margins {
        document
            .notes
            .push("Not read: the headers and footers of its pages.".into());
    }
    document.notes.extend(
        office::comments_note(comments)
            .into_iter()
            .chain(office::objects_note(reader.objects)),
    );
    Ok(document)
}

struct Reader<'a> {
    archive: &'a Archive<'a>,
    relations: &'a Relations,
    styles: HashMap<String, Style>,
    numbering: Numbering,
    /// Footnotes and endnotes, until the text refers to them.
    notes: HashMap<String, String>,
    title: Option<String>,
    parts: Vec<Part>,
    /// Footnotes, text boxes and pictures follow the paragraph that holds them.
    asides: Vec<Part>,
    objects: usize,
    /// Why a part that the text refers to could not be opened.
    failure: Option<Error>,
}

impl Reader<'_> {
    fn blocks(&mut self, parent: Node) {
        for node in parent.children() {
            match node.name() {
                "w:p" => self.paragraph(node),
                "w:tbl" => self.table(node),
                "w:altchunk" => self.inserted_file(node),
                "w:del" | "w:movefrom" | "mc:fallback" => {}
                _ => self.blocks(node),
            }
            self.parts.append(&mut self.asides);
        }
    }

    fn style(&self, paragraph: Node) -> Style {
        let id = paragraph
            .child("w:ppr")
            .and_then(|properties| value(properties, "w:pstyle"));
        id.and_then(|id| self.styles.get(id))
            .cloned()
            .unwrap_or_default()
    }

    /// Counts a paragraph of a list, and gives its depth and the number that it shows.
    fn count(&mut self, paragraph: Node) -> Option<(usize, Option<String>)> {
        let properties = paragraph.child("w:ppr");
        let is_deleted = properties
            .and_then(|all| all.child("w:rpr")?.child("w:del"))
            .is_some();
        let (list, depth) =
            styles::list(properties, self.style(paragraph).list).filter(|_| !is_deleted)?;
        Some((depth, self.numbering.next(&list, depth)))
    }

    fn paragraph(&mut self, paragraph: Node) {
        let style = self.style(paragraph);
        if style.is_code() {
            return self.code(paragraph);
        }
        let (depth, number) = self.count(paragraph).unzip();
        let mut text = self.words(paragraph);
        if text.is_empty() || style.name.starts_with("toc ") {
            return;
        }
        if let Some(equations) = displayed_equations(paragraph) {
            let part = |one| Part::Math {
                text: one_line(&scripts::resolved(&formula::linear(one))),
                tex: formula::tex(one),
            };
            return self.parts.extend(equations.into_iter().map(part));
        }
        if style.is_struck && !text.contains(marks::STRIKE) {
            text = [marks::STRIKE, &text, marks::STRIKE].concat();
        }
        if let Some(number) = number.flatten() {
            text = one_line(&format!("{number} {text}"));
        }
        match paragraph
            .child("w:ppr")
            .and_then(outline_level)
            .or(style.level)
        {
            _ if style.name == "title" && self.title.is_none() => self.title = Some(text),
            // People set whole paragraphs, and a contract's clauses, in a heading's style.
            Some(level) if text.len() < 200 && !is_sentence(&text) => {
                self.parts.push(Part::Heading { level, text })
            }
            _ if depth.is_some() || style.name.starts_with("list") => {
                // "List Bullet 2" is a list of its own, which is indented as a second level.
                let by_name = style
                    .name
                    .strip_prefix("list ")
                    .and_then(|rest| rest.rsplit(' ').next()?.parse::<usize>().ok());
                let depth = depth.unwrap_or(0).max(by_name.unwrap_or(1).clamp(1, 9) - 1);
                self.parts.push(Part::Item {
                    line: Line::of(&text),
                    item: ListItem {
                        depth,
                        ..ListItem::default()
                    },
                });
            }
            _ => self.parts.push(Part::paragraph(&text)),
        }
    }

    /// Paragraphs of code that follow each other are the lines of one block.
    fn code(&mut self, paragraph: Node) {
        let mut line = String::new();
        self.runs(paragraph, &mut line);
        let line = scripts::resolved(&line.replace(scripts::BREAK, "\n"));
        match self.parts.last_mut() {
            Some(Part::Code { text, .. }) => text.extend(["\n", &line]),
            _ => self.parts.push(Part::Code {
                language: String::new(),
                text: line,
            }),
        }
    }

    /// Programs that make reports put a web page into the file, which Word converts when it opens it.
    fn inserted_file(&mut self, node: Node) {
        let path = node
            .attribute("r:id")
            .and_then(|id| self.relations.path(id));
        let Some(path) = path.filter(|path| path.ends_with("html") || path.ends_with(".htm"))
        else {
            return self.objects += 1;
        };
        match self.archive.markup(path, Syntax::Html) {
            Ok(Some(page)) => self
                .parts
                .extend(crate::html::parts(page.root(), &|_| false)),
            Ok(None) => self.objects += 1,
            Err(error) => self.failure = Some(error),
        }
    }
}

fn is_sentence(text: &str) -> bool {
    text.ends_with('.') && text.split(' ').count() > 5
}

/// The equations of a paragraph that holds nothing else.
fn displayed_equations(paragraph: Node) -> Option<Vec<Node>> {
    let equations: Vec<Node> = paragraph.all("omath").collect();
    let has_words = paragraph
        .children()
        .any(|child| !child.name().starts_with("m:") && child.text().is_some());
    (!equations.is_empty() && !has_words).then_some(equations)
}
