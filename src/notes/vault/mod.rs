//! Notes, link resolution and the link graph, in memory. A change costs as much as the note that changed.

mod canvas;
#[cfg(test)]
mod fuzz;
pub mod memos;
mod questions;
#[cfg(test)]
mod recordings;
mod resolve;
pub mod saved;
pub mod sealed;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::file::multimap::Multimap;
use crate::file::packing::{Packed, Packer};
use crate::file::{File, FileId, is_canvas, lowercase};
pub use crate::file::{
    FileStat, MEMORY_KIND, Note, OpenNote, PAGE_BREAK, file_name, is_markdown, is_note, is_text,
    other_names, title,
};
use crate::tables::grow;

use crate::index::Index;
use crate::markdown::{self, Parsed};
use crate::memo::reads::States;
use questions::{STAT, TEXT, account, ask_name};

/// A long note that changes again and again, such as a log, counts for no more than this towards saving a cache.
const MAX_WORK: usize = 64 << 10;

#[derive(Default)]
pub struct Vault {
    ids: BTreeMap<Rc<str>, FileId>,
    files: Vec<Option<File>>,
    free: Vec<FileId>,
    /// By file name in lower case.
    by_name: Multimap,
    /// By the last segment of each of their links, in lower case and without `.md`.
    linking: Multimap,
    pub(crate) index: Index,
    packer: Packer,
    generation: u64,
    edits: u64,
    weight: usize,
    uncached: usize,
    /// The files that `uncached` counts.
    changed: FxHashSet<FileId>,
    states: OnceCell<States>,
}

