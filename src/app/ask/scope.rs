//! What one question may read. Every page and source reaches the model through here.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use catena_compile::evidence::quote::Quote;
use catena_compile::select::{known_sources, refusal, tidy_path};
use catena_formats::Source;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::search::{Query, is_within};
use catena_notes::vault;
use catena_page::citation::{Citation, SourceLink, link_target};
use catena_page::names::name_key;
use catena_page::{Claim, Page};
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::report::{AnswerCitation, Arm, AskRequest};

/// The most pages that a topic covers, and the share of the best one's score that each needs.
const TOPIC_PAGES: usize = 30;
const TOPIC_SCORE: f32 = 0.25;
/// The most passages that one quote is taken to run on for.
const MAX_JOINED: usize = 12;
const CACHED_PAGES: usize = 300;

pub struct Scope<'a> {
    pub wiki: &'a Wiki<'a>,
    pub host: &'a dyn Host,
    pub arm: Arm,
    /// The files that the person made sources, compiled or not.
    pub known: BTreeSet<String>,
    pub sources: Sources<'a>,
    all_notes: bool,
    /// The only files to read, where the question is limited.
    limit: Option<BTreeSet<String>>,
    pages: RefCell<HashMap<String, Rc<Page>>>,
    pub warnings: RefCell<Vec<Message>>,
}

/// Whether a page's quote is still in its source.
pub enum QuoteStatus {
    Found(Quote),
    /// The source is missing or unreadable, which sync may yet mend.
    Unverified(Quote),
    Lost,
}

