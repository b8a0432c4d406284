//! The index as a model reads it: a line for each page and source that the question may read.

use std::collections::BTreeSet;

use catena_notes::markdown::escape::one_line;
use catena_notes::vault;
use catena_notes::wording::truncate;

use super::reader::{Reader, without_own_numbers};
use super::room::Room;
use super::scope::Scope;

const LAST_LINE: &str = "(10000 more; read_index goes on at offset=10000)";
/// Where there is no room to describe every page, this many of the best are described.
const DESCRIBED: usize = 5;

/// The lines from `offset` on, as far as they fit.
pub fn index(reader: &mut Reader, offset: usize, room: Room) -> String {
    let paths = paths(reader.scope, &[]);
    if offset >= paths.len() {
        return "The index ends before that.".into();
    }
    let mut lines = lines(reader, &paths[offset..], usize::MAX, room);
    let end = offset + lines.len();
    if end < paths.len() && !lines.is_empty() {
        lines.push(format!(
            "({} more; read_index goes on at offset={end})",
            paths.len() - end
        ));
    }
    lines.join("\n")
}

/// The index with the `best` pages first. If that is too long, the others are only named, so that more of them fit.
pub fn relevant_index(reader: &mut Reader, best: &[String], room: Room) -> String {
    let (paths, count) = (paths(reader.scope, best), reader.evidence.all().len());
    let mut shown = lines(reader, &paths, usize::MAX, room);
    if shown.len() < paths.len() {
        reader.evidence.truncate(count);
        shown = lines(reader, &paths, DESCRIBED, room);
    }
    if shown.len() < paths.len() && !shown.is_empty() {
        shown.push(format!(
            "({} more; read_index lists all)",
            paths.len() - shown.len()
        ));
    }
    shown.join("\n")
}

/// The pages, with `first` at the top, and then the sources.
fn paths<'a>(scope: &'a Scope, first: &'a [String]) -> Vec<&'a String> {
    let (pages, mut listed) = (&scope.wiki.catalog.pages, BTreeSet::new());
    let is_new_page = |path: &&'a String| {
        pages.contains_key(*path) && scope.has_page(path) && listed.insert(*path)
    };
    let sources = scope.known.iter().filter(|path| scope.has_source(path));
    first
        .iter()
        .chain(pages.keys())
        .filter(is_new_page)
        .chain(sources)
        .collect()
}

fn lines(reader: &mut Reader, paths: &[&String], described: usize, mut room: Room) -> Vec<String> {
    let (scope, mut lines) = (reader.scope, Vec::new());
    room.spend(LAST_LINE);
    for path in paths {
        let count = reader.evidence.all().len();
        let line = match scope.wiki.catalog.pages.get(*path) {
            Some(page) => {
                let about = if lines.len() < described {
                    &page.description
                } else {
                    ""
                };
                let line = format!(
                    "- [[{}]]: {}",
                    vault::title(path),
                    truncate(&one_line(about), 110)
                );
                without_own_numbers(line.trim_end_matches([':', ' ']))
            }
            None => reader.numbered_line(&source_line(scope, path)),
        };
        if !room.take(&line) {
            reader.evidence.truncate(count);
            break;
        }
        lines.push(line);
    }
    lines
}

fn source_line(scope: &Scope, path: &str) -> String {
    let Some(record) = scope.wiki.catalog.record_of(path) else {
        return format!("Source {path}");
    };
    let title = Some(&record.title).filter(|title| *title != vault::title(path));
    let about = [
        title,
        record.meta.author.as_ref(),
        record.meta.published.as_ref(),
    ];
    about
        .into_iter()
        .flatten()
        .fold(format!("Source {path}"), |line, part| {
            line + ", " + &truncate(part, 80)
        })
}
