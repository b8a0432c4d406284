//! Writes the schema of a wiki that exists: its layout, its types and the properties that its pages have.

use std::collections::BTreeMap;

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::properties;
use catena_notes::order;
use catena_notes::paths::is_inside;
use catena_notes::vault::{self, Vault};
use catena_page::covered::AlreadyIngested;
use catena_page::layout::{HERE, Layout};
use catena_page::names::spelling_key;
use catena_page::schema::{self, ANSWER, OVERVIEW, SOURCE};
use catena_store::session::file_stamps::FileStamps;
use catena_store::wiki::catalog::type_name;

use super::detect::{Found, is_usable};
use super::vocabulary::{ANSWERS, DESCRIPTION, TYPE, best, language_of, language_with_code, rank};
use super::{conventions, coverage};

/// More would crowd the prompt that lists them. The rest are allowed, and not offered.
const MAX_TYPES: usize = 12;
const NO_SUBJECTS: [&str; 9] = [
    ANSWER, OVERVIEW, SOURCE, "index", "meta", "query", "summary", "log", "moc",
];

type Tally = BTreeMap<String, usize>;

pub fn schema(
    vault: &Vault,
    found: &Found,
    cover_all: bool,
    today: &str,
    stamps: &FileStamps,
) -> String {
    let layout = &found.layout;
    let paths = layout
        .folders()
        .flat_map(|folder| vault.paths_under(folder))
        .filter(|path| layout.can_be_page(path));
    let pages: Vec<(&str, FrontMatter)> = paths
        .filter_map(|path| Some((path, FrontMatter::parse(&vault.text(path)?).0)))
        .collect();
    let keys = tally(
        pages
            .iter()
            .flat_map(|(_, front)| front.keys())
            .filter(|key| !key.is_empty())
            .map(String::from),
    );
    let common = || {
        keys.iter()
            .filter(|(_, count)| **count * 3 >= pages.len())
            .map(|(key, _)| key.as_str())
    };
    let type_key = best(TYPE, common(), |key| key).unwrap_or("type");
    let (types, other_types) = types(vault, layout, &pages, type_key);
    let subjects: Vec<&FrontMatter> = pages
        .iter()
        .filter(|(path, _)| !is_inside(path, &layout.sources))
        .map(|(_, front)| front)
        .collect();
    let is_required = |key: &&str| {
        subjects.len() >= 5
            && subjects.iter().filter(|front| front.has(key)).count() * 10 >= subjects.len() * 9
    };

    let mut front = FrontMatter::default();
    let settings = [
        ("language", language(vault, layout, &pages)),
        ("adopted", today),
        ("adopted-from", found.tool.unwrap_or_default()),
        (
            "wiki-folder",
            if layout.wiki.is_empty() {
                HERE
            } else {
                &layout.wiki
            },
        ),
        ("raw-folder", &layout.raw),
        ("source-pages", &layout.sources),
        ("index", &layout.index),
        ("log", &layout.log),
        (
            "log-order",
            if layout.log_is_newest_first {
                "newest first"
            } else {
                ""
            },
        ),
        ("overview", &layout.overview),
        ("type-property", type_key),
        (
            "description-property",
            best(DESCRIPTION, common(), |key| key).unwrap_or_default(),
        ),
    ];
    settings
        .iter()
        .for_each(|(key, value)| front.set_trusted(key, value));
    front.set_list("other-folders", &layout.others);
    front.set_list("include", &layout.included);
    front.set_list("ignore", &layout.ignored);
    front.set_list("other-types", &other_types);
    front.set_list(
        "required-properties",
        &common()
            .filter(is_required)
            .map(String::from)
            .collect::<Vec<_>>(),
    );

    let covered = coverage::covered(vault, layout, &pages, cover_all);
    let lines: String = covered
        .iter()
        .map(|path| {
            AlreadyIngested::line(vault, path, stamps.of(vault, path)).replace("<%", "< %") + "\n"
        })
        .collect();
    let template = include_str!("schema.md").replace("\r\n", "\n");
    let (before, rest) = template.split_once("{{types}}").unwrap_or_default();
    let (between, after) = rest.split_once("{{covered}}").unwrap_or_default();
    let mut rules = conventions::house_rules(vault, layout);
    if rules.is_empty() {
        rules.push("Write plainly and neutrally, as an encyclopedia does.".into());
    }
    let before = before.replace("{{rules}}", &format!("- {}", rules.join("\n- ")));
    [
        &front.render("\n"),
        before.as_str(),
        &types,
        between,
        &lines,
        after,
    ]
    .concat()
}

