//! Finds the sources that a wiki has taken in: those that a page or the log names by link, path, file name or address.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::markdown::properties;
use catena_notes::paths::is_inside;
use catena_notes::vault::{self, Vault};
use catena_page::layout::Layout;
use catena_page::names::spelling_key;

const SOURCE_WORDS: &str = "source raw quelle fuente font bron источник 来源 來源 出典 출처";

/// The sources by each way of naming them. A name that several share names none.
#[derive(Default)]
struct Names<'a> {
    files: BTreeMap<String, Vec<&'a str>>,
    titles: BTreeMap<String, Vec<&'a str>>,
    /// Addresses without a host, as a site's own files give them.
    routes: BTreeMap<String, Vec<&'a str>>,
}

/// The sources that these pages name.
pub fn named_by<'a>(
    vault: &'a Vault,
    layout: &Layout,
    pages: &[(&str, FrontMatter)],
) -> BTreeSet<&'a str> {
    let sources: Vec<&str> = vault.paths_under(&layout.raw).collect();
    on_pages(vault, layout, pages, &Names::of(vault, &sources))
}

fn on_pages<'a>(
    vault: &'a Vault,
    layout: &Layout,
    pages: &[(&str, FrontMatter)],
    names: &Names<'a>,
) -> BTreeSet<&'a str> {
    let mut covered = BTreeSet::new();
    for (path, front) in pages {
        let text = vault.text(path).unwrap_or_default();
        let (head, body) = text.split_at(properties::split(&text).1);
        let links = vault.links(path).into_iter();
        let linked = links.filter_map(|link| vault.resolve(link, path));
        covered.extend(linked.filter(|file| is_inside(file, &layout.raw)));
        for key in front.keys().filter(|key| is_about_sources(key)) {
            for value in front.exact(key) {
                let link = leading_link(&value).map(|(link, _)| link.target);
                let value = value.trim_matches(['[', ']', '"', ' ']);
                // Pages link to all sorts of notes, and only this makes one outside the source folder a source.
                let named = link.as_deref().or(value.contains('/').then_some(value));
                covered.extend(named.and_then(|target| vault.resolve(target, path)).filter(
                    |file| {
                        !layout.holds(file) && (lists_sources(key) || is_inside(file, &layout.raw))
                    },
                ));
                covered.extend(
                    names
                        .file(value)
                        .or_else(|| only(&names.titles, &spelling_key(value))),
                );
                covered.extend(names.below(value));
            }
        }
        if is_inside(path, &layout.sources) {
            covered.extend(only(&names.titles, &spelling_key(vault::title(path))));
        }
        covered.extend(names.in_text(head).chain(names.in_text(body)));
    }
    covered
}

pub fn covered<'a>(
    vault: &'a Vault,
    layout: &Layout,
    pages: &[(&str, FrontMatter)],
    all: bool,
) -> BTreeSet<&'a str> {
    let sources: Vec<&str> = vault.paths_under(&layout.raw).collect();
    let names = Names::of(vault, &sources);
    let mut covered = on_pages(vault, layout, pages, &names);
    covered.extend(sources.iter().filter(|_| all));
    let log = vault.text(&layout.log).unwrap_or_default();
    for entry in log.split("\n## ").skip(1) {
        let (verb, subject) = entry
            .lines()
            .next()
            .and_then(|heading| heading.split_once('|'))
            .unwrap_or_default();
        // Lint names the sources that are still waiting. Verbs are translated, so every other one counts.
        if !["lint", "query", "retract"]
            .iter()
            .any(|other| verb.contains(other))
        {
            covered.extend(only(&names.titles, &spelling_key(subject)));
            // Another line may name a source only to say that it is waiting.
            let is_labelled = |line: &&str| {
                let label = line
                    .split_once(':')
                    .map_or("", |(label, _)| label)
                    .trim_matches(['-', '*', ' ']);
                !label.contains(' ') && lists_sources(label)
            };
            for line in entry
                .lines()
                .take(1)
                .chain(entry.lines().filter(is_labelled))
            {
                covered.extend(names.in_text(line));
            }
        }
        for folder in entry
            .lines()
            .filter(|_| verb.contains("ingest"))
            .flat_map(whole_folders)
        {
            covered.extend(sources.iter().filter(|path| is_inside(path, folder)));
        }
    }
    covered
}

