//! The one traversal over claims. Every function here visits them in reading order.

use catena_notes::sentences::{has_word, words};

use super::block::{Block, Kind, Table};
use super::claim::Claim;
use crate::body::runs::{Run, RunKind, runs};

/// A claim, with where it stands.
#[derive(Clone, Debug)]
pub struct Placed<'a> {
    pub claim: &'a Claim,
    pub role: Role,
    /// The index of the top-level block that holds it.
    pub block: usize,
    /// The nearest heading above it.
    pub section: Option<&'a Claim>,
    /// What it is read with: a callout's title, the items above it, or a cell's row and column heads.
    pub labels: Vec<&'a Claim>,
    /// It stands in a dispute, open or settled.
    pub is_disputed: bool,
    /// The containers around it and its kind of block, as they enter its hash.
    pub(crate) context: String,
    /// Counts the blocks at any depth: claims of one paragraph share it.
    pub container: usize,
    /// It opens an item that has a list below it.
    opens_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    /// A callout's title.
    Title,
    Sentence,
    /// A sentence in a list item.
    Item,
    /// A cell of a table's header.
    Header,
    /// A cell of a table's first column.
    RowLabel,
    Cell,
    Excerpt,
}

impl Placed<'_> {
    /// Whether it may stand without a citation: a heading, label, lead-in, question or list of links.
    pub fn asserts_nothing(&self) -> bool {
        if matches!(
            self.role,
            Role::Heading | Role::Title | Role::Header | Role::RowLabel
        ) {
            return true;
        }
        let plain = self.claim.plain();
        let runs = runs(&self.claim.text);
        let mut worded = runs
            .iter()
            .filter(|run| run.text.contains(char::is_alphanumeric));
        let is_name =
            plain.split_whitespace().count() <= 6 && !plain.ends_with(['.', '!', '。', '！']);
        plain.ends_with([':', '?', '：', '？', '؟'])
            || is_pointer(&runs)
            || (is_name && (self.opens_list || worded.all(|run| run.style.bold)))
    }
}

/// Whether text is only links, perhaps after "See also" or a label of a few words and a colon.
fn is_pointer(runs: &[Run]) -> bool {
    let is_link = |run: &Run| matches!(run.kind, RunKind::Link { .. });
    let first_link = runs.iter().position(is_link).unwrap_or(0);
    let lead: String = runs[..first_link]
        .iter()
        .map(|run| run.text.as_str())
        .collect();
    let is_label = lead.trim_end().ends_with([':', '：']) && lead.split_whitespace().count() <= 8;
    let rest = runs.iter().skip(if is_label { first_link } else { 0 });
    rest.filter(|run| !is_link(run))
        .flat_map(|run| words(&run.text))
        .all(|(_, word)| has_word("see also and", &word.to_lowercase()))
}

/// How a claim's place enters its hash. Parsing and this traversal must agree, so both build it here.
pub(crate) mod context {
    pub const PARAGRAPH: &str = "p";
    pub const TITLE: &str = "title";
    pub const HEADER: &str = "th";
    pub const CELL: &str = "td";
    pub const EXCERPT: &str = "excerpt";

    pub fn heading(level: u8) -> String {
        format!("h{level}")
    }

    pub fn item(start: Option<u64>) -> &'static str {
        if start.is_some() { "1. " } else { "- " }
    }

    pub fn callout(kind: &str, fold: Option<char>) -> String {
        format!(">{}{}", kind.to_lowercase(), fold.unwrap_or(' '))
    }
}

pub fn claims(blocks: &[Block]) -> Vec<&Claim> {
    let mut found = Vec::new();
    collect(blocks, &mut found);
    found
}

fn collect<'a>(blocks: &'a [Block], found: &mut Vec<&'a Claim>) {
    for block in blocks {
        match &block.kind {
            Kind::Heading { text: claim, .. } | Kind::Excerpt(claim) => found.push(claim),
            Kind::Paragraph(claims) => found.extend(claims),
            Kind::List(list) => list.items.iter().for_each(|item| collect(item, found)),
            Kind::Table(table) => found.extend(
                table
                    .header
                    .iter()
                    .chain(table.rows.iter().flatten())
                    .flatten(),
            ),
            Kind::Callout(callout) => {
                found.push(&callout.title);
                collect(&callout.blocks, found);
            }
            Kind::Diagram | Kind::Other(_) => {}
        }
    }
}

