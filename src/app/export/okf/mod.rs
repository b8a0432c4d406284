//! Open Knowledge Format 0.3: a bundle of concepts with real Markdown links, provenance and citations. A bundle that
//! came into the vault goes out again with its own keys, indexes and log.

mod concept;
mod listings;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::Result;
use catena_notes::markdown;
use catena_notes::markdown::Link;
use catena_notes::message;
use catena_notes::message::{Message, counted};
use catena_notes::paths::{join, parent};
use catena_notes::vault::{self, Vault};
use catena_page::ranges::{Edit, edited};
use catena_store::host::Host;
use catena_store::wiki::Wiki;

use super::portable::{self, Fate, encoded};
use super::{Contents, Export, ExportCopy, Output, other_markdown, text_of};

const REFERENCES: &str = "references";

struct Writer<'a> {
    wiki: &'a Wiki<'a>,
    vault: &'a Vault,
    contents: &'a Contents,
    /// Where each file of the vault is in the bundle.
    places: BTreeMap<String, String>,
    /// The same places in lower case, since many disks ignore it.
    taken: BTreeSet<String>,
    /// The files that have a place and are not written yet.
    waiting: Vec<String>,
    /// Linked files that stay in the vault.
    withheld: BTreeSet<String>,
    notes: Vec<Message>,
}

pub(super) async fn export(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    contents: &Contents,
    out: &mut Output<'_>,
) -> Result<Export> {
    let mut export = notes(wiki, contents, out)?;
    // Markdown that the vault does not hold as a note loses its comments too.
    for copy in std::mem::take(&mut export.copies) {
        let Some(text) = other_markdown(host, &copy.from).await? else {
            export.copies.push(copy);
            continue;
        };
        let comments = portable::comments(&text, &markdown::parse(&text)).into_iter();
        let edits = comments.map(|comment| Edit::new(comment, String::new()));
        out.file(&copy.path, &edited(&text, edits.collect()))?;
    }
    Ok(export)
}

/// Writes the notes, and lists the other files as copies.
fn notes(wiki: &Wiki, contents: &Contents, out: &mut Output) -> Result<Export> {
    let vault = &*wiki.vault();
    let (places, taken, withheld) = Default::default();
    let mut writer = Writer {
        wiki,
        vault,
        contents,
        places,
        taken,
        withheld,
        waiting: Vec::new(),
        notes: Vec::new(),
    };
    let is_asset = |path: &&String| {
        !vault::is_markdown(path) && catena_formats::okf::root_of(vault, path).is_some()
    };
    for path in contents
        .pages
        .iter()
        .chain(contents.files.iter().filter(is_asset))
    {
        writer.place(path, writer.inner(path));
    }

    let (mut export, mut entries) = (Export::default(), Vec::new());
    let mut listings = listings::Listings::read(&mut writer);
    while let Some(from) = writer.waiting.pop() {
        let path = writer.places[&from].clone();
        if vault::is_markdown(&from) && vault.version(&from).is_some() {
            let (text, entry) = writer.concept(&from, &path);
            out.file(&path, &text)?;
            entries.push(entry);
        } else {
            export.copies.push(ExportCopy { path, from });
        }
    }
    export.pages = entries.len();
    for (path, text) in listings.files(&entries) {
        out.file(&path, &text)?;
    }
    export.notes = writer.notes;
    if !writer.withheld.is_empty() {
        let files = counted(writer.withheld.len(), "linked file");
        export.notes.push(message!(
            export_files_stayed,
            "{files} stayed in the vault. Sources and attachments come along only when asked for.",
            files
        ));
    }
    Ok(export)
}

