//! Recognises an Open Knowledge Format bundle of any version in the vault, and follows its links by its own rules.

use catena_notes::markdown::properties::{Properties, Value};
use catena_notes::meta::Meta;
use catena_notes::paths::{join, parent};
use catena_notes::vault::{self, Vault};

/// The folder of the bundle that holds `path`: the nearest that declares a version, or else the outermost of an
/// unbroken line of folders that look like a bundle's, since older versions need not declare one.
pub fn root_of<'a>(vault: &Vault, path: &'a str) -> Option<&'a str> {
    let (mut outermost, mut is_unbroken) = (None, true);
    for folder in std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    }) {
        let index = vault.text(&join(folder, "index.md"));
        if index
            .as_ref()
            .is_some_and(|text| text.contains("okf_version") && version_in(text).is_some())
        {
            return Some(folder);
        }
        if is_unbroken && index.is_some_and(|text| lists_concepts(vault, folder, &text)) {
            outermost = Some(folder);
        } else {
            is_unbroken = outermost.is_none();
        }
    }
    outermost
}

fn version_in(index: &str) -> Option<String> {
    Properties::parse(index)
        .text("okf_version")
        .map(String::from)
}

/// Whether an index has entries of the format's shape, above notes that have a type. A folder may hold only assets.
fn lists_concepts(vault: &Vault, folder: &str, index: &str) -> bool {
    let is_entry =
        |line: &str| (line.starts_with("* [") || line.starts_with("- [")) && line.contains("](");
    let mut notes = vault
        .paths_under(folder)
        .filter(|path| vault::is_markdown(path) && !has_reserved_name(path))
        .take(20)
        .peekable();
    index.lines().any(is_entry)
        && if notes.peek().is_none() {
            !folder.is_empty() && lists_concepts_above(vault, folder)
        } else {
            notes.any(|path| is_concept(vault, path))
        }
}

fn lists_concepts_above(vault: &Vault, folder: &str) -> bool {
    vault
        .text(&join(parent(folder), "index.md"))
        .is_some_and(|index| lists_concepts(vault, parent(folder), &index))
}

fn is_concept(vault: &Vault, path: &str) -> bool {
    vault
        .note(path)
        .is_some_and(|note| note.kind.as_deref().is_some_and(|kind| !kind.is_empty()))
}

pub fn has_reserved_name(path: &str) -> bool {
    matches!(vault::file_name(path), "index.md" | "log.md")
}

/// Whether a file is a bundle's index or log, which is never a concept.
pub fn is_reserved(vault: &Vault, path: &str) -> bool {
    has_reserved_name(path) && root_of(vault, path).is_some()
}

/// Whether a file is part of a bundle but no current concept: an index, a log, an asset or a deprecated concept.
/// It is compiled only when it is named.
pub fn is_aside(vault: &Vault, path: &str) -> bool {
    let is_deprecated = || {
        vault
            .text(path)
            .is_some_and(|text| Properties::parse(&text).text("status") == Some("deprecated"))
    };
    // What else lies in a top-level folder, such as the source folder, was not necessarily shipped with the bundle.
    root_of(vault, path).is_some_and(|root| {
        has_reserved_name(path)
            || if is_concept(vault, path) {
                is_deprecated()
            } else {
                root.contains('/')
            }
    })
}

/// Fills in what a concept says of itself in the format's own keys.
pub fn describe(properties: &Properties, meta: &mut Meta) {
    if properties.text("type").is_none() {
        return;
    }
    let generated = match properties.get("generated") {
        Some(Value::Map(entries)) => Properties {
            entries: entries.clone(),
            problem: None,
        },
        _ => Properties::default(),
    };
    let address = properties
        .text("resource")
        .filter(|resource| resource.starts_with("http"));
    let time = generated
        .text("at")
        .or_else(|| properties.text("timestamp"));
    meta.url = meta.url.take().or_else(|| address.map(String::from));
    meta.published = meta
        .published
        .take()
        .or_else(|| catena_notes::dates::iso(time?.get(..10)?));
    if meta.author.as_deref().is_none_or(str::is_empty) {
        meta.author = generated.text("by").map(String::from);
    }
}

/// As [`Vault::resolve`], but inside a bundle a leading `/` starts at its root and a bare path at the note's folder.
pub fn resolve<'a>(vault: &'a Vault, target: &str, from: &str) -> Option<&'a str> {
    let by_obsidian = vault.resolve(target, from);
    if !target.starts_with('/') && !target.ends_with(".md") {
        return by_obsidian;
    }
    let literal = follow(parent(from), target).filter(|_| !target.starts_with('/'));
    if literal.is_some() && literal.as_deref() == by_obsidian {
        return by_obsidian;
    }
    root_of(vault, from)
        .and_then(|root| within(vault, root, target, from))
        .or(by_obsidian)
}

/// The file that a path reaches by the format's rule, if it stays inside the bundle.
pub fn within<'a>(vault: &'a Vault, root: &str, target: &str, from: &str) -> Option<&'a str> {
    let inner = if root.is_empty() {
        from
    } else {
        from.strip_prefix(root)?.strip_prefix('/')?
    };
    let path = join(root, &follow(parent(inner), target)?);
    vault
        .named(vault::file_name(&path))
        .into_iter()
        .find(|found| *found == path)
}

/// The file that a path field names. Before 0.3 such a path was often written from the root without its `/`.
pub fn field_target<'a>(vault: &'a Vault, root: &str, field: &str, from: &str) -> Option<&'a str> {
    let target = catena_notes::markdown::pieces::percent_decoded(field.split('#').next()?);
    let is_old = || {
        let version = vault
            .text(&join(root, "index.md"))
            .and_then(|index| version_in(&index));
        version.is_none_or(|version| ["0.1", "0.2"].iter().any(|old| version.starts_with(old)))
    };
    within(vault, root, &target, from)
        .or_else(|| within(vault, root, &format!("/{target}"), from).filter(|_| is_old()))
}

/// Visits the values that the format reads as paths.
pub fn each_path_field(entries: &mut [(String, Value)], visit: &mut dyn FnMut(&mut String)) {
    fn resources(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
        match value {
            Value::List(items) => items.iter_mut().for_each(|item| resources(item, visit)),
            Value::Map(entries) => {
                if let Some((_, Value::Scalar { text, .. })) =
                    entries.iter_mut().find(|(key, _)| key == "resource")
                {
                    visit(text);
                }
            }
            _ => {}
        }
    }
    for (key, value) in entries {
        match (key.as_str(), value) {
            ("resource" | "superseded_by" | "computation", Value::Scalar { text, .. }) => {
                visit(text)
            }
            ("sources" | "executor" | "attester", value) => resources(value, visit),
            _ => {}
        }
    }
}

/// The files that a concept's path fields reach, which are edges too, and where in its `head` each is named.
pub fn related<'a>(vault: &'a Vault, path: &str, head: &str) -> Vec<(&'a str, usize)> {
    let mut found = Vec::new();
    if let Some(root) = head.contains(".md").then(|| root_of(vault, path)).flatten() {
        each_path_field(&mut Properties::parse(head).entries, &mut |field| {
            found.extend(
                field_target(vault, root, field, path)
                    .map(|to| (to, head.find(&*field).unwrap_or(0))),
            );
        });
    }
    found
}

/// `None` where the path climbs out.
pub fn follow(folder: &str, target: &str) -> Option<String> {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(target.split('/')) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
