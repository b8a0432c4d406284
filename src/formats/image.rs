//! Picture files. They are never decoded: a model is sent the bytes as they are.

use catena_notes::error::Result;

use crate::limits::damaged;

/// Of pictures, whether or not a model takes them.
pub(crate) const EXTENSIONS: &str = "png jpg jpeg gif webp heic avif tif tiff bmp svg";

pub fn extension(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("jpg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("gif"),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Some("webp"),
        _ => None,
    }
}

pub fn media_type(bytes: &[u8]) -> Option<String> {
    extension(bytes).map(|extension| format!("image/{}", extension.replace("jpg", "jpeg")))
}

/// Fails for a file without its format's ending.
pub fn check(bytes: &[u8]) -> Result<()> {
    let last = |mark: &[u8]| memchr::memmem::rfind(bytes, mark);
    let is_whole = match extension(bytes) {
        Some("png") => last(b"IEND").is_some(),
        // A thumbnail near the start has an ending of its own, and phones append a video after the real one.
        Some("jpg") => last(b"\xff\xd9") > last(b"\xff\xda") || last(b"ftyp").is_some(),
        Some("gif") => bytes.ends_with(b";"),
        Some(_) => {
            u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]) as usize <= bytes.len() - 8
        }
        None => false,
    };
    if is_whole { Ok(()) } else { Err(damaged()) }
}
