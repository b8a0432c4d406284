//! Merges as git's `union` driver does, which `wiki/.gitattributes` asks for.

use std::collections::BTreeMap;

use catena_store::host::{MergeCommit, MergedFile};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::MemoryHost;

impl MemoryHost {
    /// Takes in what another device has changed since both had the files of `base`, and puts the merge in the history.
    pub fn merge(&self, base: &BTreeMap<String, String>, other: &Self) {
        let mut files = Vec::new();
        for (path, theirs) in other.files() {
            let base = base.get(&path).cloned().unwrap_or_default();
            match self.get(&path) {
                _ if theirs == base => {}
                Some(ours) if ours != base && ours != theirs => {
                    let merged = union_merge(&base, &ours, &theirs);
                    self.put(&path, &merged);
                    files.push(MergedFile {
                        path,
                        base,
                        ours,
                        theirs,
                        merged,
                        between: String::new(),
                    });
                }
                _ => self.put(&path, theirs),
            }
        }
        let attributes = self.get("wiki/.gitattributes").unwrap_or_default();
        let merges = &mut self.disk.borrow_mut().merges;
        let id = catena_notes::hash::short_hash(&format!("{files:?}"));
        let earlier = Vec::from_iter(merges.iter().map(|merge| merge.id.clone()));
        merges.insert(
            0,
            MergeCommit {
                id,
                attributes,
                files,
                earlier: [earlier.clone(), earlier.clone(), earlier],
            },
        );
    }

    /// As on a phone, or after a stash was applied.
    pub fn forget_last_merge(&self) {
        self.disk.borrow_mut().merges.remove(0);
    }
}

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
    let (mut merged, mut start) = (Vec::new(), [0; 3]);
    // Where the last conflict began in the result and on each side, and where it ended in ours.
    let mut conflict: Option<([usize; 3], usize)> = None;
    for end in shared.chain([[base.len(), ours.len(), theirs.len()]]) {
        let old = &base[start[0]..end[0]];
        let (one, other) = (&ours[start[1]..end[1]], &theirs[start[2]..end[2]]);
        if one == old || other == old || one == other {
            merged.extend(if one == old { other } else { one });
            conflict.take_if(|_| one != other);
        } else {
            // Git makes one conflict of two that are up to three lines apart, and so doubles those lines.
            let near = conflict.filter(|(_, last)| start[1] - last <= 3);
            let from = near.map_or([merged.len(), start[1], start[2]], |(from, _)| from);
            merged.truncate(from[0]);
            merged.extend(both(&ours[from[1]..end[1]], &theirs[from[2]..end[2]]));
            conflict = Some((from, end[1]));
        }
        merged.extend(base.get(end[0]));
        start = end.map(|at| at + 1);
    }
    merged.concat()
}

/// The lines that both start or end with stand once.
fn both<'a>(one: &[&'a str], other: &[&'a str]) -> Vec<&'a str> {
    let head = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let tail = one[head..]
        .iter()
        .rev()
        .zip(other[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    [&one[..one.len() - tail], &other[head..]].concat()
}
