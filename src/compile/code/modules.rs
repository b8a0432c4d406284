//! What is code, what tells a repository's structure, and how folders become modules.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::code::is_readme;
use catena_formats::format::extension;
use catena_notes::order;
use catena_notes::paths::parent;
use catena_notes::sentences::has_word;
use catena_notes::vault::file_name;
use catena_notes::wording::numbered;
use catena_page::names::{file_stem, name_key};

use super::{MANIFESTS, STRUCTURE};

/// Beyond this, the deepest folders count as part of their parents.
const MAX_MODULES: usize = 80;

/// A code block's language, and its extensions. No plugin runs a block in one of these.
const LANGUAGES: [(&str, &str); 18] = [
    ("rust", "rs"),
    ("typescript", "ts tsx mts cts"),
    ("javascript", "js jsx mjs cjs vue svelte"),
    ("python", "py pyi"),
    ("go", "go"),
    ("java", "java"),
    ("kotlin", "kt"),
    ("scala", "scala"),
    ("swift", "swift"),
    ("c", "c h"),
    ("cpp", "cpp cc cxx hpp"),
    ("csharp", "cs"),
    ("ruby", "rb"),
    ("php", "php"),
    ("elixir", "ex exs"),
    ("dart", "dart"),
    ("bash", "sh bash"),
    ("sql", "sql"),
];

#[derive(Debug)]
pub struct Module {
    /// Empty at the repository's top.
    pub folder: String,
    /// The name of its note, and the title of its page.
    pub name: String,
    pub title: String,
    pub files: Vec<String>,
}

impl Module {
    pub fn note(&self, copy: &str) -> String {
        format!("{copy}/{}.md", self.name)
    }

    pub fn label(&self) -> &str {
        if self.folder.is_empty() {
            "top level"
        } else {
            &self.folder
        }
    }
}

pub fn language(path: &str) -> Option<&'static str> {
    let extension = extension(path)?;
    LANGUAGES
        .iter()
        .find(|(_, extensions)| has_word(extensions, &extension))
        .map(|(language, _)| *language)
}

pub fn is_manifest(path: &str) -> bool {
    let name = file_name(path);
    MANIFESTS.contains(&name)
        || has_word(
            "tsconfig.json jsconfig.json requirements.txt Gemfile Makefile Dockerfile justfile",
            name,
        )
}

pub fn is_ci(path: &str) -> bool {
    [".github/workflows/", ".circleci/", ".ci/", ".buildkite/"]
        .iter()
        .any(|folder| path.starts_with(folder))
        || has_word(
            ".gitlab-ci.yml .travis.yml Jenkinsfile azure-pipelines.yml",
            path,
        )
}

pub fn is_structural(path: &str) -> bool {
    is_readme(path) || is_manifest(path) || is_ci(path)
}

pub fn is_test(path: &str) -> bool {
    path.split(['/', '.', '_']).any(|word| {
        has_word(
            "test tests spec fixtures testdata examples bench benches",
            word,
        )
    })
}

pub fn is_entry_point(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    let is_near_top = matches!(parent(path), "" | "src" | "lib");
    language(path).is_some()
        && !is_test(path)
        && (has_word("main __main__", stem)
            || file_name(path) == "lib.rs"
            || (is_near_top && has_word("index app cli server", stem)))
}

pub fn title(repository: &str, name: &str) -> String {
    format!("{repository} › {name}")
}

pub fn of(files: &BTreeMap<String, String>, repository: &str) -> Vec<Module> {
    let code = || {
        files
            .iter()
            .filter(|(path, text)| language(path).is_some() && !text.trim().is_empty())
            .map(|(path, _)| path)
    };
    fn cut(path: &str, depth: usize) -> &str {
        let folder = parent(path);
        folder
            .match_indices('/')
            .nth(depth - 1)
            .map_or(folder, |(at, _)| &folder[..at])
    }
    let fits = |depth: &usize| {
        code()
            .map(|path| cut(path, *depth))
            .collect::<BTreeSet<_>>()
            .len()
            <= MAX_MODULES
    };
    let depth = (1..=12).rev().find(fits).unwrap_or(1);
    let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    code().for_each(|path| {
        folders
            .entry(cut(path, depth))
            .or_default()
            .push(path.clone())
    });

    // The file that speaks for a folder comes first, and so opens its page.
    let is_front = |path: &String| {
        has_word(
            "mod lib main index __init__ doc",
            file_name(path).split('.').next().unwrap_or_default(),
        )
    };
    folders
        .values_mut()
        .for_each(|files| order::sort_by_key(files, |path| usize::from(!is_front(path))));

    // Pages are found by their names' keys, which `test` and `tests` share.
    let mut keys: BTreeSet<String> = [STRUCTURE, "dependencies", "files"].map(name_key).into();
    let room = 100_usize.saturating_sub(repository.len()).max(20);
    let module = |(folder, files): (&str, Vec<String>)| {
        let whole = if folder.is_empty() {
            "top level".into()
        } else {
            folder.replace('/', " › ")
        };
        let stem = file_stem(&whole[whole.ceil_char_boundary(whole.len().saturating_sub(room))..]);
        let name = numbered(&stem)
            .find(|name| keys.insert(name_key(name)))
            .unwrap_or_default();
        Module {
            folder: folder.into(),
            title: title(repository, &name),
            name,
            files,
        }
    };
    folders.into_iter().map(module).collect()
}
