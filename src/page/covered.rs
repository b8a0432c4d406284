//! The sources that an adopted wiki had taken in before it was adopted. Compiling passes over them until they change.

use std::collections::BTreeSet;

use catena_notes::markdown::list_item;
use catena_notes::paths::is_within;
use catena_notes::vault::Vault;
use xxhash_rust::xxh3::xxh3_64;

const STAMP_LENGTH: usize = 12;

#[derive(Clone, Debug, Default, Hash)]
pub struct AlreadyIngested {
    stamps: BTreeSet<String>,
    /// The paths that have a stamp.
    pub paths: BTreeSet<String>,
    /// Files and folders that a person listed without a stamp, which are covered whatever they hold.
    always: Vec<String>,
    /// The files that are no notes and whose bytes have one of the stamps. Only a host can read them.
    pub files: BTreeSet<String>,
    /// While reading: inside the code block that holds the list.
    is_in_list: bool,
}

impl AlreadyIngested {
    /// A source's line in the schema. `of_bytes` is the stamp of a file that is no note.
    pub fn line(vault: &Vault, path: &str, of_bytes: Option<String>) -> String {
        format!("{} {path}", of_bytes.unwrap_or_else(|| stamp(vault, path)))
    }

    pub fn has_stamp(&self, stamp: &str) -> bool {
        self.stamps.contains(stamp)
    }

    pub(super) fn read_line(&mut self, line: &str) {
        let line = line.trim();
        if line.starts_with("```") {
            self.is_in_list ^= true;
            return;
        }
        let is_stamp = |word: &str| {
            word.len() == STAMP_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        match line.split_once(' ').filter(|(word, _)| is_stamp(word)) {
            Some((stamp, path)) => {
                self.stamps.insert(stamp.into());
                self.paths.insert(path.into());
            }
            None if !self.is_in_list || line.is_empty() => {}
            None => self
                .always
                .push(list_item(line).unwrap_or(line).trim_matches('/').into()),
        }
    }

    /// A source is known by its content, so it stays covered when it is moved.
    pub fn contains(&self, vault: &Vault, path: &str) -> bool {
        self.always.iter().any(|listed| is_within(path, listed))
            || self.files.contains(path)
            || (!self.stamps.is_empty() && self.stamps.contains(&stamp(vault, path)))
    }
}

/// A hash of a file's content without its spacing.
pub fn stamp_of(bytes: &[u8]) -> String {
    let mut bytes = bytes.to_vec();
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    hash(&bytes)
}

/// A file that is too large to read is known by its name and size, as all but notes were to the first release.
fn stamp(vault: &Vault, path: &str) -> String {
    if let Some(text) = vault.text(path) {
        return stamp_of(text.as_bytes());
    }
    let size = vault.stat(path).map_or(0.0, |(_, size)| size) as u64;
    hash(format!("{} {size}", catena_notes::vault::file_name(path)).as_bytes())
}

fn hash(bytes: &[u8]) -> String {
    format!("{:012x}", xxh3_64(bytes) >> 16)
}
