//! The index: a link and a line for each page, by type. A list that outgrows the token budget moves into files of
//! its own, as deep as it takes.

use std::collections::{BTreeMap, BTreeSet};

use catena_page::citation::{is_linkable, link_to};
use catena_page::entry_hash;
use catena_page::names::{capitalised, file_stem};
use catena_page::region::{Listed, with_region};
use xxhash_rust::xxh3::xxh3_64;

use super::Wiki;
use catena_notes::markdown::escape::escape;
use catena_notes::paths::is_inside;
use catena_notes::{order, vault};
pub use catena_page::region::{generated_part, is_index};

use crate::model::tokens;

/// No index file is larger, so a model can always read one whole.
pub const TOKEN_BUDGET: usize = 5000;
/// What an entry adds to the list of hashes.
const HASH_TOKENS: usize = 3;
const MAX_DESCRIPTION: usize = 160;

/// A list item, with the name that it sorts by.
#[derive(Clone)]
struct Line {
    name: String,
    text: String,
}

/// The text that each index file should have; `None` for one that is no longer needed.
pub fn files(
    wiki: &Wiki,
    is_wanted: bool,
    is_staged: &dyn Fn(&str) -> bool,
) -> BTreeMap<String, Option<String>> {
    let layout = &wiki.schema.layout;
    if super::external_index::has_kept_index(wiki) {
        return super::external_index::index(wiki)
            .map(|text| (layout.index.clone(), Some(text)))
            .into_iter()
            .collect();
    }
    let catalog = &wiki.catalog;
    let mut topics: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for record in catalog.records.values().filter(|record| record.is_active()) {
        for topic in record
            .topics
            .iter()
            .filter(|topic| layout.can_hold_topic(topic))
        {
            let fed = record
                .sent
                .keys()
                .map(String::as_str)
                .filter(|path| catalog.pages.contains_key(*path));
            topics
                .entry(file_stem(topic))
                .or_default()
                .extend(fed.chain([record.page.as_str()]));
        }
    }
    let folder_of = |topic: &str| layout.join(topic);
    let topic_line = |topic: &String| Line {
        name: topic.clone(),
        text: format!(
            "- {}",
            link_to(&format!("{}/index.md", folder_of(topic)), topic)
        ),
    };

    let mut regions = BTreeMap::new();
    let mut unlisted: BTreeSet<&str> = catalog
        .pages
        .keys()
        .chain(catalog.records.keys())
        .map(String::as_str)
        .collect();
    for (topic, fed) in &topics {
        let folder = folder_of(topic);
        let own = catalog
            .pages
            .range(format!("{folder}/")..)
            .map(|(path, _)| path.as_str());
        let own: BTreeSet<&str> = own.take_while(|path| is_inside(path, &folder)).collect();
        unlisted.retain(|path| !own.contains(path));
        let mut sections = by_type(wiki, own.union(fed).copied());
        sections.push((
            "Other topics".into(),
            topics
                .keys()
                .filter(|other| *other != topic)
                .map(topic_line)
                .collect(),
        ));
        let top = format!("- {}", link_to(&layout.index, "All topics"));
        lay_out(
            &format!("{folder}/index.md"),
            &folder,
            Some(top),
            sections,
            &mut regions,
        );
    }
    let mut sections = vec![("Topics".into(), topics.keys().map(topic_line).collect())];
    sections.extend(by_type(wiki, unlisted.into_iter()));
    let vault = wiki.vault();
    let top = vault
        .contains(&layout.overview)
        .then(|| format!("- {}", link_to(&layout.overview, "Overview")));
    lay_out(&layout.index, &layout.wiki, top, sections, &mut regions);

    regions.retain(|_, _| is_wanted);

    let is_listed =
        |path: &&str| catalog.pages.contains_key(*path) || catalog.records.contains_key(*path);
    let old = vault
        .paths_under(&layout.wiki)
        .filter(|path| !is_listed(path) && !catena_page::names::is_conflicted_copy(path));
    let old = old
        .filter(|path| layout.holds(path) && vault.text(path).is_some_and(|text| is_index(&text)));
    let paths: BTreeSet<&str> = old.chain(regions.keys().map(String::as_str)).collect();
    let file = |path: &str| {
        let listed = Entries {
            wiki,
            vault: &vault,
            from: path,
            is_staged,
        };
        with_region(
            &vault.text(path).unwrap_or_default(),
            regions.get(path).map(String::as_str),
            &listed,
        )
    };
    paths
        .into_iter()
        .map(|path| (path.into(), file(path)))
        .collect()
}

struct Entries<'a> {
    wiki: &'a Wiki<'a>,
    vault: &'a vault::Vault,
    /// The index that holds them.
    from: &'a str,
    is_staged: &'a dyn Fn(&str) -> bool,
}

impl Listed for Entries<'_> {
    fn is_listed(&self, target: &str) -> bool {
        self.vault
            .resolve(target, self.from)
            .is_none_or(|path| self.wiki.holds(path))
    }

    /// It was, if it differs from its page and this operation did not change that.
    fn is_edited(&self, target: &str, old: &str) -> bool {
        let path = self
            .vault
            .resolve(target, self.from)
            .filter(|path| !(self.is_staged)(path));
        let page = path.and_then(|path| self.wiki.catalog.pages.get_key_value(path));
        page.is_some_and(|(path, page)| {
            entry_hash(&entry(path, &page.title, &page.description)) != entry_hash(old)
        })
    }
}

