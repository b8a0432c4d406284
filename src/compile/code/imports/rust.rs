//! Rust: every path, in a `use` or in the code, that starts at `crate`, `super`, `self`, a child module or a crate of
//! the workspace, and every `#[path]`. It leads to the deepest file on its way. A module's place is its file's path without the ending.

use std::collections::BTreeMap;

use catena_notes::paths::{join, parent};
use catena_notes::vault::file_name;

use super::tokens::Token::{self, Mark, Text, Word};
use super::{Files, ancestors, existing, named};

/// Each library's place, by the name that code calls it.
pub fn crates(files: &Files) -> BTreeMap<String, String> {
    let library = |(folder, manifest): (&str, &str)| {
        let root = join(
            folder,
            value(manifest, "[lib]", "path").unwrap_or("src/lib.rs"),
        );
        let name = value(manifest, "[lib]", "name").or(value(manifest, "[package]", "name"))?;
        files
            .contains_key(&root)
            .then(|| (name.replace('-', "_"), parent(&root).to_owned()))
    };
    named(files, "Cargo.toml").filter_map(library).collect()
}

/// The string that a key has in a section of a manifest.
fn value<'a>(manifest: &'a str, section: &str, key: &str) -> Option<&'a str> {
    let (_, rest) = manifest.split_once(section)?;
    let mut lines = rest.split("\n[").next()?.lines();
    lines.find_map(|line| line.strip_prefix(key)?.split('"').nth(1))
}

fn file_of<'a>(files: &'a Files, place: &str) -> Option<&'a str> {
    let inside = ["mod.rs", "lib.rs", "main.rs"].map(|name| join(place, name));
    [format!("{place}.rs")]
        .iter()
        .chain(&inside)
        .find_map(|path| existing(files, path))
}

pub fn imports<'a>(
    files: &'a Files,
    crates: &BTreeMap<String, String>,
    path: &str,
    tokens: &[Token],
) -> Vec<&'a str> {
    let has = |folder: &str, name: &str| files.contains_key(&join(folder, name));
    // Each file in tests, examples and the like is a crate of its own.
    let is_own_crate = parent(path).ends_with("src/bin")
        || (has(parent(parent(path)), "Cargo.toml") && file_name(parent(path)) != "src");
    let is_folder = is_own_crate || matches!(file_name(path), "mod.rs" | "lib.rs" | "main.rs");
    let mut place = if is_folder {
        parent(path)
    } else {
        path.trim_end_matches(".rs")
    }
    .to_owned();
    let root = ancestors(path)
        .find(|folder| has(folder, "lib.rs") || has(folder, "main.rs"))
        .filter(|_| !is_own_crate)
        .unwrap_or(parent(path));

    let mut found = Vec::new();
    // For each open brace, whether it is a module's.
    let mut braces: Vec<bool> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let is_use = at > 0 && tokens[at - 1] == Word("use");
        match tokens[at..] {
            [
                Mark(b'#'),
                Mark(b'['),
                Word("path"),
                Mark(b'='),
                Text(file),
                ..,
            ] => {
                found.extend(existing(files, &catena_formats::zip::resolve(path, file)));
            }
            [Word("mod"), Word(name), Mark(b'{'), ..] => {
                place = join(&place, name);
                braces.push(true);
                at += 2;
            }
            [Word(_), Mark(b':'), Mark(b':'), ..] | [Mark(b'{') | Word(_), ..]
                if is_use || matches!(tokens[at..], [Word(_), Mark(b':'), Mark(b':'), ..]) =>
            {
                let mut paths = Vec::new();
                at += tree(&tokens[at..], &mut Vec::new(), &mut paths).max(1);
                found.extend(
                    paths
                        .iter()
                        .filter_map(|names| resolve(files, crates, root, &place, names)),
                );
                continue;
            }
            [Mark(b'{'), ..] => braces.push(false),
            [Mark(b'}'), ..] if braces.pop() == Some(true) => place = parent(&place).into(),
            _ => {}
        }
        at += 1;
    }
    found
}

/// Reads `a::{b, c::d}` into its paths, and returns how many tokens that took.
fn tree<'a>(
    tokens: &[Token<'a>],
    prefix: &mut Vec<&'a str>,
    paths: &mut Vec<Vec<&'a str>>,
) -> usize {
    let (outer, mut at) = (prefix.len(), 0);
    while let [Word(name), Mark(b':'), Mark(b':'), ..] = tokens[at..] {
        prefix.push(name);
        at += 3;
    }
    match tokens.get(at) {
        Some(Mark(b'{')) if prefix.len() < 32 => {
            // An empty name stands for the brace, which bounds the depth.
            prefix.push("");
            at += 1;
            while tokens
                .get(at)
                .is_some_and(|token| !matches!(token, Mark(b'}' | b';')))
            {
                at += tree(&tokens[at..], prefix, paths);
                at += tokens[at..]
                    .iter()
                    .take_while(|token| !matches!(token, Mark(b',' | b'}' | b';')))
                    .count();
                at += usize::from(tokens.get(at) == Some(&Mark(b',')));
            }
            at = tokens.len().min(at + 1);
        }
        Some(Word(name)) => {
            paths.push([&prefix[..], &[name]].concat());
            at += 1;
        }
        _ if prefix.len() > outer || tokens.get(at) == Some(&Mark(b'*')) => {
            paths.push(prefix.clone())
        }
        _ => {}
    }
    prefix.truncate(outer);
    at
}

fn resolve<'a>(
    files: &'a Files,
    crates: &BTreeMap<String, String>,
    root: &str,
    here: &str,
    names: &[&str],
) -> Option<&'a str> {
    let mut names = names.iter().filter(|name| !name.is_empty());
    let mut place = match *names.next()? {
        "crate" => root.into(),
        "self" => here.into(),
        "super" => parent(here).into(),
        name if file_of(files, &join(here, name)).is_some() => join(here, name),
        name => crates.get(name)?.clone(),
    };
    for name in names {
        match *name {
            "super" => place = parent(&place).into(),
            name if file_of(files, &join(&place, name)).is_some() => place = join(&place, name),
            _ => break,
        }
    }
    file_of(files, &place)
}
