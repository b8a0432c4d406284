//! Stand-ins for a language model. They read the real prompts, and prove the pipeline, not the quality of pages.

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::{ModelReply, ModelRequest};
use serde_json::{Value, json};

/// A reply as it is sent: a string as plain text, anything else as JSON.
pub fn says(reply: impl Into<Value>) -> Result<ModelReply> {
    let text = match reply.into() {
        Value::String(text) => text,
        other => other.to_string(),
    };
    Ok(ModelReply {
        text,
        cut_off: false,
        input_tokens: 100,
        output_tokens: 10,
        ..ModelReply::default()
    })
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

/// The scripted model's reply: each subject gets the passages that name it, word for word.
pub fn faithful(request: &ModelRequest, subjects: &[&str]) -> Value {
    match scripted_model::reply(&request.task, &request.input, subjects) {
        Some(reply) => reply,
        None => json!({"unsupported": []}),
    }
}

/// A writer's reply with this text for the page called `title`, and the faithful one for every other. In the text,
/// `«old»` is the page as it stands, `«all»` its faithful rewrite, and other `«words»` the marker of their passage.
pub fn reply_with(request: &ModelRequest, title: &str, text: &str) -> String {
    let mut reply = String::new();
    for page in request.input["pages"].as_array().unwrap() {
        let faithful = scripted_model::write::page_text(&request.input, page);
        reply += &format!("\n\n=== {}\n", page["title"].as_str().unwrap());
        if page["title"] != title {
            reply += &faithful;
            continue;
        }
        for (at, part) in text.split(['«', '»']).enumerate() {
            reply += &match part {
                _ if at % 2 == 0 => part.into(),
                "old" => page["text"].as_str().unwrap().trim().into(),
                "all" => faithful.clone(),
                words => format!("[{}]", number(request, words)),
            };
        }
    }
    reply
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
            ..says(reply.to_string().chars().take(8).collect::<String>())?
        }),
        2 => Err(Error::new(
            *random
                .choice(&[ErrorCode::Refusal, ErrorCode::Provider, ErrorCode::Auth])
                .unwrap(),
            "No.",
        )),
        _ if reply.is_string() => says(spoil_markdown(reply.as_str().unwrap(), random)),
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
            "passages" | "key" => *text = format!("{}-{}", random.usize(..4), random.usize(..12)),
            _ if random.bool() => text.push_str(random.choice(&ACTIVE).unwrap()),
            _ => text.insert_str(0, random.choice(&ACTIVE).unwrap()),
        },
        _ => {}
    }
}

/// Drops, doubles, strikes, renumbers or infects some of a writer's lines.
fn spoil_markdown(reply: &str, random: &mut fastrand::Rng) -> String {
    let spoil = |line: &str| match random.usize(..16) {
        0 => String::new(),
        1 => format!("{line}\n\n{line}"),
        2 => format!("~~{line}~~"),
        3 => line.replacen('[', &format!("[{}][", random.usize(..12)), 1),
        4 => format!("{}{line}", random.choice(&ACTIVE).unwrap()),
        5 => line.replacen('.', random.choice(&ACTIVE).unwrap(), 1),
        6 => format!(
            "> [!dispute] {}\n> - {line}\n> - {line}",
            random.choice(&ACTIVE).unwrap()
        ),
        _ => line.into(),
    };
    reply.lines().map(spoil).collect::<Vec<_>>().join("\n")
}
