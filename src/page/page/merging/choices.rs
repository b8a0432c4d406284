//! What a person decided by hand, by deleting one version of text that a merge had left in two.

use catena_notes::search::terms;

use super::lines::{hash_of, regions};
use super::pairing::origins;
use super::redoing::Merge;
use super::weaving::key_of;
use crate::body::claim::Claim;
use crate::body::traversal::placed;
use crate::page::Page;

impl Merge {
    /// The keys of the old sentences that the person has since chosen to keep, by deleting what had replaced them. Nothing
    /// is chosen in a paragraph that still stands twice: there a deletion is only a deletion.
    pub(super) fn kept_by_choice(&self, page: &Page) -> Vec<u64> {
        let deleted = self.deleted_since(page);
        let is_deleted = |claim: &&Claim| deleted.contains(&key_of(claim));
        let mut chosen = Vec::new();
        for side in &self.sides {
            for (old, new) in replacements(&self.base, side) {
                let origins = origins(&words_of(&old), &words_of(&new));
                for (at, claim) in old.iter().enumerate() {
                    let is_chosen = match origins.iter().position(|origin| *origin == Some(at)) {
                        Some(version) => is_deleted(&new[version]),
                        None => !new.is_empty() && new.iter().all(is_deleted),
                    };
                    chosen.extend(is_chosen.then(|| key_of(claim)));
                }
            }
        }
        let undoubled = self.undoubled(page);
        chosen.retain(|key| undoubled.contains(key));
        chosen
    }

    /// The keys of what git left and `page` lacks. New words in a sentence's place are an edit, and no deletion.
    fn deleted_since(&self, page: &Page) -> Vec<u64> {
        let (left, now) = (keys(&self.by_line), keys(page));
        let claims = page.claims();
        let is_new = |at: usize| claims[at].is_persons() && !left.contains(&now[at]);
        let mut deleted = left.clone();
        for region in regions([left.clone(), left.clone(), now.clone()]) {
            if region.theirs_range().any(is_new) {
                deleted.retain(|key| !left[region.base_range()].contains(key));
            }
        }
        deleted.retain(|key| !now.contains(key));
        deleted
    }

    /// The keys of the claims in those paragraphs of `page` that have nothing which the merge doubled.
    fn undoubled(&self, page: &Page) -> Vec<u64> {
        let (now, right) = (page.counts(), self.by_claim.counts());
        let is_doubled = |key: u64| now.get(&key) > Some(right.get(&key).unwrap_or(&1));
        let all = placed(&page.blocks);
        all.chunk_by(|one, next| one.container == next.container)
            .filter(|paragraph| !paragraph.iter().any(|at| is_doubled(key_of(at.claim))))
            .flatten()
            .map(|at| key_of(at.claim))
            .collect()
    }
}

fn keys(page: &Page) -> Vec<u64> {
    page.claims().into_iter().map(key_of).collect()
}

/// For each stretch of the page, the claims of `base` that `side` lacks, and those that a person wrote in their place.
fn replacements<'a>(base: &'a Page, side: &'a Page) -> Vec<(Vec<&'a Claim>, Vec<&'a Claim>)> {
    let (old_keys, new_keys) = (keys(base), keys(side));
    let (old_claims, new_claims) = (base.claims(), side.claims());
    let mut found = Vec::new();
    for region in regions([old_keys.clone(), old_keys.clone(), new_keys.clone()]) {
        let mut old = old_claims[region.base_range()].to_vec();
        old.retain(|claim| !new_keys.contains(&key_of(claim)));
        let mut new = new_claims[region.theirs_range()].to_vec();
        new.retain(|claim| claim.is_persons() && !old_keys.contains(&key_of(claim)));
        found.push((old, new));
    }
    found
}

/// The marks by which an edited sentence is paired with the one that it was.
fn words_of(claims: &[&Claim]) -> Vec<Vec<u64>> {
    let marks = |claim: &&Claim| {
        let mut marks = vec![key_of(claim)];
        marks.extend(terms(&claim.plain()).iter().map(|term| hash_of(term)));
        marks
    };
    claims.iter().map(marks).collect()
}
