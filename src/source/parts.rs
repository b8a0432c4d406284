//! The structure that web pages, Word files and books share. It becomes a [`Document`] here, or a note in `add`.

use std::rc::Rc;

use super::document::{Block, BlockKind, Place};
use crate::markdown::inert::one_line;

#[derive(Clone, Debug)]
pub enum Part {
    Heading { level: usize, text: String },
    Paragraph { line: Line, quoted: bool },
    Item { line: Line, depth: usize, numbered: bool },
    Code(String),
    Table(Table),
    Image { address: String, alt: String },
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
        one_line(&self.0.iter().map(|(text, _)| text.as_str()).collect::<String>())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Empty where the table has none.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A cell as the file gives it.
#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub is_header: bool,
    pub columns: usize,
    pub rows: usize,
}

impl Table {
    const MAX_COLUMNS: usize = 64;
    const MAX_SPAN: usize = 100;
    /// A merged cell is repeated, so a long one could multiply a file's size.
    const MAX_REPEATED_BYTES: usize = 200;

    /// Repeats merged cells in each of their rows, and joins the header rows above each column.
    pub fn of(cells: Vec<Vec<Cell>>) -> Self {
        let mut table = Self::default();
        let mut above: Vec<Cell> = Vec::new();
        let last = cells.len().saturating_sub(1);
        for (number, row) in cells.into_iter().enumerate() {
            let is_banner = row.len() == 1;
            let is_header = number < last && row.iter().all(|cell| cell.is_header || cell.text.is_empty());
            let is_header = is_header && table.rows.iter().all(|row| row.len() == 1) && !is_banner;
            let mut given = row.into_iter();
            let mut texts: Vec<String> = Vec::new();
            loop {
                if let Some(cell) = above.get_mut(texts.len()).filter(|cell| cell.rows > 1) {
                    cell.rows -= 1;
                    texts.push(cell.text.clone());
                    continue;
                }
                let Some(cell) = given.next() else { break };
                let repeated = if cell.text.len() > Self::MAX_REPEATED_BYTES { "" } else { &cell.text };
                let room = Self::MAX_COLUMNS.saturating_sub(texts.len()).max(1);
                for copy in 0..cell.columns.clamp(1, room) {
                    let text = if copy == 0 {
                        &cell.text
                    } else if is_header {
                        repeated
                    } else {
                        ""
                    };
                    above.resize(above.len().max(texts.len() + 1), Cell::default());
                    let below = if text.is_empty() { "" } else { repeated };
                    above[texts.len()] = Cell { text: below.into(), rows: cell.rows.min(Self::MAX_SPAN), ..cell };
                    texts.push(text.into());
                }
            }
            if is_header {
                table.add_headers(texts);
            } else if texts.iter().any(|text| !text.is_empty()) {
                texts.truncate(texts.iter().rposition(|text| !text.is_empty()).unwrap_or(0) + 1);
                table.rows.push(texts);
            }
        }
        if table.rows.is_empty() {
            table.rows.push(std::mem::take(&mut table.headers));
        }
        table
    }

    fn add_headers(&mut self, texts: Vec<String>) {
        self.headers.resize(self.headers.len().max(texts.len()), String::new());
        for (header, text) in self.headers.iter_mut().zip(texts) {
            if !header.ends_with(&text) && header.len() < Self::MAX_REPEATED_BYTES {
                *header = one_line(&format!("{header} {}", clipped(&text, 120)));
            }
        }
    }
}

pub fn clipped(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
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
        Self { title: title.map(String::from), ..Self::default() }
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
            self.trail.push((level, clipped(heading, 80)));
        }
        let headings: Vec<&str> = self.trail.iter().map(|(_, text)| text.as_str()).collect();
        let label = headings.last().map(|text| clipped(text, 60));
        self.place = Rc::new(Place { anchor: None, label, headings: headings.join(" > ") });
    }

    fn block(&mut self, kind: BlockKind, text: String) {
        if !text.trim().is_empty() {
            self.blocks.push(Block { kind, text, place: Rc::clone(&self.place) });
        }
    }

    pub fn finish(self, meta: super::Meta) -> super::Document {
        let pictures = super::limits::count(self.pictures, "picture");
        let note = format!("Not read: {pictures} inside the file. Save one as an image to have it transcribed.");
        let notes = if self.pictures > 0 { vec![note] } else { Vec::new() };
        super::Document { meta, blocks: self.blocks, notes, ..Default::default() }
    }
}
