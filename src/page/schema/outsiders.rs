//! A wiki at the vault's root shares it with the person's other notes. Those are no pages, and so reach no model.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::front_matter::FrontMatter;
use catena_notes::paths::is_within;
use catena_notes::vault::Vault;

use super::Schema;
use crate::layout::HERE;
use crate::names::name_key;

/// The notes that nothing makes pages: not their folder, their type, the index, or a mark of ours. A folder of nothing
/// else stands for its notes.
pub fn find(schema: &Schema, vault: &Vault) -> Vec<String> {
    let layout = &schema.layout;
    if !layout.wiki.is_empty() {
        return Vec::new();
    }
    let folders = schema.types.iter().map(|kind| &kind.folder);
    let named: Vec<&String> = folders
        .chain([&layout.sources])
        .chain(&layout.others)
        .chain(&layout.included)
        .collect();
    let is_named = |path: &str| {
        let holds = |place: &&String| match place.as_str() {
            HERE | "" => !path.contains('/'),
            place => is_within(path, place),
        };
        named.iter().any(holds)
    };
    let links = vault.links(&layout.index).into_iter();
    let listed: BTreeSet<&str> = links
        .filter_map(|link| vault.resolve(link, &layout.index))
        .collect();
    let types = schema.types.iter().map(|kind| &kind.name);
    let types: Vec<String> = types
        .chain(&schema.other_types)
        .map(|name| name_key(name))
        .collect();
    let is_page = |path: &str| {
        let text = vault.text(path).unwrap_or_default();
        let kind = FrontMatter::parse(&text).0.text(&schema.type_property);
        listed.contains(path)
            || text.contains("<!-- catena")
            || kind.is_some_and(|kind| types.contains(&name_key(&kind)))
    };

    // By the file or folder at the root: whether it holds a page, and its other notes.
    let mut places: BTreeMap<&str, (bool, Vec<&str>)> = BTreeMap::new();
    for path in vault.paths().filter(|path| layout.can_be_page(path)) {
        let (has_page, others) = places
            .entry(path.split('/').next().unwrap_or(path))
            .or_default();
        if is_named(path) || is_page(path) {
            *has_page = true;
        } else {
            others.push(path);
        }
    }
    places
        .into_iter()
        .flat_map(|(place, (has_page, others))| if has_page { others } else { vec![place] })
        .map(String::from)
        .collect()
}
