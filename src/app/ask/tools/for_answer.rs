//! Runs the tools for the model that answers a question. They see only the question's scope, and number what they show.

use std::collections::BTreeSet;

use catena_compile::status::status;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{one_line, plain};
use catena_notes::vault;
use catena_notes::wording::{count, truncate};
use catena_page::Kind;
use catena_store::host::{NoRequest, Tool};
use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};
use serde_json::json;

use super::{Call, LEAD_PASSAGES, USUAL_LIMIT, definitions, log_entries};
use crate::ask::evidence::Statement;
use crate::ask::index::index;
use crate::ask::reader::{Reader, joined, without_own_numbers};
use crate::ask::report::Arm;
use crate::ask::retriever::best_passage;
use crate::ask::room::Room;
use crate::ask::scope::Scope;
use crate::graph::types::{GapKind, GraphRequest};

/// What is shown of a source around a place, and of a search that asks for the usual number of hits.
const AROUND_CHARACTERS: usize = 7000;
const CHARACTERS_PER_HIT: usize = 1000;
pub const NO_DISPUTES: &str = "No page records an open dispute.";
const NO_ROOM: &str = "There is no room left to read this. Answer from what you have.";

/// The tools that have something to show in this scope.
pub fn usable(scope: &Scope) -> Vec<Tool> {
    let is_usable = |tool: &Tool| match tool.name.as_str() {
        "read_page" | "list_links" => scope.arm != Arm::Raw,
        "read_source" => scope.arm != Arm::Wiki,
        "read_log" | "status" => scope.has_whole_wiki(),
        _ => true,
    };
    definitions().into_iter().filter(is_usable).collect()
}

/// The text of a tool's result. An error is for the model to read too, unless it ends the question.
pub async fn run(reader: &mut Reader<'_>, call: Call, room: Room) -> Result<String> {
    let scope = reader.scope;
    let text = match call {
        Call::ReadIndex { offset } => index(reader, offset.unwrap_or(0), room),
        Call::Search {
            query,
            folder,
            limit,
        } => search(reader, &query, folder.as_deref(), limit, room).await?,
        Call::ReadPage {
            page,
            footnotes,
            offset,
        } => match find(scope, &page)? {
            path if scope.has_page(&path) => {
                read_page(reader, &path, footnotes == Some(true), offset, room).await
            }
            path => read_source(reader, &path, None, offset, room).await?,
        },
        Call::ReadSource {
            source,
            around,
            offset,
        } => {
            let path = scope.find_source(&source).ok_or_else(|| unknown(&source))?;
            read_source(reader, &path, around.as_deref(), offset, room).await?
        }
        Call::ListLinks { page } => {
            let path = find(scope, &page)?;
            let mut room = room;
            let in_vault = room.first_lines(&links(scope, &path));
            room.spend(&in_vault);
            joined(vec![in_vault, web_links(reader, &path, room)])
        }
        Call::ReadLog { limit } if scope.has_whole_wiki() => log(reader, limit, room),
        Call::Status {} if scope.has_whole_wiki() => standing(reader, room).await?,
        Call::ReadLog { .. } | Call::Status {} => {
            "That is outside what this question may read.".into()
        }
    };
    Ok(if text.is_empty() {
        NO_ROOM.into()
    } else {
        text
    })
}

fn find(scope: &Scope, name: &str) -> Result<String> {
    scope.find(name).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!(
            "Nothing called “{}” can be read. Search for it.",
            truncate(name, 100)
        ),
    )
}

async fn search(
    reader: &mut Reader<'_>,
    query: &str,
    folder: Option<&str>,
    limit: Option<usize>,
    room: Room,
) -> Result<String> {
    let query = truncate(&one_line(query), 300);
    let found = reader
        .retriever
        .find(&query, folder.filter(|folder| !folder.is_empty()))
        .await?;
    reader.searches.push(query);
    if found.claims.is_empty() && found.passages.is_empty() {
        return Ok("Nothing matches. Try other words, or the sources' language.".into());
    }
    let most = limit.unwrap_or(USUAL_LIMIT).clamp(1, 40);
    let mut room = Room {
        characters: most.max(4) * CHARACTERS_PER_HIT,
        ..room
    };
    let share = if found.passages.is_empty() { 100 } else { 40 };
    let pages = reader
        .show_best_blocks(&found.claims, most, room.percent(share))
        .await;
    room.spend(&pages);
    let text = joined(vec![
        pages,
        reader.show_best_passages(&found.passages, most, room).await,
    ]);
    Ok(if text.is_empty() {
        "Nothing matches beyond what you have read, or there is no room for it.".into()
    } else {
        text
    })
}

