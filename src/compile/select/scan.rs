//! Compares the wiki with its sources: which are new or changed, and which quotes no longer hold. It changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::Result;
use catena_notes::hash::{PassageId, short_hash};

use catena_page::citation::Citation;
use catena_page::record::Record;
use catena_page::{Block, Page};
use catena_store::change::diff;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::status::{Correction, SourceState, SourceStatus, StalePage, Status};
use super::task::{SourceOptions, SourceTask, classify, classify_unread, displaced};
use super::{Selection, known_sources};
use crate::review::evidence;

pub struct SourceScan {
    pub sources: Vec<SourceStatus>,
    /// By source, the cited passages that it no longer holds.
    lost: BTreeMap<String, BTreeSet<PassageId>>,
    /// Sources whose change is not compiled yet, or which may only be on their way through sync.
    unsettled: BTreeSet<String>,
}

pub async fn status(session: &Session, host: &dyn Host, _request: NoRequest) -> Result<Status> {
    let wiki = Wiki::open(session, host).await?;
    let was_staged = session.staged.get();
    let sources = Sources::new(session, host);
    let mut survey = SourceScan::take(&wiki, host, &sources).await?;
    for folder in crate::code::changed(&wiki, host).await? {
        let detail = Some("It is a code repository.".into());
        survey.sources.push(SourceStatus {
            detail,
            ..status_of(&wiki, &folder, SourceState::Changed, None)
        });
    }
    let layout = &wiki.schema.layout;
    let initialised = [&layout.schema, &layout.log]
        .iter()
        .any(|path| wiki.vault().contains(path));
    let mut status = Status {
        initialised,
        index: layout.index.clone(),
        pages: wiki.catalog.pages.len(),
        ..Status::default()
    };
    for path in wiki.citing_files() {
        let Some(page) = wiki.page(&path) else {
            continue;
        };
        let stale: BTreeSet<&String> = page
            .citations()
            .filter(|citation| survey.is_lost(citation))
            .map(|citation| &citation.source)
            .collect();
        if !stale.is_empty() {
            status.stale.push(StalePage {
                path: path.clone(),
                sources: stale.into_iter().cloned().collect(),
            });
            status
                .corrections
                .extend(survey.corrections(&wiki, &path, &page));
        }
        status
            .disputes
            .extend(crate::review::decisions::disputes(&wiki, &path, &page));
    }
    // While a batch runs, its queue is not one that was interrupted.
    if let Some(queue) = Selection::saved(host)
        .await?
        .filter(|_| !session.writing.get())
    {
        for item in &queue.items {
            let options = SourceOptions {
                is_named: false,
                upgrade: queue.upgrade,
                topic: queue.topic.as_ref(),
            };
            if sources
                .get(&item.path)
                .await
                .is_ok_and(|source| SourceTask::compile(&wiki, source, options).is_ok())
            {
                status.queued.push(item.path.clone());
            }
        }
    }
    Ok(Status {
        sources: survey.sources,
        provisional: was_staged || session.staged.get(),
        ..status
    })
}

