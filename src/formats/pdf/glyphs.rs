//! Mends single runs of text: ligatures, glyphs without a character, and what is struck out.

use unicode_normalization::UnicodeNormalization;

use super::{PdfItem, PdfPage};
use crate::marks;

pub fn mend(page: &mut PdfPage) {
    let drawn = Drawn::of(&page.glyphs);
    let strikes = strikes(page);
    let mut cursor = 0;
    for item in &mut page.items {
        if !page.glyphs.is_empty() {
            item.0 = drawn.in_order(&item.0, &mut cursor);
        }
        if item.0.contains(|c| is_joined_form(c) || is_unmapped(c)) {
            item.0 = plain(&item.0);
        }
        strike(item, &strikes);
    }
}

/// A font without a map to Unicode gives control and private characters.
pub fn is_unmapped(c: char) -> bool {
    (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}')
}

/// Latin ligatures, the radicals that stand in for Chinese characters, and Arabic's joined forms.
fn is_joined_form(c: char) -> bool {
    matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{2f00}'..='\u{2fdf}' | '\u{fe70}'..='\u{fefc}')
}

fn plain(text: &str) -> String {
    let mut plain = String::new();
    for (at, c) in text.char_indices() {
        let stands_first = at == 0
            && text[c.len_utf8()..]
                .chars()
                .next()
                .is_none_or(|next| next == ' ');
        match c {
            // Word's boxes and bullets, from Wingdings and Symbol.
            '\u{f0a8}' | '\u{f06f}' | '\u{f071}' if stands_first => plain.push(marks::OPEN),
            '\u{f0fe}' if stands_first => plain.push(marks::DONE),
            '\u{f0fd}' | '\u{f078}' if stands_first => plain.push(marks::CROSSED),
            '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f076}' | '\u{f0fc}' | '\u{f06e}'
            | '\u{f06c}'
                if stands_first =>
            {
                plain.push('•')
            }
            '\u{f020}' => plain.push(' '),
            _ if is_unmapped(c) => plain.push(char::REPLACEMENT_CHARACTER),
            _ if is_joined_form(c) => plain.extend(c.nfkc()),
            _ => plain.push(c),
        }
    }
    plain
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}') && c.is_alphabetic()
}

/// A page's right-to-left letters from left to right. PDF.js turns them around one by one, which also turns around
/// the letters of a ligature such as lam-alef.
struct Drawn {
    letters: String,
    /// The same, with each glyph's own letters reversed beforehand.
    mended: String,
}

impl Drawn {
    fn of(glyphs: &[String]) -> Self {
        let letters = |glyph: &'_ String| {
            glyph
                .chars()
                .filter(|c| is_right_to_left(*c))
                .collect::<Vec<_>>()
        };
        Self {
            letters: glyphs.iter().flat_map(letters).collect(),
            mended: glyphs
                .iter()
                .flat_map(|glyph| letters(glyph).into_iter().rev())
                .collect(),
        }
    }

    /// `cursor` is how far the runs before this one reached.
    fn in_order(&self, text: &str, cursor: &mut usize) -> String {
        let own: String = text
            .chars()
            .rev()
            .filter(|c| is_right_to_left(*c))
            .collect();
        let found = self
            .letters
            .get(*cursor..)
            .and_then(|rest| rest.find(&own))
            .map(|at| at + *cursor);
        let Some(mended) = found.and_then(|at| self.mended.get(at..at + own.len())) else {
            return text.into();
        };
        *cursor = found.unwrap_or(0) + own.len();
        let mut mended = mended.chars().rev();
        text.chars()
            .map(|c| {
                if is_right_to_left(c) {
                    mended.next().unwrap_or(c)
                } else {
                    c
                }
            })
            .collect()
    }
}

/// Whether a line at this height runs through a run's letters.
fn crosses(item: &PdfItem, y: f32) -> bool {
    item.5 == 0.0 && (0.18 * item.4..0.48 * item.4).contains(&(item.2 - y))
}

/// The rules that run through text and end with it. A table's or a chart's go on beyond the text.
fn strikes(page: &PdfPage) -> Vec<(f32, f32, f32)> {
    const MAX_RULES: usize = 2000;
    let is_strike = |(left, right, y): &(f32, f32, f32)| {
        let crossed = page.items.iter().filter(|item| crosses(item, *y));
        let covered: f32 = crossed
            .map(|item| (right.min(item.1 + item.3) - left.max(item.1)).max(0.0))
            .sum();
        covered > 0.8 * (right - left)
    };
    page.rules
        .iter()
        .take(MAX_RULES)
        .copied()
        .filter(is_strike)
        .collect()
}

/// Marks the words under a strike. Where a word stands in its run is estimated from its letters.
fn strike(item: &mut PdfItem, strikes: &[(f32, f32, f32)]) {
    let (start, end) = (item.1, item.1 + item.3);
    let over: Vec<_> = strikes
        .iter()
        .filter(|(left, right, y)| crosses(item, *y) && *left < end && *right > start)
        .collect();
    if over.is_empty() || item.0.contains(is_right_to_left) {
        return;
    }
    let width = |text: &str| text.chars().map(usual_width).sum::<f32>();
    let scale = item.3 / width(&item.0);
    let (mut text, mut x) = (String::new(), start);
    for word in item.0.split_inclusive(' ') {
        let middle = x + scale * width(word.trim_end()) / 2.0;
        if over
            .iter()
            .any(|(left, right, _)| (*left..*right).contains(&middle))
        {
            marks::push_struck(&mut text, word);
        } else {
            text.push_str(word);
        }
        x += scale * width(word);
    }
    item.0 = text;
}

/// In ems, near enough for most fonts.
fn usual_width(c: char) -> f32 {
    match c {
        ' ' | 'i' | 'l' | 'j' | '.' | ',' | ':' | ';' | '\'' | 'I' => 0.26,
        'f' | 't' | 'r' | '(' | ')' | '-' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' => 0.82,
        _ if c.is_uppercase() => 0.68,
        _ => 0.52,
    }
}
