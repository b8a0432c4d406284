//! Keeps what a slow reader extracted, so that `status` and an unchanged compile need not run it again. There is one
//! entry for each path, and it counts only for the same bytes and the same version of the readers.

use std::rc::Rc;

use catena_formats::{Block, BlockKind, Document, Doubt, ListItem, Picture, Place, Verbatim};
use catena_notes::meta::Meta;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::host::Host;

/// Raise it when a reader's output changes.
const VERSION: u64 = 7;

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The hash of the file's bytes, mixed with [`VERSION`].
    made_from: u64,
    meta: [Option<String>; 4],
    notes: Vec<String>,
    /// Those that await a transcription.
    pages: Vec<(u32, Doubt)>,
    blocks: Vec<StoredBlock>,
}

/// A block, without what it shares with the one before.
#[derive(Serialize, Deserialize)]
struct StoredBlock {
    kind: BlockKind,
    text: String,
    item: Option<ListItem>,
    speaker: Option<String>,
    new_place: Option<Place>,
    has_excerpt: bool,
    new_excerpt: Option<Verbatim>,
}

fn name(path: &str) -> String {
    format!("extracted/{:016x}", xxh3_64(path.as_bytes()))
}

pub async fn get(host: &dyn Host, path: &str, hash: u64) -> Option<Document> {
    let stored = host.read_state(&name(path)).await.ok()??;
    let (checksum, body) = stored.split_first_chunk()?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return None;
    }
    let entry: Entry = postcard::from_bytes(body).ok()?;
    if entry.made_from != hash ^ VERSION {
        return None;
    }
    let (mut place, mut excerpt) = (Rc::<Place>::default(), None);
    let mut blocks = Vec::with_capacity(entry.blocks.len());
    for block in entry.blocks {
        place = block.new_place.map_or(place, Rc::new);
        excerpt = block
            .new_excerpt
            .map(Rc::new)
            .or(excerpt)
            .filter(|_| block.has_excerpt);
        blocks.push(Block {
            item: block.item,
            excerpt: excerpt.clone(),
            speaker: block.speaker.map(Rc::from),
            ..Block::new(block.kind, block.text, &place)
        });
    }
    let [title, url, author, published] = entry.meta;
    Some(Document {
        meta: Meta {
            title,
            url,
            author,
            published,
        },
        blocks,
        notes: entry.notes,
        pictures: entry
            .pages
            .into_iter()
            .map(|(page, doubt)| Picture::Page(page, doubt))
            .collect(),
        code: None,
    })
}

pub async fn put(host: &dyn Host, path: &str, hash: u64, document: &Document) {
    let mut before: Option<&Block> = None;
    let mut blocks = Vec::with_capacity(document.blocks.len());
    for block in &document.blocks {
        let shared = before.and_then(|before| before.excerpt.as_ref());
        let is_new =
            |excerpt: &&Rc<Verbatim>| !shared.is_some_and(|shared| Rc::ptr_eq(shared, excerpt));
        let has_moved = before.is_none_or(|before| before.place != block.place);
        blocks.push(StoredBlock {
            kind: block.kind,
            text: block.text.clone(),
            item: block.item,
            speaker: block.speaker.as_deref().map(String::from),
            new_place: has_moved.then(|| (*block.place).clone()),
            has_excerpt: block.excerpt.is_some(),
            new_excerpt: block
                .excerpt
                .as_ref()
                .filter(is_new)
                .map(|excerpt| (**excerpt).clone()),
        });
        before = Some(block);
    }
    let Meta {
        title,
        url,
        author,
        published,
    } = document.meta.clone();
    let entry = Entry {
        made_from: hash ^ VERSION,
        meta: [title, url, author, published],
        notes: document.notes.clone(),
        pages: document.pictures.iter().filter_map(Picture::page).collect(),
        blocks,
    };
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
