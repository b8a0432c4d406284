//! Tables: which row is the header, and merged cells resolved so that each row makes sense alone.

use catena_notes::markdown::escape::one_line;
use catena_notes::wording::truncate;

use serde::{Deserialize, Serialize};

/// Cells of plain text. A row may be shorter than the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
            // Under a header that spans columns, a row without a name of its own names each of them.
            let is_unnamed = above.first().is_some_and(|cell| cell.rows > 1)
                || row.first().is_some_and(|cell| cell.text.is_empty());
            let is_label =
                |cell: &Cell| !cell.text.starts_with(char::is_numeric) || is_year(&cell.text);
            let names_parts = number == 1
                && !table.headers.is_empty()
                && above.iter().any(|cell| cell.columns > 1)
                && is_unnamed
                && row.iter().all(is_label);
            let is_marked = row
                .iter()
                .all(|cell| cell.is_header || cell.text.is_empty());
            let is_header = number < last && (is_marked || names_parts);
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
                let repeated = if cell.text.len() > Self::MAX_REPEATED_BYTES {
                    ""
                } else {
                    &cell.text
                };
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
                    above[texts.len()] = Cell {
                        text: below.into(),
                        rows: cell.rows.min(Self::MAX_SPAN),
                        ..cell
                    };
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

    /// A row with its headers, so that it makes sense alone.
    pub(crate) fn row_text(&self, row: &[String]) -> String {
        match row {
            // A cell that spans the table belongs to no column.
            [only] if self.headers.len() > 1 => only.clone(),
            [name, value] if self.headers.is_empty() && name.ends_with(':') => {
                format!("{name} {value}")
            }
            _ => labelled(&self.headers, row),
        }
    }

    fn add_headers(&mut self, texts: Vec<String>) {
        self.headers
            .resize(self.headers.len().max(texts.len()), String::new());
        for (header, text) in self.headers.iter_mut().zip(texts) {
            if !header.ends_with(&text) && header.len() < Self::MAX_REPEATED_BYTES {
                *header = one_line(&format!("{header} {}", truncate(&text, 120)));
            }
        }
    }
}

/// Each cell after its header: `Year: 2020; Cost: 657`.
pub(crate) fn labelled(headers: &[String], cells: &[String]) -> String {
    let mut parts = Vec::new();
    for (column, cell) in cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
    {
        parts.push(
            match headers.get(column).filter(|header| !header.is_empty()) {
                Some(header) => format!("{header}: {cell}"),
                None => cell.clone(),
            },
        );
    }
    parts.join("; ")
}

/// Whether the first row names the columns, where only the words can tell. A wrong header makes every row say
/// something false, and two columns are as often names and their values.
pub fn reads_as_header(rows: &[Vec<String>]) -> bool {
    let [first, rest @ ..] = rows else {
        return false;
    };
    let has_figure = |row: &&Vec<String>| {
        row.get(1)
            .is_some_and(|text| text.contains(char::is_numeric))
    };
    let is_label = |text: &String| {
        !text.ends_with(':')
            && (text.contains(char::is_alphabetic)
                || !text.contains(char::is_numeric)
                || is_year(text))
    };
    let is_over_figures =
        !has_figure(&first) && rest.iter().filter(has_figure).count() * 4 >= rest.len() * 3;
    (first.iter().all(is_label) && (first.len() > 2 || is_over_figures))
        || (counts_up(first) && !rest.iter().any(|row| counts_up(row)))
}

pub fn is_year(cell: &str) -> bool {
    cell.parse::<u32>()
        .is_ok_and(|year| (1800..2200).contains(&year))
}

/// Whether a row's numbers rise in even steps, as months, hours or years do above their columns.
pub fn counts_up(row: &[String]) -> bool {
    let figures = row
        .iter()
        .filter(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic));
    let numbers: Option<Vec<i64>> = figures
        .map(|cell| cell.parse::<i32>().ok().map(i64::from))
        .collect();
    let Some(numbers @ [first, second, _, more @ ..]) = numbers.as_deref() else {
        return false;
    };
    let step = second - first;
    (step == 1 || (step > 1 && !more.is_empty()))
        && numbers.windows(2).all(|pair| pair[1] - pair[0] == step)
}
