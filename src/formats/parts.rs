//! The structure that most formats share. It becomes a [`Document`] here, or a note in `add`.

use std::rc::Rc;

use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::wording::{count, truncate};

use crate::document::{Block, BlockKind, Document, ListItem, Place};
use crate::excerpt::Verbatim;
use crate::table::Table;

/// How much of a heading a place holds.
pub(crate) const HEADING_LENGTH: usize = 80;

/// One block of a document, with its links.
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
        item: ListItem,
    },
    Code {
        language: String,
        text: String,
    },
    /// A formula on a line of its own. `text` is how it is quoted.
    Math {
        text: String,
        tex: String,
    },
    Table(Table),
    /// Its address is empty if it lies inside the file.
    Image {
        address: String,
        alt: String,
    },
}

impl Part {
    pub fn paragraph(text: &str) -> Self {
        Self::Paragraph {
            line: Line::of(text),
            quoted: false,
        }
    }

    /// A formula that the source gives as TeX.
    pub fn tex(tex: &str) -> Self {
        Self::Math {
            text: format!("${}$", tex.trim()),
            tex: tex.trim().into(),
        }
    }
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
pub(crate) struct Outline {
    pub blocks: Vec<Block>,
    pub place: Rc<Place>,
    pub pictures: usize,
    /// A heading that repeats it is no place of its own.
    title: Option<String>,
    trail: Vec<(usize, String)>,
    /// The last heading and its level, with the number of blocks before it.
    heading: Option<(usize, String, usize)>,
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
        outline.end_section(0);
        outline
    }

    pub fn push(&mut self, part: Part) {
        match part {
            Part::Heading { level, text } => {
                self.enter(level, &text);
                if self.title.as_ref() != Some(&text) {
                    self.note_heading(level, text);
                }
            }
            Part::Paragraph { line, .. } => self.block(BlockKind::Prose, line.plain(), None, None),
            Part::Item { line, item } => {
                self.block(BlockKind::Item, line.plain(), Some(item), None)
            }
            Part::Code { language, text } => {
                let excerpt = Rc::new(Verbatim::code(&language, &text));
                self.block(
                    BlockKind::Code,
                    text.trim_start_matches('\n').into(),
                    None,
                    Some(excerpt),
                );
            }
            Part::Math { text, tex } => self.block(
                BlockKind::Math,
                text,
                None,
                Some(Rc::new(Verbatim::Math { tex })),
            ),
            Part::Table(table) => self
                .blocks
                .extend(table.blocks(&|_| Rc::clone(&self.place))),
            Part::Image { address, alt } => {
                self.pictures += 1;
                let caption = caption(&alt, &address);
                let excerpt = Verbatim::Picture {
                    target: address.clone(),
                    caption: caption.clone(),
                };
                self.block(
                    BlockKind::Picture,
                    caption,
                    None,
                    (!address.is_empty()).then(|| Rc::new(excerpt)),
                );
            }
        }
    }

    /// Makes sure that a heading's words are not lost. One that is too long for a place is quoted at once.
    pub fn note_heading(&mut self, level: usize, text: String) {
        if text.chars().count() > HEADING_LENGTH {
            self.block(BlockKind::Prose, text, None, None);
        } else {
            self.heading = Some((level, text, self.blocks.len()));
        }
    }

    /// Before a heading of this level, quotes the last one if nothing stands under it: it is the place of no passage.
    pub fn end_section(&mut self, level: usize) {
        if let Some((own, text, before)) = self.heading.take()
            && own >= level
            && before == self.blocks.len()
        {
            self.block(BlockKind::Prose, text, None, None);
        }
    }

    pub fn enter(&mut self, level: usize, heading: &str) {
        self.end_section(level);
        self.trail.retain(|(above, _)| *above < level);
        if self.title.as_deref() != Some(heading) {
            self.trail.push((level, truncate(heading, HEADING_LENGTH)));
        }
        let headings: Vec<&str> = self.trail.iter().map(|(_, text)| text.as_str()).collect();
        let label = headings.last().map(|text| truncate(text, 60));
        self.place = Rc::new(Place {
            anchor: None,
            label,
            headings: headings.join(" > "),
        });
    }

    pub fn block(
        &mut self,
        kind: BlockKind,
        text: String,
        item: Option<ListItem>,
        excerpt: Option<Rc<Verbatim>>,
    ) {
        if !text.trim().is_empty() {
            self.blocks.push(Block {
                item,
                excerpt,
                ..Block::new(kind, text, &self.place)
            });
        }
    }

    pub fn finish(mut self, meta: Meta) -> Document {
        self.end_section(0);
        let mut notes = Vec::new();
        if self.pictures > 0 {
            let pictures = count(self.pictures, "picture");
            notes.push(format!(
                "Not read: {pictures} inside the file. Save one as an image to have it transcribed."
            ));
        }
        Document {
            meta,
            blocks: self.blocks,
            notes,
            ..Document::default()
        }
    }
}

/// Whether a heading says something, and is not only a label such as "Notes" or "Related posts".
pub(crate) fn is_statement(heading: &str) -> bool {
    catena_notes::sentences::words(heading).nth(2).is_some()
}

/// A picture's alternative text, or nothing where a program made that up from its size, its name or its pixels.
pub(crate) fn caption(alt: &str, address: &str) -> String {
    const PLACEHOLDERS: [&str; 8] = [
        "alt",
        "alt text",
        "image",
        "img",
        "picture",
        "photo",
        "screenshot",
        "untitled",
    ];
    let alt = one_line(alt);
    let lower = alt.to_lowercase();
    let is_made_up = PLACEHOLDERS
        .contains(&lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '))
        || !lower.contains(|c: char| c.is_alphabetic() && c != 'x')
        || [".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"]
            .iter()
            .any(|end| lower.ends_with(end))
        || lower.contains("automatically generated")
        || lower.contains("ai-generated content may be incorrect")
        || alt == address;
    if is_made_up { String::new() } else { alt }
}
