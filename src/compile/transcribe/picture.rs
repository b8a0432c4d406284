//! What a model is asked about a picture, and what is kept of its reply.

use catena_notes::markdown::escape::{escape, escape_prose, one_line};
use catena_notes::markdown::list_item;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::sentences;
use catena_page::schema::Schema;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::reply;
use serde_json::Value;

/// The instructions are prose without an example, since a small model fills each field with what stands beside its name.
pub fn prompt(schema: &Schema) -> Prompt {
    let found = Shape::Choice(
        ["text", "picture", "blank", "nothing"]
            .map(String::from)
            .into(),
    );
    Prompt {
        task: "transcribe",
        input: serde_json::Value::Null,
        system: instructions(include_str!("../prompts/transcribe.md"), schema),
        text: "Transcribe this picture.".into(),
        shape: Some(Shape::Object(vec![
            ("found", found),
            ("text", Shape::Text),
            ("description", Shape::Text),
        ])),
    }
}

/// The reply as inert Markdown, empty for a blank picture; or what the model did in place of reading it.
pub fn markdown(reply: &Value, prompt: &Prompt) -> Result<String, Message> {
    let is_echo = |text: &str| {
        sentences::has_word("text description", text) || reply::is_echo(text, &prompt.system)
    };
    let [words, description] =
        ["text", "description"].map(|field| reply[field].as_str().unwrap_or_default().trim());
    let description =
        Some(one_line(description)).filter(|text| !is_echo(text) && *text != one_line(words));
    let mut text = inert(words);
    // Each sentence is quoted alone, and none of these may pass for the picture's own words.
    for sentence in sentences::whole(&description.unwrap_or_default()) {
        text += &format!("\n\nModel's description: {}", escape(sentence));
    }
    match reply::text(&reply["found"]).as_str() {
        "nothing" => Err(message!(saw_no_picture, "saw no picture")),
        _ if is_echo(words) => Err(message!(repeated_instructions, "repeated its instructions")),
        "text" | "picture" if text.trim().is_empty() => Err(message!(
            gave_no_words,
            "gave neither words nor a description"
        )),
        _ => Ok(text.trim().into()),
    }
}

/// Keeps headings, lists and tables, and makes the rest plain text. No heading can pass for that of a page.
fn inert(markdown: &str) -> String {
    let line = |line: &str| {
        let line = line.trim().replace("**", "");
        if let Some(heading) = line
            .strip_prefix('#')
            .and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '))
        {
            format!("\n### {}\n", escape(heading))
        } else if let Some(item) = list_item(&line).filter(|_| !line.starts_with(char::is_numeric))
        {
            format!("- {}", escape_prose(item))
        } else if let Some(row) = line.strip_prefix('|') {
            let is_rule = line.chars().all(|c| "|-: ".contains(c)) && line.contains('-');
            let cells = row
                .trim_end_matches('|')
                .split('|')
                .map(|cell| if is_rule { "---".into() } else { escape(cell) });
            format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
        } else {
            escape_prose(&line)
        }
    };
    markdown
        .lines()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
        .replace("\n\n\n", "\n\n")
}
