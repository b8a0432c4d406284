//! The existing pages that a prompt lists. The list has a ceiling, so a source's cost does not grow with the wiki.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::order;
use catena_notes::wording::truncate;
use catena_page::names::{name_key, subject_key};
use catena_page::schema::{ANSWER, SOURCE};
use catena_store::model::tokens;
use catena_store::wiki::{Wiki, linker};

/// A wiki of up to this many pages is listed whole, which also finds the pages that a source names in another language.
pub const MAX_LISTED: usize = 60;
const MAX_NAMED: usize = 30;
const MAX_FOUND: usize = 12;

/// The pages that the texts name, the most named first, and then those that a search finds.
pub fn related_pages(wiki: &Wiki, texts: &[&str]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for text in texts {
        for path in linker::mentions(text, &wiki.catalog)
            .into_iter()
            .flat_map(|(_, paths)| paths)
        {
            *counts.entry(path).or_default() += 1;
        }
    }
    let mut named: Vec<(&str, usize)> = counts.into_iter().collect();
    order::sort_descending(&mut named, |(_, count)| *count as f64);
    let mut paths: Vec<String> = named
        .into_iter()
        .take(MAX_NAMED)
        .map(|(path, _)| path.into())
        .collect();

    let mut found = wiki.related(
        truncate(&texts.join(" "), 1500),
        &wiki.schema.layout.wiki,
        40,
    );
    found.retain(|path| is_subject(wiki, path) && !paths.contains(path));
    paths.extend(found.into_iter().take(MAX_FOUND));
    if wiki.catalog.pages.len() <= MAX_LISTED {
        for path in wiki.catalog.pages.keys() {
            if is_subject(wiki, path) && !paths.contains(path) {
                paths.push(path.clone());
            }
        }
    }
    paths
}

/// The subjects without a page that the sources closest to `text` have mentioned, the most wanted first.
pub fn wanted_pages(wiki: &Wiki, text: &str) -> Vec<String> {
    let catalog = &wiki.catalog;
    let related = wiki.related(truncate(text, 1500), "", 2 * MAX_FOUND);
    let records = related
        .iter()
        .filter_map(|path| catalog.record_of(path).or(catalog.records.get(path)));
    let names: BTreeSet<&String> = records
        .filter(|record| record.is_active())
        .flat_map(|record| &record.wanted)
        .collect();
    let mut names: Vec<String> = names.into_iter().cloned().collect();
    names.retain(|name| catalog.with_key(&name_key(name)).is_empty() && !catalog.was_removed(name));
    order::sort_descending(&mut names, |name| {
        catalog.records_wanting(name).take(MAX_FOUND).count() as f64
    });
    names.truncate(MAX_FOUND);
    names
}

/// Whether a path is a page that sources can feed.
pub fn is_subject(wiki: &Wiki, path: &str) -> bool {
    let info = wiki.catalog.pages.get(path);
    info.is_some_and(|page| page.kind != ANSWER && page.kind != SOURCE && !page.is_aside)
}

/// A list of pages for a prompt, a line each, that ends where its tokens run out.
pub struct PageList {
    lines: Vec<String>,
    names: BTreeSet<String>,
    tokens_left: usize,
}

impl PageList {
    pub fn new(tokens: usize) -> Self {
        Self {
            lines: Vec::new(),
            names: BTreeSet::new(),
            tokens_left: tokens,
        }
    }

    pub fn add(&mut self, name: &str, kind: &str, description: &str) {
        let mut line = format!("- {name} ({kind})");
        if !description.is_empty() {
            line += &format!(": {}", truncate(description, 160));
        }
        let size = tokens::estimate(&line);
        if size <= self.tokens_left && self.names.insert(subject_key(name)) {
            self.tokens_left -= size;
            self.lines.push(line);
        }
    }

    pub fn add_existing(&mut self, wiki: &Wiki, paths: &[String]) {
        for page in paths.iter().filter_map(|path| wiki.catalog.pages.get(path)) {
            self.add(page.name(), &page.kind, &page.description);
        }
    }

    pub fn render(&self) -> String {
        if self.lines.is_empty() {
            "None yet.".into()
        } else {
            self.lines.join("\n")
        }
    }
}

/// The tokens that a prompt with this much room spends on its list of pages.
pub fn list_tokens(room: usize) -> usize {
    (room / 8).min(2500)
}
