//! Finds where a note names other pages without linking to them. One pass over the words, whatever the number of names.

use std::collections::HashMap;
use std::ops::Range;

use catena_notes::sentences::is_cjk;

/// Most words start no name, and this many bits say so without a look at the table.
const FILTER_BITS: usize = 1 << 20;
const SEED: u64 = 0xcbf2_9ce4_8422_2325;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    /// Only the start of a longer name.
    Open,
    /// Several pages have this name.
    Shared,
    Page {
        node: u32,
        needs_capital: bool,
    },
}

pub struct Names {
    entries: HashMap<u64, Entry>,
    filter: Vec<u64>,
}

impl Names {
    pub fn new() -> Self {
        Self {
            entries: HashMap::new(),
            filter: vec![0; FILTER_BITS / 64],
        }
    }

    /// A one-word name with a capital is only found with one, unless it `is_idea`: "apple" is not the company.
    pub fn add(&mut self, name: &str, node: u32, is_idea: bool) {
        let letters: usize = name
            .chars()
            .map(|c| {
                if is_cjk(c) {
                    2
                } else {
                    usize::from(c.is_alphabetic())
                }
            })
            .sum();
        if letters < 3 {
            return;
        }
        let name = name.strip_prefix("The ").unwrap_or(name);
        let (mut key, mut at, mut count) = (SEED, 0, 0);
        while let Some((word, hash)) = next_word(name, at) {
            (key, at, count) = (mix(key, hash), word.end, count + 1);
            self.filter[bit(key) / 64] |= 1 << (bit(key) % 64);
            self.entries.entry(key).or_insert(Entry::Open);
        }
        let needs_capital = count == 1 && !is_idea && name.starts_with(char::is_uppercase);
        self.entries.entry(key).and_modify(|entry| match *entry {
            Entry::Open => {
                *entry = Entry::Page {
                    node,
                    needs_capital,
                }
            }
            Entry::Page { node: known, .. } if known == node => {}
            _ => *entry = Entry::Shared,
        });
    }

    /// Calls `found` for each name in `text`, the longest first and without overlap.
    pub fn find(&self, text: &str, found: &mut dyn FnMut(Range<usize>, u32)) {
        let mut at = 0;
        while let Some((first, hash)) = next_word(text, at) {
            at = first.end;
            let (mut key, mut end, mut longest) = (mix(SEED, hash), first.end, None);
            while let Some(entry) = self.get(key) {
                if entry != Entry::Open {
                    longest = Some((end, entry));
                }
                let Some((word, hash)) = next_word(text, end) else {
                    break;
                };
                if !matches!(
                    &text[end..word.start],
                    "" | " " | "-" | "’" | "'" | "." | " & " | "·"
                ) {
                    break;
                }
                (key, end) = (mix(key, hash), word.end);
            }
            let Some((end, entry)) = longest else {
                continue;
            };
            at = end;
            // Part of an address, a tag or a longer word such as `x_name`.
            let is_inside = text[..first.start].ends_with(['/', '#', '.', '_', '@'])
                || text[end..].starts_with('_');
            if let Entry::Page {
                node,
                needs_capital,
            } = entry
                && !is_inside
                && (!needs_capital || text[first.start..].starts_with(char::is_uppercase))
            {
                found(first.start..end, node);
            }
        }
    }

    fn get(&self, key: u64) -> Option<Entry> {
        let may_hold = self.filter[bit(key) / 64] & (1 << (bit(key) % 64)) != 0;
        if may_hold {
            self.entries.get(&key).copied()
        } else {
            None
        }
    }
}

/// The next word from `at`, and a hash of it in lower case. A Chinese or Japanese character is a word.
fn next_word(text: &str, at: usize) -> Option<(Range<usize>, u64)> {
    let (mut start, mut hash) = (None, SEED);
    for (offset, c) in text[at..].char_indices() {
        let here = at + offset;
        if c.is_ascii_alphanumeric() {
            hash = mix(hash, c.to_ascii_lowercase().into());
        } else if c.is_ascii() || !c.is_alphanumeric() || is_cjk(c) {
            match start {
                Some(start) => return Some((start..here, hash)),
                None if is_cjk(c) && c.is_alphanumeric() => {
                    return Some((here..here + c.len_utf8(), c.into()));
                }
                None => continue,
            }
        } else {
            hash = mix(hash, c.to_lowercase().next().unwrap_or(c).into());
        }
        start.get_or_insert(here);
    }
    start.map(|start| (start..text.len(), hash))
}

#[inline(always)]
fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn bit(key: u64) -> usize {
    (key >> 40) as usize % FILTER_BITS
}
