//! Conversations, kept in the plugin's folder as a file each. They are no part of the wiki, and no search finds them.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::short_hash;
use catena_notes::wording::truncate;
use catena_notes::{message, order};
use catena_page::retain;
use catena_store::change::history;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::answer;
use super::report::{AnswerKind, Arm, Turn};
use super::save::reread;
use super::scope::Scope;

const FOLDER: &str = "conversations";
const ALL_RETRACTED: &str = "*This answer rested on a source that was retracted.*";

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct Conversation {
    pub id: String,
    /// When its last question was asked: in milliseconds since 1970, and as the local date.
    pub time: f64,
    pub date: String,
    pub turns: Vec<Turn>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ConversationEntry {
    pub id: String,
    pub date: String,
    /// Its first question.
    pub title: String,
    pub turns: usize,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct ConversationRequest {
    pub id: String,
}

/// The latest first.
pub async fn list(_: &Session, host: &dyn Host, _: NoRequest) -> Result<Vec<ConversationEntry>> {
    let mut all = load_all(host).await?;
    order::sort_descending(&mut all, |conversation| conversation.time);
    let entry = |Conversation {
                     id, date, turns, ..
                 }| ConversationEntry {
        title: turns
            .first()
            .map(|turn| truncate(&turn.question, 120))
            .unwrap_or_default(),
        turns: turns.len(),
        id,
        date,
    };
    Ok(all.into_iter().map(entry).collect())
}

pub async fn open(
    session: &Session,
    host: &dyn Host,
    request: ConversationRequest,
) -> Result<Conversation> {
    let mut conversation = load(host, &request.id).await?;
    // The retraction may have come from another device.
    follow(
        &Scope::new(&Wiki::open(session, host).await?, host, Arm::Both),
        &mut conversation,
    )
    .await?;
    Ok(conversation)
}

pub async fn delete(_: &Session, host: &dyn Host, request: ConversationRequest) -> Result<()> {
    read(host, &request.id).await?;
    history::set_aside(host, &file_of_earlier(&request.id), None).await?;
    host.write_state(&file_of(&request.id), None).await
}

/// The files that any conversation quotes.
pub async fn quoted_files(host: &dyn Host) -> Result<Vec<String>> {
    let turns = load_all(host)
        .await?
        .into_iter()
        .flat_map(|conversation| conversation.turns);
    Ok(turns
        .flat_map(|turn| turn.citations)
        .map(|cited| cited.source)
        .collect())
}

/// Takes what rests on retracted sources out of every conversation, and puts back what no longer does.
pub async fn follow_retractions(session: &Session, host: &dyn Host) -> Result<()> {
    let conversations = load_all(host).await?;
    if !conversations.is_empty() {
        let wiki = Wiki::in_memory(session)?;
        let scope = Scope::new(&wiki, host, Arm::Both);
        for mut conversation in conversations {
            follow(&scope, &mut conversation).await?;
        }
    }
    Ok(())
}

/// Adds a turn to a conversation, or starts one with it, and returns the conversation's id.
pub async fn append(host: &dyn Host, id: Option<&str>, turn: Turn) -> Result<String> {
    let now = host.now();
    let mut conversation = match id {
        Some(id) => load(host, id).await?,
        None => {
            let count = host.list_state(FOLDER).await?.len();
            let id = short_hash(&format!(
                "{} {} {count} {}",
                now.milliseconds,
                host.holder(),
                turn.question
            ));
            Conversation {
                id,
                time: 0.0,
                date: String::new(),
                turns: Vec::new(),
            }
        }
    };
    (conversation.time, conversation.date) = (now.milliseconds, now.date);
    conversation.turns.push(turn);
    host.write_state(&file_of(&conversation.id), Some(&encoded(&conversation)))
        .await?;
    Ok(conversation.id)
}

/// The turns that a retraction changes are set aside with the history, so they last as long as it can be undone.
async fn follow(scope: &Scope<'_>, conversation: &mut Conversation) -> Result<()> {
    let (host, name) = (scope.host, file_of_earlier(&conversation.id));
    let before = encoded(conversation);
    let earlier = history::aside(host, &name).await?;
    let earlier = earlier.and_then(|bytes| serde_json::from_slice::<Conversation>(&bytes).ok());
    // Turns are only ever added.
    for (turn, whole) in conversation
        .turns
        .iter_mut()
        .zip(earlier.into_iter().flat_map(|earlier| earlier.turns))
    {
        *turn = whole;
    }
    let whole = encoded(conversation);
    for turn in &mut conversation.turns {
        take_out_retracted(scope, turn).await;
    }
    let after = encoded(conversation);
    if after == before {
        return Ok(());
    }
    // In this order, an interruption loses nothing.
    history::set_aside(host, &name, Some(&whole)).await?;
    host.write_state(&file_of(&conversation.id), Some(&after))
        .await?;
    if after == whole {
        history::set_aside(host, &name, None).await?;
    }
    Ok(())
}

/// A sentence that cites no quote may have come from anything that was read, so it goes too.
async fn take_out_retracted(scope: &Scope<'_>, turn: &mut Turn) {
    let mut sources = turn
        .citations
        .iter()
        .map(|cited| &cited.source)
        .chain(&turn.read.sources);
    if !sources.any(|source| scope.is_retracted(source)) {
        return;
    }
    let (mut blocks, evidence) = reread(scope, turn).await;
    retain(&mut blocks, &mut |claim| evidence.behind(claim).is_some());
    let cited = answer::resolve(&mut blocks, &evidence);
    if !cited.is_empty() {
        turn.answer = answer::markdown(&blocks, &cited);
    } else if turn.kind == AnswerKind::NotFound {
        turn.answer
            .truncate(turn.answer.find('\n').unwrap_or(turn.answer.len()));
    } else {
        (turn.answer, turn.kind) = (ALL_RETRACTED.into(), AnswerKind::Written);
    }
    turn.citations = cited
        .iter()
        .map(|one| answer::citation(scope, one))
        .collect();
    turn.can_save = answer::can_save(scope, &turn.citations);
    turn.suggestion = None;
    turn.read.searches.clear();
    turn.read
        .sources
        .retain(|source| !scope.is_retracted(source));
}

fn file_of_earlier(id: &str) -> String {
    format!("conversation-{id}.json")
}

fn file_of(id: &str) -> String {
    format!("{FOLDER}/{id}.json")
}

async fn read(host: &dyn Host, id: &str) -> Result<Vec<u8>> {
    let is_id = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let bytes = if is_id {
        host.read_state(&file_of(id)).await?
    } else {
        None
    };
    let missing = || {
        message!(
            no_such_conversation,
            "There is no conversation {id}. It may have been deleted.",
            id
        )
    };
    bytes.ok_or_else(|| Error::new(ErrorCode::NotFound, missing()))
}

async fn load(host: &dyn Host, id: &str) -> Result<Conversation> {
    let damaged = || {
        message!(
            damaged_conversation,
            "The conversation {id} is damaged. Delete it, and start another.",
            id
        )
    };
    let conversation = serde_json::from_slice(&read(host, id).await?)
        .map_err(|_| Error::new(ErrorCode::Unreadable, damaged()))?;
    Ok(Conversation {
        id: id.into(),
        ..conversation
    })
}

/// A damaged one is listed without turns, so that it can be deleted.
async fn load_all(host: &dyn Host) -> Result<Vec<Conversation>> {
    let mut all = Vec::new();
    for name in host.list_state(FOLDER).await? {
        let Some(id) = name.strip_suffix(".json") else {
            continue;
        };
        match load(host, id).await {
            Ok(conversation) => all.push(conversation),
            Err(error) if error.code == ErrorCode::Unreadable => {
                all.push(Conversation {
                    id: id.into(),
                    time: 0.0,
                    date: String::new(),
                    turns: Vec::new(),
                });
            }
            Err(error) if error.code == ErrorCode::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(all)
}

fn encoded(conversation: &Conversation) -> Vec<u8> {
    serde_json::to_vec(conversation).unwrap_or_default()
}
