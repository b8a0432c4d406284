//! Finds which part of the base each part of a later version came from.

use catena_notes::order;

/// Each part is given by its marks, of which the first is its digest. Equal parts are paired first, and then those that
/// share the most.
pub(super) fn origins(base: &[Vec<u64>], later: &[Vec<u64>]) -> Vec<Option<usize>> {
    let mut origins = vec![None; later.len()];
    let mut is_free = vec![true; base.len()];
    for (origin, marks) in origins.iter_mut().zip(later) {
        *origin = (0..base.len()).find(|at| is_free[*at] && base[*at][0] == marks[0]);
        origin.iter().for_each(|at| is_free[*at] = false);
    }
    let mut pairs = Vec::new();
    for new in (0..later.len()).filter(|new| origins[*new].is_none()) {
        for old in (0..base.len()).filter(|old| is_free[*old]) {
            let shared = later[new]
                .iter()
                .filter(|mark| base[old].contains(mark))
                .count();
            pairs.extend((shared > 0).then_some((shared, new, old)));
        }
    }
    order::sort_descending(&mut pairs, |(shared, ..)| *shared as f64);
    for (_, new, old) in pairs {
        if origins[new].is_none() && is_free[old] {
            (origins[new], is_free[old]) = (Some(old), false);
        }
    }
    origins
}

/// Whether the parts that stand once in both versions have another order in the later one.
pub(super) fn is_reordered(base: &[u64], later: &[u64]) -> bool {
    let is_single =
        |all: &[u64], part: &u64| all.iter().filter(|other| *other == part).count() == 1;
    let is_in_both = |part: &&u64| is_single(base, part) && is_single(later, part);
    !base
        .iter()
        .filter(is_in_both)
        .eq(later.iter().filter(is_in_both))
}
