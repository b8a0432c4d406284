//! Separated values, with whichever separator, and whatever a spreadsheet's user put above the header.

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::truncate;

use super::profile::{is_missing, number};
use super::records::{Record, records};
use super::{Rows, item};
use crate::document::Document;
use crate::limits::unreadable;
use crate::table::{counts_up, is_year, reads_as_header};

/// Of two that fit equally, the earlier wins: decimal commas make a comma look like a separator.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const SAMPLE_ROWS: usize = 60;

pub fn read(text: &str) -> Result<Document> {
    let text = super::unfenced(text);
    let (separator, text) = match text
        .trim_start_matches('"')
        .strip_prefix("sep=")
        .and_then(|rest| rest.split_once('\n'))
    {
        Some((stated, rest)) if stated.starts_with(|c: char| c.is_ascii()) => {
            (stated.as_bytes()[0], rest)
        }
        _ => (separator(text), text),
    };
    table(
        &|| Box::new(records(text, separator)),
        &Header::Guessed,
        separator == b';',
    )
}

/// What tells a table's header from its values.
pub(crate) enum Header {
    /// Only the words, in a file that usually starts with one.
    Guessed,
    /// The numbers of the rows that are set in bold.
    Shown(Vec<usize>),
}

/// Reads rows that may have titles above them. `records` gives them from the start each time.
pub(crate) fn table<'a>(
    records: &dyn Fn() -> Box<dyn Iterator<Item = Record> + 'a>,
    header: &Header,
    prefers_decimal_comma: bool,
) -> Result<Document> {
    let is_filled = |record: &Record| record.cells.iter().any(|cell| !cell.is_empty());
    let head: Vec<Record> = records().filter(is_filled).take(SAMPLE_ROWS).collect();
    let start = table_start(&head);
    // Spreadsheets leave a margin of empty columns.
    let margin = head[start..]
        .iter()
        .filter_map(|record| record.cells.iter().position(|cell| !cell.is_empty()))
        .min();
    let header_rows = header_rows(&head[start..], header);

    let mut document = Document::default();
    let mut rows = Rows {
        prefers_decimal_comma,
        ..Rows::default()
    };
    for (at, mut record) in records().filter(is_filled).enumerate() {
        if record.is_open {
            return Err(unreadable(message!(
                csv_open_quote,
                "has a quotation mark in row {row} that never closes, so it may be cut off. Close the quotation, or export it again.",
                row = record.number
            )));
        }
        if at < start {
            document.blocks.push(item(
                &format!("row {}", record.number),
                one_line(&record.cells.join(" ")),
            ));
            continue;
        }
        let blank = record
            .cells
            .iter()
            .take(margin.unwrap_or(0))
            .take_while(|cell| cell.is_empty())
            .count();
        record.cells.drain(..blank);
        if at == start && header_rows > 0 {
            rows.headers = record
                .cells
                .iter()
                .map(|header| truncate(header, 120))
                .collect();
        } else if at == start + 1 && header_rows > 1 {
            rows.headers
                .resize(rows.headers.len().max(record.cells.len()), String::new());
            for (header, below) in rows
                .headers
                .iter_mut()
                .zip(&record.cells)
                .filter(|(header, below)| *below != "-" && header != below)
            {
                *header = one_line(&format!("{header} {}", truncate(below, 120)));
            }
        } else if record.cells != rows.headers {
            rows.push(record.number, record.cells);
        }
    }
    if header_rows > 0 && matches!(header, Header::Guessed) && is_header_in_doubt(&head[start..]) {
        let names = truncate(&rows.headers.join(", "), 80);
        document.notes.push(format!(
            "Its first row was taken for the columns' names: {names}. If it is data, add a header."
        ));
    }
    rows.finish(&mut document);
    Ok(document)
}

/// The separator that gives the most rows the same width.
fn separator(text: &str) -> u8 {
    let text = &text[..text.floor_char_boundary(200_000)];
    let fit = |separator: &u8| {
        let widths: Vec<usize> = records(text, *separator)
            .take(SAMPLE_ROWS)
            .map(|record| record.width)
            .collect();
        let rows_of = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths
            .iter()
            .filter(|width| **width > 1)
            .map(rows_of)
            .max()
            .unwrap_or(0)
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b',');
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(SAMPLE_ROWS)
        .count();
    // A single column, whose commas are decimal commas or prose.
    let first = records(text, best).next().map_or(0, |record| record.width);
    let is_decimal = |line: &str| line.trim().is_empty() || number(line.trim(), ',').is_some();
    if fit(&best) * 3 < lines.min(9)
        || (first == 1 && text.lines().skip(1).take(SAMPLE_ROWS).all(is_decimal))
    {
        0
    } else {
        best
    }
}

