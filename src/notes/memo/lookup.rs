//! Paths by the questions that they answer, such as "which pages have this alias?". It notes each question.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::reads::{Question, States};

/// The questions that one file answers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Keys(#[serde(with = "serde_bytes")] Box<[u8]>);

#[derive(Clone, Default)]
pub struct Lookup(FxHashMap<u64, Paths>);

/// Sorted. Most questions have one answer, which then needs no list.
#[derive(Clone)]
enum Paths {
    One(Rc<String>),
    Several(Vec<Rc<String>>),
}

impl Keys {
    pub fn of(questions: &[Question]) -> Self {
        let mut keys: Vec<u64> = questions.iter().map(|question| question.0).collect();
        keys.sort_unstable();
        keys.dedup();
        Self(keys.iter().flat_map(|key| key.to_le_bytes()).collect())
    }
}

impl Lookup {
    /// Enters a path under each of its keys, or takes it out.
    pub fn set(&mut self, keys: &Keys, path: &Rc<String>, present: bool, states: &mut States) {
        let part = xxh3_64(path.as_bytes());
        for key in keys
            .0
            .as_chunks()
            .0
            .iter()
            .map(|key| u64::from_le_bytes(*key))
        {
            states.set(Question(key), part, present);
            match self.0.entry(key) {
                Entry::Vacant(entry) if present => drop(entry.insert(Paths::One(Rc::clone(path)))),
                Entry::Vacant(_) => {}
                Entry::Occupied(mut entry) => {
                    let mut paths = match entry.get_mut() {
                        Paths::One(only) => vec![Rc::clone(only)],
                        Paths::Several(paths) => std::mem::take(paths),
                    };
                    match paths.binary_search(path) {
                        Err(at) if present => paths.insert(at, Rc::clone(path)),
                        Ok(at) if !present => drop(paths.remove(at)),
                        _ => {}
                    }
                    if paths.is_empty() {
                        entry.remove();
                    } else {
                        entry.insert(Paths::Several(paths));
                    }
                }
            }
        }
    }

    /// Sorted.
    pub fn get(&self, question: Question) -> &[Rc<String>] {
        question.ask();
        match self.0.get(&question.0) {
            None => &[],
            Some(Paths::One(only)) => std::slice::from_ref(only),
            Some(Paths::Several(paths)) => paths,
        }
    }

    pub fn has(&self, question: Question, path: &str) -> bool {
        let paths = self.get(question);
        paths
            .binary_search_by(|known| known.as_str().cmp(path))
            .is_ok()
    }
}
