//! Running headers, footers and page numbers: lines at a page's edge, set apart from its text, that other pages repeat.

use std::collections::HashMap;

use super::fragments::{Fragment, Page};
use super::layout::{from_the_left, rows};

/// The share of a page's height, at either end, in which they can stand. TeX sets its page numbers far from the edge.
const MARGIN: f32 = 0.2;

pub fn remove_running_text(pages: &mut [Page], body_size: f32) {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for page in pages.iter() {
        for row in [true, false]
            .into_iter()
            .flat_map(|at_top| edge_rows(page, at_top, body_size))
        {
            *repeats.entry(key(row)).or_default() += 1;
        }
    }
    // Facing pages take turns, so a short paper shows each header only twice.
    let needed = if pages.len() < 8 { 2 } else { 3 };
    for page in pages {
        let [top, bottom] = [true, false].map(|at_top| {
            let is_running = |row: &&[Fragment]| {
                is_page_number(row) || repeats.get(&key(row)).is_some_and(|times| *times >= needed)
            };
            edge_rows(page, at_top, body_size)
                .into_iter()
                .take_while(is_running)
                .map(<[_]>::len)
                .sum::<usize>()
        });
        page.fragments.truncate(page.fragments.len() - bottom);
        page.fragments.drain(..top.min(page.fragments.len()));
    }
}

/// Up to three rows from one edge inwards, as far as the last wide gap among them.
fn edge_rows(page: &Page, at_top: bool, body_size: f32) -> Vec<&[Fragment]> {
    let mut rows: Vec<&[Fragment]> = rows(&page.fragments).collect();
    if !at_top {
        rows.reverse();
    }
    let in_margin = |row: &&&[Fragment]| {
        let distance = if at_top {
            row[0].y
        } else {
            page.height - row[0].y
        };
        distance < MARGIN * page.height
            && row.iter().all(|fragment| fragment.size < 1.25 * body_size)
    };
    let candidates = rows.iter().take(3).take_while(in_margin).count();
    let is_set_apart = |count: &usize| {
        rows.get(*count)
            .is_none_or(|next| (next[0].y - rows[count - 1][0].y).abs() > 1.7 * body_size)
    };
    rows.truncate((1..=candidates).rev().find(is_set_apart).unwrap_or(0));
    rows
}

/// A row's height and words. Only a number at either end may differ, so "Sales rose 4% in 2020." is no repeat of
/// "Sales rose 9% in 2021."
fn key(row: &[Fragment]) -> String {
    let fragments = from_the_left(row);
    let words: Vec<&str> = fragments
        .iter()
        .flat_map(|fragment| fragment.text.split_whitespace())
        .collect();
    let is_page = |at: usize| {
        at == 0
            || at + 1 == words.len()
            || words[at - 1].eq_ignore_ascii_case("page")
            || words[at + 1] == "of"
    };
    let kept = words
        .iter()
        .enumerate()
        .filter(|(at, word)| !(is_page(*at) && word.parse::<u32>().is_ok()));
    format!(
        "{} {}",
        (row[0].y / 8.0).round(),
        kept.map(|(_, word)| *word).collect::<String>()
    )
}

fn is_page_number(row: &[Fragment]) -> bool {
    let [fragment] = row else { return false };
    let text = fragment.text.to_lowercase();
    let number = text
        .trim_start_matches("page")
        .trim_matches(['-', '–', '—', ' ', '[', ']']);
    let is_number = |text: &str| {
        (1..5).contains(&text.len())
            && (text.bytes().all(|byte| byte.is_ascii_digit())
                || text.bytes().all(|byte| b"ivx".contains(&byte)))
    };
    number
        .split(" of ")
        .flat_map(|part| part.split('/'))
        .map(str::trim)
        .all(is_number)
}
