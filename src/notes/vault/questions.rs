//! What a computation can ask of the vault, and the states by which a memo tells whether an answer has changed.

use xxhash_rust::xxh3::xxh3_64;

use super::{File, Vault, link_key};
use crate::memo::reads::{self, Owner, Question, States, Topic, mix};

/// Anything at all: it is asked by whatever goes through many files.
const ALL: Topic = Topic(Owner::Vault, 0);
/// Which files have this name, with or without `.md`.
const NAME: Topic = Topic(Owner::Vault, 1);
/// What the file at this path holds.
pub(super) const TEXT: Topic = Topic(Owner::Vault, 2);
/// Its time and size.
pub(super) const STAT: Topic = Topic(Owner::Vault, 3);

fn everything() -> Question {
    ALL.about_hash(0)
}

pub(super) fn ask_name(path: &str) {
    reads::ask_with(|| NAME.about_hash(link_key(path)));
}

/// Adds a file to the states, or takes it out.
pub(super) fn account(states: &mut States, file: &File, present: bool) {
    let path = xxh3_64(file.path.as_bytes());
    let text = file.note.as_ref().map_or(0, |note| {
        let json = note.json.as_deref().unwrap_or_default();
        mix(note.version, xxh3_64(json.as_bytes()))
    });
    let stat = mix(file.modified.to_bits(), file.size.to_bits()) ^ u64::from(file.unverified);
    states.set(NAME.about_hash(link_key(&file.path)), path, present);
    states.set(TEXT.about(&file.path), text, present);
    states.set(STAT.about(&file.path), stat, present);
    states.set(everything(), mix(mix(path, text), stat), present);
}

impl Vault {
    /// They are worked out when first needed, since a search needs none.
    pub fn states(&self) -> &States {
        self.states.get_or_init(|| {
            let mut states = States::default();
            for file in self.files.iter().flatten() {
                account(&mut states, file, true);
            }
            states
        })
    }

    /// A hash of every file's path, text, time and size.
    pub fn state(&self) -> u64 {
        self.states().of(everything())
    }

    /// Makes the computation at hand depend on every file.
    pub fn ask_everything() {
        reads::ask_with(everything);
    }
}
