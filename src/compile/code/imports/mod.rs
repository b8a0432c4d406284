//! Which of a repository's files import which. What a comment or a string says is no import, and one of a package
//! from elsewhere leads to no file.

mod go;
mod javascript;
mod python;
mod rust;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::paths::parent;
use catena_notes::vault::file_name;

use super::modules::language;

type Files = BTreeMap<String, String>;

pub fn between(files: &Files) -> BTreeSet<(&str, &str)> {
    let (crates, packages, go_modules) = (
        rust::crates(files),
        javascript::Packages::of(files),
        go::modules(files),
    );
    let mut edges = BTreeSet::new();
    for (path, text) in files {
        let Some(language) = language(path) else {
            continue;
        };
        let tokens = || tokens::of(text, language);
        let imported = match language {
            "rust" => rust::imports(files, &crates, path, &tokens()),
            "typescript" | "javascript" => javascript::imports(files, &packages, path, &tokens()),
            "python" => python::imports(files, path, &tokens()),
            "go" => go::imports(files, &go_modules, &tokens()),
            _ => Vec::new(),
        };
        edges.extend(imported.into_iter().map(|to| (path.as_str(), to)));
    }
    edges
}

fn existing<'a>(files: &'a Files, path: &str) -> Option<&'a str> {
    files.get_key_value(path).map(|(path, _)| path.as_str())
}

/// The folder and text of each file with this name.
fn named<'a>(files: &'a Files, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    files
        .iter()
        .filter(move |(path, _)| file_name(path) == name)
        .map(|(path, text)| (parent(path), text.as_str()))
}

/// The folders above a path, from its own up to the top.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}
