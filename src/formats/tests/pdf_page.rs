//! Makes the text of a PDF page, as PDF.js would give it.

use super::{PdfItem, PdfPage};

/// Each line's text, x and y, in a font whose letters are five points wide.
pub fn page(lines: &[(&str, u16, u16)]) -> PdfPage {
    let item = |(text, x, y): &(&str, u16, u16)| {
        PdfItem(
            (*text).into(),
            (*x).into(),
            (*y).into(),
            5.0 * text.len() as f32,
            10.0,
            0.0,
            0,
        )
    };
    PdfPage {
        width: 600.0,
        height: 800.0,
        items: lines.iter().map(item).collect(),
        ..PdfPage::default()
    }
}
