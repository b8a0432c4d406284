//! Finds a text's figures: numbers in digits or words, each with its sign, scale, unit and hedge.

use std::ops::Range;

use catena_notes::search::{ENGLISH, language_of, terms};
use catena_notes::sentences::{has_word, is_cjk};

use super::units::{self, Unit};
use super::words::{self, NumberWord};

const ABOUT: &str = "about,around,roughly,approximately,approx.,some,circa,c.,estimated,close to,~,≈,rund,etwa,unos,\
    environ,cerca de,около,примерно";
const ABOVE: &str =
    "over,more than,above,at least,exceeding,upwards of,>,≥,über,mehr als,más de,plus de,более";
const BELOW: &str =
    "under,less than,fewer than,below,at most,up to,nearly,almost,<,≤,casi,moins de,менее,почти";
/// Words that follow a figure without saying what it counts.
const LINKS: &str = "a an the and or of to in on at by for from with as is was are were that which when it he she they";

#[derive(Clone, Debug)]
pub struct Figure {
    /// With its sign, scale and unit.
    pub range: Range<usize>,
    /// Its number as it is written, which is all that a version has.
    pub digits: String,
    /// What it may mean: `1,234` depends on the language, and `5m` may be metres or millions.
    pub readings: Vec<Reading>,
    pub spelling: Spelling,
    pub is_negative: bool,
    pub hedge: Option<Hedge>,
    /// The "day" of "20 mg a day".
    pub per: Option<Unit>,
    /// The stem of the word that follows it, which is usually what it counts.
    pub noun: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Without its sign and its scale.
    pub number: f64,
    /// The value of its last digit.
    pub step: f64,
    pub scale: f64,
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Digits,
    /// Digits in a name or a formula, such as `A100` or `n^2`.
    InName,
    Words,
    Ordinal,
    /// "Twice" or "half".
    Multiple,
    /// It bears a figure out, and needs no proof itself: "both", or a part of `15.09.2020`.
    Implied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hedge {
    About,
    Above,
    Below,
}

impl Reading {
    fn plain(number: f64) -> Self {
        Self {
            number,
            step: 1.0,
            scale: 1.0,
            unit: None,
        }
    }

    pub fn value(&self) -> f64 {
        self.number * self.scale
    }
}

impl Figure {
    pub fn year(&self) -> Option<f64> {
        let is_plain = |reading: &&Reading| reading.unit.is_none() && reading.scale == 1.0;
        let number = self.readings.iter().find(is_plain)?.number;
        (self.digits.len() == 4 && (1000.0..2200.0).contains(&number)).then_some(number)
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.readings.iter().filter_map(|reading| reading.unit)
    }
}

pub fn find(text: &str) -> Vec<Figure> {
    let is_english = language_of(text) == Some(ENGLISH);
    let mut found: Vec<Figure> = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..]
        .find(char::is_alphanumeric)
        .map(|offset| at + offset)
    {
        let rest = &text[start..];
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let (digits, readings) = in_digits(rest, is_english);
            if readings.is_empty() || digits.contains(' ') {
                found.extend(parts(digits, start));
            }
            found.push(with_context(
                text,
                start..start + digits.len(),
                readings,
                Spelling::Digits,
            ));
        } else if let Some((word, after)) = words::number(rest) {
            found.push(in_words(text, start..text.len() - after.len(), word));
        } else {
            let is_letter = |c: char| c.is_alphanumeric() && !c.is_ascii_digit();
            at = text.len() - rest.trim_start_matches(is_letter).len();
            continue;
        }
        at = found.last().map_or(text.len(), |figure| figure.range.end);
    }
    share_in_ranges(text, &mut found);
    found
}

