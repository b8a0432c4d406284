//! Which notes the graph and the exports are about, and what each is called.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::generated::is_generated;
use catena_notes::markdown::escape::one_line;
use catena_notes::markdown::properties::{self, Properties};
use catena_notes::message;
use catena_notes::vault::{self, Vault};
use catena_page::layout::DISMISSED;
use catena_page::names::is_conflicted_copy;
use catena_store::wiki::catalog::title_of;
use catena_store::wiki::{Wiki, index};

pub struct Scope {
    /// Everything in scope is below it. Empty for the vault's root.
    pub root: String,
    /// Only the wiki's own files count.
    is_wiki: bool,
    /// Only these files count. Sorted.
    only: Option<Vec<String>>,
}

impl Scope {
    /// The folder that was asked for; else the wiki, if it is ours and has pages; else the whole vault.
    pub fn new(wiki: &Wiki, asked: Option<&str>) -> Result<Self> {
        let Some(asked) = asked.map(|folder| folder.trim_matches('/')) else {
            let has_pages = !wiki.catalog.pages.is_empty() || !wiki.catalog.records.is_empty();
            return if has_pages && wiki.is_declared() {
                Ok(Self::of_wiki(wiki))
            } else {
                Self::new(wiki, Some(""))
            };
        };
        if !asked.is_empty() && wiki.vault().paths_under(asked).next().is_none() {
            let message = message!(
                no_folder_with_notes,
                "There is no folder {asked} with notes in the vault. Check the path.",
                asked
            );
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        Ok(Self {
            root: asked.into(),
            is_wiki: false,
            only: None,
        })
    }

    pub fn of_wiki(wiki: &Wiki) -> Self {
        let layout = &wiki.schema.layout;
        Self {
            root: if layout.others.is_empty() {
                layout.wiki.clone()
            } else {
                String::new()
            },
            is_wiki: true,
            only: None,
        }
    }

    pub fn only(sorted: &[String]) -> Self {
        Self {
            root: String::new(),
            is_wiki: false,
            only: Some(sorted.into()),
        }
    }

    /// Sorted.
    pub fn paths<'a>(&self, wiki: &Wiki, vault: &'a Vault) -> Vec<&'a str> {
        let is_listed = |path: &str| {
            self.only
                .as_ref()
                .is_none_or(|only| only.binary_search_by(|one| one.as_str().cmp(path)).is_ok())
        };
        vault
            .paths_under(&self.root)
            .filter(|path| (!self.is_wiki || wiki.holds(path)) && is_listed(path))
            .collect()
    }
}

/// Whether a file is a readable note with something of its own to say: not an index, the log, the schema or a report.
pub fn is_content(wiki: &Wiki, vault: &Vault, path: &str) -> bool {
    let catalog = &wiki.catalog;
    if catalog.pages.contains_key(path) || catalog.records.contains_key(path) {
        return true;
    }
    // The wiki's other files include the full transcriptions of sources.
    (path == wiki.schema.layout.overview || !wiki.holds(path))
        && vault::is_markdown(path)
        && vault::file_name(path) != DISMISSED
        && !is_conflicted_copy(path)
        && vault
            .text(path)
            .is_some_and(|text| !index::is_index(&text) && !is_generated(&text))
}

/// The `title` property or else the file's name, and the aliases.
pub fn names(wiki: &Wiki, path: &str, text: &str) -> (String, Vec<String>) {
    let yaml = properties::split(text)
        .0
        .filter(|yaml| yaml.contains("title") || yaml.contains("aliases"));
    let properties = yaml.map(Properties::from_yaml).unwrap_or_default();
    let title = properties
        .text("title")
        .map(one_line)
        .filter(|title| !title.is_empty());
    let aliases = properties.aliases().into_iter().map(one_line).collect();
    (
        title.unwrap_or_else(|| one_line(title_of(path, &wiki.schema))),
        aliases,
    )
}

/// Whether a note is, by its name, a table of contents or a diary. It touches everything and explains nothing.
pub fn is_listing(path: &str) -> bool {
    ["index", "_index", "log", "readme"]
        .iter()
        .any(|name| vault::title(path).eq_ignore_ascii_case(name))
}
