//! BM25, the one formula by which notes, passages and any list of texts are ranked.

use super::{content_terms, terms};

/// How soon further uses of a word stop counting.
const K1: f32 = 1.4;
/// How much a long text is discounted.
const B: f32 = 0.75;

/// The weight of a word that `uses` of all `texts` have.
pub(super) fn rarity(texts: usize, uses: usize) -> f32 {
    let (texts, uses) = (texts as f32, uses as f32);
    (1.0 + ((texts - uses).max(0.0) + 0.5) / (uses + 0.5)).ln()
}

/// The discount for a text that is `ratio` times as long as the average.
pub(super) fn length_factor(ratio: f32) -> f32 {
    1.0 - B + B * ratio
}

/// What a word earns, before its rarity, for its uses in a text with this [`length_factor`].
pub(super) fn strength(uses: f32, length_factor: f32) -> f32 {
    (K1 + 1.0) * uses / (uses + K1 * length_factor)
}

/// The score of each text for `query`, with each word as rare as it is among these texts. 0 means no word in common.
pub fn score_texts(query: &str, texts: &[&str]) -> Vec<f32> {
    let mut wanted = content_terms(query);
    if wanted.is_empty() {
        wanted = terms(query);
    }
    wanted.sort_unstable();
    wanted.dedup();

    let mut lengths = Vec::new();
    let mut uses = vec![vec![0_u32; texts.len()]; wanted.len()];
    for (at, text) in texts.iter().enumerate() {
        let found = terms(text);
        lengths.push(found.len() as f32);
        for term in &found {
            if let Ok(word) = wanted.binary_search(term) {
                uses[word][at] += 1;
            }
        }
    }

    let average = lengths.iter().sum::<f32>().max(1.0) / texts.len() as f32;
    let mut scores = vec![0.0; texts.len()];
    for counts in uses {
        let weight = rarity(texts.len(), counts.iter().filter(|n| **n > 0).count());
        for (at, count) in counts.into_iter().enumerate() {
            scores[at] += weight * strength(count as f32, length_factor(lengths[at] / average));
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::score_texts;

    #[test]
    fn a_rare_word_counts_more_and_function_words_count_nothing() {
        let texts = [
            "The bridge opened.",
            "The bridge has tolls.",
            "What is the?",
            "",
        ];
        let scores = score_texts("What is the toll of the bridge?", &texts);
        assert!(scores[1] > scores[0] && scores[0] > 0.0);
        assert_eq!(scores[2..], [0.0, 0.0]);
        assert!(score_texts("bridge", &[]).is_empty());
    }
}
