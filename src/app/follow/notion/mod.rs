//! Refreshes a Notion page or database, and every page below it, through Notion's API.

mod blocks;
mod properties;

use std::collections::{BTreeSet, VecDeque};

use catena_formats::parts::Part;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::meta::Meta;
use catena_notes::wording::{first_of, truncate};
use catena_store::host::{ApiCall, ServiceKey};
use serde_json::{Value, json};
use url::Url;

use super::keeper::{Keeper, version_of};
use crate::add::page::Article;
use crate::add::web::{self, Answer, Web};
use blocks::Reading;

const API: &str = "https://api.notion.com/v1";
const API_VERSION: &str = "2025-09-03";
const SITE: &str = "https://www.notion.so/";
const FOLDER: &str = "Notion";
/// Folders below this are left out of a path, which Windows limits.
const MAX_FOLDERS: usize = 5;
const MAX_PAGES: usize = 2000;
/// Blocks inside each other, and requests for one list. Both only keep a faulty reply from going on for ever.
const MAX_DEPTH: usize = 30;
const MAX_REQUESTS: usize = 200;

/// A page or database that has yet to be read.
enum Node {
    Page(String),
    Database(String),
    /// A page whose properties have come already, as a database's rows do.
    Fetched(Box<Answer>),
}

pub async fn refresh(keeper: &mut Keeper<'_>, id: &str) -> Result<()> {
    let api = keeper
        .options
        .notion_api
        .as_deref()
        .unwrap_or(API)
        .trim_end_matches('/');
    let notion = Notion {
        web: keeper.web,
        api,
    };
    let top = vec![FOLDER.to_owned()];
    // An address does not tell a page from a database.
    let root = match notion.ask(&format!("pages/{id}"), None).await {
        Ok(page) => Node::Fetched(Box::new(page)),
        Err(error) if error.code == ErrorCode::NotFound => Node::Database(id.into()),
        Err(error) => return Err(error),
    };
    let mut waiting = VecDeque::from([(root, top)]);
    let mut seen = BTreeSet::new();
    while let Some((node, mut folders)) = waiting.pop_front() {
        if seen.len() == MAX_PAGES {
            keeper.shelf.warn(message!(
                notion_too_many_pages,
                "{title}: only the first {pages} pages were read. Follow the pages below it one by one.",
                title = keeper.title,
                pages = MAX_PAGES
            ));
            break;
        }
        if !seen.insert(node.id()) {
            continue;
        }
        let is_root = seen.len() == 1;
        let (title, below) = match notion.visit(keeper, node, &folders).await {
            Ok(found) => found,
            Err(error) if is_root => return Err(error),
            Err(error) => {
                keeper.go_on_after(error)?;
                continue;
            }
        };
        folders.push(title);
        folders.truncate(MAX_FOLDERS);
        waiting.extend(below.into_iter().map(|node| (node, folders.clone())));
    }
    Ok(())
}

impl Node {
    fn id(&self) -> String {
        match self {
            Self::Page(id) | Self::Database(id) => id.clone(),
            Self::Fetched(page) => id_of(&page.json),
        }
    }
}

struct Notion<'a> {
    web: Web<'a>,
    api: &'a str,
}

