//! Reads the properties of a Notion page.

use catena_formats::ListItem;
use catena_formats::parts::{Line, Part};
use serde_json::Value;

use super::blocks::line;

/// They change by themselves, or hold only ids.
const LEFT_OUT: [&str; 6] = [
    "title",
    "last_edited_time",
    "last_edited_by",
    "relation",
    "button",
    "verification",
];

pub fn title(page: &Value) -> String {
    let title = all(page).find(|(_, property)| property["type"] == "title");
    let title = title.map(|(_, property)| line(&property["title"]).plain());
    title
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| "Untitled".into())
}

/// A list of the properties that have a value, under a line with the page's title, since they are about that.
pub fn parts(page: &Value) -> Vec<Part> {
    let shown =
        all(page).filter(|(_, property)| LEFT_OUT.iter().all(|kind| property["type"] != *kind));
    let mut lines: Vec<String> = shown
        .map(|(name, property)| (name, text(property)))
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    if lines.is_empty() {
        return Vec::new();
    }
    // The API gives them in no fixed order.
    lines.sort_unstable();
    let item = |depth: usize, text: &str| Part::Item {
        line: Line::of(text),
        item: ListItem {
            depth,
            ..ListItem::default()
        },
    };
    let properties = lines.iter().map(|text| item(1, text));
    [item(0, &title(page))]
        .into_iter()
        .chain(properties)
        .collect()
}

fn all(page: &Value) -> impl Iterator<Item = (&String, &Value)> {
    page["properties"].as_object().into_iter().flatten()
}

/// Most values are wrapped in an object that names their type.
fn text(value: &Value) -> String {
    let joined = |values: &mut dyn Iterator<Item = &Value>, between: &str| {
        let texts: Vec<String> = values.map(text).filter(|text| !text.is_empty()).collect();
        texts.join(between)
    };
    let fields =
        |names: &[&str], between: &str| joined(&mut names.iter().map(|name| &value[name]), between);
    match value {
        Value::Null => String::new(),
        Value::Bool(is_ticked) => if *is_ticked { "☑" } else { "☐" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(_) if value[0]["plain_text"].is_string() => line(value).plain(),
        Value::Array(items) => joined(&mut items.iter(), ", "),
        _ if value.get("start").is_some() => fields(&["start", "end"], " to "),
        _ if value.get("prefix").is_some() => fields(&["prefix", "number"], "-"),
        _ if value.get("lat").is_some() => fields(&["name", "address", "lat", "lon"], ", "),
        _ if value.get("name").is_some() => text(&value["name"]),
        _ => value["type"]
            .as_str()
            .map(|kind| text(&value[kind]))
            .unwrap_or_default(),
    }
}
