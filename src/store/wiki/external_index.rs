//! An index or a log that a person or another tool keeps. Lines are added to it, and the only ones that are ever taken
//! out are those that the core added, while they stand unchanged.

use catena_page::region::line_end;
use std::collections::BTreeSet;

use catena_notes::markdown::list_item;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::paths::parent;
use catena_notes::vault::{self, Vault};
use catena_page::citation::{is_linkable, link_target};
use catena_page::{entry_has_hash, entry_hash};

use super::Wiki;

const MARK: &str = " <!-- catena-entry ";

/// Whether the wiki's index is somebody else's.
pub fn has_kept_index(wiki: &Wiki) -> bool {
    let layout = &wiki.schema.layout;
    layout.adopted
        && wiki.vault().contains(&layout.index)
        && !wiki
            .text(&layout.index)
            .is_some_and(|text| super::index::is_index(&text))
}

/// The index with a line for each page that the core wrote and that no index lists.
pub(super) fn index(wiki: &Wiki) -> Option<String> {
    let (layout, vault) = (&wiki.schema.layout, wiki.vault());
    let old = vault.text(&layout.index)?;
    let mut text: String = old
        .split_inclusive('\n')
        .filter(|line| !is_obsolete(line, &layout.index, &vault))
        .collect();
    let mut listed = BTreeSet::new();
    for index in vault.paths().filter(|path| layout.is_index_name(path)) {
        listed.extend(
            vault
                .links(index)
                .into_iter()
                .filter_map(|link| vault.resolve(link, index)),
        );
    }
    for path in wiki.catalog.pages.keys().chain(wiki.catalog.records.keys()) {
        let is_ours = || {
            vault
                .text(path)
                .is_some_and(|text| catena_notes::generated::is_compiled(&text))
        };
        if !listed.contains(path.as_str()) && is_ours() {
            add_line(wiki, &mut text, path);
        }
    }
    Some(text)
}

/// Somebody else's index, if the wiki has one, with a line for a new page whose text the core did not write.
pub fn with_page(wiki: &Wiki, path: &str) -> Option<String> {
    if !has_kept_index(wiki) {
        return None;
    }
    let mut text = wiki.text(&wiki.schema.layout.index)?;
    add_line(wiki, &mut text, path);
    Some(text)
}

fn add_line(wiki: &Wiki, index: &mut String, path: &str) {
    if let Some(entry) = entry(wiki, path) {
        let (at, line) = insertion(
            index,
            path,
            &format!("{entry}{MARK}{} -->", entry_hash(&entry)),
        );
        index.insert_str(at, &line);
    }
}

fn is_obsolete(line: &str, index: &str, vault: &Vault) -> bool {
    let Some((entry, mark)) = line
        .trim_end()
        .strip_suffix(" -->")
        .and_then(|line| line.rsplit_once(MARK))
    else {
        return false;
    };
    let link = list_item(entry).and_then(leading_link);
    entry_has_hash(entry, &[mark])
        && link.is_some_and(|(link, _)| vault.resolve(&link.target, index).is_none())
}

/// A page's line in an index, if a link can name it.
pub fn entry(wiki: &Wiki, path: &str) -> Option<String> {
    let (title, description) = match wiki.catalog.pages.get(path) {
        Some(page) => (&page.title, page.description.as_str()),
        None => (&wiki.catalog.records.get(path)?.title, ""),
    };
    is_linkable(path).then(|| super::index::entry(path, title, description))
}

/// Where a page's line goes, and the text to insert: after the last list item that names its folder, or at the end.
pub fn insertion(index: &str, page: &str, entry: &str) -> (usize, String) {
    let line_end = line_end(index);
    let folder = vault::file_name(parent(page));
    let (mut at, mut found, mut in_fence) = (0, None, false);
    for line in index.split_inclusive('\n') {
        in_fence ^= line.starts_with("```");
        let link = list_item(line)
            .filter(|_| !line.starts_with([' ', '\t']))
            .and_then(leading_link);
        let is_sibling = link
            .is_some_and(|(link, _)| vault::file_name(parent(link_target(&link.target))) == folder);
        let goes_on = found == Some(at) && line.starts_with([' ', '\t']);
        at += line.len();
        if !in_fence && (is_sibling || goes_on) {
            found = Some(at);
        }
    }
    let at = found.unwrap_or(index.len());
    let gap = if at > 0 && !index[..at].ends_with('\n') {
        line_end
    } else {
        ""
    };
    (at, format!("{gap}{entry}{line_end}"))
}

/// A log with more entries, each of which starts with a blank line.
pub(super) fn log(old: &str, entries: &str, newest_first: bool) -> String {
    let line_end = line_end(old);
    let starts = std::iter::once(0).chain(old.match_indices('\n').map(|(at, _)| at + 1));
    let is_entry = |at: &usize| {
        old[*at..].starts_with("## ")
            && old[*at + 3..]
                .trim_start_matches('[')
                .starts_with(|c: char| c.is_ascii_digit())
    };
    if let Some(at) = starts
        .take_while(|_| newest_first && !entries.is_empty())
        .find(is_entry)
    {
        let entries = format!("{}\n", entries.trim_start()).replace('\n', line_end);
        return format!("{}{entries}{}", &old[..at], &old[at..]);
    }
    let gap = if old.is_empty() || old.ends_with('\n') || entries.is_empty() {
        ""
    } else {
        line_end
    };
    format!("{old}{gap}{}", entries.replace('\n', line_end))
}
