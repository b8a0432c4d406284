//! Works out where a vault keeps its pages, sources, index and log: by name where it can, and else by what they hold.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::{is_inside, is_within, join, parent};
use catena_notes::vault::{self, Vault, file_name, title};
use catena_page::layout::folder;
use catena_page::layout::{Layout, ROOT_SCHEMA};

use super::AdoptRequest;
use super::vocabulary::{INDEX, LOG, NO_PAGES, OVERVIEW, RAW, SOURCES, TYPE, WIKI, best, rank};

pub struct Found {
    pub layout: Layout,
    pub tool: Option<&'static str>,
    pub warnings: Vec<Message>,
}

/// The vault's folders down to the second level, with how many notes each holds at any depth.
struct Tree<'a> {
    vault: &'a Vault,
    folders: BTreeMap<&'a str, usize>,
}

/// `usual` is the layout that the settings give.
pub fn layout(vault: &Vault, usual: &Layout, request: &AdoptRequest) -> Result<Found> {
    let tree = Tree::of(vault);
    let named = |what: Message, path: &str| match folder(what, path)? {
        path if vault.paths_under(&path).next().is_some() => Ok(path),
        path => Err(Error::new(
            ErrorCode::NotFound,
            message!(
                no_such_folder,
                "There is no folder {path} in the vault. Check the path.",
                path
            ),
        )),
    };
    let (wiki, others) = match request
        .wiki_folder
        .as_deref()
        .map(|path| path.trim_matches('/'))
    {
        Some("" | ".") => (String::new(), Vec::new()),
        Some(path) => (
            named(message!(folder_named_wiki, "The wiki's folder"), path)?,
            Vec::new(),
        ),
        None => tree.wikis(usual),
    };
    let index = tree.index(&wiki);
    let raw = match &request.raw_folder {
        Some(path) => named(message!(folder_named_raw, "The sources' folder"), path)?,
        None => tree
            .raw(&wiki, index.is_some(), usual)
            .unwrap_or(&usual.raw)
            .into(),
    };
    if is_within(&wiki, &raw) {
        let message = message!(
            pages_among_sources,
            "The pages in {wiki} would be among the sources in {raw}. Name another folder for one of them.",
            wiki,
            raw
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }

    let mut layout = Layout {
        adopted: true,
        others,
        ..Layout::standard(wiki.clone(), raw)
    };
    let is_free = wiki == usual.wiki
        && !vault
            .named("schema.md")
            .iter()
            .any(|path| parent(path) == wiki);
    layout.schema = if is_free {
        usual.schema.clone()
    } else {
        ROOT_SCHEMA.into()
    };
    layout.index = index.map_or(layout.index, String::from);
    if let Some(log) = tree.log(&layout) {
        let dates = entry_dates(&vault.text(log).unwrap_or_default());
        (layout.log, layout.log_is_newest_first) = (log.into(), dates.first() > dates.last());
    }
    layout.overview =
        best(OVERVIEW, tree.notes_in(&wiki), title).map_or(layout.overview, String::from);
    layout.ignored = tree.ignored(&layout);
    let tool = tree.tool(&layout);
    if tool == Some("OpenKB") {
        // Its `sources` folder holds the sources' full text.
        layout.ignored.push(layout.join("sources"));
    }
    let held = tree
        .children(&wiki)
        .filter(|path| layout.holds(&format!("{path}/")));
    layout.sources =
        best(SOURCES, held, file_name).map_or_else(|| layout.join("sources"), String::from);
    if !layout.holds(&layout.sources) {
        layout.sources = layout.join("source-pages");
    }
    Ok(Found {
        warnings: hidden_sources(vault).into_iter().collect(),
        layout,
        tool,
    })
}

impl<'a> Tree<'a> {
    fn of(vault: &'a Vault) -> Self {
        let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
        for path in vault.paths() {
            for (at, _) in path.match_indices('/').take(3) {
                *folders.entry(&path[..at]).or_default() += usize::from(vault::is_markdown(path));
            }
        }
        folders.retain(|path, _| is_usable(path));
        Self { vault, folders }
    }

    fn children<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'a str> + 's {
        self.folders
            .keys()
            .copied()
            .filter(move |path| parent(path) == folder)
    }

    fn notes_in<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'a str> + 's {
        self.vault.paths_under(folder).filter(move |path| {
            parent(path) == folder && vault::is_markdown(path) && is_usable(path)
        })
    }

    /// The folder for new pages, and any others like it.
    fn wikis(&self, usual: &Layout) -> (String, Vec<String>) {
        let is_source = |path: &str| {
            is_within(path, &usual.raw) || path.split('/').any(|part| rank(RAW, part).is_some())
        };
        let with_notes = || {
            self.folders
                .iter()
                .filter(|(path, notes)| **notes > 0 && !is_source(path))
                .map(|(path, _)| *path)
        };
        let has = |list: &str, folder: &str| best(list, self.notes_in(folder), title).is_some();
        let is_called_wiki = |path: &&str| {
            file_name(path)
                .split(['-', '_', ' '])
                .any(|word| rank(WIKI, word).is_some())
        };
        let mut found: Vec<&str> = with_notes().filter(is_called_wiki).collect();
        if found.is_empty() && !has(INDEX, "") {
            let has_raw = |path: &str| {
                best(RAW, self.children(parent(path)), file_name)
                    .or_else(|| best(SOURCES, self.children(parent(path)), file_name))
                    .is_some()
            };
            found.extend(with_notes().filter(|path| {
                path.matches('/').count() < 2
                    && has(INDEX, path)
                    && (has(LOG, path) || has_raw(path))
            }));
        }
        let depth = |path: &&str| path.matches('/').count();
        let least = found.iter().map(depth).min();
        found.retain(|path| Some(depth(path)) == least);
        if self.vault.paths_under(&usual.wiki).any(vault::is_markdown) {
            found.retain(|path| !is_within(path, &usual.wiki) && !is_inside(&usual.wiki, path));
            found.insert(0, &usual.wiki);
        }
        let mut found = found.into_iter().map(String::from);
        (found.next().unwrap_or_default(), found.collect())
    }

    fn index(&self, wiki: &str) -> Option<&'a str> {
        let named = [wiki, parent(wiki), ""]
            .into_iter()
            .find_map(|folder| best(INDEX, self.notes_in(folder), title));
        // Under another name, it is the note at the top that links to most pages.
        let pages = self
            .vault
            .paths_under(wiki)
            .filter(|path| {
                vault::is_markdown(path)
                    && parent(path) != wiki
                    && !path.split('/').any(|part| rank(RAW, part).is_some())
            })
            .count();
        let reach = |path: &&str| {
            self.vault
                .links(path)
                .into_iter()
                .collect::<BTreeSet<_>>()
                .len()
        };
        named.or_else(|| {
            self.notes_in(wiki)
                .max_by_key(reach)
                .filter(|path| pages >= 3 && reach(path) * 3 >= pages * 2)
        })
    }

    fn raw(&self, wiki: &str, has_index: bool, usual: &Layout) -> Option<&'a str> {
        // In a folder of plain notes, no name makes a subfolder hold sources.
        if wiki.is_empty() && !has_index {
            return None;
        }
        let is_apart = |path: &&str| {
            !is_within(wiki, path) && (*path == usual.raw || !self.is_bundled(wiki, path))
        };
        let near = || {
            self.children(parent(wiki))
                .chain(self.children(wiki))
                .chain(self.children(""))
                .filter(is_apart)
        };
        let set = self
            .folders
            .get_key_value(usual.raw.as_str())
            .map(|(path, _)| *path)
            .filter(is_apart);
        let beside = self
            .children(parent(wiki))
            .filter(is_apart)
            .filter(|path| self.typed_share(path) < 0.5);
        set.or_else(|| best(RAW, near(), file_name))
            .or_else(|| best(SOURCES, beside, file_name))
    }

    fn log(&self, layout: &Layout) -> Option<&'a str> {
        let near = [layout.wiki.as_str(), parent(&layout.wiki), ""];
        let entries = |path: &str| entry_dates(&self.vault.text(path).unwrap_or_default()).len();
        let is_log = |path: &&str| title(path).eq_ignore_ascii_case("log") || entries(path) > 0;
        let named = near
            .into_iter()
            .find_map(|folder| best(LOG, self.notes_in(folder).filter(is_log), title));
        let is_ours = |path: &&str| !is_inside(path, &layout.raw) && is_usable(path);
        let has_form = |path: &&str| {
            self.vault.text(path).is_some_and(|text| {
                text.lines()
                    .any(|line| line.starts_with("## [") && line.contains(" | "))
            }) && entries(path) > 0
        };
        named.or_else(|| {
            self.vault
                .named("log.md")
                .into_iter()
                .chain(self.notes_in(&layout.wiki))
                .filter(is_ours)
                .find(has_form)
        })
    }

    /// Whether the wiki is an Open Knowledge Format bundle and this folder part of it, whatever it is called.
    fn is_bundled(&self, wiki: &str, folder: &str) -> bool {
        let index = join(folder, "index.md");
        catena_formats::okf::root_of(self.vault, &index) == Some(wiki)
            && (self.vault.contains(&index) || self.typed_share(folder) >= 0.5)
    }

    /// How many of a folder's notes have a type, going by the first few.
    fn typed_share(&self, folder: &str) -> f32 {
        let notes = self
            .vault
            .paths_under(folder)
            .filter(|path| vault::is_markdown(path))
            .take(20);
        let is_typed = |text: &str| {
            FrontMatter::parse(text)
                .0
                .keys()
                .any(|key| rank(TYPE, key).is_some())
        };
        let typed: Vec<bool> = notes
            .map(|path| self.vault.text(path).is_some_and(|text| is_typed(&text)))
            .collect();
        typed.iter().filter(|typed| **typed).count() as f32 / typed.len().max(1) as f32
    }

    fn ignored(&self, layout: &Layout) -> Vec<String> {
        let wiki = layout.wiki.as_str();
        let children = || self.children(wiki).filter(|path| *path != layout.raw);
        // A wiki at the root shares it with whatever else the vault holds. Its own folders have typed pages.
        let is_shared = wiki.is_empty()
            && self.vault.contains(&layout.index)
            && children().any(|path| self.typed_share(path) >= 0.5);
        let listed: Vec<&str> = self
            .vault
            .links(&layout.index)
            .into_iter()
            .filter_map(|link| self.vault.resolve(link, &layout.index))
            .collect();
        let is_foreign = |path: &&str| {
            let is_apart = || {
                self.typed_share(path) == 0.0 && !listed.iter().any(|page| is_inside(page, path))
            };
            rank(NO_PAGES, file_name(path)).is_some()
                || (wiki.is_empty() && self.folders[path] == 0)
                || (is_shared && is_apart())
        };
        // A page can be about Claude or about agents. A tool's instructions are in capitals, or have no type.
        let instructs = |path: &&str| {
            let name = title(path);
            rank(NO_PAGES, name).is_some()
                && (name == name.to_uppercase() || ["schema", "purpose"].contains(&name))
        };
        let is_foreign = |path: &&str| is_foreign(path) && !self.is_bundled(wiki, path);
        children()
            .filter(is_foreign)
            .chain(self.notes_in(wiki).filter(instructs))
            .map(String::from)
            .collect()
    }

    fn tool(&self, layout: &Layout) -> Option<&'static str> {
        let has = |path: &str| {
            self.vault.contains(&join(parent(&layout.wiki), path))
                || self
                    .folders
                    .contains_key(join(parent(&layout.wiki), path).as_str())
        };
        let tools = [
            ("Karpathy LLM Wiki", has("wiki/schema/config.md")),
            ("Synto", has("synto.toml")),
            ("nashsu/llm_wiki", has("purpose.md") && has("wiki")),
            ("OpenKB", has("wiki/summaries") && has("wiki/sources")),
            (
                "llm-wiki-compiler",
                has("sources") && has("wiki/concepts") && !has("raw"),
            ),
            (
                "Hermes Agent",
                self.vault.contains(&layout.join("SCHEMA.md")),
            ),
            ("a coding agent", has("CLAUDE.md") || has("AGENTS.md")),
        ];
        tools
            .into_iter()
            .find(|(_, is_it)| *is_it)
            .map(|(name, _)| name)
    }
}

/// Whether a schema can name this path.
pub fn is_usable(path: &str) -> bool {
    folder(Message::default(), path).is_ok_and(|tidy| tidy == path)
}

/// The dates of a log's entries, in the order written.
fn entry_dates(log: &str) -> Vec<String> {
    let headings = log.lines().filter_map(|line| line.strip_prefix("## "));
    let dates = headings.filter_map(|heading| heading.trim_start_matches('[').get(..10));
    dates
        .filter(|date| catena_notes::dates::is_iso_day(date))
        .map(String::from)
        .collect()
}

fn hidden_sources(vault: &Vault) -> Option<Message> {
    let names_it = |path: &&str| vault.text(path).is_some_and(|text| text.contains(".raw/"));
    let rules = ["CLAUDE.md", "AGENTS.md"].into_iter().find(names_it)?;
    Some(message!(
        hidden_sources,
        "{rules} keeps sources in .raw, and Obsidian hides folders that start with a dot. Copy the ones that you want cited into the source folder.",
        rules
    ))
}
