//! Short hashes of text, and the ids that passages get from them.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::folding::fold;

/// Six base-36 digits, from the hash of a passage's folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PassageId([u8; 6]);

impl PassageId {
    pub fn of(text: &str) -> Self {
        Self(base36(xxh3_64(fold(text).as_bytes())))
    }

    pub fn parse(word: &str) -> Option<Self> {
        let is_digit = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_lowercase();
        <[u8; 6]>::try_from(word.as_bytes())
            .ok()
            .filter(|digits| digits.iter().all(is_digit))
            .map(Self)
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }
}

/// Six base-36 digits that stand for `text`.
pub fn short_hash(text: &str) -> String {
    base36(xxh3_64(text.as_bytes()))
        .map(char::from)
        .iter()
        .collect()
}

fn base36(mut hash: u64) -> [u8; 6] {
    [(); 6].map(|()| {
        let digit = b"0123456789abcdefghijklmnopqrstuvwxyz"[(hash % 36) as usize];
        hash /= 36;
        digit
    })
}
