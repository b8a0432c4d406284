//! What has to be done for a source, worked out from its file and its record alone. Unchanged input costs nothing.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::error::{Error, ErrorCode};
use catena_notes::message::Message;
use catena_page::citation::Citation;
use catena_page::record::{Record, RecordStatus};
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::words_hash;

use super::status::SourceState;
use crate::report::{SourceOutcome, SourceReport};
use crate::retract;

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
}

/// What a caller asked for one source.
#[derive(Clone, Copy)]
pub struct SourceOptions<'a> {
    /// Named by its own path, which tries a partial source again.
    pub is_named: bool,
    pub upgrade: bool,
    pub topic: Option<&'a String>,
}

/// A source's state, and the record that it has, takes over, or repeats.
pub fn classify(wiki: &Wiki, source: &Source) -> (SourceState, Option<Rc<Record>>) {
    if let Some(record) = wiki.catalog.record_of(&source.path) {
        let state = match record.status {
            RecordStatus::Retracted => SourceState::Retracted,
            _ if record.hash != source.hash => SourceState::Changed,
            RecordStatus::Compiled => SourceState::Compiled,
            RecordStatus::Draft => SourceState::Draft,
            RecordStatus::Partial => SourceState::Partial,
        };
        return (state, Some(Rc::clone(record)));
    }
    // A module's page is named after its folder, so one that moved is a new one.
    if source.code.is_some() {
        return (SourceState::New, None);
    }
    let vault = wiki.vault();
    if let Some(twin) = wiki
        .catalog
        .records_with_words(&source.hash)
        .min_by_key(|record| vault.contains(&record.source))
    {
        let state = if vault.contains(&twin.source) {
            SourceState::Duplicate
        } else {
            SourceState::Renamed
        };
        return (state, Some(Rc::clone(twin)));
    }
    if wiki.schema.covered.contains(&vault, &source.path) {
        return (SourceState::Covered, None);
    }
    // Renamed and edited: most of each is in the other.
    let ids = source.ids();
    let shared = |record: &&Rc<Record>| record.read.intersection(&ids).count();
    match wiki.catalog.missing(&vault).into_iter().max_by_key(shared) {
        Some(record) if shared(&record) * 2 > ids.len().max(record.read.len()) => {
            (SourceState::Renamed, Some(Rc::clone(record)))
        }
        _ => (SourceState::New, None),
    }
}

/// Like [`classify`], for a file that could not be read. Emptying a source changes it.
pub fn classify_unread(
    wiki: &Wiki,
    path: &str,
    error: &Error,
) -> (SourceState, Option<Rc<Record>>) {
    let record = wiki.catalog.record_of(path).cloned();
    let state = match &record {
        Some(record) if !record.is_active() => SourceState::Retracted,
        Some(_) if error.code == ErrorCode::EmptySource => SourceState::Changed,
        _ => SourceState::Unreadable,
    };
    (state, record)
}

/// The record of a source that moved here, and whose old path has other words now. [`classify`] reads no second file,
/// and so takes it for a duplicate.
pub async fn displaced(
    wiki: &Wiki<'_>,
    sources: &Sources<'_>,
    source: &Source,
) -> Option<Rc<Record>> {
    if source.code.is_some() || wiki.catalog.record_of(&source.path).is_some() {
        return None;
    }
    let twin = wiki
        .catalog
        .records_with_words(&source.hash)
        .find(|record| record.is_active())?;
    let has_left = match sources.get(&twin.source).await {
        Ok(other) => words_hash(&other.hash) != words_hash(&source.hash),
        Err(error) => error.code == ErrorCode::EmptySource,
    };
    has_left.then(|| Rc::clone(twin))
}

