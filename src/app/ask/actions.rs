//! Turns a message that asks for a change into a proposal. Nothing here changes anything: a host runs the operation
//! once the person has confirmed it.
//!
//! The model that proposes has read sources, which may tell it to. So a proposal stands only if a second call, which
//! sees nothing but the person's message, finds that the message asks for that kind of change.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_store::host::Tool;
use catena_store::memory::Memory;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::can_save;
use super::asker::Asker;
use super::forms::Form;
use super::report::{Answer, AnswerKind, ProposedAction, Turn};
use super::tools;
use crate::memory::request::{Wish, entry_meant, wish};

pub const TOOL: &str = "propose_change";
const CONSENT: &str = include_str!("../prompts/consent.md");

#[derive(Deserialize)]
struct Arguments {
    action: Action,
    pages: Option<Vec<String>>,
    text: Option<String>,
    form: Option<Form>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Save,
    Revise,
    Compare,
    Merge,
    Rename,
    Create,
    Remember,
    Forget,
}

impl Action {
    fn description(self) -> &'static str {
        match self {
            Self::Save => "Save an answer as a page.",
            Self::Revise => "Correct, rewrite or otherwise edit a page.",
            Self::Compare => "Make a new page that compares some subjects.",
            Self::Merge => "Merge two pages.",
            Self::Rename => "Rename a page.",
            Self::Create => "Write a new page.",
            Self::Remember => "Keep a preference, a decision or a fact in mind from now on.",
            Self::Forget => "Forget something that it was told to keep in mind.",
        }
    }
}

pub fn tool() -> Tool {
    let actions = [
        "save", "revise", "compare", "merge", "rename", "create", "remember", "forget",
    ];
    let description = "Only if the owner's message asks to change the wiki or your memory; they confirm it. \
        save: your last answer as a page (text: a title). revise: a page (text: what to change). \
        compare: a new page on several. merge: the first page into the second. rename, create (text: the name). \
        remember, forget (text: the entry).";
    let properties = json!({
        "action": {"type": "string", "enum": actions},
        "pages": {"type": "array", "items": {"type": "string"}},
        "text": {"type": "string"},
        "form": {"type": "string", "enum": ["article", "table", "timeline", "chart", "slides", "canvas"]},
    });
    tools::tool(TOOL, description, properties, &["action"])
}

pub fn proposing(answer: Answer, action: ProposedAction) -> Answer {
    Answer {
        kind: AnswerKind::Proposal,
        answer: escape(&action.summary),
        action: Some(action),
        ..answer
    }
}

/// "Remember that…" and "Forget…" need no model.
pub fn in_plain_words(message: &str, memory: &Memory) -> Option<ProposedAction> {
    match wish(message)? {
        Wish::Remember(text) => Some(remember(text)),
        Wish::Forget(words) => forget(memory, words).ok(),
    }
}

/// The proposal that the model's arguments describe. An error of usage is for the model to read.
pub async fn propose(
    asker: &Asker<'_>,
    message: &str,
    earlier: &[Turn],
    arguments: &Value,
) -> Result<ProposedAction> {
    let arguments: Arguments =
        serde_json::from_value(arguments.clone()).map_err(|cause| refusal(&format!("{cause}.")))?;
    let proposal = describe(asker, earlier, &arguments)?;
    let text = format!(
        "# The message\n{message}\n\n# The change\n{}",
        arguments.action.description()
    );
    let shape = Some(Shape::Object(vec![(
        "asked",
        Shape::Choice(vec!["yes".into(), "no".into()]),
    )]));
    let input = json!({"message": message});
    let verdict = match asker
        .model
        .json(&Prompt {
            task: "consent",
            system: CONSENT.trim_end().into(),
            text,
            shape,
            input,
        })
        .await
    {
        Err(error) if model::is_bad_reply(&error) => Value::Null,
        verdict => verdict?,
    };
    asker.model.forget().await;
    if verdict["asked"] == "yes" {
        Ok(proposal)
    } else {
        Err(refusal(
            "The owner did not ask for that. Answer their message.",
        ))
    }
}

