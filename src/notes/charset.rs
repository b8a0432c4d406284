//! The one place where bytes become text. chardetng tells the encoding, and encoding_rs decodes it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{Error, ErrorCode, Result};
use crate::message;

/// How much of a file decides whether it is text.
const SAMPLE: usize = 4096;

/// NFC text with `\n` line ends. An error's message starts with its verb.
///
/// `declared` is the encoding that the file or its server names. Since that is often left over from before the file
/// was last saved, a byte order mark and valid UTF-8 win over it.
pub fn decode(bytes: &[u8], declared: Option<&str>) -> Result<String> {
    let text = as_written(bytes, declared)?;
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
pub fn as_written<'a>(bytes: &'a [u8], declared: Option<&str>) -> Result<Cow<'a, str>> {
    let declared = declared.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let encoding = match declared {
        // It is all ASCII, and so valid UTF-8 too.
        Some(encoding) if encoding == ISO_2022_JP && bytes.is_ascii() => encoding,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        Some(encoding) if encoding.output_encoding() != UTF_8 => encoding,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, false);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    let (text, ..) = encoding.decode(bytes);
    if is_binary(text.as_bytes()) {
        return Err(Error::new(
            ErrorCode::Unreadable,
            message!(
                file_binary,
                "holds binary data, not text. Save it as UTF-8 text, or give it its real extension."
            ),
        ));
    }
    Ok(text)
}

/// As [`as_written`], but UTF-8, which nearly every note is, keeps its buffer.
pub fn into_text(bytes: Vec<u8>) -> Result<String> {
    if Encoding::for_bom(&bytes).is_some() || is_binary(&bytes) {
        return Ok(as_written(&bytes, None)?.into_owned());
    }
    String::from_utf8(bytes).or_else(|error| Ok(as_written(error.as_bytes(), None)?.into_owned()))
}

/// Text copied from a PDF or a terminal has a few control characters; compressed data has one in ten.
fn is_binary(text: &[u8]) -> bool {
    let sample = &text[..text.len().min(SAMPLE)];
    // Other than white space and the escape. Without a branch, this compiles to SIMD.
    let is_control = |byte: u8| (byte < 32) & (byte.wrapping_sub(9) > 4) & (byte != 27);
    let controls: u16 = sample.iter().map(|byte| u16::from(is_control(*byte))).sum();
    controls > 1 && usize::from(controls) * 25 > sample.len()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_text_however_it_was_saved() {
        let text = "Café “x” 😀\r\n";
        let marked = format!("\u{feff}{text}");
        let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [
            text.into(),
            marked.clone().into_bytes(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(into_text(bytes).unwrap(), text);
        }
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1252, "The café is “open”."),
            (encoding_rs::WINDOWS_1251, "Привет, как дела?"),
            (encoding_rs::SHIFT_JIS, "この橋はとても長いです。"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0, None).unwrap(), text);
            assert_eq!(
                decode(text.as_bytes(), Some(encoding.name())).unwrap(),
                text
            );
        }
        assert_eq!(decode(b"\xb3", Some("iso-8859-2")).unwrap(), "ł");
        assert_eq!(
            decode(b"A sentence with one stray \0 byte", None)
                .unwrap()
                .len(),
            32
        );
    }

    #[test]
    fn refuses_binary_data() {
        let mut random = fastrand::Rng::with_seed(1);
        let noise: Vec<u8> = (0..5000).map(|_| random.u8(..)).collect();
        for bytes in [
            &noise[..],
            b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01",
            &[0; 100],
        ] {
            assert!(
                into_text(bytes.into())
                    .unwrap_err()
                    .message
                    .contains("binary")
            );
        }
    }
}
