//! Tables, found by their aligned gaps. A first row is a header only on evidence, since a wrong one makes every row
//! say something false.

use std::collections::HashMap;
use std::ops::Range;

use catena_notes::markdown::escape::one_line;
use catena_notes::order;

use super::fragments::Fragment;
use super::hyphens::Vocabulary;
use super::layout::Line;
use super::prose::BULLETS;
use crate::table::{Table, counts_up, is_year};

/// How many lines of one cell may stand between two rows: a group's name, or a cell that wraps.
const MAX_SINGLES: usize = 4;
const MAX_HEADER_LINES: usize = 3;

/// A table on a page.
#[derive(Clone)]
pub struct Found {
    pub table: Table,
    /// How many lines it takes.
    pub lines: usize,
    /// Its header, or which column a value is in, could not be told.
    pub is_doubtful: bool,
    columns: Columns,
}

/// The table that starts at the first line, if one does. `above` is the table that ended the page before.
pub fn find(lines: &[Line], above: Option<&Found>, words: &Vocabulary) -> Option<Found> {
    let lines = &lines[..extent(lines)];
    let rows: Vec<&Line> = lines.iter().filter(|line| line.cells.len() > 1).collect();
    if rows.len() < 2 || (rows.len() == 2 && rows[0].cells.len() == 2) {
        return None;
    }
    let head = header_lines(lines);
    let mut columns = Columns::of(&lines[head.max(1)..]);
    // Loose justified text has wide gaps too, but they do not align.
    if columns.0.len() < 2
        || rows.iter().skip(1).filter(|row| !columns.fits(row)).count() * 3 > rows.len()
    {
        return None;
    }
    lines[..head.max(1)]
        .iter()
        .for_each(|line| columns.admit(line));

    let head = if head == 0 && heads_figures(lines, &columns) {
        1
    } else {
        head
    };
    let is_headed = head > 0 && lines[..head].iter().all(|line| columns.fits(line));
    let mut table = Table {
        headers: Vec::new(),
        rows: columns.rows(&lines[if is_headed { head } else { 0 }..], words),
    };
    if is_headed {
        table.headers = vec![String::new(); columns.0.len()];
        lines[..head]
            .iter()
            .for_each(|line| columns.put(line, &mut table.headers, words));
    } else if let Some(above) =
        above.filter(|above| head == 0 && above.columns.aligns_with(&columns))
    {
        table.headers.clone_from(&above.table.headers);
    }
    let is_ragged = lines[head..].iter().any(|line| !columns.fits(line));
    let is_doubtful = is_ragged || (table.headers.is_empty() && (columns.0.len() > 2 || head > 0));
    Some(Found {
        table,
        lines: lines.len(),
        is_doubtful,
        columns,
    })
}

/// How many lines could belong to a table that starts at the first.
fn extent(lines: &[Line]) -> usize {
    let is_row = |line: &Line| {
        let first = line.cells[0].text.trim();
        let is_marker = first.starts_with(BULLETS)
            || first.starts_with(['☐', '☑', '☒', '�'])
            || (line.cells.len() == 2 && first.len() < 5 && first.ends_with(['.', ')', ']']));
        line.cells.len() > 1 && !is_marker
    };
    if !is_row(&lines[0]) {
        return 0;
    }
    let (mut end, mut last_row) = (1, &lines[0]);
    for (at, pair) in lines.windows(2).enumerate() {
        let (line, step) = (&pair[1], pair[1].y - pair[0].y);
        if line.starts_column || step > 3.2 * line.size || at + 1 - end >= MAX_SINGLES {
            break;
        }
        if is_row(line) {
            (end, last_row) = (at + 2, line);
            continue;
        }
        let under = |above: &Line| {
            above
                .cells
                .iter()
                .filter(|cell| overlap(cell, &(line.cells[0].left..line.cells[0].right)) > 0.0)
                .count()
        };
        if line.cells.len() > 1
            || under(last_row) > 1
            || under(&lines[0]) > 1
            || line.size > 1.15 * last_row.size
        {
            break;
        }
        // The last row's cell wraps.
        let is_indented = line.cells[0].left > last_row.cells[0].right;
        if end == at + 1
            && step < 1.5 * line.size
            && (is_indented || line.cells[0].text.starts_with(char::is_lowercase))
        {
            end = at + 2;
        }
    }
    end
}

