//! How much a source may hold, and the refusals that readers share. A reader's message starts with a verb, because
//! [`named`] puts the file's name before it.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;

/// Any one file. A phone must hold it in memory twice.
pub const FILE_BYTES: usize = 100_000_000;
/// Ten long novels. Text beyond this is data, and would cost a fortune to compile.
pub const TEXT_BYTES: usize = 20_000_000;
/// A separated table is profiled row by row, so it may be larger than other text.
pub const TABLE_BYTES: usize = 50_000_000;
/// What every provider takes, once it is encoded.
pub const IMAGE_BYTES: usize = 7_000_000;
/// An archive's files together, those of archives inside it included.
pub const EXPANDED_BYTES: usize = 300_000_000;
pub const ARCHIVE_FILES: usize = 20_000;
/// Archives and attachments inside each other.
pub const NESTING: usize = 3;
pub const PDF_PAGES: usize = 5_000;
/// Elements and runs of text in one HTML or XML file.
pub const MARKUP_NODES: usize = 2_000_000;

/// Filled cells on one sheet, of which a long one counts as several.
pub const SHEET_CELLS: usize = 2_000_000;

pub fn check_size(bytes: usize, limit: usize, what: Message) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    Err(too_large(message!(
        file_over_limit,
        "is over {megabytes} MB, the limit for {what}. Split it into smaller files.",
        megabytes = limit / 1_000_000,
        what
    )))
}

pub fn too_large(message: impl Into<Message>) -> Error {
    Error::new(ErrorCode::TooLarge, message)
}

pub fn unreadable(message: impl Into<Message>) -> Error {
    Error::new(ErrorCode::Unreadable, message)
}

pub fn damaged() -> Error {
    unreadable(message!(
        file_damaged,
        "is damaged or cut off. Download or export it again."
    ))
}

pub fn encrypted() -> Error {
    unreadable(message!(
        file_encrypted,
        "is encrypted. Save a copy without the password or copy protection, and compile that."
    ))
}

pub fn named(name: &str, error: Error) -> Error {
    match error.code {
        ErrorCode::Unreadable
        | ErrorCode::TooLarge
        | ErrorCode::NotASource
        | ErrorCode::EmptySource => Error::new(
            error.code,
            message!(about_file, "{name} {fault}", name, fault = error),
        ),
        _ => error,
    }
}
