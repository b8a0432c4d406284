//! What a format's reader hands over: plain text in blocks, each with its place.

use std::rc::Rc;

use catena_notes::meta::Meta;
use serde::{Deserialize, Serialize};

use crate::excerpt::Verbatim;
use crate::table::Table;

/// A file as its reader understood it.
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

/// The page that a repository's note feeds.
#[derive(Clone, Debug)]
pub struct Home {
    pub repository: String,
    /// `module` or `architecture`.
    pub kind: &'static str,
}

/// Something whose words only a transcription can give.
#[derive(Clone, Debug)]
pub enum Picture {
    /// The file is an image.
    Whole,
    /// A page of a PDF.
    Page(u32, Doubt),
    /// A note embeds it, `after` that many blocks.
    Embed {
        target: String,
        place: Rc<Place>,
        after: usize,
        excerpt: Rc<Verbatim>,
    },
}

impl Picture {
    pub fn page(&self) -> Option<(u32, Doubt)> {
        match self {
            Self::Page(page, doubt) => Some((*page, *doubt)),
            _ => None,
        }
    }
}

/// Why a page's own text is not enough, so that a model should look at the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    NoText,
    /// A font gave gibberish, which was taken out.
    Garbled,
    /// Some glyphs have no character, and are read as `�`.
    Glyphs,
    Table,
    Formula,
    Figure,
    /// Text that stands sideways or at a slant, as over narrow columns, was left out.
    Turned,
}

impl Document {
    /// Appends a part of this document, whose places `label` comes before.
    pub fn absorb(&mut self, label: &str, part: Self) {
        let within = |inner: &str, gap: &str| match (label, inner) {
            (one, "") | ("", one) => one.to_owned(),
            _ => format!("{label}{gap}{inner}"),
        };
        let mut places: Option<(Rc<Place>, Rc<Place>)> = None;
        for mut block in part.blocks {
            let place = match places.take() {
                Some((old, new)) if Rc::ptr_eq(&old, &block.place) => new,
                _ => {
                    let label = within(block.place.label.as_deref().unwrap_or_default(), ", ");
                    Rc::new(Place {
                        anchor: None,
                        label: Some(label).filter(|label| !label.is_empty()),
                        headings: within(&block.place.headings, " > "),
                    })
                }
            };
            places = Some((
                std::mem::replace(&mut block.place, Rc::clone(&place)),
                place,
            ));
            // A picture inside another file is not in the vault, so no page can show it.
            if block.kind == BlockKind::Picture {
                block.excerpt = None;
            }
            self.blocks.push(block);
        }
        self.notes
            .extend(part.notes.iter().map(|note| within(note, ": ")));
    }
}

/// A paragraph, a list item, a table's row, a code block, a formula or a caption.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// Plain text. Only code keeps its line ends.
    pub text: String,
    pub place: Rc<Place>,
    pub item: Option<ListItem>,
    /// Blocks that follow each other and share one, as a table's rows do, make one excerpt.
    pub excerpt: Option<Rc<Verbatim>>,
    /// Who says it. Each of its passages starts with the name.
    pub speaker: Option<Rc<str>>,
}

impl Block {
    pub fn new(kind: BlockKind, text: String, place: &Rc<Place>) -> Self {
        Self {
            kind,
            text,
            place: Rc::clone(place),
            item: None,
            excerpt: None,
            speaker: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    /// Split into sentences.
    Prose,
    /// A list item or another short entry: one passage, unless it is long.
    Item,
    /// A table's row with its headers: `Year: 2020; Cost: 657`.
    Row,
    /// Split between lines.
    Code,
    /// A formula on a line of its own.
    Math,
    /// A picture's caption.
    Picture,
}

/// Where a block or a passage stands in a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListItem {
    /// The top level is 0.
    pub depth: usize,
    pub number: Option<u32>,
    /// It is not the start of its item.
    pub continues: bool,
    /// For a passage, the index of the one that opens the item above it.
    pub parent: Option<usize>,
}

/// Where in its source something stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

impl Table {
    /// A block for each row, at the place that `place` gives its index. Together they are one excerpt.
    pub(crate) fn blocks(self, place: &dyn Fn(usize) -> Rc<Place>) -> Vec<Block> {
        let texts: Vec<String> = self.rows.iter().map(|row| self.row_text(row)).collect();
        let excerpt = Rc::new(Verbatim::Table(self));
        let block = |(at, text)| Block {
            excerpt: Some(Rc::clone(&excerpt)),
            ..Block::new(BlockKind::Row, text, &place(at))
        };
        texts.into_iter().enumerate().map(block).collect()
    }
}
