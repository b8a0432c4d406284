//! Keeps links leading where they led. It notes where they lead, lets files move, and rewrites those that went astray.

use std::collections::BTreeSet;

use catena_notes::markdown::{self, Link, Parsed};
use catena_notes::message::Message;
use catena_notes::vault::{self, file_name};
use catena_page::ranges::{Edit, edited};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, index};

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
                aimed_cards(editor, &text, &note, &before, moved)
            } else {
                aimed(editor, &text, &note, &aim)
            };
            let is_locked = editor.is_source(&note)
                || editor
                    .page(&note)
                    .is_some_and(|page| page.read_only.is_some());
            if !is_whole || (is_locked && new != text) {
                let why = if editor.is_source(&note) {
                    "is a source, which is never edited"
                } else {
                    "could not be updated"
                };
                warnings.push(
                    format!("{note} {why}. A link in it no longer leads where it did.").into(),
                );
            }
            if !is_locked && new != text {
                editor.put_note(&note, Some(new));
            }
        }
        warnings
    }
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
    let parsed = if vault::is_markdown(path) {
        markdown::parse(text)
    } else {
        Parsed::default()
    };
    let (mut edits, mut is_whole) = (Vec::<Edit>::new(), true);
    for link in parsed
        .links
        .iter()
        .filter(|link| !generated.contains(&link.range.start))
    {
        let Some((file, subpath)) = aim(link) else {
            continue;
        };
        if vault.resolve(&link.target, path) != Some(&file) || subpath != link.subpath {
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
    (edited(text, edits), is_whole)
}

/// Like `aimed`, for a canvas. A card names its file by its whole path; a link in a card's text is not mended.
fn aimed_cards(
    wiki: &Wiki,
    canvas: &str,
    path: &str,
    before: &[(String, String)],
    moved: &dyn Fn(Aim) -> Aim,
) -> (String, bool) {
    let quoted = |path: &str| serde_json::Value::from(path).to_string();
    let (mut text, mut is_whole) = (canvas.to_owned(), true);
    for (target, file) in before {
        let (file, _) = moved((file.clone(), None));
        if wiki.vault().resolve(target, path) == Some(&file) {
            continue;
        }
        let (old, mut parts) = (quoted(target), Vec::new());
        for part in text.split_inclusive(&old) {
            let card = part
                .strip_suffix(&old)
                .filter(|head| head.trim_end_matches([' ', ':']).ends_with("\"file\""));
            parts.push(card.map_or_else(|| part.into(), |head| format!("{head}{}", quoted(&file))));
        }
        let new = parts.concat();
        is_whole &= new != text;
        text = new;
    }
    (text, is_whole)
}

/// Where each link of a page leads now, for when its text stands in another file.
pub fn aims_of(wiki: &Wiki, path: &str) -> impl Fn(&Link) -> Option<Aim> + use<> {
    let vault = wiki.vault();
    let links = vault.links(path).into_iter().chain([""]);
    let known: Vec<(String, String)> = links
        .filter_map(|link| Some((link.into(), vault.resolve(link, path)?.into())))
        .collect();
    move |link| {
        known
            .iter()
            .find(|(target, _)| *target == link.target)
            .map(|(_, file)| (file.clone(), link.subpath.clone()))
    }
}
