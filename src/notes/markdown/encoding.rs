//! Turns a file's bytes into text, however an editor saved it.

use std::borrow::Cow;

/// How much of a file decides what it is.
const SAMPLE: usize = 4096;

/// What Windows-1252 puts at 0x80 to 0x9F, where Latin-1 has control characters.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Why bytes are not text.
#[derive(Debug)]
pub struct NotText {
    pub message: String,
}

/// Reads UTF-8, UTF-16 or Windows-1252, without the byte order mark. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => eight_bit(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        _ => match utf16_order(bytes) {
            Some(order) => utf16(bytes, order).into(),
            None => eight_bit(bytes),
        },
    };
    if is_binary(&text) {
        let message = "The file holds binary data, not text. Save it as UTF-8 text, or give it its real extension.";
        return Err(NotText {
            message: message.into(),
        });
    }
    Ok(text)
}

/// Nearly every note is UTF-8 with no mark and no control characters, and keeps its buffer. The rest come back.
#[inline(never)]
pub fn plain_utf8(bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    // Without an early end, this compiles to SIMD.
    let has_control = bytes[..bytes.len().min(SAMPLE)]
        .iter()
        .fold(false, |found, byte| found | is_control(*byte));
    if has_control || bytes.starts_with("\u{FEFF}".as_bytes()) {
        return Err(bytes);
    }
    String::from_utf8(bytes).map_err(|error| error.into_bytes())
}

fn eight_bit(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    // A UTF-8 file with a pasted Latin-1 line, or one cut off in mid-character, keeps its good characters.
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk
            .valid()
            .chars()
            .filter(|character| !character.is_ascii())
            .count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    if good < bad {
        return bytes.iter().map(windows_1252).collect();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(windows_1252));
    }
    text.into()
}

fn windows_1252(&byte: &u8) -> char {
    WINDOWS_1252
        .get(usize::from(byte.wrapping_sub(0x80)))
        .copied()
        .unwrap_or(char::from(byte))
}

type ByteOrder = fn([u8; 2]) -> u16;

fn utf16(bytes: &[u8], order: ByteOrder) -> String {
    let units = bytes.chunks_exact(2).map(|pair| order([pair[0], pair[1]]));
    char::decode_utf16(units)
        .map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Without a mark, UTF-16 shows in its ASCII characters, whose zero bytes all fall on one side.
fn utf16_order(bytes: &[u8]) -> Option<ByteOrder> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    memchr::memchr(0, sample)?;
    let ascii = |order: ByteOrder| {
        sample
            .chunks_exact(2)
            .filter(|pair| matches!(order([pair[0], pair[1]]), 9 | 10 | 13 | 32..127))
            .count()
    };
    let (little, big) = (ascii(u16::from_le_bytes), ascii(u16::from_be_bytes));
    let (most, fewest) = (little.max(big), little.min(big));
    let order: ByteOrder = if little > big {
        u16::from_le_bytes
    } else {
        u16::from_be_bytes
    };
    // Chinese has little ASCII, but neither does it pass for UTF-8, as a text with a stray zero byte does.
    let is_utf8 =
        std::str::from_utf8(sample).map_or_else(|error| error.error_len().is_none(), |_| true);
    let plausible = most * 16 >= sample.len()
        || !is_utf8 && bytes.len().is_multiple_of(2) && is_clean(sample, order);
    (most > fewest * 2 && plausible).then_some(order)
}

fn is_clean(sample: &[u8], order: ByteOrder) -> bool {
    let text = utf16(sample, order);
    let is_odd = |character: char| {
        matches!(
            character,
            '\u{E000}'..='\u{F8FF}' | char::REPLACEMENT_CHARACTER
        )
    };
    !text
        .trim_end_matches(char::REPLACEMENT_CHARACTER)
        .contains(is_odd)
}

/// Text copied from a PDF or a terminal has a few control characters; compressed data has one in ten.
fn is_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let controls = sample.iter().filter(|byte| is_control(**byte)).count();
    controls > 1 && controls * 25 > sample.len()
}

/// Other than white space and the escape.
fn is_control(byte: u8) -> bool {
    (byte < 32) & (byte.wrapping_sub(9) > 4) & (byte != 27)
}
