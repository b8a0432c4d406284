//! The operations that can be undone. Each has an entry, and a file of reversals for each of its commits.

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::{CodedMessage, Message};
use catena_notes::order;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::delta::Delta;
use super::report::HistoryEntry;
use crate::host::{Host, NoRequest};
use crate::session::Session;

const FOLDER: &str = "history";
/// By operation, the bytes that its record takes. Those of the first release are not in it, and so only age out.
const SIZES: &str = "history/sizes";
/// What is kept for as long as an operation is, as `ID.NAME`.
const ASIDE: &str = "aside";
const KEPT: usize = 100;
/// The history may take this many times the wiki's size, and in any wiki this many bytes.
const MAX_RATIO: usize = 2;
const ALWAYS_ALLOWED: usize = 256 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub summary: HistoryEntry,
    commits: usize,
    /// The size of its files of reversals.
    #[serde(default)]
    bytes: usize,
    /// The title's code and arguments. Without them, as the first release stored it, the title stays English.
    #[serde(default)]
    coded_title: Option<CodedMessage>,
}

/// How to take back one change to one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reversal {
    pub path: String,
    /// The whole text from before, where there is no `delta`.
    before: Option<String>,
    /// That text as a difference from the one that the change left, both with line feeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    delta: Option<Delta>,
    /// The text from before had a carriage return before each line feed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    had_returns: bool,
    /// A hash of the text that the change left.
    after: Option<String>,
    /// The change created the file from bytes, and the hash is of those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_bytes: bool,
}

/// A commit's file. The first release wrote a bare list, and refuses this shape rather than misread a difference.
#[derive(Serialize, Deserialize)]
struct Commit {
    reversals: Vec<Reversal>,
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
            bytes: 0,
            coded_title: None,
        }
    }
}

impl Reversal {
    pub fn new(path: &str, before: Option<&str>, after: Option<&str>) -> Self {
        let had_returns = before.is_some_and(|text| text.contains("\r\n"));
        let delta = before.zip(after).and_then(|(before, after)| {
            let plain = with_line_feeds(before);
            let is_even = !had_returns || plain.replace('\n', "\r\n") == before;
            is_even.then(|| Delta::between(&with_line_feeds(after), &plain))
        });
        Self {
            path: path.into(),
            before: before.filter(|_| delta.is_none()).map(String::from),
            delta,
            had_returns,
            after: after.map(hash),
            is_bytes: false,
        }
    }

    /// Whether the change created the file.
    pub fn is_creation(&self) -> bool {
        self.before.is_none() && self.delta.is_none()
    }

    pub fn of_bytes(path: &str, bytes: &[u8]) -> Self {
        Self {
            path: path.into(),
            before: None,
            delta: None,
            had_returns: false,
            after: Some(format!("{:032x}", xxh3_128(bytes))),
            is_bytes: true,
        }
    }

    pub fn fits_bytes(&self, bytes: &[u8]) -> bool {
        Self::of_bytes(&self.path, bytes).after == self.after
    }

    /// What the file held before, given what it holds now. `None` unless it is still as the change left it.
    pub fn reverse(&self, text: Option<&str>) -> Option<Option<String>> {
        if text.map(hash) != self.after {
            return None;
        }
        let Some(delta) = &self.delta else {
            return Some(self.before.clone());
        };
        let before = delta.apply(&with_line_feeds(text?))?;
        Some(Some(if self.had_returns {
            before.replace('\n', "\r\n")
        } else {
            before
        }))
    }
}

/// Obsidian's editor and git change line ends unasked, which is no edit.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn hash(text: &str) -> String {
    format!("{:032x}", xxh3_128(with_line_feeds(text).as_bytes()))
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
        entries.extend(entry(host, id).await?);
    }
    Ok(entries)
}

/// The operation with this id, or else the latest, if it is still in effect, and whether a later one is too.
pub async fn in_effect(host: &dyn Host, wanted: Option<&str>) -> Result<Option<(Entry, bool)>> {
    let mut has_later = false;
    for id in ids(host).await? {
        if let Some(entry) = entry(host, id).await?.filter(|entry| !entry.summary.undone) {
            if wanted.is_none_or(|id| id == entry.summary.id) {
                return Ok(Some((entry, has_later)));
            }
            has_later = true;
        }
    }
    Ok(None)
}

