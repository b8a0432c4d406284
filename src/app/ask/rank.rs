//! Ranks the passages of the notes that search found. Sources and pages go through the same ranking, so that neither
//! is favoured when they are compared.

use std::rc::Rc;

use catena_notes::order;
use catena_page::citation::Citation;

use super::bag::Bag;
use super::shelf::{Item, Shelf};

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

/// A passage that may help.
#[derive(Clone)]
pub struct Lead {
    shelf: Rc<Shelf>,
    at: usize,
    pub score: f32,
    /// What search gave its note or page.
    note: f32,
}

/// A shelf, with what search gave its note.
pub type Found = (Rc<Shelf>, f32);

/// BM25 for one query, with each word as rare as it is on some shelves.
struct Scale {
    weights: Vec<(u32, f32)>,
    average: f32,
}

impl Scale {
    fn new(query: &str, shelves: &[Found]) -> Self {
        let wanted = Some(Bag::telling(query))
            .filter(|bag| bag.size() > 0)
            .unwrap_or_else(|| Bag::of(query));
        let items = || shelves.iter().flat_map(|(shelf, _)| &shelf.items);
        let count = items().count() as f32;
        let rarity = |key: &u32| {
            let uses = items().filter(|item| item.words.count(*key) > 0).count() as f32;
            (*key, (1.0 + (count - uses + 0.5) / (uses + 0.5)).ln())
        };
        Self {
            weights: wanted.keys().iter().take(200).map(rarity).collect(),
            average: items().map(|item| item.words.size()).sum::<usize>().max(1) as f32 / count,
        }
    }

    fn of(&self, item: &Item) -> f32 {
        let length = 1.0 - B + B * item.words.size() as f32 / self.average;
        let earned = |&(key, weight): &(u32, f32)| {
            let uses = item.words.count(key) as f32 + FRAME * item.frame.count(key).min(1) as f32;
            weight * uses / (uses + K1 * length)
        };
        self.weights.iter().map(earned).sum()
    }

    /// The weight of the query's words that an item has at all. A page's title repeats its quotes' words, which
    /// must not make a quote look better there than in its source.
    fn coverage(&self, item: &Item) -> f32 {
        let has = |(key, _): &&(u32, f32)| item.words.count(*key) + item.frame.count(*key) > 0;
        self.weights
            .iter()
            .filter(has)
            .map(|(_, weight)| weight)
            .sum()
    }
}

impl Lead {
    pub fn citation(&self) -> &Citation {
        &self.item().citation
    }

    fn item(&self) -> &Item {
        &self.shelf.items[self.at]
    }

    pub fn page(&self) -> Option<&String> {
        self.shelf.page.as_ref()
    }
}

/// The best passages first, with 1 as the best score.
pub fn rank(query: &str, shelves: &[Found], most: usize) -> Vec<Lead> {
    let scale = Scale::new(query, shelves);
    let by_words = |(shelf, _): &Found| shelf.items.iter().map(|item| scale.of(item)).collect();
    let own: Vec<Vec<f32>> = shelves.iter().map(by_words).collect();
    let best_own = own.iter().flatten().copied().fold(f32::EPSILON, f32::max);
    let best_note = shelves
        .iter()
        .map(|(_, score)| *score)
        .fold(f32::EPSILON, f32::max);

    let mut leads = Vec::new();
    for ((shelf, note), own) in shelves.iter().zip(&own) {
        let order = order::ranked(own.iter().map(|&score| score.into()).collect());
        for (place, at) in (1_usize..).zip(order).take(most) {
            let item = &shelf.items[at];
            let beside = [at.wrapping_sub(1), at + 1].into_iter();
            let beside = beside.filter(|other| {
                shelf
                    .items
                    .get(*other)
                    .is_some_and(|other| other.block == item.block)
            });
            let neighbour = beside.map(|other| own[other]).fold(0.0, f32::max);
            let opening = if at == 0 { OPENING } else { 0.0 };
            let score =
                (own[at] + NEIGHBOUR * neighbour) / best_own + (NOTE + opening) * note / best_note;
            let score = score / (1.0 + FADE * place.saturating_sub(IN_FULL) as f32);
            leads.push(Lead {
                shelf: Rc::clone(shelf),
                at,
                score,
                note: *note,
            });
        }
    }
    best(leads, 0.0, most)
}

/// Adds the wiki's leads to the sources', which keep their order and their scores. Each ranking's best has the score 1
/// however poor it is, so those scores cannot be compared. A page's quote goes before a source's passage only if it
/// wins on both counts that ranking has: it has more of the query's words, each as rare as it is on the `shelves` of
/// both, and search rated its page at least as high as that source.
pub fn weave(
    query: &str,
    shelves: &[Found],
    in_sources: &[Lead],
    through_wiki: &[Lead],
    most: usize,
) -> Vec<Lead> {
    let scale = Scale::new(query, shelves);
    let merits: Vec<(f32, f32)> = in_sources
        .iter()
        .map(|lead| (scale.coverage(lead.item()), lead.note))
        .collect();
    let mut before = vec![Vec::new(); in_sources.len() + 1];
    for lead in through_wiki {
        let own = scale.coverage(lead.item());
        let at = merits
            .iter()
            .rposition(|&(words, note)| words >= own || note > lead.note)
            .map_or(0, |last| last + 1);
        let above = at.checked_sub(1).map_or(1.0, |last| in_sources[last].score);
        let below = in_sources.get(at).map_or(0.0, |next| next.score);
        before[at].push(Lead {
            score: lead.score.min(above).max(below),
            ..lead.clone()
        });
    }
    let mut leads = Vec::new();
    for (at, added) in before.into_iter().enumerate() {
        leads.extend(added);
        leads.extend(in_sources.get(at).cloned());
    }
    best(leads, 0.0, most)
}

/// Joins weighted rankings. A passage keeps its best score, and gains `agreement` of each other one.
pub fn merge(rankings: &[(f32, Vec<Lead>)], agreement: f32, most: usize) -> Vec<Lead> {
    let mut leads = Vec::new();
    for (weight, ranking) in rankings {
        leads.extend(ranking.iter().map(|lead| Lead {
            score: lead.score * weight,
            ..lead.clone()
        }));
    }
    best(leads, agreement, most)
}

fn best(mut leads: Vec<Lead>, agreement: f32, most: usize) -> Vec<Lead> {
    let by_score = |lead: &Lead| f64::from(lead.score);
    order::sort_descending(&mut leads, by_score);
    let mut kept: Vec<Lead> = Vec::new();
    for lead in leads.into_iter().take(most * 4) {
        match kept
            .iter_mut()
            .find(|known| known.citation().is_same(lead.citation()))
        {
            Some(known) if known.page().is_none() => {
                *known = Lead {
                    score: known.score + agreement * lead.score,
                    ..lead
                }
            }
            Some(known) => known.score += agreement * lead.score,
            None => kept.push(lead),
        }
    }
    order::sort_descending(&mut kept, by_score);
    kept.truncate(most);
    let top = kept
        .first()
        .map_or(1.0, |lead| lead.score.max(f32::EPSILON));
    kept.iter_mut().for_each(|lead| lead.score /= top);
    kept
}
