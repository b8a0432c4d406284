//! Three-way merges of lines, and of anything that has a hash.

use similar::{MergeRegion, MergeResolution, TextMerge};

/// The stretches that neither side changed, or one, or both. Each list has a hash for each of its parts.
pub(super) fn regions(versions: [Vec<u64>; 3]) -> Vec<MergeRegion> {
    let [base, ours, theirs] =
        versions.map(|hashes| String::from_iter(hashes.iter().map(|hash| format!("{hash}\n"))));
    TextMerge::from_lines(base.as_str(), ours.as_str(), theirs.as_str())
        .regions()
        .to_vec()
}

/// The text that was committed, unless somebody changed it between the merge and the commit. A rebase may add or take away
/// the lines of `between`, which its commits had on the way.
pub fn as_git_left_it(versions: [&str; 3], committed: &str, between: &str) -> String {
    let [base, ours, theirs] = versions;
    let has = |text: &str, line: &str| text.lines().any(|own| own == line);
    let is_kept = |line: &str| match (has(ours, line), has(theirs, line)) {
        (true, true) => true,
        (true, false) if has(between, line) => false,
        _ => !has(base, line),
    };
    let mut kept = ours
        .lines()
        .chain(theirs.lines())
        .filter(|line| is_kept(line));
    let is_untouched = kept.all(|line| has(committed, line))
        && committed
            .lines()
            .all(|line| [ours, theirs, between].iter().any(|text| has(text, line)));
    if is_untouched {
        committed.into()
    } else {
        union(versions)
    }
}

/// Nearly what git's `union` driver makes of the base and two sides: where both changed the same lines, ours stand before theirs.
pub(crate) fn union(versions: [&str; 3]) -> String {
    let lines = versions.map(|text| Vec::from_iter(text.lines()));
    let hashes = lines
        .each_ref()
        .map(|lines| Vec::from_iter(lines.iter().map(|line| hash_of(line))));
    let mut merged: Vec<&str> = Vec::new();
    for region in regions(hashes) {
        let (ours, theirs) = (
            &lines[1][region.ours_range()],
            &lines[2][region.theirs_range()],
        );
        match region.resolution() {
            MergeResolution::Theirs => merged.extend(theirs),
            MergeResolution::Conflict => {
                // The lines that both start or end with stand once.
                let is_same = |(one, other): &(&&str, &&str)| one == other;
                let head = ours.iter().zip(theirs).take_while(is_same).count();
                let ends = ours[head..].iter().rev().zip(theirs[head..].iter().rev());
                merged.extend(&ours[..ours.len() - ends.take_while(is_same).count()]);
                merged.extend(&theirs[head..]);
            }
            _ => merged.extend(ours),
        }
    }
    merged.join("\n")
}

pub(super) fn hash_of(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}
