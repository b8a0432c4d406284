//! Stable sorts that share one copy of the algorithm. The standard library's is compiled again for each closure, at
//! about 6 kB of wasm a time.

/// Lowest key first. Each key is worked out once.
pub fn sort_by_key<T>(items: &mut [T], key: impl Fn(&T) -> usize) {
    let keys = items.iter().map(|item| key(item) as f64).collect();
    arrange(items, order_of_numbers(keys));
}

/// Highest score first.
pub fn sort_descending<T>(items: &mut [T], score: impl Fn(&T) -> f64) {
    let scores = items.iter().map(score).collect();
    arrange(items, ranked(scores));
}

/// The positions of `scores`, from the highest down.
pub fn ranked(mut scores: Vec<f64>) -> Vec<usize> {
    scores.iter_mut().for_each(|score| *score = -*score);
    order_of_numbers(scores)
}

/// By the bytes of a text.
pub fn by_text<T>(items: &mut [T], key: impl Fn(&T) -> String) {
    let keys = items.iter().map(key).collect();
    arrange(items, order_of_texts(keys));
}

/// Like `by_text`, for a text that each item holds.
pub fn by_str<T>(items: &mut [T], key: impl Fn(&T) -> &str) {
    let keys: Vec<&str> = items.iter().map(key).collect();
    let order = sorted_positions(keys.len(), &|one, other| keys[one].cmp(keys[other]));
    arrange(items, order);
}

fn order_of_numbers(keys: Vec<f64>) -> Vec<usize> {
    sorted_positions(keys.len(), &|one, other| keys[one].total_cmp(&keys[other]))
}

fn order_of_texts(keys: Vec<String>) -> Vec<usize> {
    sorted_positions(keys.len(), &|one, other| keys[one].cmp(&keys[other]))
}

#[inline(never)]
fn sorted_positions(
    count: usize,
    compare: &dyn Fn(usize, usize) -> std::cmp::Ordering,
) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|one, other| compare(*one, *other));
    positions
}

/// Puts the item at `from[n]` in place `n`, a cycle at a time.
fn arrange<T>(items: &mut [T], mut from: Vec<usize>) {
    for start in 0..items.len() {
        let mut at = start;
        while from[at] != start {
            let next = std::mem::replace(&mut from[at], at);
            items.swap(at, next);
            at = next;
        }
        from[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sorts_as_the_standard_library_does_and_keeps_equals_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..40 {
            let items: Vec<(usize, usize)> =
                (0..length).map(|at| (random.usize(..6), at)).collect();
            let [mut up, mut down, mut texts, mut expected] = [(); 4].map(|()| items.clone());
            sort_by_key(&mut up, |item| item.0);
            by_text(&mut texts, |item| item.0.to_string());
            expected.sort_by_key(|item| item.0);
            assert_eq!((&up, &texts), (&expected, &expected));
            sort_descending(&mut down, |item| item.0 as f64);
            expected.sort_by_key(|item| std::cmp::Reverse(item.0));
            assert_eq!(down, expected);
        }
    }
}
