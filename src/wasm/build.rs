//! Names this build by a hash of the core's sources. Memos that another build saved are not used, since its rules may differ.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

fn main() {
    let mut files = vec![PathBuf::from("../../Cargo.lock")];
    collect(Path::new(".."), &mut files);
    files.sort();
    let mut hasher = DefaultHasher::new();
    for file in files {
        println!("cargo::rerun-if-changed={}", file.display());
        let text = std::fs::read_to_string(file).unwrap_or_default();
        text.replace("\r\n", "\n").hash(&mut hasher);
    }
    println!("cargo::rustc-env=CATENA_BUILD={:016x}", hasher.finish());
}

/// A file that is added comes with a change to one that names it.
fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder)
        .expect("the sources can be listed")
        .flatten()
    {
        let (path, name) = (
            entry.path(),
            entry.file_name().to_string_lossy().into_owned(),
        );
        if name.starts_with('.') || name.starts_with("test") || name.ends_with("_tests.rs") {
            continue;
        }
        if path.is_dir() {
            collect(&path, files);
        } else {
            files.push(path);
        }
    }
}
