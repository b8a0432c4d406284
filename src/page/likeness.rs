//! Tells a passage that was reworded from one that says something else. It keeps hashes only, so a page can know a
//! passage that a person deleted without keeping its words.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::{PassageId, short_hash};
use catena_notes::sentences::has_word;

use crate::citation::Citation;
use crate::names::{fold_word, words};
use crate::page::Page;

const PREFIX: &str = "like-";
/// Denials and numbers, folded. With one more or less, a passage says something else. `t` is the end of "isn't".
const PIVOTS: &str = "no not never nor neither none cannot t without nicht kein keine nie nunca sin ne pas jamais nao \
    sem 不 没 未 无 two three four five six seven eight nine ten eleven twelve half hundred thousand million billion \
    trillion 一 二 两 三 四 五 六 七 八 九 十 百 千 万 亿";
const MIN_SHARED: f64 = 0.75;

/// `like-`, then hashes of the figures and denials, of each name, and of each word.
#[derive(Clone, Debug)]
pub struct Likeness(pub(super) String);

impl Likeness {
    pub fn of(text: &str) -> Self {
        let (mut pivots, mut names, mut all) = (String::new(), BTreeSet::new(), BTreeSet::new());
        for (start, word) in words(text) {
            let folded = fold_word(word);
            if folded.contains(char::is_numeric) || has_word(PIVOTS, &folded) {
                pivots.extend([&folded, " "]);
            }
            let hash = short_hash(&folded)[..2].to_owned();
            names.extend((start > 0 && word.starts_with(char::is_uppercase)).then(|| hash.clone()));
            all.insert(hash);
        }
        Self(format!(
            "{PREFIX}{}-{}-{}",
            short_hash(&pivots),
            String::from_iter(names),
            String::from_iter(all)
        ))
    }

    pub(super) fn parse(word: &str) -> Option<Self> {
        word.starts_with(PREFIX).then(|| Self(word.into()))
    }

    /// The share of words that the two have in common, if one is a rewording of the other: the same figures and
    /// denials, no name put in the place of another, and mostly the same words.
    pub fn closeness(&self, other: &Self) -> Option<f64> {
        let (names, other_names) = (self.hashes(2), other.hashes(2));
        let (all, other_all) = (self.hashes(3), other.hashes(3));
        let shared = 2.0 * all.intersection(&other_all).count() as f64
            / (all.len() + other_all.len()) as f64;
        let keeps_names = names.is_subset(&other_all) || other_names.is_subset(&all);
        (self.part(1) == other.part(1) && keeps_names && shared >= MIN_SHARED).then_some(shared)
    }

    fn part(&self, at: usize) -> &str {
        self.0.split('-').nth(at).unwrap_or_default()
    }

    fn hashes(&self, at: usize) -> BTreeSet<&[u8]> {
        self.part(at).as_bytes().chunks(2).collect()
    }
}

impl Page {
    /// The passages that a person deleted or declined, where the page still knows what they were like.
    pub fn deleted_passages(&self) -> BTreeMap<PassageId, Likeness> {
        let mut removed = self.removed_passages();
        if !removed.is_empty() {
            self.citations()
                .for_each(|citation| _ = removed.remove(&citation.id));
        }
        let likeness = |id: PassageId| {
            let footnote = self
                .footnotes
                .iter()
                .find(|footnote| footnote.citation.id == id);
            let quoted = footnote.map(|footnote| Likeness::of(&footnote.citation.quote));
            Some((id, self.likenesses.get(&id).cloned().or(quoted)?))
        };
        removed.into_iter().filter_map(likeness).collect()
    }

    /// Keeps `new` out of the page in the place of `old`, which a person deleted.
    pub fn keep_out(&mut self, old: PassageId, new: &Citation) {
        for passages in self
            .marks
            .values_mut()
            .filter(|passages| passages.contains(old.as_str()))
        {
            passages.insert(new.id.as_str().into());
        }
        self.likenesses.insert(new.id, Likeness::of(&new.quote));
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness;

    #[test]
    fn a_rewording_keeps_figures_names_and_denials() {
        let old = Likeness::of("The Halvorsen Bridge is run by Vegvesen for 6.5 million.");
        for (new, is_rewording) in [
            (
                "The Halvorsen Bridge is operated by Vegvesen for 6.5 million.",
                true,
            ),
            (
                "Vegvesen has run the Halvorsen Bridge for 6.5 million.",
                true,
            ),
            (
                "The Halvorsen Bridge is run by Nordvei for 6.5 million.",
                false,
            ),
            (
                "The Halvorsen Bridge isn’t run by Vegvesen for 6.5 million.",
                false,
            ),
            (
                "The Halvorsen Bridge is run by Vegvesen for 65 million.",
                false,
            ),
            ("Some 6.5 million cars cross the Halvorsen Bridge.", false),
        ] {
            assert_eq!(
                old.closeness(&Likeness::of(new)).is_some(),
                is_rewording,
                "{new}"
            );
        }
    }
}
