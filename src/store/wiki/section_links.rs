//! Keeps links to a page's headings and blocks working when the page is rewritten.

use catena_notes::markdown::{self, Link};
use catena_page::ranges::{Edit, edited};
use catena_page::{Block, Page};

use super::Wiki;
use super::editor::Editor;

impl Editor<'_> {
    /// Points the wiki's links to headings that `before` had at where their text stands now: on the page at `path`, or
    /// on one of `others`. All of them must be staged.
    pub fn follow_sections(&mut self, path: &str, before: &Page, others: &[String]) {
        let linking = links_to_headings(self, path);
        if linking.is_empty() {
            return;
        }
        let paths = [path].into_iter().chain(others.iter().map(String::as_str));
        let pages: Vec<(&str, Page)> = paths
            .filter_map(|path| Some((path, self.page(path)?)))
            .collect();
        let destination = |name: &str| {
            if pages
                .first()
                .is_some_and(|(own, page)| *own == path && page.heading_named(name).is_some())
            {
                return None;
            }
            let at = before.heading_named(name)?;
            let found = pages.iter().filter_map(|(path, page)| {
                Some((*path, page, page.successor_of_section(before, at)?))
            });
            let (path, page, (heading, _)) = found.rev().max_by_key(|(.., (_, count))| *count)?;
            Some((
                path,
                heading
                    .and_then(|at| page.blocks[at].section())
                    .map(|text| as_subpath(&text)),
            ))
        };
        for (from, text, links) in linking {
            let edit = |link: &Link| {
                let (to, heading) = destination(heading_of(link)?)?;
                Edit::retarget(&text, &from, link, to, heading.as_deref())
            };
            let edits: Vec<Edit> = links.iter().filter_map(edit).collect();
            if !edits.is_empty() && self.holds(&from) {
                self.put(&from, Some(edited(&text, edits)));
            }
        }
    }
}

/// Gives a renamed section its old heading again if a note outside the wiki links to that. A compile cannot mend such
/// a link, since it never writes outside the wiki.
pub(super) fn keep_linked_headings(wiki: &Wiki, path: &str, before: &Page, page: &mut Page) {
    for (_, _, links) in links_to_headings(wiki, path)
        .into_iter()
        .filter(|(from, ..)| !wiki.holds(from))
    {
        for name in links.iter().filter_map(heading_of) {
            let Some(at) = before
                .heading_named(name)
                .filter(|_| page.heading_named(name).is_none())
            else {
                continue;
            };
            let Some((Some(new), _)) = page.successor_of_section(before, at) else {
                continue;
            };
            let is_new = page.blocks[new]
                .section()
                .is_some_and(|text| before.heading_named(&text).is_none());
            if let (Some(level), Some(text)) = (
                page.blocks[new].heading_level(),
                before.blocks[at].section(),
            ) && is_new
                && !page.blocks[new].is_persons()
            {
                page.blocks[new] = Block::heading(level, &text);
            }
        }
    }
}

/// Each note that links to a heading of this page, with its text and those links.
fn links_to_headings(wiki: &Wiki, path: &str) -> Vec<(String, String, Vec<Link>)> {
    let vault = wiki.vault();
    let name = catena_notes::vault::title(path).to_lowercase();
    let mut notes = vault.backlinks(path);
    if !notes.contains(&path) {
        notes.push(path);
    }
    let links_in = |from: &str| {
        let text = vault.exact_text(from)?;
        // A much-linked page has thousands of backlinks, and hardly any names a heading.
        let may_link = |(at, _): (usize, &str)| {
            let before = &text[text.floor_char_boundary(at.saturating_sub(name.len() + 8))..at];
            before.ends_with(['[', '('])
                || before.ends_with(".md")
                || before.to_lowercase().ends_with(&name)
        };
        if !text.match_indices('#').any(may_link) {
            return None;
        }
        let leads_here = |link: &Link| {
            if link.target.is_empty() {
                from == path
            } else {
                vault.resolve(&link.target, from) == Some(path)
            }
        };
        let mut links = markdown::parse(&text).links;
        links.retain(|link| heading_of(link).is_some() && leads_here(link));
        (!links.is_empty()).then(|| (from.to_owned(), String::from(text), links))
    };
    notes.into_iter().filter_map(links_in).collect()
}

fn heading_of(link: &Link) -> Option<&str> {
    link.subpath
        .as_deref()?
        .rsplit('#')
        .next()
        .filter(|name| !name.starts_with('^'))
}

/// A heading as a link can name it. Obsidian compares both without these signs.
fn as_subpath(heading: &str) -> String {
    markdown::escape::link_label(&heading.replace(['#', ':'], " "))
}
