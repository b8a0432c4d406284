//! Keeps a canvas's cards showing what they showed: its file cards, and the links in its text cards.

use catena_notes::markdown::Link;
use catena_store::wiki::Wiki;
use serde_json::Value;

use super::relink::{Aim, aimed};

/// The canvas with each card rewritten that does not lead to its aim, and whether all could be.
pub fn aimed_cards(
    wiki: &Wiki,
    canvas: &str,
    path: &str,
    aim: &dyn Fn(&Link) -> Option<Aim>,
) -> (String, bool) {
    let Ok(old) = serde_json::from_str::<Value>(canvas) else {
        return (canvas.into(), false);
    };
    let (mut new, mut is_whole) = (old.clone(), true);
    let cards = new
        .get_mut("nodes")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for card in cards.filter_map(Value::as_object_mut) {
        if let Some(Value::String(text)) = card.get_mut("text") {
            let (aimed_text, is_aimed) = aimed(wiki, text, path, aim);
            *text = aimed_text;
            is_whole &= is_aimed;
        }
        let field = |name: &str| card.get(name).and_then(Value::as_str).unwrap_or_default();
        let Some(link) = Link::wikilink(&format!("![[{}{}]]", field("file"), field("subpath")))
        else {
            continue;
        };
        let Some((file, subpath)) = aim(&link) else {
            continue;
        };
        if link.target != file {
            card.insert("file".into(), file.into());
        }
        match subpath {
            _ if subpath == link.subpath => {}
            Some(subpath) => _ = card.insert("subpath".into(), format!("#{subpath}").into()),
            None => _ = card.shift_remove("subpath"),
        }
    }
    (
        if new == old {
            canvas.into()
        } else {
            written(&new)
        },
        is_whole,
    )
}

/// A canvas as Obsidian writes it, with a line for each card and edge.
fn written(canvas: &Value) -> String {
    let field = |(name, value): (&String, &Value)| match value.as_array() {
        Some(items) if !items.is_empty() => {
            let lines: Vec<String> = items.iter().map(|item| format!("\t\t{item}")).collect();
            format!(
                "\t{}:[\n{}\n\t]",
                Value::from(name.as_str()),
                lines.join(",\n")
            )
        }
        _ => format!("\t{}:{value}", Value::from(name.as_str())),
    };
    let fields: Vec<String> = canvas
        .as_object()
        .into_iter()
        .flatten()
        .map(field)
        .collect();
    format!("{{\n{}\n}}", fields.join(",\n"))
}