async fn read_page(
    reader: &mut Reader<'_>,
    path: &str,
    footnotes: bool,
    offset: Option<usize>,
    mut room: Room,
) -> String {
    let count = reader.scope.page(path).map_or(0, |page| page.blocks.len());
    let start = offset.unwrap_or(0);
    if start >= count {
        return "The page ends before that.".into();
    }
    let text = if (start..count).all(|at| reader.has_seen(path, at)) {
        "You have read all of that above.".into()
    } else {
        reader.show_page(path, start, room).await
    };
    if !footnotes {
        return text;
    }
    room.spend(&text);
    let mut quotes = String::new();
    for (number, statement) in (1..)
        .zip(reader.evidence.all())
        .filter(|(_, one)| one.page.as_deref() == Some(path))
    {
        for quote in &statement.quotes {
            quotes += &format!(
                "[{number}] {}: {}\n",
                quote.origin(),
                without_own_numbers(&quote.citation.quote)
            );
        }
    }
    joined(vec![text, room.first_lines(&quotes)])
}

async fn read_source(
    reader: &mut Reader<'_>,
    path: &str,
    around: Option<&str>,
    offset: Option<usize>,
    mut room: Room,
) -> Result<String> {
    let source = reader.scope.source(path).await?;
    let mut start = offset.unwrap_or(0);
    if let Some(words) = around.filter(|words| start == 0 && !words.trim().is_empty()) {
        // A statement's number opens the source at its quote, whatever language that is in.
        let statement = words
            .trim_matches(['[', ']', ' '])
            .parse()
            .ok()
            .and_then(|number| reader.evidence.get(number));
        let quote = statement.and_then(|statement| {
            statement
                .quotes
                .iter()
                .find(|quote| quote.citation.source == path)
        });
        let Some(best) = best_passage(&source, quote.map_or(words, |quote| &quote.citation.quote))
        else {
            return Ok("The source has none of those words. Give words in its language, or the number of a statement that rests on it.".into());
        };
        start = best.saturating_sub(LEAD_PASSAGES);
        room.characters = AROUND_CHARACTERS;
    }
    if start >= source.passages.len() {
        return Ok("The source ends before that.".into());
    }
    Ok(reader.show_source(&source, start, room))
}

fn links(scope: &Scope, path: &str) -> String {
    let vault = scope.wiki.vault();
    let list = |heading: &str, paths: BTreeSet<&str>| {
        let name = |path: &str| {
            if scope.has_page(path) {
                format!("[[{}]]", vault::title(path))
            } else {
                format!("Source {path}")
            }
        };
        let lines: String = paths
            .into_iter()
            .filter(|path| scope.has(path))
            .map(|path| format!("\n- {}", name(path)))
            .collect();
        format!(
            "{heading}{}",
            if lines.is_empty() { " nothing" } else { &lines }
        )
    };
    let targets = vault
        .links(path)
        .into_iter()
        .filter_map(|link| vault.resolve(link, path));
    let backlinks = vault.backlinks(path).into_iter().collect();
    format!(
        "{}\n{}",
        list("It links to:", targets.collect()),
        list("It is linked from:", backlinks)
    )
}

/// The web pages that a source links to. Its passages have only the links' words.
fn web_links(reader: &mut Reader, path: &str, mut room: Room) -> String {
    let scope = reader.scope;
    let Some(text) = scope.wiki.text(path).filter(|_| scope.has_source(path)) else {
        return String::new();
    };
    let (mut lines, mut listed) = (Vec::new(), BTreeSet::new());
    for (words, address) in addresses(&text) {
        let (source, words) = (vault::title(path), truncate(&words, 100));
        let line = format!("{source} links “{words}” to {address}");
        if address.starts_with("http") && listed.insert(address) && room.take(&line) {
            lines.push(reader.numbered_line(&line));
        }
    }
    lines.join("\n")
}

