//! Saves the vault and its index, so that a start reads only the notes that changed. It never holds staged text.
//!
//! A head, written last, lists the parts; parts of two different saves never pass for one.

use super::saved::Cursor;
use super::sealed::{identity, open, seal};
use super::{Vault, expect_bytes, saved};
use crate::error::Result;
use crate::host::Host;
use crate::session::Session;

const FOLDER: &str = "index";
const HEAD: &str = "index/head.bin";

/// `None` where there is no cache, or it is damaged or old.
pub async fn load(host: &dyn Host) -> Option<Vault> {
    let format = format();
    let parts: Vec<(u64, usize)> = open(&format, &host.read_state(HEAD).await.ok()??)?;
    expect_bytes(parts.iter().map(|&(_, bytes)| bytes).sum());
    let mut loader = saved::Loader::default();
    for (number, (expected, _)) in parts.into_iter().enumerate() {
        let bytes = host.read_state(&part_name(number)).await.ok()?.filter(|bytes| identity(bytes) == expected)?;
        loader.add(&format, &bytes)?;
    }
    Some(loader.finish())
}

/// Stops, leaving no valid cache, if the vault changes meanwhile. Says whether it finished.
pub async fn save(session: &Session, host: &dyn Host) -> Result<bool> {
    let (format, generation) = (format(), session.vault.borrow().generation());
    let (mut parts, mut cursor) = (Vec::new(), Cursor::START);
    loop {
        if session.staged.get() || session.vault.borrow().generation() != generation {
            return Ok(false);
        }
        let Some(bytes) = session.vault.borrow().next_part(&format, &mut cursor) else { break };
        host.write_state(&part_name(parts.len()), Some(&bytes)).await?;
        parts.push((identity(&bytes), bytes.len()));
    }
    host.write_state(HEAD, Some(&seal(&format, &parts))).await?;
    for name in host.list_state(FOLDER).await? {
        if name
            .strip_suffix(".bin")
            .and_then(|number| number.parse().ok())
            .is_some_and(|number: usize| number >= parts.len())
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
    format!("index {} {}", saved::VERSION, env!("CARGO_PKG_VERSION"))
}

fn part_name(number: usize) -> String {
    format!("{FOLDER}/{number}.bin")
}
