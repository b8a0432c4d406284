//! Token counts without a tokenizer. The estimate errs high, for small models with small vocabularies.

use catena_notes::sentences::is_cjk;

pub fn estimate(text: &str) -> usize {
    let hundredths = |c: char| match c {
        'a'..='z' | ' ' => 23,
        'A'..='Z' => 45,
        // Many tokenizers take digits one by one.
        '0'..='9' => 100,
        _ if c.is_ascii() => 65,
        // Accented Latin, Greek, Cyrillic, Hebrew and Arabic.
        '\u{80}'..='\u{7ff}' => 70,
        _ if is_cjk(c) => 150,
        _ => 120,
    };
    text.chars().map(hundredths).sum::<usize>().div_ceil(100)
}

/// Runs of items that each fit `limit`. An item that is larger stands alone.
pub fn batches<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (mut batches, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, needed) in items.iter().map(size).enumerate() {
        if at > start && used + needed > limit {
            batches.push(&items[start..at]);
            (start, used) = (at, 0);
        }
        used += needed;
    }
    batches.extend((start < items.len()).then(|| &items[start..]));
    batches
}
