//! PDF. A host's PDF.js supplies runs of text and where they stand; every decision about them is made here, so that
//! all hosts give the same quotes.

mod code;
mod debris;
mod figures;
mod fragments;
mod garbled;
mod glyphs;
mod hyphens;
mod layout;
mod margins;
mod prose;
mod shapes;
mod tables;

use std::collections::HashSet;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::meta::Meta;
use serde::Deserialize;
use tsify::Tsify;

use crate::document::{BlockKind, Document, Doubt, Picture};
use crate::limits::{PDF_PAGES, damaged, too_large};

use fragments::Page;

/// What PDF.js finds in a file.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct PdfText {
    pub title: Option<String>,
    pub author: Option<String>,

    pub page_count: usize,
    /// None are read if there are more than were asked for.
    pub pages: Vec<PdfPage>,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct PdfPage {
    pub width: f32,
    pub height: f32,
    pub items: Vec<PdfItem>,
    /// The thin level lines that it draws: left, right and y.
    #[serde(default)]
    pub rules: Vec<(f32, f32, f32)>,
    /// The bounds of its other shapes: left, top, right and bottom.
    #[serde(default)]
    pub shapes: Vec<(f32, f32, f32, f32)>,
    /// Some of its writing runs from the top down, as Japanese may.
    #[serde(default)]
    pub is_vertical: bool,
    /// Its right-to-left glyphs as they are drawn, if any stands for several letters.
    #[serde(default)]
    pub glyphs: Vec<String>,
    /// The notes that people have stuck on it.
    #[serde(default)]
    pub comments: usize,
}

/// Text, the x and y at which its baseline starts (from the top left), its length, its font size, its direction in
/// degrees, and a number for its font.
#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct PdfItem(
    pub String,
    pub f32,
    pub f32,
    pub f32,
    pub f32,
    pub f32,
    pub u32,
);

/// A page with fewer letters holds at most a stamp or a number over its picture.
const MIN_LETTERS: usize = 16;
/// Fewer runs of text across a page's own direction are a stamp or a watermark.
const MIN_TURNED: usize = 3;

/// Fails for a file that was cut off. PDF.js would read what is left, and say nothing.
pub(crate) fn check_whole(bytes: &[u8]) -> Result<()> {
    let end = memchr::memmem::rfind(bytes, b"%%EOF").ok_or_else(damaged)?;
    if memchr::memmem::find(&bytes[end..], b" obj").is_some() {
        return Err(damaged());
    }
    Ok(())
}

pub(crate) fn read(text: PdfText, bytes: &[u8]) -> Result<Document> {
    if text.page_count > PDF_PAGES {
        return Err(too_large(message!(
            pdf_too_long,
            "has over {most} pages. Split it into smaller files.",
            most = PDF_PAGES
        )));
    }
    Ok(document(text, bytes))
}

pub(crate) fn document(
    PdfText {
        title,
        author,
        mut pages,
        ..
    }: PdfText,
    bytes: &[u8],
) -> Document {
    let comments = pages.iter().map(|page| page.comments).sum();
    let mut doubts = garbled::remove(&mut pages);
    pages.iter_mut().for_each(glyphs::mend);
    let charts: Vec<bool> = pages.iter().map(shapes::has_chart).collect();
    for (page, doubt) in pages.iter_mut().zip(&mut doubts) {
        shapes::mark_checkboxes(page);
        *doubt = doubt.or(page.is_vertical.then_some(Doubt::Turned));
    }
    let code_fonts = code::fonts(&pages);
    let mut pages: Vec<Page> = pages
        .into_iter()
        .map(|page| Page::of(page, &code_fonts))
        .collect();
    let body_size = layout::usual_size(pages.iter().flat_map(|page| &page.fragments));
    margins::remove_running_text(&mut pages, body_size);
    for (page, doubt) in pages.iter_mut().zip(&mut doubts) {
        debris::remove_line_numbers(page);
        *doubt = doubt.or_else(|| first_doubt(page));
    }

    let mut lines: Vec<_> = pages
        .into_iter()
        .map(|page| layout::lines(page.fragments))
        .collect();
    debris::remove_contents(&mut lines);
    let read = prose::read(&lines, body_size);
    let mut pictures = Vec::new();
    // A table's empty cells are shapes too.
    let rows = read
        .blocks
        .iter()
        .filter(|block| block.kind == BlockKind::Row);
    let tabled: HashSet<u32> = rows.filter_map(|row| row.place.page_number()).collect();
    for (number, ((doubt, later), has_chart)) in
        (1..).zip(doubts.iter().zip(read.doubts).zip(charts))
    {
        let chart = (has_chart && !tabled.contains(&number)).then_some(Doubt::Figure);
        pictures.extend(
            doubt
                .or(later)
                .or(chart)
                .map(|doubt| Picture::Page(number, doubt)),
        );
    }
    let shown = doubts
        .iter()
        .filter(|doubt| matches!(doubt, Some(Doubt::NoText | Doubt::Figure)))
        .count();
    let notes = [
        figures::note(bytes, shown, doubts.len()),
        crate::office::comments_note(comments),
    ];
    let meta = Meta {
        title: title.filter(|title| is_real(title)).or(read.title),
        author,
        ..Meta::default()
    };
    Document {
        meta,
        blocks: read.blocks,
        notes: notes.into_iter().flatten().collect(),
        pictures,
        code: None,
    }
}

/// What is plainly missing from a page's text, before its layout is read.
fn first_doubt(page: &Page) -> Option<Doubt> {
    let texts = || page.fragments.iter().map(|fragment| fragment.text.as_str());
    if texts()
        .flat_map(str::chars)
        .filter(|c| c.is_alphanumeric())
        .count()
        < MIN_LETTERS
    {
        Some(Doubt::NoText)
    } else if texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        Some(Doubt::Glyphs)
    } else if texts().any(figures::is_caption) {
        Some(Doubt::Figure)
    } else if page.turned >= MIN_TURNED {
        Some(Doubt::Turned)
    } else {
        None
    }
}

/// Programs put the name of the file, or of themselves, where the title belongs.
fn is_real(title: &str) -> bool {
    title.contains(' ')
        && !title.starts_with("Microsoft ")
        && title != "PowerPoint Presentation"
        && title
            .rsplit_once('.')
            .is_none_or(|(_, end)| !(3..=4).contains(&end.len()))
}
