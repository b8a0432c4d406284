//! A table of [memos](crate::memo), one for each file of the vault.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Vault;
use super::sealed::{open, seal};
use crate::memo::reads::{Answers, Reads};

const PART_BYTES: usize = 1 << 20;

/// The memos of one computation, one for each file.
#[derive(Default)]
pub struct Table {
    /// By the hash of the file's path.
    memos: FxHashMap<u64, Memo>,
    /// The weight of the files whose memos are newer than the saved table.
    unsaved: usize,
}

#[derive(Serialize, Deserialize)]
struct Memo {
    /// The version of the file's text.
    version: u64,
    print: u64,
    reads: Reads,
    #[serde(with = "serde_bytes")]
    value: Box<[u8]>,
    #[serde(skip)]
    is_new: bool,
}

impl Table {
    /// A file's result and its print, if that still holds. `given` stands for whatever else the result depends on.
    pub fn get(&self, path: &str, given: u64, answers: &Answers) -> Option<(u64, &[u8])> {
        let memo = self.memos.get(&xxh3_64(path.as_bytes()))?;
        if answers.print(given, &memo.reads) != memo.print {
            return None;
        }
        memo.reads.repeat();
        Some((memo.print, &memo.value))
    }

    pub fn put(&mut self, vault: &Vault, path: &str, print: u64, reads: Reads, value: Vec<u8>) {
        let memo = Memo {
            version: vault.version(path).unwrap_or(0),
            print,
            reads,
            value: value.into(),
            is_new: true,
        };
        let old = self.memos.insert(xxh3_64(path.as_bytes()), memo);
        if !old.is_some_and(|old| old.is_new) {
            self.unsaved = self.unsaved.saturating_add(vault.work_of(path));
        }
    }

    /// How much work the next start would do again.
    pub fn unsaved(&self) -> usize {
        self.unsaved
    }

    /// Takes in a saved part, unless it is damaged or of another format.
    pub fn add_part(&mut self, format: &str, bytes: &[u8]) {
        let memos = open::<Vec<(u64, Memo)>>(format, bytes);
        self.memos.extend(memos.into_iter().flatten());
    }

    /// Drops the memos of files that are gone, and says whether there were any.
    pub fn drop_deleted(&mut self, vault: &Vault) -> bool {
        let before = self.memos.len();
        let paths: FxHashSet<u64> = vault.paths().map(|path| xxh3_64(path.as_bytes())).collect();
        self.memos.retain(|path, _| paths.contains(path));
        self.memos.len() < before
    }

    /// The memos of the files as they are now, in parts that each stand alone. It counts as saved from then on.
    pub fn parts(&mut self, format: &str, vault: &Vault) -> Vec<Vec<u8>> {
        self.unsaved = 0;
        self.memos.values_mut().for_each(|memo| memo.is_new = false);
        let (mut parts, mut part, mut bytes) = (Vec::new(), Vec::new(), 0);
        for path in vault.paths() {
            let key = xxh3_64(path.as_bytes());
            let is_current = |memo: &&Memo| memo.version == vault.version(path).unwrap_or(0);
            let Some(memo) = self.memos.get(&key).filter(is_current) else {
                continue;
            };
            part.push((key, memo));
            bytes += 32 + memo.reads.bytes() + memo.value.len();
            if bytes >= PART_BYTES {
                parts.push(seal(format, &std::mem::take(&mut part)));
                bytes = 0;
            }
        }
        parts.extend((!part.is_empty()).then(|| seal(format, &part)));
        parts
    }
}
