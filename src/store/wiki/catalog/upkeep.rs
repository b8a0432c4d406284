//! Brings the catalogue up to date, file by file. Building one is bringing an empty one up to date.

use std::cell::Cell;
use std::rc::Rc;

use catena_notes::memo::reads::{self, Answers};
use catena_notes::vault::Vault;
use catena_notes::vault::memos::Table;
use catena_page::names::name_key;
use catena_page::record::Record;
use catena_page::schema::Schema;

use super::entry::{Entry, Known};
use super::{Catalog, title_of};
use crate::session::Session;
use crate::wiki::recall::{encoded, hash_of};

/// The name of the catalogue's memos.
pub const TABLE: &str = "catalog";

impl Catalog {
    /// The catalogue of the vault as it is in memory. The session keeps it for the next operation.
    pub fn current(session: &Session, schema: &Schema) -> Rc<Self> {
        let (vault, stamp) = (session.vault.borrow(), hash_of(schema));
        let kept = session
            .catalog
            .take()
            .and_then(|kept| kept.downcast::<Self>().ok());
        let mut catalog = kept.filter(|kept| kept.schema == stamp).unwrap_or_default();
        if catalog.vault != Some(vault.state()) {
            let table = session.memos.table(TABLE);
            let mut update = Update {
                vault: &vault,
                schema,
                table: &mut table.borrow_mut(),
                keeps: !session.staged.get(),
            };
            // An operation that is still running keeps the catalogue that it began with.
            let own = Rc::make_mut(&mut catalog);
            own.schema = stamp;
            reads::unnoted(|| update.run(own));
        }
        session.catalog.replace(Some(Rc::clone(&catalog) as _));
        catalog
    }

    /// Takes in a file that an operation has staged. What is missing stays as it was when the operation began.
    pub(in crate::wiki) fn update(
        this: &mut Rc<Self>,
        session: &Session,
        path: &str,
        schema: &Schema,
    ) {
        // Without the session's hold on it, it need not be copied.
        let is_kept = |kept: &mut Rc<dyn std::any::Any>| {
            std::ptr::addr_eq(Rc::as_ptr(kept), Rc::as_ptr(this))
        };
        let was_kept = session.catalog.borrow_mut().take_if(is_kept).is_some();
        let own = Rc::make_mut(this);
        own.vault = None;
        own.read_beside_others(path, &session.vault.borrow(), schema);
        if was_kept {
            session.catalog.replace(Some(Rc::clone(this) as _));
        }
    }

    /// Has a record stand in for the one that its page holds.
    pub(in crate::wiki) fn assume(&mut self, record: Rc<Record>) {
        self.vault = None;
        let Some(mut known) = self.known.remove(record.page.as_str()) else {
            return;
        };
        self.lookup
            .set(&known.marks.names, &known.path, false, &mut self.states);
        self.records
            .remove(&known.path, known.marks.stamp, &mut self.states);
        known.print = None;
        Rc::make_mut(&mut known.marks).describe_record(&record);
        self.lookup
            .set(&known.marks.names, &known.path, true, &mut self.states);
        self.records
            .insert(&known.path, record, known.marks.stamp, &mut self.states);
        self.known.insert(known.path.to_string(), known);
    }

    fn read_beside_others(&mut self, path: &str, vault: &Vault, schema: &Schema) {
        self.remove(path);
        if vault.contains(path) {
            let entry = Entry::read(path, vault, schema, &|file| self.record_of(file).is_some());
            self.insert(path, entry, None);
        }
    }

    fn insert(&mut self, path: &str, entry: Entry, print: Option<u64>) {
        let (marks, states) = (entry.marks, &mut self.states);
        let shared = Rc::new(path.to_owned());
        self.lookup.set(&marks.names, &shared, true, states);
        self.receipts.set(&marks.receipts, &shared, true, states);
        if let Some(page) = entry.page {
            self.pages.insert(path, page, marks.stamp, states);
        }
        if let Some(record) = entry.record {
            self.records
                .insert(path, Rc::new(record), marks.stamp, states);
        }
        if !entry.rulings.is_empty() {
            self.rulings
                .insert(path, entry.rulings, marks.rulings_stamp, states);
        }
        self.interleaved
            .extend(entry.is_interleaved.then(|| path.into()));
        self.with_loose_markers
            .extend(entry.has_loose_marker.then(|| path.into()));
        self.with_dispute_marks
            .extend(entry.has_dispute_mark.then(|| path.into()));
        self.with_deletions
            .extend(entry.has_deletion.then(|| path.into()));
        self.indexes
            .extend(entry.index.map(|hash| (path.into(), hash)));
        self.unreadable
            .extend(entry.is_unreadable.then(|| path.into()));
        if entry.lacks_source || !entry.lacks_pages.is_empty() {
            self.lacking
                .insert(path.into(), (entry.lacks_source, entry.lacks_pages));
        }
        let known = Known {
            path: shared,
            print,
            marks: Rc::new(marks),
        };
        self.known.insert(path.into(), known);
    }

