//! Compares the wiki with its sources: which are new or changed, and which quotes no longer hold. It changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::Passage;
use catena_notes::error::Result;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::message;
use catena_notes::message::{Message, counted};
use catena_notes::order;

use catena_page::citation::Citation;
use catena_page::record::Record;
use catena_page::{Block, Page};
use catena_store::change::diff;
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::at_rest::{self, Cited, PageQuotes};
use super::follow::{Classified, Following};
use super::state::why_held;
use super::status::{Correction, SourceState, SourceStatus, evidence, has_language_model};
use super::{Item, known_sources};

#[derive(Default)]
pub struct SourceScan {
    pub sources: Vec<SourceStatus>,
    /// By source, the cited passages that it no longer holds.
    lost: BTreeMap<String, BTreeSet<PassageId>>,
    /// Sources whose change is not compiled yet, or which may only be on their way through sync.
    unsettled: BTreeSet<String>,
    /// The pages with a footnote that is lost.
    pub(crate) doubtful_pages: BTreeSet<String>,
    pub(crate) following: Following,
    pub(crate) offers: Vec<Correction>,
}

impl SourceScan {
    pub async fn take(wiki: &Wiki<'_>, host: &dyn Host, sources: &Sources<'_>) -> Result<Self> {
        let mut scan = Self::default();
        let mut cited = Cited::of(wiki, host).await;
        let listed = known_sources(wiki);
        let mut paths = Vec::new();
        for path in &listed {
            // An adopted wiki may cover hundreds of long sources, on whose words nothing depends.
            let is_unused = !wiki.catalog.has_record_of(path) && !cited.0.contains_key(path);
            if is_unused && wiki.schema.covered.contains(&wiki.vault(), path) {
                scan.sources
                    .push(status_of(wiki, path, SourceState::Covered, None));
            } else {
                paths.push(path.as_str());
            }
        }
        let unnamed = |path: &str| Item {
            path: path.into(),
            is_named: false,
        };
        let (mut items, mut resting) = (Vec::new(), Vec::new());
        for (path, rest) in paths
            .iter()
            .zip(at_rest::find(wiki, host, &paths, &cited).await?)
        {
            match rest {
                Some(rest) => {
                    cited.0.remove(*path);
                    resting.push((*path, rest.state));
                }
                None => items.push(unnamed(path)),
            }
        }
        let (mut quotes, mut pages) = (BTreeMap::new(), PageQuotes::default());
        for (source, passages) in &cited.0 {
            let mut own: BTreeMap<PassageId, Citation> = BTreeMap::new();
            for quote in passages {
                own.extend(
                    pages
                        .find(wiki, source, quote)
                        .map(|found| (found.id, found.clone())),
                );
            }
            if wiki.can_cite(source) && wiki.vault().contains(source) {
                own.retain(|_, citation| !wiki.has_own_words(source, &citation.quote));
                scan.lost.insert(source.clone(), own.into_keys().collect());
                continue;
            }
            if wiki.vault().contains(source) && !listed.contains(source) {
                items.push(unnamed(source));
            }
            quotes.insert(source.clone(), own);
        }
        drop(pages);
        let mut unread = Vec::new();
        let visit = &mut |file: Classified| {
            if let Some(path) = file.cited_as {
                let cited = quotes.remove(path).unwrap_or_default().into_values();
                let lost = cited
                    .filter(|citation| !file.holds(citation))
                    .map(|citation| citation.id);
                scan.lost.entry(path.into()).or_default().extend(lost);
                use SourceState::{Changed, Held, Renamed, Unreadable};
                if matches!(file.state, Changed | Held | Renamed | Unreadable) {
                    scan.unsettled.insert(path.into());
                }
            }
            scan.offers.extend(offers_of(&file));
            if file.followed.is_some()
                || (listed.contains(file.path) && file.wiki.is_source(file.path))
            {
                if file.state == SourceState::Unreadable {
                    unread.push(scan.sources.len());
                }
                let status = status_of(wiki, file.path, file.state, file.record.as_deref());
                scan.sources.push(SourceStatus {
                    detail: detail_of(&file),
                    next: file.state.next(wiki, file.source.is_ok()),
                    ..status
                });
            }
        };
        let following = Following::find(wiki, host, sources, &items, visit).await?;
        for at in unread {
            let status = &mut scan.sources[at];
            let pictures = sources.get_untranscribed(&status.path).await;
            // It has nothing but pictures, and the chosen model may yet read them.
            if pictures.is_ok_and(|source| source.passages.is_empty() && has_language_model(wiki)) {
                status.status = if status.page.is_some() {
                    SourceState::Changed
                } else {
                    SourceState::New
                };
                status.next = status.status.next(wiki, true);
            }
        }
        let arrived = following.destinations();
        for (path, state) in resting
            .into_iter()
            .filter(|(path, _)| !arrived.contains(path))
        {
            let record = wiki.catalog.record_of(path);
            scan.sources
                .push(status_of(wiki, path, state, record.map(|record| &**record)));
        }
        order::by_str(&mut scan.sources, |source| &source.path);
        for folder in crate::code::waiting(wiki) {
            let detail = Some(message!(is_repository, "It is a code repository."));
            scan.sources.push(SourceStatus {
                detail,
                ..status_of(wiki, &folder, SourceState::New, None)
            });
        }
        for record in wiki.catalog.missing(&wiki.vault()) {
            if !following.changes.contains_key(&record.page) {
                let state = if record.is_active() {
                    SourceState::Missing
                } else {
                    SourceState::Retracted
                };
                scan.sources
                    .push(status_of(wiki, &record.source, state, Some(record)));
            }
        }
        for (source, cited) in quotes {
            if wiki
                .catalog
                .record_of(&source)
                .is_none_or(|record| record.is_active())
            {
                scan.unsettled.insert(source.clone());
            }
            scan.lost
                .entry(source)
                .or_default()
                .extend(cited.into_keys());
        }
        for (source, passages) in &cited.0 {
            let is_lost =
                |id: &PassageId| scan.lost.get(source).is_some_and(|ids| ids.contains(id));
            let lost = passages.iter().filter(|(_, id)| is_lost(id));
            scan.doubtful_pages
                .extend(lost.map(|(page, _)| page.to_string()));
        }
        Ok(Self { following, ..scan })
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
                offered_by: None,
                evidence: lost.map(|citation| evidence(wiki, citation)).collect(),
            })
        };
        page.blocks.iter().filter_map(correction).collect()
    }
}