/// Each link's words and target, and each bare address with the words before it.
fn addresses(markdown: &str) -> Vec<(String, String)> {
    let (mut found, mut events) = (Vec::new(), TextMergeStream::new(Parser::new(markdown)));
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                let mut words = String::new();
                for event in events.by_ref() {
                    match event {
                        Event::Text(text) | Event::Code(text) => words += &text,
                        Event::End(TagEnd::Link) => break,
                        _ => {}
                    }
                }
                found.push((words, dest_url.to_string()));
            }
            Event::Text(text) => {
                let words: Vec<&str> = text.split_whitespace().collect();
                for (at, word) in words
                    .iter()
                    .enumerate()
                    .filter(|(_, word)| word.contains("://"))
                {
                    let address = word.trim_matches(['(', ')', '.', ',', ';']);
                    found.push((words[at.saturating_sub(8)..at].join(" "), address.into()));
                }
            }
            _ => {}
        }
    }
    found
}

fn log(reader: &mut Reader, limit: Option<usize>, mut room: Room) -> String {
    let (scope, mut lines) = (reader.scope, Vec::new());
    let entries = log_entries(scope.wiki, limit);
    if entries.is_empty() {
        return "The log is empty.".into();
    }
    for entry in entries {
        let parts: Vec<String> = entry
            .lines()
            .map(|line| plain(line.trim_start_matches("- ")))
            .collect();
        let text = truncate(&parts.join("; "), 1500);
        if !room.take(&text) {
            break;
        }
        let quotes = vec![scope.quote_wiki_file(
            &scope.wiki.schema.layout.log,
            None,
            &parts.first().cloned().unwrap_or_default(),
        )];
        let number = reader.evidence.add(Statement {
            text: text.clone(),
            quotes,
            ..Statement::default()
        });
        lines.push(format!("- {}[{number}]", without_own_numbers(&text)));
    }
    lines.join("\n")
}

async fn standing(reader: &mut Reader<'_>, mut room: Room) -> Result<String> {
    let (scope, session) = (reader.scope, reader.scope.wiki.session);
    let status = status(session, scope.host, NoRequest {}).await?;
    let mut facts = vec![format!(
        "The wiki has {}, and {}.",
        count(status.pages, "page"),
        count(scope.known.len(), "source")
    )];
    for source in status
        .sources
        .iter()
        .filter(|source| source.pending && scope.known.contains(&source.path))
    {
        facts.push(format!(
            "The source {} is waiting to be compiled: it is {}.",
            source.path,
            json!(source.status).as_str().unwrap_or_default()
        ));
    }
    for page in &status.stale {
        facts.push(format!(
            "The page {} quotes a source that changed or went.",
            vault::title(&page.path)
        ));
    }
    if status.pages > 0 {
        let gaps = crate::graph::graph(session, scope.host, GraphRequest::default())
            .await?
            .gaps;
        let gaps = gaps.iter().filter(|gap| {
            gap.kind != GapKind::Dispute && gap.pages.iter().all(|path| scope.has_page(path))
        });
        facts.extend(gaps.map(|gap| format!("A gap: {} {}", gap.question, gap.reason)));
    }
    let disputed: BTreeSet<&String> = status
        .disputes
        .iter()
        .filter(|dispute| !dispute.resolved)
        .map(|dispute| &dispute.page)
        .collect();
    if disputed.is_empty() {
        facts.push(NO_DISPUTES.into());
    }
    let mut share = room.percent(if disputed.is_empty() { 100 } else { 40 });
    let lines: Vec<String> = facts
        .iter()
        .take_while(|fact| share.take(fact))
        .map(|fact| reader.numbered_line(fact))
        .collect();
    let mut parts = vec![lines.join("\n")];
    room.spend(&parts[0]);
    let mut left_out = Vec::new();
    for path in disputed {
        let Some(page) = scope.page(path).filter(|_| scope.has_page(path)) else {
            continue;
        };
        let is_open = |at: &usize| matches!(&page.blocks[*at].kind, Kind::Callout(callout) if callout.is_dispute() && !callout.is_resolved());
        let text = reader
            .show_blocks(
                path,
                &(0..page.blocks.len()).filter(is_open).collect(),
                room,
            )
            .await;
        if text.is_empty() {
            left_out.push(vault::title(path));
        }
        room.spend(&text);
        parts.push(text);
    }
    let overview = &scope.wiki.schema.layout.overview;
    if scope.has_page(overview) {
        let name = vault::title(overview);
        parts.push(format!(
            "[[{name}]] may gather more disagreements and open questions than are listed here."
        ));
    }
    if !left_out.is_empty() {
        parts.push(truncate(
            &format!("More disputes are on: {}", left_out.join(", ")),
            400,
        ));
    }
    Ok(joined(parts))
}
