//! A map by path that notes what is asked of it, so that a memo depends only on the entries that it looked at.

use std::collections::{BTreeMap, btree_map};
use std::ops::{Deref, Index};

use catena_notes::memo::reads::{Owner, States, Topic, mix};
use xxhash_rust::xxh3::xxh3_64;

/// `TOPIC` is that of one entry, and the next number that of all of them.
#[derive(Clone)]
pub struct ByPath<T, const TOPIC: u8>(BTreeMap<String, T>);

impl<T, const TOPIC: u8> ByPath<T, TOPIC> {
    const ONE: Topic = Topic(Owner::Catalog, TOPIC);
    const ALL: Topic = Topic(Owner::Catalog, TOPIC + 1);

    pub fn get<Path: AsRef<str> + ?Sized>(&self, path: &Path) -> Option<&T> {
        Self::ONE.ask(path.as_ref());
        self.0.get(path.as_ref())
    }

    pub fn contains_key<Path: AsRef<str> + ?Sized>(&self, path: &Path) -> bool {
        self.get(path).is_some()
    }

    /// Makes the computation at hand depend on every entry.
    pub fn ask_all(&self) {
        Self::ALL.ask("");
    }

    /// `stamp` is a hash of the value, and has to be given again to remove it.
    pub(super) fn insert(&mut self, path: &str, value: T, stamp: u64, states: &mut States) {
        self.0.insert(path.into(), value);
        Self::account(path, stamp, true, states);
    }

    pub(super) fn remove(&mut self, path: &str, stamp: u64, states: &mut States) {
        if self.0.remove(path).is_some() {
            Self::account(path, stamp, false, states);
        }
    }

    fn account(path: &str, stamp: u64, present: bool, states: &mut States) {
        states.set(Self::ONE.about(path), stamp, present);
        states.set(
            Self::ALL.about(""),
            mix(xxh3_64(path.as_bytes()), stamp),
            present,
        );
    }
}

impl<T, const TOPIC: u8> Default for ByPath<T, TOPIC> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T, const TOPIC: u8> Deref for ByPath<T, TOPIC> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        self.ask_all();
        &self.0
    }
}

impl<T, const TOPIC: u8, Path: AsRef<str> + ?Sized> Index<&Path> for ByPath<T, TOPIC> {
    type Output = T;

    fn index(&self, path: &Path) -> &T {
        self.get(path).expect("the catalogue has the path")
    }
}

impl<'a, T, const TOPIC: u8> IntoIterator for &'a ByPath<T, TOPIC> {
    type Item = (&'a String, &'a T);
    type IntoIter = btree_map::Iter<'a, String, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
