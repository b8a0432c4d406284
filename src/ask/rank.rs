//! Ranks the passages of the notes that search found. Sources and pages go through the same ranking, so that neither
//! is favoured when they are compared.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use crate::search::{telling_terms, terms};
use crate::wiki::citation::Citation;

/// BM25's saturation, and its discount for length.
const K1: f32 = 0.6;
const B: f32 = 0.3;
/// A word in the title or a heading above counts as this much of one in the passage.
const FRAME: f32 = 0.3;
/// What a passage gets from its note's score, from its better neighbour, and for opening its note.
const NOTE: f32 = 1.5;
const NEIGHBOUR: f32 = 0.15;
const OPENING: f32 = 0.1;
/// This many of a note's passages count in full, and the rest less and less, so that a long note does not crowd out
/// the one good passage of another.
const IN_FULL: usize = 6;
const FADE: f32 = 0.06;
/// Stems are cut to this many letters, which joins the forms of a word in languages that the stemmer does not know.
const STEM_LETTERS: usize = 5;

/// A note's passages, or the quotes behind a page's sentences.
#[derive(Default)]
pub struct Shelf {
    /// The page, unless it is a source's shelf.
    pub page: Option<String>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub citation: Citation,
    words: Bag,
    frame: Bag,
    /// Neighbours share it.
    block: usize,
}

/// A passage that may help.
#[derive(Clone)]
pub struct Lead {
    shelf: Rc<Shelf>,
    at: usize,
    pub score: f32,
}

/// Hashes of words, sorted.
pub struct Bag(Vec<u32>);

impl Bag {
    pub fn of(text: &str) -> Self {
        Self::from_terms(&terms(text))
    }

    /// Each word that says what `text` is about, once.
    pub fn telling(text: &str) -> Self {
        let mut bag = Self::from_terms(&telling_terms(text));
        bag.0.dedup();
        bag
    }

    fn from_terms(terms: &[String]) -> Self {
        let key = |term: &String| {
            let end = term.char_indices().nth(STEM_LETTERS).filter(|_| term.chars().all(char::is_alphabetic));
            xxh3_64(&term.as_bytes()[..end.map_or(term.len(), |(at, _)| at)]) as u32
        };
        let mut keys: Vec<u32> = terms.iter().map(key).collect();
        keys.sort_unstable();
        Self(keys)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// How many of these words `other` has.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|key| other.count(**key) > 0).count()
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|key| other.count(*key) == 0);
        self
    }

    fn count(&self, key: u32) -> usize {
        self.0[self.0.partition_point(|other| *other < key)..].iter().take_while(|other| **other == key).count()
    }
}

impl Item {
    pub fn new(citation: Citation, words: &str, frame: &str, block: usize) -> Self {
        Self { citation, words: Bag::of(words), frame: Bag::of(frame), block }
    }
}

impl Lead {
    pub fn citation(&self) -> &Citation {
        &self.shelf.items[self.at].citation
    }

    pub fn page(&self) -> Option<&String> {
        self.shelf.page.as_ref()
    }
}

/// The best passages first, with 1 as the best score. Each shelf comes with its note's score.
pub fn rank(query: &str, shelves: &[(Rc<Shelf>, f32)], most: usize) -> Vec<Lead> {
    let wanted = Some(Bag::telling(query)).filter(|bag| bag.size() > 0).unwrap_or_else(|| Bag::of(query));
    let items = || shelves.iter().flat_map(|(shelf, _)| &shelf.items);
    let count = items().count() as f32;
    let average = items().map(|item| item.words.size()).sum::<usize>().max(1) as f32 / count;
    let rarity = |key: &u32| {
        let uses = items().filter(|item| item.words.count(*key) > 0).count() as f32;
        (*key, (1.0 + (count - uses + 0.5) / (uses + 0.5)).ln())
    };
    let weights: Vec<(u32, f32)> = wanted.0.iter().take(200).map(rarity).collect();
    let by_words = |item: &Item| {
        let length = 1.0 - B + B * item.words.size() as f32 / average;
        let earned = |&(key, weight): &(u32, f32)| {
            let uses = item.words.count(key) as f32 + FRAME * item.frame.count(key).min(1) as f32;
            weight * uses / (uses + K1 * length)
        };
        weights.iter().map(earned).sum::<f32>()
    };
    let own: Vec<Vec<f32>> = shelves.iter().map(|(shelf, _)| shelf.items.iter().map(by_words).collect()).collect();
    let best_own = own.iter().flatten().copied().fold(f32::EPSILON, f32::max);
    let best_note = shelves.iter().map(|(_, score)| *score).fold(f32::EPSILON, f32::max);

    let mut leads = Vec::new();
    for ((shelf, note), own) in shelves.iter().zip(&own) {
        let mut order: Vec<usize> = (0..own.len()).collect();
        order.sort_by(|one, other| own[*other].total_cmp(&own[*one]));
        for (place, at) in (1_usize..).zip(order).take(most) {
            let item = &shelf.items[at];
            let beside = [at.wrapping_sub(1), at + 1].into_iter();
            let beside = beside.filter(|other| shelf.items.get(*other).is_some_and(|other| other.block == item.block));
            let neighbour = beside.map(|other| own[other]).fold(0.0, f32::max);
            let opening = if at == 0 { OPENING } else { 0.0 };
            let score = (own[at] + NEIGHBOUR * neighbour) / best_own + (NOTE + opening) * note / best_note;
            let score = score / (1.0 + FADE * place.saturating_sub(IN_FULL) as f32);
            leads.push(Lead { shelf: Rc::clone(shelf), at, score });
        }
    }
    best(leads, 0.0, most)
}

/// Joins weighted rankings. A passage keeps its best score, and gains `agreement` of each other one.
pub fn merge<'a>(rankings: impl IntoIterator<Item = (f32, &'a [Lead])>, agreement: f32, most: usize) -> Vec<Lead> {
    let mut leads = Vec::new();
    for (weight, ranking) in rankings {
        leads.extend(ranking.iter().map(|lead| Lead { score: lead.score * weight, ..lead.clone() }));
    }
    best(leads, agreement, most)
}

fn best(mut leads: Vec<Lead>, agreement: f32, most: usize) -> Vec<Lead> {
    let by_score = |one: &Lead, other: &Lead| other.score.total_cmp(&one.score);
    leads.sort_by(by_score);
    let mut kept: Vec<Lead> = Vec::new();
    for lead in leads.into_iter().take(most * 4) {
        match kept.iter_mut().find(|known| known.citation().is_same(lead.citation())) {
            Some(known) if known.page().is_none() => {
                *known = Lead { score: known.score + agreement * lead.score, ..lead }
            }
            Some(known) => known.score += agreement * lead.score,
            None => kept.push(lead),
        }
    }
    kept.sort_by(by_score);
    kept.truncate(most);
    let top = kept.first().map_or(1.0, |lead| lead.score.max(f32::EPSILON));
    kept.iter_mut().for_each(|lead| lead.score /= top);
    kept
}
