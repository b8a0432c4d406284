//! Finds passages for a query: in the sources, through the wiki's pages, or both. A page only leads to its quotes,
//! since the compiler's own prose is never evidence.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::rank::{self, Item, Lead, Shelf};
use super::report::Arm;
use crate::compile::quote::Quote;
use crate::compile::selection::{known_sources, refusal};
use crate::error::{ErrorCode, Result};
use crate::host::Host;
use crate::markdown::inert::plain;
use crate::search::{Hit, Query, hybrid};
use crate::source::format::Format;
use crate::source::{self, Source, Sources};
use crate::vault;
use crate::wiki::Wiki;
use crate::wiki::catalog::title_of;
use crate::wiki::citation::Citation;
use crate::wiki::schema::{ANSWER, is_inside};

/// The notes whose passages are compared, and the passages kept of one search.
const NOTES: usize = 10;
pub const LEADS: usize = 80;
/// With both arms, the wiki's ranking is weighed a little under the sources', so that it adds more than it displaces.
const WIKI_WEIGHT: f32 = 0.85;
const AGREEMENT: f32 = 0.05;
/// Search does not index a PDF's words, so this many that are not compiled yet are read at each question.
const MAX_UNINDEXED: usize = 40;
const MAX_SHELVES: usize = 300;

pub struct Library<'a> {
    pub wiki: &'a Wiki<'a>,
    pub host: &'a dyn Host,
    pub sources: Sources<'a>,
    pub known: BTreeSet<String>,
    all_notes: bool,
    shelves: RefCell<HashMap<String, Rc<Shelf>>>,
    pub warnings: RefCell<BTreeSet<String>>,
}

#[derive(Default)]
pub struct Finding {
    pub leads: Vec<Lead>,
    /// The pages that search found, best first.
    pub pages: Vec<String>,
}

/// How a quote stands with its source today.
pub enum Standing {
    Holds(Quote),
    /// The source is missing or unreadable, which sync may yet mend.
    Unverified(Quote),
    Lost,
}

impl<'a> Library<'a> {
    pub fn new(wiki: &'a Wiki<'a>, host: &'a dyn Host, all_notes: bool) -> Self {
        let (sources, known) = (Sources::new(wiki.session, host), known_sources(wiki));
        Self { wiki, host, sources, known, all_notes, shelves: RefCell::default(), warnings: RefCell::default() }
    }

    pub fn is_empty(&self) -> bool {
        let has_note = || self.all_notes && self.wiki.vault().paths().any(|path| self.may_read(path));
        self.known.is_empty() && self.wiki.catalog.pages.is_empty() && !has_note()
    }

    pub async fn find(&self, text: &str, arm: Arm) -> Result<Finding> {
        let layout = &self.wiki.schema.layout;
        let mut pages = Vec::new();
        if arm != Arm::Raw {
            // An adopted wiki can have several folders, or share the vault's root with its sources.
            let is_apart = layout.others.is_empty() && !layout.wiki.is_empty();
            let (folder, limit) = if is_apart { (Some(&*layout.wiki), NOTES * 2) } else { (None, NOTES * 20) };
            pages = self.search(text, folder, limit).await?;
            pages.retain(|hit| self.wiki.can_cite(&hit.path));
            pages.truncate(NOTES);
        }
        let mut notes = Vec::new();
        if arm != Arm::Wiki {
            notes = self.search(text, Some(&layout.raw), NOTES * 2).await?;
            if self.all_notes || self.known.iter().any(|path| !is_inside(path, &layout.raw)) {
                let others = self.search(text, None, NOTES * 20).await?;
                notes.extend(others.into_iter().filter(|hit| !is_inside(&hit.path, &layout.raw)));
                notes.sort_by(|one, other| other.score.total_cmp(&one.score));
            }
            notes.retain(|hit| self.may_read(&hit.path) && !self.is_retracted(&hit.path));
            notes.truncate(NOTES);
        }

        let mut by_page = Vec::new();
        for hit in &pages {
            by_page.push((self.shelf(&hit.path).await, hit.score));
        }
        let through_wiki = rank::rank(text, &by_page, LEADS);
        let top = |hits: &[Hit]| hits.first().map_or(f32::EPSILON, |hit| hit.score);
        let mut by_note = Vec::new();
        for hit in &notes {
            by_note.push((self.shelf(&hit.path).await, hit.score));
        }
        for path in if arm == Arm::Wiki { Vec::new() } else { self.unindexed(&through_wiki, arm) } {
            by_note.push((self.shelf(&path).await, top(&notes) * 0.75));
        }
        let in_sources = rank::rank(text, &by_note, LEADS);
        let weight = WIKI_WEIGHT * (top(&pages) / top(&notes)).min(1.0);
        let leads = rank::merge([(1.0, &in_sources[..]), (weight, &through_wiki[..])], AGREEMENT, LEADS);
        Ok(Finding { leads, pages: pages.into_iter().map(|hit| hit.path).collect() })
    }

