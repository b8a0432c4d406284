//! The kinds of block that a page is made of.

use std::hash::{Hash, Hasher};

use catena_notes::sentences::gap_after;
use xxhash_rust::xxh3::Xxh3Default;

use super::callout::Callout;
use super::claim::{Basis, Claim};
use super::traversal::claims;
use crate::citation::Citation;

/// A CommonMark block. While it says what it said when it was read, it is written back byte for byte.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    pub(crate) stored: Option<Stored>,
}

/// A top-level block as it stood in its file.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub text: String,
    /// The line end and blank lines that followed.
    pub gap: String,
    /// The digest of the block that was parsed from `text`.
    pub digest: u64,
    /// The digest of the block after it. A gap without a blank line is safe only before that one.
    pub next: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Kind {
    Heading {
        level: u8,
        text: Claim,
    },
    Paragraph(Vec<Claim>),
    List(List),
    Table(Table),
    Callout(Callout),
    /// Code, a formula, a picture or a table copied from a source. The claim's text is its Markdown and caption.
    Excerpt(Claim),
    /// In a chart callout, the diagram that is drawn from the list below it.
    Diagram,
    /// Anything else, verbatim. The compiler never changes it.
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The first number of a numbered list.
    pub start: Option<u64>,
    pub items: Vec<Vec<Block>>,
    /// The bullet, or what follows a number.
    pub(crate) marker: char,
    /// Blank lines stand between the items.
    pub(crate) is_loose: bool,
}

pub type Cell = Vec<Claim>;

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Table {
    pub header: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
    /// Each column's rule, such as `---:`, if the person aligned any.
    pub(crate) rules: Vec<&'static str>,
}

impl List {
    pub fn new(start: Option<u64>, items: Vec<Vec<Block>>) -> Self {
        Self {
            start,
            items,
            marker: if start.is_some() { '.' } else { '-' },
            is_loose: false,
        }
    }
}

/// Leaves out what formatters change.
impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.start, &self.items).hash(state);
    }
}

impl Table {
    pub fn new(header: Vec<Cell>, rows: Vec<Vec<Cell>>) -> Self {
        Self {
            header,
            rows,
            rules: Vec::new(),
        }
    }
}

impl Block {
    pub fn new(kind: Kind) -> Self {
        Self { kind, stored: None }
    }

    pub fn heading(level: u8, plain: &str) -> Self {
        Self::new(Kind::Heading {
            level,
            text: Claim::label(plain),
        })
    }

    pub fn paragraph(claims: Vec<Claim>) -> Self {
        Self::new(Kind::Paragraph(claims))
    }

    /// A bulleted list with a paragraph for each item.
    pub fn list(items: Vec<Vec<Claim>>) -> Self {
        let items = items
            .into_iter()
            .map(|claims| vec![Self::paragraph(claims)])
            .collect();
        Self::new(Kind::List(List::new(None, items)))
    }

    /// Markdown that is written as it is, and counts as the person's.
    pub fn verbatim(markdown: &str) -> Self {
        Self::new(Kind::Other(markdown.replace("\r\n", "\n")))
    }

    /// Its text in the file when the page was read. Empty for a new or nested block.
    pub fn as_read(&self) -> &str {
        self.stored.as_ref().map_or("", |stored| &stored.text)
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.kind {
            Kind::Heading { level, .. } => Some(level),
            _ => None,
        }
    }

    /// The plain text of a section's heading, whoever wrote it. A first-level heading is the page's title.
    pub fn section(&self) -> Option<String> {
        match &self.kind {
            Kind::Heading { level, text } if *level > 1 => Some(text.plain()),
            _ => None,
        }
    }

    pub fn claims(&self) -> Vec<&Claim> {
        claims(std::slice::from_ref(self))
    }

    /// What its claims cite, the person's too.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.claims().into_iter().flat_map(|claim| &claim.citations)
    }

    /// Whether nothing in it is the compiler's.
    pub fn is_persons(&self) -> bool {
        self.kind != Kind::Diagram
            && self
                .claims()
                .iter()
                .all(|claim| claim.is_persons() || claim.text.is_empty())
    }

    /// Whether anything in it is the person's.
    pub fn has_persons_text(&self) -> bool {
        match &self.kind {
            Kind::Other(_) => true,
            Kind::List(list) => list.items.iter().flatten().any(Self::has_persons_text),
            Kind::Callout(callout) => {
                callout.title.is_persons() || callout.blocks.iter().any(Self::has_persons_text)
            }
            _ => self.claims().iter().any(|claim| claim.is_persons()),
        }
    }

    /// Whether it is part of a source page's ledger, which is neither prose nor the person's.
    pub fn is_ledger(&self) -> bool {
        matches!(&self.kind, Kind::Other(text) if is_ledger(text))
    }

    /// What a reader sees of it, with a line for each paragraph, item or row. A struck claim says so.
    pub fn plain(&self) -> String {
        let line = |claims: &[Claim]| {
            let words = |claim: &Claim| match (claim.superseded, claim.basis) {
                (true, _) => format!("{} (set aside)", claim.plain()),
                (_, Basis::Inferred) if !claim.is_persons() => {
                    format!("{} (inference)", claim.plain())
                }
                _ => claim.plain(),
            };
            claims.iter().map(words).fold(String::new(), |text, words| {
                let gap = if text.is_empty() {
                    ""
                } else {
                    gap_after(&text)
                };
                text + gap + &words
            })
        };
        let mut lines: Vec<String> = match &self.kind {
            Kind::Heading { text: claim, .. } | Kind::Excerpt(claim) => vec![claim.plain()],
            Kind::Paragraph(claims) => vec![line(claims)],
            Kind::Table(table) => {
                let row = |cells: &Vec<Cell>| {
                    cells
                        .iter()
                        .map(|cell| line(cell))
                        .collect::<Vec<_>>()
                        .join(" | ")
                };
                [&table.header]
                    .into_iter()
                    .chain(&table.rows)
                    .map(row)
                    .collect()
            }
            Kind::Callout(callout) if callout.is_dispute() => {
                vec![format!("Dispute: {}", callout.title.plain())]
            }
            Kind::Callout(callout) => vec![callout.title.plain()],
            Kind::Other(markdown) => vec![catena_notes::markdown::escape::plain(markdown)],
            Kind::List(_) | Kind::Diagram => Vec::new(),
        };
        lines.extend(self.children().iter().flatten().map(Self::plain));
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    /// A hash of what it says.
    pub fn digest(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.kind.hash(&mut hasher);
        hasher.finish()
    }

    /// The lists of blocks inside it: a list's items, or a callout's body.
    pub fn children(&self) -> &[Vec<Self>] {
        match &self.kind {
            Kind::List(list) => &list.items,
            Kind::Callout(callout) => std::slice::from_ref(&callout.blocks),
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Vec<Self>] {
        match &mut self.kind {
            Kind::List(list) => &mut list.items,
            Kind::Callout(callout) => std::slice::from_mut(&mut callout.blocks),
            _ => &mut [],
        }
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Hash for Block {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

/// Whether Markdown is part of a source page's ledger: the list of pages that it fed, or the comment after that.
pub(crate) fn is_ledger(markdown: &str) -> bool {
    ["<!-- catena-passages", "<!-- catena-read"]
        .iter()
        .any(|comment| markdown.contains(comment))
}
