//! Files that no commit vouches for. Pictures and other files that are not text are too large for the journal, so each
//! is noted as a stray before it is created, and the commit that records it takes the note away. An undo does the
//! reverse: its commit notes the files to delete. Whatever is still noted once its operation has ended is deleted.

use catena_notes::error::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::history::Reversal;
use super::report::FileChange;
use crate::host::Host;
use crate::host::proposal::ChangeKind;

const FOLDER: &str = "strays";
const START_BYTES: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stray {
    pub file: Reversal,
    /// The size and the first bytes of a file that is being created, by which a half-written one is known.
    size: usize,
    start: Vec<u8>,
}

impl Stray {
    pub fn to_create(path: &str, bytes: &[u8]) -> Self {
        let start = bytes.iter().take(START_BYTES).copied().collect();
        Self {
            file: Reversal::of_bytes(path, bytes),
            size: bytes.len(),
            start,
        }
    }

    pub fn to_delete(file: Reversal) -> Self {
        Self {
            file,
            size: 0,
            start: Vec::new(),
        }
    }

    /// The state file of its note.
    pub fn name(&self, host: &dyn Host) -> String {
        format!(
            "{FOLDER}/{}.{:016x}",
            host.holder(),
            xxh3_64(self.file.path.as_bytes())
        )
    }

    pub fn note(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// Deletes the file, unless a person has changed it.
    pub async fn delete(&self, host: &dyn Host, dry_run: bool) -> Result<Option<FileChange>> {
        let path = &self.file.path;
        let Some(bytes) = host.read_one(path).await? else {
            return Ok(None);
        };
        let is_torn = bytes.len() < self.size
            && bytes
                .iter()
                .zip(&self.start)
                .all(|(found, meant)| found == meant);
        let is_gone = (is_torn || self.file.fits_bytes(&bytes))
            && (dry_run || host.write(path, Some(&bytes), None).await?);
        Ok(is_gone.then(|| FileChange {
            path: path.clone(),
            kind: ChangeKind::Deleted,
            diff: None,
        }))
    }
}

/// The notes of this core and of programs that have ended.
pub async fn abandoned(host: &dyn Host) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for name in host.list_state(FOLDER).await? {
        let holder = name.rsplit_once('.').map_or("", |(holder, _)| holder);
        if holder == host.holder() || !host.is_alive(holder).await {
            names.push(format!("{FOLDER}/{name}"));
        }
    }
    Ok(names)
}

/// Call this only where there is no journal: until that is settled, a note may yet come or go.
pub async fn sweep(host: &dyn Host) -> Result<Vec<FileChange>> {
    let mut deleted = Vec::new();
    for name in abandoned(host).await? {
        // A note that is cut short was written before its file.
        if let Some(stray) = host
            .read_state(&name)
            .await?
            .and_then(|note| serde_json::from_slice::<Stray>(&note).ok())
        {
            deleted.extend(stray.delete(host, false).await?);
        }
        host.write_state(&name, None).await?;
    }
    Ok(deleted)
}