    /// All that a page cites, the closest to `text` first.
    pub async fn open(&self, path: &str, text: &str) -> Vec<Lead> {
        rank::rank(text, &[(self.shelf(path).await, 1.0)], LEADS)
    }

    /// Notes that match and that are not read, because nobody made them sources.
    pub fn elsewhere(&self, text: &str) -> Vec<String> {
        let hits = self.wiki.vault().search(&Query { follow_links: false, ..query(text, None, 50) });
        let is_other = |path: &String| !self.may_read(path) && refusal(self.wiki, path).is_none();
        hits.into_iter().map(|hit| hit.path).filter(is_other).take(3).collect()
    }

    pub async fn standing(&self, citation: &Citation) -> Standing {
        if self.wiki.holds(&citation.source) {
            return Standing::Holds(Quote::from_page(self.wiki, citation));
        }
        if self.is_retracted(&citation.source) {
            return Standing::Lost;
        }
        match self.sources.get(&citation.source).await {
            Ok(source) => self.quote(&source, &citation.quote).map_or(Standing::Lost, Standing::Holds),
            Err(error) if error.code == ErrorCode::EmptySource => Standing::Lost,
            Err(_) => Standing::Unverified(Quote::from_page(self.wiki, citation)),
        }
    }

    /// These words of a source, if it has them and is not retracted.
    pub fn quote(&self, source: &Source, words: &str) -> Option<Quote> {
        let passage = source.find(words).filter(|_| !self.is_withdrawn(source))?;
        let index = source.passages.iter().position(|other| std::ptr::eq(other, passage))?;
        let mut quote = Quote::from_source(self.wiki, source, index);
        // An edit beside a quote can change where its passage ends.
        if source::PassageId::of(words) != passage.id {
            (quote.citation.quote, quote.citation.id) = (words.into(), source::PassageId::of(words));
            quote.surroundings.extend(["\n", words]);
        }
        Some(quote)
    }

    /// The pages that cite a passage, subject pages first. Saved answers and the overview do not count.
    pub fn holders(&self, citation: &Citation) -> Vec<String> {
        let Some(record) = self.wiki.catalog.record_of(&citation.source) else { return Vec::new() };
        let sent = record.sent.iter().filter(|(_, ids)| ids.contains(&citation.id)).map(|(path, _)| path);
        let cites = |path: &&String| {
            self.wiki.text(path).is_some_and(|text| text.contains(citation.id.as_str()))
                && self.wiki.page(path).is_some_and(|page| page.citations().any(|other| other.is_same(citation)))
        };
        let is_answer = |path: &String| self.wiki.catalog.pages.get(path).is_some_and(|page| page.kind == ANSWER);
        sent.chain([&record.page]).filter(|path| !is_answer(path)).filter(cites).cloned().collect()
    }

    pub fn is_retracted(&self, path: &str) -> bool {
        self.wiki.catalog.record_of(path).is_some_and(|record| !record.is_active())
    }

    /// A copy of a retracted source, under whatever name, is retracted too.
    pub fn is_withdrawn(&self, source: &Source) -> bool {
        match self.wiki.catalog.record_of(&source.path) {
            Some(record) => !record.is_active(),
            None => self.wiki.catalog.records_with_words(&source.hash).any(|record| !record.is_active()),
        }
    }