/// How many lines at the top are set apart by their font, and hold no values.
fn header_lines(lines: &[Line]) -> usize {
    let mut weights: HashMap<u32, usize> = HashMap::new();
    for cell in lines[lines.len() / 2..].iter().flat_map(|line| &line.cells) {
        *weights.entry(cell.font).or_default() += 1;
    }
    let cells: usize = weights.values().sum();
    let is_rare = |cell: &Fragment| {
        weights
            .get(&cell.font)
            .is_none_or(|weight| weight * 4 < cells)
    };
    let stands_out = |line: &Line| {
        let texts: Vec<String> = line.cells.iter().map(|cell| one_line(&cell.text)).collect();
        let is_label = |text: &String| is_short(text) && (!is_figure(text) || is_year(text));
        line.cells.iter().all(is_rare) && (texts.iter().all(is_label) || counts_up(&texts))
    };
    // A group's name below the header may be bold too, and stands in the first column.
    let is_group =
        |line: &Line| line.cells.len() == 1 && line.cells[0].left < lines[0].cells[0].right;
    let count = lines
        .iter()
        .take_while(|line| stands_out(line) && !is_group(line))
        .count();
    if count <= MAX_HEADER_LINES && count < lines.len() {
        count
    } else {
        0
    }
}

/// Whether the first row has words where all the others have figures. In a form, names and values take turns, so
/// figures that stand only where its values would prove nothing.
fn heads_figures(lines: &[Line], columns: &Columns) -> bool {
    let rows = columns.rows(lines, &Vocabulary::default());
    let [first, body @ ..] = rows.as_slice() else {
        return false;
    };
    let is_headed = |at: usize| {
        let mut values = body
            .iter()
            .filter(|row| row.len() == first.len())
            .map(|row| &row[at])
            .filter(|text| !text.is_empty())
            .peekable();
        first[at].contains(char::is_alphabetic)
            && values.peek().is_some()
            && values.all(|text| is_figure(text))
    };
    let are_labels = first.iter().all(|text| !is_figure(text) && is_short(text));
    let step = if first.len() % 2 == 1 { 1 } else { 2 };
    let is_no_form = (0..first.len()).step_by(step).any(is_headed);
    let is_long_list = first.len() == 2 && body.len() >= 4 && is_headed(1);
    (are_labels && (is_no_form || is_long_list))
        || (counts_up(first) && !body.iter().any(|row| counts_up(row)))
}

/// Whether a cell could name a column. A sentence cannot, and a name with a colon belongs to the value beside it.
fn is_short(text: &str) -> bool {
    text.split(' ').count() <= 7 && !text.ends_with(':')
}

fn is_figure(text: &str) -> bool {
    text.contains(char::is_numeric) && text.matches(char::is_alphabetic).count() <= 1
}

fn overlap(cell: &Fragment, column: &Range<f32>) -> f32 {
    cell.right.min(column.end) - cell.left.max(column.start)
}

/// From the left.
#[derive(Clone)]
struct Columns(Vec<Range<f32>>);

impl Columns {
    /// The fullest rows settle the columns, and the others widen them or add to them.
    fn of(lines: &[Line]) -> Self {
        let mut rows: Vec<&Line> = lines.iter().filter(|line| line.cells.len() > 1).collect();
        order::sort_descending(&mut rows, |line| line.cells.len() as f64);
        let mut columns = Self(Vec::new());
        for row in rows {
            let count = columns.0.len();
            for (at, cell) in row.cells.iter().enumerate() {
                match columns.under(cell).as_slice() {
                    [] if row.cells.len() == count
                        && columns.0.len() == count
                        && overlap(cell, &columns.0[at]) > -2.0 * cell.size =>
                    {
                        columns.widen(at, cell)
                    }
                    [] => columns.insert(cell),
                    [only] => columns.widen(*only, cell),
                    _ => {}
                }
            }
        }
        columns
    }

