//! Tells apart headings that share a name, by the headings above them.

use catena_notes::markdown::{Parsed, heading_key};

/// The index of the heading that a link's subpath leads to.
pub fn named(note: &Parsed, subpath: &str) -> Option<usize> {
    let range = note.locate(subpath)?;
    note.headings
        .iter()
        .position(|heading| heading.range == range)
}

/// The texts of a heading and of those above it, from the top down. A page's title is not among them.
pub fn trail(note: &Parsed, index: usize) -> Vec<&str> {
    let has_title = note
        .headings
        .iter()
        .filter(|heading| heading.level == 1)
        .count()
        == 1;
    let (mut trail, mut level) = (Vec::new(), u8::MAX);
    for heading in note.headings[..=index].iter().rev() {
        if heading.level < level && (heading.level > 1 || !has_title || trail.is_empty()) {
            trail.insert(0, heading.text.as_str());
            level = heading.level;
        }
    }
    trail
}

/// A subpath that leads to this heading: `old` if that does, or else the shortest.
pub fn subpath(note: &Parsed, index: usize, old: &str) -> String {
    if index >= note.headings.len() {
        return old.into();
    }
    let linkable = |text: &&str| {
        text.replace(['#', '|', '^', '[', ']'], " ")
            .trim()
            .to_owned()
    };
    let trail: Vec<String> = trail(note, index).iter().map(linkable).collect();
    let endings = (0..trail.len()).rev().map(|start| trail[start..].join("#"));
    let found = std::iter::once(old.to_owned())
        .chain(endings)
        .find(|subpath| named(note, subpath) == Some(index));
    found.unwrap_or_else(|| trail.join("#"))
}

/// The subpath in `after` of the heading that `old` led to in `before`, if it is there.
pub fn followed(before: &Parsed, after: &Parsed, old: &str) -> Option<String> {
    let keys = |note: &Parsed, index: usize| {
        trail(note, index)
            .into_iter()
            .map(heading_key)
            .collect::<Vec<_>>()
    };
    let wanted = keys(before, named(before, old)?);
    let all = || 0..after.headings.len();
    let index = all()
        .find(|at| keys(after, *at) == wanted)
        .or_else(|| all().find(|at| keys(after, *at).ends_with(&wanted)));
    Some(subpath(after, index?, old))
}

/// A name for each heading that no other has: its own, else with those above it, else with a number too. A
/// first-level heading, which cannot be split off, has an empty one.
pub fn unique_names(note: &Parsed) -> Vec<String> {
    let plain = catena_notes::markdown::escape::plain;
    let mut names: Vec<String> = Vec::new();
    for (index, heading) in note.headings.iter().enumerate() {
        let key = heading_key(&heading.text);
        let is_shared = note
            .headings
            .iter()
            .filter(|other| other.level > 1 && heading_key(&other.text) == key)
            .count()
            > 1;
        let name = if is_shared {
            plain(&trail(note, index).join(" > "))
        } else {
            plain(&heading.text)
        };
        let numbered =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} ({number})")));
        let mut free = numbered.filter(|new| {
            !names
                .iter()
                .any(|known| heading_key(known) == heading_key(new))
        });
        let new = if heading.level == 1 {
            String::new()
        } else {
            free.next().unwrap_or_default()
        };
        names.push(new);
    }
    names
}
