//! Evens out the ways in which one text can be saved, so that it can be compared and hashed.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// With accents composed (NFC), as nearly all text already is.
pub fn composed(text: &str) -> Cow<'_, str> {
    let is_composed = text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes;
    if is_composed {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// Text without the differences that saving or formatting it makes: spacing, and the style of quotes and dashes.
pub fn fold(text: &str) -> String {
    if text
        .bytes()
        .all(|byte| (b' '..=b'~').contains(&byte) && byte != b'-')
    {
        return without_spaces(text);
    }
    let mut folded = String::with_capacity(text.len());
    for c in composed(text).chars().filter(|c| !c.is_whitespace()) {
        match c {
            '‘' | '’' | '‚' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            '‐'..='―' | '-' if folded.ends_with('-') => {}
            '‐'..='―' => folded.push('-'),
            '…' => folded.push_str("..."),
            _ => folded.push(c),
        }
    }
    folded
}

/// Copies every byte and then steps back over a space, since a branch on spaces keeps being mispredicted.
fn without_spaces(text: &str) -> String {
    let (mut kept, mut length) = (vec![0; text.len()], 0);
    for byte in text.bytes() {
        kept[length] = byte;
        length += usize::from(byte != b' ');
    }
    kept.truncate(length);
    String::from_utf8(kept).expect("only spaces were taken out")
}
