//! Reads the vault's files as sources, with a cache and with the words of their pictures.

mod cache;
pub mod pictures;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use async_trait::async_trait;
use catena_formats::format::{self, Format};
use catena_formats::limits::named;
use catena_formats::pdf::PdfText;
use catena_formats::{Document, Services, Source, transcription};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::host::Host;
use crate::session::Session;

/// A smaller file, unless it is packed, is read again faster than it is fetched from the cache.
const CACHED_BYTES: usize = 100_000;

/// Reads a file into passages, or says why it cannot be a source. It has none only if its pictures await transcription.
pub async fn read(session: &Session, host: &dyn Host, path: &str, bytes: &[u8]) -> Result<Source> {
    let hash = xxh3_64(bytes);
    let mut document = extract(host, path, bytes, hash)
        .await
        .map_err(|error| named(path, error))?;
    let scans = pictures::fill(session, host, path, hash, &mut document).await?;
    let mut source = Source::new(path, document);
    let transcribed = scans.iter().filter(|scan| scan.is_transcribed);
    let notes: BTreeSet<String> = transcribed
        .filter_map(|scan| scan.transcription(&session.vault.borrow()))
        .collect();
    let sections = |path: &String| {
        transcription::sections(&session.vault.borrow().text(path).unwrap_or_default())
    };
    let transcriptions: String = notes
        .iter()
        .flat_map(|path| sections(path).into_values())
        .collect();
    source.file = stamp(bytes, &transcriptions);
    source.scans = scans;
    if Format::of(path) == Ok(Format::Markdown) {
        let text = catena_notes::charset::decode(bytes, None)?;
        source.is_private = catena_page::is_private(&FrontMatter::parse(&text).0);
    }
    if source.passages.is_empty() && source.scans.iter().all(|scan| scan.is_transcribed) {
        let step = match (
            source.notes.first(),
            source
                .scans
                .first()
                .and_then(|scan| scan.transcription(&session.vault.borrow())),
        ) {
            (Some(note), _) => note.into(),
            (None, Some(note)) => {
                message!(
                    found_blank,
                    "A model found it blank. If it is not, write its words in {note}.",
                    note
                )
            }
            (None, None) => message!(add_some_text, "Add some, or pick another note."),
        };
        return Err(Error::new(
            ErrorCode::EmptySource,
            message!(
                source_empty,
                "{path} has no text to compile. {step}",
                path,
                step
            ),
        ));
    }
    Ok(source)
}

/// A hash of a file and its transcriptions, a dash, and the file's size. Git may change line ends, so they do not count.
pub(crate) fn stamp(bytes: &[u8], transcriptions: &str) -> String {
    let mut hasher = Xxh3::new();
    bytes
        .split(|byte| *byte == b'\r')
        .for_each(|part| hasher.update(part));
    hasher.update(transcriptions.as_bytes());
    format!("{:012x}-{}", hasher.digest() >> 16, bytes.len())
}

/// Deletes what is cached of a file's text.
pub async fn forget_extracted(host: &dyn Host, path: &str) {
    cache::remove(host, path).await;
}

async fn extract(host: &dyn Host, path: &str, bytes: &[u8], hash: u64) -> Result<Document> {
    let is_slow = match Format::of_file(path, bytes)? {
        Format::Markdown | Format::Text | Format::Image => false,
        Format::Pdf | Format::Mail => true,
        format if format.is_zipped() => true,
        _ => bytes.len() > CACHED_BYTES,
    };
    if is_slow && let Some(document) = cache::get(host, path, hash).await {
        return Ok(document);
    }
    let document = catena_formats::read(&HostServices(host), path, bytes).await?;
    if is_slow {
        cache::put(host, path, hash, &document).await;
    }
    Ok(document)
}

/// The sources that one operation has read lately.
pub struct Sources<'a> {
    session: &'a Session,
    host: &'a dyn Host,
    recent: RefCell<HashMap<String, Rc<Source>>>,
    preset: RefCell<HashMap<String, Rc<str>>>,
}

impl<'a> Sources<'a> {
    const KEPT: usize = 64;

    pub fn new(session: &'a Session, host: &'a dyn Host) -> Self {
        Self {
            session,
            host,
            recent: RefCell::default(),
            preset: RefCell::default(),
        }
    }

    /// A source with at least one passage.
    pub async fn get(&self, path: &str) -> Result<Rc<Source>> {
        let source = self.get_untranscribed(path).await?;
        match transcription::missing(&source.scans).filter(|_| source.passages.is_empty()) {
            Some(what) => {
                let message = format!("{path} holds only {what}. {}", transcription::NEEDS_VISION);
                Err(Error::new(ErrorCode::Unreadable, message))
            }
            None => Ok(source),
        }
    }

    /// Makes the next `get` read the file, and its transcriptions, again.
    pub fn forget(&self, path: &str) {
        self.recent.borrow_mut().remove(path);
    }

    /// Has `text` stand for a file that is about to be written.
    pub fn preset(&self, path: &str, text: Rc<str>) {
        self.preset.borrow_mut().insert(path.into(), text);
    }

    /// Like `get`, but also a source that is all pictures.
    pub async fn get_untranscribed(&self, path: &str) -> Result<Rc<Source>> {
        if let Some(source) = self.recent.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let source = Rc::new(read(self.session, self.host, path, &self.bytes(path).await?).await?);
        let mut recent = self.recent.borrow_mut();
        if recent.len() == Self::KEPT {
            recent.clear();
        }
        recent.insert(path.into(), Rc::clone(&source));
        Ok(source)
    }

    /// What the file itself holds, without transcriptions.
    pub async fn document(&self, path: &str) -> Result<Document> {
        let bytes = self.bytes(path).await?;
        extract(self.host, path, &bytes, xxh3_64(&bytes)).await
    }

    async fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        // A film or a disk image is refused without being loaded.
        if let Some((_, size)) = self.session.vault.borrow().stat(path) {
            let fits = Format::of(path).and_then(|format| match format::extension(path) {
                Some(_) => format.check_size(size as usize),
                None => Format::Zip.check_size(size as usize),
            });
            fits.map_err(|error| named(path, error))?;
        }
        let preset = self
            .preset
            .borrow()
            .get(path)
            .map(|text| text.as_bytes().to_vec());
        let bytes = if preset.is_some() {
            preset
        } else {
            self.host.read_one(path).await?
        };
        bytes.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                message!(
                    no_such_file,
                    "There is no {path} in the vault. Check the path.",
                    path
                ),
            )
        })
    }
}

/// The part of a host that the readers may use.
pub struct HostServices<'a>(pub &'a dyn Host);

#[async_trait(?Send)]
impl Services for HostServices<'_> {
    async fn pdf_text(&self, bytes: &[u8], max_pages: usize) -> Result<PdfText> {
        self.0.pdf_text(bytes, max_pages).await
    }

    async fn checkpoint(&self) -> Result<()> {
        self.0.checkpoint().await
    }
}
