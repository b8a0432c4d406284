//! What the core remembers between operations. All of it can be rebuilt from the vault.
//!
//! Operations overlap (a search during a compile), so no borrow may be held across an `await`.

use std::cell::{Cell, RefCell};

use crate::error::Result;
use crate::host::Host;
use crate::search::embeddings::Embeddings;
use crate::settings::Settings;
use crate::vault::Vault;
use crate::vault::refresh::{self, Freshness};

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
}

impl Session {
    /// Brings `vault` up to date with the files. Does nothing while `staged` is set.
    pub async fn refresh(&self, host: &dyn Host) -> Result<()> {
        refresh::everything(self, host).await
    }
}