impl SourceScan {
    pub async fn take(wiki: &Wiki<'_>, host: &dyn Host, sources: &Sources<'_>) -> Result<Self> {
        let mut quotes: BTreeMap<String, BTreeMap<PassageId, String>> = BTreeMap::new();
        for page in wiki
            .citing_files()
            .iter()
            .filter_map(|path| wiki.page(path))
        {
            for footnote in page.footnotes {
                let Citation {
                    source, id, quote, ..
                } = footnote.citation;
                quotes.entry(source).or_default().insert(id, quote);
            }
        }
        let mut survey = Self {
            sources: Vec::new(),
            lost: BTreeMap::new(),
            unsettled: BTreeSet::new(),
        };
        let listed = known_sources(wiki);
        let cited_notes: Vec<String> = quotes
            .keys()
            .filter(|path| wiki.vault().contains(path))
            .cloned()
            .collect();
        let has_missing = wiki
            .catalog
            .missing(&wiki.vault())
            .iter()
            .any(|record| record.is_active());
        let mut twins = BTreeMap::new();
        for path in listed
            .iter()
            .chain(cited_notes.iter().filter(|path| !listed.contains(*path)))
        {
            // An adopted wiki may cover hundreds of long sources, on whose words nothing depends.
            let is_unused = !has_missing
                && !quotes.contains_key(path)
                && wiki.catalog.record_of(path).is_none();
            if is_unused && wiki.schema.covered.contains(&wiki.vault(), path) {
                survey
                    .sources
                    .push(status_of(wiki, path, SourceState::Covered, None));
                continue;
            }
            host.checkpoint().await?;
            let source = sources.get(path).await;
            let awaits_transcription = source.is_err()
                && sources
                    .get_untranscribed(path)
                    .await
                    .is_ok_and(|source| crate::transcribe::is_expected(wiki, &source));
            let (mut state, mut record) = match &source {
                Ok(source) => classify(wiki, source),
                Err(error) => match classify_unread(wiki, path, error) {
                    (SourceState::Unreadable, None) if awaits_transcription => {
                        (SourceState::New, None)
                    }
                    (SourceState::Unreadable, record) if awaits_transcription => {
                        (SourceState::Changed, record)
                    }
                    found => found,
                },
            };
            let known_as = record
                .as_ref()
                .filter(|_| state == SourceState::Renamed)
                .map_or(path, |record| &record.source);
            let holds = |quote: &str| {
                state != SourceState::Retracted
                    && source
                        .as_ref()
                        .is_ok_and(|source| source.find(quote).is_some())
            };
            let cited = quotes.remove(known_as).unwrap_or_default();
            survey.lost.entry(known_as.clone()).or_default().extend(
                cited
                    .into_iter()
                    .filter(|(_, quote)| !holds(quote))
                    .map(|(id, _)| id),
            );
            if matches!(
                state,
                SourceState::Changed | SourceState::Renamed | SourceState::Unreadable
            ) {
                survey.unsettled.insert(known_as.clone());
            }
            // This comes last because the quotes stay with the old path, which is still a source.
            if let (SourceState::Duplicate, Ok(source)) = (state, &source)
                && let Some(old) = displaced(wiki, sources, source).await
            {
                (state, record) = (SourceState::Renamed, Some(old));
            }
            if let (SourceState::Changed, Ok(source)) = (state, &source) {
                let twin = wiki
                    .catalog
                    .records_with_words(&source.hash)
                    .find(|twin| twin.is_active() && twin.source != *path);
                twins.extend(twin.map(|twin| (path.as_str(), &**twin)));
            }
            let detail = match (state, &record, &source) {
                (SourceState::Retracted, ..) => None,
                (.., Err(error)) => Some(error.message.to_string()),
                (SourceState::Duplicate, Some(twin), _) => {
                    Some(format!("It has the same text as {}.", twin.source))
                }
                (SourceState::Renamed, Some(old), _) => Some(used_to_be(old)),
                _ => None,
            };
            if listed.contains(path) {
                survey.sources.push(SourceStatus {
                    detail,
                    ..status_of(wiki, path, state, record.as_deref())
                });
            }
        }
        for folder in crate::code::waiting(wiki) {
            let detail = Some("It is a code repository.".into());
            survey.sources.push(SourceStatus {
                detail,
                ..status_of(wiki, &folder, SourceState::New, None)
            });
        }
        survey.follow_chains(wiki, twins);
        let renamed: BTreeSet<_> = survey
            .sources
            .iter()
            .filter(|source| source.status == SourceState::Renamed)
            .map(|source| source.page.clone())
            .collect();
        for record in wiki
            .catalog
            .missing(&wiki.vault())
            .into_iter()
            .filter(|record| !renamed.contains(&Some(record.page.clone())))
        {
            let state = if record.is_active() {
                SourceState::Missing
            } else {
                SourceState::Retracted
            };
            survey
                .sources
                .push(status_of(wiki, &record.source, state, Some(record)));
        }
        for (source, cited) in quotes {
            if wiki
                .catalog
                .record_of(&source)
                .is_none_or(|record| record.is_active())
            {
                survey.unsettled.insert(source.clone());
            }
            survey
                .lost
                .entry(source)
                .or_default()
                .extend(cited.into_keys());
        }
        Ok(survey)
    }

