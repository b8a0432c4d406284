//! Stands in for a language model in every test. It proves the pipeline, and nothing about the quality of pages.
//!
//! It reads the data that a prompt was rendered from, never the prompt's text, so a prompt can be reworded freely.

mod ask;
mod plan;
pub mod write;

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A faithful reply, which gives each of `subjects` the passages that name it. A string is a reply in plain text.
/// `None` for a task that has no script.
pub fn reply(task: &str, input: &Value, subjects: &[&str]) -> Option<Value> {
    match task {
        "plan" => Some(plan::plan(input, subjects)),
        "reconcile" => Some(plan::reconcile(input)),
        "write" | "overview" => Some(write::write(input).into()),
        "repair" => Some(json!({"fixes": []})),
        "rebuild" => Some(write::cite(input)),
        "ask" => Some(ask::answer(input)),
        "consent" => Some(json!({"asked": "yes"})),
        "standalone" => Some(json!({"question": input["question"]})),
        "form" => Some(ask::form(input)),
        "grade" => Some(ask::mark(input)),
        "prefer" => Some(ask::preference(input)),
        "judge" => Some(json!({"unsupported": []})),
        "compare" => Some(json!({"conflicts": []})),
        "dropped" => Some(json!({"important": []})),
        "transcribe" => Some(json!({"found": "blank", "text": "", "description": ""})),
        "gaps" => Some(json!({"gaps": []})),
        "research" => Some(json!({"queries": [input["question"], input["related"][0]]})),
        _ => None,
    }
}

/// The text of each passage that the prompt shows, by its number.
pub fn passages(input: &Value) -> BTreeMap<usize, String> {
    let mut passages = BTreeMap::new();
    for passage in input["passages"].as_array().into_iter().flatten() {
        let number = passage["number"].as_u64().expect("a passage has a number");
        let text = passage["text"].as_str().expect("a passage has a text");
        passages.insert(number as usize, text.into());
    }
    passages
}

/// The number of the first passage that holds these words.
pub fn number(input: &Value, words: &str) -> usize {
    match passages(input)
        .into_iter()
        .find(|(_, text)| text.contains(words))
    {
        Some((number, _)) => number,
        None => panic!("no passage says {words}:\n{input:#}"),
    }
}
