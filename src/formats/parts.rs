//! The structure that web pages, Word files and books share. It becomes a [`Document`] here, or a note in `add`.

use std::rc::Rc;

use catena_notes::markdown::escape::one_line;
use catena_notes::wording::truncate;

use crate::document::{Block, BlockKind, Place};
use crate::table::Table;

#[derive(Clone, Debug)]
pub enum Part {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph {
        line: Line,
        quoted: bool,
    },
    Item {
        line: Line,
        depth: usize,
        numbered: bool,
    },
    Code(String),
    Table(Table),
    Image {
        address: String,
        alt: String,
    },
}

/// Runs of text, each with the address that it links to.
#[derive(Clone, Debug, Default)]
pub struct Line(pub Vec<(String, Option<String>)>);

impl Line {
    pub fn of(text: &str) -> Self {
        Self(vec![(text.into(), None)])
    }

    pub fn push(&mut self, text: &str, link: Option<&str>) {
        match self.0.last_mut() {
            Some((last, address)) if address.as_deref() == link => last.push_str(text),
            _ => self.0.push((text.into(), link.map(String::from))),
        }
    }

    pub fn plain(&self) -> String {
        one_line(
            &self
                .0
                .iter()
                .map(|(text, _)| text.as_str())
                .collect::<String>(),
        )
    }
}

/// Turns parts into blocks. Obsidian cannot open these files at a heading, so a citation names it in its label.
#[derive(Default)]
pub struct Outline {
    pub blocks: Vec<Block>,
    pub pictures: usize,
    /// A heading that repeats it is no place of its own.
    title: Option<String>,
    trail: Vec<(usize, String)>,
    place: Rc<Place>,
}

impl Outline {
    pub fn new(title: Option<&str>) -> Self {
        Self {
            title: title.map(String::from),
            ..Self::default()
        }
    }

    pub fn of(title: Option<&str>, parts: Vec<Part>) -> Self {
        let mut outline = Self::new(title);
        parts.into_iter().for_each(|part| outline.push(part));
        outline
    }

    pub fn push(&mut self, part: Part) {
        match part {
            Part::Heading { level, text, .. } => self.enter(level, &text),
            Part::Paragraph { line, .. } => self.block(BlockKind::Prose, line.plain()),
            Part::Item { line, .. } => self.block(BlockKind::Item, line.plain()),
            Part::Code(code) => self.block(BlockKind::Code, code),
            Part::Table(Table { headers, rows }) => {
                for row in rows {
                    if let ([name, value], true) = (&row[..], headers.is_empty())
                        && name.ends_with(':')
                    {
                        self.block(BlockKind::Item, format!("{name} {value}"));
                        continue;
                    }
                    // A cell that spans the table belongs to no column.
                    let headers = if row.len() == 1 { &[] } else { &headers[..] };
                    self.block(BlockKind::Item, Block::row_text(headers, &row));
                }
            }
            Part::Image { .. } => self.pictures += 1,
        }
    }

    pub fn enter(&mut self, level: usize, heading: &str) {
        self.trail.retain(|(above, _)| *above < level);
        if self.title.as_deref() != Some(heading) {
            self.trail.push((level, truncate(heading, 80)));
        }
        let headings: Vec<&str> = self.trail.iter().map(|(_, text)| text.as_str()).collect();
        let label = headings.last().map(|text| truncate(text, 60));
        self.place = Rc::new(Place {
            anchor: None,
            label,
            headings: headings.join(" > "),
        });
    }

    fn block(&mut self, kind: BlockKind, text: String) {
        if !text.trim().is_empty() {
            self.blocks.push(Block {
                kind,
                text,
                place: Rc::clone(&self.place),
            });
        }
    }

    pub fn finish(self, meta: catena_notes::meta::Meta) -> crate::Document {
        let pictures = catena_notes::wording::count(self.pictures, "picture");
        let note = format!(
            "Not read: {pictures} inside the file. Save one as an image to have it transcribed."
        );
        let notes = if self.pictures > 0 {
            vec![note]
        } else {
            Vec::new()
        };
        crate::Document {
            meta,
            blocks: self.blocks,
            notes,
            ..Default::default()
        }
    }
}
