//! Terms by a hash, in one read of memory. Every token of every note is looked up here, and a general hash table, which
//! reads its control bytes, the slot and then the string, took a fifth of a build.
//!
//! A slot holds the term and 38 bits of the hash that did not choose the slot. Two words are confused only if those
//! agree too: about once in 10^11 new words.

use super::dictionary::TermId;

/// More terms than fit a wasm's memory.
const TERM_BITS: u32 = 26;
const TERM_MASK: u64 = (1 << TERM_BITS) - 1;
const EMPTY: u64 = u64::MAX;

#[derive(Default)]
pub struct Table {
    /// As many as a power of two. A term is in the first free slot from its own on.
    slots: Vec<u64>,
    room: usize,
}

impl Table {
    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<TermId> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut at = hash as usize;
        loop {
            let slot = *self.slots.get(at & mask).filter(|slot| **slot != EMPTY)?;
            if (slot ^ hash) >> TERM_BITS == 0 {
                return Some((slot & TERM_MASK) as TermId);
            }
            at = at.wrapping_add(1);
        }
    }

    /// False if the table is full, and needs `refill`.
    pub fn try_insert(&mut self, hash: u64, term: TermId) -> bool {
        let Some(room) = self.room.checked_sub(1) else {
            return false;
        };
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != EMPTY {
            at = (at + 1) & mask;
        }
        (self.slots[at], self.room) = (hash & !TERM_MASK | u64::from(term), room);
        true
    }

    /// Starts again with `count` entries. The first get their own slots, and a vault's first words are its commonest.
    pub fn refill(&mut self, count: usize, entry: &dyn Fn(u32) -> (u64, TermId)) {
        let length = (count + count / 3 + 1).next_power_of_two().max(64);
        // Freed first, so that the two are never in memory at once.
        self.slots = Vec::new();
        (self.slots, self.room) = (vec![EMPTY; length], length / 4 * 3);
        for (hash, term) in (0..count as u32).map(entry) {
            assert!(
                self.try_insert(hash, term),
                "the table was sized for its entries"
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens::hash_of;
    use super::*;

    #[test]
    fn finds_what_it_holds_and_nothing_else_as_it_grows() {
        let hash = |number: u32| hash_of(format!("word{number}").as_bytes());
        let mut table = Table::default();
        for number in 0..20_000 {
            assert_eq!(table.get(hash(number)), None);
            if !table.try_insert(hash(number), number) {
                table.refill(number as usize + 1, &|at| (hash(at), at));
            }
        }
        assert!((0..20_000).all(|number| table.get(hash(number)) == Some(number)));
    }
}