fn offers_of(file: &Classified) -> Vec<Correction> {
    let (Some(record), Ok(source)) = (&file.record, file.source) else {
        return Vec::new();
    };
    let offered = source
        .passages
        .iter()
        .filter(|passage| record.source == file.path && record.offered.contains_key(&passage.id));
    let offer = |passage: &Passage| Correction {
        page: record.page.clone(),
        id: passage.id.as_str().into(),
        line: 1,
        diff: diff::by_words("", &passage.text),
        offered_by: Some(file.path.into()),
        evidence: vec![evidence(file.wiki, &file.wiki.cite(source, passage))],
    };
    offered.map(offer).collect()
}

fn detail_of(file: &Classified) -> Option<Message> {
    match (file.state, &file.record, file.source) {
        (SourceState::Retracted, ..) => None,
        (.., Err(error)) => Some(error.message.clone()),
        (SourceState::Duplicate, Some(twin), _) => Some(message!(
            same_text_as,
            "It has the same text as {source}.",
            source = twin.source
        )),
        (SourceState::Held, Some(record), _) => Some(why_held(record)),
        (SourceState::Renamed, ..) => Some(message!(
            used_to_be,
            "It used to be {path}.",
            path = file.followed?.old_path()?
        )),
        (SourceState::Incomplete, Some(record), _) => {
            let pages: Vec<String> = file
                .wiki
                .catalog
                .receipts
                .behind(record)
                .into_iter()
                .cloned()
                .collect();
            Some(message!(
                pages_behind,
                "Its work is missing from {pages}.",
                pages = pages.join(", ")
            ))
        }
        (_, Some(record), Ok(source)) if !record.carried.is_empty() => {
            let unseen = source.ids().intersection(&record.carried).count();
            (unseen > 0).then(|| message!(
                read_differently,
                "It is read better than when it was compiled. No model has seen {passages} in these words; to send them, name the source with --upgrade.",
                passages = counted(unseen, "passage")
            ))
        }
        _ => None,
    }
}

pub(crate) fn status_of(
    wiki: &Wiki,
    path: &str,
    status: SourceState,
    record: Option<&Record>,
) -> SourceStatus {
    let fed = record
        .filter(|record| record.source == path)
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
        next: status.next(wiki, true),
        page: record.map(|record| record.page.clone()),
        pages,
        detail: None,
    }
}
