//! From fragments on a page to lines in reading order: columns one after the other, tables row by row.

use std::collections::BTreeMap;

use catena_notes::markdown::escape::one_line;
use catena_notes::{order, sentences};

use super::fragments::Fragment;
use crate::scripts;

/// The least gap between a table's cells, in font sizes.
const CELL_GAP: f32 = 1.1;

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

impl Line {
    /// A soft hyphen at its end stays, to join its word.
    pub fn text(&self) -> String {
        let cells: Vec<&str> = self.cells.iter().map(|cell| cell.text.as_str()).collect();
        let text = cells.join(" ");
        one_line(&text)
            + if text.trim_end().ends_with('\u{ad}') {
                "\u{ad}"
            } else {
                ""
            }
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