    /// A header may stand over a column that is empty, or off to the side of a narrow one.
    fn admit(&mut self, line: &Line) {
        for cell in &line.cells {
            let nearest = self.nearest(cell);
            let is_taken = line
                .cells
                .iter()
                .any(|other| self.under(other).contains(&nearest));
            if self.under(cell).is_empty() && (is_taken || line.cells.len() > self.0.len()) {
                self.insert(cell);
            }
        }
    }

    fn widen(&mut self, at: usize, cell: &Fragment) {
        self.0[at] = self.0[at].start.min(cell.left)..self.0[at].end.max(cell.right);
    }

    fn insert(&mut self, cell: &Fragment) {
        let at = self.0.partition_point(|column| column.start < cell.left);
        self.0.insert(at, cell.left..cell.right);
    }

    fn under(&self, cell: &Fragment) -> Vec<usize> {
        (0..self.0.len())
            .filter(|at| overlap(cell, &self.0[*at]) > 0.0)
            .collect()
    }

    fn nearest(&self, cell: &Fragment) -> usize {
        let overlaps = self
            .0
            .iter()
            .map(|column| overlap(cell, column))
            .enumerate();
        overlaps
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map_or(0, |(at, _)| at)
    }

    /// Whether each of a line's cells has one column to itself.
    fn fits(&self, line: &Line) -> bool {
        line.cells.iter().all(|cell| self.under(cell).len() <= 1)
            && line
                .cells
                .windows(2)
                .all(|pair| self.nearest(&pair[0]) != self.nearest(&pair[1]))
    }

    fn aligns_with(&self, other: &Self) -> bool {
        let meet = |(one, other): (&Range<f32>, &Range<f32>)| {
            one.start < other.end && other.start < one.end
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(meet)
    }

    fn put(&self, line: &Line, row: &mut [String], words: &Vocabulary) {
        for cell in &line.cells {
            let text = &mut row[self.nearest(cell)];
            if text.is_empty() {
                *text = one_line(&cell.text)
            } else {
                words.join(text, &one_line(&cell.text))
            }
        }
    }

    fn rows(&self, lines: &[Line], words: &Vocabulary) -> Vec<Vec<String>> {
        let mut rows: Vec<Vec<String>> = Vec::new();
        let steps = lines.windows(2).map(|pair| pair[1].y - pair[0].y);
        let widest_step = steps.fold(0.0, f32::max);
        for (at, line) in lines.iter().enumerate() {
            let wraps = |row: &Vec<String>| {
                let filled = row.iter().filter(|text| !text.is_empty()).count();
                let continues =
                    |cell: &Fragment| !row[self.nearest(cell)].is_empty() && !is_figure(&cell.text);
                let step = line.y - lines[at - 1].y;
                let is_tight = step < 0.85 * widest_step && step < 1.35 * line.size;
                let starts_low = line.cells[0].text.starts_with(char::is_lowercase);
                let skips_first =
                    line.cells.iter().all(|cell| self.nearest(cell) > 0) && step < 1.5 * line.size;
                line.cells.len() < filled
                    && line.cells.iter().all(continues)
                    && (is_tight || starts_low || skips_first)
            };
            if !self.fits(line) {
                // Values that ran together belong to no one column.
                rows.push(vec![line.text()]);
            } else if let Some(row) = rows
                .last_mut()
                .filter(|row| row.len() == self.0.len() && wraps(row))
            {
                self.put(line, row, words);
            } else {
                let mut row = vec![String::new(); self.0.len()];
                self.put(line, &mut row, words);
                rows.push(row);
            }
        }
        rows
    }
}
