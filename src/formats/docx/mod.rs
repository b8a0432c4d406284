//! Word files, as they read with every tracked change accepted. Comments, struck-out text, page headers and the
//! contents are left out.

mod symbols;
mod table;

use std::collections::HashMap;

use catena_notes::dates;
use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;

use crate::document::Document;
use crate::formula;
use crate::limits::unreadable;
use crate::markup::{Node, Syntax, Tree};
use crate::parts::{Line, Outline, Part};
use crate::scripts::{self, BREAK, LOWERED, RAISED};
use crate::zip::{self, Archive};

pub fn read(archive: &Archive) -> Result<Document> {
    let relations = archive.markup("_rels/.rels", Syntax::Xml)?;
    let main = relations
        .iter()
        .flat_map(|tree| tree.root().all("relationship"))
        .find_map(|relation| {
            relation
                .attribute("type")
                .filter(|kind| kind.ends_with("/officeDocument"))
                .and(relation.attribute("target"))
        });
    let body = archive.markup(
        &zip::resolve("", main.unwrap_or("word/document.xml")),
        Syntax::Xml,
    )?;
    let body = body.filter(|tree| tree.root().all("body").next().is_some());
    let body = body.ok_or_else(|| {
        unreadable("is an archive without a Word document. Give it its real extension.")
    })?;

    let mut reader = Reader {
        styles: styles(archive.markup("word/styles.xml", Syntax::Xml)?),
        ..Reader::default()
    };
    for kind in ["footnote", "endnote"] {
        let Some(tree) = archive.markup(&format!("word/{kind}s.xml"), Syntax::Xml)? else {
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

    let properties = archive.markup("docProps/core.xml", Syntax::Xml)?;
    let property = |name: &str| properties.as_ref()?.root().all(name).next()?.text();
    let meta = Meta {
        title: reader.title.or_else(|| property("title")),
        url: None,
        author: property("creator"),
        published: property("modified")
            .or_else(|| property("created"))
            .as_deref()
            .and_then(dates::iso),
    };
    Ok(Outline::of(meta.title.as_deref(), reader.parts).finish(meta))
}

/// Word translates a style's id, but keeps its name in English.
#[derive(Clone, Default)]
struct Style {
    name: String,
    level: Option<usize>,
    /// A table of this style shows its first row as a header.
    marks_first_row: bool,
    script: Option<char>,
}

fn styles(tree: Option<Tree>) -> HashMap<String, Style> {
    let mut styles: HashMap<String, Style> = HashMap::new();
    for style in tree.iter().flat_map(|tree| tree.root().all("style")) {
        let name = value(style, "w:name").unwrap_or_default().to_lowercase();
        let level = (name
            .strip_prefix("heading ")
            .and_then(|level| level.parse().ok()))
        .or_else(|| outline_level(style.child("w:ppr")?))
        .or_else(|| styles.get(value(style, "w:basedon")?)?.level);
        let marks_first_row = style
            .all("tblstylepr")
            .any(|part| part.attribute("w:type") == Some("firstRow"));
        let script = script(style.child("w:rpr"));
        styles.insert(
            style.attribute("w:styleid").unwrap_or_default().into(),
            Style {
                name,
                level,
                marks_first_row,
                script,
            },
        );
    }
    styles
}

fn value<'a>(parent: Node<'a>, name: &str) -> Option<&'a str> {
    parent.child(name)?.attribute("w:val")
}

fn is_on(properties: Option<Node>, name: &str) -> bool {
    let switch = properties.and_then(|properties| properties.child(name));
    switch.is_some_and(|switch| !matches!(switch.attribute("w:val"), Some("0" | "false" | "off")))
}

fn script(properties: Option<Node>) -> Option<char> {
    match value(properties?, "w:vertalign")? {
        "superscript" => Some(RAISED),
        "subscript" => Some(LOWERED),
        _ => None,
    }
}

/// Level 9 is body text.
fn outline_level(properties: Node) -> Option<usize> {
    value(properties, "w:outlinelvl")?
        .parse::<usize>()
        .ok()
        .filter(|level| *level < 9)
        .map(|level| level + 1)
}

#[derive(Default)]
struct Reader {
    styles: HashMap<String, Style>,
    notes: HashMap<String, String>,
    title: Option<String>,
    parts: Vec<Part>,
    /// Footnotes, text boxes and pictures follow the paragraph that holds them.
    asides: Vec<Part>,
}