impl<'a> Scope<'a> {
    /// The whole wiki and all of its sources.
    pub fn new(wiki: &'a Wiki<'a>, host: &'a dyn Host, arm: Arm) -> Self {
        Self {
            wiki,
            host,
            arm,
            known: known_sources(wiki),
            sources: Sources::new(wiki.session, host),
            all_notes: false,
            limit: None,
            pages: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    pub fn of(wiki: &'a Wiki<'a>, host: &'a dyn Host, request: &AskRequest) -> Result<Self> {
        let mut scope = Self {
            all_notes: request.all_notes,
            ..Self::new(wiki, host, request.arm)
        };
        if let Some(path) = request.within.as_deref().filter(|path| !path.is_empty()) {
            scope.limit = Some(scope.files_within(&tidy_path(wiki, path))?);
        }
        if let Some(topic) = &request.topic {
            scope.limit = Some(scope.files_about(topic)?);
        }
        Ok(scope)
    }

    fn files_within(&self, place: &str) -> Result<BTreeSet<String>> {
        let vault = self.wiki.vault();
        let inside: Vec<&str> = vault
            .paths()
            .filter(|path| is_within(path, place))
            .collect();
        if inside.is_empty() {
            let why = message!(
                no_such_place,
                "The vault has no folder or note called {place}.",
                place
            );
            return Err(Error::new(ErrorCode::NotFound, why));
        }
        let readable: Vec<String> = inside
            .into_iter()
            .filter(|path| self.has(path))
            .map(String::from)
            .collect();
        if readable.is_empty() {
            let why = message!(
                place_not_readable,
                "{place} holds no page or source that may be read. Compile it, or turn on All notes (--all-notes).",
                place
            );
            return Err(Error::new(ErrorCode::NotASource, why));
        }
        Ok(self.with_their_sources(readable))
    }

    fn files_about(&self, topic: &str) -> Result<BTreeSet<String>> {
        let query = Query {
            text: topic.into(),
            limit: usize::MAX >> 8,
            snippets: false,
            ..Query::default()
        };
        let mut hits = self.wiki.vault().search(&query);
        hits.retain(|hit| {
            self.wiki.catalog.pages.contains_key(&hit.path) && self.is_in_limit(&hit.path)
        });
        let Some(least) = hits.first().map(|best| best.score * TOPIC_SCORE) else {
            let why = message!(
                no_page_on_topic,
                "No page is about “{topic}”. Try other words.",
                topic
            );
            return Err(Error::new(ErrorCode::NotFound, why));
        };
        let about = hits
            .into_iter()
            .take(TOPIC_PAGES)
            .filter(|hit| hit.score >= least);
        Ok(self.with_their_sources(about.map(|hit| hit.path).collect()))
    }

    fn with_their_sources(&self, paths: Vec<String>) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for page in paths
            .iter()
            .filter(|path| self.wiki.can_cite(path))
            .filter_map(|path| self.page(path))
        {
            files.extend(page.citations().map(|citation| citation.source.clone()));
        }
        files.extend(paths);
        files
    }

    pub fn limit(&self) -> Option<&BTreeSet<String>> {
        self.limit.as_ref()
    }

    /// Whether there is neither a page nor a source to ask.
    pub fn is_empty(&self) -> bool {
        let has_note =
            || self.all_notes && self.wiki.vault().paths().any(|path| self.is_source(path));
        self.known.is_empty() && self.wiki.catalog.pages.is_empty() && !has_note()
    }

    /// Whether the log and the status may be read. They speak of the whole wiki.
    pub fn has_whole_wiki(&self) -> bool {
        self.arm != Arm::Raw && self.limit.is_none()
    }

    pub fn reaches_past_source_folder(&self) -> bool {
        self.all_notes
            || self
                .known
                .iter()
                .any(|path| !is_within(path, &self.wiki.schema.layout.raw))
    }

    pub fn has(&self, path: &str) -> bool {
        self.has_page(path) || self.has_source(path)
    }

    pub fn has_page(&self, path: &str) -> bool {
        let is_retracted = self
            .wiki
            .catalog
            .records
            .get(path)
            .is_some_and(|record| !record.is_active());
        self.arm != Arm::Raw && self.wiki.can_cite(path) && !is_retracted && self.is_in_limit(path)
    }

    pub fn has_source(&self, path: &str) -> bool {
        self.arm != Arm::Wiki
            && self.is_source(path)
            && !self.is_retracted(path)
            && self.is_in_limit(path)
    }

    /// Whether a quote from this file may be shown again, as one of an earlier answer.
    pub fn may_quote(&self, path: &str) -> bool {
        self.wiki.holds(path) || self.is_source(path)
    }

    fn is_source(&self, path: &str) -> bool {
        self.known.contains(path)
            || (self.all_notes && vault::is_text(path) && refusal(self.wiki, path).is_none())
    }

    fn is_in_limit(&self, path: &str) -> bool {
        self.limit.as_ref().is_none_or(|files| files.contains(path))
    }

    pub fn is_retracted(&self, path: &str) -> bool {
        self.wiki
            .catalog
            .record_of(path)
            .is_some_and(|record| !record.is_active())
    }

    /// The page or source that a model means by a path, a title or an alias.
    pub fn find(&self, name: &str) -> Option<String> {
        self.named(name).into_iter().find(|path| self.has(path))
    }

    /// Like `find`, where a source is meant: it often has the name of a page.
    pub fn find_source(&self, name: &str) -> Option<String> {
        let source_of = |path: String| {
            self.wiki
                .catalog
                .records
                .get(&path)
                .map_or(path, |record| record.source.clone())
        };
        self.named(name)
            .into_iter()
            .map(source_of)
            .find(|path| self.has_source(path))
    }

    fn named(&self, name: &str) -> Vec<String> {
        let name = name.trim().trim_start_matches("[[").trim_end_matches("]]");
        let name = name.split('|').next().unwrap_or_default();
        let (wiki, key) = (self.wiki, name_key(name));
        let vault = wiki.vault();
        let mut paths = vec![name.to_owned(), format!("{name}.md")];
        paths.extend(wiki.catalog.with_key(&key).into_iter().map(String::from));
        paths.extend(
            vault
                .named(&format!("{name}.md"))
                .into_iter()
                .map(String::from),
        );
        paths.extend(
            vault
                .resolve(name, &wiki.schema.layout.index)
                .map(String::from),
        );
        let titled = wiki
            .catalog
            .records
            .values()
            .filter(|record| name_key(&record.title) == key);
        paths.extend(titled.flat_map(|record| [record.source.clone(), record.page.clone()]));
        paths.retain(|path| vault.contains(path));
        paths
    }

    pub fn page(&self, path: &str) -> Option<Rc<Page>> {
        let mut pages = self.pages.borrow_mut();
        if let Some(page) = pages.get(path) {
            return Some(Rc::clone(page));
        }
        if pages.len() == CACHED_PAGES {
            pages.clear();
        }
        let page = Rc::new(self.wiki.page(path)?);
        pages.insert(path.into(), Rc::clone(&page));
        Some(page)
    }

    /// A source that may be read now.
    pub async fn source(&self, path: &str) -> Result<Rc<Source>> {
        if self.has_source(path) {
            let source = self.sources.get(path).await?;
            if !self.is_withdrawn(&source) {
                return Ok(source);
            }
        }
        Err(Error::new(
            ErrorCode::NotFound,
            message!(no_such_source, "There is no source called {path}.", path),
        ))
    }

    /// A copy of a retracted source, under whatever name, is retracted too.
    fn is_withdrawn(&self, source: &Source) -> bool {
        match self.wiki.catalog.record_of(&source.path) {
            Some(_) => !self.wiki.may_send(source),
            None => self
                .wiki
                .catalog
                .records_with_words(&source.hash)
                .any(|record| !record.is_active()),
        }
    }

    /// Whether a passage is a retracted source's, which the wiki has not taken in from this one.
    pub fn is_held_back(&self, source: &Source, index: usize) -> bool {
        let (catalog, id) = (&self.wiki.catalog, source.passages[index].id);
        catalog.is_retracted(id)
            && catalog
                .record_of(&source.path)
                .is_none_or(|record| !record.knows(id))
    }

    pub async fn quote_status(&self, citation: &Citation) -> QuoteStatus {
        let as_on_page = || Quote::from_page(self.wiki, citation);
        if self.is_retracted(&citation.source) {
            return QuoteStatus::Lost;
        }
        if self.wiki.holds(&citation.source) {
            return QuoteStatus::Found(as_on_page());
        }
        match self.sources.get(&citation.source).await {
            Ok(source) => match self.quote(&source, &citation.quote) {
                Some(quote) => QuoteStatus::Found(Quote {
                    citation: citation.clone(),
                    ..quote
                }),
                // The file is the same, and only how it is read has changed.
                None if self.wiki.holds_quote(&source, citation) => {
                    QuoteStatus::Found(as_on_page())
                }
                None => QuoteStatus::Lost,
            },
            Err(error) if error.code == ErrorCode::EmptySource => QuoteStatus::Lost,
            Err(_) => QuoteStatus::Unverified(as_on_page()),
        }
    }

    /// An answer's quote as it stands today, with its source unless it is a person's own text on a page.
    pub async fn find_again(&self, cited: &AnswerCitation) -> Option<(Quote, Option<Rc<Source>>)> {
        if !self.wiki.holds(&cited.source) {
            let source = self.sources.get(&cited.source).await.ok()?;
            if let Some(quote) = self.quote(&source, &cited.quote) {
                return Some((quote, Some(source)));
            }
            let link = SourceLink {
                anchor: cited.location.clone(),
                ..self.wiki.cite(&source, source.passages.first()?).link
            };
            let citation = Citation::new(&cited.source, link, &cited.quote);
            let holds = !self.is_withdrawn(&source)
                && source.find(&cited.quote).is_none()
                && self.wiki.holds_quote(&source, &citation);
            return holds.then(|| (Quote::from_page(self.wiki, &citation), None));
        }
        if !self.wiki.can_cite(&cited.source) {
            return None;
        }
        let page = self.page(&cited.source)?;
        let is_quoted = |claim: &&Claim| claim.is_persons() && claim.plain() == cited.quote;
        page.claims().into_iter().find(is_quoted)?;
        Some((
            self.quote_wiki_file(&cited.source, cited.location.clone(), &cited.quote),
            None,
        ))
    }

    /// These words of a source, if it has them and is not retracted.
    pub fn quote(&self, source: &Source, words: &str) -> Option<Quote> {
        if self.is_withdrawn(source) {
            return None;
        }
        let passage = source.find(words)?;
        let index = source
            .passages
            .iter()
            .position(|other| std::ptr::eq(other, passage))
            .filter(|index| !self.is_held_back(source, *index))?;
        let mut quote = Quote::from_source(self.wiki, source, index);
        if PassageId::of(words) == passage.id {
            return Some(quote);
        }
        // The words are several passages, or an edit beside them has changed where theirs ends.
        let mut run = vec![quote.citation.clone()];
        quote.citation = Citation::new(&source.path, quote.citation.link, words);
        for next in source.passages[index + 1..].iter().take(MAX_JOINED) {
            run.push(self.wiki.cite(source, next));
            if let Some(joined) =
                Citation::joined(&run).filter(|joined| joined.id == quote.citation.id)
            {
                quote.citation = joined;
                break;
            }
        }
        quote.surroundings.extend(["\n", words]);
        Some(quote)
    }

    /// Words that stand in one of the wiki's own files: a person's on a page, or the log's.
    pub fn quote_wiki_file(&self, path: &str, heading: Option<String>, words: &str) -> Quote {
        let label = catena_notes::markdown::escape::link_label(vault::title(path));
        let link = SourceLink {
            target: link_target(path).into(),
            anchor: heading,
            label,
        };
        Quote::from_page(self.wiki, &Citation::new(path, link, words))
    }

    /// The pages that cite a passage, subject pages first. Saved answers and the overview do not count.
    pub fn citing_pages(&self, citation: &Citation) -> Vec<(String, Rc<Page>)> {
        let (wiki, vault) = (self.wiki, self.wiki.vault());
        let Some(record) = wiki.catalog.record_of(&citation.source) else {
            return Vec::new();
        };
        // A file whose name no link can hold is cited through its page.
        let mut paths: BTreeSet<&str> = vault.backlinks(&citation.source).into_iter().collect();
        paths.extend(vault.backlinks(&record.page));
        let subjects = paths
            .into_iter()
            .filter(|path| wiki.catalog.pages.contains_key(*path) && !wiki.is_answer(path));
        let ids: Vec<PassageId> = citation.passages().chain([citation.id]).collect();
        let mut citing = Vec::new();
        for path in subjects.chain([record.page.as_str()]) {
            let may_cite = vault
                .text(path)
                .is_some_and(|text| ids.iter().any(|id| text.contains(id.as_str())));
            if may_cite
                && let Some(page) = self.page(path)
                && page.citations().any(|other| other.overlaps(citation))
            {
                citing.push((path.to_owned(), page));
            }
        }
        citing
    }

    /// Whether a page has struck the passage through, as superseded or decided against.
    pub fn is_set_aside(&self, citation: &Citation) -> bool {
        let pages = self.citing_pages(citation);
        pages.iter().any(|(_, page)| {
            page.set_aside()
                .iter()
                .any(|other| other.overlaps(citation))
        })
    }

    /// Notes that match and that are not read, because nobody made them sources.
    pub fn elsewhere(&self, query: &Query) -> Vec<String> {
        let hits = self.wiki.vault().search(query);
        let is_other = |path: &String| !self.is_source(path) && refusal(self.wiki, path).is_none();
        hits.into_iter()
            .map(|hit| hit.path)
            .filter(is_other)
            .take(3)
            .collect()
    }

    pub fn warn(&self, warning: Message) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}
