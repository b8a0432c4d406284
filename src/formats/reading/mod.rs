//! Hands a file to its format's reader, and in turn the files inside it.

pub mod bundle;
pub mod mail;

use std::pin::Pin;

use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;

use crate::document::{Document, Picture};
use crate::format::Format;
use crate::limits::{self, NESTING, TEXT_BYTES, check_size};
use crate::services::Services;
use crate::zip::{Allowance, Archive};
use crate::{
    chat, data, docx, epub, html, image, markdown, notebook, pdf, plain, sheets, slides, subtitles,
};

/// Reads a file of any format. An error's message starts with its verb; see [`limits::named`].
pub async fn read(services: &dyn Services, path: &str, bytes: &[u8]) -> Result<Document> {
    let reading = Reading {
        services,
        allowance: &Allowance::default(),
        depth: 0,
    };
    reading.extract(path, bytes).await
}

/// The reading of one source, with the files inside it.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub services: &'a dyn Services,
    pub allowance: &'a Allowance,
    pub depth: usize,
}

impl<'a> Reading<'a> {
    pub fn extract(
        self,
        path: &'a str,
        bytes: &'a [u8],
    ) -> Pin<Box<dyn Future<Output = Result<Document>> + 'a>> {
        Box::pin(async move {
            let format = Format::of_file(path, bytes)?;
            format.check_size(bytes.len())?;
            format.check_label(bytes)?;
            if self.depth > NESTING {
                return Err(limits::too_large(message!(
                    nested_too_deep,
                    "lies over {most} archives or attachments deep. Unpack it.",
                    most = NESTING
                )));
            }
            let document = match format {
                Format::Markdown => note(bytes, markdown::read)?,
                Format::Text => note(bytes, plain::read)?,
                Format::Rst => note(bytes, plain::rst::read)?,
                Format::Org => note(bytes, plain::org::read)?,
                Format::AsciiDoc => note(bytes, plain::asciidoc::read)?,
                Format::Notebook => notebook::read(&charset::decode(bytes, None)?)?,
                Format::Html => html::read(&charset::decode(
                    bytes,
                    charset::declared_in(bytes).as_deref(),
                )?)?,
                Format::Subtitles => subtitles::read(&charset::decode(bytes, None)?)?,
                Format::Csv => data::csv::read(&charset::decode(bytes, None)?)?,
                Format::Json => {
                    let json = data::json::value(&charset::decode(bytes, None)?)?;
                    chat::read(&json).unwrap_or_else(|| data::json::read(&json))
                }
                Format::Mail => mail::read(self, bytes).await?,
                Format::Pdf => {
                    pdf::check_whole(bytes)?;
                    pdf::read(
                        self.services.pdf_text(bytes, limits::PDF_PAGES).await?,
                        bytes,
                    )?
                }
                Format::Docx => docx::read(&Archive::open(bytes, self.allowance)?)?,
                Format::Slides => slides::read(&Archive::open(bytes, self.allowance)?)?,
                Format::Xlsx => sheets::xlsx::read(&Archive::open(bytes, self.allowance)?, bytes)?,
                Format::Ods => sheets::ods::read(&Archive::open(bytes, self.allowance)?)?,
                Format::Epub => epub::read(&Archive::open(bytes, self.allowance)?)?,
                Format::Zip => bundle::read(self, &Archive::open(bytes, self.allowance)?).await?,
                Format::Image => {
                    image::check(bytes)?;
                    Document {
                        pictures: vec![Picture::Whole],
                        ..Document::default()
                    }
                }
            };
            check_size(
                document.blocks.iter().map(|block| block.text.len()).sum(),
                TEXT_BYTES,
                message!(limit_for_source_text, "a source's text"),
            )?;
            Ok(document)
        })
    }

    /// Reads an attachment or an archive's member into `document`. One that cannot be read leaves a note there.
    pub async fn include(
        self,
        document: &mut Document,
        label: &str,
        name: &str,
        bytes: &[u8],
    ) -> Result<()> {
        let is_about_file = |error: &Error| {
            matches!(
                error.code,
                ErrorCode::Unreadable | ErrorCode::TooLarge | ErrorCode::NotASource
            )
        };
        let inner = Reading {
            depth: self.depth + 1,
            ..self
        };
        match inner.extract(name, bytes).await {
            Ok(read) => {
                if read
                    .pictures
                    .iter()
                    .any(|picture| !matches!(picture, Picture::Embed { .. }))
                {
                    let step = "Save it as a file of its own to have it transcribed.";
                    document.notes.push(format!(
                        "Not read: {label} is a picture, or has pages that only a picture shows in full. {step}"
                    ));
                }
                document.absorb(label, read);
            }
            Err(error)
                if is_about_file(&error) && !self.allowance.is_spent() && !label.is_empty() =>
            {
                document
                    .notes
                    .push(format!("Not read: {label} {}", error.message));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn note(bytes: &[u8], read: fn(&str) -> Document) -> Result<Document> {
    let text = charset::decode(bytes, None)?;
    if crate::code::is_code(&text) {
        return Ok(crate::code::read(&text));
    }
    if catena_notes::generated::is_compiled(&text) || catena_notes::generated::is_generated(&text) {
        let message = message!(
            copy_of_page,
            "is a copy of a wiki page, which is never a source. Compile what it cites instead."
        );
        return Err(Error::new(ErrorCode::NotASource, message));
    }
    Ok(read(&text))
}
