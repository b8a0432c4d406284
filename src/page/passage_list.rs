//! The words of a source page's `catena-read` comment: the source's passages in order, and what became of each.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;

use crate::record::Record;

/// The passages after this word stand in the source's order.
const ORDERED: &str = "=";

impl Record {
    /// Takes in one comment. A merge can leave two, and the order is then unknown.
    pub(crate) fn read_passages(&mut self, comment: &str, is_only: bool) {
        let mut is_ordered = false;
        for word in comment.split_whitespace() {
            is_ordered |= is_only && word == ORDERED;
            let (sign, rest) = word.split_at(usize::from(word.starts_with(['.', '+', '?'])));
            let (id, replaced) = rest.split_once(':').unwrap_or((rest, ""));
            let Some(passage) = PassageId::parse(id) else {
                continue;
            };
            match sign {
                "" => _ = self.read.insert(passage),
                "+" => _ = self.carried.insert(passage),
                "?" => self
                    .offered
                    .extend(PassageId::parse(replaced).map(|old| (passage, old))),
                _ => {}
            }
            if is_ordered {
                self.order.push(passage);
            }
        }
    }

    /// Each word follows a space. Passages without a known position come first.
    pub(crate) fn passage_words(&self) -> String {
        let word = |id: PassageId| match self.offered.get(&id) {
            Some(old) => format!(" ?{}:{}", id.as_str(), old.as_str()),
            None if self.read.contains(&id) => format!(" {}", id.as_str()),
            None if self.carried.contains(&id) => format!(" +{}", id.as_str()),
            None => format!(" .{}", id.as_str()),
        };
        let placed: BTreeSet<&PassageId> = self.order.iter().collect();
        let mut words: String = self
            .passages()
            .filter(|id| !placed.contains(id))
            .map(word)
            .collect();
        if !self.order.is_empty() {
            words.extend([" ", ORDERED]);
        }
        words.extend(self.order.iter().copied().map(word));
        words
    }
}
