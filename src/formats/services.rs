//! The little that the readers need from outside.

use async_trait::async_trait;
use catena_notes::error::Result;

use crate::pdf::PdfText;

/// What the readers need from the program that runs them.
#[async_trait(?Send)]
pub trait Services {
    /// The runs of text that PDF.js finds.
    async fn pdf_text(&self, bytes: &[u8], max_pages: usize) -> Result<PdfText>;
    /// Fails once the operation is cancelled. Readers call it between the files of an archive.
    async fn checkpoint(&self) -> Result<()>;
}
