//! What a PDF shows beside its text. PDF.js would have to decode every picture to list
//! them, so they are counted from the file's own objects, and drawn figures are found by their captions or their shapes.

use catena_notes::sentences::has_word;
use catena_notes::wording::count;
use memchr::memmem;

/// A picture with a shorter side is an icon or a rule.
const MIN_PIXELS: usize = 100;
/// How far an image's dictionary is looked through.
const REACH: usize = 1000;
const CAPTIONS: &str = "figure fig. abbildung abb. figura figur figuur рис. рисунок 图 図 圖 그림";

/// Names the pictures that no model will be shown. `shown` of the `pages` go to one whole, with a picture on each.
pub fn note(bytes: &[u8], shown: usize, pages: usize) -> Option<String> {
    let pictures = if shown < pages {
        pictures(bytes).saturating_sub(shown)
    } else {
        0
    };
    (pictures > 0).then(|| {
        let pictures = count(pictures, "picture");
        format!(
            "Not read: {pictures} beside the text. Save one as an image to have it transcribed."
        )
    })
}

/// "Figure 2: Tolls" or "Fig. 2 Tolls", as against "Figure 2 shows".
pub fn is_caption(line: &str) -> bool {
    let Some(at) = line.find(|c: char| c.is_ascii_digit()) else {
        return false;
    };
    let rest = line[at..]
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
        .trim_start();
    at < 20
        && has_word(
            CAPTIONS,
            &line[..at].trim_matches([' ', '[']).to_lowercase(),
        )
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
