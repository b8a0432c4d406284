//! PowerPoint: each slide's text, tables and charts, and then its speaker notes.

use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::order;
use catena_notes::sentences::has_word;
use catena_notes::wording::{count, first_of, truncate};

use crate::counters;
use crate::document::{Document, ListItem, Place};
use crate::limits::{damaged, unreadable};
use crate::markup::{Node, Syntax};
use crate::office::drawings::{self, words};
use crate::office::{self, Relations, symbols};
use crate::parts::{Line, Outline, Part};
use crate::table::{Cell, Table};
use crate::zip::Archive;

pub fn read(archive: &Archive) -> Result<Document> {
    let main = office::main_part(archive, "ppt/presentation.xml")?;
    let presentation = archive
        .markup(&main, Syntax::Xml)?
        .filter(|tree| tree.root().child("p:presentation").is_some());
    let presentation = presentation.ok_or_else(|| {
        unreadable(message!(
            not_slides,
            "is an archive without slides. Give it its real extension."
        ))
    })?;
    let relations = Relations::of(archive, &main)?;
    let paths = presentation
        .root()
        .all("sldid")
        .filter_map(|slide| relations.path(slide.attribute("r:id")?));

    let mut meta = office::meta(archive)?;
    let mut outline = Outline::default();
    let (mut hidden, mut comments, mut objects) = (Vec::new(), 0, 0);
    for (number, path) in (1_u32..).zip(paths) {
        let tree = archive.markup(path, Syntax::Xml)?.ok_or_else(damaged)?;
        if tree
            .root()
            .child("p:sld")
            .and_then(|slide| slide.attribute("show"))
            .is_some_and(is_off)
        {
            hidden.push(number.to_string());
            continue;
        }
        let mut slide = Slide {
            archive,
            relations: Relations::of(archive, path)?,
            title: String::new(),
            parts: Vec::new(),
            objects: 0,
        };
        tree.root()
            .all("sptree")
            .take(1)
            .try_for_each(|shapes| slide.shapes(shapes))?;
        if number == 1 && !slide.title.is_empty() {
            meta.title = Some(slide.title.clone());
        }
        let place = |label: String, headings: &str| {
            Rc::new(Place {
                anchor: None,
                label: Some(label),
                headings: headings.into(),
            })
        };
        let headings = truncate(
            format!("Slide {number}: {}", slide.title).trim_end_matches([':', ' ']),
            120,
        );
        outline.place = place(format!("slide {number}"), &headings);
        // A slide's title is often its claim, so it can be quoted.
        outline.push(Part::paragraph(&slide.title));
        slide.parts.into_iter().for_each(|part| outline.push(part));
        outline.place = place(
            format!("slide {number}, notes"),
            &format!("{headings} > Speaker notes"),
        );
        for path in slide.relations.of_kind("notesSlide") {
            speaker_notes(archive, path)?
                .iter()
                .for_each(|note| outline.push(Part::paragraph(note)));
        }
        for path in slide.relations.of_kind("comments") {
            comments += archive
                .markup(path, Syntax::Xml)?
                .map_or(0, |tree| tree.root().all("cm").count());
        }
        objects += slide.objects;
    }
    let mut document = outline.finish(meta);
    if !hidden.is_empty() {
        document.notes.push(format!(
            "Not read: {} ({}).",
            count(hidden.len(), "hidden slide"),
            first_of(&hidden, 8)
        ));
    }
    document.notes.extend(
        office::comments_note(comments)
            .into_iter()
            .chain(office::objects_note(objects)),
    );
    Ok(document)
}

fn is_off(value: &str) -> bool {
    matches!(value, "0" | "false")
}

fn speaker_notes(archive: &Archive, path: &str) -> Result<Vec<String>> {
    let Some(tree) = archive.markup(path, Syntax::Xml)? else {
        return Ok(Vec::new());
    };
    let bodies = tree
        .root()
        .all("sp")
        .filter(|shape| placeholder(*shape).is_none_or(|kind| kind == "body"));
    Ok(bodies.flat_map(|shape| shape.all("p").map(words)).collect())
}

/// The role that the slide's layout gives a shape.
fn placeholder(shape: Node<'_>) -> Option<&str> {
    Some(shape.all("ph").next()?.attribute("type").unwrap_or("body"))
}

struct Slide<'a> {
    archive: &'a Archive<'a>,
    relations: Relations,
    title: String,
    parts: Vec<Part>,
    objects: usize,
}

