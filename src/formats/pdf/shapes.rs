//! What a page draws with lines: charts, and checkboxes as browsers print them. Only a look tells what they show.

use super::{PdfItem, PdfPage};

const MAX_SHAPES: usize = 500;
/// Fewer bars, wedges or curves are ornaments. One that is shorter, in points, is an icon or a letter of a logo.
const MIN_CHART_SHAPES: usize = 5;
const MIN_CHART_SIDE: f32 = 25.0;

/// Whether the middle of the page has several large shapes that are no background of text.
pub fn has_chart(page: &PdfPage) -> bool {
    let is_part = |(left, top, right, bottom): &&(f32, f32, f32, f32)| {
        let holds = |item: &PdfItem| {
            (*top..*bottom).contains(&item.2) && item.1 < *right && item.1 + item.3 > *left
        };
        (right - left).max(bottom - top) > MIN_CHART_SIDE
            && *bottom > 0.15 * page.height
            && *top < 0.85 * page.height
            && !page.items.iter().any(holds)
    };
    let shapes = page.shapes.iter().take(MAX_SHAPES);
    shapes.filter(is_part).nth(MIN_CHART_SHAPES - 1).is_some()
}

/// Puts an unknown sign before the words of each checkbox, so that they cannot pass for a plain statement.
pub fn mark_checkboxes(page: &mut PdfPage) {
    let squares = std::mem::take(&mut page.shapes)
        .into_iter()
        .filter(|(left, top, right, bottom)| ((right - left) - (bottom - top)).abs() < 1.0);
    for (left, top, right, bottom) in squares.take(MAX_SHAPES) {
        let is_beside = |item: &PdfItem| (top..bottom + 0.4 * item.4).contains(&item.2);
        let is_inside = |item: &PdfItem| {
            is_beside(item) && item.1 < right - 1.0 && item.1 + item.3 > left + 1.0
        };
        let is_label = |item: &PdfItem| {
            is_beside(item)
                && item.5 == 0.0
                && (0.6..1.5).contains(&((right - left) / item.4))
                && (-0.1..1.5).contains(&((item.1 - right) / item.4))
                && item.0.trim_start().starts_with(char::is_alphanumeric)
        };
        let label = page.items.iter().position(is_label);
        if let Some(at) = label.filter(|_| !page.items.iter().any(is_inside)) {
            let PdfItem(_, x, y, _, size, _, font) = page.items[at];
            let sign = char::REPLACEMENT_CHARACTER.into();
            let item = PdfItem(sign, left, y, x - left - 0.3 * size, size, 0.0, font);
            page.items.insert(at, item);
        }
    }
}
