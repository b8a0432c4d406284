//! Chooses the bounded number of a module's passages, the most telling first, that go to its page.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::code::{comment, declares, is_readme};
use catena_formats::{BlockKind, Source};

use super::STRUCTURE;
use super::modules::is_test;

/// Which of the passages at `fresh` a pass shows. Every file gives its best before any gives its next.
pub fn chosen(source: &Source, fresh: &[usize]) -> BTreeSet<usize> {
    let mut taken: BTreeMap<(&str, usize), usize> = BTreeMap::new();
    let mut ranked: Vec<(usize, usize)> = Vec::new();
    let is_structure = source
        .code
        .as_ref()
        .is_some_and(|home| home.kind == STRUCTURE);
    for &at in fresh {
        let passage = &source.passages[at];
        let (file, text) = (passage.place.headings.as_str(), passage.text.as_str());
        let is_import = ["use ", "import ", "from ", "package ", "mod ", "#include"]
            .iter()
            .any(|start| text.starts_with(start));
        let is_public = ["pub ", "export ", "public ", "def ", "class ", "func "]
            .iter()
            .any(|word| text.starts_with(word) || text.contains(&format!(" {word}")));
        let tier = match (
            passage.kind,
            comment(text).is_some() || text.contains("\"\"\""),
        ) {
            (kind, _) if kind != BlockKind::Code => 0,
            _ if is_import => 5,
            _ if is_structure => 1,
            (_, true) if is_public => 1,
            _ if is_public || declares(text) => 2,
            (_, true) => 3,
            _ => 4,
        };
        let turn = taken.entry((file, tier)).or_default();
        *turn += 1;
        // A README says more than any one file of code, and a test less.
        let cost = if is_readme(file) {
            *turn / 4
        } else {
            *turn + tier * 3 + if is_test(file) { 3 } else { 0 }
        };
        ranked.push((cost, at));
    }
    catena_notes::order::sort_by_key(&mut ranked, |(cost, _)| *cost);
    ranked
        .into_iter()
        .take(catena_formats::code::MAX_SHOWN)
        .map(|(_, at)| at)
        .collect()
}
