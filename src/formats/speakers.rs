//! The names that start a transcript's turns: `Ada Venn: Good morning.`, `[10:02] Ada: …` or `Ada Venn 0:08 …`.

use std::collections::HashMap;

use catena_notes::sentences::{has_word, is_stop};

/// A name in small letters looks like any words before a colon, until it has come this often.
const TIMES_UNCAPITALISED: usize = 3;

/// How often each label starts a line of one text.
#[derive(Default)]
pub struct Speakers(HashMap<String, usize>);

impl Speakers {
    pub fn of(lines: &mut dyn Iterator<Item = &str>) -> Self {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for name in lines.filter_map(label) {
            *counts.entry(name.into()).or_default() += 1;
        }
        Self(counts)
    }

    /// Whose turn a line starts.
    pub fn name<'a>(&self, line: &'a str) -> Option<&'a str> {
        label(line).filter(|name| is_proper_name(name) || self.times(name) >= TIMES_UNCAPITALISED)
    }

    pub fn times(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// Whether `line` starts a turn, rather than going on with the paragraph `before` it.
    pub fn starts_turn(&self, before: &str, line: &str) -> bool {
        self.name(line).is_some_and(|name| {
            self.times(name) > 1
                || self.name(before).is_some()
                || before.trim_end().ends_with(|c| is_stop(c) || c == ']')
        })
    }
}

/// The few words before a line's colon or time. A time, a date or emphasis may stand before them.
fn label(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let line = ["AM", "PM"]
        .iter()
        .filter_map(|half| line.strip_prefix(half))
        .find(|rest| rest.starts_with(']') || rest.starts_with(" -"))
        .map_or(line, |rest| rest.trim_start_matches([']', ' ', '-']));
    let colon = line[..line.floor_char_boundary(60)].find([':', '：'])?;
    let (before, after) = line.split_at(colon);
    let after = after.trim_start_matches([':', '*', '_']);
    let name = if after.starts_with(|c: char| c.is_ascii_digit()) {
        let name = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let name = name.strip_suffix([' ', '\t', '(', '['])?.trim_end();
        Some(name).filter(|name| name.contains(' ') && is_proper_name(name))?
    } else if after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || c == '：') {
        before
    } else {
        return None;
    };
    let name = name.split(" (").next()?.trim_end_matches(['*', '_', ' ']);
    let is_name = name.len() <= 40 && name.split(' ').count() <= 4;
    (is_name && !name.contains([',', ';', '?', '!', '，', '。'])).then_some(name)
}

/// Whether no word starts with a small letter, other than the particles of family names.
pub fn is_proper_name(text: &str) -> bool {
    let is_particle = |word: &&str| has_word("de del la da di van von der bin al el", word);
    !text.starts_with(char::is_lowercase)
        && text
            .split(' ')
            .filter(|word| !is_particle(word))
            .all(|word| word.starts_with(|c: char| c.is_alphanumeric() && !c.is_lowercase()))
}
