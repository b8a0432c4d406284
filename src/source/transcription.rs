//! A picture's words come from its transcription: a note that a compile had a model write, and that a person may
//! correct. It is found by the hash of the picture's file, so a rename keeps it. Nothing here calls a model.

use std::collections::BTreeMap;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::document::{Block, Document, Picture, Place};
use super::format::{Format, extension};
use super::sentences::has_word;
use super::{image, markdown};
use crate::error::Result;
use crate::host::Host;
use crate::order;
use crate::session::Session;
use crate::vault::file_name;
use crate::wiki::layout::Layout;
use crate::wording::{count, first_of};

/// An image file, or a page of a PDF.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    pub file: String,
    /// Of the file's bytes.
    pub hash: u64,
    pub page: Option<u32>,
    pub is_transcribed: bool,
}

impl Scan {
    /// The heading that its text stands under.
    pub fn heading(&self) -> String {
        self.page
            .map_or_else(|| "## Image".into(), |page| format!("## Page {page}"))
    }

    pub fn transcription_name(&self) -> String {
        format!("Transcription {:012x}.md", self.hash >> 16)
    }

    /// The path of its file's transcription, wherever a person has moved that.
    pub fn transcription(&self, session: &Session) -> Option<String> {
        session
            .vault
            .borrow()
            .named(&self.transcription_name())
            .first()
            .map(|path| (*path).into())
    }
}

pub fn folder(layout: &Layout) -> String {
    format!("{}/transcriptions", layout.sources)
}

pub fn is_transcription(path: &str) -> bool {
    let hash = file_name(path)
        .strip_prefix("Transcription ")
        .and_then(|rest| rest.strip_suffix(".md"));
    hash.is_some_and(|hash| hash.len() == 12 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// A transcription's text under each of its headings.
pub fn sections(text: &str) -> BTreeMap<String, String> {
    let mut sections: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        if line.trim_end() == "## Image"
            || line
                .strip_prefix("## Page ")
                .is_some_and(|page| page.trim().parse::<u32>().is_ok())
        {
            sections.push((line.trim_end().into(), String::new()));
        } else if let Some((_, body)) = sections.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    sections.into_iter().collect()
}

/// Puts the words of the document's pictures among its blocks, and lists the pictures.
pub async fn fill(
    session: &Session,
    host: &dyn Host,
    path: &str,
    hash: u64,
    document: &mut Document,
) -> Result<Vec<Scan>> {
    let mut scans: Vec<Scan> = Vec::new();
    let mut stored: Option<(u64, BTreeMap<String, String>)> = None;
    let (mut inserted, mut remote) = (0, 0);
    for picture in std::mem::take(&mut document.pictures) {
        let own = Scan {
            file: path.into(),
            hash,
            page: picture.page(),
            is_transcribed: false,
        };
        let (mut scan, place, at) = match picture {
            Picture::Whole => (own, Place::default(), 0),
            Picture::Page(page) => (own, Place::page(page), document.blocks.len()),
            Picture::Embed { target, .. } if target.contains("://") => {
                remote += 1;
                continue;
            }
            Picture::Embed {
                target,
                place,
                after,
            } => match embedded(session, host, path, &target).await? {
                Ok(scan) if scans.iter().any(|seen| seen.hash == scan.hash) => continue,
                Ok(scan) => {
                    let label = Some(file_name(&scan.file).into());
                    (
                        scan,
                        Place {
                            label,
                            ..(*place).clone()
                        },
                        after + inserted,
                    )
                }
                Err(note) => {
                    document.notes.extend(note);
                    continue;
                }
            },
        };
        if stored.as_ref().is_none_or(|(hash, _)| *hash != scan.hash) {
            let path = scan.transcription(session).unwrap_or_default();
            stored = Some((
                scan.hash,
                sections(&session.vault.borrow().text(&path).unwrap_or_default()),
            ));
        }
        if let Some(text) = stored
            .as_ref()
            .and_then(|(_, sections)| sections.get(&scan.heading()))
        {
            let label = place.label.as_ref().map_or_else(
                || "transcription".into(),
                |label| format!("{label}, transcription"),
            );
            let blocks = markdown::read(&format!("\n{text}")).blocks;
            inserted += blocks.len();
            let placed = blocks.into_iter().map(|block| {
                let headings = [place.headings.as_str(), &block.place.headings].join(" > ");
                let headings = headings.trim_matches([' ', '>']).into();
                Block {
                    place: Rc::new(Place {
                        anchor: place.anchor.clone(),
                        label: Some(label.clone()),
                        headings,
                    }),
                    ..block
                }
            });
            document.blocks.splice(at..at, placed);
            scan.is_transcribed = true;
        }
        scans.push(scan);
    }
    if scans.iter().any(|scan| scan.page.is_some()) {
        order::rising(&mut document.blocks, |block| {
            block.place.page_number().unwrap_or(0) as usize
        });
    }
    if remote > 0 {
        document.notes.push(format!(
            "Not read: {} on the web. Only pictures in the vault are transcribed.",
            count(remote, "picture")
        ));
    }
    document
        .notes
        .extend(missing(&scans).map(|what| format!("Not read: {what}. {NEEDS_VISION}")));
    Ok(scans)
}

pub const NEEDS_VISION: &str = "Compile it with a model that reads images to have it transcribed.";

/// Names the pictures that have no transcription.
pub fn missing(scans: &[Scan]) -> Option<String> {
    let missing: Vec<&Scan> = scans.iter().filter(|scan| !scan.is_transcribed).collect();
    let name = |scan: &&Scan| {
        scan.page
            .map_or_else(|| file_name(&scan.file).into(), |page| page.to_string())
    };
    let names: Vec<String> = missing.iter().map(name).collect();
    let what = if missing.first()?.page.is_some() {
        format!("{} without text", count(missing.len(), "page"))
    } else {
        count(missing.len(), "picture")
    };
    Some(format!("{what} ({})", first_of(&names, 8)))
}

/// The image that a note embeds, or else what to say of it. Nothing is said of an embed that is no image.
async fn embedded(
    session: &Session,
    host: &dyn Host,
    note: &str,
    target: &str,
) -> Result<std::result::Result<Scan, Option<String>>> {
    let is_image = extension(target)
        .is_some_and(|end| has_word("png jpg jpeg gif webp heic avif tif tiff bmp svg", &end));
    if !is_image {
        return Ok(Err(None));
    }
    let fault = |reason: &str| {
        Ok(Err(Some(format!(
            "Not read: {} {reason}",
            file_name(target)
        ))))
    };
    let decoded = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
    let file = [target, &decoded].iter().find_map(|target| {
        session
            .vault
            .borrow()
            .resolve(target, note)
            .map(String::from)
    });
    let Some(file) = file else {
        return fault("is not in the vault.");
    };
    let size = session
        .vault
        .borrow()
        .stat(&file)
        .map_or(0, |(_, size)| size as usize);
    if let Err(error) = Format::of(&file).and_then(|format| format.check_size(size)) {
        return fault(&error.message);
    }
    let bytes = host.read_one(&file).await?.unwrap_or_default();
    match image::check(&bytes) {
        Ok(()) => Ok(Ok(Scan {
            file,
            hash: xxh3_64(&bytes),
            page: None,
            is_transcribed: false,
        })),
        Err(error) => fault(&error.message),
    }
}