impl Writer<'_> {
    fn inner<'p>(&self, path: &'p str) -> &'p str {
        path[self.contents.scope.root.len()..].trim_start_matches('/')
    }

    /// Gives a file a place at `wanted`, or beside it where that name is reserved or differs from another only in case.
    fn place(&mut self, path: &str, wanted: &str) -> String {
        let (stem, end) = match vault::file_name(wanted).rsplit_once('.') {
            // A note that cannot be read is not UTF-8, which no `.md` file of a bundle may be.
            Some((stem, _)) if vault::is_markdown(path) && self.vault.version(path).is_none() => {
                (stem, ".md.txt".into())
            }
            Some((stem, _)) if vault::is_markdown(path) => (stem, ".md".into()),
            Some((stem, end)) => (stem, format!(".{end}")),
            None => (vault::file_name(wanted), String::new()),
        };
        let suffixes = [String::new(), " (page)".into()]
            .into_iter()
            .chain((2..).map(|number| format!(" ({number})")));
        let mut places =
            suffixes.map(|suffix| join(parent(wanted), &format!("{stem}{suffix}{end}")));
        let is_free = |place: &String| {
            !catena_formats::okf::has_reserved_name(&place.to_lowercase())
                && self.taken.insert(place.to_lowercase())
        };
        let place = places.find(is_free).unwrap_or_default();
        self.places.insert(path.into(), place.clone());
        self.waiting.push(path.into());
        place
    }

    /// Where a file that `from` refers to is in the bundle. It is taken along if it may be.
    fn place_of(&mut self, path: &str, from: &str, is_cited: bool) -> Option<String> {
        let layout = &self.wiki.schema.layout;
        if let Some(place) = self.places.get(path) {
            return Some(place.clone());
        } else if self.contents.has_file(path) {
            return match path {
                _ if !vault::is_markdown(path) => Some(self.place(path, self.inner(path))),
                _ if catena_formats::okf::is_reserved(self.vault, path) => {
                    Some(self.inner(path).into())
                }
                _ if path == layout.index => Some("index.md".into()),
                _ => (path == layout.log).then(|| "log.md".into()),
            };
        }
        // What a source links to in turn was not asked for.
        if self.contents.has_file(from) && self.contents.takes(self.wiki, path, is_cited) {
            let name = path
                .strip_prefix(&format!("{}/", layout.raw))
                .unwrap_or(path);
            return Some(self.place(path, &join(REFERENCES, name)));
        }
        self.withheld
            .extend(self.contents.has_file(from).then(|| path.into()));
        None
    }

    /// The body of the note `from`, which will be at `place`.
    fn body(&mut self, from: &str, place: &str, text: &str) -> String {
        portable::body(self.vault, from, text, &mut |link, target| {
            self.fate(from, place, link, target)
        })
    }

    fn fate(&mut self, from: &str, place: &str, link: &Link, target: Option<&str>) -> Fate {
        // A broken link is legal, and may name a concept that is still to be written.
        let Some(target) = target else {
            return Fate::Stays;
        };
        let Some(to) = self.place_of(target, from, link.citation) else {
            let page = self
                .contents
                .source_page(self.wiki, target)
                .filter(|page| *page != from);
            return page.map_or(Fate::Words, |page| {
                Fate::Leads(relative(place, &self.places[page]))
            });
        };
        let is_right = link.target.is_empty()
            || catena_formats::okf::follow(parent(place), &link.target).as_ref() == Some(&to);
        match portable::fragment(link, target) {
            _ if link.markdown && is_right => Fate::Stays,
            Some(fragment) => Fate::Leads(format!("{}#{fragment}", relative(place, &to))),
            None => Fate::Leads(relative(place, &to)),
        }
    }

    fn text(&self, path: &str) -> String {
        text_of(self.vault, path)
    }
}

/// The destination of a link from one file of the bundle to another.
fn relative(from: &str, to: &str) -> String {
    let folders: Vec<&str> = parent(from)
        .split('/')
        .filter(|name| !name.is_empty())
        .collect();
    let shared = folders
        .iter()
        .zip(parent(to).split('/'))
        .take_while(|(one, other)| **one == *other)
        .count();
    "../".repeat(folders.len() - shared) + &encoded(to.splitn(shared + 1, '/').last().unwrap_or(to))
}