/// The claims, to be changed. The person's are among them, and must be left alone.
pub fn claims_mut(blocks: &mut [Block]) -> Vec<&mut Claim> {
    let mut found = Vec::new();
    for block in blocks {
        match &mut block.kind {
            Kind::Heading { text: claim, .. } | Kind::Excerpt(claim) => found.push(claim),
            Kind::Paragraph(claims) => found.extend(claims),
            Kind::List(list) => {
                found.extend(list.items.iter_mut().flat_map(|item| claims_mut(item)))
            }
            Kind::Table(table) => {
                found.extend(
                    table
                        .header
                        .iter_mut()
                        .chain(table.rows.iter_mut().flatten())
                        .flatten(),
                );
            }
            Kind::Callout(callout) => {
                found.push(&mut callout.title);
                found.extend(claims_mut(&mut callout.blocks));
            }
            Kind::Diagram | Kind::Other(_) => {}
        }
    }
    found
}

/// The claims, each with where it stands.
pub fn placed(blocks: &[Block]) -> Vec<Placed<'_>> {
    let mut walk = Walk::default();
    for (index, block) in blocks.iter().enumerate() {
        walk.block = index;
        walk.visit(block, &Around::default());
    }
    walk.found
}

#[derive(Default)]
struct Walk<'a> {
    found: Vec<Placed<'a>>,
    block: usize,
    container: usize,
    section: Option<&'a Claim>,
}

/// What a block's containers give to the claims in it.
#[derive(Clone, Default)]
struct Around<'a> {
    context: String,
    labels: Vec<&'a Claim>,
    is_item: bool,
    is_disputed: bool,
    opens_list: bool,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, block: &'a Block, around: &Around<'a>) {
        self.container += 1;
        match &block.kind {
            Kind::Heading { level, text } => {
                self.push(text, Role::Heading, &context::heading(*level), around);
                self.section = Some(text);
            }
            Kind::Paragraph(claims) => {
                let role = if around.is_item {
                    Role::Item
                } else {
                    Role::Sentence
                };
                claims
                    .iter()
                    .for_each(|claim| self.push(claim, role, context::PARAGRAPH, around));
            }
            Kind::List(list) => {
                for item in &list.items {
                    let mut inside = Around {
                        is_item: true,
                        ..around.clone()
                    };
                    inside.context += context::item(list.start);
                    for (at, block) in item.iter().enumerate() {
                        inside.opens_list = item
                            .get(at + 1)
                            .is_some_and(|next| matches!(next.kind, Kind::List(_)));
                        self.visit(block, &inside);
                        if let (0, Kind::Paragraph(opening)) = (at, &block.kind) {
                            inside.labels.extend(opening);
                        }
                    }
                }
            }
            Kind::Table(table) => self.visit_table(table, around),
            Kind::Callout(callout) => {
                let mut inside = Around {
                    is_item: false,
                    opens_list: false,
                    ..around.clone()
                };
                inside.context += &context::callout(&callout.kind, callout.fold);
                inside.is_disputed |= callout.is_dispute();
                self.push(&callout.title, Role::Title, context::TITLE, &inside);
                inside.labels.push(&callout.title);
                callout
                    .blocks
                    .iter()
                    .for_each(|block| self.visit(block, &inside));
            }
            Kind::Excerpt(claim) => self.push(claim, Role::Excerpt, context::EXCERPT, around),
            Kind::Diagram | Kind::Other(_) => {}
        }
    }

    fn visit_table(&mut self, table: &'a Table, around: &Around<'a>) {
        for claim in table.header.iter().flatten() {
            self.push(claim, Role::Header, context::HEADER, around);
        }
        for row in &table.rows {
            for (column, cell) in row.iter().enumerate() {
                let mut inside = around.clone();
                if column > 0 {
                    inside.labels.extend(&row[0]);
                }
                inside
                    .labels
                    .extend(table.header.get(column).into_iter().flatten());
                let role = if column == 0 && row.len() > 1 {
                    Role::RowLabel
                } else {
                    Role::Cell
                };
                cell.iter()
                    .for_each(|claim| self.push(claim, role, context::CELL, &inside));
            }
        }
    }

    fn push(&mut self, claim: &'a Claim, role: Role, leaf: &str, around: &Around<'a>) {
        self.found.push(Placed {
            claim,
            role,
            block: self.block,
            container: self.container,
            section: self.section,
            labels: around.labels.clone(),
            is_disputed: around.is_disputed,
            context: format!("{}{leaf}", around.context),
            opens_list: around.opens_list,
        });
    }
}