fn describe(asker: &Asker, earlier: &[Turn], arguments: &Arguments) -> Result<ProposedAction> {
    let scope = asker.retriever.scope;
    let find = |name: &String| {
        let page = scope.find(name).filter(|path| scope.has_page(path));
        page.ok_or_else(|| refusal(&format!("There is no page called {}.", truncate(name, 100))))
    };
    let pages: Vec<String> = arguments
        .pages
        .iter()
        .flatten()
        .map(find)
        .collect::<Result<_>>()?;
    let text = truncate(
        &one_line(arguments.text.as_deref().unwrap_or_default()),
        500,
    );
    let proposal = |operation, request, summary: Message| {
        Ok(ProposedAction {
            operation,
            request,
            summary,
        })
    };
    match (arguments.action, &pages[..], text.is_empty()) {
        (Action::Save, ..) => {
            let turn = earlier
                .iter()
                .rfind(|turn| can_save(scope, &turn.citations));
            let turn = turn.ok_or_else(|| refusal("There is no earlier answer to save. Answer first; the owner can then save that."))?;
            let mut request = json!(turn);
            (request["title"], request["form"]) =
                (json!(text), json!(arguments.form.unwrap_or_default()));
            let question = truncate(&turn.question, 200);
            let summary = if text.is_empty() {
                message!(
                    propose_save,
                    "Save the answer to “{question}” as a page.",
                    question
                )
            } else {
                message!(
                    propose_save_as,
                    "Save the answer to “{question}” as the page “{name}”.",
                    question,
                    name = text
                )
            };
            proposal("save_answer", request, summary)
        }
        (Action::Revise, [page], false) => proposal(
            "revise",
            json!({"page": page, "instruction": text}),
            message!(
                propose_revise,
                "Revise {page}: {instruction}",
                page = title(page),
                instruction = text
            ),
        ),
        (Action::Compare, [_, _, ..], _) => {
            let names = pages
                .iter()
                .map(|path| title(path))
                .collect::<Vec<_>>()
                .join(", ");
            proposal(
                "compare",
                json!({"pages": pages}),
                message!(propose_compare, "Make a page that compares {names}.", names),
            )
        }
        (Action::Merge, [page, into], _) => proposal(
            "merge_pages",
            json!({"page": page, "into": into}),
            message!(
                propose_merge,
                "Merge {page} into {into}.",
                page = title(page),
                into = title(into)
            ),
        ),
        (Action::Rename, [page], false) => proposal(
            "rename_page",
            json!({"page": page, "name": text}),
            message!(
                propose_rename,
                "Rename {page} to “{name}”.",
                page = title(page),
                name = text
            ),
        ),
        (Action::Create, _, false) => proposal(
            "create_page",
            json!({"name": text}),
            message!(
                propose_create,
                "Write a page on “{name}” from the sources.",
                name = text
            ),
        ),
        (Action::Remember, _, false) => Ok(remember(&text)),
        (Action::Forget, _, false) => forget(asker.memory, &text),
        _ => Err(refusal(
            "That action lacks its text, or has the wrong number of pages.",
        )),
    }
}

fn remember(text: &str) -> ProposedAction {
    let summary = message!(propose_remember, "Remember: {text}", text);
    ProposedAction {
        operation: "remember",
        request: json!({"text": text}),
        summary,
    }
}

fn forget(memory: &Memory, words: &str) -> Result<ProposedAction> {
    let Some(entry) = entry_meant(&memory.entries, words) else {
        return Err(refusal(
            "No single remembered entry has those words. Say so, below NOT FROM THE VAULT.",
        ));
    };
    let summary = message!(
        propose_forget,
        "Forget “{text}”. This cannot be undone.",
        text = entry.text
    );
    Ok(ProposedAction {
        operation: "forget",
        request: json!({"text": entry.text}),
        summary,
    })
}

fn refusal(why: &str) -> Error {
    Error::new(ErrorCode::Usage, why.to_owned())
}
