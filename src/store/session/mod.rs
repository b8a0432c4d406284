//! What the core remembers between operations. All of it can be rebuilt from the vault.
//!
//! Operations overlap (a search during a compile), so no borrow may be held across an `await`.

pub mod cache;
pub mod embeddings;
pub mod file_stamps;
pub mod memos;
pub mod refresh;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::vault::Vault;
use catena_page::schema::Schema;

use crate::host::Host;
use crate::session::embeddings::Embeddings;
use crate::session::file_stamps::FileStamps;
use crate::session::memos::Memos;
use crate::session::refresh::Freshness;
use crate::settings::Settings;

#[derive(Default)]
pub struct Session {
    pub settings: RefCell<Settings>,
    pub vault: RefCell<Vault>,
    /// An operation that writes is running. There is one at a time.
    pub writing: Cell<bool>,
    /// `vault` holds changes that are not on disk yet, so it must be neither refreshed nor cached.
    pub staged: Cell<bool>,
    pub freshness: Freshness,
    pub embeddings: Embeddings,
    pub file_stamps: FileStamps,
    pub memos: Memos,
    /// The wiki's catalogue as it was last used. Only `wiki` knows what is in it.
    pub catalog: RefCell<Option<Rc<dyn Any>>>,
}

impl Session {
    /// The vault's schema, or the default one for the settings.
    pub fn schema(&self) -> Result<Schema> {
        let (settings, vault) = (self.settings.borrow(), self.vault.borrow());
        let mut schema = Schema::load(
            &vault,
            &settings.wiki_folder,
            &settings.raw_folder,
            &settings.language,
        )?;
        self.file_stamps.cover(&vault, &mut schema);
        Ok(schema)
    }

    /// Brings `vault` up to date with the files. Does nothing while `staged` is set.
    pub async fn refresh(&self, host: &dyn Host) -> Result<()> {
        refresh::everything(self, host).await
    }
}
