//! The vault as a run of parts of bounded size, so that neither saving nor loading needs it twice in memory.

use serde::{Deserialize, Serialize};

use super::sealed::{open, seal};
use super::{File, FileId, Note, Vault};
use crate::file::packing::Packer;
use crate::index::Entry;
use crate::index::{Dictionary, Names, Postings};

/// Raise it with any change to parsing, tokens, stems or the structures below.
pub const VERSION: u32 = 7;
const PART_BYTES: usize = 1 << 20;

/// Generic so that saving borrows what loading owns.
#[derive(Serialize, Deserialize)]
enum Part<Files, Tables, Lists> {
    Files(Files),
    Tables(Box<Dictionary>, Tables),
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

/// How far saving has come.
pub enum Cursor {
    Files(usize),
    Postings(usize),
}

impl Cursor {
    pub const START: Self = Self::Files(0);
}

impl Vault {
    /// `None` after the last part.
    pub fn next_part(&self, format: &str, cursor: &mut Cursor) -> Option<Vec<u8>> {
        let part = match cursor {
            Cursor::Files(next) if *next < self.files.len() => {
                let (mut files, mut bytes) = (Vec::new(), 0);
                while let Some(slot) = self.files.get(*next).filter(|_| bytes < PART_BYTES) {
                    if let Some(file) = slot {
                        let File {
                            path,
                            modified,
                            size,
                            unverified,
                            note,
                        } = file;
                        let note = note
                            .as_ref()
                            .map(|note| (note, self.index.entry(*next as FileId)));
                        let (modified, size, unverified) = (*modified, *size, *unverified);
                        files.push(Saved {
                            id: *next as FileId,
                            path: &**path,
                            modified,
                            size,
                            unverified,
                            note,
                        });
                        bytes += file.weight();
                    }
                    *next += 1;
                }
                Part::Files(files)
            }
            Cursor::Files(_) => {
                *cursor = Cursor::Postings(0);
                Part::Tables(
                    self.index.used_dictionary().into(),
                    (self.index.names(), &self.packer),
                )
            }
            Cursor::Postings(next) => {
                Part::Postings(self.index.used_postings(next, PART_BYTES / 2)?)
            }
        };
        Some(seal(format, &part))
    }
}

/// Puts a vault together from its parts, in the order in which they were saved.
#[derive(Default)]
pub struct Loader(Vault);

impl Loader {
    /// `None` where the part is damaged or of another format.
    pub fn add(&mut self, format: &str, bytes: &[u8]) -> Option<()> {
        match open::<LoadedPart>(format, bytes)? {
            Part::Files(files) => files.into_iter().for_each(|file| self.restore(file)),
            Part::Tables(dictionary, (names, packer)) => {
                self.0.index.restore_tables(*dictionary, names);
                self.0.packer = packer;
            }
            Part::Postings(lists) => self.0.index.restore_postings(lists),
        }
        Some(())
    }

    pub fn finish(self) -> Vault {
        let free = (0..)
            .zip(&self.0.files)
            .filter(|(_, file)| file.is_none())
            .map(|(id, _)| id)
            .collect();
        Vault { free, ..self.0 }
    }

    fn restore(&mut self, saved: Saved<String, Note>) {
        let Saved {
            id,
            path,
            modified,
            size,
            unverified,
            note,
        } = saved;
        if let Some((_, entry)) = note {
            self.0.index.restore_note(id, entry);
        }
        let file = File {
            path: path.into(),
            modified,
            size,
            unverified,
            note: note.map(|(note, _)| note),
        };
        self.0.place(id, file);
    }
}