impl Notion<'_> {
    /// Saves a page. Gives its title, and what lies below it.
    async fn visit(
        &self,
        keeper: &mut Keeper<'_>,
        node: Node,
        folders: &[String],
    ) -> Result<(String, Vec<Node>)> {
        let id = node.id();
        let page = match node {
            Node::Fetched(page) => *page,
            Node::Page(_) => self.ask(&format!("pages/{id}"), None).await?,
            Node::Database(_) => return self.database(keeper, &id).await,
        };
        let title = properties::title(&page.json);
        if keeper.title.is_empty() {
            keeper.title.clone_from(&title);
        }
        if page.json["in_trash"] == true {
            let message = message!(
                notion_in_trash,
                "“{title}” is in Notion's trash, and was not refreshed.",
                title
            );
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        let mut reading = Reading {
            parts: properties::parts(&page.json),
            ..Reading::default()
        };
        reading.read(&self.children(&id, 0).await?, 0);

        let origin = format!("{SITE}{id}");
        let article = Article {
            meta: Meta {
                title: Some(title.clone()),
                url: Some(origin.clone()),
                ..Meta::default()
            },
            parts: reading.parts,
            base: web::parse(SITE)?,
            referrer: page.referrer,
        };
        let has_content = article
            .parts
            .iter()
            .any(|part| !matches!(part, Part::Heading { .. }));
        let is_wanted = has_content || keeper.has_seen(&web::identity(&origin));
        if let Some(slot) = is_wanted
            .then(|| keeper.slot_at(&origin, &version_of(&article)))
            .flatten()
        {
            let folders: Vec<&str> = folders.iter().map(String::as_str).collect();
            keeper.save_article(slot, &folders, &article).await?;
            if !reading.unread.is_empty() {
                keeper.shelf.warn(message!(
                    notion_unread,
                    "{title}: these stayed in Notion: {names}.",
                    title,
                    names = first_of(&reading.unread, 8)
                ));
            }
        }
        let below = reading.pages.into_iter().map(Node::Page);
        Ok((
            title,
            below
                .chain(reading.databases.into_iter().map(Node::Database))
                .collect(),
        ))
    }

    async fn database(&self, keeper: &mut Keeper<'_>, id: &str) -> Result<(String, Vec<Node>)> {
        let Answer {
            json,
            status,
            referrer,
        } = self.ask(&format!("databases/{id}"), None).await?;
        let title = blocks::line(&json["title"]).plain();
        if keeper.title.is_empty() {
            keeper.title.clone_from(&title);
        }
        let mut rows = Vec::new();
        for source in json["data_sources"].as_array().into_iter().flatten() {
            let path = format!("data_sources/{}/query", id_of(source));
            rows.extend(self.all(&path, true).await?.into_iter().map(|json| {
                if json["object"] == "page" && json["properties"].is_object() {
                    Some(Node::Fetched(Box::new(Answer {
                        status,
                        json,
                        referrer,
                    })))
                } else {
                    (json["object"] == "page").then(|| Node::Page(id_of(&json)))
                }
            }));
        }
        Ok((title, rows.into_iter().flatten().collect()))
    }

    /// The blocks inside a page or block, each with its own as `children`.
    async fn children(&self, id: &str, depth: usize) -> Result<Vec<Value>> {
        let mut blocks = self.all(&format!("blocks/{id}/children"), false).await?;
        for block in &mut blocks {
            let is_page = block["type"] == "child_page" || block["type"] == "child_database";
            if block["has_children"] != true || is_page {
                continue;
            }
            match Box::pin(self.children_of(block, depth)).await {
                Ok(children) => block["children"] = children.into(),
                // A synced block may come from a page that is not shared. It is named as unread.
                Err(error) if error.code == ErrorCode::NotFound => {
                    block["type"] = "unshared_block".into()
                }
                Err(error) => return Err(error),
            }
        }
        Ok(blocks)
    }

    async fn children_of(&self, block: &Value, depth: usize) -> Result<Vec<Value>> {
        if depth == MAX_DEPTH {
            return Err(unreadable(self.api));
        }
        self.children(&id_of(block), depth + 1).await
    }

    /// Every result of a list that comes in parts.
    async fn all(&self, path: &str, is_query: bool) -> Result<Vec<Value>> {
        let (mut results, mut cursor) = (Vec::new(), None::<String>);
        for _ in 0..MAX_REQUESTS {
            let mut json = if is_query {
                let body = cursor.map_or(
                    json!({"page_size": 100}),
                    |at| json!({"page_size": 100, "start_cursor": at}),
                );
                self.ask(path, Some(body)).await?.json
            } else {
                let mut query = url::form_urlencoded::Serializer::new(String::new());
                query
                    .append_pair("page_size", "100")
                    .extend_pairs(cursor.map(|at| ("start_cursor", at)));
                self.ask(&format!("{path}?{}", query.finish()), None)
                    .await?
                    .json
            };
            let part = json["results"]
                .as_array_mut()
                .ok_or_else(|| unreadable(self.api))?;
            results.extend(part.drain(..).filter(Value::is_object));
            cursor = json["next_cursor"]
                .as_str()
                .filter(|_| json["has_more"] == true)
                .map(String::from);
            if cursor.is_none() {
                return Ok(results);
            }
        }
        Err(unreadable(self.api))
    }

    async fn ask(&self, path: &str, body: Option<Value>) -> Result<Answer> {
        let url: Url = web::parse(&format!("{}/{path}", self.api))?;
        let call = ApiCall {
            key: Some(ServiceKey::Notion),
            headers: vec![("notion-version".into(), API_VERSION.into())],
            body: body.map(|body| body.to_string()),
        };
        let answer = self.web.call(&url, call).await?;
        let reason = truncate(
            &one_line(answer.json["message"].as_str().unwrap_or_default()),
            200,
        );
        let (code, message) = match answer.status {
            200 if answer.json.is_object() => return Ok(answer),
            200 => return Err(unreadable(self.api)),
            401 => (
                ErrorCode::Auth,
                message!(
                    notion_bad_token,
                    "Notion rejected the token. Copy it again from your integration."
                ),
            ),
            400 | 403 | 404 => (
                ErrorCode::NotFound,
                message!(
                    notion_not_shared,
                    "Notion does not show a page ({reason}). In its menu, add your integration under “Connections”.",
                    reason
                ),
            ),
            status => (
                if status == 429 {
                    ErrorCode::RateLimit
                } else {
                    ErrorCode::Unreachable
                },
                message!(
                    service_failed,
                    "{service} failed with status {status}. Try again later.",
                    service = FOLDER,
                    status
                ),
            ),
        };
        Err(Error::new(code, message))
    }
}

/// An object's id, as a path can hold it.
fn id_of(object: &Value) -> String {
    let id = object["id"].as_str().unwrap_or_default();
    id.chars().filter(char::is_ascii_hexdigit).collect()
}

fn unreadable(api: &str) -> Error {
    let message = message!(
        service_unreadable,
        "The answer from {address} cannot be read. Check the address, or try again later.",
        address = api
    );
    Error::new(ErrorCode::Unreachable, message)
}
