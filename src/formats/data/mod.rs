//! Tables of data. A small one is read row by row. A large one is profiled, since no model could read it all.

pub mod csv;
pub mod json;
mod profile;
pub mod records;

use std::rc::Rc;

use crate::table::Table;
use catena_notes::wording::count;
use profile::Column;

use crate::document::{Block, BlockKind, Document, Place};

/// Beyond either of these, a table is profiled.
const MAX_ROWS: usize = 200;
const MAX_BYTES: usize = 100_000;
const MAX_PROFILED_COLUMNS: usize = 200;
/// At least this many rows are kept as samples, and under twice as many.
const SAMPLES: usize = 8;

type Row = (usize, Vec<String>);

/// Takes rows one at a time, in bounded memory.
#[derive(Default)]
struct Rows {
    headers: Vec<String>,
    /// Whether `1.234` is a thousand, in a column that gives no other sign.
    prefers_decimal_comma: bool,
    columns: Vec<Column>,
    all: Vec<Row>,
    samples: Vec<Row>,
    /// The last row so far, if it sums up the others.
    total: Option<Row>,
    /// Every 2^thinned-th row is a sample.
    thinned: u32,
    count: usize,
    bytes: usize,
}

impl Rows {
    /// `number` is what a citation calls the row.
    fn push(&mut self, number: usize, cells: Vec<String>) {
        self.columns.resize_with(
            self.columns
                .len()
                .max(cells.len().min(MAX_PROFILED_COLUMNS)),
            Column::default,
        );
        // A spreadsheet's total would pass for its column's largest value.
        let first = cells
            .first()
            .map(|cell| cell.trim_end_matches(':').to_lowercase())
            .unwrap_or_default();
        if self.is_large()
            && matches!(
                first.as_str(),
                "total" | "grand total" | "sum" | "summe" | "gesamt"
            )
        {
            self.total = Some((number, cells));
            return;
        }
        if let Some((_, cells)) = self.total.take() {
            self.profile(&cells);
        }
        self.profile(&cells);
        if (self.count - 1).trailing_zeros() >= self.thinned {
            self.samples.push((number, cells.clone()));
        }
        if self.samples.len() == 2 * SAMPLES {
            self.samples = std::mem::take(&mut self.samples)
                .into_iter()
                .step_by(2)
                .collect();
            self.thinned += 1;
        }
        if !self.is_large() {
            self.all.push((number, cells));
        }
    }

    fn profile(&mut self, cells: &[String]) {
        self.columns
            .iter_mut()
            .zip(cells)
            .for_each(|(column, cell)| column.push(cell));
        self.count += 1;
        self.bytes += cells.iter().map(String::len).sum::<usize>();
    }

    fn is_large(&self) -> bool {
        self.count > MAX_ROWS || self.bytes > MAX_BYTES
    }

    fn finish(self, document: &mut Document) {
        if self.is_large() {
            let (rows, samples) = (
                count(self.count, "row"),
                count(self.samples.len(), "sample row"),
            );
            document.notes.push(format!(
                "Profiled, not read in full: {rows}, given as column ranges and {samples}."
            ));
            let width = self.columns.len().max(self.headers.len());
            document.blocks.push(item(
                "profile",
                format!("The table has {rows} and {}.", count(width, "column")),
            ));
            let marks: Vec<bool> = self
                .columns
                .iter()
                .filter_map(Column::has_decimal_comma)
                .collect();
            let settled = marks
                .first()
                .copied()
                .filter(|first| marks.iter().all(|mark| mark == first));
            let has_comma = settled.unwrap_or(self.prefers_decimal_comma);
            for (at, column) in self.columns.iter().enumerate() {
                let name = self.headers.get(at).filter(|name| !name.is_empty());
                let name = name.map_or_else(|| (at + 1).to_string(), |name| format!("\"{name}\""));
                let description = column.describe(self.count, has_comma, settled.is_some());
                document
                    .blocks
                    .push(item("profile", format!("Column {name} {description}.")));
            }
        }
        let is_large = self.is_large();
        let rows = if is_large { self.samples } else { self.all };
        let (numbers, mut rows): (Vec<usize>, Vec<Vec<String>>) =
            rows.into_iter().chain(self.total).unzip();
        // A row that ends early is no banner across the table.
        rows.iter_mut()
            .filter(|row| row.len() == 1)
            .for_each(|row| row.push(String::new()));
        let mut blocks = Table {
            headers: self.headers,
            rows,
        }
        .blocks(&|at| place(&format!("row {}", numbers[at])));
        if is_large {
            // Samples would pass for the whole table.
            blocks.iter_mut().for_each(|block| block.excerpt = None);
        }
        document.blocks.extend(blocks);
    }
}

fn item(label: &str, text: String) -> Block {
    Block::new(BlockKind::Item, text, &place(label))
}

fn place(label: &str) -> Rc<Place> {
    let label = Some(label)
        .filter(|label| !label.is_empty())
        .map(String::from);
    Rc::new(Place {
        label,
        ..Place::default()
    })
}

/// Data copied from a chat keeps the fence around it.
pub fn unfenced(text: &str) -> &str {
    let inner = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    inner.unwrap_or(text)
}
