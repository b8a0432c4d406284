//! Brings the records in line with the files where that needs no model: sources that moved, and those that are read
//! differently now. A compile commits this first; the status, lint and an estimate only assume it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::escape;
use catena_notes::paths::is_inside;
use catena_page::record::Record;
use catena_page::source_file::{FileVersion, Standing};
use catena_page::{Citation, Taken};
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::rereading::{Rereading, is_current};

use super::relinking::{self, citing_pages};
use super::state::{classify, classify_unread, has_most_of, has_same_words};
use super::status::SourceState;
use super::{Item, moves};

/// The records that differ from their files in ways that cost nothing.
#[derive(Default)]
pub struct Following {
    /// By the source's page.
    pub changes: BTreeMap<String, Followed>,
}

pub struct Followed {
    pub old: Rc<Record>,
    pub new: Rc<Record>,
    /// By the passage that a page quotes, its citation as it is now.
    citations: BTreeMap<PassageId, Citation>,
    /// By earlier passage, those that hold its words now.
    successors: BTreeMap<PassageId, Vec<PassageId>>,
    /// It has no edit that a compile has yet to look at.
    is_unedited: bool,
}

/// A file, as it stands once its record has followed it.
pub struct Classified<'a> {
    /// The wiki, with every record that follows a file in place.
    pub wiki: &'a Wiki<'a>,
    pub path: &'a str,
    pub source: &'a Result<Rc<Source>>,
    pub state: SourceState,
    pub record: Option<Rc<Record>>,
    pub followed: Option<&'a Followed>,
    /// The path by which the pages still know it; `None` if they mean a source that has left this path.
    pub cited_as: Option<&'a str>,
}

impl Followed {
    /// The path that the source had, if that is another.
    pub fn old_path(&self) -> Option<&str> {
        let stored = self
            .old
            .file
            .stored_path
            .as_ref()
            .unwrap_or(&self.old.source);
        (*stored != self.new.source).then_some(stored)
    }
}

impl Classified<'_> {
    /// Whether a quote on a page is still this file's words.
    pub fn holds(&self, citation: &Citation) -> bool {
        let now = self
            .followed
            .and_then(|followed| followed.citations.get(&citation.id));
        let holds = |source: &Rc<Source>| self.wiki.holds_quote(source, now.unwrap_or(citation));
        self.state != SourceState::Retracted && self.source.as_ref().is_ok_and(holds)
    }
}

impl Following {
    /// Looks at these files and for the sources that are missing, and shows `visit` each file once, those that
    /// sources moved to included. A file that matches its record is read only once.
    pub async fn find(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        sources: &Sources<'_>,
        items: &[Item],
        visit: &mut dyn FnMut(Classified),
    ) -> Result<Self> {
        let mut suspects: Vec<Rc<Record>> = wiki
            .catalog
            .missing(&wiki.vault())
            .into_iter()
            .cloned()
            .collect();
        let mut doubtful: BTreeSet<String> = BTreeSet::new();
        let has_missing = !suspects.is_empty();
        for (number, Item { path, .. }) in items.iter().enumerate() {
            if number % 8 == 0 {
                host.checkpoint().await?;
            }
            let (source, record) = (sources.get(path).await, wiki.catalog.record_of(path));
            let twins: Vec<&Rc<Record>> = source
                .iter()
                .flat_map(|source| wiki.catalog.records_with_words(&source.hash))
                .collect();
            let is_settled = match (record, &source) {
                (_, Ok(source)) => is_settled(wiki, source, has_missing),
                (record, Err(_)) => record.is_none(),
            };
            if is_settled {
                visit(Self::default().classified(wiki, path, &source));
            } else {
                suspects.extend(record.into_iter().chain(twins).cloned());
                doubtful.insert(path.clone());
            }
        }

        let named = items
            .iter()
            .filter(|item| item.is_named)
            .map(|item| item.path.clone())
            .collect();
        let moves = moves::find(wiki, host, sources, suspects, &named).await?;
        let asked: BTreeSet<&String> = items.iter().map(|item| &item.path).collect();
        doubtful.extend(moves.values().filter(|path| !asked.contains(path)).cloned());
        let following = Self::of(wiki, sources, &doubtful, &moves, &named).await;
        let assumed = following.assumed(wiki);
        for path in &doubtful {
            visit(following.classified(
                assumed.as_ref().unwrap_or(wiki),
                path,
                &sources.get(path).await,
            ));
        }
        Ok(following)
    }

    /// Keeps what decides which sources these paths mean. A path that has a record means that source, wherever its words
    /// went, unless the words of another source stand there now.
    pub(super) fn keep_for_retracting(&mut self, wiki: &Wiki, paths: &[String]) {
        let is_named =
            |followed: &Followed| followed.old.is_active() && paths.contains(&followed.new.source);
        let has_taken_a_path = |followed: &Followed| {
            let (from, to) = (&followed.old.source, &followed.new.source);
            is_named(followed) && from != to && wiki.catalog.has_record_of(to)
        };
        if self.changes.values().any(has_taken_a_path) {
            return;
        }
        self.changes.retain(|_, followed| {
            let (from, to) = (&followed.old.source, &followed.new.source);
            is_named(followed) && (from == to || !wiki.vault().contains(from))
        });
    }

