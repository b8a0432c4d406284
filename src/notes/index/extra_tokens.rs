//! Tokens that find a note without being words of it: the parts of a camelCase name, and symbols such as emoji. They
//! have no position, so they break neither a phrase nor a name.

use std::ops::Range;

/// A longer run is encoded data, and a shorter part is too often a coincidence, as in "LoRA".
const MAX_NAME_BYTES: usize = 64;
const MIN_PART_BYTES: usize = 3;

/// Calls `visit` with each such token, folded, and the bytes that it came from.
pub fn visit_extra_tokens(text: &str, visit: &mut dyn FnMut(&str, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(gap) = bytes[at..]
        .iter()
        .position(|byte| matches!(byte, b'A'..=b'Z' | 0xC2.. ))
    {
        at += gap;
        if !bytes[at].is_ascii() {
            let end = text.ceil_char_boundary(at + 1);
            if text[at..end].starts_with(is_symbol) {
                visit(&text[at..end], at..end);
            }
            at = end;
        } else if starts_part(bytes, at) {
            let before = bytes[..at]
                .iter()
                .rev()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
            let after = bytes[at..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
            if before + after <= MAX_NAME_BYTES {
                visit_parts(text, at - before..at + after, visit);
            }
            at += after;
        } else {
            at += 1;
        }
    }
}

/// Whether a part of a name starts here, as at the `D` of `refreshDashboards` or the `P` of `HTMLParser`.
fn starts_part(bytes: &[u8], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|before| bytes[before]) else {
        return false;
    };
    let opens_word = || {
        bytes
            .get(at + 1..at + 3)
            .is_some_and(|next| next.iter().all(u8::is_ascii_lowercase))
    };
    bytes[at].is_ascii_uppercase()
        && (before.is_ascii_lowercase() || before.is_ascii_alphanumeric() && opens_word())
}

fn visit_parts(text: &str, name: Range<usize>, visit: &mut dyn FnMut(&str, Range<usize>)) {
    let mut start = name.start;
    for end in name.start + 1..=name.end {
        if end == name.end || starts_part(text.as_bytes(), end) {
            if end - start >= MIN_PART_BYTES {
                visit(&text[start..end].to_ascii_lowercase(), start..end);
            }
            start = end;
        }
    }
}

/// Emoji, arrows, and the signs of currencies and mathematics. Punctuation, box drawing and skin tones are not.
pub fn is_symbol(character: char) -> bool {
    let is_in_range = matches!(
        character,
        '¢'..='¥' | '§' | '©' | '®' | '°' | '±' | '¶' | '×' | '÷'
            | '\u{20A0}'..='\u{20CF}'
            | '\u{2100}'..='\u{24FF}'
            | '\u{25A0}'..='\u{2BFF}'
            | '\u{1F000}'..='\u{1F3FA}'
            | '\u{1F400}'..='\u{1FAFF}'
    );
    is_in_range && !character.is_alphanumeric()
}
