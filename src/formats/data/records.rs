//! Separated text as rows of cells, each cell on one line.

use catena_notes::markdown::escape::one_line;
use csv_core::{ReadFieldResult, ReaderBuilder};

pub struct Record {
    /// The row that a spreadsheet would show it in.
    pub number: usize,
    /// Without the empty ones at the end, which `width` counts.
    pub cells: Vec<String>,
    pub width: usize,
    /// The file ended inside a quoted cell.
    pub is_open: bool,
}

pub fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut rest, mut number) = (text.as_bytes(), 0);
    let mut buffer = vec![0; 4096];
    std::iter::from_fn(move || {
        number += 1 + rest.iter().take_while(|byte| **byte == b'\n').count();
        let (mut cells, mut cell) = (Vec::new(), Vec::new());
        let mut raw = rest;
        loop {
            let at_end = rest.is_empty();
            let (result, read, written) = reader.read_field(rest, &mut buffer);
            rest = &rest[read..];
            cell.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    cells.push(one_line(&String::from_utf8_lossy(&std::mem::take(
                        &mut cell,
                    ))));
                    if record_end {
                        let quotes = || raw.iter().filter(|byte| **byte == b'"').count();
                        let is_open = at_end
                            && raw.trim_ascii_start().starts_with(b"\"")
                            && quotes() % 2 == 1;
                        let width = cells.len();
                        cells.truncate(
                            cells
                                .iter()
                                .rposition(|cell| !cell.is_empty())
                                .map_or(0, |last| last + 1),
                        );
                        return Some(Record {
                            number,
                            cells,
                            width,
                            is_open,
                        });
                    }
                    // People type a space after the separator, also before a quoted cell.
                    if rest.starts_with(b" \"") {
                        rest = &rest[1..];
                    }
                    raw = rest;
                }
                _ => {}
            }
        }
    })
}
