//! Tables keyed by a hash, which spare lint a copy of each word and path. The hashes are stored with deep lint's
//! verdicts, so they must not change.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use catena_page::names::fold_word;
use xxhash_rust::xxh3::xxh3_64;

/// A map whose keys are hashes already.
pub type Hashed<Value> = HashMap<u64, Value, BuildHasherDefault<Unchanged>>;

#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// The hash of a sequence, from that of its start and that of its next item.
pub fn chained(start: u64, next: u64) -> u64 {
    let mixed = (start.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}

pub fn word_hash(word: &str) -> u64 {
    let fnv = |text: &str| {
        text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
        })
    };
    if word.is_ascii() {
        fnv(word)
    } else {
        fnv(&fold_word(word))
    }
}
