//! What a merge that keeps both devices' lines has doubled on a page.

use std::collections::BTreeSet;

use crate::body::claim::Basis;
use crate::body::pruning::retain;
use crate::body::traversal::{Role, placed};
use crate::page::Page;

impl Page {
    /// Removes the second version of each claim that two devices both wrote, and says how many went. Call it only on a
    /// page that shows a merge. Two claims are versions of one if both are the compiler's and have the same citations
    /// in the same section. Neighbours are not: one quote often gives two sentences.
    pub fn drop_doubles(&mut self) -> usize {
        let before = self
            .claims()
            .iter()
            .filter(|claim| claim.is_cited())
            .count();
        self.drop_repeats();
        let (mut seen, mut previous, mut stays) = (BTreeSet::new(), None, true);
        let mut verdicts = Vec::new();
        for at in placed(&self.blocks) {
            let claim = at.claim;
            let is_prose = matches!(at.role, Role::Sentence | Role::Item)
                && !at.is_disputed
                && !claim.superseded;
            if !is_prose || !claim.is_cited() || claim.is_persons() || claim.basis != Basis::Stated
            {
                verdicts.push(true);
                continue;
            }
            let quotes: BTreeSet<_> = claim
                .citations
                .iter()
                .map(|cited| (cited.source.clone(), cited.id))
                .collect();
            let key = (at.section.map(|heading| heading.plain()), quotes);
            if previous.as_ref() != Some(&(at.block, key.clone())) {
                stays = seen.insert(key.clone());
            }
            previous = Some((at.block, key));
            verdicts.push(stays);
        }
        let mut verdicts = verdicts.into_iter();
        retain(&mut self.blocks, &mut |_| verdicts.next().unwrap_or(true));
        before
            - self
                .claims()
                .iter()
                .filter(|claim| claim.is_cited())
                .count()
    }

    /// The properties that stand twice. YAML allows that of none.
    pub fn doubled_properties(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let doubled = self
            .front
            .keys()
            .filter(|key| !key.is_empty() && !seen.insert(*key));
        doubled
            .map(String::from)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
