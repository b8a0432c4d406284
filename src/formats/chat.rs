//! Conversations exported from ChatGPT and Claude. Every passage starts with who said it, so that an assistant's words
//! never pass for a person's, or for an established fact.

use std::collections::HashMap;
use std::rc::Rc;

use catena_notes::dates;
use catena_notes::markdown::escape::one_line;
use catena_notes::meta::Meta;
use catena_notes::vault::file_name;
use catena_notes::wording::{count, truncate};
use serde_json::Value;

use crate::document::{Block, BlockKind, Document, Place};
use crate::markdown;

const USER: &str = "User";

/// One conversation, as it last stood on the screen.
pub struct Conversation {
    /// `ChatGPT` or `Claude`.
    pub assistant: &'static str,
    pub meta: Meta,
    /// Who spoke, and their Markdown.
    messages: Vec<(&'static str, String)>,
    /// Files, pictures, and the assistant's thinking and use of tools.
    left_out: usize,
}

/// Whether a file of an export's archive holds its conversations.
pub fn is_conversations_file(path: &str) -> bool {
    let number = file_name(path)
        .strip_prefix("conversations")
        .and_then(|rest| rest.strip_suffix(".json"));
    number.is_some_and(|number| !number.contains(char::is_alphabetic))
}

/// `None` if the JSON is neither a conversation nor a list of them.
pub(crate) fn read(json: &Value) -> Option<Document> {
    if let Some(conversation) = Conversation::parse(json) {
        return Some(conversation.document());
    }
    let all = json.as_array().filter(|all| !all.is_empty())?;
    let mut document = Document::default();
    let mut left_out = 0;
    for json in all {
        let mut conversation = Conversation::parse(json)?;
        left_out += std::mem::take(&mut conversation.left_out);
        let Meta {
            title, published, ..
        } = &conversation.meta;
        let label = [title, published]
            .into_iter()
            .flatten()
            .map(|text| truncate(text, 60))
            .collect::<Vec<_>>();
        document.meta.title = Some(format!("Conversations with {}", conversation.assistant));
        document.absorb(&label.join(", "), conversation.document());
    }
    document.notes.extend(note(left_out));
    Some(document)
}

fn note(left_out: usize) -> Option<String> {
    (left_out > 0).then(|| {
        format!(
            "Not read: {}, such as files, pictures, and the assistant's thinking and tools.",
            count(left_out, "part")
        )
    })
}

impl Conversation {
    pub fn parse(json: &Value) -> Option<Self> {
        if json["mapping"].is_object() && json.get("title").is_some() {
            Some(Self::chatgpt(json))
        } else if json["chat_messages"].is_array() {
            Some(Self::claude(json))
        } else {
            None
        }
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    fn new(
        assistant: &'static str,
        title: &Value,
        url: Option<String>,
        published: Option<String>,
    ) -> Self {
        let title = title
            .as_str()
            .map(one_line)
            .filter(|title| !title.is_empty());
        let meta = Meta {
            title,
            url,
            author: Some(format!("{assistant} (an AI assistant) and its user")),
            published,
        };
        Self {
            assistant,
            meta,
            messages: Vec::new(),
            left_out: 0,
        }
    }

    /// Edits and second tries make a tree of messages, of which one branch is shown.
    fn chatgpt(json: &Value) -> Self {
        let id = json["conversation_id"].as_str().or(json["id"].as_str());
        let url = id.map(|id| format!("https://chatgpt.com/c/{id}"));
        let mut conversation =
            Self::new("ChatGPT", &json["title"], url, day_of(&json["create_time"]));
        let nodes = &json["mapping"];
        let size = nodes.as_object().map_or(0, serde_json::Map::len);
        let newest = || nodes.as_object()?.values().next_back();
        let last = json["current_node"]
            .as_str()
            .and_then(|id| nodes.get(id))
            .or_else(newest);
        let branch: Vec<&Value> =
            std::iter::successors(last, |node| nodes.get(node["parent"].as_str()?))
                .take(size)
                .collect();
        for message in branch.into_iter().rev().map(|node| &node["message"]) {
            let speaker = match message["author"]["role"].as_str() {
                _ if message["metadata"]["is_visually_hidden_from_conversation"] == true => {
                    continue;
                }
                Some("user") => USER,
                Some("assistant") if message["recipient"].as_str().is_none_or(|to| to == "all") => {
                    conversation.assistant
                }
                Some("system") | None => continue,
                Some(_) => {
                    conversation.left_out += 1;
                    continue;
                }
            };
            let parts = message["content"]["parts"]
                .as_array()
                .map_or(&[][..], Vec::as_slice);
            let texts: Vec<&str> = parts
                .iter()
                .filter_map(|part| part.as_str().or(part["text"].as_str()))
                .collect();
            conversation.left_out +=
                parts.len().max(1) - texts.len() + length(&message["metadata"]["attachments"]);
            conversation.push(speaker, &without_citation_marks(&texts.join("\n\n")));
        }
        conversation
    }

    fn claude(json: &Value) -> Self {
        let url = json["uuid"]
            .as_str()
            .map(|id| format!("https://claude.ai/chat/{id}"));
        let mut conversation = Self::new(
            "Claude",
            &json["name"],
            url,
            json["created_at"].as_str().and_then(dates::iso),
        );
        for message in shown_branch(json["chat_messages"].as_array().map_or(&[], Vec::as_slice)) {
            let speaker = if message["sender"] == "human" {
                USER
            } else {
                conversation.assistant
            };
            let parts = message["content"].as_array().map_or(&[][..], Vec::as_slice);
            let texts: Vec<&str> = parts
                .iter()
                .filter(|part| part["type"] == "text")
                .filter_map(|part| part["text"].as_str())
                .collect();
            conversation.left_out += parts.len() - texts.len()
                + length(&message["attachments"]).max(length(&message["files"]));
            // The message's own text also holds the thinking, so it serves only where there are no parts.
            let text = if parts.is_empty() {
                message["text"].as_str().unwrap_or_default().into()
            } else {
                texts.join("\n\n")
            };
            conversation.push(speaker, &text);
        }
        conversation
    }

    fn push(&mut self, speaker: &'static str, text: &str) {
        if !text.trim().is_empty() {
            self.messages.push((speaker, with_dollar_math(text)));
        }
    }

    fn document(self) -> Document {
        let mut blocks = Vec::new();
        for (number, (name, text)) in (1_u32..).zip(&self.messages) {
            let speaker: Rc<str> = (*name).into();
            for block in markdown::read(&format!("\n{text}"))
                .blocks
                .into_iter()
                .filter(|block| block.kind != BlockKind::Picture)
            {
                let headings = format!("Message {number}, by {name} > {}", block.place.headings);
                let place = Place {
                    anchor: None,
                    label: Some(format!("message {number}, {name}")),
                    headings: headings.trim_end_matches([' ', '>']).into(),
                };
                blocks.push(Block {
                    place: Rc::new(place),
                    speaker: Some(Rc::clone(&speaker)),
                    ..block
                });
            }
        }
        Document {
            meta: self.meta,
            blocks,
            notes: Vec::from_iter(note(self.left_out)),
            ..Document::default()
        }
    }
}

fn length(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

/// Newer exports hold every branch, and name each message's parent. The last message is on the branch that is shown.
fn shown_branch(messages: &[Value]) -> Vec<&Value> {
    if !messages
        .iter()
        .all(|message| message["parent_message_uuid"].is_string())
    {
        return messages.iter().collect();
    }
    let by_id: HashMap<&str, &Value> = messages
        .iter()
        .filter_map(|message| Some((message["uuid"].as_str()?, message)))
        .collect();
    let parent = |message: &&Value| by_id.get(message["parent_message_uuid"].as_str()?).copied();
    let mut branch: Vec<&Value> = std::iter::successors(messages.last(), parent)
        .take(messages.len())
        .collect();
    branch.reverse();
    branch
}

/// Assistants write formulas between `\(` and `\)` or `\[` and `\]`, which Markdown would take for plain brackets.
fn with_dollar_math(text: &str) -> String {
    let replaced = |text: &str, open: &str, close: &str, sign: &str| {
        let mut pieces = text.split(open);
        let mut result = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once(close) {
                Some((tex, rest)) => result.extend([sign, &one_line(tex), sign, rest]),
                None => result.extend([open, piece]),
            }
        }
        result
    };
    // Code stands between backticks, of which a fence has an odd number too.
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => replaced(&replaced(piece, "\\(", "\\)", "$"), "\\[", "\\]", "$$"),
        _ => piece.into(),
    };
    let pieces: Vec<String> = text.split('`').enumerate().map(piece).collect();
    pieces.join("`")
}

/// ChatGPT marks its citations with private characters, between which stands nothing that is shown.
fn without_citation_marks(text: &str) -> String {
    let mut pieces = text.split('\u{e200}');
    let mut kept = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (mark, rest) = piece.split_once('\u{e201}').unwrap_or(("", piece));
        // A name that it links is shown: `entity`, then a list with the kind and the name.
        let entity = mark
            .strip_prefix("entity\u{e202}")
            .and_then(|list| serde_json::from_str::<Value>(list).ok());
        kept.extend([
            entity
                .as_ref()
                .and_then(|list| list[1].as_str())
                .unwrap_or_default(),
            rest,
        ]);
    }
    kept.replace(|c| ('\u{e200}'..='\u{e206}').contains(&c), "")
}

/// The day, in UTC, of a time in seconds since 1970.
fn day_of(seconds: &Value) -> Option<String> {
    let seconds = seconds
        .as_f64()
        .or_else(|| seconds.as_str()?.parse().ok())
        .filter(|seconds| (0.0..1e10).contains(seconds))?;
    // A spreadsheet counts days, and 1970 starts on this one.
    Some(crate::office::numbers::shown_number(
        25_569.0 + (seconds / 86_400.0).floor(),
        "yyyy-mm-dd",
    ))
}