async fn entry(host: &dyn Host, id: u64) -> Result<Option<Entry>> {
    let mut entry = read::<Entry>(host, &entry_name(id)).await?;
    if let Some(entry) = &mut entry {
        entry.summary.title.set_coded(entry.coded_title.clone());
    }
    Ok(entry)
}

/// Latest first, which is the order in which they apply.
pub async fn reversals(host: &dyn Host, entry: &Entry) -> Result<Vec<Reversal>> {
    let mut reversals = Vec::new();
    for commit in (0..entry.commits).rev() {
        let name = commit_name(&entry.summary.id, commit);
        let bytes = host.read_state(&name).await?.unwrap_or_default();
        let found = serde_json::from_slice(&bytes).map(|commit: Commit| commit.reversals);
        let Ok(more) = found.or_else(|_| serde_json::from_slice(&bytes)) else {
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
        let bytes = serde_json::to_vec(&Commit { reversals }).unwrap_or_default();
        entry.bytes += bytes.len();
        state.push((commit_name(&entry.summary.id, entry.commits), bytes));
        entry.commits += 1;
    }
    state.push((
        entry_name(&entry.summary.id),
        serde_json::to_vec(entry).unwrap_or_default(),
    ));
    Ok(state)
}

/// Forgets the oldest operations, beyond a number and a size, and never `latest`. Whatever it fails to remove is tried
/// again after the next commit.
pub(super) async fn prune(host: &dyn Host, latest: &Entry, wiki_bytes: &dyn Fn() -> usize) {
    let ids = ids(host).await.unwrap_or_default();
    let mut sizes: BTreeMap<u64, usize> = BTreeMap::new();
    let saved = read::<Vec<(u64, usize)>>(host, SIZES).await.ok().flatten();
    sizes.extend(saved.into_iter().flatten());
    let listed: usize = latest
        .summary
        .files
        .iter()
        .map(|file| file.path.len() + 32)
        .sum();
    if let Ok(id) = latest.summary.id.parse()
        && !latest.summary.undone
    {
        sizes.insert(id, latest.bytes + listed + 256);
    }
    sizes.retain(|id, _| ids.contains(id));
    let mut allowed = ALWAYS_ALLOWED;
    if sizes.values().sum::<usize>() > allowed {
        allowed = allowed.max(MAX_RATIO * wiki_bytes());
    }
    let mut total = 0;
    for (age, id) in ids.into_iter().enumerate() {
        total += sizes.get(&id).unwrap_or(&0);
        if age >= KEPT || (age > 0 && total > allowed) {
            let commits = entry(host, id)
                .await
                .ok()
                .flatten()
                .map_or(0, |entry| entry.commits);
            if remove(host, &id.to_string(), commits).await.is_ok() {
                sizes.remove(&id);
            }
        }
    }
    if !latest.summary.id.is_empty() {
        let bytes = serde_json::to_vec(&Vec::from_iter(sizes)).unwrap_or_default();
        let _ = host.write_state(SIZES, Some(&bytes)).await;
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

/// Keeps bytes that are no file of the vault until the latest operation leaves the history. `None` drops them.
pub async fn set_aside(host: &dyn Host, name: &str, bytes: Option<&[u8]>) -> Result<()> {
    let old = find_aside(host, name).await?;
    let new = format!("{ASIDE}/{}.{name}", ids(host).await?.first().unwrap_or(&1));
    if bytes.is_some() {
        host.write_state(&new, bytes).await?;
    }
    for file in old.iter().filter(|file| bytes.is_none() || **file != new) {
        host.write_state(file, None).await?;
    }
    Ok(())
}

/// What [`set_aside`] keeps under this name.
pub async fn aside(host: &dyn Host, name: &str) -> Result<Option<Vec<u8>>> {
    match find_aside(host, name).await?.first() {
        Some(file) => host.read_state(file).await,
        None => Ok(None),
    }
}

async fn find_aside(host: &dyn Host, name: &str) -> Result<Vec<String>> {
    let files = host.list_state(ASIDE).await?.into_iter();
    Ok(files
        .filter(|file| file.split_once('.').is_some_and(|(_, own)| own == name))
        .map(|file| format!("{ASIDE}/{file}"))
        .collect())
}

async fn remove(host: &dyn Host, id: &str, commits: usize) -> Result<()> {
    for file in host.list_state(ASIDE).await? {
        if file.split('.').next() == Some(id) {
            host.write_state(&format!("{ASIDE}/{file}"), None).await?;
        }
    }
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
