//! Code wikis. A repository is copied into the source folder as notes: one for its structure and one for each module.
//! They are sources like any other, so their citations open in Obsidian and a change costs only what changed. Each
//! feeds one page, and the core, not a model, draws the diagram and lists the files.

mod choice;
mod imports;
mod maps;
mod modules;
mod repository;
mod secrets;
mod snapshot;
#[cfg(test)]
mod tests;
pub mod walk;

use catena_formats::code::STRUCTURE;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use tsify::Tsify;

pub use choice::chosen;
pub use maps::{MAP, retract, stage_maps};
pub use repository::Repository;

use catena_formats::limits::named;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::message::Message;
use catena_notes::paths::{is_inside, is_within, parent};
use catena_notes::vault::file_name;
use catena_page::names::file_stem;
use catena_store::host::Host;
use catena_store::wiki::Wiki;

/// A folder with one of these is a repository.
const MANIFESTS: [&str; 8] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "CMakeLists.txt",
];
const COPY: &str = " (code)";
/// Starts the origin of a repository that is followed, and so has no folder to be read from.
pub const FOLLOWED: &str = "git:";
/// The types of a repository's pages, which no schema has to list.
pub const PAGE_TYPES: [&str; 3] = [STRUCTURE, "module", MAP];

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct CodeFolder {
    /// As `Host::browse` takes it.
    pub folder: String,
    /// By default the folder's.
    #[serde(default)]
    pub name: Option<String>,
}

/// Reads the repositories that a request means: those it names, those in the folders it names, and by default those in
/// the vault that are in the source folder or were compiled before. One outside the vault is read only when named.
/// Returns them, and why others could not be read.
pub async fn repositories(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    paths: &[String],
    folders: &[CodeFolder],
) -> Result<(Vec<Repository>, Vec<Message>)> {
    let is_everything = paths.is_empty() && folders.is_empty();
    let mut found = BTreeSet::new();
    for scope in paths
        .iter()
        .map(|path| path.trim_start_matches("./").trim_matches('/'))
    {
        let all = with_manifest(wiki, scope)
            .into_iter()
            .chain(in_vault(wiki).into_values());
        found.extend(all.filter(|root| scope.is_empty() || is_within(root, scope)));
    }
    if is_everything {
        found.extend(
            with_manifest(wiki, &wiki.schema.layout.raw)
                .into_iter()
                .chain(in_vault(wiki).into_values()),
        );
    }
    let found = found
        .into_iter()
        .filter(|folder| folders.iter().all(|named| named.folder != *folder));
    let found: Vec<CodeFolder> = found
        .map(|folder| CodeFolder { folder, name: None })
        .collect();
    let (mut repositories, mut warnings) = (Vec::new(), Vec::new());
    for (at, folder) in folders.iter().chain(&found).enumerate() {
        match Repository::read(wiki, host, folder, &repositories)
            .await
            .map_err(|error| named(&folder.folder, error))
        {
            Ok(repository) => repositories.push(repository),
            Err(error) if at < folders.len() || error.code == ErrorCode::Cancelled => {
                return Err(error);
            }
            Err(error) => warnings.push(error.message),
        }
    }
    Ok((repositories, warnings))
}

/// The outermost folder around a file of the vault that has a manifest, or has a copy under its own name.
pub fn root_of<'a>(wiki: &Wiki, path: &'a str) -> Option<&'a str> {
    let vault = wiki.vault();
    let has_manifest = |folder: &str| {
        MANIFESTS
            .iter()
            .any(|name| vault.contains(&format!("{folder}/{name}")))
    };
    let has_copy = |folder: &str| {
        let structure = format!("{}/{STRUCTURE}.md", copy_folder(wiki, file_name(folder)));
        vault.contains(&structure) && origins(wiki).values().any(|origin| origin == folder)
    };
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    folders
        .filter(|folder| !is_within(&wiki.schema.layout.raw, folder))
        .find(|at| has_manifest(at) || has_copy(at))
}

