//! One sheet's cells, and the tables that empty rows and columns part them into.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use catena_notes::error::Result;
use catena_notes::message;

use crate::data::csv::{self, Header};
use crate::data::records::Record;
use crate::document::Document;
use crate::limits::{SHEET_CELLS, too_large};

/// A merged cell is repeated in so many rows at most.
const MAX_SPAN: u32 = 100;
/// A table wider than this has stray cells far to its right, which are read as a table of their own.
const MAX_GAP: u32 = 20;

/// The cells that are not empty, by row and column, from 0.
#[derive(Default)]
pub struct Grid {
    rows: BTreeMap<u32, Row>,
    cells: usize,
}

type Row = BTreeMap<u32, Cell>;

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    pub is_number: bool,
    /// Bold or shaded, as a header is.
    pub stands_out: bool,
}

impl Grid {
    pub fn set(&mut self, row: u32, column: u32, cell: Cell) -> Result<()> {
        if cell.text.is_empty() {
            return Ok(());
        }
        self.cells += 1 + cell.text.len() / 100;
        if self.cells > SHEET_CELLS {
            return Err(too_large(message!(
                sheet_too_large,
                "has over two million cells on a sheet. Save that sheet as CSV."
            )));
        }
        self.rows.entry(row).or_default().insert(column, cell);
        Ok(())
    }

    pub fn has(&self, row: u32, column: u32) -> bool {
        self.rows
            .get(&row)
            .is_some_and(|cells| cells.contains_key(&column))
    }

    /// Repeats a merged cell in each of its rows, and a header that shares its row with others over each of its columns.
    pub fn merge(&mut self, (top, left): (u32, u32), (bottom, right): (u32, u32)) -> Result<()> {
        let Some((row, cell)) = self
            .rows
            .get(&top)
            .and_then(|row| Some((row, row.get(&left)?.clone())))
        else {
            return Ok(());
        };
        if row.len() == 1 && right > left {
            return Ok(());
        }
        let right = if row.values().any(|cell| cell.is_number) {
            left
        } else {
            right.min(left.saturating_add(MAX_SPAN))
        };
        for row in top..=bottom.min(top.saturating_add(MAX_SPAN)) {
            (left..=right).try_for_each(|column| self.set(row, column, cell.clone()))?;
        }
        Ok(())
    }

    /// Appends the sheet's tables under its name.
    pub fn read_into(self, name: &str, document: &mut Document) -> Result<()> {
        let rows: Vec<(u32, Row)> = self.rows.into_iter().collect();
        let mut sheet = Document::default();
        for band in bands(&rows) {
            for columns in column_groups(band) {
                let records = || {
                    band.iter()
                        .map(|(number, row)| record(*number, row, &columns))
                };
                let standing_out = band.iter().filter(|(_, row)| {
                    let mut cells = row.range(columns.clone()).peekable();
                    cells.peek().is_some() && cells.all(|(_, cell)| cell.stands_out)
                });
                let header = Header::Shown(
                    standing_out
                        .map(|(number, _)| *number as usize + 1)
                        .collect(),
                );
                sheet.absorb("", csv::table(&|| Box::new(records()), &header, false)?);
            }
        }
        document.absorb(name, sheet);
        Ok(())
    }
}

fn record(number: u32, row: &Row, columns: &RangeInclusive<u32>) -> Record {
    let mut cells = Vec::new();
    for (column, cell) in row.range(columns.clone()) {
        cells.resize((column - columns.start()) as usize, String::new());
        cells.push(cell.text.clone());
    }
    Record {
        number: number as usize + 1,
        width: cells.len(),
        cells,
        is_open: false,
    }
}

/// A table may have empty rows in it, so one ends only where what follows them is headed anew or stands elsewhere.
fn bands(rows: &[(u32, Row)]) -> Vec<&[(u32, Row)]> {
    let mut bands = Vec::new();
    let (mut start, mut end) = (0, 0);
    let mut used: BTreeSet<u32> = BTreeSet::new();
    // Tables that only touch at a corner are two.
    let is_left_of = |one: &Row, other: &Row| {
        one.len() > 1 && other.len() > 1 && one.keys().next_back() < other.keys().next()
    };
    let goes_on = |one: &(u32, Row), next: &(u32, Row)| {
        next.0 == one.0 + 1 && !is_left_of(&one.1, &next.1) && !is_left_of(&next.1, &one.1)
    };
    for run in rows.chunk_by(goes_on) {
        let columns: BTreeSet<u32> = run
            .iter()
            .flat_map(|(_, row)| row.keys().copied())
            .collect();
        let first = run.iter().map(|(_, row)| row).find(|row| row.len() > 1);
        let has_numbers = |row: &Row| row.values().any(|cell| cell.is_number);
        let is_headed = first.is_some_and(|first| {
            let stands_out = first.values().all(|cell| cell.stands_out) && run.len() > 1;
            stands_out || (!has_numbers(first) && run.iter().any(|(_, row)| has_numbers(row)))
        });
        if end > start
            && (is_headed || !columns.is_subset(&used) || columns.len() * 2 <= used.len())
        {
            bands.push(&rows[start..end]);
            start = end;
            used.clear();
        }
        used.extend(columns);
        end += run.len();
    }
    bands.push(&rows[start..]);
    bands
}

/// Tables side by side. What follows an empty column belongs to the rows before it, unless it has a header of its own.
fn column_groups(band: &[(u32, Row)]) -> Vec<RangeInclusive<u32>> {
    let columns: BTreeSet<u32> = band
        .iter()
        .flat_map(|(_, row)| row.keys().copied())
        .collect();
    let columns = Vec::from_iter(columns);
    let mut groups: Vec<RangeInclusive<u32>> = Vec::new();
    for run in columns.chunk_by(|one, next| *next == one + 1) {
        let own = run[0]..=run[run.len() - 1];
        let goes_on = |last: &&mut RangeInclusive<u32>| {
            let gap = own.start() - last.end();
            gap <= MAX_GAP && (last.start() == last.end() || !stands_alone(band, &own, gap))
        };
        match groups.last_mut().filter(goes_on) {
            Some(last) => *last = *last.start()..=*own.end(),
            None => groups.push(own),
        }
    }
    groups
}

/// Whether columns have a header over figures, and either labels of their own or a wide gap before them.
fn stands_alone(band: &[(u32, Row)], columns: &RangeInclusive<u32>, gap: u32) -> bool {
    let rows = band.iter().map(|(_, row)| {
        row.range(columns.clone())
            .map(|(_, cell)| cell)
            .collect::<Vec<_>>()
    });
    let mut rows = rows.filter(|cells| cells.len() > 1);
    let (Some(header), Some(first)) = (rows.next(), rows.next()) else {
        return false;
    };
    let has_figures = |row: &Vec<&Cell>| row.iter().any(|cell| cell.is_number);
    let is_label = |cell: &&Cell| !cell.is_number && cell.text.contains(char::is_alphanumeric);
    let is_header = header.iter().all(is_label)
        && (header.iter().all(|cell| cell.stands_out) || has_figures(&first));
    is_header && (gap > 2 || !first[0].is_number)
}
