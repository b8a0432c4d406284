//! The stamps of the sources that are no notes, by which an adopted wiki knows those that it covers. A file is read once
//! for each time and size that it has.

use std::cell::RefCell;
use std::collections::BTreeMap;

use catena_formats::limits::FILE_BYTES;
use catena_notes::error::Result;
use catena_notes::vault::{Vault, sealed};
use catena_page::covered::stamp_of;
use catena_page::schema::Schema;

use crate::host::Host;
use crate::session::Session;

const FILE: &str = "index/stamps.bin";
const FORMAT: &str = "stamps 1";

/// By path: the file's time and size, and its stamp.
#[derive(Default)]
pub struct FileStamps(RefCell<BTreeMap<String, String>>);

impl FileStamps {
    pub fn of(&self, vault: &Vault, path: &str) -> Option<String> {
        let known = self.0.borrow();
        Some(known.get(path)?.strip_prefix(&stat_of(vault, path))?.into())
    }

    /// Tells the schema which of these files it covers.
    pub fn cover(&self, vault: &Vault, schema: &mut Schema) {
        let covered = &mut schema.covered;
        for path in self.0.borrow().keys() {
            if self
                .of(vault, path)
                .is_some_and(|stamp| covered.has_stamp(&stamp))
            {
                covered.files.insert(path.clone());
            }
        }
    }
}

/// Reads the files that the schema may cover and that have changed. Says whether any stamp is new to the session.
pub async fn update(session: &Session, host: &dyn Host, schema: &Schema) -> Result<bool> {
    let (stamps, has_cache) = (&session.file_stamps, session.freshness.has_cache());
    let unknown = || -> Vec<(String, String)> {
        let vault = session.vault.borrow();
        let listed = schema.covered.paths.iter().map(String::as_str);
        let is_unknown = |path: &&str| {
            vault.text(path).is_none()
                && vault
                    .stat(path)
                    .is_some_and(|(_, size)| size as usize <= FILE_BYTES)
                && stamps.of(&vault, path).is_none()
        };
        let paths = vault
            .paths_under(&schema.layout.raw)
            .chain(listed)
            .filter(is_unknown);
        paths
            .map(|path| (path.into(), stat_of(&vault, path)))
            .collect()
    };
    if schema.covered.paths.is_empty() || unknown().is_empty() {
        return Ok(false);
    }
    if has_cache && stamps.0.borrow().is_empty() {
        let bytes = host
            .read_state(FILE)
            .await
            .ok()
            .flatten()
            .unwrap_or_default();
        let saved = sealed::open::<Vec<(String, String)>>(FORMAT, &bytes);
        stamps.0.borrow_mut().extend(saved.into_iter().flatten());
    }
    let mut is_due = false;
    for (path, stat) in unknown() {
        host.checkpoint().await?;
        if stamps.of(&session.vault.borrow(), &path).is_none()
            && let Ok(Some(bytes)) = host.read_one(&path).await
        {
            stamps.0.borrow_mut().insert(path, stat + &stamp_of(&bytes));
            is_due = has_cache;
        }
    }
    if is_due {
        stamps
            .0
            .borrow_mut()
            .retain(|path, _| session.vault.borrow().contains(path));
        let bytes = sealed::seal(FORMAT, &Vec::from_iter(stamps.0.borrow().clone()));
        // A full or read-only disk costs only the next start's speed.
        let _ = host.write_state(FILE, Some(&bytes)).await;
    }
    Ok(true)
}

fn stat_of(vault: &Vault, path: &str) -> String {
    let (time, size) = vault.stat(path).unwrap_or_default();
    format!("{time} {size} ")
}
