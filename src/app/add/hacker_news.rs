//! Hacker News, through its search API: a note for each thread, with a heading for each comment. The article that a
//! story links to is not fetched.

use catena_formats::html;
use catena_formats::limits::TEXT_BYTES;
use catena_formats::parts::Part;
use catena_notes::dates;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::meta::Meta;
use serde_json::Value;
use url::Url;

use super::Adding;
use super::note::{Targets, web_link};
use super::web::Web;

pub const FOLDER: &str = "Hacker News";
const API: &str = "https://hn.algolia.com/api/v1";
const SITE: &str = "https://news.ycombinator.com/item?id=";

pub enum Wanted {
    Thread(u64),
    Search(String),
}

impl Wanted {
    pub fn parse(input: &str) -> Option<Self> {
        if let Some(words) = input
            .get(..3)
            .filter(|start| start.eq_ignore_ascii_case("hn:"))
            .map(|_| input[3..].trim())
        {
            return Some(
                words
                    .parse()
                    .map_or_else(|_| Self::Search(words.into()), Self::Thread),
            );
        }
        let url = Url::parse(input).ok()?;
        let value = |keys: &[&str]| {
            url.query_pairs()
                .find(|(key, _)| keys.contains(&&**key))
                .map(|(_, value)| value.into_owned())
        };
        match (url.host_str()?, url.path()) {
            ("news.ycombinator.com", "/item") => value(&["id"])?.parse().ok().map(Self::Thread),
            ("hn.algolia.com", "/") => value(&["q", "query"]).map(Self::Search),
            _ => None,
        }
    }
}

pub(super) async fn add(adding: &mut Adding<'_>, wanted: Wanted) -> Result<()> {
    let site = HackerNews::new(adding.web, adding.request.hn_api.as_deref());
    let words = match wanted {
        Wanted::Thread(id) => return add_thread(adding, &site, id).await,
        Wanted::Search(words) => words,
    };
    let hits = site.search("search", &words, adding.limit()).await?;
    if hits.is_empty() {
        return Err(Error::new(
            ErrorCode::NotFound,
            message!(
                hn_no_story,
                "Hacker News has no story about “{words}”. Try other words.",
                words
            ),
        ));
    }
    for hit in hits {
        match add_thread(adding, &site, hit.id).await {
            Err(error) if error.code != ErrorCode::Cancelled => adding.shelf.warn(error.message),
            other => other?,
        }
    }
    Ok(())
}

async fn add_thread(adding: &mut Adding<'_>, site: &HackerNews<'_>, id: u64) -> Result<()> {
    let (origin, (meta, body)) = (origin(id), site.thread(id).await?);
    if adding.shelf.holder_of(&origin, &body).is_none() {
        adding.shelf.save_version(&[FOLDER], &meta, &body, &origin);
    }
    Ok(())
}

pub fn origin(id: u64) -> String {
    format!("{SITE}{id}")
}

pub struct HackerNews<'a> {
    web: Web<'a>,
    api: &'a str,
}

/// A story that a search found.
pub struct Hit {
    pub id: u64,
    pub comments: u64,
}

impl<'a> HackerNews<'a> {
    pub fn new(web: Web<'a>, api: Option<&'a str>) -> Self {
        Self {
            web,
            api: api.unwrap_or(API).trim_end_matches('/'),
        }
    }

    /// `order` is the API's `search`, for the best first, or `search_by_date`.
    pub async fn search(&self, order: &str, words: &str, limit: usize) -> Result<Vec<Hit>> {
        if words.is_empty() {
            return Err(Error::new(
                ErrorCode::Usage,
                message!(
                    hn_needs_words,
                    "After hn:, give a thread's number or words to search for."
                ),
            ));
        }
        let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
        let found = self
            .ask(&format!(
                "{order}?query={query}&tags=story&hitsPerPage={limit}"
            ))
            .await?;
        let hit = |hit: &Value| {
            Some(Hit {
                id: hit["objectID"].as_str()?.parse().ok()?,
                comments: hit["num_comments"].as_u64().unwrap_or(0),
            })
        };
        let hits = found["hits"].as_array().into_iter().flatten();
        Ok(hits.filter_map(hit).take(limit).collect())
    }

    /// A thread's properties and Markdown.
    pub async fn thread(&self, id: u64) -> Result<(Meta, String)> {
        note(&self.ask(&format!("items/{id}")).await?, origin(id))
    }

    async fn ask(&self, path: &str) -> Result<Value> {
        let api = self.api;
        let url = Url::parse(&format!("{api}/{path}")).map_err(|_| {
            Error::new(
                ErrorCode::Usage,
                message!(
                    hn_bad_address,
                    "{api} is not a web address. Correct it.",
                    api
                ),
            )
        })?;
        serde_json::from_slice(&self.web.get(&url, None, TEXT_BYTES).await?.bytes).map_err(
            |cause| {
                Error::new(
                    ErrorCode::Unreadable,
                    message!(
                        answer_unreadable,
                        "The answer from {url} cannot be read ({cause}). Try again later.",
                        url = url.as_str(),
                        cause = cause.to_string()
                    ),
                )
            },
        )
    }
}

fn note(story: &Value, origin: String) -> Result<(Meta, String)> {
    let field = |key: &str| story[key].as_str().map(String::from);
    let Some(author) = field("author") else {
        return Err(Error::new(
            ErrorCode::NotFound,
            message!(
                hn_no_thread,
                "{origin} was deleted, or is no thread. Check its number.",
                origin
            ),
        ));
    };
    let title = field("title").unwrap_or_else(|| format!("Comment by {author}"));
    let base = Url::parse(&origin).ok();
    let targets = Targets {
        base: base.as_ref(),
        ..Targets::default()
    };
    let link = field("url").and_then(|address| targets.on_web(&address));
    let mut blocks = vec![
        link.map_or_else(|| escape(&title), |url| web_link(&title, &url)),
        words(story, &targets)?,
    ];
    let mut waiting: Vec<(&Value, Option<&str>)> =
        replies(story).map(|reply| (reply, None)).collect();
    let mut number = 0;
    while let Some((comment, parent)) = waiting.pop() {
        let (author, text) = (comment["author"].as_str(), words(comment, &targets)?);
        waiting.extend(replies(comment).map(|reply| (reply, author)));
        if let Some(author) = author.filter(|_| !text.is_empty()) {
            number += 1;
            let answering = parent
                .map(|parent| format!(", replying to {parent}"))
                .unwrap_or_default();
            blocks.extend([
                format!(
                    "## {}",
                    escape(&format!("Comment {number} by {author}{answering}"))
                ),
                text,
            ]);
        }
    }
    blocks.retain(|block| !block.is_empty());
    let published = field("created_at").as_deref().and_then(dates::iso);
    let meta = Meta {
        title: Some(title),
        url: Some(origin),
        author: Some(author),
        published,
    };
    Ok((meta, blocks.join("\n\n")))
}

/// The last first, for a stack.
fn replies(item: &Value) -> impl Iterator<Item = &Value> {
    item["children"].as_array().into_iter().flatten().rev()
}

fn words(item: &Value, targets: &Targets) -> Result<String> {
    let mut parts = html::fragment(item["text"].as_str().unwrap_or_default())?;
    for part in &mut parts {
        if let Part::Paragraph { line, quoted } = part
            && let Some((first, _)) = line
                .0
                .first_mut()
                .filter(|(first, _)| first.starts_with('>'))
        {
            first.remove(0);
            *quoted = true;
        }
    }
    Ok(targets.markdown(&parts))
}
