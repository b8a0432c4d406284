//! Excel workbooks, through calamine.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};
use catena_notes::error::{ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::count;
use ssfmt::NumberFormat;

use super::grid::{Cell, Grid};
use super::{HIDDEN_CELLS, hidden_note, pictures_note, rich_text};
use crate::document::Document;
use crate::limits::{damaged, unreadable};
use crate::marks;
use crate::markup::Syntax;
use crate::office::numbers::{formatted, parsed_format};
use crate::office::{self, drawings};
use crate::parts::{Outline, Part};
use crate::scripts::{self, BREAK};
use crate::zip::Archive;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(archive: &Archive, bytes: &[u8]) -> Result<Document> {
    let (mut has_rich_text, mut has_hidden_cells) = (false, false);
    // calamine expands without a limit, so the parts are first shown to be no larger than they say.
    for member in archive
        .members
        .iter()
        .filter(|member| !member.path.contains("/media/"))
    {
        let part = archive.expand(member)?;
        has_rich_text |= rich_text::is_in(&member.path, &part);
        has_hidden_cells |= member.path.contains("worksheets/")
            && [" hidden=\"1\"", " hidden=\"true\""]
                .iter()
                .any(|mark| memchr::memmem::find(&part, mark.as_bytes()).is_some());
    }
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes))
        .map_err(|_| unreadable(message!(not_a_workbook, "is an archive without a workbook that can be read. Save it again, or give it its real extension.")))?;
    let mut document = Document {
        meta: office::meta(archive)?,
        ..Document::default()
    };
    let mut marked = match has_rich_text.then(|| rich_text::read(archive)) {
        Some(Err(error)) if error.code == ErrorCode::TooLarge => {
            let note = "Not read: which parts of a cell's text are raised or struck out. The workbook is too large.";
            document.notes.push(note.into());
            HashMap::new()
        }
        read => read.transpose()?.unwrap_or_default(),
    };
    let (mut hidden, mut uncomputed) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible {
            hidden.push(sheet.name);
        } else if sheet.typ == SheetType::WorkSheet {
            let marked = marked.remove(&sheet.name).unwrap_or_default();
            let grid = grid(&mut workbook, &sheet.name, marked)?;
            uncomputed += uncomputed_formulas(&mut workbook, &sheet.name, &grid)?;
            grid.read_into(&one_line(&sheet.name), &mut document)?;
        }
    }
    document.notes.extend(hidden_note(&hidden));
    document
        .notes
        .extend(has_hidden_cells.then(|| HIDDEN_CELLS.into()));
    if uncomputed > 0 {
        let formulas = count(uncomputed, "formula");
        document.notes.push(format!(
            "Not read: {formulas} without a saved result. Open the file and save it again."
        ));
    }
    read_drawings(archive, &mut document)?;
    Ok(document)
}

fn grid(workbook: &mut Workbook, name: &str, mut marked: rich_text::Cells) -> Result<Grid> {
    let mut grid = Grid::default();
    let mut cells = workbook
        .worksheet_cells_reader(name)
        .map_err(|_| damaged())?;
    let looks: Vec<Look> = cells.styles().iter().map(Look::of).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| damaged())? {
        let (row, column) = cell.get_position();
        let mut shown = shown(
            cell.get_value(),
            looks.get(style).unwrap_or(&Look::default()),
        );
        if let Some(text) = marked.remove(&(row, column)) {
            shown.text = text;
        }
        grid.set(row, column, shown)?;
    }
    drop(cells);
    for merged in workbook
        .merge_cells_by_sheet_name(name)
        .map_err(|_| damaged())?
    {
        grid.merge(merged.start, merged.end)?;
    }
    Ok(grid)
}