impl Reader {
    fn blocks(&mut self, parent: Node) {
        for node in parent.children() {
            match node.name() {
                "w:p" => self.paragraph(node),
                "w:tbl" => self.table(node),
                "w:del" | "w:movefrom" => {}
                _ => self.blocks(node),
            }
            self.parts.append(&mut self.asides);
        }
    }

    fn paragraph(&mut self, paragraph: Node) {
        let properties = paragraph.child("w:ppr");
        let style =
            properties.and_then(|properties| self.styles.get(value(properties, "w:pstyle")?));
        let Style { name, level, .. } = style.cloned().unwrap_or_default();
        let text = self.words(paragraph);
        if text.is_empty() || name.starts_with("toc ") {
            return;
        }
        let is_listed = properties.is_some_and(|properties| properties.child("w:numpr").is_some());
        let line = Line::of(&text);
        match properties.and_then(outline_level).or(level) {
            _ if name == "title" && self.title.is_none() => self.title = Some(text),
            // People set whole paragraphs in a heading's style.
            Some(level) if text.len() < 200 => self.parts.push(Part::Heading { level, text }),
            _ if is_listed || name.starts_with("list") => self.parts.push(Part::Item {
                line,
                item: Default::default(),
            }),
            _ => self.parts.push(Part::Paragraph {
                line,
                quoted: false,
            }),
        }
    }

    fn words(&mut self, node: Node) -> String {
        let mut text = String::new();
        self.runs(node, &mut text);
        one_line(&scripts::resolved(&text))
    }

    fn runs(&mut self, parent: Node, text: &mut String) {
        for node in parent.children() {
            let aside = |words: &str| Part::Paragraph {
                line: Line::of(words),
                quoted: false,
            };
            match node.name() {
                "w:t" => {
                    let font = parent
                        .child("w:rpr")
                        .and_then(|all| all.child("w:rfonts")?.attribute("w:ascii"));
                    text.extend(
                        node.raw_text()
                            .chars()
                            .map(|c| symbols::shown(font.unwrap_or_default(), c)),
                    );
                }
                "w:sym" => {
                    let code = node
                        .attribute("w:char")
                        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
                    let font = node.attribute("w:font").unwrap_or_default();
                    text.extend(
                        code.and_then(char::from_u32)
                            .map(|c| symbols::shown(font, c)),
                    );
                }
                "m:omath" => text.push_str(&formula::linear(node)),
                "w:nobreakhyphen" => text.push('-'),
                "w:tab" | "w:ptab" => text.push(' '),
                "w:br" | "w:cr" => text.push(BREAK),
                "w:r" => self.run(node, text),
                "w:footnotereference" | "w:endnotereference" => {
                    let key = format!(
                        "{}{}",
                        node.name(),
                        node.attribute("w:id").unwrap_or_default()
                    );
                    self.asides
                        .extend(self.notes.remove(&key).as_deref().map(aside));
                }
                "w:txbxcontent" => {
                    let words = self.words(node);
                    self.asides.push(aside(&words));
                }
                // Charts, diagrams and embedded objects, such as older equations, count as pictures.
                "pic:pic" | "c:chart" | "dgm:relids" | "v:imagedata" => {
                    self.asides.push(Part::Image {
                        address: String::new(),
                        alt: String::new(),
                    });
                }
                // The fallback repeats a text box for older versions of Word.
                name if has_word("w:del w:movefrom w:ppr w:rpr w:rt mc:fallback", name) => {}
                name => {
                    self.runs(node, text);
                    text.extend((name == "w:p").then_some(BREAK));
                }
            }
        }
    }

    fn run(&mut self, run: Node, text: &mut String) {
        let properties = run.child("w:rpr");
        if ["w:vanish", "w:strike", "w:dstrike"]
            .iter()
            .any(|name| is_on(properties, name))
        {
            return;
        }
        let by_style = || self.styles.get(value(properties?, "w:rstyle")?)?.script;
        let Some(level) = script(properties).or_else(by_style) else {
            return self.runs(run, text);
        };
        let mut script = String::new();
        self.runs(run, &mut script);
        text.push_str(&scripts::marked(level, &script));
    }
}
