//! The search services: SearXNG's JSON API, and Tavily's.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::truncate;
use catena_store::host::{ApiCall, Host, ServiceKey};
use catena_store::settings::{SearchService, Settings};
use serde_json::{Value, json};
use url::Url;

use super::WebResult;
use crate::add::web::{Answer, NamedBy, Web, is_plainly_private, without_secrets};

const TAVILY: &str = "https://api.tavily.com";
/// For each query.
pub const RESULTS: usize = 6;

pub struct Service {
    kind: SearchService,
    /// Where a search goes.
    url: Url,
}

impl Service {
    pub fn of(settings: &Settings) -> Result<Self> {
        let refuse = |message| Error::new(ErrorCode::Settings, message);
        let chosen = settings.web_search.as_ref().ok_or_else(|| {
            refuse(message!(research_off, "Research is off until a search service is chosen. Pick SearXNG or Tavily in the settings."))
        })?;
        let usual = (chosen.service == SearchService::Tavily).then_some(TAVILY);
        let given = chosen
            .base_url
            .as_deref()
            .map(str::trim)
            .filter(|url| !url.is_empty());
        let url = given.or(usual).and_then(|url| Url::parse(url).ok());
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                refuse(message!(
                    research_needs_address,
                    "The search service needs its address, such as http://localhost:8888."
                ))
            })?;
        // People paste the address of a page of results, too.
        let base = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/search")
            .to_owned();
        url.set_path(&format!("{base}/search"));
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self {
            kind: chosen.service,
            url,
        })
    }

    pub fn name(&self) -> String {
        self.url.host_str().unwrap_or_default().into()
    }

    pub async fn search(&self, host: &dyn Host, query: &str) -> Result<Vec<WebResult>> {
        let (mut url, mut call) = (self.url.clone(), ApiCall::default());
        match self.kind {
            SearchService::Searxng => {
                url.query_pairs_mut()
                    .append_pair("q", query)
                    .append_pair("format", "json");
            }
            SearchService::Tavily => {
                call.key = Some(ServiceKey::Tavily);
                call.body = Some(
                    json!({"query": query, "max_results": RESULTS, "search_depth": "basic"})
                        .to_string(),
                );
            }
        }
        let answer = Web {
            host,
            named_by: NamedBy::Person,
        }
        .call(&url, call)
        .await?;
        let found = answer.json["results"]
            .as_array()
            .filter(|_| answer.status == 200);
        let result = |found: &Value| {
            let url = Url::parse(found["url"].as_str()?).ok()?;
            let is_allowed = answer.referrer.is_private || !is_plainly_private(&url);
            let url = without_secrets(&url);
            let text = |key: &str, length| {
                truncate(&one_line(found[key].as_str().unwrap_or_default()), length)
            };
            let title = Some(text("title", 200)).filter(|title| !title.is_empty());
            (is_allowed && matches!(url.scheme(), "http" | "https")).then(|| WebResult {
                title: title.unwrap_or_else(|| url.to_string()),
                url: url.into(),
                snippet: text("content", 240),
                saved: None,
            })
        };
        let found = found.ok_or_else(|| self.failure(&answer))?;
        Ok(found.iter().filter_map(result).take(RESULTS).collect())
    }

    fn failure(&self, Answer { status, .. }: &Answer) -> Error {
        let service = self.name();
        let (code, message) = match (self.kind, *status) {
            (SearchService::Searxng, 403) => (
                ErrorCode::Settings,
                message!(
                    searxng_no_json,
                    "{service} does not answer in JSON. Add json to search.formats in its settings.yml, or use another instance.",
                    service
                ),
            ),
            (SearchService::Tavily, 401 | 403) => (
                ErrorCode::Auth,
                message!(
                    tavily_bad_key,
                    "Tavily rejected the API key. Copy it again."
                ),
            ),
            (SearchService::Tavily, 402 | 432 | 433) => (
                ErrorCode::Credit,
                message!(
                    tavily_no_credit,
                    "Tavily has no credit left for this key. Raise the plan's limit, or wait until it is renewed."
                ),
            ),
            (_, 200..=404) => (
                ErrorCode::Settings,
                message!(
                    service_unreadable,
                    "The answer from {address} cannot be read. Check the address, or try again later.",
                    address = without_secrets(&self.url).to_string()
                ),
            ),
            (_, status) => (
                if status == 429 {
                    ErrorCode::RateLimit
                } else {
                    ErrorCode::Unreachable
                },
                message!(
                    service_failed,
                    "{service} failed with status {status}. Try again later.",
                    service,
                    status
                ),
            ),
        };
        Error::new(code, message)
    }
}
