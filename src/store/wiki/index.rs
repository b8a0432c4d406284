//! The index: a link and a line for each page, by type. A list that outgrows the token budget moves into files of
//! its own, as deep as it takes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use catena_page::citation::{is_linkable, link_to};
use catena_page::entry_hash;
use catena_page::names::{capitalised, file_stem};
use catena_page::record::Record;
use catena_page::region::{Listed, with_region};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Wiki;
use super::catalog::PageInfo;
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

/// A list item of the index. The catalogue keeps each page's, so that a commit only has to put them in order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    name: String,
    /// What it sorts by.
    key: String,
    text: String,
    tokens: usize,
}

type Line<'a> = Cow<'a, Listing>;

impl Listing {
    fn new(name: &str, text: String) -> Self {
        Self {
            name: name.into(),
            key: name.to_lowercase(),
            tokens: tokens::estimate(&text) + 1 + HASH_TOKENS,
            text,
        }
    }

    pub(super) fn of_page(path: &str, page: &PageInfo) -> Option<Self> {
        is_linkable(path)
            .then(|| Self::new(&page.title, entry(path, page.name(), &page.description)))
    }

    pub(super) fn of_record(record: &Record) -> Option<Self> {
        let facts = [&record.meta.author, &record.meta.published];
        let description =
            Some(&record.description).filter(|text| !text.is_empty() && record.is_active());
        let facts = description
            .into_iter()
            .chain(facts.into_iter().flatten())
            .map(String::as_str);
        let facts: Vec<&str> = facts
            .chain((!record.is_active()).then_some("retracted"))
            .collect();
        let text = entry(&record.page, &record.title, &facts.join(", "));
        is_linkable(&record.page).then(|| Self::new(&record.title, text))
    }
}

/// The text that each index file should have, unless it has; `None` for one that is no longer needed.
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
    let topic_line = |topic: &String| {
        let link = link_to(&format!("{}/index.md", folder_of(topic)), topic);
        Line::Owned(Listing::new(topic, format!("- {link}")))
    };

    let mut regions = BTreeMap::new();
    let mut unlisted: Vec<&str> = catalog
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

    let is_as_written = |path: &&str| {
        let hash = regions
            .get(*path)
            .map(|region: &String| xxh3_64(region.as_bytes()));
        hash.is_some() && hash.as_ref() == catalog.indexes.get(*path)
    };
    let all = catalog
        .indexes
        .keys()
        .chain(regions.keys())
        .map(String::as_str);
    let paths: BTreeSet<&str> = all.filter(|path| !is_as_written(path)).collect();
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
            entry_hash(&entry(path, page.name(), &page.description)) != entry_hash(old)
        })
    }
}

/// The schema's types in its order, then any others, then the sources.
fn by_type<'a>(
    wiki: &'a Wiki,
    paths: impl Iterator<Item = &'a str>,
) -> Vec<(String, Vec<Line<'a>>)> {
    let (types, catalog) = (&wiki.schema.types, &wiki.catalog);
    let mut by_kind: BTreeMap<Option<&str>, Vec<Line>> = BTreeMap::new();
    for path in paths {
        if let Some(listing) = catalog.listing(path) {
            let kind = catalog.pages.get(path).map(|page| page.kind.as_str());
            by_kind
                .entry(kind)
                .or_default()
                .push(Line::Borrowed(listing));
        }
    }
    let mut sections: BTreeMap<(usize, String), Vec<Line>> = BTreeMap::new();
    for (kind, lines) in by_kind {
        let section = match kind {
            Some(kind) => {
                let order = types.iter().position(|known| known.name == kind);
                let name = order.map_or(kind, |at| vault::file_name(&types[at].folder));
                (
                    order.unwrap_or(types.len()),
                    catena_notes::wording::truncate(name, 60),
                )
            }
            None => (
                usize::MAX,
                vault::file_name(&wiki.schema.layout.sources).into(),
            ),
        };
        sections
            .entry((section.0, capitalised(&section.1)))
            .or_default()
            .extend(lines);
    }
    let sorted = |((_, name), mut lines): ((usize, String), Vec<Line<'a>>)| {
        order::by_str(&mut lines, |line| &line.key);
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
    lines.iter().map(|line| line.tokens).sum()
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
            Line::Owned(Listing::new(
                first,
                format!("- {}", link_to(&part_path(&title), &stem)),
            ))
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
fn cut<'a, 'b>(lines: &'a [Line<'b>], room: usize) -> Vec<&'a [Line<'b>]> {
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
    let items: String = lines
        .iter()
        .flat_map(|line| ["\n", line.text.as_str()])
        .collect();
    format!("## {}\n{items}", escape(name))
}