/// The number that `text` starts with, and its value in each convention in which it is one number.
fn in_digits(text: &str, is_english: bool) -> (&str, Vec<Reading>) {
    let bytes = text.as_bytes();
    let digits_at = |at: usize| {
        bytes
            .iter()
            .skip(at)
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let lead = digits_at(0);
    let mut end = lead;
    while let Some(mark) = bytes.get(end) {
        match (mark, digits_at(end + 1)) {
            (b'.' | b',', length @ 1..) => end += 1 + length,
            (b' ' | b'\'', 3) if lead <= 3 && !text[..end].contains(['.', ',']) => end += 4,
            _ => break,
        }
    }
    if bytes.get(end) == Some(&b'e') {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
        let length = digits_at(exponent);
        if let (1..=2, Ok(number)) = (length, text[..(exponent + length)].parse::<f64>()) {
            return (
                &text[..exponent + length],
                vec![Reading {
                    step: number / 100.0,
                    ..Reading::plain(number)
                }],
            );
        }
    }
    let written = &text[..end];
    let mut readings = Vec::from_iter(with_point(written, '.'));
    if readings.is_empty() || (!is_english && written.contains(['.', ','])) {
        readings.extend(with_point(written, ','));
    }
    (written, readings)
}

fn with_point(written: &str, point: char) -> Option<Reading> {
    let (whole, fraction) = written.split_once(point).unwrap_or((written, ""));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    if let [first, middle @ .., last] = &groups[..] {
        // India groups by twos before the last three.
        let is_grouped =
            last.len() == 3 && middle.iter().all(|group| (2..=3).contains(&group.len()));
        if !is_grouped || first.len() > 3 || first.starts_with('0') {
            return None;
        }
    }
    let number = format!("{}.{fraction}0", groups.concat()).parse().ok()?;
    Some(Reading {
        step: 0.1_f64.powi(fraction.len() as i32),
        ..Reading::plain(number)
    })
}

/// The groups of digits in what may be several numbers, such as a date or a list.
fn parts(digits: &str, start: usize) -> impl Iterator<Item = Figure> {
    digits
        .split(|c: char| !c.is_ascii_digit())
        .map(move |group| Figure {
            range: start..start + digits.len(),
            digits: group.into(),
            readings: Vec::from_iter(group.parse().ok().map(Reading::plain)),
            spelling: Spelling::Implied,
            is_negative: false,
            hedge: None,
            per: None,
            noun: None,
        })
}

fn in_words(text: &str, range: Range<usize>, word: NumberWord) -> Figure {
    let (number, spelling) = match word {
        NumberWord::Cardinal(number) | NumberWord::Scale(number) => (number, Spelling::Words),
        NumberWord::Ordinal(number) => (number, Spelling::Ordinal),
        NumberWord::Multiple(number) => (number, Spelling::Multiple),
        NumberWord::Implied(number) => (number, Spelling::Implied),
    };
    let mut figure = with_context(text, range, vec![Reading::plain(number)], spelling);
    if spelling == Spelling::Multiple && number < 1.0 {
        figure.readings.push(Reading {
            unit: units::named("%").first().copied(),
            ..Reading::plain(50.0)
        });
    }
    figure
}

/// A number with what stands before and after it.
fn with_context(
    text: &str,
    number: Range<usize>,
    mut readings: Vec<Reading>,
    mut spelling: Spelling,
) -> Figure {
    let (mut before, mut after) = (&text[..number.start], &text[number.end..]);
    let is_letter = |c: char| c.is_alphabetic() && !is_cjk(c);
    let mut currency = None;
    // In `$2 r$`, the dollars mark a formula.
    let opens_math = before.ends_with('$')
        && after.split_once('$').is_some_and(|(inside, rest)| {
            !inside.ends_with([' ', '-', '–', '(', '/', 'S'])
                && !rest.starts_with(|c: char| c.is_ascii_digit())
        });
    if let (Some((units, rest)), false) = (units::trailing_currency(before), opens_math) {
        (currency, before) = (Some(units), rest);
    }
    let in_name = before.ends_with(['^', '_', '{'])
        || before
            .strip_suffix('-')
            .unwrap_or(before)
            .ends_with(is_letter);
    if spelling == Spelling::Digits && currency.is_none() && in_name {
        spelling = Spelling::InName;
    }
    let is_measure =
        text[number.clone()].contains('.') || after.trim_start().starts_with(['%', '°']);
    let unsigned = without_sign(before, &text[number.clone()], is_measure);
    before = unsigned.unwrap_or(before);

    let ordinal_ending = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| after.strip_prefix(ending));
    if let Some(rest) = ordinal_ending.filter(|rest| !rest.starts_with(is_letter)) {
        after = rest;
    } else if matches!(
        spelling,
        Spelling::Digits | Spelling::InName | Spelling::Words
    ) && !opens_math
    {
        let meanings;
        (meanings, after) = scales_and_units(after, currency);
        let combined = readings.iter().flat_map(|reading| {
            meanings.iter().map(|&(scale, unit)| Reading {
                scale,
                unit,
                ..*reading
            })
        });
        readings = combined.collect();
    }
    let rate = ["/", " per ", " a ", " an ", " each "]
        .iter()
        .find_map(|link| units::leading(after.strip_prefix(link)?));
    let is_below_zero = after.starts_with(" below zero");
    Figure {
        range: before.len()..text.len() - after.len(),
        digits: text[number].into(),
        readings,
        spelling,
        is_negative: unsigned.is_some() || is_below_zero,
        hedge: hedge(before),
        per: rate.and_then(|(units, _)| units.first().copied()),
        noun: noun(after),
    }
}

