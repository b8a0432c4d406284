//! From lines in reading order to paragraphs, headings, code and table rows. A sentence that runs over a page's end is cited
//! at the page where it starts.

use std::rc::Rc;

use catena_notes::order;
use catena_notes::sentences::{self, is_stop};
use catena_notes::wording::truncate;

use super::code;
use super::hyphens::Vocabulary;
use super::layout::Line;
use super::tables::{self, Found};
use crate::document::{Block, BlockKind, Doubt, ListItem, Place};
use crate::excerpt::Verbatim;
use crate::marks;

pub const BULLETS: [char; 6] = ['•', '◦', '▪', '‣', '●', '■'];

/// What the pages say.
pub struct Read {
    /// As the first page shows it.
    pub title: Option<String>,
    pub blocks: Vec<Block>,
    /// For each page, what its layout left uncertain.
    pub doubts: Vec<Option<Doubt>>,
}

enum Piece {
    Paragraph(Paragraph),
    Table(Found),
    Code(String),
}

struct Paragraph {
    kind: BlockKind,
    indent: f32,
    text: String,
    size: f32,
    /// Its last line reaches the column's edge.
    is_full: bool,
}

pub fn read(pages: &[Vec<Line>], body_size: f32) -> Read {
    let mut doubts = Vec::new();
    // The table that the page before ended with.
    let mut above: Option<Found> = None;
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
        let pieces = pieces(lines, above.take().as_ref(), &words);
        let mut doubt = lines.iter().any(is_formula).then_some(Doubt::Formula);
        // How far each open list is indented.
        let mut lists: Vec<f32> = Vec::new();
        for piece in pieces {
            let Paragraph {
                kind,
                indent,
                mut text,
                size,
                is_full,
            } = match piece {
                Piece::Paragraph(paragraph) => paragraph,
                Piece::Code(text) => {
                    blocks.push(Block {
                        excerpt: Some(Rc::new(Verbatim::code("", &text))),
                        ..Block::new(BlockKind::Code, text, &place)
                    });
                    (above, open) = (None, None);
                    continue;
                }
                Piece::Table(found) => {
                    doubt = found.is_doubtful.then_some(Doubt::Table).or(doubt);
                    blocks.extend(found.table.clone().blocks(&|_| Rc::clone(&place)));
                    above = Some(found);
                    continue;
                }
            };
            above = None;
            lists.retain(|open| kind == BlockKind::Item && *open < indent - 0.5 * size);
            let item = (kind == BlockKind::Item).then(|| ListItem {
                depth: lists.len(),
                ..ListItem::default()
            });
            lists.extend(item.map(|_| indent));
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
            blocks.push(Block {
                item,
                ..Block::new(kind, text, &place)
            });
        }
        doubts.push(doubt);
    }
    Read {
        title: title.map(|(_, text)| text),
        blocks,
        doubts,
    }
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', ']'])
        .ends_with(|c| is_stop(c) || c == ':')
}

fn pieces(lines: &[Line], above: Option<&Found>, words: &Vocabulary) -> Vec<Piece> {
    let mut steps: Vec<f32> = lines
        .windows(2)
        .map(|pair| (pair[1].y - pair[0].y) / pair[1].size)
        .filter(|step| *step > 0.5)
        .collect();
    order::sort_descending(&mut steps, |step| -f64::from(*step));
    let leading = steps
        .get(steps.len() / 4)
        .map_or(1.2, |step| step.clamp(1.1, 2.4));

    let mut pieces: Vec<Piece> = Vec::new();
    let mut at = 0;
    let mut previous: Option<&Line> = None;
    while let Some(line) = lines.get(at) {
        if let Some((text, taken)) = code::find(&lines[at..], previous) {
            (at, previous) = (at + taken, None);
            pieces.push(Piece::Code(text));
            continue;
        }
        if let Some(found) = tables::find(&lines[at..], above.filter(|_| at == 0), words) {
            (at, previous) = (at + found.lines, None);
            pieces.push(Piece::Table(found));
            continue;
        }
        let text = line.text();
        // An unknown mark may be a bullet or a tick, so it stays.
        let task =
            (marks::task_box(&text).is_some() || text.starts_with("� ")).then_some(text.as_str());
        let item = text.strip_prefix(BULLETS).map(str::trim_start).or(task);
        let is_full = line.slack < 2.0 * line.size && text.len() > 25;
        let goes_on = |last: &Paragraph| {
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
                // A large figure and the label under it make one statement.
                let is_label = previous.size > 1.8 * line.size
                    && line.y - previous.y < previous.size
                    && !line.starts_column
                    && last.text.len() < 12
                    && last.text.contains(char::is_numeric);
                let is_alike = (line.size - previous.size).abs() < 0.1 * line.size;
                item.is_none() && (is_label || (is_near && is_alike && !is_indented && !was_ended))
            })
        };
        if let Some(Piece::Paragraph(last)) = pieces.last_mut()
            && goes_on(last)
        {
            last.size = last.size.min(line.size);
            words.join(&mut last.text, &text);
            last.is_full = is_full;
        } else {
            let kind = if item.is_some() {
                BlockKind::Item
            } else {
                BlockKind::Prose
            };
            pieces.push(Piece::Paragraph(Paragraph {
                kind,
                indent: line.indent,
                text: item.unwrap_or(&text).into(),
                size: line.size,
                is_full,
            }));
        }
        (at, previous) = (at + 1, Some(line));
    }
    pieces
}

/// Whether a line is a formula that is set apart from the text. Its glyphs alone do not say how it is built.
fn is_formula(line: &Line) -> bool {
    let text = line.text();
    let words = text
        .split(' ')
        .filter(|word| word.len() > 3 && word.chars().all(char::is_alphabetic));
    let is_sign = |c: char| matches!(c, '^' | '\u{370}'..='\u{3ff}' | '\u{2200}'..='\u{22ff}' | '\u{1d400}'..='\u{1d7ff}');
    let is_numbered = line.cells.len() > 1 && text.ends_with(')');
    line.indent > 2.0 * line.size
        && text.contains(['=', '≤', '≥', '≈', '∑', '∫', '∝'])
        && words.count() <= 2
        && (is_numbered || text.contains(is_sign))
}
