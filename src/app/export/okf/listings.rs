//! A bundle's `index.md` in every folder, and its logs. Those that a bundle came with keep their text.

use std::collections::BTreeMap;

use catena_formats::okf;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::list_item;
use catena_notes::markdown::properties::{Properties, Value};
use catena_notes::paths::{join, parent};
use catena_notes::vault::file_name;
use catena_notes::wording;
use catena_page::names::capitalised;

use super::Writer;
use super::yaml::{self, Entries};
use crate::export::portable::encoded;

const VERSION: &str = "0.3";

pub struct Entry {
    pub place: String,
    pub title: String,
    pub kind: String,
    pub description: String,
}

#[derive(Default)]
pub struct Listings {
    /// By place, without front matter.
    texts: BTreeMap<String, String>,
    /// The root index as it was, for its front matter.
    root: String,
    /// Version 0.3 allows front matter in no other index and in no log, so theirs moves to the root's.
    moved: Entries,
}

impl Listings {
    pub fn read(writer: &mut Writer) -> Self {
        let mut listings = Self::default();
        let (contents, log) = (writer.contents, &writer.wiki.schema.layout.log);
        for from in contents
            .files
            .iter()
            .filter(|path| *path == log || okf::is_reserved(writer.vault, path))
            .collect::<Vec<_>>()
        {
            let is_log = from == log || file_name(from) == "log.md";
            let place = if file_name(from) == "log.md" || !is_log {
                writer.inner(from)
            } else {
                "log.md"
            };
            let text = without_our_index(&writer.text(from));
            let entries = Properties::parse(&text).entries;
            if place == "index.md" {
                listings.root.clone_from(&text);
            } else if !entries.is_empty() {
                listings.moved.push((place.into(), Value::Map(entries)));
            }
            let body = writer.body(from, place, &text);
            let all = listings.texts.entry(place.into()).or_default();
            *all = if is_log {
                dated(&format!("{all}{body}"))
            } else {
                body
            };
        }
        listings
    }

    /// By place.
    pub fn files(&mut self, entries: &[Entry]) -> BTreeMap<String, String> {
        // By folder, then heading, then destination.
        let mut lines: BTreeMap<(&str, String, String), String> = BTreeMap::new();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for Entry {
            place,
            title,
            kind,
            description,
        } in entries
        {
            lines.insert(
                (parent(place), capitalised(kind), encoded(file_name(place))),
                line(title, file_name(place), description),
            );
            let folders = std::iter::successors(Some(parent(place)), |folder| Some(parent(folder)));
            folders
                .take_while(|folder| !folder.is_empty())
                .for_each(|folder| *counts.entry(folder).or_default() += 1);
        }
        for (folder, count) in counts {
            let (name, index) = (file_name(folder), join(file_name(folder), "index.md"));
            let line = line(name, &index, &wording::count(count, "concept"));
            lines.insert(
                (parent(folder), "Subdirectories".into(), encoded(name) + "/"),
                line,
            );
        }
        let (came_with, mut last) = (self.texts.clone(), None);
        for ((folder, heading, destination), line) in &lines {
            let index = join(folder, "index.md");
            let is_listed = |text: &String| {
                ["(", "/", "(<"]
                    .iter()
                    .any(|before| text.contains(&format!("{before}{destination}")))
            };
            if came_with.get(&index).is_some_and(is_listed) {
                continue;
            }
            let text = self.texts.entry(index).or_default();
            if last.replace((folder, heading)) != Some((folder, heading)) {
                *text = format!("{text}\n# {}\n\n", escape(heading))
                    .trim_start()
                    .into();
            }
            text.push_str(line);
        }

        let mut front = Properties::parse(&self.root).entries;
        yaml::set(&mut front, "okf_version", yaml::text(VERSION));
        if !self.moved.is_empty() {
            yaml::set(
                &mut front,
                "x-catena-front-matter",
                Value::Map(std::mem::take(&mut self.moved)),
            );
        }
        let root = self.texts.entry("index.md".into()).or_default();
        *root = format!("{}\n{root}", yaml::front_matter(&self.root, &front));
        std::mem::take(&mut self.texts)
    }
}

fn line(title: &str, path: &str, description: &str) -> String {
    let dash = if description.is_empty() { "" } else { " - " };
    format!(
        "* [{}]({}){dash}{}\n",
        escape(title),
        encoded(path),
        escape(description)
    )
}

/// The pages that our part of an index lists are listed again in their own folders.
fn without_our_index(text: &str) -> String {
    let (before, rest) = text
        .split_once("<!-- catena-index -->")
        .unwrap_or((text, ""));
    format!(
        "{before}{}",
        rest.split_once("<!-- /catena-index -->")
            .map_or("", |(_, after)| after)
    )
}

/// A log under bare dates, newest first. Each of our `## [date] verb | title` entries becomes one bullet.
fn dated(log: &str) -> String {
    let mut opening = String::new();
    let mut days: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let (mut day, mut is_ours): (Option<String>, bool) = (None, false);
    for line in log.lines() {
        let heading = line
            .strip_prefix("## ")
            .map(|heading| heading.trim().trim_start_matches('['));
        let date = heading
            .and_then(|heading| heading.get(..10))
            .filter(|date| catena_notes::dates::iso(date).as_deref() == Some(date));
        if let (Some(heading), Some(date)) = (heading, date) {
            let rest = heading[10..].trim_start_matches([']', ' ', ':', '-', '—']);
            let entries = days.entry(date.into()).or_default();
            entries.insert(
                0,
                match rest.split_once(" | ") {
                    Some((verb, title)) => format!("* **{}**: {title}", capitalised(verb)),
                    None if rest.is_empty() => String::new(),
                    None => format!("* {rest}"),
                },
            );
            (day, is_ours) = (Some(date.into()), !rest.is_empty());
            continue;
        }
        let open = day
            .as_ref()
            .and_then(|day| days.get_mut(day)?.first_mut())
            .unwrap_or(&mut opening);
        let detail = list_item(line)
            .unwrap_or(line)
            .trim()
            .trim_start_matches(['#', ' ']);
        match heading {
            _ if is_ours && detail.is_empty() => {}
            _ if is_ours => *open = format!("{}. {detail}", open.trim_end_matches('.')),
            Some(_) => open.extend(["\n#", line]),
            None => open.extend(["\n", line]),
        }
    }
    let opening = Some(opening.trim())
        .filter(|opening| !opening.is_empty())
        .unwrap_or("# Log");
    let mut text = format!("{opening}\n");
    for (day, entries) in days.iter().rev() {
        text += &format!("\n## {day}\n\n");
        text.extend(entries.iter().flat_map(|entry| [entry.trim(), "\n"]));
    }
    text
}
