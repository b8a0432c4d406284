//! The operations that can be undone. Each has an entry, and a file of reversals for each of its commits.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::{CodedMessage, Message};
use catena_notes::order;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::report::HistoryEntry;
use crate::host::{Host, NoRequest};
use crate::session::Session;

const FOLDER: &str = "history";
const KEPT: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub summary: HistoryEntry,
    commits: usize,
    /// The title's code and arguments. Without them, as the first release stored it, the title stays English.
    #[serde(default)]
    coded_title: Option<CodedMessage>,
}

/// How to take back one change to one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reversal {
    pub path: String,
    pub before: Option<String>,
    /// A hash of the text that the change left.
    after: Option<String>,
    /// The change created the file from bytes, and the hash is of those.
    #[serde(default)]
    pub is_bytes: bool,
}

impl Entry {
    pub fn new(title: Message, time: f64) -> Self {
        let summary = HistoryEntry {
            id: String::new(),
            time,
            title,
            files: Vec::new(),
            undone: false,
        };
        Self {
            summary,
            commits: 0,
            coded_title: None,
        }
    }
}

impl Reversal {
    pub fn new(path: &str, before: Option<String>, after: Option<&str>) -> Self {
        Self {
            path: path.into(),
            before,
            after: after.map(hash),
            is_bytes: false,
        }
    }

    pub fn of_bytes(path: &str, bytes: &[u8]) -> Self {
        Self {
            path: path.into(),
            before: None,
            after: Some(format!("{:032x}", xxh3_128(bytes))),
            is_bytes: true,
        }
    }

    pub fn fits_bytes(&self, bytes: &[u8]) -> bool {
        Self::of_bytes(&self.path, bytes).after == self.after
    }

    /// Whether the file is still as the change left it.
    pub fn fits(&self, text: Option<&str>) -> bool {
        text.map(hash) == self.after
    }
}

/// Obsidian's editor and git change line ends unasked, which is no edit.
fn hash(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.replace("\r\n", "\n").as_bytes()))
}

/// The operations, latest first.
pub async fn list(
    _session: &Session,
    host: &dyn Host,
    _request: NoRequest,
) -> Result<Vec<HistoryEntry>> {
    Ok(entries(host)
        .await?
        .into_iter()
        .map(|entry| entry.summary)
        .collect())
}

/// Latest first. One that is damaged is left out.
pub async fn entries(host: &dyn Host) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for id in ids(host).await? {
        if let Some(mut entry) = read::<Entry>(host, &entry_name(id)).await? {
            entry.summary.title.set_coded(entry.coded_title.clone());
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// Latest first, which is the order in which they apply.
pub async fn reversals(host: &dyn Host, entry: &Entry) -> Result<Vec<Reversal>> {
    let mut reversals = Vec::new();
    for commit in (0..entry.commits).rev() {
        let Some(more) =
            read::<Vec<Reversal>>(host, &commit_name(&entry.summary.id, commit)).await?
        else {
            let message = message!(
                undo_record_damaged,
                "“{title}” cannot be undone, because its record is damaged. Retract the source instead.",
                title = entry.summary.title
            );
            return Err(Error::new(ErrorCode::NotFound, message));
        };
        reversals.extend(more);
    }
    Ok(reversals)
}

/// The state files that add a commit to `entry`, or mark it as undone. Call this with the lock held.
pub(super) async fn record(
    host: &dyn Host,
    entry: &mut Entry,
    reversals: Vec<Reversal>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut state = Vec::new();
    entry.coded_title = entry.summary.title.coded().cloned();
    if !entry.summary.undone {
        if reversals.is_empty() {
            return Ok(state);
        }
        if entry.commits == 0 {
            entry.summary.id = (ids(host).await?.first().unwrap_or(&0) + 1).to_string();
        }
        state.push((
            commit_name(&entry.summary.id, entry.commits),
            serde_json::to_vec(&reversals).unwrap_or_default(),
        ));
        entry.commits += 1;
    }
    state.push((
        entry_name(&entry.summary.id),
        serde_json::to_vec(entry).unwrap_or_default(),
    ));
    Ok(state)
}

/// Forgets the oldest operations. Whatever it fails to remove is tried again after the next commit.
pub(super) async fn prune(host: &dyn Host) {
    for id in ids(host).await.unwrap_or_default().into_iter().skip(KEPT) {
        let entry = read::<Entry>(host, &entry_name(id)).await.ok().flatten();
        let _ = remove(
            host,
            &id.to_string(),
            entry.map_or(0, |entry| entry.commits),
        )
        .await;
    }
}

/// Forgets the operations that changed a file, and with them its earlier texts.
pub async fn purge(host: &dyn Host, path: &str) -> Result<()> {
    for Entry {
        summary, commits, ..
    } in entries(host).await?
    {
        if summary.files.iter().any(|file| file.path == path) {
            remove(host, &summary.id, commits).await?;
        }
    }
    Ok(())
}

async fn remove(host: &dyn Host, id: &str, commits: usize) -> Result<()> {
    for commit in 0..commits {
        host.write_state(&commit_name(id, commit), None).await?;
    }
    host.write_state(&entry_name(id), None).await
}

async fn ids(host: &dyn Host) -> Result<Vec<u64>> {
    let names = host.list_state(FOLDER).await?;
    let mut ids: Vec<u64> = names
        .iter()
        .filter_map(|name| name.strip_suffix(".json")?.parse().ok())
        .collect();
    order::sort_descending(&mut ids, |id| *id as f64);
    Ok(ids)
}

async fn read<T: serde::de::DeserializeOwned>(host: &dyn Host, name: &str) -> Result<Option<T>> {
    Ok(host
        .read_state(name)
        .await?
        .and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}

fn entry_name(id: impl std::fmt::Display) -> String {
    format!("{FOLDER}/{id}.json")
}

fn commit_name(id: &str, commit: usize) -> String {
    format!("reversals/{id}-{commit}.json")
}
