//! Finds a source's pictures in the vault, and puts their transcriptions among its text.

use std::collections::BTreeMap;
use std::rc::Rc;

use catena_formats::format::{Format, extension};
use catena_formats::transcription::{self, Scan, reconcile, sections};
use catena_formats::{Block, Document, Picture, Place, Verbatim, image, markdown};
use catena_notes::error::Result;
use catena_notes::order;
use catena_notes::sentences::has_word;
use catena_notes::vault::file_name;
use catena_notes::wording::count;
use catena_page::layout::Layout;
use xxhash_rust::xxh3::xxh3_64;

use crate::host::Host;
use crate::session::Session;

/// The folder, beside a saved note, that holds its pictures.
pub const PICTURES: &str = "assets";

/// Whether `add` saved this picture for a note. It is never a source of its own, even once that note is gone.
pub fn is_saved_picture(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    path.rsplit('/').nth(1) == Some(PICTURES)
        && stem.len() == 16
        && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Where transcriptions are written.
pub fn transcription_folder(layout: &Layout) -> String {
    format!("{}/transcriptions", layout.sources)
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
        let excerpt = match &picture {
            Picture::Embed { excerpt, .. } => Some(Rc::clone(excerpt)),
            Picture::Whole => Some(Rc::new(Verbatim::Picture {
                target: path.into(),
                caption: String::new(),
            })),
            Picture::Page(..) => None,
        };
        let (page, doubt) = picture.page().unzip();
        let own = Scan {
            file: path.into(),
            hash,
            page,
            doubt,
            is_transcribed: false,
        };
        let (mut scan, place, mut at) = match picture {
            Picture::Whole => (own, Place::default(), 0),
            Picture::Page(page, _) => (own, Place::page(page), document.blocks.len()),
            Picture::Embed { target, .. } if target.contains("://") => {
                remote += 1;
                continue;
            }
            Picture::Embed {
                target,
                place,
                after,
                ..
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
            let path = scan
                .transcription(&session.vault.borrow())
                .unwrap_or_default();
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
            let mut blocks = markdown::read(&format!("\n{text}")).blocks;
            if let Some(page) = page {
                reconcile(&mut document.blocks, page, &mut blocks);
                at = document.blocks.len();
            }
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
                    excerpt: block.excerpt.or_else(|| excerpt.clone()),
                    ..block
                }
            });
            document.blocks.splice(at..at, placed);
            scan.is_transcribed = true;
        }
        scans.push(scan);
    }
    if scans.iter().any(|scan| scan.page.is_some()) {
        order::sort_by_key(&mut document.blocks, |block| {
            block.place.page_number().unwrap_or(0) as usize
        });
    }
    if remote > 0 {
        document.notes.push(format!(
            "Not read: {} on the web. Only pictures in the vault are transcribed.",
            count(remote, "picture")
        ));
    }
    document.notes.extend(transcription::note(&scans));
    Ok(scans)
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
            doubt: None,
            is_transcribed: false,
        })),
        Err(error) => fault(&error.message),
    }
}
