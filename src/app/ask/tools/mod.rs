//! The tools that read the wiki. Ask's model and an agent over MCP get the same ones.
//!
//! `for_answer` runs them within a question's scope, and numbers what it shows. `for_agent` runs them on the whole
//! vault, with plain results.

mod for_agent;
mod for_answer;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::{Host, NoRequest, Tool};
use catena_store::session::Session;
use serde::Deserialize;
use serde_json::{Value, json};
use tsify::Tsify;

pub use for_answer::{NO_DISPUTES, run, usable};

/// A call of a tool, with its arguments.
#[derive(Debug, Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
pub enum Call {
    ReadIndex {
        offset: Option<usize>,
    },
    Search {
        query: String,
        folder: Option<String>,
        limit: Option<usize>,
    },
    ReadPage {
        page: String,
        footnotes: Option<bool>,
        offset: Option<usize>,
    },
    ReadSource {
        source: String,
        around: Option<String>,
        offset: Option<usize>,
    },
    ListLinks {
        page: String,
    },
    ReadLog {
        limit: Option<usize>,
    },
    Status {},
}

const USUAL_LIMIT: usize = 10;
const MAX_LIMIT: usize = 200;
/// How many passages are shown before the place that was asked for.
const LEAD_PASSAGES: usize = 8;

impl Call {
    pub fn read(name: &str, arguments: &Value) -> Result<Self> {
        let arguments = if arguments.is_null() {
            &json!({})
        } else {
            arguments
        };
        serde_json::from_value(json!({"name": name, "arguments": arguments})).map_err(|cause| {
            let why = message!(
                bad_tool_call,
                "{name} cannot be called so: {cause}.",
                name,
                cause = cause.to_string()
            );
            Error::new(ErrorCode::Usage, why)
        })
    }
}

fn definitions() -> Vec<Tool> {
    let text = |description: &str| json!({"type": "string", "description": description});
    let page = || text("A page's title, or a path");
    let offset = || json!({"type": "integer", "minimum": 0, "description": "Where to go on, as a result said"});
    let limit = || json!({"type": "integer", "minimum": 1, "maximum": MAX_LIMIT});
    let footnotes =
        json!({"type": "boolean", "description": "Also show the quotes behind its sentences"});
    vec![
        tool(
            "read_index",
            "Read the wiki's index, which has a line for each page.",
            json!({"offset": offset()}),
            &[],
        ),
        tool(
            "search",
            "Search pages and sources by their words. A query can hold \"a phrase\", prefix*, -word, tag: and type:.",
            json!({"query": {"type": "string"}, "folder": {"type": "string"}, "limit": limit()}),
            &["query"],
        ),
        tool(
            "read_page",
            "Read a page in full.",
            json!({"page": page(), "footnotes": footnotes, "offset": offset()}),
            &["page"],
        ),
        tool(
            "read_source",
            "Read a source's own words, from its start or around a place.",
            json!({"source": text("Its path or title"), "around": text("Words or a heading to open it at"), "offset": offset()}),
            &["source"],
        ),
        tool(
            "list_links",
            "List what a page or source links to, and what links to it.",
            json!({"page": page()}),
            &["page"],
        ),
        tool(
            "read_log",
            "Read what was done to the wiki, latest first.",
            json!({"limit": limit()}),
            &[],
        ),
        tool(
            "status",
            "List where sources disagree, the sources that are not compiled yet, stale pages, and gaps in the wiki.",
            json!({}),
            &[],
        ),
    ]
}

pub fn tool(name: &str, description: &str, properties: Value, required: &[&str]) -> Tool {
    let mut parameters = json!({"type": "object"});
    parameters["properties"] = properties;
    if !required.is_empty() {
        parameters["required"] = json!(required);
    }
    Tool {
        name: name.into(),
        description: description.into(),
        parameters,
    }
}

/// The log's entries, latest first. Each is its heading, and the lines below that.
fn log_entries(wiki: &catena_store::wiki::Wiki, limit: Option<usize>) -> Vec<String> {
    let layout = &wiki.schema.layout;
    let log = format!("\n{}", wiki.text(&layout.log).unwrap_or_default());
    let mut entries: Vec<&str> = log.split("\n## ").skip(1).collect();
    if !layout.log_is_newest_first {
        entries.reverse();
    }
    entries
        .into_iter()
        .take(limit.unwrap_or(USUAL_LIMIT))
        .map(|entry| entry.trim().into())
        .collect()
}

#[derive(Debug, Deserialize, Tsify)]
pub struct ToolRequest {
    pub name: String,
    #[tsify(type = "Record<string, unknown>")]
    pub arguments: Value,
}

pub async fn tools(_: &Session, _: &dyn Host, _: NoRequest) -> Result<Vec<Tool>> {
    Ok(definitions())
}

/// Runs a tool for an agent, and gives the texts of its result.
pub async fn call_tool(
    session: &Session,
    host: &dyn Host,
    request: ToolRequest,
) -> Result<Vec<String>> {
    for_agent::run(
        session,
        host,
        Call::read(&request.name, &request.arguments)?,
    )
    .await
}
