//! What the wiki has on one note: what a page rests on, what a source fed, or the pages that any other note is about.

use std::collections::BTreeSet;

use catena_compile::review::decisions::disputes;
use catena_compile::select::status::{Dispute, SourceAction, SourceState};
use catena_compile::select::{classify, classify_unread, refusal};
use catena_notes::error::Result;
use catena_notes::search::terms;
use catena_notes::vault::title;
use catena_page::record::Record;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;

use super::NoteRequest;
use super::citations::{QuoteState, citations_of};

const MAX_RELATED: usize = 30;
/// The best hits for a note's title follow the pages that it names.
const SEARCH_HITS: usize = 5;

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AboutNote {
    Page {
        can_revise: bool,
        sources: Vec<CitedSource>,
        disputes: Vec<Dispute>,
        /// Those that it links to, then those that link to it.
        related: Vec<RelatedPage>,
    },
    Source {
        state: SourceState,
        next: Option<SourceAction>,
        /// The source's own page.
        page: String,
        fed: Vec<FedPage>,
    },
    Other {
        can_compile: bool,
        related: Vec<RelatedPage>,
    },
}

#[derive(Debug, Serialize, Tsify)]
pub struct CitedSource {
    pub path: String,
    pub title: String,
    pub quotes: usize,
    /// How many of the quotes no longer hold.
    pub stale: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FedPage {
    pub path: String,
    pub quotes: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct RelatedPage {
    pub path: String,
    pub description: String,
}

pub async fn about_note(
    session: &Session,
    host: &dyn Host,
    request: NoteRequest,
) -> Result<AboutNote> {
    let (wiki, path) = (Wiki::open(session, host).await?, request.path.as_str());
    let sources = Sources::new(session, host);
    if wiki.can_cite(path) {
        return Ok(about_page(&wiki, &sources, path).await);
    }
    match wiki.catalog.record_of(path) {
        Some(record) => Ok(about_source(&wiki, &sources, record).await),
        None => Ok(about_other(&wiki, path)),
    }
}

async fn about_page(wiki: &Wiki<'_>, sources: &Sources<'_>, path: &str) -> AboutNote {
    let mut cited = Vec::new();
    for quotes in citations_of(wiki, sources, path)
        .await
        .chunk_by(|one, other| one.source == other.source)
    {
        let source = &quotes[0].source;
        let record = wiki.catalog.record_of(source);
        cited.push(CitedSource {
            path: source.clone(),
            title: record.map_or(title(source), |record| &record.title).into(),
            quotes: quotes.len(),
            stale: quotes
                .iter()
                .filter(|quote| quote.state != QuoteState::Holds)
                .count(),
        });
    }
    let mut neighbours = linked_from(wiki, path);
    neighbours.extend(wiki.vault().backlinks(path).into_iter().map(String::from));
    let page = wiki.page(path);
    AboutNote::Page {
        can_revise: wiki.catalog.pages.contains_key(path) && !cited.is_empty(),
        sources: cited,
        disputes: page
            .map(|page| disputes(wiki, path, &page))
            .unwrap_or_default(),
        related: pages_among(wiki, neighbours, path),
    }
}

async fn about_source(wiki: &Wiki<'_>, sources: &Sources<'_>, record: &Record) -> AboutNote {
    let source = sources.get(&record.source).await;
    let (state, _) = match &source {
        Ok(source) => classify(wiki, source),
        Err(error) => classify_unread(wiki, &record.source, error),
    };
    let mut fed = Vec::new();
    for path in record.sent.keys() {
        let Some(page) = wiki.page(path) else {
            continue;
        };
        let quotes = page
            .footnotes
            .iter()
            .filter(|footnote| footnote.citation.source == record.source);
        fed.push(FedPage {
            path: path.clone(),
            quotes: quotes.count(),
        });
    }
    AboutNote::Source {
        state,
        next: state.next(wiki, source.is_ok()),
        page: record.page.clone(),
        fed,
    }
}

fn about_other(wiki: &Wiki, path: &str) -> AboutNote {
    let text = format!("{}\n{}", title(path), wiki.text(path).unwrap_or_default());
    // With a space at either end, a name is found only as whole words.
    let spaced = |text: &str| format!(" {} ", terms(text).join(" "));
    let words = spaced(&text);
    let mut found = linked_from(wiki, path);
    for (page, info) in &wiki.catalog.pages {
        let mut names = info
            .aliases
            .iter()
            .chain([&info.title])
            .map(|name| spaced(name));
        if names.any(|name| !name.trim().is_empty() && words.contains(&name)) {
            found.push(page.clone());
        }
    }
    found.extend(wiki.related(title(path).into(), &wiki.schema.layout.wiki, SEARCH_HITS));
    AboutNote::Other {
        can_compile: refusal(wiki, path).is_none(),
        related: pages_among(wiki, found, path),
    }
}

fn linked_from(wiki: &Wiki, path: &str) -> Vec<String> {
    let vault = wiki.vault();
    let targets = vault
        .links(path)
        .into_iter()
        .filter_map(|link| vault.resolve(link, path));
    targets.map(String::from).collect()
}

/// The first few of these files that are subject pages or answers, each once, and without the note itself.
fn pages_among(wiki: &Wiki, paths: Vec<String>, note: &str) -> Vec<RelatedPage> {
    let mut seen = BTreeSet::from([note.to_owned()]);
    let mut pages = Vec::new();
    for path in paths {
        if let Some(info) = wiki.catalog.pages.get(&path)
            && seen.insert(path.clone())
        {
            pages.push(RelatedPage {
                path,
                description: info.description.clone(),
            });
        }
    }
    pages.truncate(MAX_RELATED);
    pages
}
