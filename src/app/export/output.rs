//! Hands an export's files to the host as they are made, so that the core never holds more than a piece of one.

use catena_notes::error::Result;
use catena_store::host::Host;

use super::Export;

const PIECE_BYTES: usize = 256 << 10;

pub struct Output<'a> {
    host: &'a dyn Host,
    paths: Vec<String>,
    /// The end of the last file, which the host does not have yet.
    piece: String,
}

impl<'a> Output<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            paths: Vec::new(),
            piece: String::new(),
        }
    }

    /// Ends the last file, and begins another with this text.
    pub fn file(&mut self, path: &str, text: &str) -> Result<()> {
        self.flush()?;
        self.paths.push(path.into());
        self.append(text)
    }

    pub fn append(&mut self, text: &str) -> Result<()> {
        if self.piece.len() >= PIECE_BYTES {
            self.flush()?;
        }
        self.piece += text;
        Ok(())
    }

    /// The export's report, with the paths of its files.
    pub fn finish(mut self, export: Export) -> Result<Export> {
        self.flush()?;
        Ok(Export {
            files: self.paths,
            ..export
        })
    }

    fn flush(&mut self) -> Result<()> {
        let piece = std::mem::take(&mut self.piece);
        self.paths
            .last()
            .map_or(Ok(()), |path| self.host.export_piece(path, &piece))
    }
}
