//! A page's pictures, under the addresses that they load from.

use catena_notes::markdown::escape::one_line;

use crate::markup::Node;
use crate::parts::Part;

/// A picture with a shorter side is an icon, a counter or a placeholder.
const MIN_PIXELS: u32 = 50;

pub fn read(image: Node) -> Option<Part> {
    let is_tiny = |side| {
        image
            .attribute(side)
            .and_then(|size| size.parse::<u32>().ok())
            .is_some_and(|size| size < MIN_PIXELS)
    };
    if is_tiny("width") || is_tiny("height") {
        return None;
    }
    let first_of = |name| {
        image
            .attribute(name)
            .and_then(|set| set.split_whitespace().next())
    };
    // Pages that load pictures late keep the real address in a data attribute.
    let addresses =
        ["data-src", "data-original", "data-lazy-src", "src"].map(|name| image.attribute(name));
    let mut addresses = addresses
        .into_iter()
        .chain(["srcset", "data-srcset"].map(first_of))
        .flatten()
        .map(str::trim);
    let address = addresses.find(|address| !address.is_empty() && !address.starts_with("data:"))?;
    Some(Part::Image {
        address: address.into(),
        alt: one_line(image.attribute("alt").unwrap_or_default()),
    })
}

/// What a picture inside a line stands for: an emoji, or a tick in a table of features.
pub fn as_text(image: Node<'_>) -> Option<&str> {
    let alt = image.attribute("alt")?.trim();
    let is_sign = !alt.is_empty()
        && alt.chars().count() <= 3
        && !alt.contains(|c: char| c.is_ascii() || c.is_alphanumeric());
    (is_sign
        || ["yes", "no"]
            .iter()
            .any(|word| alt.eq_ignore_ascii_case(word)))
    .then_some(alt)
}