    async fn of(
        wiki: &Wiki<'_>,
        sources: &Sources<'_>,
        paths: &BTreeSet<String>,
        moves: &BTreeMap<String, String>,
        named: &BTreeSet<String>,
    ) -> Self {
        let mut following = Self::default();
        let mut quotes = Quotes::default();
        let mut pairs: Vec<(&Rc<Record>, &String)> = moves
            .iter()
            .map(|(page, path)| (&wiki.catalog.records[page], path))
            .collect();
        let staying = paths
            .iter()
            .filter_map(|path| Some((wiki.catalog.record_of(path)?, path)));
        pairs.extend(staying.filter(|(record, _)| !moves.contains_key(&record.page)));
        for (old, path) in pairs {
            let Ok(source) = sources.get(path).await else {
                continue;
            };
            let has_moved = *path != old.source || was_renamed(old);
            let cited = quotes.of(wiki, old);
            let rereading = wiki.reread(old, &source, &cited);
            let is_same_file = rereading
                .as_ref()
                .is_some_and(|rereading| rereading.is_same_file);
            let is_displaced = !has_moved && moves.values().any(|taken| taken == path);
            let is_replaced = !old.is_active()
                && (is_displaced || (!is_same_file && is_other_text(old, &source)));
            let (mut new, found) = match rereading {
                _ if is_replaced => ((**old).clone(), BTreeMap::new()),
                Some(Rereading { record, found, .. }) => (record, found),
                None if has_moved => ((**old).clone(), BTreeMap::new()),
                None => continue,
            };
            if is_replaced {
                new.file.standing = Standing::Replaced;
            } else if has_moved {
                let is_confirmed = is_inside(path, &wiki.schema.layout.raw)
                    || (named.contains(path) && !has_same_words(old, &source));
                move_record(&mut new, &source, is_confirmed);
            }
            let mut followed = Followed {
                is_unedited: new.hash == source.hash,
                old: Rc::clone(old),
                new: Rc::new(new),
                citations: BTreeMap::new(),
                successors: BTreeMap::new(),
            };
            for citation in cited.into_iter().filter(|_| !is_replaced) {
                let requoted =
                    relinking::requoted(wiki, &source, citation, found.get(&citation.id));
                let relinked = relinking::relinked(wiki, old, &source, &requoted);
                followed.citations.insert(citation.id, relinked);
            }
            for (id, positions) in found {
                let successors = source.passages[positions].iter().map(|passage| passage.id);
                followed.successors.insert(id, successors.collect());
            }
            following.changes.insert(old.page.clone(), followed);
        }
        following
    }

    /// The paths of the files that records follow.
    pub fn destinations(&self) -> BTreeSet<&str> {
        self.changes
            .values()
            .map(|followed| followed.new.source.as_str())
            .collect()
    }

