//! What format a file has. Its extension decides, and a file whose content is something else is refused as such.

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::sentences::has_word;

use crate::limits::{
    self, FILE_BYTES, TABLE_BYTES, TEXT_BYTES, check_size, damaged, encrypted, unreadable,
};
use crate::{image, mbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Text,
    Rst,
    Org,
    AsciiDoc,
    Notebook,
    Html,
    Subtitles,
    Csv,
    Json,
    Mail,
    Pdf,
    Docx,
    Slides,
    Xlsx,
    Ods,
    Epub,
    Zip,
    Image,
}

const EXTENSIONS: [(Format, &str); 19] = [
    (Format::Markdown, "md markdown mdx"),
    (Format::Text, "txt text"),
    (Format::Rst, "rst"),
    (Format::Org, "org"),
    (Format::AsciiDoc, "adoc asciidoc"),
    (Format::Notebook, "ipynb"),
    (Format::Html, "html htm xhtml"),
    (Format::Subtitles, "vtt srt"),
    (Format::Csv, "csv tsv tab psv"),
    (Format::Json, "json jsonl ndjson"),
    (Format::Mail, "eml mbox mbx"),
    (Format::Pdf, "pdf"),
    (Format::Docx, "docx docm dotx"),
    (Format::Slides, "pptx pptm ppsx"),
    (Format::Xlsx, "xlsx xlsm"),
    (Format::Ods, "ods"),
    (Format::Epub, "epub"),
    (Format::Zip, "zip"),
    (Format::Image, "png jpg jpeg gif webp"),
];

/// What to do with a kind of file that cannot be read.
fn advice(extension: &str) -> Message {
    let is = |extensions| has_word(extensions, extension);
    if is("doc odt rtf pages") {
        message!(save_as_document, "Save it as .docx or PDF.")
    } else if is("xls xlsb numbers") {
        message!(save_as_sheet, "Save it as .xlsx.")
    } else if is("ppt odp key") {
        message!(save_as_slides, "Save it as .pptx or PDF.")
    } else if is("heic heif avif tif tiff bmp svg") {
        message!(save_as_picture, "Save it as PNG or JPEG.")
    } else if is("mp3 m4a wav ogg flac mp4 mov mkv webm") {
        message!(add_transcript, "Add its subtitles or transcript instead.")
    } else if is("rs ts tsx js jsx py go") {
        message!(
            use_code_command,
            "To compile code, give its folder to the code command."
        )
    } else {
        message!(save_as_text, "Save it as Markdown, text or PDF.")
    }
}

pub fn extension(path: &str) -> Option<String> {
    let (_, end) = catena_notes::vault::file_name(path).rsplit_once('.')?;
    // "Minutes 3. March" has none.
    Some(end.to_lowercase()).filter(|end| !end.contains(' '))
}

impl Format {
    pub fn of(path: &str) -> Result<Self> {
        let Some(extension) = extension(path) else {
            return Ok(Self::Text);
        };
        let known = EXTENSIONS
            .iter()
            .find(|(_, extensions)| has_word(extensions, &extension));
        known.map(|(format, _)| *format).ok_or_else(|| {
            let advice = advice(&extension);
            unreadable(message!(
                file_kind_unreadable,
                "is a .{extension} file, which cannot be read. {advice}",
                extension,
                advice
            ))
        })
    }

    /// The content decides for a file without an extension, and for a mailbox saved as text.
    pub fn of_file(path: &str, bytes: &[u8]) -> Result<Self> {
        let named = Self::of(path)?;
        Ok(
            match (named == Self::Text).then(|| Self::sniff(bytes)).flatten() {
                Some((found, _)) if found == Self::Mail || extension(path).is_none() => found,
                // Apple Mail's export.
                None if catena_notes::vault::file_name(path) == "mbox" => Self::Mail,
                _ => named,
            },
        )
    }

