//! Runs a fixture's operations as the command line does, each in a new process, with the caches that earlier ones left.
//! `CATENA_CACHES=present`, `stale` or `deleted` does so for every test, and the random walk goes through all of them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde_json::{Value, json};

use super::{Fixture, MemoryHost, block_on};

/// How many operations a stale cache is behind.
const STALE_BY: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CacheMode {
    /// One session runs every operation, as in the plugin.
    Running,
    Present,
    Stale,
    Deleted,
}

pub struct Caches {
    pub mode: Cell<CacheMode>,
    /// The cache's files before each operation so far.
    earlier: RefCell<Vec<BTreeMap<String, Vec<u8>>>>,
}

impl Default for Caches {
    fn default() -> Self {
        let mode = match std::env::var("CATENA_CACHES").as_deref() {
            Ok("present") => CacheMode::Present,
            Ok("stale") => CacheMode::Stale,
            Ok("deleted") => CacheMode::Deleted,
            Ok(other) => panic!("CATENA_CACHES is {other}, and not present, stale or deleted"),
            Err(_) => CacheMode::Running,
        };
        Self {
            mode: mode.into(),
            earlier: RefCell::default(),
        }
    }
}

impl Caches {
    /// Every change is cached, however small, and no such write counts as the operation's.
    pub fn are_eager(&self) -> bool {
        self.mode.get() != CacheMode::Running
    }
}

impl Fixture {
    /// The session for the next operation, unless that is the fixture's own.
    pub(super) fn new_process(&self) -> Option<Session> {
        let caches = &self.host.caches;
        if !caches.are_eager() {
            return None;
        }
        let state = &mut self.host.disk.borrow_mut().state;
        let now: BTreeMap<_, _> = state
            .extract_if(.., |name, _| name.starts_with("index/"))
            .collect();
        let mut earlier = caches.earlier.borrow_mut();
        earlier.push(now.clone());
        match caches.mode.get() {
            CacheMode::Deleted => {}
            CacheMode::Stale => {
                let old = earlier[earlier.len().saturating_sub(1 + STALE_BY)].clone();
                // Every other time only the memos are old, as when sync has brought some of the files.
                let is_old = |name: &String| earlier.len().is_multiple_of(2) || name.contains('-');
                state.extend(now.into_iter().filter(|(name, _)| !is_old(name)));
                state.extend(old.into_iter().filter(|(name, _)| is_old(name)));
            }
            _ => state.extend(now),
        }
        let session = Session::default();
        session
            .settings
            .replace(self.session.settings.borrow().clone());
        session.freshness.worth_caching.set(Some(1));
        Some(session)
    }

    /// The status, lint and the catalogue are those of a core that starts with no cache.
    pub fn assert_caches_change_nothing(&self) {
        let host = MemoryHost::default();
        host.disk.replace(self.host.disk.borrow().clone());
        host.disk
            .borrow_mut()
            .state
            .retain(|name, _| !name.starts_with("index/"));
        host.caches.mode.set(CacheMode::Running);
        let cold = Self::on(host);
        cold.session
            .settings
            .replace(self.session.settings.borrow().clone());
        for operation in ["status", "lint"] {
            assert_eq!(
                self.run(operation, json!({})),
                cold.run(operation, json!({})),
                "{operation}"
            );
        }
        assert_eq!(self.catalogue(), cold.catalogue());
    }

    fn catalogue(&self) -> Value {
        let process = self.new_process();
        let wiki = block_on(Wiki::open(
            process.as_ref().unwrap_or(&self.session),
            &self.host,
        ))
        .unwrap();
        let catalog = &wiki.catalog;
        let records = catalog.records.values().map(|record| {
            let own = catalog.record_of(&record.source).map(|own| &own.page);
            format!("{record:?} {own:?} {:?}", catalog.receipts.behind(record))
        });
        let pages = catalog
            .pages
            .iter()
            .map(|(path, page)| format!("{path} {page:?} {:?}", catalog.spelled_like(&page.title)));
        json!({
            "records": records.collect::<Vec<_>>(),
            "pages": pages.collect::<Vec<_>>(),
            "missing": catalog.missing_pages().collect::<Vec<_>>(),
            "interleaved": catalog.interleaved,
        })
    }
}
