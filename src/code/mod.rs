//! Code wikis. A repository is copied into the source folder as notes: one for its structure and one for each module.
//! They are sources like any other, so their citations open in Obsidian and a change costs only what changed. Each
//! feeds one page, and the core, not a model, draws the diagram and lists the files.

mod imports;
mod maps;
mod modules;
pub mod reader;
mod secrets;
mod snapshot;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;
use tsify::Tsify;

pub use maps::{MAP, retract, stage_maps};
use modules::Module;

use crate::change::Role;
use crate::compile::report::CompileRequest;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::source::limits::named;
use crate::vault::file_name;
use crate::wiki::Wiki;
use crate::wiki::citation::is_linkable;
use crate::wiki::editor::Editor;
use crate::wiki::front::Front;
use crate::wiki::layout::{is_within, parent};
use crate::wiki::names::file_stem;
use crate::wiki::schema::is_inside;

/// A folder with one of these is a repository.
const MANIFESTS: [&str; 8] =
    ["Cargo.toml", "package.json", "pyproject.toml", "setup.py", "go.mod", "pom.xml", "build.gradle", "CMakeLists.txt"];
const COPY: &str = " (code)";
const STRUCTURE: &str = "architecture";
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

#[derive(Debug)]
pub struct Repository {
    pub name: String,
    /// The folder of its notes.
    copy: String,
    /// Each note's text, by path.
    pub notes: BTreeMap<String, Rc<str>>,
    modules: Vec<Module>,
    /// Positions among the modules: the importing one, and the imported.
    imports: BTreeSet<(usize, usize)>,
    /// Files that belong to no module.
    others: Vec<String>,
    pub warnings: Vec<String>,
}

/// Reads the repositories that a request means: those it names, those in the folders it names, and by default those in
/// the vault that are in the source folder or were compiled before. One outside the vault is read only when named.
/// Returns them, and why others could not be read.
pub async fn repositories(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    request: &CompileRequest,
) -> Result<(Vec<Repository>, Vec<String>)> {
    let mut found: BTreeSet<String> = BTreeSet::new();
    {
        let (vault, raw) = (wiki.vault(), &wiki.schema.layout.raw);
        let is_everything = request.paths.is_empty() && request.code.is_empty();
        let scopes = request.paths.iter().map(|path| path.trim_start_matches("./").trim_matches('/'));
        for scope in scopes.chain(is_everything.then_some(raw.as_str())) {
            let manifests = vault.paths_under(scope).filter(|path| MANIFESTS.contains(&file_name(path)));
            found.extend(
                manifests
                    .filter_map(|path| root_of(wiki, path))
                    .filter(|root| scope.is_empty() || is_within(root, scope))
                    .map(String::from),
            );
        }
        if is_everything {
            found.extend(
                origins(wiki)
                    .into_values()
                    .filter(|origin| !origin.is_empty() && vault.paths_under(origin).next().is_some()),
            );
        }
    }
    let found = found.into_iter().filter(|folder| request.code.iter().all(|named| named.folder != *folder));
    let found: Vec<CodeFolder> = found.map(|folder| CodeFolder { folder, name: None }).collect();
    let (mut repositories, mut warnings) = (Vec::new(), Vec::new());
    for (at, folder) in request.code.iter().chain(&found).enumerate() {
        match Repository::read(wiki, host, folder, &repositories).await.map_err(|error| named(&folder.folder, error)) {
            Ok(repository) => repositories.push(repository),
            Err(error) if at < request.code.len() || error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) => warnings.push(error.message),
        }
    }
    Ok((repositories, warnings))
}

/// The outermost folder with a manifest that holds a file of the vault.
pub fn root_of<'a>(wiki: &Wiki, path: &'a str) -> Option<&'a str> {
    let vault = wiki.vault();
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    let mut folders = folders.filter(|folder| !is_within(&wiki.schema.layout.raw, folder));
    folders.find(|folder| MANIFESTS.iter().any(|name| vault.contains(&format!("{folder}/{name}"))))
}

/// The repositories in the source folder that were never compiled.
pub fn waiting(wiki: &Wiki) -> BTreeSet<String> {
    let vault = wiki.vault();
    let manifests = vault.paths_under(&wiki.schema.layout.raw).filter(|path| MANIFESTS.contains(&file_name(path)));
    let known: BTreeSet<String> = origins(wiki).into_values().collect();
    manifests.filter_map(|path| root_of(wiki, path)).filter(|root| !known.contains(*root)).map(String::from).collect()
}

/// By name, the folder that each copy was made from.
fn origins(wiki: &Wiki) -> BTreeMap<String, String> {
    let vault = wiki.vault();
    let origin = |path: &str| {
        let name = file_name(parent(path)).strip_suffix(COPY)?;
        let folder = Front::parse(&vault.text(path)?).0.exact("folder").pop().unwrap_or_default();
        Some((name.into(), folder.replace('\u{2060}', "")))
    };
    vault.named(&format!("{STRUCTURE}.md")).into_iter().filter_map(origin).collect()
}

