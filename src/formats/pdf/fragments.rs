//! From PDF.js's runs of text to fragments: text on one baseline, with its raised and lowered parts marked.

use std::collections::HashSet;

use catena_notes::order;
use catena_notes::sentences::is_cjk;

use super::glyphs::is_right_to_left;
use super::{PdfItem, PdfPage};
use crate::scripts::{self, END, LOWERED, RAISED};

/// Gaps, in font sizes: the least between words, and between columns of text.
const WORD_GAP: f32 = 0.12;
const COLUMN_GAP: f32 = 0.8;

pub struct Page {
    pub height: f32,
    /// From the top down.
    pub fragments: Vec<Fragment>,
    /// How many different runs of text were left out because they are not level.
    pub turned: usize,
}

/// Text on one baseline with no wide gap in it.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    pub font: u32,
    /// All of it is in a font for code.
    pub is_fixed_width: bool,
}

impl Page {
    pub fn of(page: PdfPage, code_fonts: &[u32]) -> Self {
        // Text across the page's own direction has no place in its order of reading.
        let turns = |item: &PdfItem| (item.5 / 90.0).round().rem_euclid(4.0) as usize % 4;
        let mut weights = [0; 4];
        page.items
            .iter()
            .for_each(|item| weights[turns(item)] += item.0.len());
        let main = (0..4).rev().max_by_key(|turn| weights[*turn]).unwrap_or(0);
        let is_level = |item: &PdfItem| {
            turns(item) == main && (item.5 - (item.5 / 90.0).round() * 90.0).abs() < 10.0
        };

        let others = page.items.iter().filter(|item| !is_level(item));
        let others = others
            .map(|item| item.0.as_str())
            .filter(|text| text.len() > 1);
        let turned = others.collect::<HashSet<_>>().len();

        let mut fragments: Vec<Fragment> = Vec::new();
        let mut drawn = HashSet::new();
        for PdfItem(text, x, y, length, size, _, font) in page.items.into_iter().filter(is_level) {
            let (left, y) = [
                (x, y),
                (y, page.width - x),
                (page.width - x, page.height - y),
                (page.height - y, x),
            ][main];
            // Bold and shadows are sometimes made by printing twice.
            if length > 2.0 && !drawn.insert((text.clone(), left.round() as i32, y.round() as i32))
            {
                continue;
            }
            let mut next = Fragment {
                text,
                font,
                is_fixed_width: code_fonts.contains(&font),
                left,
                right: left + length,
                y,
                size: size.max(1.0),
            };
            if let Some(last) = fragments.last() {
                next.drop_reprint_of(last);
            }
            match fragments.last_mut() {
                _ if next.text.trim().is_empty() => {}
                Some(last) if last.goes_on_with(&next) => last.append(&next),
                _ => fragments.push(next),
            }
        }
        order::sort_descending(&mut fragments, |fragment| -f64::from(fragment.y));
        Self {
            height: if main % 2 == 0 {
                page.height
            } else {
                page.width
            },
            fragments,
            turned,
        }
    }
}

impl Fragment {
    pub fn shares_line(&self, other: &Self) -> bool {
        let is_script = self.could_be_script(other) || other.could_be_script(self);
        let (small, large) = (self.size.min(other.size), self.size.max(other.size));
        // A label under a large figure is near its baseline, and still a line of its own.
        let is_stacked = self.right.min(other.right) - self.left.max(other.left) > small;
        let reach = match (is_script, is_stacked) {
            (true, _) => 0.65 * large,
            (false, true) => 0.5 * small,
            (false, false) => 0.5 * large,
        };
        (self.y - other.y).abs() < reach
    }

    /// Takes off its start, where that is printed again over the end of `last`.
    fn drop_reprint_of(&mut self, last: &Self) {
        let overlap = (last.right - self.left) / self.size;
        if overlap < 0.15
            || (self.y - last.y).abs() > 0.1 * self.size
            || self.left < last.left - 1.0
        {
            return;
        }
        let fits = |start: &str| {
            let count = start.chars().count() as f32;
            last.text.ends_with(start) && (0.15 * count..1.1 * count).contains(&overlap)
        };
        let ends = self
            .text
            .char_indices()
            .map(|(at, c)| at + c.len_utf8())
            .take(300);
        if let Some(end) = ends.filter(|end| fits(&self.text[..*end])).last() {
            self.text.drain(..end);
            self.left = last.right;
        }
    }

