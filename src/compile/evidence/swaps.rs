//! Checks that two figures or two names have not changed places, which leaves a text with all of its passages' words.

use std::ops::Range;

use catena_notes::sentences::{has_word, words};

use super::candidate::Verdict;
use super::names;
use super::text::Text;

/// How many words on each side tell a place.
const REACH: usize = 3;

/// Something in a text, with the words around it, the nearest first.
struct Placed {
    range: Range<usize>,
    words: String,
    before: Vec<String>,
    after: Vec<String>,
}

pub fn check(text: &Text, cited: &Text) -> Verdict {
    let figures = |text: &Text| {
        text.figures()
            .iter()
            .map(|figure| figure.range.clone())
            .collect()
    };
    for ranges_in in [figures, names::ranges_in] {
        let own = placed(text, ranges_in(text));
        if own.len() < 2 {
            continue;
        }
        let theirs = placed(cited, ranges_in(cited));
        // How well the passages bear `one` out in the place of `other`.
        let fit = |one: &Placed, other: &Placed| {
            let same = theirs.iter().filter(|known| known.words == one.words);
            same.map(|known| {
                shared(&known.before, &other.before) + shared(&known.after, &other.after)
            })
            .max()
        };
        for (at, one) in own.iter().enumerate() {
            for other in &own[at + 1..] {
                let between = text
                    .raw
                    .get(one.range.end..other.range.start)
                    .unwrap_or_default();
                let is_listed = words(between).all(|(_, word)| {
                    has_word("and or", word) || word.starts_with(char::is_uppercase)
                });
                if !is_listed
                    && fit(one, other) > fit(one, one)
                    && fit(other, one) > fit(other, other)
                {
                    return Verdict::Unsure(format!(
                        "may have swapped {} and {}",
                        one.words, other.words
                    ));
                }
            }
        }
    }
    Verdict::Supported
}

fn placed(text: &Text, ranges: Vec<Range<usize>>) -> Vec<Placed> {
    let all: Vec<(usize, &str)> = words(&text.raw).collect();
    let lower = |(_, word): &(usize, &str)| word.to_lowercase();
    let place = |range: Range<usize>| Placed {
        words: text.raw[range.clone()].into(),
        before: all[..all.partition_point(|(at, _)| *at < range.start)]
            .iter()
            .rev()
            .take(REACH)
            .map(lower)
            .collect(),
        after: all[all.partition_point(|(at, _)| *at < range.end)..]
            .iter()
            .take(REACH)
            .map(lower)
            .collect(),
        range,
    };
    ranges.into_iter().map(place).collect()
}

fn shared(one: &[String], other: &[String]) -> usize {
    one.iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}
