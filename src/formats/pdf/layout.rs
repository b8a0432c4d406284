//! From runs of text on a page to lines in reading order: columns one after the other, tables row by row.

use std::collections::BTreeMap;

use catena_notes::order;
use catena_notes::sentences::{self, is_cjk};

use super::{PdfItem, PdfPage};
use crate::scripts::{self, END, LOWERED, RAISED};

/// Gaps, in font sizes: the least between words, between columns of text, and between a table's cells.
const WORD_GAP: f32 = 0.12;
const COLUMN_GAP: f32 = 0.8;
const CELL_GAP: f32 = 1.1;

pub struct Page {
    pub height: f32,
    /// From the top down.
    pub fragments: Vec<Fragment>,
}

/// Text on one baseline with no wide gap in it.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
}

#[derive(Debug)]
pub struct Line {
    /// More than one where wide gaps divide it.
    pub cells: Vec<Fragment>,
    pub y: f32,
    pub size: f32,
    /// How far it starts from its column's left edge, and ends from the right one.
    pub indent: f32,
    pub slack: f32,
    pub starts_column: bool,
}

impl Page {
    pub fn of(page: PdfPage) -> Self {
        // Text across the page's own direction is a stamp, a watermark or an axis of a chart.
        let turns = |item: &PdfItem| (item.5 / 90.0).round().rem_euclid(4.0) as usize % 4;
        let mut weights = [0; 4];
        page.items
            .iter()
            .for_each(|item| weights[turns(item)] += item.0.len());
        let main = (0..4).rev().max_by_key(|turn| weights[*turn]).unwrap_or(0);
        let is_level = |item: &PdfItem| {
            turns(item) == main && (item.5 - (item.5 / 90.0).round() * 90.0).abs() < 10.0
        };

        let mut fragments: Vec<Fragment> = Vec::new();
        for PdfItem(text, x, y, length, size, _) in page.items.into_iter().filter(is_level) {
            let (left, y) = [
                (x, y),
                (y, page.width - x),
                (page.width - x, page.height - y),
                (page.height - y, x),
            ][main];
            let next = Fragment {
                text: without_ligatures(text),
                left,
                right: left + length,
                y,
                size: size.max(1.0),
            };
            match fragments.last_mut() {
                _ if next.text.trim().is_empty() => {}
                // Bold is sometimes made by printing twice.
                Some(last)
                    if last.text == next.text
                        && last.shares_line(&next)
                        && (last.left - left).abs() < 1.0
                        && length > 2.0 => {}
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
        }
    }
}

fn without_ligatures(text: String) -> String {
    use unicode_normalization::UnicodeNormalization;
    // Latin ligatures, the radicals that stand in for Chinese characters, and Arabic's joined forms.
    let is_form = |c: char| matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{2f00}'..='\u{2fdf}' | '\u{fe70}'..='\u{fefc}');
    if !text.contains(is_form) {
        return text;
    }
    text.chars()
        .map(|c| {
            if is_form(c) {
                c.to_string().nfkc().collect()
            } else {
                c.to_string()
            }
        })
        .collect()
}

impl Fragment {
    pub fn shares_line(&self, other: &Self) -> bool {
        let reach = if self.could_be_script(other) || other.could_be_script(self) {
            0.65
        } else {
            0.5
        };
        (self.y - other.y).abs() < reach * self.size.max(other.size)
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

    fn append(&mut self, next: &Self) {
        let gap = (next.left - self.right).max(self.left - next.right);
        let is_spaced = gap > WORD_GAP * self.size
            && !(self.text.ends_with(is_cjk) && next.text.starts_with(is_cjk));
        if let Some(level) = next.level_beside(self) {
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
            (self.y, self.size) = (next.y, next.size);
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

/// The font size of most of the text.
pub fn usual_size<'a>(fragments: impl Iterator<Item = &'a Fragment>) -> f32 {
    let mut weights: BTreeMap<u32, usize> = BTreeMap::new();
    fragments.for_each(|fragment| {
        *weights
            .entry((fragment.size * 2.0).round() as u32)
            .or_default() += fragment.text.len()
    });
    weights
        .into_iter()
        .max_by_key(|(_, weight)| *weight)
        .map_or(10.0, |(size, _)| size as f32 / 2.0)
}

pub fn lines(fragments: Vec<Fragment>) -> Vec<Line> {
    let mut lines = Vec::new();
    arrange(&fragments, 0, &mut lines);
    lines
}

/// Cuts a region into bands at the lines that cross its gutter, and reads each band's columns in turn.
fn arrange(region: &[Fragment], depth: usize, lines: &mut Vec<Line>) {
    let Some(gutter) = gutter(region).filter(|_| depth < 4) else {
        return push_lines(region, lines);
    };
    let mut done = 0;
    for band in bands(region, gutter) {
        let (mut first, mut second): (Vec<_>, Vec<_>) = region[band.clone()]
            .iter()
            .cloned()
            .partition(|one| one.left < gutter);
        if !are_columns(&first, &second) {
            continue;
        }
        if is_right_to_left(&first) {
            std::mem::swap(&mut first, &mut second);
        }
        push_lines(&region[done..band.start], lines);
        arrange(&first, depth + 1, lines);
        arrange(&second, depth + 1, lines);
        done = band.end;
    }
    push_lines(&region[done..], lines);
}

/// Just left of where many long lines start, with long lines ending before it.
fn gutter(region: &[Fragment]) -> Option<f32> {
    let mut starts: BTreeMap<i32, usize> = BTreeMap::new();
    let long = || region.iter().filter(|fragment| is_long(fragment));
    let first_end = long().map(|fragment| fragment.right).reduce(f32::min)?;
    for fragment in long().filter(|fragment| fragment.left > first_end) {
        *starts.entry(fragment.left as i32).or_default() += 1;
    }
    let mut candidates: Vec<(i32, usize)> = starts.into_iter().collect();
    order::sort_descending(&mut candidates, |(_, lines)| *lines as f64);
    let fit = |x: &f32| {
        let (before, after) = (
            long().filter(|one| one.right <= *x).count(),
            long().filter(|one| one.left >= *x).count(),
        );
        (before.min(after), before + after)
    };
    candidates
        .into_iter()
        .take(8)
        .map(|(x, _)| x as f32 - 2.0)
        .max_by_key(fit)
        .filter(|x| fit(x).0 > 0)
}

fn is_long(fragment: &Fragment) -> bool {
    sentences::length(&fragment.text) >= 20
}

/// The runs of rows in which nothing crosses the gutter.
fn bands(region: &[Fragment], gutter: f32) -> Vec<std::ops::Range<usize>> {
    let mut bands = vec![0..0; 1];
    let mut at = 0;
    for row in rows(region) {
        at += row.len();
        if row
            .iter()
            .any(|fragment| fragment.left < gutter && fragment.right > gutter)
        {
            bands.push(at..at);
        } else if let Some(band) = bands.last_mut() {
            band.end = at;
        }
    }
    bands
}

/// Columns of text have long lines on both sides. A table has short cells on one side at least.
fn are_columns(left: &[Fragment], right: &[Fragment]) -> bool {
    let is_prose = |side: &[Fragment]| {
        let letters = |long_only: bool| {
            side.iter()
                .filter(|one| !long_only || is_long(one))
                .map(|one| one.text.len())
                .sum::<usize>()
        };
        letters(true) * 2 > letters(false)
    };
    // The prose on the left may all stand above and below a table.
    let (Some(top), Some(bottom)) = (right.first(), right.last()) else {
        return false;
    };
    let heights = top.y - top.size..bottom.y + bottom.size;
    let beside: Vec<Fragment> = left
        .iter()
        .filter(|one| heights.contains(&one.y))
        .cloned()
        .collect();
    let is_beside_cells =
        !beside.iter().any(is_long) && rows(&beside).count() >= rows(right).count().max(2);
    is_prose(left) && is_prose(right) && left.len().max(right.len()) >= 3 && !is_beside_cells
}

fn is_right_to_left(fragments: &[Fragment]) -> bool {
    let letters = || {
        fragments
            .iter()
            .flat_map(|fragment| fragment.text.chars())
            .filter(|c| c.is_alphabetic())
    };
    letters()
        .filter(|c| ('\u{590}'..='\u{8ff}').contains(c))
        .count()
        * 2
        > letters().count()
}

pub fn rows(mut region: &[Fragment]) -> impl Iterator<Item = &[Fragment]> {
    std::iter::from_fn(move || {
        let first = region.first()?;
        let (row, rest) = region.split_at(
            region
                .iter()
                .take_while(|other| first.shares_line(other))
                .count()
                .max(1),
        );
        region = rest;
        Some(row)
    })
}

pub fn from_the_left(row: &[Fragment]) -> Vec<Fragment> {
    let mut row = row.to_vec();
    order::sort_descending(&mut row, |fragment| -f64::from(fragment.left));
    row
}

fn push_lines(column: &[Fragment], lines: &mut Vec<Line>) {
    let left = column
        .iter()
        .map(|fragment| fragment.left)
        .fold(f32::MAX, f32::min);
    let right = column
        .iter()
        .map(|fragment| fragment.right)
        .fold(f32::MIN, f32::max);
    for (number, row) in rows(column).enumerate() {
        let mut row = from_the_left(row);
        let (mut indent, mut slack) = (row[0].left - left, right - row[row.len() - 1].right);
        if is_right_to_left(&row) {
            row.reverse();
            std::mem::swap(&mut indent, &mut slack);
        }
        let size = usual_size(row.iter());
        let mut cells: Vec<Fragment> = Vec::new();
        for fragment in row {
            match cells.last_mut() {
                Some(last)
                    if (fragment.left - last.right).max(last.left - fragment.right)
                        < CELL_GAP * size =>
                {
                    last.append(&fragment)
                }
                _ => cells.push(fragment),
            }
        }
        cells
            .iter_mut()
            .for_each(|cell| cell.text = scripts::resolved(&cell.text));
        lines.push(Line {
            y: cells[0].y,
            size,
            indent,
            slack,
            starts_column: number == 0,
            cells,
        });
    }
}
