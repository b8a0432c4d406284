//! The notes that use one term, at about two bytes a note, in a form that can be edited in place.
//!
//! Notes are grouped in pages of 1,024. A page is a sorted run of units, each a note's place in the page over its
//! counts, and then a unit with no counts that holds the page's number. With the number last, appending is quick.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::file::FileId;

const COUNT_BITS: u32 = 6;
const PAGE_BITS: u32 = 10;
pub const MAX_NOTES: FileId = 1 << (2 * PAGE_BITS);

/// The counts of the body that can be stored. BM25 saturates, so the steps may widen.
const BODY_STEPS: [u16; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 23, 32, 48, 80];

#[derive(Default)]
pub struct Postings(Vec<u16>);

/// How a note uses a term: a count for the body, and a flag for each other field.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counts(u16);

#[derive(Clone, Copy)]
pub enum Field {
    Body = 0,
    /// A heading, a tag or the description.
    Heading = 1 << 14,
    /// The file name, the title or an alias.
    Name = 1 << 15,
}

impl Counts {
    pub const CODES: usize = 1 << COUNT_BITS;
    const BODY: u16 = 127;

    /// A second use in a heading counts as one in the body.
    #[inline(always)]
    pub fn add(&mut self, field: Field) {
        let is_body =
            matches!(field, Field::Body) | (self.0 & field as u16 & Field::Heading as u16 != 0);
        self.0 = (self.0 | field as u16) + u16::from(is_body & (self.body() < Self::BODY));
    }

    #[inline(always)]
    pub fn body(self) -> u16 {
        self.0 & Self::BODY
    }

    pub fn is_in(self, field: Field) -> bool {
        self.0 & field as u16 != 0
    }

    #[inline(always)]
    fn code(self) -> u16 {
        let body = self.body();
        let step = if body <= 8 {
            body
        } else {
            BODY_STEPS.partition_point(|&step| step <= body) as u16 - 1
        };
        step | self.0 >> 14 << 4
    }

    pub fn from_code(code: usize) -> Self {
        Self(BODY_STEPS[code & 15] | (code as u16) >> 4 << 14)
    }
}

/// As little-endian bytes, which load many times faster than a list of numbers.
impl Serialize for Postings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(
            self.0
                .iter()
                .map(|unit| unit.to_le_bytes())
                .collect::<Vec<_>>()
                .as_flattened(),
        )
    }
}

impl<'de> Deserialize<'de> for Postings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (pairs, _) = <&[u8]>::deserialize(deserializer)?.as_chunks();
        Ok(Self(
            pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        ))
    }
}

impl Postings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many notes there are.
    pub fn count(&self) -> usize {
        // Four units at a time: adding the largest code carries out of every code but zero.
        const EACH: u64 = u64::MAX / u16::MAX as u64;
        let (fours, rest) = self.0.as_chunks::<4>();
        let notes = |&[a, b, c, d]: &[u16; 4]| {
            let (units, codes) = (
                u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48,
                EACH * (Counts::CODES as u64 - 1),
            );
            (((units & codes) + codes) & !codes).count_ones() as usize
        };
        fours.iter().map(notes).sum::<usize>()
            + rest.iter().filter(|&&unit| !ends_page(unit)).count()
    }

    pub fn bytes(&self) -> usize {
        2 * self.0.len()
    }

    /// Visits each note with the code of its counts.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, usize)) {
        let mut page = 0;
        for &unit in self.0.iter().rev() {
            if ends_page(unit) {
                page = usize::from(unit >> COUNT_BITS) << PAGE_BITS;
            } else {
                visit(
                    page | usize::from(unit >> COUNT_BITS),
                    usize::from(unit) % Counts::CODES,
                );
            }
        }
    }

    pub fn has(&self, id: FileId) -> bool {
        matches!(self.locate(id), Place::Present(_))
    }

    pub fn set(&mut self, id: FileId, counts: Counts) {
        let (place, page) = split(id);
        let unit = place | counts.code();
        // Doubling would leave a third of the index empty.
        if self.0.capacity() - self.0.len() < 2 {
            self.0.reserve_exact(self.0.len() / 4 + 6);
        }
        match self.0.as_mut_slice() {
            [.., last, end] if *end == page && *last < place => {
                *end = unit;
                self.0.push(page);
            }
            [.., end] if *end < page => self.0.extend([unit, page]),
            _ => match self.locate(id) {
                Place::Present(at) => self.0[at] = unit,
                Place::InPage(at) => self.0.insert(at, unit),
                Place::NoPage(at) => drop(self.0.splice(at..at, [unit, page])),
            },
        }
    }

    pub fn remove(&mut self, id: FileId) {
        if let Place::Present(at) = self.locate(id) {
            let is_alone = ends_page(self.0[at + 1]) && (at == 0 || ends_page(self.0[at - 1]));
            self.0.drain(at..=at + usize::from(is_alone));
        }
    }

    fn locate(&self, id: FileId) -> Place {
        let (place, page) = split(id);
        // Both bounds are always between pages.
        let (mut from, mut to) = (0, self.0.len());
        while from < to {
            let middle = (from + to) / 2;
            let end = self.0[middle..to]
                .iter()
                .position(|&unit| ends_page(unit))
                .map_or(to - 1, |at| middle + at);
            if self.0[end] < page {
                from = end + 1;
                continue;
            }
            let start = self.0[from..middle]
                .iter()
                .rposition(|&unit| ends_page(unit))
                .map_or(from, |at| from + at + 1);
            if self.0[end] > page {
                to = start;
                continue;
            }
            let at = start + self.0[start..end].partition_point(|&unit| unit < place);
            let is_present = at < end && self.0[at] >> COUNT_BITS == place >> COUNT_BITS;
            return if is_present {
                Place::Present(at)
            } else {
                Place::InPage(at)
            };
        }
        Place::NoPage(from)
    }
}

enum Place {
    Present(usize),
    InPage(usize),
    NoPage(usize),
}

/// The units, without counts, of a note's place in its page and of that page.
#[inline(always)]
fn split(id: FileId) -> (u16, u16) {
    (
        ((id % (1 << PAGE_BITS)) as u16) << COUNT_BITS,
        ((id >> PAGE_BITS) as u16) << COUNT_BITS,
    )
}

#[inline(always)]
fn ends_page(unit: u16) -> bool {
    usize::from(unit) % Counts::CODES == 0
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn agrees_with_a_map_through_random_edits() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut postings, mut expected) = (Postings::default(), BTreeMap::new());
        for _ in 0..5000 {
            let id = [0, 1020, 5120, 9000, MAX_NOTES - 8][random.usize(..5)] + random.u32(..8);
            if random.usize(..3) == 0 {
                let code = random.usize(1..Counts::CODES);
                postings.set(id, Counts::from_code(code));
                expected.insert(id as usize, code);
            } else {
                assert_eq!(postings.has(id), expected.remove(&(id as usize)).is_some());
                postings.remove(id);
            }
            let mut found = BTreeMap::new();
            postings.each(|id, code| assert!(found.insert(id, code).is_none()));
            assert_eq!(
                (&found, postings.count(), postings.is_empty()),
                (&expected, expected.len(), expected.is_empty())
            );
        }
    }
}
