//! A page's citations, each with whether its source still has the words.

use catena_notes::error::Result;
use catena_page::INFERENCE_WORDS;
use catena_page::citation::Citation;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;

use super::NoteRequest;

#[derive(Debug, Serialize, Tsify)]
pub struct PageCitations {
    pub citations: Vec<ShownCitation>,
    /// The words that mark an inference, in lower case.
    pub inference_words: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ShownCitation {
    /// The footnote's label, in lower case.
    pub label: String,
    pub source: String,
    /// The source's title, with the place where it has one.
    pub title: String,
    pub quote: String,
    pub state: QuoteState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum QuoteState {
    Holds,
    /// The source no longer has the words, or cannot be read.
    Changed,
    Missing,
    Retracted,
}

/// None for a file that is gone or has no citations.
pub async fn page_citations(
    session: &Session,
    host: &dyn Host,
    request: NoteRequest,
) -> Result<PageCitations> {
    let wiki = Wiki::open(session, host).await?;
    Ok(PageCitations {
        citations: citations_of(&wiki, &Sources::new(session, host), &request.path).await,
        inference_words: INFERENCE_WORDS
            .iter()
            .map(|(_, word)| word.to_lowercase())
            .collect(),
    })
}

/// In the order of their sources.
pub(super) async fn citations_of(
    wiki: &Wiki<'_>,
    sources: &Sources<'_>,
    path: &str,
) -> Vec<ShownCitation> {
    let mut footnotes = wiki
        .page(path)
        .map(|page| page.footnotes)
        .unwrap_or_default();
    // Only the last few sources stay in memory, so each is asked for in one go.
    footnotes.sort_by(|one, other| one.citation.source.cmp(&other.citation.source));
    let mut shown = Vec::new();
    for footnote in footnotes {
        let state = state_of(wiki, sources, &footnote.citation).await;
        let Citation {
            source,
            link,
            quote,
            ..
        } = footnote.citation;
        shown.push(ShownCitation {
            label: footnote.label,
            source,
            title: link.label,
            quote,
            state,
        });
    }
    shown
}

async fn state_of(wiki: &Wiki<'_>, sources: &Sources<'_>, citation: &Citation) -> QuoteState {
    if wiki
        .catalog
        .record_of(&citation.source)
        .is_some_and(|record| !record.is_active())
    {
        return QuoteState::Retracted;
    }
    match sources.get(&citation.source).await {
        Ok(source) if wiki.holds_quote(&source, citation) => QuoteState::Holds,
        Err(_) if !wiki.vault().contains(&citation.source) => QuoteState::Missing,
        _ => QuoteState::Changed,
    }
}
