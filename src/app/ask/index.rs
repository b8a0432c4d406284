//! The index as a model reads it: a line for each page and source that the question may read.

use std::collections::BTreeSet;

use catena_notes::markdown::escape::one_line;
use catena_notes::vault;
use catena_notes::wording::truncate;
use catena_store::model::tokens;

use super::reader::{Reader, without_own_numbers};
use super::room::{Room, size};
use super::scope::Scope;

const LAST_LINE: &str = "(10000 more; read_index goes on at offset=10000)";
/// The characters of a description, and the fewer that are tried in turn where the index would not fit.
const DESCRIPTION: usize = 110;
const SHORTER: [usize; 3] = [70, 45, 0];
/// This many of the best pages keep their whole description.
const DESCRIBED: usize = 5;
const TOKENS_PER_PASSAGE: usize = 40;

/// The lines from `offset` on, as far as they fit.
pub fn index(reader: &mut Reader, offset: usize, room: Room) -> String {
    let paths = paths(reader.scope, &[]);
    if offset >= paths.len() {
        return "The index ends before that.".into();
    }
    let mut lines = lines(reader, &paths[offset..], DESCRIPTION, room);
    let end = offset + lines.len();
    if end < paths.len() && !lines.is_empty() {
        lines.push(format!(
            "({} more; read_index goes on at offset={end})",
            paths.len() - end
        ));
    }
    lines.join("\n")
}

/// The index with the `best` pages first. If that is too long, less is said of the others, so that more of them fit.
pub fn relevant_index(reader: &mut Reader, best: &[String], room: Room) -> String {
    let (paths, count) = (paths(reader.scope, best), reader.evidence.all().len());
    let mut shown = lines(reader, &paths, DESCRIPTION, room);
    for characters in SHORTER {
        if shown.len() < paths.len() {
            reader.evidence.truncate(count);
            shown = lines(reader, &paths, characters, room);
        }
    }
    if shown.len() == paths.len() {
        shown.push("(That is the whole index.)".into());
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

fn lines(reader: &mut Reader, paths: &[&String], characters: usize, mut room: Room) -> Vec<String> {
    let (scope, mut lines) = (reader.scope, Vec::new());
    room.spend(LAST_LINE);
    for path in paths {
        let count = reader.evidence.all().len();
        let line = match scope.wiki.catalog.pages.get(*path) {
            Some(page) => {
                let about = match if lines.len() < DESCRIBED {
                    DESCRIPTION
                } else {
                    characters
                } {
                    0 => String::new(),
                    most => truncate(&one_line(&page.description), most),
                };
                let line = format!("- [[{}]]: {about}", vault::title(path));
                without_own_numbers(line.trim_end_matches([':', ' ']))
            }
            None => reader.numbered_line(&source_line(scope, path)) + &source_size(scope, path),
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

/// How long a source is, where that is known without reading its file.
fn source_size(scope: &Scope, path: &str) -> String {
    let by_passages = || {
        let record = scope.wiki.catalog.record_of(path)?;
        Some(record.read.len() * TOKENS_PER_PASSAGE)
    };
    let of_text = scope.wiki.text(path).map(|text| tokens::estimate(&text));
    match of_text.or_else(by_passages) {
        Some(tokens) => format!(" ({})", size(tokens)),
        None => String::new(),
    }
}
