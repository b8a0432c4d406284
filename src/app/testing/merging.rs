//! Merges as git's `union` driver does, which `wiki/.gitattributes` asks for.

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Takes each side's changes to `base`. Where both changed the same lines, ours stand before theirs.
pub fn union_merge(base: &str, ours: &str, theirs: &str) -> String {
    let [base, ours, theirs] =
        [base, ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<&str>>());
    // For each line of the base, where a side still has it.
    let kept = |side: &[&str]| {
        let mut places = vec![None; base.len()];
        for step in capture_diff_slices(Algorithm::Myers, &base, side) {
            if matches!(step, DiffOp::Equal { .. }) {
                step.old_range()
                    .zip(step.new_range())
                    .for_each(|(old, new)| places[old] = Some(new));
            }
        }
        places
    };
    let (in_ours, in_theirs) = (kept(&ours), kept(&theirs));
    let shared = (0..base.len()).filter_map(|at| Some([at, in_ours[at]?, in_theirs[at]?]));
    let (mut merged, mut start) = (String::new(), [0; 3]);
    for end in shared.chain([[base.len(), ours.len(), theirs.len()]]) {
        let (old, one, other) = (
            &base[start[0]..end[0]],
            &ours[start[1]..end[1]],
            &theirs[start[2]..end[2]],
        );
        if one == old {
            merged += &other.concat();
        } else if other == old {
            merged += &one.concat();
        } else {
            merged += &both(one, other);
        }
        merged += base.get(end[0]).unwrap_or(&"");
        start = end.map(|at| at + 1);
    }
    merged
}

/// The lines that both start or end with stand once.
fn both(one: &[&str], other: &[&str]) -> String {
    let head = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let tail = one[head..]
        .iter()
        .rev()
        .zip(other[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    one[..one.len() - tail].concat() + &other[head..].concat()
}
