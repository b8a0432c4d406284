//! Spreadsheets: each table on each sheet, with its values as the cells show them.

mod grid;
pub mod ods;
mod rich_text;
pub mod xlsx;

use catena_notes::wording::{count, first_of};

/// They count in a sheet's sums, so they are not left out.
const HIDDEN_CELLS: &str = "Its hidden rows and columns are read like the others.";

fn hidden_note(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| {
        format!(
            "Not read: {} ({}).",
            count(names.len(), "hidden sheet"),
            first_of(names, 8)
        )
    })
}

fn pictures_note(pictures: usize) -> Option<String> {
    (pictures > 0).then(|| {
        format!(
            "Not read: {} on its sheets. Save one as an image to have it transcribed.",
            count(pictures, "picture")
        )
    })
}
