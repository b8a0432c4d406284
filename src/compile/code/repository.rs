//! One repository as it is now: its name, its modules, their imports, and the notes that its copy should hold.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_formats::code;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::is_inside;
use catena_notes::vault::file_name;
use catena_notes::wording::numbered;
use catena_page::citation::is_linkable;
use catena_page::names::file_stem;
use catena_store::change::Role;
use catena_store::host::Host;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

use super::modules::{self, Module};
use super::{CodeFolder, FOLLOWED, STRUCTURE, copy_folder, imports, origins, snapshot, walk};

#[derive(Debug)]
pub struct Repository {
    pub name: String,
    /// The folder of its notes.
    pub(super) copy: String,
    /// Each note's text, by path.
    pub notes: BTreeMap<String, Rc<str>>,
    pub(super) modules: Vec<Module>,
    /// Positions among the modules: the importing one, and the imported.
    pub(super) imports: BTreeSet<(usize, usize)>,
    /// Files that belong to no module.
    pub(super) others: Vec<String>,
    pub warnings: Vec<Message>,
}

impl Repository {
    pub(super) async fn read(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        wanted: &CodeFolder,
        others: &[Self],
    ) -> Result<Self> {
        let folder = wanted.folder.trim_end_matches('/');
        let name = Self::name(wiki, host, folder, wanted.name.as_deref(), others).await?;
        Self::read_as(wiki, host, folder, folder, name).await
    }

    /// Reads a followed repository from its checkout. `origin` is [`FOLLOWED`] and its address.
    pub async fn of_checkout(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        folder: &str,
        origin: &str,
        name: &str,
    ) -> Result<Self> {
        let name = Self::name(wiki, host, origin, Some(name), &[]).await?;
        Self::read_as(wiki, host, folder, origin, name).await
    }

    async fn read_as(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        folder: &str,
        origin: &str,
        name: String,
    ) -> Result<Self> {
        let layout = &wiki.schema.layout;
        let own = [&layout.wiki, &layout.raw];
        let tree = walk::read(host, folder, &|path| own.iter().any(|own| *own == path)).await?;
        let modules = modules::of(&tree.files, &name);
        if modules.is_empty() {
            let message = message!(
                repository_empty,
                "holds no code, once ignored, generated and secret files are left out. Check the folder."
            );
            return Err(Error::new(ErrorCode::EmptySource, message));
        }
        let module_of: BTreeMap<&str, usize> = modules
            .iter()
            .enumerate()
            .flat_map(|(at, module)| module.files.iter().map(move |file| (file.as_str(), at)))
            .collect();
        let edges = imports::between(&tree.files).into_iter();
        let edges =
            edges.filter_map(|(from, to)| Some((*module_of.get(from)?, *module_of.get(to)?)));
        let copy = copy_folder(wiki, &name);
        let mut notes = snapshot::notes(&name, origin, &copy, &tree.files, &modules);
        // A refresh leaves an edited note alone.
        for (path, text) in notes.iter_mut().filter(|_| !origin.starts_with(FOLLOWED)) {
            if let Some(old) = wiki.text(path).filter(|old| code::is_code(old)) {
                *text = snapshot::with_additions(text, &old).into();
            }
        }
        Ok(Self {
            notes,
            imports: edges.filter(|(from, to)| from != to).collect(),
            others: tree
                .paths
                .iter()
                .filter(|path| !module_of.contains_key(path.as_str()))
                .cloned()
                .collect(),
            warnings: tree
                .warnings
                .iter()
                .map(|warning| {
                    message!(
                        about,
                        "{subject}: {message}",
                        subject = name,
                        message = warning
                    )
                })
                .collect(),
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
        for name in numbered(&stem) {
            let is_other = match origins
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(&name))
            {
                Some((known, _)) if *known != name => true,
                Some((_, origin))
                    if origin.starts_with(FOLLOWED) || folder.starts_with(FOLLOWED) =>
                {
                    true
                }
                Some((_, origin)) => {
                    given.is_none()
                        && host
                            .browse(origin)
                            .await
                            .is_ok_and(|entries| entries.is_some())
                }
                None => false,
            };
            if !is_other
                && others
                    .iter()
                    .all(|other| !other.name.eq_ignore_ascii_case(&name))
            {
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
        let structure =
            Some(self.structure()).filter(|path| !code::read(&self.notes[path]).blocks.is_empty());
        structure
            .into_iter()
            .chain(modules)
            .chain(gone.cloned())
            .collect()
    }

    /// Whether a path is that of one of its notes, or was.
    pub fn holds(&self, path: &str) -> bool {
        is_inside(path, &self.copy)
    }

    fn structure(&self) -> String {
        format!("{}/{STRUCTURE}.md", self.copy)
    }

    /// The notes of the copy that are out of date, each with its new text if it stays. A person's note beside them stays.
    pub(super) fn outdated(&self, wiki: &Wiki) -> Vec<(String, Option<String>)> {
        let vault = wiki.vault();
        let is_ours = |path: &&str| vault.text(path).is_some_and(|text| code::is_code(&text));
        let gone = vault
            .paths_under(&self.copy)
            .filter(|path| !self.notes.contains_key(*path))
            .filter(is_ours);
        // Git may have changed a note's line ends.
        let differs = |path: &str, text: &str| {
            vault
                .text(path)
                .is_none_or(|old| !old.lines().eq(text.lines()))
        };
        let changed = self
            .notes
            .iter()
            .filter(|(path, text)| is_linkable(path) && differs(path, text));
        let changed = changed.map(|(path, text)| (path.clone(), Some(text.to_string())));
        gone.map(|path| (path.into(), None))
            .chain(changed)
            .collect()
    }

    pub fn stage_copy(&self, editor: &mut Editor) {
        for (path, text) in self.outdated(editor) {
            editor.changes.put(&path, text, Role::Page);
        }
    }
}
