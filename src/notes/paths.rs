//! Paths inside a vault. They use `/`, and the root is the empty string.

/// The path of `name` in `folder`. Either part may be empty.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() {
        format!("{folder}{name}")
    } else {
        format!("{folder}/{name}")
    }
}

/// The folder that a file is in; empty at the vault's root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether `path` is that file, or is inside that folder.
pub fn is_within(path: &str, file_or_folder: &str) -> bool {
    path == file_or_folder || is_inside(path, file_or_folder)
}

/// Whether `path` is somewhere below `folder`.
pub fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.starts_with('/'))
}
