//! The envelope of a cache file. Whatever is damaged, or was written by another version, opens as nothing.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: &[u8; 8] = b"catena\0\x01";
const HEAD_BYTES: usize = 16;

/// The magic, a checksum that is seeded with `format`, and the value in postcard's encoding.
pub fn seal(format: &str, value: &impl Serialize) -> Vec<u8> {
    let mut bytes =
        postcard::to_extend(value, [*MAGIC, [0; 8]].concat()).expect("plain data serialises");
    let sum = checksum(format, &bytes[HEAD_BYTES..]);
    bytes[MAGIC.len()..HEAD_BYTES].copy_from_slice(&sum);
    bytes
}

pub fn open<T: DeserializeOwned>(format: &str, bytes: &[u8]) -> Option<T> {
    let (sum, body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    (*sum == checksum(format, body)).then(|| postcard::from_bytes(body).ok())?
}

/// Tells one sealed file from another.
pub fn identity(bytes: &[u8]) -> u64 {
    xxh3_64(&bytes[..bytes.len().min(HEAD_BYTES)])
}

fn checksum(format: &str, body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, xxh3_64(format.as_bytes())).to_le_bytes()
}
