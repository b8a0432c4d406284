//! Keeps links leading where they led. It notes where they lead, lets files move, and rewrites those that went astray.

use std::collections::BTreeSet;

use catena_notes::generated::GENERATED;
use catena_notes::markdown::{self, Link, Parsed};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::{self, file_name};
use catena_page::citation::link_to;
use catena_page::ranges::{Edit, destination, edited};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, index};

use super::cards::aimed_cards;
use super::labels::defined_links;

/// Marks a note that only leads to a page that had its name.
const REDIRECT: &str = "redirect -->";

/// Where a link should lead: a file, and a place in it.
pub type Aim = (String, Option<String>);

/// Notes with the file that each of their links resolved to.
pub struct Snapshot(Vec<(String, Vec<(String, String)>)>);

impl Snapshot {
    /// Of the notes that link to a file with one of these names.
    pub fn take(wiki: &Wiki, paths: &[&str]) -> Self {
        let vault = wiki.vault();
        let notes: BTreeSet<&str> = paths
            .iter()
            .flat_map(|path| vault.linking_to_name(file_name(path)))
            // Those that move have their own links aimed afresh.
            .filter(|note| !paths.contains(note))
            .collect();
        let resolved = |note: &str| {
            let links = vault.links(note).into_iter();
            links
                .filter_map(|link| Some((link.into(), vault.resolve(link, note)?.into())))
                .collect()
        };
        Self(
            notes
                .into_iter()
                .map(|note| (note.into(), resolved(note)))
                .collect(),
        )
    }

    /// Leaves a note at `old` that leads to `new`, if a link that cannot be rewritten would otherwise lead nowhere.
    pub fn leave_redirect(&self, editor: &mut Editor, old: &str, new: &str) {
        let is_stranded = |(note, links): &(String, Vec<(String, String)>)| {
            let is_lost = |(target, file): &(String, String)| {
                file == old && editor.vault().resolve(target, note) != Some(new)
            };
            is_locked(editor, note) && links.iter().any(is_lost)
        };
        if self.0.iter().any(is_stranded) && old.to_lowercase() != new.to_lowercase() {
            let link = link_to(new, vault::title(new));
            editor.put(old, Some(format!("→ {link}\n\n{GENERATED}{REDIRECT}\n")));
        }
    }

    /// `moved` says where a file, or a place in it, is now. Returns what could not be mended.
    pub fn restore(self, editor: &mut Editor, moved: &dyn Fn(Aim) -> Aim) -> Vec<Message> {
        let mut warnings: Vec<Message> = Vec::new();
        for (note, before) in self.0 {
            let Some(text) = editor
                .text(&note)
                .filter(|_| note != editor.schema.layout.log)
            else {
                continue;
            };
            let aim = |link: &Link| {
                let (_, file) = before
                    .iter()
                    .find(|(target, _)| *target == link.target && !target.is_empty())?;
                Some(moved((file.clone(), link.subpath.clone())))
            };
            let (new, is_whole) = if note.ends_with(".canvas") {
                aimed_cards(editor, &text, &note, &aim)
            } else {
                aimed(editor, &text, &note, &aim)
            };
            let is_locked = is_locked(editor, &note);
            let is_redirected = before
                .iter()
                .all(|(target, file)| editor.vault().resolve(target, &note) == Some(file))
                && before.iter().any(|(_, file)| is_redirect(editor, file));
            if !is_whole || (is_locked && new != text && !is_redirected) {
                warnings.push(if editor.is_source(&note) {
message!(link_in_source_dead, "{note} is a source, which is never edited. A link in it no longer leads where it did.", note)
} else {
message!(link_in_note_dead, "{note} could not be updated. A link in it no longer leads where it did.", note)
});
            }
            if !is_locked && new != text {
                editor.put_note(&note, Some(new));
            }
        }
        warnings
    }
}

/// Whether the note at `path` is one that [`Snapshot::leave_redirect`] left, as it left it.
pub fn is_redirect(wiki: &Wiki, path: &str) -> bool {
    let text = wiki.text(path).unwrap_or_default();
    let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    matches!(lines[..], [link, mark] if link.ends_with("]]") && mark.strip_prefix(GENERATED) == Some(REDIRECT))
}

fn is_locked(wiki: &Wiki, note: &str) -> bool {
    wiki.is_source(note) || wiki.page(note).is_some_and(|page| page.read_only.is_some())
}

/// A note's text with each link rewritten that does not lead to its aim from `path`, and whether all could be.
pub fn aimed(
    wiki: &Wiki,
    text: &str,
    path: &str,
    aim: &dyn Fn(&Link) -> Option<Aim>,
) -> (String, bool) {
    let vault = wiki.vault();
    let generated = index::generated_part(text);
    let parsed = if vault::is_markdown(path) || path.ends_with(".canvas") {
        markdown::parse(text)
    } else {
        Parsed::default()
    };
    let (mut edits, mut is_whole) = (Vec::<Edit>::new(), true);
    let astray = |link: &Link| {
        aim(link).filter(|(file, subpath)| {
            vault.resolve(&link.target, path) != Some(file) || *subpath != link.subpath
        })
    };
    for link in parsed
        .links
        .iter()
        .filter(|link| !generated.contains(&link.range.start))
    {
        if let Some((file, subpath)) = astray(link) {
            let edit = Edit::retarget(text, path, link, &file, subpath.as_deref());
            let edit = edit.filter(|edit| {
                edits.iter().all(|other| {
                    other.range.end <= edit.range.start || edit.range.end <= other.range.start
                })
            });
            is_whole &= edit.is_some();
            edits.extend(edit);
        }
    }
    for link in defined_links(text) {
        if let Some((file, subpath)) = astray(&link) {
            let new = destination(path, &link, &file, subpath.as_deref());
            edits.push(Edit::new(link.range, new));
        }
    }
    (edited(text, edits), is_whole)
}

/// Where each link of a page leads now, for when its text stands in another file.
pub fn aims_of(wiki: &Wiki, path: &str) -> impl Fn(&Link) -> Option<Aim> + use<> {
    let vault = wiki.vault();
    let defined = defined_links(&vault.text(path).unwrap_or_default());
    let links = vault.links(path).into_iter().chain([""]);
    let known: Vec<(String, String)> = links
        .chain(defined.iter().map(|link| link.target.as_str()))
        .filter_map(|link| Some((link.into(), vault.resolve(link, path)?.into())))
        .collect();
    move |link| {
        known
            .iter()
            .find(|(target, _)| *target == link.target)
            .map(|(_, file)| (file.clone(), link.subpath.clone()))
    }
}
