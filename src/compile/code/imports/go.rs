//! Go: an import names a folder, under the path that a `go.mod` gives its own.

use catena_notes::order;
use catena_notes::paths::{join, parent};

use super::tokens::Token::{self, Mark, Text, Word};
use super::{Files, named};

/// Each module's path and folder, the longest path first.
pub fn modules(files: &Files) -> Vec<(&str, &str)> {
    fn path(text: &str) -> Option<&str> {
        text.lines().find_map(|line| {
            line.trim()
                .strip_prefix("module ")?
                .split_whitespace()
                .next()
        })
    }
    let mut modules: Vec<_> = named(files, "go.mod")
        .filter_map(|(folder, text)| Some((path(text)?.trim_matches('"'), folder)))
        .collect();
    order::sort_descending(&mut modules, |(path, _)| path.len() as f64);
    modules
}

pub fn imports<'a>(files: &'a Files, modules: &[(&str, &str)], tokens: &[Token]) -> Vec<&'a str> {
    let clauses = tokens
        .split(|token| *token == Word("import"))
        .skip(1)
        .flat_map(|rest| match rest {
            [Mark(b'('), list @ ..] => list
                .split(|token| *token == Mark(b')'))
                .next()
                .unwrap_or_default(),
            _ => {
                &rest[..rest
                    .iter()
                    .position(|token| matches!(token, Text(_)))
                    .map_or(0, |at| at + 1)]
            }
        });
    let file = |token: &Token| {
        let Text(import) = token else { return None };
        let folder = modules.iter().find_map(|(path, folder)| {
            let rest = import
                .strip_prefix(path)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(join(folder, rest.trim_start_matches('/')))
        })?;
        let near = files
            .range(folder.clone()..)
            .map(|(path, _)| path.as_str())
            .take_while(|path| path.starts_with(&folder));
        near.into_iter()
            .find(|path| parent(path) == folder && path.ends_with(".go"))
    };
    clauses.filter_map(file).collect()
}
