//! What has to be done for a source, worked out from its file and its record alone. Unchanged input costs nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_notes::message::{Message, counted};
use catena_page::citation::Citation;
use catena_page::record::{Record, RecordStatus};
use catena_page::source_file::Standing;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::words_hash;

use super::offers;
use super::relinking::citing_pages;
use super::state::{classify, has_same_words, why_held};
use super::status::SourceState;
use crate::report::{SourceOutcome, SourceReport};

#[derive(Default)]
pub struct SourceTask {
    pub path: String,
    /// `None` in a retraction, which needs no file.
    pub source: Option<Rc<Source>>,
    pub old: Option<Rc<Record>>,
    /// The positions of the passages that the model has to read.
    pub fresh: Vec<usize>,
    /// Everything that the source gave is taken out first.
    pub starts_over: bool,
    pub topic: Option<String>,
    /// What was held back, and why.
    pub warnings: Vec<Message>,
    /// By page, the positions of passages that it was sent before and has lost.
    pub resend: BTreeMap<String, Vec<usize>>,
    /// New passages that wait for the person, each with the one that it replaces.
    pub(super) offered: BTreeMap<PassageId, PassageId>,
    /// A person named the file, so it is a source wherever it lies.
    pub(super) confirms: bool,
    /// Quotes of an earlier reading that today's lacks. They hold because the file is the same.
    carried: BTreeSet<PassageId>,
}

/// What a caller asked for one source.
#[derive(Clone, Copy)]
pub struct SourceOptions<'a> {
    /// Named by its own path, which tries a partial source again and confirms a held one.
    pub is_named: bool,
    pub upgrade: bool,
    pub topic: Option<&'a String>,
}

impl SourceTask {
    /// The task, or the report of a source that needs none. Moves must have been followed.
    pub fn compile(
        wiki: &Wiki,
        source: Rc<Source>,
        options: SourceOptions,
    ) -> Result<Self, SourceReport> {
        let (state, found) = classify(wiki, &source);
        let done = |status, warning: Option<Message>| {
            let mut report = SourceReport::new(&source.path, status);
            report.page = found.as_ref().map(|record| record.page.clone());
            report.warnings.extend(warning);
            Err(report)
        };
        let own = wiki.catalog.record_of(&source.path);
        let task = |reads| Self::reading(wiki, Rc::clone(&source), own.cloned(), reads, options);
        let Some(record) = &found else {
            return match state {
                SourceState::Covered if !options.is_named => done(SourceOutcome::Unchanged, None),
                _ => Ok(task(true)),
            };
        };
        let joins_topic = options
            .topic
            .is_some_and(|topic| !record.topics.contains(topic));
        let has_unseen = || {
            source
                .passages
                .iter()
                .any(|passage| record.carried.contains(&passage.id))
        };
        match state {
            SourceState::Duplicate => done(
                SourceOutcome::Duplicate,
                Some(message!(
                    same_text_as,
                    "It has the same text as {source}.",
                    source = record.source
                )),
            ),
            SourceState::Held => {
                let confirmed = options.is_named.then(|| task(true));
                match confirmed.filter(|task| {
                    own.is_some() || (!task.fresh.is_empty() && !has_same_words(record, &source))
                }) {
                    Some(task) => Ok(task),
                    None => done(SourceOutcome::Held, Some(why_held(record))),
                }
            }
            SourceState::Retracted => match Self::retract_again(wiki, record) {
                Some(task) => Ok(task),
                None if options.is_named => {
                    let warning = message!(
                        is_retracted,
                        "It is retracted. To bring it back, undo the retraction or delete {page}.",
                        page = record.page
                    );
                    done(SourceOutcome::Retracted, Some(warning))
                }
                None => done(SourceOutcome::Unchanged, None),
            },
            SourceState::Changed => {
                let retries =
                    options.is_named || options.upgrade || record.status != RecordStatus::Partial;
                Ok(task(retries || !has_same_words(record, &source)))
            }
            SourceState::Incomplete => Ok(task(options.is_named || options.upgrade)),
            SourceState::Draft if options.upgrade => Ok(task(true)),
            SourceState::Partial if options.is_named || options.upgrade => Ok(task(true)),
            _ if options.is_named && options.upgrade && has_unseen() => Ok(task(true)),
            _ if joins_topic || (options.is_named && record.file.standing == Standing::Moved) => {
                Ok(task(false))
            }
            _ => {
                let task = task(false);
                let is_stale = if options.is_named {
                    task.has_leftovers(wiki)
                } else {
                    task.has_returned(wiki)
                };
                if is_stale {
                    Ok(task)
                } else {
                    done(SourceOutcome::Unchanged, None)
                }
            }
        }
    }

