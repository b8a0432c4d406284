//! Keeps a canvas's cards showing what they showed: its file cards, and the links in its text cards. Every other byte
//! of the canvas stays.

use std::ops::Range;

use catena_notes::markdown::Link;
use catena_page::ranges::{Edit, edited};
use catena_store::wiki::Wiki;
use serde_json::Value;

use super::relink::{Aim, aimed};

/// A JSON value, and where it is written.
struct Written {
    value: Value,
    range: Range<usize>,
}

/// The canvas with each card rewritten that does not lead to its aim, and whether all could be.
pub fn aimed_cards(
    wiki: &Wiki,
    canvas: &str,
    path: &str,
    aim: &dyn Fn(&Link) -> Option<Aim>,
) -> (String, bool) {
    let Some(whole) = value_at(canvas, 0) else {
        return (canvas.into(), false);
    };
    let (mut edits, mut is_whole) = (Vec::new(), true);
    let top = parts(canvas, &whole);
    let cards = field(&top, "nodes").map_or_else(Vec::new, |at| parts(canvas, &top[at]));
    for card in cards.iter().filter(|card| card.value.is_object()) {
        let fields = parts(canvas, card);
        let text_of = |name: &str| card.value[name].as_str().unwrap_or_default();
        let mut set = |name: &str, text: String| {
            if let Some(at) = field(&fields, name).filter(|_| text != text_of(name)) {
                edits.push(Edit::new(
                    fields[at].range.clone(),
                    Value::from(text).to_string(),
                ));
            }
        };
        let (text, is_aimed) = aimed(wiki, text_of("text"), path, aim);
        set("text", text);
        is_whole &= is_aimed;
        let link = Link::wikilink(&format!("![[{}{}]]", text_of("file"), text_of("subpath")));
        let Some((file, subpath)) = link.as_ref().and_then(aim) else {
            continue;
        };
        set("file", file);
        match (subpath, field(&fields, "subpath")) {
            (Some(subpath), _) => set("subpath", format!("#{subpath}")),
            // It goes with the comma before it, or after it if it is the card's first.
            (None, Some(1)) if fields.len() > 2 => {
                edits.push(Edit::new(fields[0].range.start..fields[2].range.start, ""))
            }
            (None, Some(at @ 2..)) => edits.push(Edit::new(
                fields[at - 2].range.end..fields[at].range.end,
                "",
            )),
            (None, _) => {}
        }
    }
    (edited(canvas, edits), is_whole)
}

/// The next value from `offset`, past any comma or colon.
fn value_at(json: &str, offset: usize) -> Option<Written> {
    let rest = json[offset..].trim_start_matches([',', ':', ' ', '\t', '\r', '\n', '\u{feff}']);
    let start = json.len() - rest.len();
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
    let value = values.next()?.ok()?;
    Some(Written {
        value,
        range: start..start + values.byte_offset(),
    })
}

/// An array's items, or an object's names and values in turn.
fn parts(json: &str, whole: &Written) -> Vec<Written> {
    let inside = &json[..whole.range.end - 1];
    let is_nested = whole.value.is_array() || whole.value.is_object();
    let first = is_nested
        .then(|| value_at(inside, whole.range.start + 1))
        .flatten();
    std::iter::successors(first, |last| value_at(inside, last.range.end)).collect()
}

/// The position among an object's parts of the value with this name.
fn field(parts: &[Written], name: &str) -> Option<usize> {
    (1..parts.len())
        .step_by(2)
        .find(|at| parts[at - 1].value == name)
}