impl Vault {
    /// Every file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        Self::ask_everything();
        self.ids.keys().map(|path| &**path)
    }

    /// The files in a folder and below it, sorted. The empty folder is the whole vault.
    pub fn paths_under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        Self::ask_everything();
        let folder = folder.trim_matches('/');
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let from = self
            .ids
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.map(|(path, _)| &**path)
            .take_while(move |path| path.starts_with(&prefix))
    }

    pub fn contains(&self, path: &str) -> bool {
        ask_name(path);
        self.ids.contains_key(path)
    }

    /// How many files have text.
    pub fn note_count(&self) -> usize {
        self.note_ids().count()
    }

    /// When the file was modified, and its size.
    pub fn stat(&self, path: &str) -> Option<(f64, f64)> {
        STAT.ask(path);
        self.find(path).map(|file| (file.modified, file.size))
    }

    /// Roughly the bytes that have to be read to work something out from a file again.
    pub(crate) fn work_of(&self, path: &str) -> usize {
        self.find(path)
            .map_or(0, |file| (256 + file.size as usize).min(MAX_WORK))
    }

    /// The text of a `.md` or `.txt` file that could be read.
    pub fn text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.note(path)
            .filter(|_| is_text(path))?
            .packed
            .as_ref()
            .map(|packed| self.packer.unpack(packed))
    }

    /// Like `text`, and a canvas's JSON too: what a change to the file starts from.
    pub fn exact_text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.text(path)
            .or_else(|| self.note(path)?.json.as_deref().map(Cow::Borrowed))
    }

    /// A hash of `text`.
    pub fn version(&self, path: &str) -> Option<u64> {
        self.note(path)
            .filter(|note| note.packed.is_some())
            .map(|note| note.version)
    }

    /// Grows with every change.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// A note's tags, in lower case and without `#`.
    pub fn tags(&self, path: &str) -> Vec<&str> {
        self.note(path)
            .map(|note| note.tags.iter().map(|tag| &**tag).collect())
            .unwrap_or_default()
    }

    /// Each note that could not be read in full, with the reason.
    pub fn problems(&self) -> impl Iterator<Item = (&str, &str)> {
        Self::ask_everything();
        let notes = self
            .ids
            .iter()
            .filter_map(|(path, &id)| Some((&**path, self.file(id).note.as_ref()?)));
        notes.flat_map(|(path, note)| note.problems.iter().map(move |problem| (path, &**problem)))
    }

    /// The paths with this file name, ignoring case. Sorted.
    pub fn named(&self, file_name: &str) -> Vec<&str> {
        ask_name(file_name);
        self.sorted(self.by_name.get(Multimap::key(&lowercase(file_name))))
    }

    /// The target of each link and embed, as written.
    pub fn links(&self, path: &str) -> Vec<&str> {
        self.note(path)
            .map(|note| note.links.iter().map(|link| &*link.target).collect())
            .unwrap_or_default()
    }

    /// A note's text and all that it parses to. A canvas is read as the Markdown of its cards.
    pub fn read(&self, path: &str) -> Option<(Cow<'_, str>, Parsed)> {
        let text = self.open(self.note(path)?).text;
        let parsed = parse(path, &text);
        Some((text, parsed))
    }

    /// The other notes with a link that resolves to this file. Sorted.
    pub fn backlinks(&self, path: &str) -> Vec<&str> {
        Self::ask_everything();
        let key = link_key(path);
        let leads_here = |from: &str, link: &str| {
            link_key(link) == key && self.resolve(link, from) == Some(path)
        };
        let mut notes = self.sorted(self.linking.get(key));
        notes.retain(|&from| {
            from != path && self.links(from).iter().any(|link| leads_here(from, link))
        });
        notes
    }

    /// The notes with a link, resolved or not, whose last segment is this name, with or without `.md`. Sorted.
    pub fn linking_to_name(&self, name: &str) -> Vec<&str> {
        Self::ask_everything();
        self.sorted(self.linking.get(link_key(name)))
    }

    /// Changes a file in memory only. The next refresh reads it from disk again.
    pub fn put(&mut self, path: &str, text: String) {
        let modified = self.stat(path).map_or(0.0, |(modified, _)| modified);
        let stat = FileStat {
            path: path.into(),
            modified,
            size: text.len() as f64,
        };
        self.edits += 1;
        self.store(&stat, is_note(path).then_some(Ok(text)), true);
    }

    /// Removes a file in memory only.
    pub fn remove(&mut self, path: &str) {
        self.edits += 1;
        self.forget(path);
    }

    /// Counts calls of `put` and `remove`, so that a refresh can tell that it was overtaken.
    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// Takes another vault's place, such as one from the cache. The counts of changes and edits carry on.
    pub fn replace(&mut self, other: Self) {
        *self = Self {
            generation: self.generation + 1,
            edits: self.edits,
            ..other
        };
    }

    /// Forgets every file. Like any edit, it overtakes a refresh.
    pub fn clear(&mut self) {
        self.edits += 1;
        self.replace(Self::default());
    }

    /// The weight of all files, and of the changes since `mark_cached`.
    pub fn weights(&self) -> (usize, usize) {
        (self.weight, self.uncached)
    }

    pub fn mark_cached(&mut self) {
        self.uncached = 0;
        self.changed = FxHashSet::default();
    }

    /// The files of a listing that have to be read again, sorted, and the paths that it lacks.
    pub fn compare(&self, mut listed: Vec<FileStat>) -> (Vec<FileStat>, Vec<String>) {
        let mut is_listed = vec![false; self.files.len()];
        listed.retain(|stat| {
            let Some(id) = self.id(&stat.path) else {
                return true;
            };
            is_listed[id as usize] = true;
            !self.file(id).matches(stat)
        });
        listed.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        let gone = self.ids.iter().filter(|(_, id)| !is_listed[**id as usize]);
        (listed, gone.map(|(path, _)| path.to_string()).collect())
    }

    pub fn is_current(&self, stat: &FileStat) -> bool {
        self.find(&stat.path).is_some_and(|file| file.matches(stat))
    }

    /// Takes in a file: a note's text or the reason why there is none, and nothing for an attachment.
    pub fn store(
        &mut self,
        stat: &FileStat,
        content: Option<Result<String, String>>,
        unverified: bool,
    ) {
        self.generation += 1;
        let id = self.id(&stat.path).unwrap_or_else(|| self.add(&stat.path));
        let Some(mut file) = self.files[id as usize].take() else {
            return;
        };
        self.account(&file, false);
        let old_weight = file.weight();
        (file.modified, file.size, file.unverified) = (stat.modified, stat.size, unverified);
        let json = content
            .as_ref()
            .filter(|_| is_canvas(&stat.path))
            .and_then(|text| text.as_deref().ok())
            .map(Box::from);
        let content = content.map(|text| {
            if is_canvas(&stat.path) {
                canvas::to_markdown(&text?)
            } else {
                text
            }
        });
        let is_same = |text: &String| {
            file.note
                .as_ref()
                .is_some_and(|note| note.version == xxh3_64(text.as_bytes()))
        };
        if content.as_ref().map_or(file.note.is_some(), |text| {
            !text.as_ref().is_ok_and(is_same)
        }) {
            self.replace_note(id, &mut file, content);
        }
        if let Some(note) = &mut file.note {
            note.json = json;
        }
        self.account(&file, true);
        // Attachments need no reading, so a cache saves nothing on them.
        if file.note.is_some() && !unverified && self.changed.insert(id) {
            let growth = file.weight().saturating_sub(old_weight);
            self.uncached += file.weight().min(MAX_WORK.max(growth));
        }
        self.files[id as usize] = Some(file);
    }

    /// Lets search find an attachment by these words, until it changes. `stat` is the one that they were read under.
    pub fn describe(&mut self, path: &str, stat: Option<(f64, f64)>, words: String) {
        if let Some((modified, size)) = stat.filter(|_| self.stat(path) == stat && !is_note(path)) {
            self.store(
                &FileStat {
                    path: path.into(),
                    modified,
                    size,
                },
                Some(Ok(words)),
                false,
            );
        }
    }

    pub fn forget(&mut self, path: &str) {
        let Some(id) = self.ids.remove(path) else {
            return;
        };
        self.generation += 1;
        if let Some(mut file) = self.files[id as usize].take() {
            self.account(&file, false);
            self.changed.remove(&id);
            self.uncached += file.weight();
            self.replace_note(id, &mut file, None);
        }
        self.by_name
            .set(Multimap::key(&lowercase(file_name(path))), id, false);
        self.free.push(id);
    }

    fn add(&mut self, path: &str) -> FileId {
        let id = self.free.pop().unwrap_or(self.files.len() as FileId);
        self.place(
            id,
            File {
                path: path.into(),
                modified: 0.0,
                size: 0.0,
                unverified: true,
                note: None,
            },
        );
        id
    }

    fn place(&mut self, id: FileId, file: File) {
        self.ids.insert(Rc::clone(&file.path), id);
        self.by_name
            .set(Multimap::key(&lowercase(file_name(&file.path))), id, true);
        self.set_links(id, &file, true);
        self.account(&file, true);
        grow(&mut self.files, id as usize + 1);
        self.files[id as usize] = Some(file);
    }

    /// Adds a file to the totals, or takes it out of them.
    fn account(&mut self, file: &File, present: bool) {
        if present {
            self.weight += file.weight();
        } else {
            self.weight -= file.weight();
        }
        if let Some(states) = self.states.get_mut() {
            account(states, file, present);
        }
    }

    fn replace_note(
        &mut self,
        id: FileId,
        file: &mut File,
        content: Option<Result<String, String>>,
    ) {
        let text = content
            .as_ref()
            .and_then(|text| text.as_deref().ok())
            .unwrap_or_default();
        let parsed = parse(&file.path, text);
        let mut note = content.as_ref().map(|text| {
            text.as_ref()
                .map_or_else(|why| Note::unreadable(why), |text| Note::new(text, &parsed))
        });
        // Parsing the old text again costs less than keeping a list of every note's terms.
        let old = file
            .note
            .as_ref()
            .map(|note| self.open(note))
            .map(|note| (parse(&file.path, &note.text), note));
        self.index.replace(
            id,
            &file.path,
            old,
            note.as_ref().map(|note| {
                (
                    parsed,
                    OpenNote {
                        note,
                        text: text.into(),
                    },
                )
            }),
        );
        if let (Some(note), Some(Ok(text))) = (&mut note, content) {
            // Staged text is read again at once, and must not shape a table that the cache keeps.
            note.packed = Some(if file.unverified {
                Packed::Plain(text.into())
            } else {
                self.packer.pack(text)
            });
        }
        self.set_links(id, file, false);
        file.note = note;
        self.set_links(id, file, true);
    }

    pub fn open<'a>(&self, note: &'a Note) -> OpenNote<'a> {
        let text = note
            .packed
            .as_ref()
            .map(|packed| self.packer.unpack(packed))
            .unwrap_or_default();
        OpenNote {
            note,
            text: markdown::with_line_feeds(text),
        }
    }

    fn set_links(&mut self, id: FileId, file: &File, present: bool) {
        for link in file
            .note
            .iter()
            .flat_map(|note| &note.links)
            .filter(|link| !link.target.is_empty())
        {
            self.linking.set(link_key(&link.target), id, present);
        }
    }

    pub(crate) fn id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    /// The files that have text, sorted by path.
    pub(crate) fn note_ids(&self) -> impl Iterator<Item = FileId> + '_ {
        Self::ask_everything();
        self.ids
            .values()
            .copied()
            .filter(|&id| self.file(id).note.is_some())
    }

    pub(crate) fn file(&self, id: FileId) -> &File {
        self.files[id as usize]
            .as_ref()
            .expect("only the ids of present files are kept")
    }

    fn find(&self, path: &str) -> Option<&File> {
        self.id(path).map(|id| self.file(id))
    }

    pub fn note(&self, path: &str) -> Option<&Note> {
        TEXT.ask(path);
        self.find(path)?.note.as_ref()
    }

    fn sorted(&self, ids: impl Iterator<Item = FileId>) -> Vec<&str> {
        let mut paths: Vec<&str> = ids.map(|id| &*self.file(id).path).collect();
        paths.sort_unstable();
        paths
    }
}

/// A `.txt` file, like an attachment that was described, has words to search, but no links or properties.
fn parse(path: &str, text: &str) -> Parsed {
    if is_markdown(path) || is_canvas(path) {
        markdown::parse(text)
    } else {
        Parsed::default()
    }
}

/// Has the allocator take memory that is about to be needed in one step. A wasm's grows by 64 KB otherwise, and
/// each step is a call to the system.
pub fn expect_bytes(bytes: usize) {
    let mut room: Vec<u8> = Vec::new();
    // If there is not that much, the work itself will find out.
    let _ = room.try_reserve_exact(bytes);
    std::hint::black_box(room);
}

fn link_key(target: &str) -> u64 {
    Multimap::key(lowercase(file_name(target)).trim_end_matches(".md"))
}
