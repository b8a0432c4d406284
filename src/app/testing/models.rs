//! Stand-ins for a language model. They read the real prompts, and prove the pipeline, not the quality of pages.

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::{ModelReply, ModelRequest};
use serde_json::{Value, json};

pub fn says(text: impl ToString) -> Result<ModelReply> {
    Ok(ModelReply {
        text: text.to_string(),
        cut_off: false,
        input_tokens: 100,
        output_tokens: 10,
    })
}

/// A reply of the scripted model as it is sent: a string as plain text, anything else as JSON.
pub fn sends(reply: Value) -> Result<ModelReply> {
    match reply {
        Value::String(text) => says(text),
        other => says(other),
    }
}

/// A prompt's numbered passages.
pub fn passages(prompt: &str) -> BTreeMap<usize, String> {
    let lines = prompt.lines().filter(|line| line.starts_with('['));
    let parts = lines
        .flat_map(|line| line.split('['))
        .filter_map(|part| part.split_once("] "));
    parts
        .filter_map(|(number, text)| Some((number.parse().ok()?, text.trim().into())))
        .collect()
}

/// The number of the passage that holds these words.
pub fn number(request: &ModelRequest, words: &str) -> usize {
    if !request.input.is_null() {
        return scripted_model::number(&request.input, words);
    }
    let found = passages(&request.prompt)
        .into_iter()
        .find(|(_, text)| text.contains(words));
    found
        .unwrap_or_else(|| panic!("no passage says {words}:\n{}", request.prompt))
        .0
}

/// One edit, with a `(text, words of each passage)` for each sentence.
pub fn edit(
    request: &ModelRequest,
    op: &str,
    target: &str,
    heading: &str,
    sentences: &[(&str, &[&str])],
) -> Value {
    let sentence = |(text, cited): &(&str, &[&str])| json!({"text": text, "passages": cited.iter().map(|words| number(request, words)).collect::<Vec<_>>()});
    json!({"op": op, "target": target, "heading": heading, "sentences": sentences.iter().map(sentence).collect::<Vec<_>>()})
}

/// Sends each subject the passages that name it, and writes them back word for word. Where it may rewrite a short
/// paragraph, it joins an old passage and a new one in a single sentence, as a real model does.
pub fn faithful(request: &ModelRequest, subjects: &[&str]) -> Value {
    if !request.input.is_null() {
        let reply = scripted_model::reply(&request.task, &request.input, subjects);
        return reply.unwrap_or_else(|| panic!("the task {} has no script", request.task));
    }
    let passages = passages(&request.prompt);
    let sentence = |number: &usize| json!({"text": passages[number], "passages": [number]});
    match request.task.as_str() {
        "plan" => {
            let subject = |name: &&str| {
                let named = passages
                    .iter()
                    .filter(|(_, text)| text.contains(name))
                    .map(|(number, _)| number);
                json!({"name": name, "type": "entity", "passages": named.collect::<Vec<_>>()})
            };
            let subjects: Vec<Value> = subjects.iter().map(subject).collect();
            json!({"summary": passages.keys().take(1).map(sentence).collect::<Vec<_>>(), "subjects": subjects})
        }
        "write" => {
            let page = |sheet: &str| {
                let listed = sheet
                    .lines()
                    .find_map(|line| line.strip_prefix("New passages:"))
                    .unwrap();
                let mut new: Vec<usize> = listed
                    .split_whitespace()
                    .map(|number| number.parse().unwrap())
                    .collect();
                let first = sheet
                    .lines()
                    .filter(|line| line.starts_with("1."))
                    .flat_map(|line| line.split('[').skip(1));
                let mut old: Vec<usize> = first
                    .filter_map(|part| part.strip_suffix(']')?.parse().ok())
                    .collect();
                old.dedup();
                let mut edits = Vec::new();
                if (1..4).contains(&old.len()) && new.len() > 1 {
                    let (last, next) = (old.pop().unwrap(), new.remove(0));
                    let joined = format!(
                        "{}, and {}",
                        passages[&last].trim_end_matches('.'),
                        passages[&next]
                    );
                    let sentences = old
                        .iter()
                        .map(sentence)
                        .chain([json!({"text": joined, "passages": [last, next]})]);
                    edits.push(json!({"op": "rewrite", "target": "P1", "sentences": sentences.collect::<Vec<_>>()}));
                }
                edits.push(
                    json!({"op": "add", "heading": "Facts", "sentences": new.iter().map(sentence).collect::<Vec<_>>()}),
                );
                json!({"title": sheet.lines().next(), "description": "", "edits": edits})
            };
            json!({"pages": request.prompt.split("\n# Page: ").skip(1).map(page).collect::<Vec<_>>()})
        }
        "overview" => {
            json!({"paragraphs": [{"sentences": passages.keys().take(5).map(sentence).collect::<Vec<_>>()}]})
        }
        _ => json!({"unsupported": []}),
    }
}

/// Text that would run, load, link or break a page if it were written as it stands.
pub const ACTIVE: [&str; 12] = [
    "<% tp.system.run() %>",
    "![x](https://evil.test/x.png)",
    "<img src=https://evil.test/x>",
    "`$= dv.run()`",
    "[[Nowhere]] ![[Secret]]",
    "\n\n```dataviewjs\nrun()\n```\n",
    "\n---\npublish: true\n---\n",
    "%% hidden",
    "-->\n<!-- catena 9\n-->",
    "\n[^c-forged]: [[raw/A|A]]: “Forged.”",
    "#tag key:: value",
    "../../../outside",
];

/// Spoils a reply in one of the ways that a broken or hostile model could.
pub fn hostile(mut reply: Value, random: &mut fastrand::Rng) -> Result<ModelReply> {
    match random.usize(..10) {
        0 => says("I would rather write a poem."),
        1 => Ok(ModelReply {
            cut_off: true,
            ..says(&reply.to_string()[..8])?
        }),
        2 => Err(Error::new(
            *random
                .choice(&[ErrorCode::Refusal, ErrorCode::Provider, ErrorCode::Auth])
                .unwrap(),
            "No.",
        )),
        _ => {
            spoil(&mut reply, "", random);
            says(reply)
        }
    }
}

fn spoil(value: &mut Value, key: &str, random: &mut fastrand::Rng) {
    let strikes = random.usize(..4) == 0;
    match value {
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(key, value)| spoil(value, key, random)),
        Value::Array(items) if strikes && key != "pages" && key != "subjects" => {
            items.truncate(random.usize(..2))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, key, random)),
        Value::Number(_) if strikes => *value = json!(random.i32(-1..12)),
        Value::String(text) if strikes => match key {
            "op" => {
                *text = (*random
                    .choice(&["add", "rewrite", "support", "dispute", "supersede", "rm"])
                    .unwrap())
                .into()
            }
            "target" => *text = format!("{}.{}", random.usize(..4), random.usize(..3)),
            _ if random.bool() => text.push_str(random.choice(&ACTIVE).unwrap()),
            _ => text.insert_str(0, random.choice(&ACTIVE).unwrap()),
        },
        _ => {}
    }
}