    /// The wiki as it will be once this is committed, as far as its records go. `None` if that is as it is.
    pub fn assumed<'a>(&self, wiki: &Wiki<'a>) -> Option<Wiki<'a>> {
        if self.changes.is_empty() {
            return None;
        }
        let mut records = self.changes.values().map(|followed| {
            // The pages still have the earlier reading's quotes.
            let mut record = (*followed.new).clone();
            let quoted = followed.citations.iter().filter(|(id, now)| **id != now.id);
            record.carried.extend(quoted.map(|(id, _)| *id));
            record
        });
        Some(wiki.assuming(&mut records))
    }

    fn classified<'a>(
        &'a self,
        wiki: &'a Wiki<'a>,
        path: &'a str,
        source: &'a Result<Rc<Source>>,
    ) -> Classified<'a> {
        let (mut state, record) = match source {
            Ok(source) => classify(wiki, source),
            Err(error) => classify_unread(wiki, path, error),
        };
        let followed = wiki
            .catalog
            .record_of(path)
            .and_then(|own| self.changes.get(&own.page));
        let is_pending = matches!(state, SourceState::Retracted | SourceState::Held);
        if followed.is_some_and(|followed| followed.old_path().is_some()) && !is_pending {
            state = SourceState::Renamed;
        }
        let has_left = |other: &Followed| other.old.source == path && other.new.source != path;
        let cited_as = match followed {
            Some(followed) => Some(followed.old.source.as_str()),
            None if self.changes.values().any(has_left) => None,
            None => Some(path),
        };
        Classified {
            wiki,
            path,
            source,
            state,
            record,
            followed,
            cited_as,
        }
    }

    /// Stages every change at once, since two sources may have swapped their paths.
    pub fn stage(&self, editor: &mut Editor) {
        let is_due = |followed: &&Followed| {
            let now = editor.catalog.records.get(&followed.old.page);
            now.is_some_and(|now| {
                now.hash == followed.old.hash && now.source == followed.old.source
            })
        };
        let changes: Vec<&Followed> = self.changes.values().filter(is_due).collect();
        let mut by_page: BTreeMap<String, Vec<&Followed>> = BTreeMap::new();
        for followed in &changes {
            for path in citing_pages(editor, Some(&followed.old), &followed.old.source) {
                by_page.entry(path).or_default().push(followed);
            }
        }
        // All are read before any record changes, which would change what their links mean.
        let mut pages = Vec::new();
        for (path, changes) in by_page {
            let Some(mut page) = editor.page(&path) else {
                continue;
            };
            page.update_citations(&mut |citation| {
                let followed = changes
                    .iter()
                    .find(|followed| followed.old.source == citation.source)?;
                let now = followed.citations.get(&citation.id)?;
                Some(relinking::in_place_of(
                    citation,
                    now,
                    followed.old_path().is_some(),
                    followed.is_unedited,
                ))
            });
            for followed in &changes {
                page.rename_passages(&|id| {
                    followed
                        .successors
                        .get(&id)
                        .cloned()
                        .unwrap_or_else(|| vec![id])
                });
                relinking::rename_origin(&mut page, &followed.old, &followed.new);
            }
            let renamed = |mut taken: Taken| {
                if let Some(followed) = changes
                    .iter()
                    .find(|followed| followed.old_path() == Some(&taken.source))
                {
                    taken.source.clone_from(&followed.new.source);
                }
                taken
            };
            page.taken = std::mem::take(&mut page.taken)
                .into_iter()
                .map(renamed)
                .collect();
            if let Some(followed) = changes.iter().find(|followed| followed.old.page == path) {
                let old = &editor.catalog.records[&path];
                followed.new.write(Some(old), &mut page, &editor.vault());
            }
            pages.push((path, page));
        }
        for (path, page) in pages {
            editor.put_page(&path, &page);
        }
        for followed in changes {
            let source = escape(&followed.new.source);
            match followed.old_path() {
                Some(old) => {
                    let lines = [
                        format!("Source: {source}"),
                        format!("Renamed from {}", escape(old)),
                    ];
                    editor.log("rename", &followed.new.title, &lines);
                }
                None => editor.log(
                    "reread",
                    &followed.new.title,
                    &[format!("Source: {source}")],
                ),
            }
        }
    }
}

/// Whether a file is as its record says, or has none and cannot be a source that has moved.
pub(super) fn is_settled(wiki: &Wiki, source: &Source, has_missing: bool) -> bool {
    match wiki.catalog.record_of(&source.path) {
        Some(record) => is_current(record, source) && !was_renamed(record),
        None => {
            !has_missing
                && wiki
                    .catalog
                    .records_with_words(&source.hash)
                    .next()
                    .is_none()
        }
    }
}

/// Whether Obsidian renamed the file, so that the pages link to it by a name that another note could capture.
fn was_renamed(record: &Record) -> bool {
    record
        .file
        .stored_path
        .as_ref()
        .is_some_and(|stored| *stored != record.source)
}

/// Whether the text at a retracted source's path is no longer the retracted one. Format 1 kept nothing to tell by.
fn is_other_text(record: &Record, source: &Source) -> bool {
    let retracted = source
        .passages
        .iter()
        .filter(|passage| record.read.contains(&passage.id))
        .count();
    !record.read.is_empty()
        && !has_same_words(record, source)
        && !has_most_of(record, source)
        && retracted * 2 <= source.passages.len()
}

fn move_record(record: &mut Record, source: &Source, is_confirmed: bool) {
    // A title that came from the file's name follows it.
    if source.meta.title.is_none() {
        record.title.clone_from(&source.title);
    }
    record.source.clone_from(&source.path);
    record.file.stored_path = Some(source.path.clone());
    record.file.standing = if is_confirmed {
        Standing::Confirmed
    } else {
        Standing::Moved
    };
    if record.hash == source.hash {
        record.file.version = FileVersion::Stamp(source.file.clone());
    } else if record.file.version.hash().is_none() {
        record.file.version = FileVersion::Unknown;
    }
}

/// What the wiki quotes of each source. A page is parsed once, however many of its sources are asked about.
#[derive(Default)]
struct Quotes {
    parsed: BTreeSet<String>,
    by_source: BTreeMap<String, BTreeMap<PassageId, Citation>>,
}

impl Quotes {
    fn of(&mut self, wiki: &Wiki, record: &Record) -> Vec<&Citation> {
        for path in citing_pages(wiki, Some(record), &record.source) {
            if !self.parsed.insert(path.clone()) {
                continue;
            }
            for footnote in wiki.page(&path).into_iter().flat_map(|page| page.footnotes) {
                let citation = footnote.citation;
                self.by_source
                    .entry(citation.source.clone())
                    .or_default()
                    .insert(citation.id, citation);
            }
        }
        self.by_source
            .get(&record.source)
            .into_iter()
            .flat_map(BTreeMap::values)
            .collect()
    }
}
