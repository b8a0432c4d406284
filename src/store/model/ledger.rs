//! The record of every paid call, kept in the state folder by day and model. It holds no prompt and no reply.
//!
//! Each operation has a file of its own, so that neither two processes nor two synced devices overwrite each other.
//! A call is entered before it is sent, and so is on record even if the program dies while it runs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::usage::Usage;
use crate::host::Host;

const FOLDER: &str = "spend";
/// More files of past days than this are joined into one.
const MAX_FILES: usize = 50;

thread_local! {
    static OPERATIONS: Cell<u32> = const { Cell::new(0) };
}

/// What one operation spent on one model on one day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    operation: String,
    pub date: String,
    pub model: String,
    pub usage: Usage,
}

/// One operation's part of the record.
pub(crate) struct Ledger {
    operation: String,
    /// One for each call.
    calls: RefCell<Vec<Entry>>,
    is_saving: Cell<bool>,
    has_changed: Cell<bool>,
}

impl Ledger {
    pub fn new(host: &dyn Host) -> Self {
        Self {
            operation: unique_name(host),
            calls: RefCell::default(),
            is_saving: Cell::new(false),
            has_changed: Cell::new(false),
        }
    }

    /// Enters a call that is about to be sent, and returns its number.
    pub async fn open(&self, host: &dyn Host, model: String, usage: Usage) -> usize {
        let entry = Entry {
            operation: self.operation.clone(),
            date: host.now().date,
            model,
            usage,
        };
        let number = self.calls.borrow().len();
        self.calls.borrow_mut().push(entry);
        self.save(host).await;
        number
    }

    /// Replaces a call's entry by what it really used, which is nothing if it was rejected.
    pub async fn settle(&self, host: &dyn Host, number: usize, usage: Usage) {
        self.calls.borrow_mut()[number].usage = usage;
        self.save(host).await;
    }

    /// Writes one at a time, so that an older sum never lands on a newer one. A read-only vault can still be asked.
    async fn save(&self, host: &dyn Host) {
        self.has_changed.set(true);
        if self.is_saving.replace(true) {
            return;
        }
        let _saving = ClearOnDrop(&self.is_saving);
        while self.has_changed.replace(false) {
            write(host, &self.operation, &self.sums()).await;
        }
    }

    fn sums(&self) -> Vec<Entry> {
        let mut sums: Vec<Entry> = Vec::new();
        for call in self
            .calls
            .borrow()
            .iter()
            .filter(|call| call.usage.calls > 0)
        {
            match sums
                .iter_mut()
                .find(|sum| sum.date == call.date && sum.model == call.model)
            {
                Some(sum) => sum.usage = sum.usage + call.usage,
                None => sums.push(call.clone()),
            }
        }
        sums
    }
}

struct ClearOnDrop<'a>(&'a Cell<bool>);

impl Drop for ClearOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

/// The entries of all operations. One that is in several files, as after a sync conflict, counts once.
pub async fn entries(host: &dyn Host) -> Vec<Entry> {
    let today = host.now().date;
    let mut found: BTreeMap<(String, String, String), Entry> = BTreeMap::new();
    let mut past_files = Vec::new();
    for name in host.list_state(FOLDER).await.unwrap_or_default() {
        let path = format!("{FOLDER}/{name}");
        let bytes = host
            .read_state(&path)
            .await
            .ok()
            .flatten()
            .unwrap_or_default();
        let Ok(entries) = serde_json::from_slice::<Vec<Entry>>(&bytes) else {
            continue;
        };
        if entries.iter().all(|entry| entry.date < today) {
            past_files.push(path);
        }
        for entry in entries {
            let key = (
                entry.date.clone(),
                entry.operation.clone(),
                entry.model.clone(),
            );
            if found
                .get(&key)
                .is_none_or(|known| entry.usage.exceeds(&known.usage))
            {
                found.insert(key, entry);
            }
        }
    }
    let all: Vec<Entry> = found.into_values().collect();
    let past = &all[..all.partition_point(|entry| entry.date < today)];
    if past_files.len() > MAX_FILES && write(host, &unique_name(host), past).await {
        for path in past_files {
            let _ = host.write_state(&path, None).await;
        }
    }
    all
}

/// Says whether it was written.
async fn write(host: &dyn Host, name: &str, entries: &[Entry]) -> bool {
    let bytes = serde_json::to_vec(entries)
        .ok()
        .filter(|_| !entries.is_empty());
    let path = format!("{FOLDER}/{name}.json");
    host.write_state(&path, bytes.as_deref()).await.is_ok()
}

fn unique_name(host: &dyn Host) -> String {
    let number = OPERATIONS.replace(OPERATIONS.get() + 1);
    format!(
        "{}-{}-{number}",
        host.now().milliseconds as u64,
        host.holder()
    )
}
