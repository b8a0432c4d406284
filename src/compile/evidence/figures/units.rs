//! Units of measurement and currencies, by their names and symbols.

use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// What it measures. Each currency is a dimension of its own.
    pub dimension: &'static str,
    /// Its size in the dimension's base unit.
    pub size: f64,
}

/// Each name with the units that it may mean: a pound is a mass or a currency. A line of the file gives a dimension, a
/// size and the names.
static UNITS: LazyLock<BTreeMap<&str, Vec<Unit>>> = LazyLock::new(|| {
    let mut units: BTreeMap<&str, Vec<Unit>> = BTreeMap::new();
    for line in include_str!("units.txt").lines() {
        let mut words = line.split(' ');
        let (Some(dimension), Some(Ok(size))) = (words.next(), words.next().map(str::parse)) else {
            continue;
        };
        for name in words {
            units
                .entry(name)
                .or_default()
                .push(Unit { dimension, size });
        }
    }
    units
});

/// The units that a word or a symbol may mean. Case counts only where it tells two apart, as in `mW` and `MW`.
pub fn named(word: &str) -> &'static [Unit] {
    if let Some(units) = UNITS.get(word) {
        return units;
    }
    if word.chars().count() < 2 {
        return &[];
    }
    let lower = word.to_lowercase();
    let singular = lower
        .strip_suffix('s')
        .filter(|singular| singular.len() > 1 && lower != "has");
    let found = UNITS.get(lower.as_str()).or_else(|| UNITS.get(singular?));
    found.map_or(&[], Vec::as_slice)
}

/// The unit that `text` starts with, and what follows it.
pub fn leading(text: &str) -> Option<(Vec<Unit>, &str)> {
    for (phrase, name) in [
        ("per cent", "%"),
        ("percentage points", "pp"),
        ("percentage point", "pp"),
    ] {
        if let Some(rest) = text.strip_prefix(phrase) {
            return Some((named(name).into(), rest));
        }
    }
    for (prefix, power) in [("square ", 2), ("sq ", 2), ("sq. ", 2), ("cubic ", 3)] {
        if let Some((units, rest)) = text.strip_prefix(prefix).and_then(symbol) {
            return Some((raised(&units, power), rest));
        }
    }
    let prefixes = ["°", "° ", "degrees ", "US ", "U.S. ", "metric "];
    prefixes
        .iter()
        .find_map(|prefix| symbol(text.strip_prefix(prefix)?))
        .or_else(|| symbol(text))
}

/// Like [`leading`], for a unit of one word or sign.
fn symbol(text: &str) -> Option<(Vec<Unit>, &str)> {
    let first = text.chars().next()?;
    let end = if first.is_alphabetic() {
        text.find(|c: char| !c.is_alphabetic())
            .unwrap_or(text.len())
    } else {
        first.len_utf8()
    };
    let (units, rest) = (named(&text[..end]), &text[end..]);
    if units.is_empty() {
        return None;
    }
    let is_length = units.iter().any(|unit| unit.dimension == "length");
    for (marks, power) in [(['²', '2'], 2), (['³', '3'], 3)] {
        let after = |gap: &str| {
            rest.strip_prefix(gap)?
                .strip_prefix(marks)
                .filter(|_| is_length)
        };
        if let Some(rest) = after("").or_else(|| after("^")) {
            return Some((raised(units, power), rest));
        }
        // Text that was copied from a web page may have lost the raising.
        if after(" ").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)) {
            return Some(([&raised(units, power), units].concat(), rest));
        }
    }
    Some((units.into(), rest))
}

/// Lengths as areas or volumes.
fn raised(units: &[Unit], power: i32) -> Vec<Unit> {
    let dimension = if power == 2 { "area" } else { "volume" };
    let lengths = units.iter().filter(|unit| unit.dimension == "length");
    lengths
        .map(|unit| Unit {
            dimension,
            size: unit.size.powi(power),
        })
        .collect()
}

/// The currency that `text` ends with, and what precedes it.
pub fn trailing_currency(text: &str) -> Option<(Vec<Unit>, &str)> {
    let text = text.strip_suffix(' ').unwrap_or(text);
    let last = text.chars().next_back()?;
    let before = if last.is_ascii_uppercase() {
        text.trim_end_matches(char::is_alphabetic)
    } else {
        text.strip_suffix(last)?
    };
    let is_currency = |unit: &Unit| unit.dimension.starts_with('¤');
    let units: Vec<Unit> = named(&text[before.len()..])
        .iter()
        .copied()
        .filter(is_currency)
        .collect();
    (!units.is_empty()).then_some((units, before))
}

/// Whether `text` names this unit anywhere, as a table's header does for its cells.
pub fn is_named_in(text: &str, unit: Unit) -> bool {
    let mut previous = ' ';
    text.char_indices().any(|(at, c)| {
        let before = std::mem::replace(&mut previous, c);
        let is_inside_word =
            c.is_alphabetic() && (before.is_alphabetic() || matches!(before, '\'' | '’'));
        !is_inside_word && leading(&text[at..]).is_some_and(|(units, _)| units.contains(&unit))
    })
}
