//! BM25, the one formula by which notes, passages and any list of texts are ranked.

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
