//! Finds passages for a query: in the sources, through the wiki's pages, or both. With both, the wiki adds to what the
//! sources give and never pushes out a better passage of theirs.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use catena_compile::documents;
use catena_compile::select::{known_sources, refusal};
use catena_formats::transcription::is_transcription;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::message::Message;
use catena_notes::paths::is_inside;
use catena_notes::search::{Hit, Query};
use catena_notes::{order, vault};
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::rank::{self, Found, Lead};
use super::report::Arm;
use super::shelf::Shelf;
use crate::search::hybrid;

/// The notes whose passages are compared, and the passages kept of one search.
const NOTES: usize = 10;
pub const LEADS: usize = 80;
/// Search finds a transcription's note and not its source, so this many such sources are read at each question.
const MAX_TRANSCRIBED: usize = 40;
const MAX_SHELVES: usize = 300;

pub struct Library<'a> {
    pub wiki: &'a Wiki<'a>,
    pub host: &'a dyn Host,
    pub sources: Sources<'a>,
    pub known: BTreeSet<String>,
    all_notes: bool,
    shelves: RefCell<HashMap<String, Rc<Shelf>>>,
    pub warnings: RefCell<BTreeSet<Message>>,
}

pub struct Finding {
    pub leads: Vec<Lead>,
    /// The pages that search found, best first.
    pub pages: Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(wiki: &'a Wiki<'a>, host: &'a dyn Host, all_notes: bool) -> Self {
        let (sources, known) = (Sources::new(wiki.session, host), known_sources(wiki));
        Self {
            wiki,
            host,
            sources,
            known,
            all_notes,
            shelves: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        let has_note =
            || self.all_notes && self.wiki.vault().paths().any(|path| self.may_read(path));
        self.known.is_empty() && self.wiki.catalog.pages.is_empty() && !has_note()
    }

    pub async fn find(&self, text: &str, arm: Arm) -> Result<Finding> {
        let pages = if arm == Arm::Raw {
            Vec::new()
        } else {
            self.pages(text).await?
        };
        let mut shelves = self.shelves_of(&pages).await;
        let mut leads = rank::rank(text, &shelves, LEADS);
        if arm != Arm::Wiki {
            let notes = self.notes(text).await?;
            let mut by_note = self.shelves_of(&notes).await;
            for path in self.transcribed(&leads, &notes) {
                by_note.push((
                    self.shelf(&path).await,
                    notes.first().map_or(f32::EPSILON, |hit| hit.score) * 0.75,
                ));
            }
            let in_sources = rank::rank(text, &by_note, LEADS);
            shelves.extend(by_note);
            leads = rank::weave(text, &shelves, &in_sources, &leads, LEADS);
        }
        Ok(Finding {
            leads,
            pages: pages.into_iter().map(|hit| hit.path).collect(),
        })
    }

    async fn pages(&self, text: &str) -> Result<Vec<Hit>> {
        let layout = &self.wiki.schema.layout;
        // An adopted wiki can have several folders, or share the vault's root with its sources.
        let is_apart = layout.others.is_empty() && !layout.wiki.is_empty();
        let (folder, limit) = if is_apart {
            (Some(&*layout.wiki), NOTES * 2)
        } else {
            (None, NOTES * 20)
        };
        let mut pages = self.search(text, folder, limit).await?;
        pages.retain(|hit| self.wiki.can_cite(&hit.path));
        pages.truncate(NOTES);
        Ok(pages)
    }

    async fn notes(&self, text: &str) -> Result<Vec<Hit>> {
        documents::index(self.wiki.session, self.host, &self.known).await?;
        let raw = &self.wiki.schema.layout.raw;
        let mut notes = self.search(text, Some(raw), NOTES * 2).await?;
        if self.all_notes || self.known.iter().any(|path| !is_inside(path, raw)) {
            let others = self.search(text, None, NOTES * 20).await?;
            notes.extend(others.into_iter().filter(|hit| !is_inside(&hit.path, raw)));
            order::sort_descending(&mut notes, |hit| hit.score.into());
        }
        notes.retain(|hit| self.may_read(&hit.path) && !self.is_retracted(&hit.path));
        notes.truncate(NOTES);
        Ok(notes)
    }

    /// All that a page cites, the closest to `text` first.
    pub async fn open(&self, path: &str, text: &str) -> Vec<Lead> {
        rank::rank(text, &[(self.shelf(path).await, 1.0)], LEADS)
    }

    /// Notes that match and that are not read, because nobody made them sources.
    pub fn elsewhere(&self, text: &str) -> Vec<String> {
        let hits = self.wiki.vault().search(&Query {
            follow_links: false,
            ..query(text, None, 50)
        });
        let is_other = |path: &String| !self.may_read(path) && refusal(self.wiki, path).is_none();
        hits.into_iter()
            .map(|hit| hit.path)
            .filter(is_other)
            .take(3)
            .collect()
    }

    fn may_read(&self, path: &str) -> bool {
        self.known.contains(path)
            || (self.all_notes && vault::is_text(path) && refusal(self.wiki, path).is_none())
    }

    /// The PDFs with scanned pages, and the pictures: first those that the wiki leads to.
    fn transcribed(&self, leads: &[Lead], found: &[Hit]) -> Vec<String> {
        let cited = leads.iter().take(NOTES).map(|lead| &lead.citation().source);
        let mut seen: BTreeSet<&String> = found.iter().map(|hit| &hit.path).collect();
        let vault = self.wiki.vault();
        let is_transcribed = |path: &str| {
            !vault::is_note(path) && vault.backlinks(path).into_iter().any(is_transcription)
        };
        let paths = cited.chain(&self.known).filter(|path| {
            self.known.contains(*path)
                && is_transcribed(path)
                && !self.is_retracted(path)
                && seen.insert(*path)
        });
        paths.take(MAX_TRANSCRIBED).cloned().collect()
    }

    async fn search(&self, text: &str, folder: Option<&str>, limit: usize) -> Result<Vec<Hit>> {
        let query = query(text, folder, limit);
        match hybrid::search(self.wiki.session, self.host, std::slice::from_ref(&query)).await {
            Ok(mut hits) => Ok(hits.pop().unwrap_or_default()),
            Err(error) if error.code == ErrorCode::Cancelled => Err(error),
            Err(error) => {
                self.warn(&format!("Searched by words only. {error}"));
                Ok(self.wiki.vault().search(&query))
            }
        }
    }

    fn warn(&self, warning: &str) {
        self.warnings.borrow_mut().insert(warning.into());
    }

    async fn shelves_of(&self, hits: &[Hit]) -> Vec<Found> {
        let mut shelves = Vec::new();
        for hit in hits {
            shelves.push((self.shelf(&hit.path).await, hit.score));
        }
        shelves
    }

    async fn shelf(&self, path: &str) -> Rc<Shelf> {
        if let Some(shelf) = self.shelves.borrow().get(path) {
            return Rc::clone(shelf);
        }
        let shelf = if self.wiki.holds(path) {
            self.page_shelf(path).await
        } else {
            self.source_shelf(path).await
        };
        let (shelf, mut shelves) = (Rc::new(shelf), self.shelves.borrow_mut());
        if shelves.len() == MAX_SHELVES {
            shelves.clear();
        }
        shelves.insert(path.into(), Rc::clone(&shelf));
        shelf
    }
}

fn query(text: &str, folder: Option<&str>, limit: usize) -> Query {
    // Without a question's quotes, dashes and colons nothing in it is an operator, and a typo is still forgiven.
    let text = text.replace(['"', '“', '”', '„', '-', ':', '*'], " ");
    // A `#` starts a tag, but ends `C#`.
    let text = text
        .split_whitespace()
        .map(|word| word.trim_start_matches('#'))
        .collect::<Vec<_>>()
        .join(" ");
    Query {
        text,
        limit,
        folder: folder.map(String::from),
        snippets: false,
        ..Query::default()
    }
}
