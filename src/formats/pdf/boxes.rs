//! Checkboxes that a page draws with lines, as browsers print them. Only a look tells whether one is ticked.

use super::{PdfItem, PdfPage};

const MAX_BOXES: usize = 500;

/// Puts an unknown sign before the words of each, so that they cannot pass for a plain statement.
pub fn mark(page: &mut PdfPage) {
    for (left, top, right, bottom) in std::mem::take(&mut page.squares)
        .into_iter()
        .take(MAX_BOXES)
    {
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
