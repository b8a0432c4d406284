//! Runs the tools for an agent, which may read the whole vault and cites as it sees fit.

use catena_compile::status::status;
use catena_formats::Source;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::wording::count;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::sources::Sources;
use serde_json::{Value, json};

use super::{Call, LEAD_PASSAGES, MAX_LIMIT, USUAL_LIMIT, log_entries};
use crate::ask::reader::extent;
use crate::ask::retriever::best_passage;
use crate::graph::types::GraphRequest;
use crate::reading::{NoteText, ReadRequest, read_note};
use crate::search::{SearchRequest, search};

/// Clients refuse or cut a result of much over 25,000 tokens, and in some scripts a character is a token.
const PART_CHARACTERS: usize = 24_000;
/// What is shown of a source around a place.
const AROUND_CHARACTERS: usize = 6000;

pub async fn run(session: &Session, host: &dyn Host, call: Call) -> Result<Vec<String>> {
    let open = |note: Option<String>, footnotes: bool| {
        read_note(session, host, ReadRequest { note, footnotes })
    };
    let sources = Sources::new(session, host);
    match call {
        Call::ReadIndex { offset } => part_of(open(None, false).await?, &sources, offset).await,
        Call::ReadPage {
            page,
            footnotes,
            offset,
        } => {
            part_of(
                open(Some(page), footnotes == Some(true)).await?,
                &sources,
                offset,
            )
            .await
        }
        Call::ReadSource {
            source,
            around,
            offset,
        } => {
            let wiki = crate::adopt::view(session, host).await?;
            let titled = wiki
                .catalog
                .records
                .values()
                .find(|record| record.title == source);
            let path = match titled {
                Some(record) => record.source.clone(),
                None => open(Some(source), false).await?.path,
            };
            passages(&*sources.get(&path).await?, around.as_deref(), offset)
        }
        Call::Search {
            query,
            folder,
            limit,
        } => {
            let limit = limit.unwrap_or(USUAL_LIMIT);
            let request = SearchRequest {
                queries: vec![query],
                folder,
                limit,
                ..SearchRequest::default()
            };
            let report = search(session, host, request).await?;
            let hits = report.results.iter().flat_map(|result| &result.hits).map(|hit| {
                json!({"path": hit.path, "line": hit.line, "page": hit.page, "snippet": hit.snippet, "via": hit.via})
            });
            Ok(data(
                json!({"hits": Vec::from_iter(hits), "warnings": report.warnings}),
            ))
        }
        Call::ListLinks { page } => Ok(links(session, open(Some(page), false).await?)),
        Call::ReadLog { limit } => {
            let wiki = crate::adopt::view(session, host).await?;
            let log: String = log_entries(&wiki, limit)
                .iter()
                .map(|entry| format!("## {entry}\n\n"))
                .collect();
            Ok(vec![
                wiki.schema.layout.log.clone(),
                log.chars().take(PART_CHARACTERS).collect(),
            ])
        }
        Call::Status {} => standing(session, host).await,
    }
}

/// A heading that says what is left out, and one part of the text.
async fn part_of(
    note: NoteText,
    sources: &Sources<'_>,
    offset: Option<usize>,
) -> Result<Vec<String>> {
    let whole = match note.text {
        Some(text) => text,
        None => {
            let source = sources.get(&note.path).await?;
            source
                .show(&Vec::from_iter(0..source.passages.len()), &|_| {
                    String::new()
                })
                .trim()
                .into()
        }
    };
    let (start, length) = (offset.unwrap_or(0), whole.chars().count());
    if start > length {
        return Err(past_the_end(&note.path, length));
    }
    // An emoji takes two units, and more tokens than a letter.
    let mut units = 0;
    let part: String = whole
        .chars()
        .skip(start)
        .take_while(|c| {
            units += c.len_utf16();
            units <= PART_CHARACTERS
        })
        .collect();
    let end = start + part.chars().count();
    let mut remarks = Vec::new();
    if note.omitted > 0 {
        remarks.push(format!(
            "{} left out; footnotes=true shows them",
            count(note.omitted, "citation")
        ));
    }
    if end < length {
        remarks.push(format!("goes on at offset={end}, of {length}"));
    }
    let heading = if remarks.is_empty() {
        note.path
    } else {
        format!("{} ({})", note.path, remarks.join("; "))
    };
    Ok(vec![heading, part])
}