    fn remove(&mut self, path: &str) {
        let Some(Known {
            path: shared,
            marks,
            ..
        }) = self.known.remove(path)
        else {
            return;
        };
        let states = &mut self.states;
        self.lookup.set(&marks.names, &shared, false, states);
        self.receipts.set(&marks.receipts, &shared, false, states);
        self.pages.remove(path, marks.stamp, states);
        self.records.remove(path, marks.stamp, states);
        self.rulings.remove(path, marks.rulings_stamp, states);
        self.interleaved.remove(path);
        self.with_loose_markers.remove(path);
        self.with_dispute_marks.remove(path);
        self.with_deletions.remove(path);
        self.indexes.remove(path);
        self.unreadable.remove(path);
        self.lacking.remove(path);
    }
}

struct Update<'a> {
    vault: &'a Vault,
    schema: &'a Schema,
    table: &'a mut Table,
    /// No memo is made of text that may never be written.
    keeps: bool,
}

impl Update<'_> {
    fn run(&mut self, catalog: &mut Catalog) {
        let (vault, schema) = (self.vault, self.schema);
        let layout = &schema.layout;
        let (mut present, mut last) = (0, Vec::new());
        for (at, folder) in layout.folders().enumerate() {
            let is_done = |path: &&str| {
                let mut earlier = layout.folders().take(at);
                earlier.any(|other| other.is_empty() || catena_notes::paths::is_inside(path, other))
            };
            for path in vault.paths_under(folder).filter(|path| !is_done(path)) {
                present += 1;
                if !self.file(catalog, path) {
                    last.push(path);
                }
            }
        }
        if catalog.known.len() + last.len() != present {
            let is_listed = |path: &str| {
                let is_in = |folder: &String| {
                    folder.is_empty() || catena_notes::paths::is_inside(path, folder)
                };
                vault.contains(path) && layout.folders().any(is_in)
            };
            let gone = catalog.known.keys().filter(|path| !is_listed(path));
            for path in gone.cloned().collect::<Vec<_>>() {
                catalog.remove(&path);
            }
        }
        // A renamed file can be told from another page's source only now that all the others are known.
        for path in last {
            catalog.read_beside_others(path, vault, schema);
        }
        let lacking = catalog.lacking.iter();
        catalog.missing = lacking
            .clone()
            .filter(|(_, lacks)| lacks.0)
            .map(|(page, _)| page.clone())
            .collect();
        // A page that cannot be read just now must not get a twin.
        let is_fed = |path: &&String| {
            catalog
                .records
                .values()
                .any(|record| record.sent.contains_key(*path))
        };
        let unreadable = catalog.unreadable.iter().filter(is_fed);
        catalog.removed = lacking
            .flat_map(|(_, lacks)| lacks.1.clone())
            .chain(unreadable.map(|path| (name_key(title_of(path, schema)), path.clone())))
            .collect();
        catalog.vault = Some(vault.state());
    }

    /// Says whether it is done. If not, its record depends on the others, and it has been taken out.
    fn file(&mut self, catalog: &mut Catalog, path: &str) -> bool {
        let answers = Answers([Some(self.vault.states()), None, None]);
        if let Some((print, bytes)) = self.table.get(path, catalog.schema, &answers) {
            if catalog
                .known
                .get(path)
                .is_some_and(|known| known.print == Some(print))
            {
                return true;
            }
            if let Ok(entry) = postcard::from_bytes(bytes) {
                catalog.remove(path);
                catalog.insert(path, entry, Some(print));
                return true;
            }
        }
        catalog.remove(path);
        let needs_others = Cell::new(false);
        let (entry, reads) = reads::during(|| {
            Entry::read(path, self.vault, self.schema, &|_| {
                needs_others.replace(true)
            })
        });
        if needs_others.get() {
            return false;
        }
        let print = answers.print(catalog.schema, &reads);
        if self.keeps {
            self.table
                .put(self.vault, path, print, reads, encoded(&entry));
        }
        catalog.insert(path, entry, Some(print));
        true
    }
}