    /// Some programs use a font's own raised digits. Only their width tells them from the figure that they follow.
    fn is_raised_glyphs_after(&self, base: &Self) -> bool {
        let digits = self.text.trim_start_matches(['-', '−', '+']);
        let width = |fragment: &Self| {
            (fragment.right - fragment.left) / fragment.text.chars().count() as f32
        };
        base.text.ends_with(|c: char| c.is_ascii_digit())
            && (1..=3).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && digits.bytes().any(|byte| byte != b'1')
            && (self.size - base.size).abs() < 0.05 * base.size
            && (self.left - base.right).abs() < WORD_GAP * base.size
            && width(self) < 0.36 * self.size
            && width(self) < 0.85 * width(base)
    }

    /// A denominator starts back under its numerator.
    fn goes_on_with(&self, next: &Self) -> bool {
        let back = if self.text.ends_with(END) && next.could_be_script(self) {
            4.0
        } else {
            1.0
        };
        self.shares_line(next)
            && (-back * self.size..COLUMN_GAP * self.size).contains(&(next.left - self.right))
    }

    /// Beside a drop cap, text is smaller still.
    fn could_be_script(&self, base: &Self) -> bool {
        (0.5 * base.size..0.85 * base.size).contains(&self.size) && self.text.len() <= 24
    }

    fn level_beside(&self, base: &Self) -> Option<char> {
        let rise = (base.y - self.y) / base.size;
        (self.could_be_script(base) && !(-0.07..=0.2).contains(&rise)).then_some(if rise > 0.0 {
            RAISED
        } else {
            LOWERED
        })
    }

    pub fn append(&mut self, next: &Self) {
        self.is_fixed_width &= next.is_fixed_width;
        let gap = (next.left - self.right).max(self.left - next.right);
        // PDF.js drops the space that ends a run from right to left.
        let changes_direction = self.text.ends_with(|c: char| c.is_ascii_alphabetic())
            && next.text.starts_with(is_right_to_left);
        let is_spaced = (gap > WORD_GAP * self.size || changes_direction)
            && !(self.text.ends_with(is_cjk) && next.text.starts_with(is_cjk));
        let by_glyphs = || next.is_raised_glyphs_after(self).then_some(RAISED);
        if let Some(level) = next.level_beside(self).or_else(by_glyphs) {
            self.append_script(level, &next.text, gap);
            (self.left, self.right) = (self.left.min(next.left), self.right.max(next.right));
            return;
        }
        let own_level = self.level_beside(next);
        if let Some(level) = own_level {
            self.text = scripts::marked(level, &self.text);
        }
        match self.text.chars().next_back() {
            Some(last) if is_spaced && last != ' ' => {
                self.text.extend([" ", next.text.trim_start()])
            }
            // TeX draws an accent, then moves back to put the letter under it.
            Some(last)
                if gap < 0.0
                    && next.text.starts_with(char::is_alphabetic)
                    && "´`¨ˆ˜ˇ˚".contains(last) =>
            {
                let marks = [
                    '\u{301}', '\u{300}', '\u{308}', '\u{302}', '\u{303}', '\u{30c}', '\u{30a}',
                ];
                let mark = "´`¨ˆ˜ˇ˚"
                    .chars()
                    .zip(marks)
                    .find(|(accent, _)| *accent == last)
                    .map(|(_, mark)| mark);
                let mut letters = next.text.chars().map(|c| if c == 'ı' { 'i' } else { c });
                self.text.pop();
                self.text
                    .extend(letters.next().into_iter().chain(mark).chain(letters));
            }
            _ => self.text.push_str(&next.text),
        }
        if own_level.is_some() || next.right - next.left > self.right - self.left {
            (self.y, self.size, self.font) = (next.y, next.size, next.font);
        }
        (self.left, self.right) = (self.left.min(next.left), self.right.max(next.right));
    }

    fn append_script(&mut self, level: char, text: &str, gap: f32) {
        let last = self
            .text
            .strip_suffix(END)
            .and_then(|text| Some(text.split_at(text.rfind([RAISED, LOWERED])?)));
        match last {
            Some((_, script)) if script.starts_with(level) && gap < 0.3 * self.size => {
                self.text.pop();
                return self.text.extend(text.chars().chain([END]));
            }
            // One above the other, they are a fraction, unless they belong to a symbol.
            Some((base, _))
                if level == LOWERED
                    && gap < -0.2 * self.size
                    && base.ends_with(|c: char| c.is_numeric() || c == ' ' || c == '=') =>
            {
                self.text.push('/');
            }
            _ if gap > WORD_GAP * self.size => self.text.push(' '),
            _ => {}
        }
        self.text.push_str(&scripts::marked(level, text));
    }
}
