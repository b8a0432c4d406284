//! What a format's reader hands over: plain text in blocks, each with its place.

use std::rc::Rc;

use catena_notes::meta::Meta;

use crate::code::Home;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub meta: Meta,
    pub blocks: Vec<Block>,
    /// What was left out or only profiled, as sentences for the source's page.
    pub notes: Vec<String>,
    pub pictures: Vec<Picture>,
    /// For a note of a repository, the page that it feeds.
    pub code: Option<Home>,
}

/// Something whose words only a transcription can give.
#[derive(Clone, Debug)]
pub enum Picture {
    /// The file is an image.
    Whole,
    Page(u32),
    /// A note embeds it, `after` that many blocks.
    Embed {
        target: String,
        place: Rc<Place>,
        after: usize,
    },
}

impl Picture {
    pub fn page(&self) -> Option<u32> {
        if let Self::Page(page) = self {
            Some(*page)
        } else {
            None
        }
    }
}

impl Document {
    /// Appends a part of this document, whose places `label` comes before.
    pub fn absorb(&mut self, label: &str, part: Self) {
        let within = |inner: &str, gap: &str| match (label, inner) {
            (one, "") | ("", one) => one.to_owned(),
            _ => format!("{label}{gap}{inner}"),
        };
        let mut places: Option<(Rc<Place>, Rc<Place>)> = None;
        for block in part.blocks {
            let known = places
                .take()
                .filter(|(old, _)| Rc::ptr_eq(old, &block.place));
            let place = known.map(|(_, new)| new).unwrap_or_else(|| {
                let label = within(block.place.label.as_deref().unwrap_or_default(), ", ");
                let label = Some(label).filter(|label| !label.is_empty());
                Rc::new(Place {
                    anchor: None,
                    label,
                    headings: within(&block.place.headings, " > "),
                })
            });
            places = Some((block.place, Rc::clone(&place)));
            self.blocks.push(Block {
                kind: block.kind,
                text: block.text,
                place,
            });
        }
        self.notes
            .extend(part.notes.iter().map(|note| within(note, ": ")));
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// Plain text. Only code keeps its line ends.
    pub text: String,
    pub place: Rc<Place>,
}

impl Block {
    /// A table's row with its headers, so that it makes sense alone: `Year: 2020; Cost: 657`.
    pub fn row_text(headers: &[String], cells: &[String]) -> String {
        let labelled = cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .map(
                |(column, cell)| match headers.get(column).filter(|header| !header.is_empty()) {
                    Some(header) => format!("{header}: {cell}"),
                    None => cell.clone(),
                },
            );
        labelled.collect::<Vec<_>>().join("; ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Split into sentences.
    Prose,
    /// A list item or a table row: one passage, unless it is long.
    Item,
    /// Split between lines.
    Code,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// What a link gives after `#`: a heading, or `page=4`.
    pub anchor: Option<String>,
    /// Shown after the title in a citation, such as `p. 4`.
    pub label: Option<String>,
    /// The headings above, as the model sees them.
    pub headings: String,
}

impl Place {
    pub fn page(number: u32) -> Self {
        Self {
            anchor: Some(format!("page={number}")),
            label: Some(format!("p. {number}")),
            headings: String::new(),
        }
    }

    pub fn page_number(&self) -> Option<u32> {
        self.anchor.as_ref()?.strip_prefix("page=")?.parse().ok()
    }
}
