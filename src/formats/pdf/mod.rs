//! PDF. A host's PDF.js supplies runs of text and where they stand; every decision about them is made here, so that
//! all hosts give the same quotes.

mod figures;
mod layout;
mod margins;
mod prose;

use catena_notes::error::Result;
use catena_notes::meta::Meta;
use layout::Fragment;
use serde::Deserialize;
use tsify::Tsify;

use crate::Services;
use crate::document::{Document, Picture};
use crate::limits::{PDF_PAGES, damaged, too_large};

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
}

/// Text, the x and y at which its baseline starts (from the top left), its length, its font size, and its direction in
/// degrees.
#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct PdfItem(pub String, pub f32, pub f32, pub f32, pub f32, pub f32);

/// A page with fewer letters holds at most a stamp or a number over its picture.
const MIN_LETTERS: usize = 16;

pub async fn read(services: &dyn Services, bytes: &[u8]) -> Result<Document> {
    // PDF.js would read what is left of a file that was cut off, and say nothing.
    let end = memchr::memmem::rfind(bytes, b"%%EOF").ok_or_else(damaged)?;
    if memchr::memmem::find(&bytes[end..], b" obj").is_some() {
        return Err(damaged());
    }
    let text = services.pdf_text(bytes, PDF_PAGES).await?;
    if text.page_count > PDF_PAGES {
        return Err(too_large(format!(
            "has over {PDF_PAGES} pages. Split it into smaller files."
        )));
    }
    Ok(document(text, bytes))
}

pub fn document(
    PdfText {
        title,
        author,
        pages,
        ..
    }: PdfText,
    bytes: &[u8],
) -> Document {
    let mut pages: Vec<layout::Page> = pages.into_iter().map(layout::Page::of).collect();
    let body_size = layout::usual_size(pages.iter().flat_map(|page| &page.fragments));
    margins::remove_running_text(&mut pages, body_size);

    let scans = (1..)
        .zip(&pages)
        .filter(|(_, page)| !is_legible(&page.fragments));
    let pictures: Vec<Picture> = scans.map(|(number, _)| Picture::Page(number)).collect();
    let notes = Vec::from_iter(figures::note(bytes, &pages, pictures.len()));
    let lines = |page: layout::Page| {
        if is_garbled(&page.fragments) {
            Vec::new()
        } else {
            layout::lines(page.fragments)
        }
    };
    let lines: Vec<_> = pages.into_iter().map(lines).collect();
    let (heading, blocks) = prose::blocks(&lines, body_size);
    // Programs put the name of the file, or of themselves, where the title belongs.
    let is_real = |title: &String| {
        title.contains(' ')
            && !title.starts_with("Microsoft ")
            && title
                .rsplit_once('.')
                .is_none_or(|(_, end)| !(3..=4).contains(&end.len()))
    };
    let meta = Meta {
        title: title.filter(is_real).or(heading),
        author,
        ..Meta::default()
    };
    Document {
        meta,
        blocks,
        notes,
        pictures,
        code: None,
    }
}

fn is_legible(fragments: &[Fragment]) -> bool {
    let letters = fragments
        .iter()
        .flat_map(|fragment| fragment.text.chars())
        .filter(|c| c.is_alphanumeric());
    letters.count() >= MIN_LETTERS && !is_garbled(fragments)
}

/// A font without a map to Unicode gives control and private characters.
fn is_garbled(fragments: &[Fragment]) -> bool {
    let characters = || fragments.iter().flat_map(|fragment| fragment.text.chars());
    let is_odd = |c: &char| c.is_control() || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}');
    characters().filter(is_odd).count() * 4 > characters().count()
}
