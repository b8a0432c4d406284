//! The wiki as a repository's wiki tab on GitHub: a flat folder of Markdown, with `Home.md` and `_Sidebar.md`. That tab
//! has no footnotes, so each marker becomes a numbered link to a list at the foot of its page.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::Result;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::{self, Link};
use catena_notes::vault::file_name;
use catena_notes::wording::numbered;
use catena_page::names::capitalised;
use catena_page::{SegmentKind, segments};
use catena_store::wiki::Wiki;

use super::portable::{self, Fate, encoded};
use super::{Contents, Export, ExportCopy, Output, pictures, text_of};
use crate::graph::scope;

const HOME: &str = "Home";
const SIDEBAR: &str = "_Sidebar";
/// The sidebar stands beside every page, so beyond this many it only leads to the list on the home page.
const MAX_SIDEBAR_PAGES: usize = 150;

struct Tab<'a> {
    wiki: &'a Wiki<'a>,
    contents: &'a Contents,
    /// Each page's name in the tab, and each picture's path there.
    places: BTreeMap<String, String>,
}

pub(super) fn export(wiki: &Wiki, contents: &Contents, out: &mut Output) -> Result<Export> {
    let mut tab = Tab {
        wiki,
        contents,
        places: BTreeMap::new(),
    };
    let overview = &wiki.schema.layout.overview;
    let mut taken: BTreeSet<String> = [HOME, SIDEBAR, "_Footer", "_Header"]
        .map(str::to_lowercase)
        .into();
    let mut free = |wanted: &str| {
        let names = numbered(wanted).map(|name| name.replace(' ', "-"));
        names
            .into_iter()
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default()
    };
    for path in &contents.pages {
        let name = if path == overview {
            HOME.into()
        } else {
            free(&page_name(catena_notes::vault::title(path)))
        };
        tab.places.insert(path.clone(), name);
    }
    let mut export = Export {
        pages: contents.pages.len(),
        ..Export::default()
    };
    for from in pictures::shown(wiki, contents) {
        let (stem, extension) = file_name(&from).rsplit_once('.').unwrap_or_default();
        let path = format!(
            "{}.{extension}",
            free(&format!("pictures/{}", page_name(stem)))
        );
        tab.places.insert(from.clone(), path.clone());
        export.copies.push(ExportCopy { path, from });
    }

    let mut add = |name: &str, text: &str| out.file(&format!("{name}.md"), text);
    for path in contents.pages.iter().filter(|path| *path != overview) {
        add(&tab.places[path], &tab.page(path, ""))?;
    }
    let list = tab.list();
    if contents.has_page(overview) {
        add(HOME, &tab.page(overview, &list))?;
    } else {
        add(HOME, &list)?;
    }
    let mut sidebar = format!("[{HOME}]({HOME})\n");
    if contents.pages.len() <= MAX_SIDEBAR_PAGES {
        sidebar.extend(["\n", &list]);
    }
    add(SIDEBAR, &sidebar)?;
    Ok(export)
}

/// A title without the signs that GitHub refuses in a page's name, or reads as part of its address.
fn page_name(title: &str) -> String {
    let words = title.replace(|c| "\\/:*?\"<>|#%".contains(c), " ");
    let name = words.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(name.trim_start_matches(['.', '_']))
        .filter(|name| !name.is_empty())
        .unwrap_or("Untitled")
        .into()
}

