//! Finds web pages that would fill a gap. It takes three steps, so that a person stands between them: the model
//! proposes queries, a search service answers those that were approved, and `add` saves the pages that were ticked.

mod service;
#[cfg(test)]
mod tests;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_store::host::{Host, Progress, Step};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::usage::Usage;
use catena_store::model::{Model, reply};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsify::Tsify;

use crate::add::known::KnownNotes;
use crate::add::web::identity;
use service::Service;

const SYSTEM: &str = include_str!("../prompts/research.md");
const PROPOSED_QUERIES: usize = 4;
const MAX_QUERIES: usize = 10;
/// Tavily takes no more.
const MAX_QUERY_CHARACTERS: usize = 390;
const RELATED_PAGES: usize = 5;

#[derive(Debug, Deserialize, Tsify)]
pub struct QueriesRequest {
    /// A question, or the name of a page that is wanted.
    pub question: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Queries {
    pub queries: Vec<String>,
    /// The host name that they would be sent to.
    pub service: String,
    pub usage: Usage,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct WebSearchRequest {
    pub queries: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct WebResults {
    /// Each query's best first, then each one's second best, and no page twice.
    pub results: Vec<WebResult>,
    pub warnings: Vec<Message>,
}

/// A page that a search found. All of it is plain text.
#[derive(Debug, Serialize, Tsify)]
pub struct WebResult {
    pub url: String,
    pub title: String,
    /// The service's own excerpt. It is shown, and never saved.
    pub snippet: String,
    /// The source that holds the page already.
    pub saved: Option<String>,
}

/// Sends nothing to the search service. Without a language model, the question is the only query.
pub async fn propose_queries(
    session: &Session,
    host: &dyn Host,
    request: QueriesRequest,
) -> Result<Queries> {
    let settings = session.settings.borrow().clone();
    let service = Service::of(&settings)?.name();
    let question = truncate(&one_line(&request.question), 2000);
    if question.is_empty() {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(research_no_question, "Say what to look for."),
        ));
    }
    let choice = settings.ask_model.as_ref().or(settings.model.as_ref());
    let model = match choice {
        Some(choice) => Some(Model::new(host, &settings, Some(choice)).await?),
        None => None,
    };
    let Some(model) = model.filter(|model| !model.is_builtin()) else {
        return Ok(Queries {
            queries: tidy(&[question]),
            service,
            usage: Usage::default(),
        });
    };

    show(
        host,
        message!(progress_proposing, "Thinking of queries"),
        0,
        1,
    );
    let wiki = Wiki::open(session, host).await?;
    let near = wiki.related(
        question.clone(),
        &wiki.schema.layout.wiki,
        4 * RELATED_PAGES,
    );
    let pages = near
        .iter()
        .filter(|path| wiki.catalog.pages.contains_key(*path));
    let related: Vec<&str> = pages.map(|path| title(path)).take(RELATED_PAGES).collect();
    let prompt = Prompt {
        task: "research",
        system: SYSTEM.trim_end().into(),
        text: format!(
            "Gap: {}\n\nNearest pages: {}",
            json!(question),
            json!(related)
        ),
        input: json!({"question": question, "related": related}),
        shape: Some(Shape::Object(vec![(
            "queries",
            Shape::Text.some(PROPOSED_QUERIES),
        )])),
    };
    let answer = model.json(&prompt).await;
    model.forget().await;
    let proposed: Vec<String> = reply::items(&answer?["queries"])
        .iter()
        .map(reply::text)
        .collect();
    let mut queries = tidy(&proposed);
    queries.truncate(PROPOSED_QUERIES);
    if queries.is_empty() {
        queries = tidy(&[question]);
    }
    Ok(Queries {
        queries,
        service,
        usage: model.usage(),
    })
}

/// Sends exactly these queries, and fetches none of the pages.
pub async fn search_web(
    session: &Session,
    host: &dyn Host,
    request: WebSearchRequest,
) -> Result<WebResults> {
    let service = Service::of(&session.settings.borrow())?;
    let queries = tidy(&request.queries);
    if !(1..=MAX_QUERIES).contains(&queries.len()) {
        let message = message!(
            research_query_count,
            "Give between 1 and {most} queries.",
            most = MAX_QUERIES
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    let (mut lists, mut warnings) = (Vec::new(), Vec::new());
    for (done, query) in queries.iter().enumerate() {
        show(
            host,
            message!(progress_searching_web, "Searching for “{query}”", query),
            done,
            queries.len(),
        );
        match service.search(host, query).await {
            Ok(found) if found.is_empty() => {
                warnings.push(message!(
                    research_nothing_found,
                    "Nothing was found for “{query}”.",
                    query
                ));
            }
            Ok(found) => lists.push(found.into_iter()),
            // What the earlier queries found has been paid for.
            Err(error) if !lists.is_empty() && error.code != ErrorCode::Cancelled => {
                warnings.push(error.message)
            }
            Err(error) => return Err(error),
        }
    }

    let saved = KnownNotes::of(&Wiki::open(session, host).await?);
    let mut results: Vec<WebResult> = Vec::new();
    for _ in 0..service::RESULTS {
        for result in lists.iter_mut().filter_map(Iterator::next) {
            let page = identity(&result.url);
            if results.iter().all(|other| identity(&other.url) != page) {
                results.push(WebResult {
                    saved: saved.with_origin(&result.url).last().cloned(),
                    ..result
                });
            }
        }
    }
    Ok(WebResults { results, warnings })
}

fn show(host: &dyn Host, message: Message, done: usize, total: usize) {
    host.progress(&Progress {
        step: Step::Read,
        path: None,
        message,
        done,
        total,
    });
}

/// Each on one line and short enough, without empty ones and repeats.
fn tidy(queries: &[String]) -> Vec<String> {
    let mut tidied: Vec<String> = Vec::new();
    for query in queries
        .iter()
        .map(|query| truncate(&one_line(query), MAX_QUERY_CHARACTERS))
    {
        let is_new = tidied
            .iter()
            .all(|other| other.to_lowercase() != query.to_lowercase());
        if is_new && query.contains(char::is_alphanumeric) {
            tidied.push(query);
        }
    }
    tidied
}
