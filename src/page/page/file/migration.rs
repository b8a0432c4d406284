//! Reads what format 1 kept in a page's trailer. Nothing else knows that format, and nothing writes it.
//!
//! Format 1 had one loose fingerprint for each block. The claims of a block that still has its fingerprint become
//! [`Owner::Migrated`](crate::Owner::Migrated), since a small edit may hide in them.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::folding::{composed, fold};
use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::escape::unescape;
use catena_notes::markdown::pieces::{Piece, pieces};

use super::trailer::{Cited, ClaimRecord, PropertyRecord, State, Trailer, WITHDRAWN};
use crate::page::properties::value_hash;

pub(crate) const VERSION: &str = "1";

/// The lines of a format-1 trailer.
#[derive(Default)]
pub(crate) struct Fingerprints {
    /// By fingerprint, the passages that a block cited, or the name of a property.
    marks: BTreeMap<String, BTreeSet<String>>,
    withdrawn: BTreeSet<String>,
    /// The fingerprints whose blocks are on the page.
    found: BTreeSet<String>,
}

/// Whether a line has the shape of one of format 1's.
pub(crate) fn is_line(line: &str) -> bool {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [mark, key] => {
            PassageId::parse(mark).is_some()
                && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        }
        ref words => !words.is_empty() && words.iter().all(|word| PassageId::parse(word).is_some()),
    }
}

impl Fingerprints {
    pub fn read_line(&mut self, line: &str) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [mark, WITHDRAWN] => drop(self.withdrawn.insert(mark.into())),
            // What a removed passage was like. A changed passage is new now, whatever it is like.
            [_, likeness] if likeness.starts_with("like-") => {}
            [mark, ref words @ ..] => {
                self.marks
                    .entry(mark.into())
                    .or_default()
                    .extend(words.iter().map(|word| (*word).into()));
            }
            [] => {}
        }
    }

    /// The passages of every block that the compiler wrote.
    pub fn passages(&self) -> impl Iterator<Item = PassageId> {
        self.marks
            .values()
            .flatten()
            .filter_map(|word| PassageId::parse(word))
    }

    /// Where each run of a block's lines starts, and whether it is the compiler's. A merge, or a person who left no
    /// blank line, can have joined several. Empty for a page that is not in format 1.
    pub fn parts(&mut self, block: &str) -> Vec<(usize, bool)> {
        if self.marks.is_empty() && self.withdrawn.is_empty() {
            return Vec::new();
        }
        let ends: Vec<usize> = block
            .match_indices('\n')
            .map(|(at, _)| at + 1)
            .chain([block.len()])
            .collect();
        let mut parts: Vec<(usize, bool)> = Vec::new();
        let mut start = 0;
        while start < block.len() {
            let later = &ends[ends.partition_point(|end| *end <= start)..];
            let could_end =
                |end: &&usize| **end == block.len() || block[..**end].trim_end().ends_with(']');
            let tried = if start == 0 || ends.len() <= 100 {
                later
            } else {
                &[]
            };
            let known = tried
                .iter()
                .rev()
                .filter(could_end)
                .take(20)
                .find(|end| self.recognise(&block[start..**end]));
            if known.is_some() || parts.last().is_none_or(|(_, is_compilers)| *is_compilers) {
                parts.push((start, known.is_some()));
            }
            start = *known.unwrap_or(&later[0]);
        }
        parts
    }

    fn recognise(&mut self, text: &str) -> bool {
        let mark = fingerprint(text);
        let is_known = self.marks.contains_key(&mark) || self.withdrawn.contains(&mark);
        if is_known {
            self.found.insert(mark);
        }
        is_known
    }

    /// Carries over, once the body is read, what the person removed, the compiler's properties, and withdrawn quotes.
    pub fn carry_over(self, front: &FrontMatter, trailer: &mut Trailer) {
        let is_lost = |mark: &String| !self.found.contains(mark) && !self.withdrawn.contains(mark);
        // After a merge with a device that has upgraded the page, that one's records say what was removed.
        let is_upgraded = !trailer.claims.is_empty();
        for (mark, words) in self.marks.iter().filter(|(mark, _)| is_lost(mark)) {
            // The name of a property can look like a passage's id.
            let is_key = |word: &&String| front.has(word) || PassageId::parse(word).is_none();
            if let Some(key) = words.iter().find(is_key) {
                let is_unchanged =
                    *mark == short_hash(&format!("{key} {}", fold(&front.list(key).join("|"))));
                let hash = if is_unchanged {
                    value_hash(front, key)
                } else {
                    mark.clone()
                };
                trailer.properties.insert(PropertyRecord {
                    key: key.clone(),
                    hash,
                    cited: Vec::new(),
                });
            } else if !is_upgraded {
                let ids = words.iter().filter_map(|word| PassageId::parse(word));
                trailer.claims.insert(ClaimRecord {
                    hash: mark.clone(),
                    state: State::Removed,
                    is_inferred: false,
                    cited: ids
                        .map(|id| Cited {
                            id,
                            parts: Vec::new(),
                            context: Vec::new(),
                        })
                        .collect(),
                    support: Vec::new(),
                    links: Vec::new(),
                });
            }
        }
        trailer.withdrawn.extend(self.withdrawn);
    }
}

/// The hash under which format 1 recorded a heading, which a person may have deleted since.
pub(crate) fn heading_hash(markdown: &str) -> String {
    fingerprint(&format!("## {markdown}"))
}

/// Hashes a block's letters, digits and some symbols, and how many links and markers it has.
pub(super) fn fingerprint(block: &str) -> String {
    let lines = block
        .lines()
        .map(|line| line.trim_start_matches(['>', ' ', '\t']));
    let lines = lines.map(|line| line.strip_prefix("* ").unwrap_or(line).trim());
    let line = lines.collect::<Vec<_>>().join(" ");

    let (mut words, mut links, mut markers) = (String::new(), 0, 0);
    for (piece, raw) in pieces(&line) {
        match piece {
            Piece::Text => words.push_str(&unescape(raw)),
            Piece::Verbatim => words.push_str(raw),
            Piece::Link(_) => links += 1,
            Piece::Marker(_) => markers += 1,
        }
    }
    let characters: Vec<char> = composed(&words).chars().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let counts = |(at, c): (usize, &char)| match c {
        '*' | '_' => Some('*'),
        '=' | '~' | '`' | '%' | '$' | '?' => Some(*c),
        '.' | ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => Some(*c),
        '\u{2000}'..='\u{206f}' | '«' | '»' => None,
        _ => (c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace())).then_some(*c),
    };
    let kept: String = characters.iter().enumerate().filter_map(counts).collect();
    short_hash(&format!("{kept} {links} {markers}"))
}
