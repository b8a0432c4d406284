//! Files by a name, where many files can share one name and one file can have many.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::FileId;

/// Holds each name as its 64-bit hash, which takes a fraction of the memory and does not collide in practice.
#[derive(Default, Serialize, Deserialize)]
pub struct Multimap(BTreeSet<(u64, FileId)>);

impl Multimap {
    pub fn key(name: &str) -> u64 {
        xxh3_64(name.as_bytes())
    }

    pub fn set(&mut self, key: u64, id: FileId, present: bool) {
        if present {
            self.0.insert((key, id));
        } else {
            self.0.remove(&(key, id));
        }
    }

    pub fn get(&self, key: u64) -> impl Iterator<Item = FileId> + '_ {
        self.0
            .range((key, 0)..=(key, FileId::MAX))
            .map(|&(_, id)| id)
    }
}
