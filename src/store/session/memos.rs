//! The session's tables of memos, and their files beside the saved index. A table is read when it is first needed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use catena_notes::vault::memos::Table;

use super::cache::FOLDER;
use crate::host::Host;
use crate::session::Session;

pub type SharedTable = Rc<RefCell<Table>>;

#[derive(Default)]
pub struct Memos {
    /// Tells this program from every other, whose memos may have been worked out by other rules.
    pub build: Cell<&'static str>,
    tables: RefCell<BTreeMap<String, Loaded>>,
}

#[derive(Default)]
struct Loaded {
    table: SharedTable,
    is_read: bool,
    /// Its files tell of text that has been deleted or retracted, which must not linger there.
    holds_deleted: bool,
}

impl Memos {
    /// The table as it is in memory.
    pub fn table(&self, name: &str) -> SharedTable {
        let mut tables = self.tables.borrow_mut();
        Rc::clone(&tables.entry(name.into()).or_default().table)
    }

    /// Has the next save write every table that was read.
    pub(super) fn make_due(&self) {
        for loaded in self.tables.borrow_mut().values_mut() {
            loaded.holds_deleted = true;
        }
    }

    pub(super) fn clear(&self) {
        self.tables.take();
    }

    fn format(&self) -> String {
        format!("memos {} {}", crate::VERSION, self.build.get())
    }
}

/// The table, with what earlier processes saved of it.
pub async fn load(session: &Session, host: &dyn Host, name: &str) -> SharedTable {
    let memos = &session.memos;
    let shared = memos.table(name);
    let is_read = memos
        .tables
        .borrow()
        .get(name)
        .is_some_and(|loaded| loaded.is_read);
    if is_read || !session.freshness.has_cache() {
        return shared;
    }
    let (mut table, mut number) = (Table::default(), 0);
    while let Ok(Some(bytes)) = host.read_state(&file_name(name, number)).await {
        table.add_part(&memos.format(), &bytes);
        number += 1;
    }
    if let Some(loaded) = memos.tables.borrow_mut().get_mut(name) {
        let was_read = std::mem::replace(&mut loaded.is_read, true);
        if !was_read && number > 0 {
            loaded.holds_deleted = table.drop_deleted(&session.vault.borrow());
            loaded.table.replace(table);
        }
    }
    shared
}

/// Reads every saved table, so that the next save takes out what tells of deleted notes.
pub(super) async fn load_all(session: &Session, host: &dyn Host) {
    for file in host.list_state(FOLDER).await.unwrap_or_default() {
        if let Some(name) = file.strip_suffix("-0.bin") {
            load(session, host, name).await;
        }
    }
}

/// Saves each table that is this far behind. A full or read-only disk costs only the next start's speed.
pub(super) async fn save(session: &Session, host: &dyn Host, least: usize) {
    let memos = &session.memos;
    let mut due = Vec::new();
    for (name, loaded) in memos.tables.borrow_mut().iter_mut() {
        let mut table = loaded.table.borrow_mut();
        if loaded.is_read && (std::mem::take(&mut loaded.holds_deleted) || table.unsaved() >= least)
        {
            due.push((
                name.clone(),
                table.parts(&memos.format(), &session.vault.borrow()),
            ));
        }
    }
    for (name, parts) in due {
        for (number, part) in parts.iter().enumerate() {
            let _ = host
                .write_state(&file_name(&name, number), Some(part))
                .await;
        }
        for file in host.list_state(FOLDER).await.unwrap_or_default() {
            let number = file
                .strip_prefix(&name)
                .and_then(|rest| rest.strip_prefix('-')?.strip_suffix(".bin")?.parse().ok());
            if let Some(number) = number.filter(|number| *number >= parts.len()) {
                let _ = host.write_state(&file_name(&name, number), None).await;
            }
        }
    }
}

fn file_name(table: &str, number: usize) -> String {
    format!("{FOLDER}/{table}-{number}.bin")
}