    /// A file that took the path of a renamed source may itself have come from another. `twins` has, for each changed
    /// source, the record whose words it holds now.
    fn follow_chains(&mut self, wiki: &Wiki, mut twins: BTreeMap<&str, &Record>) {
        let renamed = self
            .sources
            .iter()
            .filter(|source| source.status == SourceState::Renamed);
        let mut vacated: Vec<&Record> = renamed
            .filter_map(|source| Some(&**wiki.catalog.records.get(source.page.as_ref()?)?))
            .collect();
        while let Some(record) = vacated.pop() {
            let Some(old) = twins.remove(record.source.as_str()) else {
                continue;
            };
            let has_left =
                !wiki.vault().contains(&old.source) || twins.contains_key(old.source.as_str());
            if let Some(status) = self
                .sources
                .iter_mut()
                .find(|source| has_left && source.path == record.source)
            {
                let moved = status_of(wiki, &record.source, SourceState::Renamed, Some(old));
                *status = SourceStatus {
                    detail: Some(used_to_be(old)),
                    ..moved
                };
                vacated.push(old);
            }
        }
    }

    /// Whether a citation's words are no longer in its source, or its source is missing or retracted.
    pub fn is_lost(&self, citation: &Citation) -> bool {
        self.lost
            .get(&citation.source)
            .is_some_and(|ids| ids.contains(&citation.id))
    }

    /// A person's block without the sentences whose source has changed for good or was retracted.
    pub fn corrected(&self, page: &Page, block: &Block) -> Option<Vec<Block>> {
        page.corrected(block, &|citation| {
            self.is_lost(citation) && !self.unsettled.contains(&citation.source)
        })
    }

    pub fn corrections(&self, wiki: &Wiki, path: &str, page: &Page) -> Vec<Correction> {
        let text = wiki.text(path).unwrap_or_default();
        let correction = |block: &Block| {
            let corrected = self.corrected(page, block)?;
            let lost = page
                .citations_in(block)
                .into_iter()
                .filter(|citation| self.is_lost(citation));
            Some(Correction {
                page: path.into(),
                id: short_hash(block.as_read()),
                line: 1 + text[..text.find(block.as_read()).unwrap_or(0)]
                    .matches('\n')
                    .count(),
                diff: diff::by_words(
                    &block.plain(),
                    &corrected
                        .iter()
                        .map(Block::plain)
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
                evidence: lost.map(|citation| evidence(wiki, citation)).collect(),
            })
        };
        page.blocks.iter().filter_map(correction).collect()
    }
}

fn used_to_be(old: &Record) -> String {
    format!("It used to be {}.", old.source)
}

fn status_of(
    wiki: &Wiki,
    path: &str,
    status: SourceState,
    record: Option<&Record>,
) -> SourceStatus {
    let fed = record
        .filter(|_| status != SourceState::Duplicate)
        .into_iter()
        .flat_map(|record| record.sent.keys());
    let pages = fed
        .filter(|page| wiki.vault().contains(page))
        .cloned()
        .collect();
    let pending = !matches!(
        status,
        SourceState::Compiled | SourceState::Retracted | SourceState::Covered
    );
    SourceStatus {
        path: path.into(),
        status,
        pending,
        page: record.map(|record| record.page.clone()),
        pages,
        detail: None,
    }
}