fn tally(values: impl Iterator<Item = String>) -> Tally {
    let mut counts = Tally::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

fn by_use(counts: Tally) -> Vec<String> {
    let mut ranked: Vec<(String, usize)> = counts.into_iter().collect();
    order::sort_descending(&mut ranked, |(_, count)| *count as f64);
    ranked.into_iter().map(|(value, _)| value).collect()
}

/// A type for each folder, named as most of its pages are typed; and the types that pages have besides.
fn types(
    vault: &Vault,
    layout: &Layout,
    pages: &[(&str, FrontMatter)],
    key: &str,
) -> (String, Vec<String>) {
    let mut folders: BTreeMap<&str, Vec<(&str, Option<String>)>> = BTreeMap::new();
    for (path, front) in pages {
        let inside = path[layout.folder_of(path).len()..].trim_start_matches('/');
        let folder = inside.split_once('/').map_or(HERE, |(folder, _)| folder);
        folders
            .entry(folder)
            .or_default()
            .push((path, front.text(key).as_deref().map(type_name)));
    }
    let mut others = by_use(tally(
        folders
            .values()
            .flatten()
            .filter_map(|(_, kind)| kind.clone()),
    ));
    let mut folders: Vec<_> = folders.into_iter().collect();
    order::sort_descending(&mut folders, |(folder, pages)| {
        if *folder == HERE {
            0.0
        } else {
            pages.len() as f64
        }
    });

    let mut types: Vec<(String, &str, Vec<&str>)> = Vec::new();
    for (folder, pages) in &folders {
        let is_open = *folder == HERE
            || (is_usable(folder) && layout.holds(&format!("{}/", layout.join(folder))));
        let used = by_use(tally(pages.iter().filter_map(|(_, kind)| kind.clone())));
        let is_taken = |name: &String| {
            types
                .iter()
                .any(|(known, ..)| spelling_key(known) == spelling_key(name))
        };
        let names = match *folder {
            _ if !is_open || layout.join(folder) == layout.sources => Vec::new(),
            _ if rank(ANSWERS, folder).is_some() => vec![ANSWER.into()],
            // Loose pages are a type only in a wiki that has no folders to speak of.
            HERE if pages.len() * 2 < folders.iter().map(|(_, pages)| pages.len()).sum() => {
                Vec::new()
            }
            HERE if used.iter().all(|name| NO_SUBJECTS.contains(&name.as_str())) => {
                vec!["page".into()]
            }
            HERE => used
                .iter()
                .filter(|name| !NO_SUBJECTS.contains(&name.as_str()))
                .cloned()
                .collect(),
            _ => {
                let is_usual = |name: &String| {
                    pages
                        .iter()
                        .filter(|(_, kind)| kind.as_ref() == Some(name))
                        .count()
                        * 2
                        >= pages.len()
                };
                let own = used.first().filter(|name| {
                    is_usual(name) && !is_taken(name) && !NO_SUBJECTS.contains(&name.as_str())
                });
                vec![own.cloned().unwrap_or_else(|| singular(folder))]
            }
        };
        let fresh: Vec<String> = names.into_iter().filter(|name| !is_taken(name)).collect();
        for name in fresh
            .into_iter()
            .take(MAX_TYPES.saturating_sub(types.len()))
        {
            let alike = pages.iter().filter(|(_, kind)| {
                *folder != HERE || kind.as_ref().is_none_or(|kind| *kind == name)
            });
            types.push((name.clone(), folder, alike.map(|(path, _)| *path).collect()));
        }
    }
    if !types.iter().any(|(name, ..)| name == ANSWER) && layout.holds(&layout.join("answers/")) {
        types.push((ANSWER.into(), "answers", Vec::new()));
    }
    others.retain(|kind| !types.iter().any(|(name, ..)| name == kind));

    let usual = schema::Schema::parse(schema::DEFAULT, layout.clone()).ok();
    let section = |(name, folder, paths): &(String, &str, Vec<&str>)| {
        let mut examples: Vec<&str> = paths
            .iter()
            .take(3)
            .map(|path| vault::title(path))
            .collect();
        examples.sort_unstable();
        examples.dedup();
        let sections = format!(" {}", conventions::usual_sections(vault, paths).join(", "));
        let known = usual
            .as_ref()
            .and_then(|usual| usual.page_type(name))
            .map(|kind| kind.description.clone());
        let description =
            known.unwrap_or_else(|| format!("Pages such as {}.", escape(&examples.join(", "))));
        format!(
            "\n### {}\n{description}\n- Folder: {folder}\n- Sections:{}\n",
            escape(name),
            sections.trim_end()
        )
    };
    (types.iter().map(section).collect(), others)
}

/// A type's name from its folder's. Only the folders that our own schema has are known to be plurals.
fn singular(folder: &str) -> String {
    let usual = ["entity", "concept", "comparison"]
        .into_iter()
        .find(|kind| spelling_key(kind) == spelling_key(folder));
    usual.map_or_else(|| folder.to_lowercase(), String::from)
}

fn language(vault: &Vault, layout: &Layout, pages: &[(&str, FrontMatter)]) -> &'static str {
    let own = || {
        pages
            .iter()
            .filter(|(path, _)| layout.folder_of(path) == layout.wiki)
            .take(40)
    };
    let stated = by_use(tally(own().filter_map(|(_, front)| {
        front.text("language").or_else(|| front.text("lang"))
    })));
    stated
        .first()
        .and_then(|code| language_with_code(code))
        .unwrap_or_else(|| {
            let opening = |text: &str| {
                text[properties::split(text).1..]
                    .chars()
                    .take(600)
                    .collect::<String>()
            };
            language_of(
                &own()
                    .filter_map(|(path, _)| Some(opening(&vault.text(path)?)))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        })
}
