//! Finds near-identical texts without comparing every pair: MinHash over runs of three words, with banding.

use serde::{Deserialize, Serialize};

use super::hashing::{Hashed, chained};
use super::note::Word;

const BINS: usize = 64;
const BAND: usize = 4;
/// Shorter pages are alike because their template is.
const MIN_WORDS: usize = 40;
/// A page is compared with this many others of each band at most.
const MAX_PEERS: usize = 4;

/// The least hash that fell into each bin.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sketch(Vec<u32>);

impl Sketch {
    pub fn of(words: &[Word]) -> Option<Self> {
        let mut bins = [u32::MAX; BINS];
        for run in words.windows(3) {
            let hash = chained(chained(chained(0, run[0].hash), run[1].hash), run[2].hash);
            let bin = &mut bins[(hash >> 58) as usize];
            *bin = (*bin).min(hash as u32);
        }
        (words.len() >= MIN_WORDS).then(|| Self(bins.into()))
    }

    /// An estimate of the share of runs that both texts have, of those that either has.
    fn likeness(&self, other: &Self) -> f32 {
        let used = || {
            self.0
                .iter()
                .zip(&other.0)
                .filter(|(one, other)| **one != u32::MAX || **other != u32::MAX)
        };
        used().filter(|(one, other)| one == other).count() as f32 / used().count() as f32
    }
}

/// For each text that is at least this much like an earlier one: its position, and the earlier one's.
pub fn alike<'a>(sketches: impl Iterator<Item = &'a Sketch>, least: f32) -> Vec<(usize, usize)> {
    let sketches: Vec<&Sketch> = sketches.collect();
    let mut twins: Vec<Option<usize>> = vec![None; sketches.len()];
    let mut previous = vec![None; sketches.len()];
    let mut latest = Hashed::<usize>::default();
    for band in (0..BINS).step_by(BAND) {
        latest.clear();
        for (at, sketch) in sketches.iter().enumerate() {
            let key = sketch.0[band..band + BAND]
                .iter()
                .fold(0, |key, bin| chained(key, u64::from(*bin)));
            previous[at] = latest.insert(key, at);
            let mut peers =
                std::iter::successors(previous[at], |peer| previous[*peer]).take(MAX_PEERS);
            twins[at] =
                twins[at].or_else(|| peers.find(|peer| sketch.likeness(sketches[*peer]) >= least));
        }
    }
    twins
        .into_iter()
        .enumerate()
        .filter_map(|(at, twin)| Some((at, twin?)))
        .collect()
}
