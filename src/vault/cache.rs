//! Saves the vault and its index, so that a start reads only the notes that changed. It never holds staged text.
//!
//! The cache is a run of parts of bounded size, so that neither saving nor loading needs the vault twice in memory.
//! A head, written last, lists them; parts of two different saves never pass for one.

use serde::{Deserialize, Serialize};

use super::packing::Packer;
use super::sealed::{identity, open, seal};
use super::{File, FileId, Note, Vault, expect_bytes};
use crate::error::Result;
use crate::host::Host;
use crate::search::index::Entry;
use crate::search::{Dictionary, Names, Postings};
use crate::session::Session;

/// Raise the number with any change to parsing, tokens, stems or the structures below.
const FORMAT: &str = concat!("index 2 ", env!("CARGO_PKG_VERSION"));
const FOLDER: &str = "index";
const HEAD: &str = "index/head.bin";
const PART_BYTES: usize = 1 << 20;

/// Generic so that saving borrows what loading owns.
#[derive(Serialize, Deserialize)]
enum Part<Files, Tables, Lists> {
    Files(Files),
    Tables(Dictionary, Tables),
    /// Those of each term in turn.
    Postings(Lists),
}

type LoadedPart = Part<Vec<Saved<String, Note>>, (Names, Packer), Vec<Postings>>;

#[derive(Serialize, Deserialize)]
struct Saved<Path, Content> {
    id: FileId,
    path: Path,
    modified: f64,
    size: f64,
    unverified: bool,
    note: Option<(Content, Entry)>,
}

/// `None` where there is no cache, or it is damaged or old.
pub async fn load(host: &dyn Host) -> Option<Vault> {
    let parts: Vec<(u64, usize)> = open(FORMAT, &host.read_state(HEAD).await.ok()??)?;
    expect_bytes(parts.iter().map(|&(_, bytes)| bytes).sum());
    let mut vault = Vault::default();
    for (number, (expected, _)) in parts.into_iter().enumerate() {
        let bytes = host.read_state(&part_name(number)).await.ok()?.filter(|bytes| identity(bytes) == expected)?;
        match open::<LoadedPart>(FORMAT, &bytes)? {
            Part::Files(files) => files.into_iter().for_each(|file| vault.restore(file)),
            Part::Tables(dictionary, (names, packer)) => {
                vault.index.restore_tables(dictionary, names);
                vault.packer = packer;
            }
            Part::Postings(lists) => vault.index.restore_postings(lists),
        }
    }
    vault.free = (0..).zip(&vault.files).filter(|(_, file)| file.is_none()).map(|(id, _)| id).collect();
    Some(vault)
}

/// Stops, leaving no valid cache, if the vault changes meanwhile. Says whether it finished.
pub async fn save(session: &Session, host: &dyn Host) -> Result<bool> {
    let generation = session.vault.borrow().generation();
    let (mut parts, mut cursor) = (Vec::new(), Cursor::Files(0));
    loop {
        if session.staged.get() || session.vault.borrow().generation() != generation {
            return Ok(false);
        }
        let Some(bytes) = session.vault.borrow().next_part(&mut cursor) else { break };
        host.write_state(&part_name(parts.len()), Some(&bytes)).await?;
        parts.push((identity(&bytes), bytes.len()));
    }
    host.write_state(HEAD, Some(&seal(FORMAT, &parts))).await?;
    for name in host.list_state(FOLDER).await? {
        if name
            .strip_suffix(".bin")
            .and_then(|number| number.parse().ok())
            .is_some_and(|number: usize| number >= parts.len())
        {
            host.write_state(&format!("{FOLDER}/{name}"), None).await?;
        }
    }
    Ok(true)
}

pub async fn clear(host: &dyn Host) -> Result<()> {
    for name in host.list_state(FOLDER).await? {
        host.write_state(&format!("{FOLDER}/{name}"), None).await?;
    }
    Ok(())
}

fn part_name(number: usize) -> String {
    format!("{FOLDER}/{number}.bin")
}

enum Cursor {
    Files(usize),
    Postings(usize),
}

impl Vault {
    fn next_part(&self, cursor: &mut Cursor) -> Option<Vec<u8>> {
        let part = match cursor {
            Cursor::Files(next) if *next < self.files.len() => {
                let (mut files, mut bytes) = (Vec::new(), 0);
                while let Some(slot) = self.files.get(*next).filter(|_| bytes < PART_BYTES) {
                    if let Some(file) = slot {
                        let File { path, modified, size, unverified, note } = file;
                        let note = note.as_ref().map(|note| (note, self.index.entry(*next as FileId)));
                        let (modified, size, unverified) = (*modified, *size, *unverified);
                        files.push(Saved { id: *next as FileId, path: &**path, modified, size, unverified, note });
                        bytes += file.weight();
                    }
                    *next += 1;
                }
                Part::Files(files)
            }
            Cursor::Files(_) => {
                *cursor = Cursor::Postings(0);
                Part::Tables(self.index.used_dictionary(), (self.index.names(), &self.packer))
            }
            Cursor::Postings(next) => Part::Postings(self.index.used_postings(next, PART_BYTES / 2)?),
        };
        Some(seal(FORMAT, &part))
    }

    fn restore(&mut self, saved: Saved<String, Note>) {
        let Saved { id, path, modified, size, unverified, note } = saved;
        if let Some((_, entry)) = note {
            self.index.restore_note(id, entry);
        }
        let file = File { path: path.into(), modified, size, unverified, note: note.map(|(note, _)| note) };
        self.place(id, file);
    }
}
