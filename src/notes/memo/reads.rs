//! Notes the questions that a computation asks, and tells whether their answers have changed since.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Who answers a question.
#[derive(Clone, Copy)]
pub enum Owner {
    Vault,
    Catalog,
    /// A table that the operation at hand has made for itself.
    Operation,
}

/// A kind of question, such as "what is the text of the file at this path?". The number tells an owner's kinds apart.
#[derive(Clone, Copy)]
pub struct Topic(pub Owner, pub u8);

/// A hash of a topic and a subject, with the owner in its two highest bits.
#[derive(Clone, Copy)]
pub struct Question(pub(super) u64);

/// The questions that a computation asked. Two that share their short form only spoil each other's memos.
#[derive(Default, Serialize, Deserialize)]
pub struct Reads(#[serde(with = "serde_bytes")] Box<[u8]>);

/// For each of an owner's questions, a sum of the hashes of what its answer is made of.
#[derive(Clone, Default)]
pub struct States(FxHashMap<u32, u64>);

/// The states of each [`Owner`].
pub struct Answers<'a>(pub [Option<&'a States>; 3]);

thread_local! {
    static ASKED: RefCell<Option<Vec<u32>>> = const { RefCell::new(None) };
}

impl Topic {
    pub fn about(self, subject: &str) -> Question {
        self.about_hash(xxh3_64_with_seed(subject.as_bytes(), 1))
    }

    pub fn about_hash(self, subject: u64) -> Question {
        Question((self.0 as u64) << 62 | mix(subject, self.1.into()) >> 2)
    }

    /// Like `about(subject).ask()`, at no cost while nothing is noting.
    pub fn ask(self, subject: &str) {
        ask_with(|| self.about(subject));
    }
}

impl Question {
    pub fn ask(self) {
        ask_with(|| self);
    }

    fn short(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

pub(crate) fn ask_with(question: impl FnOnce() -> Question) {
    ASKED.with_borrow_mut(|asked| {
        if let Some(asked) = asked {
            asked.push(question().short());
        }
    });
}

impl Reads {
    fn of(mut asked: Vec<u32>) -> Self {
        asked.sort_unstable();
        asked.dedup();
        let reads = Self(asked.iter().flat_map(|short| short.to_le_bytes()).collect());
        reads.repeat();
        reads
    }

    fn each(&self) -> impl Iterator<Item = u32> {
        let (shorts, _) = self.0.as_chunks();
        shorts.iter().map(|bytes| u32::from_le_bytes(*bytes))
    }

    /// A computation that uses this one's result depends on its questions too.
    pub fn repeat(&self) {
        ASKED.with_borrow_mut(|asked| asked.iter_mut().for_each(|asked| asked.extend(self.each())));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len()
    }
}

/// Runs `work`, and gives the questions that it asked.
pub fn during<T>(work: impl FnOnce() -> T) -> (T, Reads) {
    let outer = ASKED.replace(Some(Vec::new()));
    let result = work();
    (result, Reads::of(ASKED.replace(outer).unwrap_or_default()))
}

/// Like [`during`], without the questions of whatever runs while `work` waits.
pub async fn during_future<T>(work: impl Future<Output = T>) -> (T, Reads) {
    let (mut work, mut asked) = (std::pin::pin!(work), Some(Vec::new()));
    let result = std::future::poll_fn(|context| {
        let outer = ASKED.replace(asked.take());
        let poll = work.as_mut().poll(context);
        asked = ASKED.replace(outer);
        poll
    })
    .await;
    (result, Reads::of(asked.unwrap_or_default()))
}

/// Runs `work` without noting its questions. The caller has to account for what it read in another way.
pub fn unnoted<T>(work: impl FnOnce() -> T) -> T {
    let outer = ASKED.take();
    let result = work();
    ASKED.set(outer);
    result
}

impl States {
    /// Adds a part to a question's answer, or takes one away.
    pub fn set(&mut self, question: Question, part: u64, present: bool) {
        let part = mix(question.0, part);
        let state = self.0.entry(question.short()).or_default();
        *state = state.wrapping_add(if present { part } else { part.wrapping_neg() });
        if *state == 0 {
            self.0.remove(&question.short());
        }
    }

    pub fn of(&self, question: Question) -> u64 {
        self.0.get(&question.short()).copied().unwrap_or(0)
    }
}

impl Answers<'_> {
    /// A hash of `given` and of the present answers to these questions.
    pub fn print(&self, given: u64, reads: &Reads) -> u64 {
        reads.each().fold(mix(given, 0), |print, short| {
            let states = self.0.get((short >> 30) as usize).copied().flatten();
            let state = states.and_then(|states| states.0.get(&short));
            mix(print, state.copied().unwrap_or(0) ^ u64::from(short))
        })
    }
}

/// A hash of two numbers, in this order.
pub fn mix(one: u64, other: u64) -> u64 {
    let spread = |value: u64| {
        let value = (value ^ (value >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let value = (value ^ (value >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        value ^ (value >> 32)
    };
    spread(spread(one.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ other)
}
