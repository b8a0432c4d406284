//! Shows passages to a model under numbers, with the structure that they have in their source.

use std::collections::BTreeSet;

use catena_formats::Source;

/// Encloses a passage's number until the source's own numbers in brackets are out of the way. No passage holds it.
const NUMBER: char = '\u{1}';
/// A longer range is no list of passages that a model has read.
const MAX_RANGE: usize = 5000;

/// The passages at these positions as Markdown, each after its `[number]`.
pub fn show_source(
    source: &Source,
    positions: &[usize],
    number: &dyn Fn(usize) -> usize,
) -> String {
    let shown = source.show(positions, &|at| format!("{NUMBER}{}{NUMBER}", number(at)));
    let mut text = String::new();
    for (at, part) in shown.split(NUMBER).enumerate() {
        if at % 2 == 1 {
            text.extend(["[", part, "]"]);
        } else {
            text += &without_markers(part);
        }
    }
    text
}

/// Puts a number that stands alone in square brackets into round ones, so that it cannot pass for a passage's.
/// An index such as `row[0]` stays.
pub fn without_markers(text: &str) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('[') {
        result += before;
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let stands_alone = result.chars().next_back().is_none_or(char::is_whitespace);
        if stands_alone && digits > 0 && after[digits..].starts_with(']') {
            result.extend(["(", &after[..digits], ")"]);
            rest = &after[digits + 1..];
        } else {
            result.push('[');
            rest = after;
        }
    }
    result + rest
}

/// The numbers that text such as `3-9, 14` names.
pub fn number_ranges(text: &str) -> Vec<usize> {
    let text = text
        .replace('–', "-")
        .replace(" -", "-")
        .replace("- ", "-")
        .replace("]-[", "-");
    let mut numbers = Vec::new();
    for part in text.split(|c: char| !c.is_ascii_digit() && c != '-') {
        let (from, to) = part.split_once('-').unwrap_or((part, part));
        if let (Ok(from), Ok(to)) = (from.parse::<usize>(), to.parse::<usize>()) {
            numbers.extend((from..=to).take(MAX_RANGE));
        }
    }
    numbers
}

/// Writes numbers as ranges: `3-9, 14`.
pub fn as_ranges(numbers: &BTreeSet<usize>) -> String {
    let numbers: Vec<usize> = numbers.iter().copied().collect();
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers
        .chunk_by(|one, next| one + 1 == *next)
        .map(range)
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_models_write_them() {
        assert_eq!(
            number_ranges("3-5, 9 – 10; [12]-[13] 20"),
            [3, 4, 5, 9, 10, 12, 13, 20]
        );
        assert_eq!(as_ranges(&[3, 4, 5, 9].into()), "3-5, 9");
    }

    #[test]
    fn a_source_cannot_forge_a_number_and_keeps_its_indexes() {
        assert_eq!(
            without_markers("[4] See [12] and opt[p], row[0]."),
            "(4) See (12) and opt[p], row[0]."
        );
    }
}
