//! Joins lines, and the words that a line's end divides.

use std::collections::HashSet;

use catena_notes::sentences::{self, gap_after};

use super::layout::Line;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// The document's unbroken words, which tell a hyphen that belongs to a word from one that the typesetter added.
#[derive(Default)]
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of(pages: &[Vec<Line>]) -> Self {
        let mut words = HashSet::new();
        let mut follows_hyphen = false;
        for text in pages
            .iter()
            .flatten()
            .map(|line| line.text().to_lowercase())
        {
            let whole = text
                .split(' ')
                .skip(usize::from(follows_hyphen))
                .filter(|word| !word.ends_with(HYPHENS));
            words.extend(
                whole.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()),
            );
            follows_hyphen = text.ends_with(HYPHENS);
        }
        Self(words)
    }

    pub fn join(&self, text: &mut String, next: &str) {
        let broken = text
            .strip_suffix(HYPHENS)
            .filter(|before| before.ends_with(char::is_alphanumeric));
        let Some(before) = broken else {
            let is_dash = text
                .strip_suffix(['—', '–', '/'])
                .is_some_and(|before| !before.ends_with(' '));
            return text.extend([if is_dash { "" } else { gap_after(text) }, next]);
        };
        let head = before
            .rsplit(|c: char| !c.is_alphanumeric() && c != '-')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let tail = next
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let has = |word: &str| self.0.contains(word);
        let is_compound = || {
            has(&format!("{head}-{tail}"))
                || head.contains('-')
                || !next.starts_with(char::is_lowercase)
                || before.ends_with(char::is_numeric)
                || sentences::has_word("self well", &head)
                || (head.len() > 3 && tail.len() > 3 && has(&head) && has(&tail))
        };
        if text.ends_with('\u{ad}')
            || has(&format!("{head}{tail}"))
            || (!is_compound() && !sentences::has_word("and or und oder", &tail))
        {
            text.pop();
        } else if sentences::has_word("and or und oder", &tail) {
            text.push(' ');
        }
        text.push_str(next);
    }
}