/// What precedes a minus sign at the end of `before`. A dash in a range, a name or a list is none.
fn without_sign<'a>(before: &'a str, number: &str, is_measure: bool) -> Option<&'a str> {
    let rest = before
        .strip_suffix(['-', '–'])
        .or_else(|| before.strip_suffix("minus "))?;
    let stands_alone = rest.is_empty()
        || rest.ends_with([' ', '\n', '(', '[', '=', '|', '~', '≈', ':', '"', '“', '*'])
        || rest.ends_with(is_cjk);
    // "5 -10" is a range, and so is "1990 -95", but not "2020 -16%" or "1,375 -16.5".
    let last = rest.trim_end_matches(' ');
    let first = &last[last
        .trim_end_matches(|c: char| c.is_ascii_digit() || ",.".contains(c))
        .len()..];
    let value = |digits: &str| digits.replace(',', "").parse::<f64>().ok();
    let falls = value(first) > value(number);
    let is_range = first.ends_with(|c: char| c.is_ascii_digit()) && !(falls && is_measure);
    (stands_alone && !is_range).then_some(rest)
}

/// Each scale and unit that the text after a number may give it, and what follows them.
fn scales_and_units(text: &str, currency: Option<Vec<Unit>>) -> (Vec<(f64, Option<Unit>)>, &str) {
    // "1990s" is no duration.
    if text
        .strip_prefix('s')
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    {
        return (vec![(1.0, None)], text);
    }
    let (scale, rest) = scale(text);
    let is_letter = text.len() - rest.len() == 1;
    let mut meanings = Vec::new();
    // Without a currency, `5m` and `7B` may also be a length and a size.
    if let (true, None, Some((units, _))) = (is_letter, &currency, units::leading(text)) {
        meanings.extend(units.into_iter().map(|unit| (1.0, Some(unit))));
    }
    let (units, rest) = match currency {
        Some(units) => (units, rest),
        None => units::leading(rest.strip_prefix([' ', '-']).unwrap_or(rest))
            .unwrap_or((Vec::new(), rest)),
    };
    if units.is_empty() {
        meanings.push((scale, None));
    }
    meanings.extend(units.into_iter().map(|unit| (scale, Some(unit))));
    (meanings, rest)
}

/// The scale that `text` starts with, or 1, and what follows it.
fn scale(text: &str) -> (f64, &str) {
    if let Some((NumberWord::Scale(scale), rest)) =
        words::next(text).or_else(|| words::leading(text))
    {
        return (scale, rest);
    }
    let mut characters = text
        .strip_prefix(' ')
        .filter(|rest| rest.starts_with(is_cjk))
        .unwrap_or(text)
        .chars();
    let scale = match characters.next() {
        Some('k' | 'K' | '千' | '천') => 1e3,
        Some('万' | '萬' | '만') => 1e4,
        Some('m' | 'M') => 1e6,
        Some('亿' | '億' | '억') => 1e8,
        Some('b' | 'B') => 1e9,
        Some('T') => 1e12,
        _ => return (1.0, text),
    };
    let rest = characters.as_str();
    if rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '²') {
        (1.0, text)
    } else {
        (scale, rest)
    }
}

fn hedge(before: &str) -> Option<Hedge> {
    let before = before.trim_end();
    let before = before.strip_suffix(" a").unwrap_or(before);
    let tail = before[before.floor_char_boundary(before.len().saturating_sub(24))..].to_lowercase();
    let ends_with = |phrase: &str| {
        tail.strip_suffix(phrase)
            .is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
    };
    let hedges = [
        (Hedge::About, ABOUT),
        (Hedge::Above, ABOVE),
        (Hedge::Below, BELOW),
    ];
    hedges
        .into_iter()
        .find(|(_, phrases)| phrases.split(',').any(ends_with))
        .map(|(hedge, _)| hedge)
}

fn noun(after: &str) -> Option<String> {
    let word = after
        .strip_prefix([' ', '-'])?
        .split(|c: char| !c.is_alphabetic())
        .next()?;
    if has_word(LINKS, word) {
        None
    } else {
        terms(word).pop()
    }
}

/// In "5 to 10 million euros", the first figure may have the scale and the unit of the second.
fn share_in_ranges(text: &str, figures: &mut [Figure]) {
    for at in (1..figures.len()).rev() {
        let (first, second) = (&figures[at - 1], &figures[at]);
        let between = text
            .get(first.range.end..second.range.start)
            .unwrap_or("\n")
            .trim_matches(' ');
        if !has_word("- – — to and or bis a à", between) {
            continue;
        }
        let mut shared = Vec::new();
        for own in first.readings.iter().filter(|own| own.scale == 1.0) {
            for theirs in &second.readings {
                shared.push(Reading {
                    scale: theirs.scale,
                    unit: own.unit.or(theirs.unit),
                    ..*own
                });
            }
        }
        figures[at - 1].readings.extend(shared);
    }
}
