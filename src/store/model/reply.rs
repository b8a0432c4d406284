//! Reads a model's JSON, forgiving whatever leaves no doubt about its meaning. A reply that stops short is never completed.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::words;
use serde_json::Value;

const MIN_ECHO_WORDS: usize = 6;

/// The first object in the reply that has `field`, outside any reasoning.
pub fn json(reply: &str, field: &str) -> Option<Value> {
    let text = tidied(without_reasoning(reply));
    text.match_indices('{').take(200).find_map(|(at, _)| {
        let value = serde_json::Deserializer::from_str(&text[at..])
            .into_iter::<Value>()
            .next()?
            .ok()?;
        value.get(field).is_some().then_some(value)
    })
}

/// What follows `<think>…</think>`. Some templates send the opening tag themselves.
pub fn without_reasoning(reply: &str) -> &str {
    let reply = reply.trim_start();
    // A source may speak of these tags, and the JSON quote it.
    if reply.starts_with('{') {
        return reply;
    }
    for tag in ["think", "thinking", "reasoning"] {
        match reply.split_once(&format!("</{tag}>")) {
            Some((_, answer)) => return answer.trim_start(),
            None if reply.starts_with(&format!("<{tag}>")) => return "",
            None => {}
        }
    }
    reply
}

/// A plain-text reply without its reasoning. A tag counts only where reasoning would put it, since a text may be about
/// such tags: at the very start, or alone on its line where a template has sent the opening one.
pub fn prose(reply: &str) -> &str {
    let reply = reply.trim();
    for tag in ["think", "thinking", "reasoning"] {
        let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
        if reply.starts_with(&opening) {
            return reply
                .split_once(&closing)
                .map_or("", |(_, answer)| answer.trim_start());
        }
        if let Some((before, answer)) = reply.split_once(&format!("\n{closing}\n"))
            && !before.contains(&opening)
            && !before.contains("```")
        {
            return answer.trim_start();
        }
    }
    reply
}

/// Without trailing commas, and with what strings may not hold mended: line ends, and backslashes that escape nothing.
fn tidied(text: &str) -> String {
    let text = &text[text.find('{').unwrap_or(text.len())..];
    let mut tidy = String::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => tidy.extend(
                (!"\"\\/bfnrtu".contains(c))
                    .then_some('\\')
                    .into_iter()
                    .chain([c]),
            ),
            ',' if !in_string && text[at + 1..].trim_start().starts_with(['}', ']']) => {}
            '\n' | '\r' | '\t' if in_string => tidy.push(' '),
            _ => {
                in_string ^= c == '"';
                escaped = in_string && c == '\\';
                tidy.push(c);
            }
        }
    }
    tidy
}

/// Text on one line; empty for a placeholder, and for anything that is neither text nor a number.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) if !is_placeholder(text) => one_line(text),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

/// A list's items. A single value is a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// Passage numbers, also where they come as `"3"`, `"[3]"` or `"3-5"`. Nonsense becomes 0, which names no passage.
pub fn numbers(value: &Value) -> Vec<usize> {
    let read = |item: &Value| {
        let words = text(item);
        let number = |part: &str| {
            part.trim_matches(['[', ']', ' '])
                .parse::<usize>()
                .unwrap_or(0)
        };
        match words
            .split_once(['-', '–'])
            .map(|(from, to)| (number(from), number(to)))
        {
            Some((from, to)) if from > 0 && from <= to && to - from < 1000 => from..=to,
            _ => number(&words)..=number(&words),
        }
    };
    items(value).iter().flat_map(read).collect()
}

/// Whether an item only repeats the example in its instructions, as small models do.
pub fn is_example(item: &Value) -> bool {
    item.as_object().is_some_and(|fields| {
        fields
            .values()
            .filter_map(Value::as_str)
            .any(is_placeholder)
    })
}

/// What the examples in the prompts hold in place of text.
fn is_placeholder(text: &str) -> bool {
    matches!(text.trim(), "…" | "...")
}

/// Whether `text` holds nothing but a placeholder or a stretch of the instructions. A few words may match by chance.
pub fn is_echo(text: &str, instructions: &str) -> bool {
    let folded = |text: &str| {
        words(text)
            .map(|(_, word)| word.to_lowercase() + " ")
            .collect::<String>()
    };
    is_placeholder(text)
        || words(text).count() >= MIN_ECHO_WORDS && folded(instructions).contains(&folded(text))
}

/// The item that a number names, counting from 1.
pub fn numbered<'a, T>(value: &Value, items: &'a [T]) -> Option<&'a T> {
    items.get(numbers(value).first()?.checked_sub(1)?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_the_object_however_it_is_wrapped() {
        let replies = [
            "<think>Maybe {\"pages\": 2}?</think>\n{\"pages\": [1]}",
            "Sure! ```json\n{\"pages\": [1,],}\n``` Anything else?",
            "I weigh {this}.</think>{\"result\": {\"pages\": [1]}}",
        ];
        for reply in replies {
            assert_eq!(json(reply, "pages"), Some(json!({"pages": [1]})), "{reply}");
        }
        assert_eq!(
            json("{\"pages\": \"a,]\n\\alpha </think>\"}", "pages"),
            Some(json!({"pages": "a,] \\alpha </think>"}))
        );
    }

    #[test]
    fn prose_loses_its_reasoning_and_keeps_what_it_says_about_the_tags() {
        assert_eq!(prose("<think>Hmm.</think>\nTea."), "Tea.");
        assert_eq!(prose("Hmm.\n</think>\n\nTea."), "Tea.");
        assert_eq!(prose("<think>Hmm"), "");
        for text in [
            "It ends with </think> and answers.",
            "As in:\n```\n</think>\n```",
        ] {
            assert_eq!(prose(text), text);
        }
    }

    #[test]
    fn takes_nothing_from_a_reply_that_stops_short() {
        assert_eq!(
            json("{\"pages\": [{\"title\": \"A\"}, {\"ti", "pages"),
            None
        );
        assert_eq!(json("<think>I could say {\"pages\": []}", "pages"), None);
    }

    #[test]
    fn a_copied_placeholder_is_no_text_however_it_is_spelled() {
        for placeholder in ["…", "...", " … "] {
            assert_eq!(text(&json!(placeholder)), "");
            assert!(is_example(&json!({"sentence": 1, "reason": placeholder})));
        }
        assert_eq!(text(&json!("And so…")), "And so…");
    }

    #[test]
    fn reads_numbers_in_the_forms_that_models_give() {
        assert_eq!(
            numbers(&json!([1, "2", "[3]", "5-6", -1, "x"])),
            [1, 2, 3, 5, 6, 0, 0]
        );
    }
}
