//! From lines in reading order to paragraphs, headings and table rows. A sentence that runs over a page's end is cited
//! at the page where it starts.

use std::collections::HashSet;
use std::rc::Rc;

use catena_notes::markdown::escape::one_line;
use catena_notes::order;
use catena_notes::sentences::{self, gap_after, is_stop};
use catena_notes::wording::truncate;

use super::layout::Line;
use crate::document::{Block, BlockKind, Place};
use crate::table::reads_as_header;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];
const BULLETS: [char; 8] = ['•', '◦', '▪', '‣', '●', '■', '\u{f0b7}', '\u{f0a7}'];

struct Paragraph {
    kind: BlockKind,
    text: String,
    size: f32,
    /// Its last line reaches the column's edge.
    is_full: bool,
}

/// The title that the first page shows, and the blocks.
pub fn blocks(pages: &[Vec<Line>], body_size: f32) -> (Option<String>, Vec<Block>) {
    let words = Vocabulary::of(pages);
    let mut blocks: Vec<Block> = Vec::new();
    let (mut title, mut heading) = (None::<(f32, String)>, String::new());
    // The body paragraph that ended in mid-sentence. Footnotes and captions may come before its rest.
    let mut open: Option<(usize, bool)> = None;
    for (lines, page) in pages.iter().zip(1..) {
        let place_under = |heading: &str| {
            Rc::new(Place {
                headings: heading.into(),
                ..Place::page(page)
            })
        };
        let mut place = place_under(&heading);
        for Paragraph {
            kind,
            mut text,
            size,
            is_full,
        } in paragraphs(lines, &words)
        {
            let is_body = kind == BlockKind::Prose && (size - body_size).abs() < 0.06 * body_size;
            if size > 1.14 * body_size
                && text.len() < 200
                && kind == BlockKind::Prose
                && !ends_sentence(&text)
            {
                if page == 1
                    && size > 1.3 * body_size
                    && title.as_ref().is_none_or(|(largest, _)| size > *largest)
                {
                    title = Some((size, text.clone()));
                }
                heading = truncate(&text, 80);
                place = place_under(&heading);
                open = None;
            }
            if let Some((at, was_full)) = open.take_if(|_| is_body)
                && (text.starts_with(char::is_lowercase) || was_full)
            {
                let same_page = blocks[at].place.anchor == place.anchor;
                let end = if same_page {
                    text.len()
                } else {
                    sentences::whole(&text)
                        .first()
                        .map_or(0, |first| first.len())
                };
                words.join(&mut blocks[at].text, &text[..end]);
                text = text[end..].trim_start().into();
                if text.is_empty() {
                    open = (!ends_sentence(&blocks[at].text)).then_some((at, is_full));
                    continue;
                }
            }
            if is_body {
                open = (!ends_sentence(&text)).then_some((blocks.len(), is_full));
            }
            blocks.push(Block::new(kind, text, &place));
        }
    }
    (title.map(|(_, text)| text), blocks)
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', ']'])
        .ends_with(|c| is_stop(c) || c == ':')
}

fn text_of(line: &Line) -> String {
    // The soft hyphen would be dropped before it could join its word.
    let text = line
        .cells
        .iter()
        .map(|cell| cell.text.as_str())
        .collect::<Vec<_>>()
        .join(" ");
    one_line(&text)
        + if text.trim_end().ends_with('\u{ad}') {
            "\u{ad}"
        } else {
            ""
        }
}

fn paragraphs(lines: &[Line], words: &Vocabulary) -> Vec<Paragraph> {
    let mut steps: Vec<f32> = lines
        .windows(2)
        .map(|pair| (pair[1].y - pair[0].y) / pair[1].size)
        .filter(|step| *step > 0.5)
        .collect();
    order::sort_descending(&mut steps, |step| -f64::from(*step));
    let leading = steps
        .get(steps.len() / 4)
        .map_or(1.2, |step| step.clamp(1.1, 2.4));

    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut at = 0;
    let mut previous: Option<&Line> = None;
    while let Some(line) = lines.get(at) {
        let table = table(&lines[at..]);
        if !table.is_empty() {
            paragraphs.extend(rows(table).map(|text| Paragraph {
                kind: BlockKind::Item,
                text,
                size: line.size,
                is_full: false,
            }));
            (at, previous) = (at + table.len(), None);
            continue;
        }
        let text = text_of(line);
        let item = text.strip_prefix(BULLETS).map(str::trim_start);
        let is_full = line.slack < 2.0 * line.size && text.len() > 25;
        let goes_on = |last: &&mut Paragraph| {
            previous.is_some_and(|previous| {
                let is_near =
                    line.y - previous.y < 1.25 * leading * line.size && !line.starts_column;
                let is_indented =
                    line.indent - previous.indent > 0.7 * line.size && ends_sentence(&last.text);
                // The line before had room for this one's first word, so it was ended on purpose.
                let first_word = text
                    .split(' ')
                    .next()
                    .map_or(0, |word| word.chars().count().min(20));
                let was_ended = previous.slack > (first_word + 6) as f32 * 0.6 * line.size
                    && !text.starts_with(char::is_lowercase)
                    && (previous.indent - previous.slack).abs() > 2.0 * line.size;
                is_near
                    && (line.size - previous.size).abs() < 0.1 * line.size
                    && !is_indented
                    && !was_ended
                    && item.is_none()
            })
        };
        if let Some(last) = paragraphs.last_mut().filter(goes_on) {
            words.join(&mut last.text, &text);
            last.is_full = is_full;
        } else {
            let kind = if item.is_some() {
                BlockKind::Item
            } else {
                BlockKind::Prose
            };
            paragraphs.push(Paragraph {
                kind,
                text: item.unwrap_or(&text).into(),
                size: line.size,
                is_full,
            });
        }
        (at, previous) = (at + 1, Some(line));
    }
    paragraphs
}

