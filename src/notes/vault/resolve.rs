//! Which file a link leads to, by the rules of Obsidian's `getFirstLinkpathDest`. Aliases never resolve a link.

use super::questions::ask_name;
use super::{Vault, file_name, lowercase};
use crate::file::multimap::Multimap;

impl Vault {
    /// `link_path` is a link's target without its subpath, and `from` the note that holds it.
    pub fn resolve(&self, link_path: &str, from: &str) -> Option<&str> {
        ask_name(if link_path.is_empty() {
            from
        } else {
            link_path
        });
        if link_path.is_empty() {
            return self.find(from).map(|file| &*file.path);
        }
        let mut link = lowercase(link_path);
        let candidates = |link: &str| self.sorted(self.by_name.get(Multimap::key(file_name(link))));
        let mut found = if file_name(&link).contains('.') {
            candidates(&link)
        } else {
            Vec::new()
        };
        if found.is_empty() {
            link.push_str(".md");
            found = candidates(&link);
        }
        if found.len() <= 1 && !link.contains('/') {
            return found.pop();
        }

        let folder = lowercase(from.rsplit_once('/').map_or("", |(folder, _)| folder));
        if link.starts_with("./") || link.starts_with("../") {
            link = relative_to(&folder, &link);
        }
        let exact = link.strip_prefix('/').unwrap_or(&link);
        let found: Vec<(&str, String)> = found
            .into_iter()
            .map(|path| (path, lowercase(path)))
            .collect();
        if let Some((path, _)) = found.iter().find(|(_, lower)| lower == exact) {
            return Some(path);
        }
        if link.starts_with('/') {
            return None;
        }
        // Obsidian compares plain strings here, not whole segments. It leaves a tie to load order; we go by path.
        let ending = found.iter().filter(|(_, lower)| lower.ends_with(&link));
        ending
            .min_by_key(|(path, lower)| (!lower.starts_with(&folder), path.encode_utf16().count()))
            .map(|(path, _)| *path)
    }
}

fn relative_to(folder: &str, link: &str) -> String {
    let mut folder = folder;
    let mut link = link.strip_prefix("./").unwrap_or(link);
    while let Some(rest) = link.strip_prefix("../") {
        folder = folder.rsplit_once('/').map_or("", |(parent, _)| parent);
        link = rest;
    }
    if folder.is_empty() {
        link.into()
    } else {
        format!("{folder}/{link}")
    }
}
