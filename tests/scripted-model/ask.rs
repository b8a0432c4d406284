//! Replies for asking, saving an answer and evaluating.

use serde_json::{Value, json};

use crate::passages;

/// The statement that has most of the question's longer words, as it stands.
pub fn answer(input: &Value) -> Value {
    let question = input["question"]
        .as_str()
        .unwrap_or_default()
        .to_lowercase();
    let words: Vec<&str> = question
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 3)
        .collect();
    let shared = |text: &str| {
        words
            .iter()
            .filter(|word| text.to_lowercase().contains(**word))
            .count()
    };
    let statements = passages(input)
        .into_iter()
        .rev()
        .filter(|(_, text)| !text.starts_with("Source ") && shared(text) > 0);
    match statements.max_by_key(|(_, text)| shared(text)) {
        Some((number, text)) => format!("{text}[{number}]").into(),
        None => "NOT FOUND".into(),
    }
}

/// A list of the passages, which will do for a timeline.
pub fn form(input: &Value) -> Value {
    let items = passages(input)
        .into_iter()
        .map(|(number, text)| format!("- {text}[{number}]\n"));
    items.collect::<String>().into()
}

/// The longer of two answers.
pub fn preference(input: &Value) -> Value {
    let length = |at: usize| input["answers"][at].as_str().map_or(0, str::len);
    json!({"reason": "It says more.", "better": if length(0) >= length(1) { "first" } else { "second" }})
}

/// An answer is right if it has the words of an expected one.
pub fn mark(input: &Value) -> Value {
    let answer = input["answer"].as_str().unwrap_or_default();
    let mut expected = input["expected"].as_array().into_iter().flatten();
    let gives = expected.any(|words| words.as_str().is_some_and(|words| answer.contains(words)));
    json!({"gives": if gives { "yes" } else { "no" }})
}
