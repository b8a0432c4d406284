//! Sources, as located passages. A format's reader gives a [`Document`]; everything after that is the same for all.
//! Nothing here writes: a source is never modified.

mod document;
mod markdown;
mod passage;
pub mod sentences;
mod text;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

pub use document::{Block, BlockKind, Document, Meta, Place};
pub use passage::{Passage, PassageId, Source, fold, short_hash};

use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;

/// Ten long novels. A text file beyond this is data, and would cost a fortune to compile.
const MAX_TEXT_BYTES: usize = 20_000_000;

/// Reads a file into passages, or says why it cannot be a source.
pub async fn read(_host: &dyn Host, path: &str, bytes: &[u8]) -> Result<Source> {
    let extension = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, end)| end.to_lowercase());
    let document = match extension.as_deref() {
        Some("md" | "markdown") => markdown::read(&decode(path, bytes)?),
        Some("txt" | "text") | None => text::read(&decode(path, bytes)?),
        Some(other) => {
            let message = format!("{path} is a .{other} file, which cannot be read. Save it as Markdown or text.");
            return Err(Error::new(ErrorCode::Unreadable, message));
        }
    };
    let source = Source::new(path, document);
    if source.passages.is_empty() {
        let message = format!("{path} has no text to compile. Add some, or pick another note.");
        return Err(Error::new(ErrorCode::EmptySource, message));
    }
    Ok(source)
}

fn decode(path: &str, bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_TEXT_BYTES {
        let message = format!("{path} is over {} MB of text. Split it into smaller files.", MAX_TEXT_BYTES / 1_000_000);
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    let text = crate::markdown::decode(bytes).map_err(|error| Error::new(error.code, format!("{path}: {error}")))?;
    if crate::wiki::page::is_compiled(&text) || crate::graph::is_generated(&text) {
        let message =
            format!("{path} is a copy of a wiki page, which is never a source. Compile what it cites instead.");
        return Err(Error::new(ErrorCode::NotASource, message));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
}

/// The sources that one operation has read lately.
pub struct Sources<'a> {
    host: &'a dyn Host,
    recent: RefCell<HashMap<String, Rc<Source>>>,
}

impl<'a> Sources<'a> {
    const KEPT: usize = 64;

    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, recent: RefCell::default() }
    }

    pub async fn get(&self, path: &str) -> Result<Rc<Source>> {
        if let Some(source) = self.recent.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let bytes = self.host.read(&[path.into()]).await?.pop().flatten();
        let missing = || Error::new(ErrorCode::NotFound, format!("There is no {path} in the vault. Check the path."));
        let source = Rc::new(read(self.host, path, &bytes.ok_or_else(missing)?).await?);
        let mut recent = self.recent.borrow_mut();
        if recent.len() == Self::KEPT {
            recent.clear();
        }
        recent.insert(path.into(), Rc::clone(&source));
        Ok(source)
    }
}

#[cfg(test)]
mod tests;
