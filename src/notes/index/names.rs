//! Finds where a text names a note, by its title or an alias.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tokens::visit_tokens;
use crate::file::FileId;
use crate::file::multimap::Multimap;

/// Nobody mentions a longer title in passing.
const MAX_TOKENS: usize = 12;

#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    notes: Multimap,
    /// By a name's first two tokens, or its only one: a bit for each length that such a name has had.
    lengths: FxHashMap<u32, u16>,
}

pub struct Mention {
    pub note: FileId,
    pub tokens: Range<usize>,
}

impl Names {
    pub fn set(&mut self, id: FileId, name: &str, present: bool) {
        // "Mercury (planet)" is mentioned as "Mercury".
        let short = name
            .strip_suffix(')')
            .and_then(|name| name.rsplit_once(" ("))
            .map(|(short, _)| short);
        for name in short.into_iter().chain([name]) {
            let mut tokens = Vec::new();
            visit_tokens(name, &mut |token, _| tokens.push(token.hash));
            if (1..=MAX_TOKENS).contains(&tokens.len()) {
                self.notes.set(key(&tokens), id, present);
                *self
                    .lengths
                    .entry(key(&tokens[..tokens.len().min(2)]) as u32)
                    .or_default() |= 1 << tokens.len();
            }
        }
    }

    /// The names among these hashed tokens, without those that are only part of a longer name.
    pub fn find(&self, tokens: &[u64]) -> Vec<Mention> {
        let (mut mentions, mut covered) = (Vec::new(), 0);
        for start in 0..tokens.len() {
            let opening = |count: usize| {
                self.lengths
                    .get(&(key(tokens.get(start..start + count)?) as u32))
                    .copied()
            };
            let lengths = opening(1).unwrap_or(0) | opening(2).unwrap_or(0);
            if lengths == 0 {
                continue;
            }
            let ends = (start + 1).max(covered + 1)..=tokens.len().min(start + MAX_TOKENS);
            for end in ends.rev().filter(|end| lengths >> (end - start) & 1 == 1) {
                let before = mentions.len();
                mentions.extend(
                    self.notes
                        .get(key(&tokens[start..end]))
                        .map(|note| Mention {
                            note,
                            tokens: start..end,
                        }),
                );
                if mentions.len() > before {
                    covered = end;
                    break;
                }
            }
        }
        mentions
    }
}

fn key(tokens: &[u64]) -> u64 {
    tokens.iter().fold(0, |key: u64, token| {
        key.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(*token)
    })
}