    fn may_read(&self, path: &str) -> bool {
        self.known.contains(path) || (self.all_notes && vault::is_text(path) && refusal(self.wiki, path).is_none())
    }

    /// Sources that search cannot see into: those that the wiki leads to, and those that it cannot lead to.
    fn unindexed(&self, leads: &[Lead], arm: Arm) -> Vec<String> {
        let cited = leads.iter().take(NOTES).map(|lead| &lead.citation().source);
        let unled = self.known.iter().filter(|path| arm == Arm::Raw || self.wiki.catalog.record_of(path).is_none());
        let unled = unled.filter(|path| Format::of(path).is_ok_and(|format| format != Format::Image));
        let mut seen = BTreeSet::new();
        let mut paths = cited.chain(unled).filter(|path| {
            !vault::is_text(path) && self.known.contains(*path) && !self.is_retracted(path) && seen.insert(*path)
        });
        let read: Vec<String> = paths.by_ref().take(MAX_UNINDEXED).cloned().collect();
        if paths.next().is_some() {
            self.warn("Some sources that are not text files were not read. Compile them, so that search finds them.");
        }
        read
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

    async fn shelf(&self, path: &str) -> Rc<Shelf> {
        if let Some(shelf) = self.shelves.borrow().get(path) {
            return Rc::clone(shelf);
        }
        let shelf = if self.wiki.holds(path) { self.page_shelf(path).await } else { self.source_shelf(path).await };
        let (shelf, mut shelves) = (Rc::new(shelf), self.shelves.borrow_mut());
        if shelves.len() == MAX_SHELVES {
            shelves.clear();
        }
        shelves.insert(path.into(), Rc::clone(&shelf));
        shelf
    }

    async fn source_shelf(&self, path: &str) -> Shelf {
        let source = self.sources.get(path).await.ok().filter(|source| !self.is_withdrawn(source));
        Shelf { page: None, items: source.map(|source| self.items(&source)).unwrap_or_default() }
    }

    fn items(&self, source: &Source) -> Vec<Item> {
        let item = |passage: &source::Passage| {
            let frame = format!("{} {}", source.title, passage.place.headings);
            Item::new(self.wiki.cite(source, passage), &passage.text, &frame, passage.block)
        };
        source.passages.iter().map(item).collect()
    }

    async fn page_shelf(&self, path: &str) -> Shelf {
        let mut shelf = Shelf { page: Some(path.into()), items: Vec::new() };
        let Some(page) = self.wiki.page(path) else { return shelf };
        let aliases = page.front.list("aliases").join(" ");
        let (mut frame, mut own_words) = (String::new(), String::new());
        for (at, block) in page.blocks.iter().enumerate() {
            if at == 0 || block.section().is_some() {
                frame =
                    format!("{} {aliases} {}", title_of(path, &self.wiki.schema), block.section().unwrap_or_default());
            }
            let mut add = |prose: &str, citation: &Citation| {
                let prose = if citation.quote.contains(prose) { "" } else { prose };
                shelf.items.push(Item::new(citation.clone(), &format!("{prose} {}", citation.quote), &frame, at));
            };
            match (&block.content, page.citations_in(block)) {
                (None, cited) if cited.is_empty() => own_words.extend([&block.text, "\n\n"]),
                (None, cited) => cited.into_iter().for_each(|citation| add(&plain(&block.text), citation)),
                (Some(content), _) => {
                    for sentence in content.sentences() {
                        sentence.citations.iter().for_each(|citation| add(&sentence.plain(), citation));
                    }
                }
            }
        }
        // What a person wrote on a page is their word, and can be quoted as such.
        if self.wiki.catalog.pages.contains_key(path)
            && let Ok(source) = source::read(self.wiki.session, self.host, path, own_words.as_bytes()).await
        {
            shelf.items.extend(self.items(&source));
        }
        shelf
    }
}

fn query(text: &str, folder: Option<&str>, limit: usize) -> Query {
    // Without a question's quotes, dashes and colons nothing in it is an operator, and a typo is still forgiven.
    let text = text.replace(['"', '“', '”', '„', '-', ':', '#', '*'], " ");
    Query { text, limit, folder: folder.map(String::from), snippets: false, ..Query::default() }
}