/// The lines at the start that make a table, if any do. Loose justified text has wide gaps too, but they do not align.
fn table(lines: &[Line]) -> &[Line] {
    let first = &lines[0];
    let is_marker = |text: &str| {
        text.starts_with(BULLETS)
            || (first.cells.len() == 2 && text.len() < 5 && text.ends_with(['.', ')', ']']))
    };
    let aligns = |line: &&Line| {
        let mut columns = line
            .cells
            .iter()
            .map(|cell| column_of(first, cell.left, cell.right));
        let mut last = None;
        line.cells.len() > 1 && columns.all(|column| last.replace(column) < Some(column))
    };
    let count = if first.cells.len() > 1 && !is_marker(first.cells[0].text.trim()) {
        lines.iter().take_while(aligns).count()
    } else {
        0
    };
    &lines[..if count >= 3 || (count == 2 && first.cells.len() > 2) {
        count
    } else {
        0
    }]
}

/// The cell of the first row that a cell overlaps most, or is nearest to.
fn column_of(first: &Line, left: f32, right: f32) -> usize {
    let overlaps = first
        .cells
        .iter()
        .map(|cell| cell.right.min(right) - cell.left.max(left));
    overlaps
        .enumerate()
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map_or(0, |(column, _)| column)
}

fn rows(table: &[Line]) -> impl Iterator<Item = String> {
    let first = &table[0];
    let texts = move |line: &Line| {
        let mut texts = vec![String::new(); first.cells.len()];
        line.cells
            .iter()
            .for_each(|cell| texts[column_of(first, cell.left, cell.right)] = one_line(&cell.text));
        texts
    };
    let mut rows: Vec<Vec<String>> = table.iter().map(texts).collect();
    let headers = if reads_as_header(&rows) {
        rows.remove(0)
    } else {
        Vec::new()
    };
    rows.into_iter()
        .map(move |row| crate::table::labelled(&headers, &row))
}

/// The document's unbroken words, which tell a hyphen that belongs to a word from one that the typesetter added.
struct Vocabulary(HashSet<String>);

impl Vocabulary {
    fn of(pages: &[Vec<Line>]) -> Self {
        let mut words = HashSet::new();
        let mut follows_hyphen = false;
        for text in pages
            .iter()
            .flatten()
            .map(|line| text_of(line).to_lowercase())
        {
            let whole = text
                .split(' ')
                .skip(usize::from(follows_hyphen))
                .filter(|word| !word.ends_with(HYPHENS));
            words.extend(
                whole.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()),
            );
            follows_hyphen = text.ends_with(HYPHENS);
        }
        Self(words)
    }

    fn join(&self, text: &mut String, next: &str) {
        let broken = text
            .strip_suffix(HYPHENS)
            .filter(|before| before.ends_with(char::is_alphanumeric));
        let Some(before) = broken else {
            let is_dash = text
                .strip_suffix(['—', '–', '/'])
                .is_some_and(|before| !before.ends_with(' '));
            return text.extend([if is_dash { "" } else { gap_after(text) }, next]);
        };
        let head = before
            .rsplit(|c: char| !c.is_alphanumeric() && c != '-')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let tail = next
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let has = |word: &str| self.0.contains(word);
        let is_compound = || {
            has(&format!("{head}-{tail}"))
                || head.contains('-')
                || !next.starts_with(char::is_lowercase)
                || before.ends_with(char::is_numeric)
                || sentences::has_word("self well", &head)
                || (head.len() > 3 && tail.len() > 3 && has(&head) && has(&tail))
        };
        if text.ends_with('\u{ad}')
            || has(&format!("{head}{tail}"))
            || (!is_compound() && !sentences::has_word("and or und oder", &tail))
        {
            text.pop();
        } else if sentences::has_word("and or und oder", &tail) {
            text.push(' ');
        }
        text.push_str(next);
    }
}