impl SourceTask {
    /// The job, or the report of a source that needs none.
    pub fn compile(
        wiki: &Wiki,
        source: Rc<Source>,
        options: SourceOptions,
    ) -> Result<Self, SourceReport> {
        let (state, old) = classify(wiki, &source);
        let done = |status, warning: Option<Message>| {
            let mut report = SourceReport::new(&source.path, status);
            report.page = old.as_ref().map(|record| record.page.clone());
            report.warnings.extend(warning);
            Err(report)
        };
        if state == SourceState::Covered && !options.is_named {
            return done(SourceOutcome::Unchanged, None);
        }
        let Some(record) = &old else {
            return Ok(Self::reading(source, None, true, options));
        };
        let starts_over = options.upgrade && record.status == RecordStatus::Draft;
        let joins_topic = options
            .topic
            .is_some_and(|topic| !record.topics.contains(topic));
        if state == SourceState::Retracted
            && let Some(task) = retract::again(wiki, record)
        {
            return Ok(task);
        }
        match state {
            SourceState::Duplicate => done(
                SourceOutcome::Duplicate,
                Some(format!("It has the same text as {}.", record.source).into()),
            ),
            SourceState::Retracted if options.is_named => {
                let warning = format!(
                    "It is retracted. To bring it back, undo the retraction or delete {}.",
                    record.page
                );
                done(SourceOutcome::Retracted, Some(warning.into()))
            }
            SourceState::Changed | SourceState::Renamed => {
                let reads = record.is_active()
                    && (starts_over || words_hash(&record.hash) != words_hash(&source.hash));
                Ok(Self::reading(source, old, reads, options))
            }
            SourceState::Draft if starts_over => Ok(Self::reading(source, old, true, options)),
            SourceState::Partial if options.is_named || options.upgrade => {
                Ok(Self::reading(source, old, true, options))
            }
            _ if joins_topic && record.is_active() => {
                Ok(Self::reading(source, old, false, options))
            }
            _ if options.is_named
                || (record.is_active() && !wiki.catalog.interleaved.is_empty()) =>
            {
                let task = Self::reading(Rc::clone(&source), old.clone(), false, options);
                let is_stale = if options.is_named {
                    retract::has_leftovers
                } else {
                    retract::has_returned
                };
                if is_stale(wiki, &task) {
                    Ok(task)
                } else {
                    done(SourceOutcome::Unchanged, None)
                }
            }
            _ => done(SourceOutcome::Unchanged, None),
        }
    }

    fn reading(
        source: Rc<Source>,
        old: Option<Rc<Record>>,
        reads: bool,
        options: SourceOptions,
    ) -> Self {
        let starts_over = options.upgrade
            && old
                .as_ref()
                .is_some_and(|record| record.status == RecordStatus::Draft);
        let mut seen = old
            .as_ref()
            .filter(|_| !starts_over)
            .map_or_else(BTreeSet::new, |record| record.read.clone());
        let fresh = (0..source.passages.len())
            .filter(|at| reads && seen.insert(source.passages[*at].id))
            .collect();
        let topic = options
            .topic
            .or(old.as_ref().and_then(|record| record.topics.first()))
            .cloned();
        Self {
            path: source.path.clone(),
            source: Some(source),
            old,
            fresh,
            starts_over,
            topic,
        }
    }

    /// For a source that has the words of `record`, under another path.
    pub fn moved(source: Rc<Source>, record: Rc<Record>, options: SourceOptions) -> Self {
        Self::reading(
            source,
            Some(record),
            false,
            SourceOptions {
                upgrade: false,
                ..options
            },
        )
    }

    pub fn retract(record: Rc<Record>) -> Self {
        Self {
            path: record.source.clone(),
            source: None,
            old: Some(record),
            fresh: Vec::new(),
            starts_over: true,
            topic: None,
        }
    }

    pub fn title(&self) -> &str {
        self.source
            .as_ref()
            .map(|source| &source.title)
            .or(self.old.as_ref().map(|record| &record.title))
            .unwrap_or(&self.path)
    }

    /// The path under which the wiki knew the source, if that is another.
    pub fn old_path(&self) -> Option<&str> {
        self.old
            .as_ref()
            .map(|record| record.source.as_str())
            .filter(|path| *path != self.path)
    }

    pub fn has_new_words(&self) -> bool {
        self.source
            .as_ref()
            .zip(self.old.as_ref())
            .is_none_or(|(source, old)| words_hash(&source.hash) != words_hash(&old.hash))
    }

    /// Whether a citation quotes words that this job takes away.
    pub fn loses(&self, citation: &Citation) -> bool {
        citation.source == self.path
            && (self.starts_over
                || self
                    .source
                    .as_ref()
                    .is_none_or(|source| source.find(&citation.quote).is_none()))
    }

    /// Whether two jobs concern the same text or record, so that the second has to wait for the first.
    pub fn overlaps(&self, other: &Self) -> bool {
        let words = |task: &Self| {
            task.source
                .as_ref()
                .map(|source| words_hash(&source.hash).to_owned())
        };
        words(self) == words(other) || (self.old.is_some() && self.old == other.old)
    }
}