    /// The format that a file's first bytes prove, and the extension for it.
    pub fn sniff(bytes: &[u8]) -> Option<(Self, &'static str)> {
        let head = &bytes[..bytes.len().min(1024)];

        let start = head
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(head)
            .trim_ascii_start()
            .to_ascii_lowercase();
        match head {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::of_archive(bytes, head)),
            _ if start.starts_with(b"%pdf-") => Some((Self::Pdf, "pdf")),
            _ if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") => {
                Some((Self::Html, "html"))
            }
            _ if mbox::starts_message(head.trim_ascii_start()) => Some((Self::Mail, "mbox")),
            _ => image::extension(bytes).map(|extension| (Self::Image, extension)),
        }
    }

    /// What a zip archive is, by the names in its directory. An embedded file's own names stand elsewhere.
    fn of_archive(bytes: &[u8], head: &[u8]) -> (Self, &'static str) {
        let starts_with = |kind: &[u8]| memchr::memmem::find(head, kind).is_some();
        let names = crate::zip::names(bytes);
        let has = |name: &str| names.iter().any(|own| own == name.as_bytes());
        if starts_with(b"application/epub+zip") {
            (Self::Epub, "epub")
        } else if starts_with(b"application/vnd.oasis.opendocument.spreadsheet") {
            (Self::Ods, "ods")
        } else if !has("[Content_Types].xml") {
            (Self::Zip, "zip")
        } else if has("ppt/presentation.xml") {
            (Self::Slides, "pptx")
        } else if has("xl/workbook.xml") {
            (Self::Xlsx, "xlsx")
        } else if has("word/document.xml") {
            (Self::Docx, "docx")
        } else {
            (Self::Zip, "zip")
        }
    }

    /// Whether its files are zip archives.
    pub fn is_zipped(self) -> bool {
        matches!(
            self,
            Self::Docx | Self::Slides | Self::Xlsx | Self::Ods | Self::Epub | Self::Zip
        )
    }

    /// Checks a file's size, which is known before it is read.
    pub fn check_size(self, bytes: usize) -> Result<()> {
        match self {
            Self::Image if bytes <= limits::IMAGE_BYTES => Ok(()),
            Self::Image => Err(limits::too_large(message!(
                image_too_large,
                "is over 7 MB, the limit for an image. Save a smaller copy."
            ))),
            Self::Csv => check_size(bytes, TABLE_BYTES, message!(limit_for_table, "a table")),
            _ if self.is_zipped() || matches!(self, Self::Mail | Self::Pdf | Self::Notebook) => {
                check_size(bytes, FILE_BYTES, message!(limit_for_file, "a file"))
            }
            _ => check_size(bytes, TEXT_BYTES, message!(limit_for_text, "text")),
        }
    }

    pub(super) fn check_label(self, bytes: &[u8]) -> Result<()> {
        match Self::sniff(bytes) {
            Some((found, _)) if found == self => Ok(()),
            // Their own readers look closer. A note may be written in HTML.
            Some((found, _))
                if self.is_zipped()
                    && (found == Self::Zip || (self == Self::Zip && found.is_zipped())) =>
            {
                Ok(())
            }
            Some((Self::Html | Self::Mail, _)) if self == Self::Markdown => Ok(()),
            Some((_, real)) => Err(unreadable(message!(
                file_mislabelled,
                "is mislabelled: it is really a .{real} file. Rename it, or download it again.",
                real
            ))),
            // Office wraps an encrypted file in the container of its older formats.
            None if bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
                let mark: Vec<u8> = "EncryptedPackage"
                    .bytes()
                    .flat_map(|byte| [byte, 0])
                    .collect();
                let older = || {
                    unreadable(message!(
                        file_older_office,
                        "is mislabelled: it is in an older Office format. Save it as .docx, .xlsx, .pptx or PDF."
                    ))
                };
                Err(if memchr::memmem::find(bytes, &mark).is_some() {
                    encrypted()
                } else {
                    older()
                })
            }
            // PDF readers allow junk before the header.
            None if self == Self::Pdf
                && memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-").is_some() =>
            {
                Ok(())
            }
            None if self.is_zipped() || matches!(self, Self::Pdf | Self::Image) => {
                Err(match bytes.len() {
                    0..8 => damaged(),
                    _ => unreadable(message!(
                        file_not_as_named,
                        "is mislabelled or damaged: it is not what its extension says. Give it its real extension."
                    )),
                })
            }
            None => Ok(()),
        }
    }
}
