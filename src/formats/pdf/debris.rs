//! What a page's layout adds to its text, beside running heads: the numbers of its lines, and the table of contents.

use super::fragments::{Fragment, Page};
use super::layout::{Line, from_the_left, rows};

/// Fewer could be a list.
const MIN_NUMBERS: usize = 5;
const CONTENTS: [&str; 12] = [
    "contents",
    "table of contents",
    "inhalt",
    "inhaltsverzeichnis",
    "sommaire",
    "table des matières",
    "índice",
    "indice",
    "sumário",
    "содержание",
    "目录",
    "目次",
];

/// Manuscripts and court papers count their lines in the margin, whatever the sentences do.
pub fn remove_line_numbers(page: &mut Page) {
    let rows: Vec<Vec<Fragment>> = rows(&page.fragments).map(from_the_left).collect();
    let number = |row: &[Fragment]| row[0].text.trim().parse::<u32>().ok();
    let text_left = rows
        .iter()
        .flat_map(|row| &row[usize::from(number(row).is_some())..])
        .map(|one| one.left)
        .fold(f32::MAX, f32::min);
    let numbered: Vec<(u32, &Vec<Fragment>)> = rows
        .iter()
        .filter(|row| row[0].right < text_left)
        .filter_map(|row| Some((number(row)?, row)))
        .collect();
    let steps_by = |step: u32| {
        numbered
            .windows(2)
            .all(|pair| pair[1].0.checked_sub(pair[0].0) == Some(step))
    };
    // A table's rows have more cells, and a list's items each start anew.
    let goes_on = |row: &[Fragment]| matches!(row, [_, text] if text.text.len() > 30 && !text.text.starts_with(char::is_uppercase));
    let running = numbered.iter().filter(|(_, row)| goes_on(row)).count();
    if numbered.len() < MIN_NUMBERS || !(steps_by(1) || steps_by(5)) || running * 4 < numbered.len()
    {
        return;
    }
    page.fragments.retain(|fragment| {
        fragment.right >= text_left || fragment.text.trim().parse::<u32>().is_err()
    });
}

/// Takes out the entries under a heading such as "Contents", on its page and those that go on with them.
pub fn remove_contents(pages: &mut [Vec<Line>]) {
    let mut is_open = false;
    for lines in pages {
        let heading = lines
            .iter()
            .position(|line| CONTENTS.contains(&line.text().to_lowercase().as_str()));
        let Some(start) = heading.or(is_open.then_some(0)) else {
            continue;
        };
        let numbers: Vec<(usize, u32)> = (start..lines.len())
            .filter_map(|at| Some((at, page_number(&lines[at])?)))
            .collect();
        // The entries end where two lines in a row, or more, are none.
        let count = numbers
            .chunk_by(|one, next| next.0 - one.0 <= 3)
            .next()
            .map_or(0, <[_]>::len);
        let entries = &numbers[..count];
        let rising = entries
            .windows(2)
            .filter(|pair| pair[0].1 <= pair[1].1)
            .count();
        is_open = count >= 3 && entries[0].0 <= start + 3 && rising * 10 >= (count - 1) * 9;
        if is_open {
            let end = entries[count - 1].0 + 1;
            is_open = end + 2 >= lines.len();
            lines.drain(start..end);
        }
    }
}

/// The number at an entry's end, after dots or a wide gap. Roman numbers count as 0.
fn page_number(line: &Line) -> Option<u32> {
    let text = line.text();
    let (before, number) = text.rsplit_once([' ', '.'])?;
    let is_set_apart = before.trim_end().ends_with('.')
        || line
            .cells
            .last()
            .is_some_and(|last| last.text.trim() == number);
    let is_roman = !number.is_empty() && number.bytes().all(|byte| b"ivx".contains(&byte));
    if !is_set_apart || !before.contains(char::is_alphabetic) {
        return None;
    }
    if is_roman {
        Some(0)
    } else {
        number.parse().ok()
    }
}