/// The first row that is about as full as the table's. Those above it are titles and remarks.
fn table_start(head: &[Record]) -> usize {
    let filled = |record: &Record| record.cells.iter().filter(|cell| !cell.is_empty()).count();
    let mut counts: Vec<usize> = head.iter().map(filled).collect();
    counts.sort_unstable();
    let usual = counts.get(counts.len() * 3 / 4).copied().unwrap_or(0);
    let widest = head
        .iter()
        .filter(|record| filled(record) == usual)
        .map(|record| record.cells.len())
        .min()
        .unwrap_or(0);
    let is_row = |record: &Record| {
        let is_remark = record.cells[0].starts_with("# ");
        !is_remark
            && filled(record) * 2 > usual
            && (filled(record) >= usual || record.cells.len() >= widest)
    };
    head.iter().position(is_row).unwrap_or(0)
}

/// How many rows at the top are the header: none, one or two.
fn header_rows(table: &[Record], header: &Header) -> usize {
    let is_guessed = || has_header(table);
    let has_first = match header {
        Header::Guessed => is_guessed(),
        Header::Shown(bold) => {
            let count = table
                .iter()
                .take_while(|row| bold.binary_search(&row.number).is_ok())
                .count();
            if (1..table.len()).contains(&count) {
                return if count > 1 && table[1].cells.len() > 1 {
                    2
                } else {
                    1
                };
            }
            let rows: Vec<Vec<String>> = table.iter().map(|row| row.cells.clone()).collect();
            is_guessed() && reads_as_header(&rows)
        }
    };
    if has_first {
        1 + usize::from(has_second_header(&table[1..]) || has_merged_header(table))
    } else {
        0
    }
}

/// A first row with values in it, other than years or a count of the columns, is data.
fn has_header(table: &[Record]) -> bool {
    let [first, second, ..] = table else {
        return false;
    };
    // A column's name is none of its values. A second row of names may repeat it, and so may a repeated header.
    let repeats = |row: &Record| {
        let mut cells = first.cells.iter().zip(&row.cells);
        row.cells != first.cells
            && cells.any(|(name, cell)| name == cell && name.contains(char::is_alphabetic))
    };
    let is_alone = table.len() == 2;
    if first.cells == second.cells
        || table[2..].iter().any(repeats)
        || (repeats(second) && (is_alone || is_all_words(table)))
    {
        return false;
    }
    let is_value = |(cell, below): (&String, &String)| {
        is_number(cell) && is_number(below) && (!is_year(cell) || is_year(below))
    };
    !first.cells.iter().zip(&second.cells).any(is_value)
        || (counts_up(&first.cells) && !counts_up(&second.cells))
}

fn is_all_words(table: &[Record]) -> bool {
    !table
        .iter()
        .flat_map(|row| &row.cells)
        .any(|cell| cell.contains(char::is_numeric))
}

/// Whether nothing but its place sets the first row apart: there is no figure, and it is capitalised like the next.
fn is_header_in_doubt(table: &[Record]) -> bool {
    let capitals = |row: &Record| {
        Vec::from_iter(
            row.cells
                .iter()
                .map(|cell| cell.starts_with(char::is_uppercase)),
        )
    };
    is_all_words(table) && capitals(&table[0]) == capitals(&table[1])
}

/// Whether the row under the header gives units or more names: it has words above every column of numbers.
fn has_second_header(table: &[Record]) -> bool {
    let [first, rest @ ..] = table else {
        return false;
    };
    let is_numeric = |at: &usize| {
        rest.len() > 1
            && rest
                .iter()
                .all(|row| row.cells.get(*at).is_some_and(|cell| is_number(cell)))
    };
    let above: Vec<&String> = (0..first.cells.len())
        .filter(is_numeric)
        .map(|at| &first.cells[at])
        .collect();
    let is_only_units = first.cells.iter().filter(|cell| !cell.is_empty()).count() == above.len()
        && first.cells[0].is_empty();
    let is_name = |cell: &&String| {
        !cell.starts_with(char::is_numeric)
            && !is_number(cell)
            && (is_only_units || !is_missing(cell))
    };
    !above.is_empty() && above.iter().all(is_name)
}

/// Whether merged cells make two rows one header: a name over several columns, beside one that fills both rows.
fn has_merged_header(table: &[Record]) -> bool {
    let [first, second, _, ..] = table else {
        return false;
    };
    let is_repeated = |pair: &[String]| !pair[0].is_empty() && pair[0] == pair[1];
    first.cells.windows(2).any(is_repeated)
        && first.cells.first() == second.cells.first()
        && !second
            .cells
            .iter()
            .any(|cell| is_number(cell) && !is_year(cell))
}

fn is_number(cell: &str) -> bool {
    number(cell, '.').or_else(|| number(cell, ',')).is_some()
}