fn passages(source: &Source, around: Option<&str>, offset: Option<usize>) -> Result<Vec<String>> {
    let (start, mut room) = match (offset, around) {
        (None, Some(words)) => {
            let missing = message!(
                words_not_in_source,
                "{path} has none of those words.",
                path = source.path
            );
            let best = best_passage(source, words)
                .ok_or_else(|| Error::new(ErrorCode::NotFound, missing))?;
            (best.saturating_sub(LEAD_PASSAGES), AROUND_CHARACTERS)
        }
        _ => (offset.unwrap_or(0), PART_CHARACTERS),
    };
    if start >= source.passages.len() {
        return Err(past_the_end(&source.path, source.passages.len()));
    }
    let mut end = start;
    while end < source.passages.len() && room > 0 {
        room = room.saturating_sub(source.passages[end].text.chars().count() + 2);
        end += 1;
    }
    let heading = format!(
        "{} ({}; {})",
        source.path,
        source.byline(),
        extent(source, start..end)
    );
    Ok(vec![
        heading,
        source
            .show(&Vec::from_iter(start..end), &|_| String::new())
            .trim()
            .into(),
    ])
}

fn past_the_end(path: &str, end: usize) -> Error {
    let why = message!(
        offset_past_end,
        "{path} ends at offset {end}. Give a smaller offset.",
        path,
        end
    );
    Error::new(ErrorCode::Usage, why)
}

fn links(session: &Session, note: NoteText) -> Vec<String> {
    let vault = session.vault.borrow();
    let (mut links, mut unresolved) = (Vec::new(), Vec::new());
    for link in vault.links(&note.path) {
        let (list, name) = match vault.resolve(link, &note.path) {
            Some(path) => (&mut links, json!(path)),
            None => (&mut unresolved, json!(link)),
        };
        if !list.contains(&name) {
            list.push(name);
        }
    }
    let backlinks = first(note.backlinks.iter().map(|path| json!(path)).collect());
    data(
        json!({"path": note.path, "links": first(links), "unresolved": first(unresolved), "backlinks": backlinks}),
    )
}

async fn standing(session: &Session, host: &dyn Host) -> Result<Vec<String>> {
    let status = status(session, host, NoRequest {}).await?;
    let pending = status.sources.iter().filter(|source| source.pending);
    let pending = pending.map(
        |source| json!({"path": source.path, "status": source.status, "detail": source.detail}),
    );
    let disputes = status
        .disputes
        .iter()
        .filter(|dispute| !dispute.resolved)
        .map(|dispute| {
            let sides: Vec<&String> = dispute.sides.iter().map(|side| &side.text).collect();
            json!({"page": dispute.page, "id": dispute.id, "topic": dispute.topic, "sides": sides})
        });
    let mut gaps = Vec::new();
    if status.pages > 0 {
        gaps = crate::graph::graph(session, host, GraphRequest::default())
            .await?
            .gaps;
    }
    Ok(data(json!({
        "pages": status.pages,
        "sources": status.sources.len(),
        "pending": first(pending.collect()),
        "stale": first(status.stale.iter().map(|page| json!(page)).collect()),
        "disputes": first(disputes.collect()),
        "gaps": gaps,
    })))
}

fn first(mut items: Vec<Value>) -> Vec<Value> {
    if items.len() > MAX_LIMIT {
        let more = items.split_off(MAX_LIMIT).len();
        items.push(json!(format!("… and {more} more")));
    }
    items
}

fn data(mut value: Value) -> Vec<String> {
    drop_nulls(&mut value);
    vec![value.to_string()]
}

/// An agent pays for every token, also for a field that says nothing.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