/// The schema's types in its order, then any others, then the sources.
fn by_type<'a>(wiki: &Wiki, paths: impl Iterator<Item = &'a str>) -> Vec<(String, Vec<Line>)> {
    let types = &wiki.schema.types;
    let mut sections: BTreeMap<(usize, String), Vec<Line>> = BTreeMap::new();
    for path in paths.filter(|path| is_linkable(path)) {
        let (section, title, description) =
            match (wiki.catalog.pages.get(path), wiki.catalog.records.get(path)) {
                (Some(page), _) => {
                    let order = types.iter().position(|kind| kind.name == page.kind);
                    let name =
                        order.map_or(page.kind.as_str(), |at| vault::file_name(&types[at].folder));
                    (
                        (
                            order.unwrap_or(types.len()),
                            capitalised(&catena_notes::wording::truncate(name, 60)),
                        ),
                        &page.title,
                        page.description.clone(),
                    )
                }
                (_, Some(record)) => {
                    let facts = [record.meta.author.clone(), record.meta.published.clone()];
                    let facts = facts
                        .into_iter()
                        .flatten()
                        .chain((!record.is_active()).then(|| "retracted".into()));
                    let name = capitalised(vault::file_name(&wiki.schema.layout.sources));
                    (
                        (usize::MAX, name),
                        &record.title,
                        facts.collect::<Vec<_>>().join(", "),
                    )
                }
                _ => continue,
            };
        let text = entry(path, title, &description);
        sections.entry(section).or_default().push(Line {
            name: title.clone(),
            text,
        });
    }
    let sorted = |((_, name), mut lines): ((usize, String), Vec<Line>)| {
        order::by_text(&mut lines, |line| line.name.to_lowercase());
        (name, lines)
    };
    sections.into_iter().map(sorted).collect()
}

/// A page's line, without its end.
pub(super) fn entry(path: &str, title: &str, description: &str) -> String {
    let colon = if description.is_empty() { "" } else { ": " };
    let description = escape(&catena_notes::wording::truncate(
        description,
        MAX_DESCRIPTION,
    ));
    format!(
        "- {}{colon}{description}",
        link_to(path, &catena_notes::wording::truncate(title, 80))
    )
}

fn size(lines: &[Line]) -> usize {
    lines
        .iter()
        .map(|line| tokens::estimate(&line.text) + 1 + HASH_TOKENS)
        .sum()
}

/// Moves the largest list out into parts, until the rest fits.
fn lay_out(
    path: &str,
    folder: &str,
    top: Option<String>,
    mut sections: Vec<(String, Vec<Line>)>,
    regions: &mut BTreeMap<String, String>,
) {
    const ROOM: usize = TOKEN_BUDGET - 100;
    const HEADING_TOKENS: usize = 20;
    sections.retain(|(_, lines)| !lines.is_empty());
    while sections
        .iter()
        .map(|(_, lines)| size(lines) + HEADING_TOKENS)
        .sum::<usize>()
        > ROOM
    {
        let Some((name, lines)) = sections
            .iter_mut()
            .filter(|(_, lines)| lines.len() > 1)
            .max_by_key(|(_, lines)| size(lines))
        else {
            // So many types that even a line for each is too much.
            sections = vec![(
                "Pages".into(),
                sections.into_iter().flat_map(|(_, lines)| lines).collect(),
            )];
            continue;
        };
        let parts = cut(lines, ROOM - HEADING_TOKENS);
        let link = |part: &&[Line]| {
            let first = &part[0].name;
            let mut title = if parts.len() == 1 {
                name.clone()
            } else {
                format!("{name} from {}", catena_notes::wording::truncate(first, 40))
            };
            let part_path =
                |title: &str| catena_notes::paths::join(folder, &format!("indexes/{title}.md"));
            let stem = title.clone();
            title = file_stem(&stem);
            for number in 2.. {
                if !regions.contains_key(&part_path(&title)) {
                    break;
                }
                title = format!("{} {number}", file_stem(&stem));
            }
            regions.insert(part_path(&title), section_text(name, part));
            Line {
                name: first.clone(),
                text: format!("- {}", link_to(&part_path(&title), &stem)),
            }
        };
        *lines = parts.iter().map(link).collect();
    }
    let sections = sections
        .iter()
        .map(|(name, lines)| section_text(name, lines));
    regions.insert(
        path.into(),
        top.into_iter()
            .chain(sections)
            .collect::<Vec<_>>()
            .join("\n\n"),
    );
}

/// Cuts where a name's hash says so, so that a new page changes one or two parts and not all that follow.
fn cut(lines: &[Line], room: usize) -> Vec<&[Line]> {
    if size(lines) <= room {
        return vec![lines];
    }
    let (mut parts, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, line) in lines.iter().enumerate() {
        let needed = size(std::slice::from_ref(line));
        if at > start
            && (used + needed > room
                || (used > room / 2 && xxh3_64(line.name.as_bytes()).is_multiple_of(10)))
        {
            parts.push(&lines[start..at]);
            (start, used) = (at, 0);
        }
        used += needed;
    }
    parts.push(&lines[start..]);
    parts
}

fn section_text(name: &str, lines: &[Line]) -> String {
    let items: String = lines.iter().flat_map(|line| ["\n", &line.text]).collect();
    format!("## {}\n{items}", escape(name))
}
