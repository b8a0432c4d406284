//! Merges the properties of two versions of a page, given the version that both started from.

use crate::page::Page;

impl Page {
    /// Takes the side of a property that alone changed it, or on which alone a person did, and merges two lists by item.
    /// Returns the keys that differ from `by_line`.
    pub(super) fn merge_properties(
        &mut self,
        base: &Self,
        other: &Self,
        by_line: &Self,
    ) -> Vec<String> {
        let (doubled, mut wrong) = (by_line.doubled_properties(), Vec::new());
        let only_theirs = other.front.keys().filter(|key| !self.front.has(key));
        for key in Vec::from_iter(self.front.keys().chain(only_theirs).map(String::from)) {
            let [old, mut ours, theirs] = [base, self, other].map(|page| page.front.exact(&key));
            let is_list = self.front.is_list(&key) && other.front.is_list(&key);
            match (self.owns(&key), other.owns(&key)) {
                _ if theirs == old || theirs == ours => {}
                _ if ours == old => self.front.copy(&key, &other.front),
                (true, true) => continue,
                _ if is_list => {
                    ours.retain(|item| theirs.contains(item) || !old.contains(item));
                    let new = Vec::from_iter(
                        theirs
                            .into_iter()
                            .filter(|item| !old.contains(item) && !ours.contains(item)),
                    );
                    self.front.set_trusted_list(&key, &[ours, new].concat());
                }
                (true, false) => self.front.copy(&key, &other.front),
                (false, true) => {}
                (false, false)
                    if doubled.contains(&key) || ["created", "updated"].contains(&&*key) =>
                {
                    continue;
                }
                (false, false) => {
                    self.front.add_repeats(&key, &other.front);
                    wrong.push(key);
                    continue;
                }
            }
            if doubled.contains(&key) || self.front.exact(&key) != by_line.front.exact(&key) {
                wrong.push(key);
            }
        }
        wrong
    }
}
