//! Keeps what a slow reader extracted, so that `status` and an unchanged compile need not run it again. There is one
//! entry for each path, and it counts only for the same bytes and the same version of the readers.

use std::rc::Rc;

use catena_formats::{Block, BlockKind, Document, Picture, Place};
use catena_notes::meta::Meta;
use xxhash_rust::xxh3::xxh3_64;

use crate::host::Host;

/// Raise it when a reader's output changes.
const VERSION: u64 = 4;
const KINDS: [BlockKind; 3] = [BlockKind::Prose, BlockKind::Item, BlockKind::Code];

type Text = Option<String>;
/// The file's hash, metadata, notes, pages without text, and blocks, each with its place where that changes.
type Entry = (
    u64,
    [Text; 4],
    Vec<String>,
    Vec<u32>,
    Vec<(usize, String, Option<(Text, Text, String)>)>,
);

fn name(path: &str) -> String {
    format!("extracted/{:016x}", xxh3_64(path.as_bytes()))
}

pub async fn get(host: &dyn Host, path: &str, hash: u64) -> Option<Document> {
    let stored = host.read_state(&name(path)).await.ok()??;
    let (checksum, body) = stored.split_first_chunk()?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return None;
    }
    let (made_from, [title, url, author, published], notes, pages, blocks): Entry =
        postcard::from_bytes(body).ok()?;
    let mut current = Rc::<Place>::default();
    let block = |(kind, text, place): (usize, _, Option<_>)| {
        if let Some((anchor, label, headings)) = place {
            current = Rc::new(Place {
                anchor,
                label,
                headings,
            });
        }
        Block {
            kind: KINDS[kind % KINDS.len()],
            text,
            place: Rc::clone(&current),
        }
    };
    (made_from == hash ^ VERSION).then(|| Document {
        meta: Meta {
            title,
            url,
            author,
            published,
        },
        blocks: blocks.into_iter().map(block).collect(),
        notes,
        pictures: pages.into_iter().map(Picture::Page).collect(),
        code: None,
    })
}

pub async fn put(host: &dyn Host, path: &str, hash: u64, document: &Document) {
    let mut current: Option<&Place> = None;
    let mut blocks = Vec::with_capacity(document.blocks.len());
    for Block { kind, text, place } in &document.blocks {
        let moved = current.replace(place) != Some(place);
        let kind = KINDS.iter().position(|known| known == kind).unwrap_or(0);
        blocks.push((
            kind,
            text,
            moved.then_some((&place.anchor, &place.label, &place.headings)),
        ));
    }
    let Meta {
        title,
        url,
        author,
        published,
    } = &document.meta;
    let pages: Vec<u32> = document.pictures.iter().filter_map(Picture::page).collect();
    let entry = (
        hash ^ VERSION,
        [title, url, author, published],
        &document.notes,
        pages,
        blocks,
    );
    let Ok(mut stored) = postcard::to_extend(&entry, vec![0; 8]) else {
        return;
    };
    let checksum = xxh3_64(&stored[8..]);
    stored[..8].copy_from_slice(&checksum.to_le_bytes());
    // Without it, the next reading is only slower.
    let _ = host.write_state(&name(path), Some(&stored)).await;
}

pub async fn remove(host: &dyn Host, path: &str) {
    // There is usually none.
    let _ = host.write_state(&name(path), None).await;
}