/// Scripts that write workbooks leave the results to Excel. A formula that gives nothing has a cell like theirs, and
/// is told apart by the `""` in it.
fn uncomputed_formulas(workbook: &mut Workbook, name: &str, grid: &Grid) -> Result<usize> {
    let mut cells = workbook
        .worksheet_cells_reader(name)
        .map_err(|_| damaged())?;
    let mut uncomputed = 0;
    while let Some(cell) = cells.next_formula().map_err(|_| damaged())? {
        let ((row, column), formula) = (cell.get_position(), cell.get_value());
        uncomputed +=
            usize::from(!formula.is_empty() && !formula.contains("\"\"") && !grid.has(row, column));
    }
    Ok(uncomputed)
}

/// What a cell's style does to its meaning.
#[derive(Default)]
struct Look {
    format: Option<NumberFormat>,
    is_bold: bool,
    is_struck: bool,
}

impl Look {
    fn of(style: &Style) -> Self {
        Self {
            format: style
                .number_format
                .as_ref()
                .and_then(|format| parsed_format(&format.format_code)),
            is_bold: style.font.as_ref().is_some_and(|font| font.is_bold()),
            is_struck: style
                .font
                .as_ref()
                .is_some_and(|font| font.has_strikethrough()),
        }
    }
}

fn shown(value: &DataRef, look: &Look) -> Cell {
    let (text, is_number) = match value {
        DataRef::Int(number) => (formatted(*number as f64, look.format.as_ref()), true),
        DataRef::Float(number) => (formatted(*number, look.format.as_ref()), true),
        DataRef::DateTime(time) if time.is_duration() => {
            (formatted(time.as_f64(), look.format.as_ref()), true)
        }
        DataRef::DateTime(time) => (iso(time), true),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            (lines(text), false)
        }
        DataRef::SharedString(text) => (lines(text), false),
        DataRef::Bool(value) => (value.to_string().to_uppercase(), false),
        DataRef::Error(error) => (error.to_string(), false),
        DataRef::Empty => (String::new(), false),
    };
    let mut struck = String::new();
    if look.is_struck {
        marks::push_struck(&mut struck, &text);
    }
    Cell {
        text: if look.is_struck { struck } else { text },
        is_number,
        stands_out: look.is_bold,
    }
}

/// A cell's lines on one, with figures kept apart.
fn lines(text: &str) -> String {
    let text = text.replace('\r', "").replace('\n', &BREAK.to_string());
    one_line(&scripts::resolved(&text))
}

/// Excel shows a date in the order of its reader's country, so the one order that all can read is used.
fn iso(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    let seconds = if second > 0 {
        format!(":{second:02}")
    } else {
        String::new()
    };
    match (time.as_f64() < 1.0, (hour, minute, second)) {
        (true, _) => format!("{hour:02}:{minute:02}{seconds}"),
        (false, (0, 0, 0)) => date,
        (false, _) => format!("{date} {hour:02}:{minute:02}{seconds}"),
    }
}

/// Reads the text boxes over the cells, and names what else lies there. A chart draws cells that have been read.
fn read_drawings(archive: &Archive, document: &mut Document) -> Result<()> {
    let (mut boxes, mut pictures, mut comments) = (Outline::default(), 0, 0);
    for member in archive
        .members
        .iter()
        .filter(|member| member.path.ends_with(".xml"))
    {
        let is_drawing = member.path.starts_with("xl/drawings/");
        if !is_drawing && !member.path.starts_with("xl/comments") {
            continue;
        }
        let Some(tree) = archive.markup(&member.path, Syntax::Xml)? else {
            continue;
        };
        comments += tree.root().all("comment").count();
        pictures += tree.root().all("pic").count();
        for paragraph in tree.root().all("txbody").flat_map(|body| body.all("p")) {
            boxes.push(Part::paragraph(&drawings::words(paragraph)));
        }
    }
    document.absorb("text box", boxes.finish(Default::default()));
    document.notes.extend(
        pictures_note(pictures)
            .into_iter()
            .chain(office::comments_note(comments)),
    );
    Ok(())
}
