//! Word files, as they read with every tracked change accepted. Comments, page headers and the contents are left out.

use std::collections::HashMap;

use super::document::{Document, Meta};
use super::limits::unreadable;
use super::markup::{Node, Syntax, Tree};
use super::parts::{Line, Outline, Part};
use super::sentences::has_word;
use super::table::{Cell, Table};
use super::zip::{self, Archive};
use crate::dates;
use crate::error::Result;
use crate::markdown::inert::one_line;

pub fn read(archive: &Archive) -> Result<Document> {
    let relations = archive.markup("_rels/.rels", Syntax::Xml)?;
    let main = relations.iter().flat_map(|tree| tree.root().all("relationship")).find_map(|relation| {
        relation.attribute("type").filter(|kind| kind.ends_with("/officeDocument")).and(relation.attribute("target"))
    });
    let body = archive.markup(&zip::resolve("", main.unwrap_or("word/document.xml")), Syntax::Xml)?;
    let body = body.filter(|tree| tree.root().all("body").next().is_some());
    let body = body.ok_or_else(|| unreadable("is an archive without a Word document. Give it its real extension."))?;

    let mut reader = Reader { styles: styles(archive.markup("word/styles.xml", Syntax::Xml)?), ..Reader::default() };
    for kind in ["footnote", "endnote"] {
        let Some(tree) = archive.markup(&format!("word/{kind}s.xml"), Syntax::Xml)? else { continue };
        for note in tree.root().all(kind) {
            let text = reader.words(note);
            reader.notes.insert(format!("w:{kind}reference{}", note.attribute("w:id").unwrap_or_default()), text);
        }
    }
    reader.blocks(body.root());

    let properties = archive.markup("docProps/core.xml", Syntax::Xml)?;
    let property = |name: &str| properties.as_ref()?.root().all(name).next()?.text();
    let meta = Meta {
        title: reader.title.or_else(|| property("title")),
        url: None,
        author: property("creator"),
        published: property("modified").or_else(|| property("created")).as_deref().and_then(dates::iso),
    };
    Ok(Outline::of(meta.title.as_deref(), reader.parts).finish(meta))
}

/// Word translates a style's id, but keeps its name in English.
#[derive(Clone, Default)]
struct Style {
    name: String,
    level: Option<usize>,
}

fn styles(tree: Option<Tree>) -> HashMap<String, Style> {
    let mut styles: HashMap<String, Style> = HashMap::new();
    for style in tree.iter().flat_map(|tree| tree.root().all("style")) {
        let name = value(style, "w:name").unwrap_or_default().to_lowercase();
        let level = (name.strip_prefix("heading ").and_then(|level| level.parse().ok()))
            .or_else(|| outline_level(style.child("w:ppr")?))
            .or_else(|| styles.get(value(style, "w:basedon")?)?.level);
        styles.insert(style.attribute("w:styleid").unwrap_or_default().into(), Style { name, level });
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

/// Level 9 is body text.
fn outline_level(properties: Node) -> Option<usize> {
    value(properties, "w:outlinelvl")?.parse::<usize>().ok().filter(|level| *level < 9).map(|level| level + 1)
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
        let style = properties.and_then(|properties| self.styles.get(value(properties, "w:pstyle")?));
        let Style { name, level } = style.cloned().unwrap_or_default();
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
            _ if is_listed || name.starts_with("list") => {
                self.parts.push(Part::Item { line, depth: 0, numbered: false })
            }
            _ => self.parts.push(Part::Paragraph { line, quoted: false }),
        }
    }

    fn words(&mut self, node: Node) -> String {
        let mut text = String::new();
        self.runs(node, &mut text);
        one_line(&text)
    }

    fn runs(&mut self, parent: Node, text: &mut String) {
        for node in parent.children() {
            let aside = |words: &str| Part::Paragraph { line: Line::of(words), quoted: false };
            match node.name() {
                "w:t" | "m:t" => text.push_str(&node.raw_text()),
                "w:nobreakhyphen" => text.push('-'),
                "w:tab" | "w:br" | "w:cr" => text.push(' '),
                "w:r" if is_on(node.child("w:rpr"), "w:vanish") => {}
                "w:r" if text.ends_with(|c: char| c.is_ascii_digit()) && is_raised_number(node) => {
                    text.push('^');
                    self.runs(node, text);
                }
                "w:footnotereference" | "w:endnotereference" => {
                    let key = format!("{}{}", node.name(), node.attribute("w:id").unwrap_or_default());
                    self.asides.extend(self.notes.remove(&key).as_deref().map(aside));
                }
                "w:txbxcontent" => {
                    let words = self.words(node);
                    self.asides.push(aside(&words));
                }
                "pic:pic" => self.asides.push(Part::Image { address: String::new(), alt: String::new() }),
                // The fallback repeats a text box for older versions of Word.
                name if has_word("w:del w:movefrom w:ppr w:rpr w:rt mc:fallback", name) => {}
                name => {
                    self.runs(node, text);
                    text.push_str(if name == "w:p" { " " } else { "" });
                }
            }
        }
    }

    fn table(&mut self, table: Node) {
        let rows: Vec<Node> = wrapped(table, "w:tr");
        let width = |row: &Node| wrapped(*row, "w:tc").len();
        if rows.iter().all(|row| width(row) < 2) {
            return rows.into_iter().for_each(|row| self.blocks(row));
        }
        // Word's own default is that the first row is a header, unless the table says otherwise.
        let look = table.child("w:tblpr").and_then(|properties| properties.child("w:tbllook"));
        let has_header = look.is_none_or(|look| look.attribute("w:firstrow") != Some("0"));
        let first = rows.iter().position(|row| width(row) > 1).filter(|_| has_header);
        let mut cells: Vec<Vec<Cell>> = Vec::new();
        let mut starts: HashMap<usize, (usize, usize)> = HashMap::new();
        for (number, row) in rows.into_iter().enumerate() {
            let is_header = Some(number) == first || is_on(row.child("w:trpr"), "w:tblheader");
            let skipped = row.child("w:trpr").and_then(|all| value(all, "w:gridbefore")?.parse::<u8>().ok());
            let mut column = usize::from(skipped.unwrap_or(0));
            cells.push(vec![Cell::default(); column]);
            for cell in wrapped(row, "w:tc") {
                let properties = cell.child("w:tcpr");
                let columns = properties.and_then(|all| value(all, "w:gridspan")?.parse::<u8>().ok()).unwrap_or(1);
                let merge = properties.and_then(|properties| properties.child("w:vmerge"));
                let continues = merge.is_some_and(|merge| merge.attribute("w:val") != Some("restart"));
                if let Some((row, at)) = starts.get(&column).filter(|_| continues) {
                    cells[*row][*at].rows += 1;
                } else {
                    starts.insert(column, (number, cells[number].len()));
                    let text = self.words(cell);
                    cells[number].push(Cell { text, is_header, columns: columns.into(), rows: 1 });
                }
                column += usize::from(columns);
            }
        }
        self.parts.push(Part::Table(Table::of(cells)));
    }
}

fn is_raised_number(run: Node) -> bool {
    run.child("w:rpr").and_then(|properties| value(properties, "w:vertalign")) == Some("superscript")
        && run.text().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
}

/// The children with this name, also where a form control wraps them.
fn wrapped<'a>(parent: Node<'a>, name: &str) -> Vec<Node<'a>> {
    let found = |child: Node<'a>| match child.name() {
        "w:sdt" | "w:sdtcontent" | "w:customxml" => wrapped(child, name),
        other if other == name => vec![child],
        _ => Vec::new(),
    };
    parent.children().flat_map(found).collect()
}
