//! Says what a PDF shows beside its text, none of which is read. PDF.js would have to decode every picture to list
//! them, so they are counted from the file's own objects, and drawn figures are found by their captions.

use catena_notes::sentences::has_word;
use catena_notes::wording::{count, first_of};
use memchr::memmem;

use super::layout::Page;

/// A picture with a shorter side is an icon or a rule.
const MIN_PIXELS: usize = 100;
/// How far an image's dictionary is looked through.
const REACH: usize = 1000;
const CAPTIONS: &str = "figure fig. abbildung abb. figura figur figuur рис. рисунок 图 図 圖";

/// `scans` is the number of pages that are pictures themselves, and are reported as such.
pub fn note(bytes: &[u8], pages: &[Page], scans: usize) -> Option<String> {
    let has_caption = |page: &Page| {
        page.fragments
            .iter()
            .any(|fragment| is_caption(&fragment.text))
    };
    let captioned: Vec<String> = (1..)
        .zip(pages)
        .filter(|(_, page)| has_caption(page))
        .map(|(number, _)| u32::to_string(&number))
        .collect();
    let pictures = if scans < pages.len() {
        pictures(bytes).saturating_sub(scans)
    } else {
        0
    };
    let figures = (!captioned.is_empty()).then(|| {
        format!(
            "what the figures on page{} {} show",
            if captioned.len() > 1 { "s" } else { "" },
            first_of(&captioned, 8)
        )
    });
    let what = figures
        .into_iter()
        .chain((pictures > 0).then(|| format!("{} beside the text", count(pictures, "picture"))));
    let what = Some(what.collect::<Vec<_>>().join(", and ")).filter(|what| !what.is_empty())?;
    Some(format!(
        "Not read: {what}. Save one as an image to have it transcribed."
    ))
}

/// "Figure 2: Tolls" or "Fig. 2 Tolls", as against "Figure 2 shows".
fn is_caption(line: &str) -> bool {
    let Some(at) = line.find(|c: char| c.is_ascii_digit()) else {
        return false;
    };
    let rest = line[at..]
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
        .trim_start();
    at < 20
        && has_word(CAPTIONS, &line[..at].trim().to_lowercase())
        && !rest.starts_with(char::is_lowercase)
}

/// An image is a stream, so its dictionary is never compressed. Its transparency is a second image.
fn pictures(bytes: &[u8]) -> usize {
    let (mut images, mut masks) = (0_usize, 0);
    for at in memmem::find_iter(bytes, b"/Image") {
        let before = &bytes[at.saturating_sub(REACH)..at];
        if !before.trim_ascii_end().ends_with(b"/Subtype") {
            continue;
        }
        let after = &bytes[at..bytes.len().min(at + REACH)];
        let start = memmem::rfind(before, b"obj").unwrap_or(0);
        let keys = [
            &before[start..],
            &after[..memmem::find(after, b"stream").unwrap_or(after.len())],
        ]
        .concat();
        let keys = String::from_utf8_lossy(&keys);
        let number = |key: &str| {
            keys.split_once(key)?
                .1
                .trim_start()
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<usize>()
                .ok()
        };
        if ["/Width", "/Height"]
            .iter()
            .all(|side| number(side).is_some_and(|pixels| pixels >= MIN_PIXELS))
        {
            images += 1;
            masks += usize::from(number("/SMask").or(number("/Mask")).is_some());
        }
    }
    images.saturating_sub(masks).max(masks)
}