impl Tab<'_> {
    /// `more` stands between the page's text and its citations.
    fn page(&self, path: &str, more: &str) -> String {
        let vault = self.wiki.vault();
        let body = portable::body(&vault, path, &text_of(&vault, path), &mut |link, target| {
            self.fate(path, link, target)
        });
        let url = self
            .wiki
            .catalog
            .records
            .get(path)
            .and_then(|record| record.meta.url.as_ref());
        let address = url
            .filter(|url| url.starts_with("http"))
            .map(|url| format!("<{}>\n\n", url.replace('>', "%3E")));
        let (text, notes) = without_footnotes(&body);
        let address = address.unwrap_or_default();
        let parts = [&address, &text, more, &notes].map(str::trim_end);
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let page = parts.join("\n\n") + "\n";
        // The tab would take a rule on the first line for the start of properties, and hide what follows.
        if page.starts_with("---") {
            format!("\n{page}")
        } else {
            page
        }
    }

    /// A citation leads to its source's page, since the sources stay in the vault.
    fn fate(&self, from: &str, link: &Link, target: Option<&str>) -> Fate {
        let Some(target) = target else {
            return Fate::Words;
        };
        if let Some(place) = self.places.get(target) {
            let fragment = portable::fragment(link, target).map(|heading| format!("#{heading}"));
            return Fate::Leads(encoded(place) + &fragment.unwrap_or_default());
        }
        match self.contents.source_page(self.wiki, target) {
            Some(page) if page != from && !link.embed => Fate::Leads(encoded(&self.places[page])),
            _ => Fate::Words,
        }
    }

    /// A link to every page, by type, with the sources last.
    fn list(&self) -> String {
        let (catalog, vault) = (&self.wiki.catalog, self.wiki.vault());
        let mut by_type: BTreeMap<(bool, &str), String> = BTreeMap::new();
        for path in self
            .contents
            .pages
            .iter()
            .filter(|path| self.places[*path] != HOME)
        {
            let is_source = catalog.records.contains_key(path);
            let kind = catalog
                .pages
                .get(path)
                .map_or(if is_source { "source" } else { "note" }, |page| &page.kind);
            let title = scope::names(self.wiki, path, &text_of(&vault, path)).0;
            *by_type.entry((is_source, kind)).or_default() +=
                &format!("- [{}]({})\n", escape(&title), encoded(&self.places[path]));
        }
        let sections = by_type
            .iter()
            .map(|((_, kind), items)| format!("**{}**\n\n{items}", escape(&capitalised(kind))));
        sections.collect::<Vec<_>>().join("\n")
    }
}

/// The text with a numbered link for each marker, and the list that they lead to.
fn without_footnotes(markdown: &str) -> (String, String) {
    let (mut text, mut definitions) = (String::new(), BTreeMap::new());
    for segment in segments(markdown).1 {
        match segment
            .text
            .strip_prefix("[^")
            .and_then(|rest| rest.split_once("]:"))
        {
            Some((label, words)) if segment.kind == SegmentKind::Definition => {
                definitions.insert(
                    label.to_lowercase(),
                    words.split_whitespace().collect::<Vec<_>>().join(" "),
                );
            }
            _ => text.extend([segment.text, segment.gap]),
        }
    }
    let parsed = markdown::parse(&text);
    let (mut linked, mut done, mut used) = (String::new(), 0, Vec::<String>::new());
    for (at, _) in text.match_indices("[^") {
        let is_text =
            text[..at].ends_with('\\') || parsed.literal.iter().any(|range| range.contains(&at));
        let Some((written, _)) = text[at + 2..]
            .split_once(']')
            .filter(|_| !is_text && at >= done)
        else {
            continue;
        };
        let label = written.to_lowercase();
        if !definitions.contains_key(&label) {
            continue;
        }
        if !used.contains(&label) {
            used.push(label.clone());
        }
        let number = used.iter().take_while(|known| **known != label).count() + 1;
        linked += &format!(
            "{}<sup>[&#91;{number}&#93;](#note-{number})</sup>",
            &text[done..at]
        );
        done = at + written.len() + 3;
    }
    let note = |(number, label): (usize, &String)| {
        format!(
            "{number}. <a name=\"note-{number}\"></a>{}\n",
            definitions[label]
        )
    };
    let notes: String = (1..).zip(&used).map(note).collect();
    (
        linked + &text[done..],
        if notes.is_empty() {
            notes
        } else {
            format!("---\n\n{notes}")
        },
    )
}
