//! Writes a repository's notes: under a heading with its path, each file in a code block, from its first line on.

use std::collections::BTreeMap;
use std::rc::Rc;

use catena_formats::code::{self, is_readme};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::{escape, fenced};
use catena_notes::order;

use super::modules::{self, Module, is_ci, is_entry_point, is_manifest, is_test, language};
use super::{FOLLOWED, STRUCTURE};

/// The structural pass takes the topmost files of each kind, and the start of each entry point.
const MAX_OF_A_KIND: usize = 8;
const ENTRY_LINES: usize = 60;
/// Obsidian is slow to open a larger note.
const MAX_NOTE_BYTES: usize = 4_000_000;
const NOTICE: &str = "This is a copy, made for citing.";

pub fn notes(
    name: &str,
    origin: &str,
    copy: &str,
    files: &BTreeMap<String, String>,
    modules: &[Module],
) -> BTreeMap<String, Rc<str>> {
    let note = |title: &str,
                place: (&str, &str),
                files: &mut dyn Iterator<Item = (&str, &str)>|
     -> Rc<str> {
        let mut front = FrontMatter::default();
        front.set_trusted("type", code::TYPE);
        front.set_text("title", title);
        front.set_text("repository", name);
        front.set_text(place.0, place.1);
        let step = if origin.starts_with(FOLLOWED) {
            "refresh"
        } else {
            "compile"
        };
        let mut text = front.render("\n")
            + &format!("{NOTICE} The next {step} of the repository replaces it.\n");
        let files = Vec::from_iter(files);
        text += &code::list_of_files(&files);
        for (path, code) in files {
            text += &format!(
                "\n## {}\n\n{}\n",
                escape(path),
                fenced(
                    code.trim_end_matches('\n'),
                    language(path).unwrap_or("text")
                )
            );
        }
        text.into()
    };

    let mut structural: Vec<(&str, &str)> = Vec::new();
    let kinds: [fn(&str) -> bool; 4] = [is_readme, is_manifest, is_ci, is_entry_point];
    for is_of_kind in kinds {
        let is_new = |path: &str| {
            structural.iter().all(|(taken, _)| *taken != path) && (is_ci(path) || !is_test(path))
        };
        let mut found: Vec<(&String, &String)> = files
            .iter()
            .filter(|(path, _)| is_of_kind(path) && is_new(path))
            .collect();
        order::sort_by_key(&mut found, |(path, _)| {
            usize::from(!path.to_lowercase().starts_with("readme"))
        });
        order::sort_by_key(&mut found, |(path, _)| path.matches('/').count());
        for (path, text) in found.into_iter().take(MAX_OF_A_KIND) {
            let end = text
                .match_indices('\n')
                .nth(ENTRY_LINES - 1)
                .filter(|_| is_entry_point(path));
            structural.push((path, &text[..end.map_or(text.len(), |(at, _)| at)]));
        }
    }
    let structure = note(
        &modules::title(name, STRUCTURE),
        ("folder", origin),
        &mut structural.into_iter(),
    );

    let module = |module: &Module| {
        // In a huge module, every file gives its start.
        let is_huge = module
            .files
            .iter()
            .map(|path| files[path].len())
            .sum::<usize>()
            > MAX_NOTE_BYTES;
        let share = if is_huge {
            MAX_NOTE_BYTES / module.files.len()
        } else {
            usize::MAX
        };
        let mut own = module.files.iter().map(|path| {
            let text = &files[path][..files[path].floor_char_boundary(share)];
            (
                path.as_str(),
                text.rsplit_once('\n').map_or(text, |(lines, _)| lines),
            )
        });
        (
            module.note(copy),
            note(&module.title, ("module", module.label()), &mut own),
        )
    };
    modules
        .iter()
        .map(module)
        .chain([(format!("{copy}/{STRUCTURE}.md"), structure)])
        .collect()
}

/// A new note with the properties and remarks that a person added to the old one. The remarks go to its end, and so
/// do the lines of an edited file that the new one lacks.
pub fn with_additions(new: &str, old: &str) -> String {
    // Format 1 has no list of files, which is no reason to call the repository changed.
    if new
        .lines()
        .filter(|line| !line.starts_with(code::FILES))
        .eq(old.lines())
    {
        return old.into();
    }
    let ((mut front, body), (old_front, old_body)) =
        (FrontMatter::parse(new), FrontMatter::parse(old));
    for key in old_front.keys() {
        if !front.has(key) {
            front.copy(key, &old_front);
        }
    }
    let old = code::Sections::of(old_body);
    let mut edits = Vec::new();
    for (path, code) in old
        .files
        .iter()
        .filter(|(path, code)| old.is_edited(path, code))
    {
        let lines = code
            .iter()
            .filter(|line| body.lines().all(|new| new != **line));
        let lines = Vec::from_iter(lines.copied()).join("\n");
        edits.extend(
            (!lines.is_empty())
                .then(|| format!("\n{}:\n\n{}", escape(path), fenced(&lines, "text"))),
        );
    }
    let mut remarks = old.other_lines.clone();
    remarks.extend(edits.iter().map(String::as_str));
    remarks.retain(|line| !line.starts_with(NOTICE));
    remarks.dedup_by(|line, before| line.is_empty() && before.is_empty());
    match remarks.join("\n").trim_matches('\n') {
        "" => front.render("\n") + body,
        remarks => format!("{}{body}\n{remarks}\n", front.render("\n")),
    }
}
