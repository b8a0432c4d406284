//! Code listings, which are told by a font whose letters are all equally wide. They keep their lines and indentation.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Line;
use super::{PdfItem, PdfPage};

/// A letter's width in typewriter fonts, to their size. Half is that of the Latin letters in Chinese and Japanese fonts.
const WIDTHS: std::ops::Range<f32> = 0.51..0.66;
/// It takes this many different words or lines to tell a font.
const MIN_SAMPLES: usize = 3;

/// The fixed-width fonts, unless the document's prose is typewritten too.
pub fn fonts(pages: &[PdfPage]) -> Vec<u32> {
    let mut widths: BTreeMap<u32, Vec<f32>> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let items = || pages.iter().flat_map(|page| &page.items);
    for PdfItem(text, _, _, length, size, _, font) in items() {
        // Digits are equally wide in most fonts.
        if text.chars().filter(|c| c.is_alphabetic()).count() >= 4 && seen.insert(text.as_str()) {
            let width = length / size / text.chars().count() as f32;
            widths.entry(*font).or_default().push(width);
        }
    }
    widths.retain(|_, widths| {
        let is_usual = |one: &f32| {
            let alike = widths
                .iter()
                .filter(|other| (*other - one).abs() < 0.004)
                .count();
            WIDTHS.contains(one) && alike >= MIN_SAMPLES && alike * 4 >= widths.len() * 3
        };
        widths.iter().take(2 * MIN_SAMPLES).any(is_usual)
    });
    let (mut fixed, mut all) = (0, 0);
    for item in items() {
        all += item.0.len();
        fixed += usize::from(widths.contains_key(&item.6)) * item.0.len();
    }
    widths.into_keys().filter(|_| fixed * 8 < all * 7).collect()
}

/// The listing that these lines start with, and how many of them it takes. `above` is the line of prose before them.
pub fn find(lines: &[Line], above: Option<&Line>) -> Option<(String, usize)> {
    let is_code = |line: &&Line| line.cells.iter().all(|cell| cell.is_fixed_width);
    let lines = &lines[..lines.iter().take_while(is_code).count()];
    let first = lines.first()?;
    // A name or an address may fill a line of a sentence.
    let is_in_sentence = above.is_some_and(|above| first.y - above.y < 1.6 * first.size);
    if lines.len() == 1 && (is_in_sentence || !first.text().contains(' ')) {
        return None;
    }
    let cells = || lines.iter().flat_map(|line| &line.cells);
    let widths = cells().map(|cell| (cell.right - cell.left) / cell.text.chars().count() as f32);
    let width = widths.fold(first.size, f32::min).max(0.5 * first.size);
    let margin = lines
        .iter()
        .map(|line| line.indent)
        .fold(f32::MAX, f32::min);
    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        if at > 0 {
            let has_gap = line.y - lines[at - 1].y > 2.0 * line.size;
            text += if has_gap { "\n\n" } else { "\n" };
        }
        let mut right = line.cells[0].left - (line.indent - margin);
        for cell in &line.cells {
            text += &" ".repeat((((cell.left - right) / width).round() as usize).min(80));
            text += cell.text.trim();
            right = cell.right;
        }
    }
    Some((text, lines.len()))
}
