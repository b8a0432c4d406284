//! Bytes to text, for files that may be in any of the world's older encodings.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{Error, ErrorCode, Result};
use crate::markdown::{self, NotText};

const SAMPLE: usize = 200_000;

/// NFC text with `\n` line ends. `declared` is the encoding that the file or its server names; since that is often
/// left over from before the file was last saved, valid UTF-8 wins over it.
pub fn decode(bytes: &[u8], declared: Option<&str>) -> Result<String> {
    let text = as_written(bytes, declared).map_err(|_| {
        Error::new(
            ErrorCode::Unreadable,
            "holds binary data, not text. Save it as UTF-8 text, or give it its real extension.",
        )
    })?;
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    Ok(if is_nfc(&text) {
        text
    } else {
        text.nfc().collect()
    })
}

/// Without a byte order mark, and otherwise unchanged: what an edit to a note starts from.
pub fn as_written<'a>(
    bytes: &'a [u8],
    declared: Option<&str>,
) -> std::result::Result<Cow<'a, str>, NotText> {
    match older_encoding(bytes, declared) {
        Some(encoding) => Ok(encoding.decode_without_bom_handling(bytes).0),
        None => markdown::decode(bytes),
    }
}

/// `None` where `markdown::decode` does the job: Unicode, or Western European text.
fn older_encoding(bytes: &[u8], declared: Option<&str>) -> Option<&'static Encoding> {
    let declared = declared.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    if declared == Some(encoding_rs::ISO_2022_JP) && bytes.is_ascii() {
        return declared;
    }
    let first_fault = std::str::from_utf8(bytes).err()?.valid_up_to();
    let head = &bytes[..bytes.len().min(4096)];
    if Encoding::for_bom(bytes).is_some() || head.iter().any(|byte| *byte < 9) {
        return None;
    }
    if let Some(encoding) =
        declared.filter(|encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(encoding))
    {
        return Some(encoding);
    }
    let sample = &bytes[first_fault.saturating_sub(100)..bytes.len().min(first_fault + SAMPLE)];
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        (
            good + chunk.valid().chars().filter(|c| !c.is_ascii()).count(),
            bad + usize::from(!chunk.invalid().is_empty()),
        )
    });
    // A stray sign or two is too little to guess from, and a UTF-8 file with a pasted line is still UTF-8.
    if good >= bad || bad < 4 {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    Some(detector.guess(None, Utf8Detection::Deny)).filter(|encoding| *encoding != WINDOWS_1252)
}

/// The encoding that HTML or XML names near its start, or a `Content-Type` header does.
pub fn declared_in(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    let (_, rest) = head
        .split_once("charset=")
        .or_else(|| head.split_once("encoding="))?;
    let mut words = rest
        .trim_start_matches(['"', '\'', ' '])
        .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    words.next().map(String::from)
}