/// Whether a path is that of a note in a repository's copy.
pub fn is_copy(wiki: &Wiki, path: &str) -> bool {
    parent(path).ends_with(COPY) && is_inside(path, &wiki.schema.layout.raw)
}

/// Whether a source was the note of a module that the repository no longer has.
pub fn is_gone(wiki: &Wiki, path: &str) -> bool {
    let vault = wiki.vault();
    is_copy(wiki, path) && !vault.contains(path) && vault.contains(&format!("{}/{STRUCTURE}.md", parent(path)))
}

impl Repository {
    async fn read(wiki: &Wiki<'_>, host: &dyn Host, wanted: &CodeFolder, others: &[Self]) -> Result<Self> {
        let folder = wanted.folder.trim_end_matches('/');
        let name = Self::name(wiki, host, folder, wanted.name.as_deref(), others).await?;
        let layout = &wiki.schema.layout;
        let own = [&layout.wiki, &layout.raw];
        let tree = walk::read(host, folder, &|path| own.iter().any(|own| *own == path)).await?;
        let modules = modules::of(&tree.files, &name);
        if modules.is_empty() {
            let message = "holds no code, once ignored, generated and secret files are left out. Check the folder.";
            return Err(Error::new(ErrorCode::EmptySource, message));
        }
        let module_of: BTreeMap<&str, usize> = modules
            .iter()
            .enumerate()
            .flat_map(|(at, module)| module.files.iter().map(move |file| (file.as_str(), at)))
            .collect();
        let edges = imports::between(&tree.files).into_iter();
        let edges = edges.filter_map(|(from, to)| Some((*module_of.get(from)?, *module_of.get(to)?)));
        let copy = format!("{}/{name}{COPY}", layout.raw);
        Ok(Self {
            notes: snapshot::notes(&name, folder, &copy, &tree.files, &modules),
            imports: edges.filter(|(from, to)| from != to).collect(),
            others: tree.paths.iter().filter(|path| !module_of.contains_key(path.as_str())).cloned().collect(),
            warnings: tree.warnings.iter().map(|warning| format!("{name}: {warning}")).collect(),
            modules,
            name,
            copy,
        })
    }

    /// The name that the folder was compiled under, or else its own, unless another folder that still exists has that.
    async fn name(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        folder: &str,
        given: Option<&str>,
        others: &[Self],
    ) -> Result<String> {
        let origins = origins(wiki);
        if let Some((name, _)) = origins.iter().find(|(_, origin)| *origin == folder) {
            return Ok(name.clone());
        }
        let stem = file_stem(given.unwrap_or(file_name(folder)));
        for number in 1.. {
            let name = if number == 1 { stem.clone() } else { format!("{stem} {number}") };
            let is_other = match origins.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
                Some((known, _)) if *known != name => true,
                Some((_, origin)) => {
                    given.is_none() && host.browse(origin).await.is_ok_and(|entries| entries.is_some())
                }
                None => false,
            };
            if !is_other && others.iter().all(|other| !other.name.eq_ignore_ascii_case(&name)) {
                return Ok(name);
            }
        }
        Ok(stem)
    }

    /// Its sources in the order of compiling: the structure, the modules, and those of modules that are gone.
    pub fn sources(&self, wiki: &Wiki) -> Vec<String> {
        let modules = self.modules.iter().map(|module| module.note(&self.copy));
        let recorded = wiki.catalog.records.values().map(|record| &record.source);
        let gone = recorded.filter(|path| self.holds(path) && !self.notes.contains_key(*path));
        // Without a README, a manifest or an entry point, there is no structure to tell.
        let structure = Some(self.structure()).filter(|path| !reader::read(&self.notes[path]).blocks.is_empty());
        structure.into_iter().chain(modules).chain(gone.cloned()).collect()
    }

    /// Whether a path is that of one of its notes, or was.
    pub fn holds(&self, path: &str) -> bool {
        is_inside(path, &self.copy)
    }

    fn structure(&self) -> String {
        format!("{}/{STRUCTURE}.md", self.copy)
    }

    /// Brings the copy up to date. A note that a person put beside it stays.
    pub fn stage_copy(&self, editor: &mut Editor) {
        let vault = editor.vault();
        let is_ours = |path: &&str| vault.text(path).is_some_and(|text| reader::is_code(&text));
        let old = vault.paths_under(&self.copy).filter(|path| !self.notes.contains_key(*path));
        let old: Vec<String> = old.filter(is_ours).map(String::from).collect();
        drop(vault);
        old.iter().for_each(|path| editor.changes.put(path, None, Role::Page));
        for (path, text) in self.notes.iter().filter(|(path, _)| is_linkable(path)) {
            editor.changes.put(path, Some(text.to_string()), Role::Page);
        }
    }
}

/// The folder of a repository's pages.
pub fn pages_folder(wiki: &Wiki, repository: &str) -> String {
    wiki.schema.layout.join(&format!("code/{}", file_stem(repository)))
}

#[cfg(test)]
mod tests;