/// The repositories in the source folder that were never compiled.
pub fn waiting(wiki: &Wiki) -> BTreeSet<String> {
    let (mut found, known) = (with_manifest(wiki, &wiki.schema.layout.raw), origins(wiki));
    found.retain(|root| known.values().all(|origin| origin != root));
    found
}

/// The compiled repositories in the vault that differ from their copies.
pub async fn changed(wiki: &Wiki<'_>, host: &dyn Host) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    for (_, folder) in in_vault(wiki)
        .into_iter()
        .filter(|(name, _)| is_compiled(wiki, &copy_folder(wiki, name)))
    {
        let wanted = CodeFolder { folder, name: None };
        match Repository::read(wiki, host, &wanted, &[]).await {
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Ok(repository) if repository.outdated(wiki).is_empty() => {}
            // Compiling it says why it cannot be read.
            _ => changed.push(wanted.folder),
        }
    }
    Ok(changed)
}

/// The repositories that have a manifest in `folder` or below it.
fn with_manifest(wiki: &Wiki, folder: &str) -> BTreeSet<String> {
    let vault = wiki.vault();
    let manifests = vault
        .paths_under(folder)
        .filter(|path| MANIFESTS.contains(&file_name(path)));
    manifests
        .filter_map(|path| root_of(wiki, path))
        .map(String::from)
        .collect()
}

/// The [`origins`] that are folders of the vault.
pub(crate) fn in_vault(wiki: &Wiki) -> BTreeMap<String, String> {
    let mut origins = origins(wiki);
    origins.retain(|_, origin| {
        !origin.is_empty() && wiki.vault().paths_under(origin).next().is_some()
    });
    origins
}

fn copy_folder(wiki: &Wiki, name: &str) -> String {
    format!("{}/{name}{COPY}", wiki.schema.layout.raw)
}

fn is_compiled(wiki: &Wiki, copy: &str) -> bool {
    wiki.catalog
        .records
        .values()
        .any(|record| record.is_active() && parent(&record.source) == copy)
}

/// By name, the folder that each copy was made from.
fn origins(wiki: &Wiki) -> BTreeMap<String, String> {
    let vault = wiki.vault();
    let origin = |path: &str| {
        let name = file_name(parent(path)).strip_suffix(COPY)?;
        let folder = FrontMatter::parse(&vault.text(path)?)
            .0
            .exact("folder")
            .pop()
            .unwrap_or_default();
        Some((name.into(), folder.replace('\u{2060}', "")))
    };
    vault
        .named(&format!("{STRUCTURE}.md"))
        .into_iter()
        .filter_map(origin)
        .collect()
}

/// Whether a path is that of a note in a repository's copy.
pub fn is_copy(wiki: &Wiki, path: &str) -> bool {
    parent(path).ends_with(COPY) && is_inside(path, &wiki.schema.layout.raw)
}

/// Whether a source was the note of a module that the repository no longer has.
pub fn is_gone(wiki: &Wiki, path: &str) -> bool {
    let vault = wiki.vault();
    is_copy(wiki, path)
        && !vault.contains(path)
        && vault.contains(&format!("{}/{STRUCTURE}.md", parent(path)))
}

/// The compiled modules that a refresh has taken out of the copies of followed repositories.
pub fn gone_from_followed(wiki: &Wiki) -> Vec<String> {
    let mut followed = origins(wiki);
    followed.retain(|_, origin| origin.starts_with(FOLLOWED));
    let is_followed = |path: &str| {
        followed
            .keys()
            .any(|name| parent(path) == copy_folder(wiki, name))
    };
    let missing = wiki.catalog.missing(&wiki.vault()).into_iter();
    missing
        .filter(|record| record.is_active() && is_followed(&record.source))
        .map(|record| record.source.clone())
        .collect()
}

/// The folder of a repository's pages.
pub fn pages_folder(wiki: &Wiki, repository: &str) -> String {
    wiki.schema
        .layout
        .join(&format!("code/{}", file_stem(repository)))
}
