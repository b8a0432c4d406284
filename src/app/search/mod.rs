//! The `search` and `embed` operations. A provider that fails costs a warning, never the results.

pub mod hybrid;
pub mod rerank;
#[cfg(test)]
mod tests;

use catena_compile::documents;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::search::{Hit, Query};
use catena_notes::vault::{Vault, title};
use catena_page::layout::Layout;
use catena_store::host::{Host, NoRequest};
use catena_store::model::Model;
use catena_store::session::embeddings::{self, EmbedReport};
use catena_store::session::{Session, refresh};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Deserialize, Tsify)]
#[serde(default)]
pub struct SearchRequest {
    pub queries: Vec<String>,
    pub limit: usize,
    pub folder: Option<String>,
    pub follow_links: bool,
    /// The last word of a query may be unfinished.
    pub as_you_type: bool,
    /// Calls no model, whatever the settings say.
    pub words_only: bool,
}

impl Default for SearchRequest {
    fn default() -> Self {
        Self {
            queries: Vec::new(),
            limit: 10,
            folder: None,
            follow_links: true,
            as_you_type: false,
            words_only: false,
        }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct SearchReport {
    pub results: Vec<SearchResult>,
    pub warnings: Vec<Message>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SearchResult {
    pub query: String,
    pub hits: Vec<Hit>,
}

pub async fn search(
    session: &Session,
    host: &dyn Host,
    request: SearchRequest,
) -> Result<SearchReport> {
    refresh::unless_watched(session, host).await?;
    if !session.freshness.watched.get() {
        documents::catch_up(session, host).await?;
    }
    let SearchRequest {
        queries,
        limit,
        folder,
        follow_links,
        as_you_type,
        words_only,
    } = request;
    let reranks = session.settings.borrow().rerank && !words_only;
    let layout = layout_with_log(session);
    let mut depth = if reranks {
        limit.max(rerank::CANDIDATES)
    } else {
        limit
    };
    if layout.is_some() {
        // Pages move up into the places of the log and the index.
        depth = depth.saturating_add(2);
    }
    let query = |text: String| Query {
        text,
        limit: depth,
        folder: folder.clone(),
        follow_links,
        as_you_type,
        ..Query::default()
    };
    let queries: Vec<Query> = queries.into_iter().map(query).collect();
    let mut warnings = if session.freshness.watched.get() {
        Vec::new()
    } else {
        unread(&session.vault.borrow())
    };
    let mut hits = None;
    if !words_only {
        let outcome = with_meaning(session, host, &queries).await;
        hits = or_warn(
            outcome,
            message!(searched_by_words, "Searched by words only"),
            &mut warnings,
        )?;
    }
    let mut hits = hits.unwrap_or_else(|| {
        queries
            .iter()
            .map(|query| session.vault.borrow().search(query))
            .collect()
    });
    if reranks {
        or_warn(
            rerank_all(session, host, &queries, &mut hits).await,
            message!(not_reranked, "The hits were not reranked"),
            &mut warnings,
        )?;
    }
    for (query, hits) in queries.iter().zip(&mut hits) {
        if let Some(layout) = &layout {
            put_listings_below_pages(layout, query, hits);
        }
        hits.truncate(limit);
    }
    let results = queries
        .into_iter()
        .zip(hits)
        .map(|(query, hits)| SearchResult {
            query: query.text,
            hits,
        });
    Ok(SearchReport {
        results: results.collect(),
        warnings,
    })
}

/// The wiki's layout, if it has a log. A schema that cannot be read stops no search.
fn layout_with_log(session: &Session) -> Option<Layout> {
    let layout = session.schema().ok()?.layout;
    session
        .vault
        .borrow()
        .contains(&layout.log)
        .then_some(layout)
}

/// The log and the index name every page, often many times. Unless a query is their name, they follow the pages.
fn put_listings_below_pages(layout: &Layout, query: &Query, hits: &mut [Hit]) {
    for listing in [&layout.index, &layout.log] {
        let at = hits.iter().position(|hit| hit.path == *listing);
        let last_page = hits.iter().rposition(|hit| layout.can_be_page(&hit.path));
        if let (Some(at), Some(last_page)) = (at, last_page)
            && at < last_page
            && !query.text.trim().eq_ignore_ascii_case(title(listing))
        {
            hits[at].score = hits[last_page].score;
            hits[at..=last_page].rotate_left(1);
        }
    }
}

/// Brings the embeddings up to date, if the settings name an embedding model.
pub async fn embed(session: &Session, host: &dyn Host, _request: NoRequest) -> Result<EmbedReport> {
    let Some(model) = session.settings.borrow().embedding.clone() else {
        return Ok(EmbedReport::default());
    };
    documents::index_documents(session, host, NoRequest {}).await?;
    embeddings::update(session, host, &model).await
}

async fn with_meaning(
    session: &Session,
    host: &dyn Host,
    queries: &[Query],
) -> Result<Vec<Vec<Hit>>> {
    // A host that watches the vault embeds in the background, and its searches do not wait for that.
    let model = session
        .settings
        .borrow()
        .embedding
        .clone()
        .filter(|_| !session.freshness.watched.get());
    if let Some(model) = model {
        embeddings::update(session, host, &model).await?;
    }
    hybrid::search(session, host, queries).await
}

async fn rerank_all(
    session: &Session,
    host: &dyn Host,
    queries: &[Query],
    hits: &mut [Vec<Hit>],
) -> Result<()> {
    let settings = session.settings.borrow().clone();
    let model = Model::new(host, &settings, settings.model.as_ref()).await?;
    for (query, hits) in queries.iter().zip(hits) {
        rerank::rerank(session, &model, query, hits).await?;
    }
    Ok(())
}

/// Names the first few notes whose text was not searched.
fn unread(vault: &Vault) -> Vec<Message> {
    let mut unread = vault
        .problems()
        .filter(|(path, _)| vault.version(path).is_none());
    let mut lines: Vec<Message> = unread
        .by_ref()
        .take(3)
        .map(|(path, why)| format!("{path}: {why}").into())
        .collect();
    lines.extend(
        Some(unread.count())
            .filter(|&more| more > 0)
            .map(|more| message!(more_unreadable, "{more} more cannot be read either.", more)),
    );
    lines
}

fn or_warn<T>(
    outcome: Result<T>,
    consequence: Message,
    warnings: &mut Vec<Message>,
) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(
            error @ Error {
                code: ErrorCode::Cancelled,
                ..
            },
        ) => Err(error),
        Err(error) => {
            warnings.push(message!(
                because_of_error,
                "{consequence}. {error}",
                consequence,
                error
            ));
            Ok(None)
        }
    }
}
