//! Keeps what an operation works out for each file, for as long as all that it read of the vault and the catalogue
//! stays the same.

use std::hash::{Hash, Hasher};

use catena_notes::memo::reads::{self, Answers, Reads, States, mix};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use super::Wiki;
use crate::host::Host;
use crate::session::memos::{self, SharedTable};

/// One computation's memos. It must depend on nothing but the vault, the catalogue, the schema and what it is `given`.
pub struct Recall<'a> {
    wiki: &'a Wiki<'a>,
    table: SharedTable,
    /// The states of a table of the operation's own, which notes what is asked of it.
    pub own: Option<&'a States>,
}

impl<'a> Recall<'a> {
    /// `name` is that of the saved table, and has no dash.
    pub async fn open(wiki: &'a Wiki<'a>, host: &dyn Host, name: &str) -> Self {
        Self {
            wiki,
            table: memos::load(wiki.session, host, name).await,
            own: None,
        }
    }

    /// The file's result, from its memo or else from `work`.
    pub fn of<T: Serialize + DeserializeOwned>(
        &self,
        path: &str,
        given: u64,
        work: impl FnOnce() -> T,
    ) -> T {
        self.get(path, given).unwrap_or_else(|| {
            let (result, reads) = reads::during(work);
            self.put(path, given, reads, encoded(&result));
            result
        })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, given: u64) -> Option<T> {
        let (vault, table) = (self.wiki.vault(), self.table.borrow());
        let answers = Answers([
            Some(vault.states()),
            Some(&self.wiki.catalog.states),
            self.own,
        ]);
        let (_, bytes) = table.get(path, mix(self.wiki.catalog.schema, given), &answers)?;
        postcard::from_bytes(bytes).ok()
    }

    /// The vault must be as it was while `reads` were noted.
    pub fn put(&self, path: &str, given: u64, reads: Reads, result: Vec<u8>) {
        let (vault, catalog) = (self.wiki.vault(), &self.wiki.catalog);
        // No memo is made of text that may never be written, or with a catalogue that is behind the vault.
        if self.wiki.session.staged.get() || catalog.vault != Some(vault.state()) {
            return;
        }
        let answers = Answers([Some(vault.states()), Some(&catalog.states), self.own]);
        let print = answers.print(mix(catalog.schema, given), &reads);
        self.table
            .borrow_mut()
            .put(&vault, path, print, reads, result);
    }
}

/// A result as a memo holds it.
pub fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::new()).expect("plain data serialises")
}

/// For what a computation is given.
pub fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}
