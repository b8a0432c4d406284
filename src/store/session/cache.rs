//! Saves the vault and its index, so that a start reads only the notes that changed. It never holds staged text.
//!
//! A head, written last, lists the parts; parts of two different saves never pass for one.

use catena_notes::error::Result;
use catena_notes::vault::saved::{self, Cursor};
use catena_notes::vault::sealed::{identity, open, seal};
use catena_notes::vault::{Vault, expect_bytes};

use crate::host::Host;
use crate::session::Session;

pub(super) const FOLDER: &str = "index";
const HEAD: &str = "index/head.bin";
/// A longer part, such as a large dictionary, runs on in the next files. A host would stall its window to pass it whole.
const FILE_BYTES: usize = 1 << 20;

/// `None` where there is no cache, or it is damaged or old.
pub async fn load(host: &dyn Host) -> Option<Vault> {
    let format = format();
    let parts: Vec<(u64, usize)> = open(&format, &host.read_state(HEAD).await.ok()??)?;
    expect_bytes(parts.iter().map(|&(_, bytes)| bytes).sum());
    let (mut loader, mut files) = (saved::Loader::default(), 0);
    for (expected, length) in parts {
        let mut bytes = Vec::with_capacity(length);
        for _ in 0..length.div_ceil(FILE_BYTES) {
            bytes.append(&mut host.read_state(&file_name(files)).await.ok()??);
            files += 1;
        }
        (identity(&bytes) == expected).then(|| loader.add(&format, &bytes))??;
    }
    Some(loader.finish())
}

/// Stops, leaving no valid cache, if the vault changes meanwhile. Says whether it finished.
pub async fn save(session: &Session, host: &dyn Host) -> Result<bool> {
    let (format, generation) = (format(), session.vault.borrow().generation());
    let (mut parts, mut files, mut cursor) = (Vec::new(), 0, Cursor::START);
    loop {
        if session.staged.get() || session.vault.borrow().generation() != generation {
            return Ok(false);
        }
        let Some(bytes) = session.vault.borrow().next_part(&format, &mut cursor) else {
            break;
        };
        for piece in bytes.chunks(FILE_BYTES) {
            host.write_state(&file_name(files), Some(piece)).await?;
            files += 1;
        }
        parts.push((identity(&bytes), bytes.len()));
    }
    host.write_state(HEAD, Some(&seal(&format, &parts))).await?;
    for name in host.list_state(FOLDER).await? {
        if name
            .strip_suffix(".bin")
            .and_then(|number| number.parse().ok())
            .is_some_and(|number: usize| number >= files)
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

fn format() -> String {
    format!("index {} {}", saved::VERSION, crate::VERSION)
}

fn file_name(number: usize) -> String {
    format!("{FOLDER}/{number}.bin")
}
