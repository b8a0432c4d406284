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
    /// While reading: inside the code block that holds the list.
    is_in_list: bool,
}

impl AlreadyIngested {
    /// A source's line in the schema.
    pub fn line(vault: &Vault, path: &str) -> String {
        format!("{} {path}", stamp(vault, path))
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

    /// A note is known by its words, so it stays covered when it is moved.
    pub fn contains(&self, vault: &Vault, path: &str) -> bool {
        self.always.iter().any(|listed| is_within(path, listed))
            || (!self.stamps.is_empty() && self.stamps.contains(&stamp(vault, path)))
    }
}

/// A hash of a note's text without its spacing, or of another file's name and size.
fn stamp(vault: &Vault, path: &str) -> String {
    let bytes: Vec<u8> = match vault.text(path) {
        Some(text) => text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect(),
        None => format!(
            "{} {}",
            catena_notes::vault::file_name(path),
            vault.stat(path).map_or(0.0, |(_, size)| size) as u64
        )
        .into(),
    };
    format!("{:012x}", xxh3_64(&bytes) >> 16)
}