fn is_about_sources(key: &str) -> bool {
    let key = key.to_lowercase();
    SOURCE_WORDS.split(' ').any(|word| key.contains(word))
}

/// Stricter than that, since `resources` and `drawing` have such a word inside.
fn lists_sources(key: &str) -> bool {
    let starts_so = |part: &str| SOURCE_WORDS.split(' ').any(|word| part.starts_with(word));
    key.to_lowercase().split(['-', '_', ' ']).any(starts_so)
}

/// The folders in a line such as "All files in `raw/papers/`".
fn whole_folders(line: &str) -> impl Iterator<Item = &str> {
    let says_all = line
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ["all", "every"].contains(&word.to_lowercase().as_str()));
    line.split([' ', '`', ','])
        .filter(move |_| says_all)
        .filter_map(|word| word.strip_suffix('/'))
}

impl<'a> Names<'a> {
    fn of(vault: &Vault, sources: &[&'a str]) -> Self {
        let mut names = Self::default();
        for &path in sources {
            let add = |table: &mut BTreeMap<String, Vec<&'a str>>, key: String| {
                let known = table.entry(key).or_default();
                known.extend((known.last() != Some(&path)).then_some(path));
            };
            let lower = path.to_lowercase();
            let tails = std::iter::once(0).chain(lower.match_indices('/').map(|(at, _)| at + 1));
            tails.for_each(|at| add(&mut names.files, lower[at..].into()));
            let front = FrontMatter::parse(&vault.text(path).unwrap_or_default()).0;
            for title in front
                .text("title")
                .as_deref()
                .into_iter()
                .chain([vault::title(path)])
            {
                add(&mut names.titles, spelling_key(title));
            }
            for url in ["url", "source", "source_url"]
                .into_iter()
                .filter_map(|key| front.text(key))
            {
                match address(&url) {
                    Some(address) => add(&mut names.files, address),
                    None => add(&mut names.routes, url.trim_matches('/').to_lowercase()),
                }
            }
        }
        names.titles.remove("");
        names.routes.remove("");
        names
    }

    fn file(&self, name: &str) -> Option<&'a str> {
        match address(name) {
            Some(address) => only(&self.files, &address)
                .or_else(|| only(&self.routes, address.split_once('/')?.1)),
            None => {
                let name = name
                    .split([':', '#'])
                    .next()?
                    .trim_start_matches(['.', '/'])
                    .to_lowercase();
                only(&self.files, &name).or_else(|| {
                    only(&self.files, &format!("{name}.md")).filter(|_| name.contains('/'))
                })
            }
        }
    }

    /// A book's address stands for its chapters.
    fn below(&self, url: &str) -> Vec<&'a str> {
        let Some(route) =
            address(url).and_then(|address| Some(format!("{}/", address.split_once('/')?.1)))
        else {
            return Vec::new();
        };
        let inside = self
            .routes
            .range(route.clone()..)
            .take_while(|(other, _)| other.starts_with(&route));
        inside.flat_map(|(_, paths)| paths).copied().collect()
    }

    fn in_text<'s>(&'s self, text: &'s str) -> impl Iterator<Item = &'a str> + 's {
        let text = if self.files.is_empty() { "" } else { text };
        let spans = text
            .split(['`', '[', ']', '(', ')', '<', '>', '"', '|', ',', '\n'])
            .map(|span| span.trim_matches([' ', '-', '\r']));
        let words =
            spans.flat_map(|span| span.split(' ').chain((span.len() < 200).then_some(span)));
        words
            .map(|word| word.trim_end_matches(['.', ';']))
            .filter(|word| word.contains(['.', '/']))
            .filter_map(|word| self.file(word))
    }
}

fn only<'a>(table: &BTreeMap<String, Vec<&'a str>>, key: &str) -> Option<&'a str> {
    table
        .get(key)
        .filter(|paths| paths.len() == 1)
        .map(|paths| paths[0])
}

/// A web address without what differs between two spellings of it.
fn address(url: &str) -> Option<String> {
    let rest = url
        .strip_prefix("https://")
        .or_else(|| url.strip_prefix("http://"))?;
    Some(
        rest.trim_start_matches("www.")
            .split('#')
            .next()?
            .trim_end_matches('/')
            .to_lowercase(),
    )
}
