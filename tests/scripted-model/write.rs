//! Writing: a page keeps its text and gets its new passages word for word. Where its first paragraph is short, an old
//! passage and a new one are joined in a single sentence, as a real model does.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::passages;

const SENTENCES_PER_PARAGRAPH: usize = 8;

pub fn write(input: &Value) -> String {
    let pages = input["pages"].as_array().expect("there are pages");
    let texts = pages.iter().map(|page| {
        format!(
            "=== {}\n{}",
            page["title"].as_str().unwrap_or_default(),
            page_text(input, page)
        )
    });
    texts.collect::<Vec<_>>().join("\n\n")
}

/// For each uncited sentence, the passage that has its very words.
pub fn cite(input: &Value) -> Value {
    let passages = passages(input);
    let sentences = (1..).zip(input["sentences"].as_array().into_iter().flatten());
    let cited = sentences.filter_map(|(number, sentence)| {
        let (passage, _) = passages.iter().find(|(_, text)| sentence == *text)?;
        Some(json!({"sentence": number, "passages": [passage], "correction": ""}))
    });
    json!({"cited": Vec::from_iter(cited)})
}

/// The faithful text of one of the prompt's pages.
pub fn page_text(input: &Value, page: &Value) -> String {
    let passages = passages(input);
    let numbers = page["new"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_u64);
    let new: Vec<usize> = numbers.map(|number| number as usize).collect();
    let mut text = page["text"].as_str().unwrap_or_default().trim().to_owned();
    if page["is_derived"] == true {
        let related = page["related"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        return related
            .take(5)
            .map(|statement| format!("{}\n\n", escaped(statement, "*_`<>$#~!|&")))
            .collect();
    }
    let source = |number: &usize| &input["passages"][number - 1]["source"];
    for mut numbers in new.chunk_by(|one, next| source(one) == source(next)) {
        if numbers.len() > 1 && join_into_first_paragraph(&mut text, numbers[0], &passages) {
            numbers = &numbers[1..];
        }
        if !text.is_empty() && !text.contains("## Facts") {
            text += "\n\n## Facts";
        }
        let sentences: Vec<String> = numbers
            .iter()
            .map(|number| sentence(&passages[number], *number))
            .collect();
        for paragraph in sentences.chunks(SENTENCES_PER_PARAGRAPH) {
            text = format!("{text}\n\n{}", paragraph.join(" "))
                .trim_start()
                .into();
        }
    }
    text
}

fn join_into_first_paragraph(
    text: &mut String,
    new: usize,
    passages: &BTreeMap<usize, String>,
) -> bool {
    let first = text.split("\n\n").next().unwrap_or_default();
    let is_plain_prose = first.starts_with(char::is_alphanumeric) && !first.contains(['{', '~']);
    let is_short = first.matches(".[").count() < 4 && first.len() < 1000;
    let Some(end) = first
        .rfind(".[")
        .filter(|_| is_plain_prose && is_short && first.ends_with(']'))
    else {
        return false;
    };
    let joined = format!(
        ", and {}{}",
        sentence(&passages[&new], new),
        &first[end + 1..]
    );
    text.replace_range(end..first.len(), &joined);
    true
}

/// A passage as Markdown with its marker. One with several sentences gives the marker to all of them.
fn sentence(passage: &str, number: usize) -> String {
    let stop = if passage.ends_with(char::is_alphanumeric) && passage.is_ascii() {
        "."
    } else {
        ""
    };
    format!("{}{stop}[{number}]", escaped(passage, "[]*_`<>$#~!|&{"))
}

fn escaped(text: &str, marks: &str) -> String {
    text.chars()
        .flat_map(|c| {
            (c == '\\' || marks.contains(c))
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}