    fn reading(
        wiki: &Wiki,
        source: Rc<Source>,
        old: Option<Rc<Record>>,
        reads: bool,
        options: SourceOptions,
    ) -> Self {
        let blank = Record::default();
        let record = old.as_deref().unwrap_or(&blank);
        let starts_over = options.upgrade && record.status == RecordStatus::Draft;
        let mut seen: BTreeSet<PassageId> = record.offered.keys().copied().collect();
        if !starts_over {
            seen.extend(&record.read);
            seen.extend(
                record
                    .carried
                    .iter()
                    .filter(|_| !(options.upgrade && options.is_named)),
            );
        }
        let mut fresh = Vec::new();
        let mut retracted: BTreeMap<&str, (&str, usize)> = BTreeMap::new();
        for (at, passage) in source
            .passages
            .iter()
            .enumerate()
            .filter(|(_, passage)| reads && seen.insert(passage.id))
        {
            match wiki.catalog.retraction_of(passage.id) {
                Some(other) if source.code.is_none() && !record.knows(passage.id) => {
                    retracted.entry(&other.page).or_insert((&other.source, 0)).1 += 1;
                }
                _ => fresh.push(at),
            }
        }
        let mut warnings = Vec::new();
        for (page, (source, passages)) in retracted {
            warnings.push(message!(
                retracted_passages_held,
                "Held back: {passages} of {source}, which is retracted. To let them in, delete {page}.",
                passages = counted(passages, "passage"),
                source,
                page
            ));
        }
        let offered = offers::find(wiki, record, &source, &fresh);
        fresh.retain(|at| !offered.contains_key(&source.passages[*at].id));
        if !offered.is_empty() {
            warnings.push(message!(
                passages_offered,
                "Held back: {passages} in the place of words that you removed or overruled. The status offers them.",
                passages = counted(offered.len(), "changed passage")
            ));
        }
        let resend = if starts_over {
            BTreeMap::new()
        } else {
            lost_work(wiki, record, &source)
        };
        let is_same_file = wiki.is_same_file(record, &source);
        Self {
            path: source.path.clone(),
            fresh,
            starts_over,
            topic: options.topic.or(record.topics.first()).cloned(),
            warnings,
            offered,
            resend,
            confirms: options.is_named,
            carried: if is_same_file {
                record.carried.clone()
            } else {
                BTreeSet::new()
            },
            source: Some(source),
            old,
        }
    }

    /// The task that takes out the source at `path`. A saved answer can cite one that has no record.
    pub fn retract(path: &str, record: Option<Rc<Record>>) -> Self {
        Self {
            path: path.into(),
            old: record,
            starts_over: true,
            ..Self::default()
        }
    }

    /// The task that takes a retracted source out once more, if a merge has brought some of it back.
    pub fn retract_again(wiki: &Wiki, record: &Rc<Record>) -> Option<Self> {
        if record.is_active() {
            return None;
        }
        Some(Self::retract(&record.source, Some(Rc::clone(record))))
            .filter(|task| task.has_returned(wiki))
    }

    pub fn title(&self) -> &str {
        match (&self.source, &self.old) {
            (Some(source), _) => &source.title,
            (None, Some(record)) => &record.title,
            (None, None) => &self.path,
        }
    }

    pub fn has_new_words(&self) -> bool {
        match (&self.source, &self.old) {
            (Some(source), Some(record)) => !has_same_words(record, source),
            _ => true,
        }
    }

    /// Whether a citation quotes words that this task takes away.
    pub fn loses(&self, citation: &Citation) -> bool {
        citation.source == self.path && (self.starts_over || !self.holds(citation))
    }

    /// Whether the source still has a citation's words.
    pub fn holds(&self, citation: &Citation) -> bool {
        let is_found = self
            .source
            .as_ref()
            .is_some_and(|source| source.find(&citation.quote).is_some());
        is_found || self.carried.contains(&citation.id)
    }

    /// Whether two tasks concern the same text or record, so that the second has to wait for the first.
    pub fn overlaps(&self, other: &Self) -> bool {
        let words = |task: &Self| {
            task.source
                .as_ref()
                .map(|source| words_hash(&source.hash).to_owned())
        };
        words(self) == words(other) || (self.old.is_some() && self.old == other.old)
    }

    /// The files that may cite the source.
    pub fn citing(&self, wiki: &Wiki) -> BTreeSet<String> {
        let mut pages = citing_pages(wiki, self.old.as_deref(), &self.path);
        // A retracted source's record lists no page.
        if self.source.is_none() {
            pages.extend(wiki.catalog.interleaved.iter().cloned());
        }
        pages
    }

    /// Whether the compiler's text still cites words that the source no longer has. A merge with another device's
    /// work, or a page that was read-only, can leave such claims behind.
    pub fn has_leftovers(&self, wiki: &Wiki) -> bool {
        let mut pages = self
            .citing(wiki)
            .into_iter()
            .filter_map(|path| wiki.page(&path));
        pages.any(|page| page.own_citations().any(|citation| self.loses(citation)))
    }

    /// Like `has_leftovers`, for a source that nobody named. So that a compile with nothing to do stays fast, it passes
    /// over the pages whose receipts would tell.
    fn has_returned(&self, wiki: &Wiki) -> bool {
        let paths: Vec<String> = if self.source.is_none() {
            self.citing(wiki).into_iter().collect()
        } else {
            let may_hide = |path: &&str| {
                wiki.catalog.interleaved.contains(*path)
                    || wiki.is_answer(path)
                    || *path == wiki.schema.layout.overview
            };
            let listed = self
                .old
                .iter()
                .flat_map(|old| old.sent.keys())
                .map(String::as_str);
            let vault = wiki.vault();
            vault
                .backlinks(&self.path)
                .into_iter()
                .chain(listed)
                .filter(may_hide)
                .map(String::from)
                .collect()
        };
        let mut pages = paths
            .iter()
            .filter_map(|path| wiki.page(path))
            .filter(|page| page.read_only.is_none());
        pages.any(|page| page.own_citations().any(|citation| self.loses(citation)))
    }
}

/// By page that lacks its receipt, the positions of what the source sent there, less what the person removed.
fn lost_work(wiki: &Wiki, record: &Record, source: &Source) -> BTreeMap<String, Vec<usize>> {
    let mut lost = BTreeMap::new();
    for page in wiki.catalog.receipts.behind(record) {
        let Some(sent) = record.sent.get(page) else {
            continue;
        };
        let due = sent - &wiki.removed_passages(&record.source);
        let positions =
            (0..source.passages.len()).filter(|at| due.contains(&source.passages[*at].id));
        lost.insert(page.clone(), positions.collect());
    }
    lost
}
