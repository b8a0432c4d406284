//! A text with its words, figures and dates, each found when it is first needed.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use catena_notes::dates::{self, Date};
use catena_notes::search::{language_of, terms};
use catena_notes::sentences::{is_cjk, words};

use super::candidate::{Candidate, Shown};
use super::figures::figure::{self, Figure};

pub struct Text {
    /// With every digit, space and minus sign in ASCII.
    pub raw: String,
    terms: OnceCell<BTreeSet<String>>,
    lower_case: OnceCell<BTreeSet<String>>,
    figures: OnceCell<Vec<Figure>>,
    dates: OnceCell<Vec<Date>>,
}

/// What one candidate is checked against, from the nearest to the farthest.
pub struct Evidence<'a> {
    pub cited: Text,
    /// The headings, neighbours and origins of the cited passages.
    pub near: Text,
    pub shown: &'a Shown,
    /// The passages may be in another language than the candidate, so that a missing word proves nothing.
    pub is_foreign: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        Self {
            raw: text.chars().map(plain_character).collect(),
            terms: OnceCell::new(),
            lower_case: OnceCell::new(),
            figures: OnceCell::new(),
            dates: OnceCell::new(),
        }
    }

    /// The stems of its words.
    pub fn terms(&self) -> &BTreeSet<String> {
        self.terms
            .get_or_init(|| terms(&self.raw).into_iter().collect())
    }

    pub fn has(&self, term: &str) -> bool {
        self.terms().contains(term)
    }

    /// Whether it has this stem in lower case, which a name never is.
    pub fn has_in_lower_case(&self, term: &str) -> bool {
        let found = self.lower_case.get_or_init(|| {
            let lower = words(&self.raw).filter(|(_, word)| !word.contains(char::is_uppercase));
            lower.flat_map(|(_, word)| terms(word)).collect()
        });
        found.contains(term)
    }

    pub fn figures(&self) -> &[Figure] {
        self.figures.get_or_init(|| figure::find(&self.raw))
    }

    /// Whether the byte at this offset is part of a figure.
    pub fn is_in_figure(&self, at: usize) -> bool {
        let figures = self.figures();
        figures
            .get(figures.partition_point(|figure| figure.range.end <= at))
            .is_some_and(|figure| figure.range.contains(&at))
    }

    pub fn dates(&self) -> &[Date] {
        self.dates.get_or_init(|| dates::find(&self.raw))
    }
}

impl<'a> Evidence<'a> {
    pub fn of(candidate: &Candidate, shown: &'a Shown) -> Self {
        let (mut cited, mut near) = (String::new(), String::new());
        for passage in &candidate.passages {
            cited.extend([&passage.text, "\n"]);
            near.extend([&passage.around, "\n", &passage.origin, "\n"]);
        }
        let own = format!("{} {}", candidate.text, candidate.lead);
        let is_foreign = if candidate.passages.is_empty() {
            !is_same_language(&own, &shown.all.raw)
        } else {
            let mut passages = candidate.passages.iter();
            passages.any(|passage| {
                !is_same_language(&own, &format!("{}\n{}", passage.text, passage.around))
            })
        };
        Self {
            cited: Text::new(&cited),
            near: Text::new(&near),
            shown,
            is_foreign,
        }
    }

    /// The texts that a candidate may draw on without citing more.
    pub fn at_hand(&self) -> [&Text; 3] {
        [&self.cited, &self.near, &self.shown.given]
    }

    pub fn has_at_hand(&self, term: &str) -> bool {
        self.at_hand().iter().any(|text| text.has(term))
    }
}

/// Whether there is a sign that two texts share a language, and none that they do not.
fn is_same_language(one: &str, other: &str) -> bool {
    if script_of(one) != script_of(other) {
        return false;
    }
    if let (Some(own), Some(theirs)) = (language_of(one), language_of(other)) {
        return own == theirs;
    }
    // A fragment has no function word to tell by.
    let is_word = |word: &&str| word.chars().all(|c| c.is_lowercase() || is_cjk(c));
    let own: Vec<&str> = words(one).map(|(_, word)| word).filter(is_word).collect();
    let theirs: BTreeSet<&str> = words(other).map(|(_, word)| word).collect();
    own.iter().filter(|word| theirs.contains(*word)).count() * 3 >= own.len()
}

/// A number for the script that most of a text's letters are in.
fn script_of(text: &str) -> usize {
    let mut letters = [0_usize; 4];
    for c in text.chars().filter(|c| c.is_alphabetic()) {
        match c {
            '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => letters[0] += 1,
            '\u{400}'..='\u{52f}' => letters[1] += 1,
            _ if is_cjk(c) => letters[2] += 3,
            _ => letters[3] += 1,
        }
    }
    (0..letters.len())
        .rev()
        .max_by_key(|script| letters[*script])
        .unwrap_or(0)
}

/// Maps full-width, Arabic, Persian, Devanagari, Bengali and Thai digits, narrow spaces and minus signs to ASCII.
fn plain_character(c: char) -> char {
    const ZEROS: [u32; 6] = [0xff10, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
    match c {
        '\0'..='\u{7f}' => c,
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '−' | '‑' | '‐' => '-',
        '％' => '%',
        _ => ZEROS
            .iter()
            .find_map(|zero| char::from_digit((c as u32).checked_sub(*zero)?, 10))
            .unwrap_or(c),
    }
}