impl Slide<'_> {
    /// The file lists shapes from back to front. They are read from the top down, after those that the layout places.
    fn shapes(&mut self, group: Node) -> Result<()> {
        let mut shapes: Vec<Node> = group.children().collect();
        let offset = |shape: &Node, axis| {
            shape
                .all("off")
                .next()?
                .attribute(axis)?
                .parse::<usize>()
                .ok()
        };
        // A quarter of an inch, within which shapes are side by side.
        const ROW: usize = 228_600;
        order::sort_by_key(&mut shapes, |shape| offset(shape, "x").unwrap_or(0));
        order::sort_by_key(&mut shapes, |shape| offset(shape, "y").unwrap_or(0) / ROW);
        for shape in shapes {
            let properties = shape.all("cnvpr").next();
            if properties
                .and_then(|all| all.attribute("hidden"))
                .is_some_and(|hidden| !is_off(hidden))
            {
                continue;
            }
            match shape.name() {
                "p:sp" => self.text(shape),
                "p:pic" => self.parts.push(drawings::picture(
                    properties
                        .and_then(|all| all.attribute("descr"))
                        .unwrap_or_default(),
                )),
                "p:graphicframe" => self.frame(shape)?,
                "p:grpsp" | "mc:alternatecontent" | "mc:choice" => self.shapes(shape)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn text(&mut self, shape: Node) {
        let role = placeholder(shape);
        let Some(body) = shape.child("p:txbody") else {
            return;
        };
        match role {
            Some("title" | "ctrTitle") if self.title.is_empty() => return self.title = words(body),
            Some(role) if has_word("sldNum dt ftr hdr", role) => return,
            _ => {}
        }
        let mut numbers: Vec<u32> = Vec::new();
        for paragraph in body.all("p") {
            let (text, properties) = (words(paragraph), paragraph.child("a:ppr"));
            let mark = |name| properties?.child(name);
            let has_bullet = mark("a:buchar").or(mark("a:buautonum")).is_some();
            if text.is_empty() {
                continue;
            }
            if !has_bullet && (mark("a:bunone").is_some() || !matches!(role, Some("body" | "obj")))
            {
                self.parts.push(Part::paragraph(&text));
                continue;
            }
            let depth = properties
                .and_then(|all| all.attribute("lvl")?.parse().ok())
                .unwrap_or(0)
                .min(8);
            numbers.resize(depth + 1, 0);
            let start = mark("a:buautonum").map(|mark| {
                mark.attribute("startat")
                    .and_then(|at| at.parse().ok())
                    .unwrap_or(1_u32)
            });
            let number = start.map(|start| start.saturating_add(numbers[depth]));
            numbers[depth] = if number.is_some() {
                numbers[depth] + 1
            } else {
                0
            };
            let marker = properties.and_then(|all| marker(all, number));
            self.parts.push(Part::Item {
                line: Line::of(&[marker.as_deref().unwrap_or_default(), &text].concat()),
                item: ListItem {
                    depth,
                    number: number.filter(|_| marker.is_none()),
                    ..ListItem::default()
                },
            });
        }
    }

    fn frame(&mut self, frame: Node) -> Result<()> {
        let target = |name, id| self.relations.path(frame.all(name).next()?.attribute(id)?);
        if let Some(table) = frame.all("tbl").next() {
            self.parts.push(Part::Table(self::table(table)));
        } else if let Some(path) = target("chart", "r:id") {
            self.parts.extend(drawings::chart(self.archive, path)?);
        } else if let Some(path) = target("relids", "r:dm") {
            self.parts.extend(drawings::diagram(self.archive, path)?);
        } else {
            self.objects += 1;
        }
        Ok(())
    }
}

/// What stands before an item and means something: its letter or Roman numeral, a tick or a cross.
fn marker(properties: Node, number: Option<u32>) -> Option<String> {
    let setting = |element, name| properties.child(element)?.attribute(name);
    if let Some(number) = number {
        let format = match setting("a:buautonum", "type")?.get(..7)? {
            "alphaLc" => "lowerLetter",
            "alphaUc" => "upperLetter",
            "romanLc" => "lowerRoman",
            "romanUc" => "upperRoman",
            _ => return None,
        };
        return Some(format!("({}) ", counters::formatted(number, format)));
    }
    let bullet = setting("a:buchar", "char")?.chars().next()?;
    let sign = symbols::shown(setting("a:bufont", "typeface").unwrap_or_default(), bullet);
    "☐☑☒✓✔✗✘".contains(sign).then(|| format!("{sign} "))
}

fn table(table: Node) -> Table {
    let is_on = |node: Node, name| node.attribute(name).is_some_and(|value| !is_off(value));
    let has_header = table
        .child("a:tblpr")
        .is_some_and(|all| is_on(all, "firstrow"));
    let span = |cell: Node, name| {
        cell.attribute(name)
            .and_then(|number| number.parse().ok())
            .unwrap_or(1)
    };
    let cells = |(number, row): (usize, Node)| {
        let own = row
            .all("tc")
            .filter(|cell| !is_on(*cell, "hmerge") && !is_on(*cell, "vmerge"));
        let cell = |cell| Cell {
            text: words(cell),
            is_header: has_header && number == 0,
            columns: span(cell, "gridspan"),
            rows: span(cell, "rowspan"),
        };
        own.map(cell).collect()
    };
    Table::of(table.all("tr").enumerate().map(cells).collect())
}
