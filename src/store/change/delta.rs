//! A text as a difference from another: stretches to copy from that one, each followed by new words.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// Copying a shorter stretch takes more room than writing it.
const MIN_COPY: usize = 12;

/// Each piece is the start and the length of a copy, and the text after it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Delta(Vec<(usize, usize, String)>);

impl Delta {
    /// It finds lines and sentences wherever they have moved, in one pass.
    pub fn between(base: &str, text: &str) -> Self {
        let (mut places, mut at) = (HashMap::new(), 0);
        for unit in units(base) {
            places.entry(unit).or_insert(at);
            at += unit.len();
        }
        let mut pieces = vec![(0, 0, String::new())];
        for unit in units(text) {
            let Some((start, length, words)) = pieces.last_mut() else {
                break;
            };
            if words.is_empty() && base[*start + *length..].starts_with(unit) {
                *length += unit.len();
            } else if let Some(at) = places.get(unit).filter(|_| unit.len() >= MIN_COPY) {
                pieces.push((*at, unit.len(), String::new()));
            } else {
                words.push_str(unit);
            }
        }
        Self(pieces)
    }

    /// `None` if it was not made from this base.
    pub fn apply(&self, base: &str) -> Option<String> {
        let mut text = String::new();
        for (start, length, words) in &self.0 {
            text.extend([base.get(*start..start.checked_add(*length)?)?, words]);
        }
        Some(text)
    }
}

/// Lines, cut again before each citation's marker.
fn units(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['\n', '^'])
}
