//! Writes front matter. A key whose value is unchanged keeps its lines, with their comments and quoting.

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::properties::{Properties, Value};

pub type Entries = Vec<(String, Value)>;

pub fn text(value: &str) -> Value {
    Value::Scalar {
        text: value.into(),
        quoted: true,
        line: 0,
    }
}

pub fn map(entries: &[(&str, Option<&str>)]) -> Value {
    Value::Map(
        entries
            .iter()
            .filter_map(|&(key, value)| Some((key.into(), text(value?))))
            .collect(),
    )
}

/// The format tells keys apart by case, and reads an empty value as none.
pub fn get<'a>(entries: &'a Entries, key: &str) -> Option<&'a str> {
    entries
        .iter()
        .find(|(name, _)| name == key)
        .and_then(|(_, value)| match value {
            Value::Scalar { text, .. } if !text.trim().is_empty() => Some(text.as_str()),
            _ => None,
        })
}

pub fn set(entries: &mut Entries, key: &str, value: Value) {
    match entries.iter_mut().find(|(name, _)| name == key) {
        Some(entry) => entry.1 = value,
        None => entries.push((key.into(), value)),
    }
}

/// The front matter of `note`, changed to hold `entries`.
pub fn front_matter(note: &str, entries: &Entries) -> String {
    let (old, mut front) = (Properties::parse(note).entries, FrontMatter::parse(note).0);
    for entry in entries {
        let written = block(std::slice::from_ref(entry), 0);
        if !old
            .iter()
            .any(|known| known.0 == entry.0 && block(std::slice::from_ref(known), 0) == written)
        {
            front.copy(
                &entry.0,
                &FrontMatter::parse(&format!("---\n{written}---\n")).0,
            );
        }
    }
    // Editing by lines misreads some YAML, such as anchors. Reading the result back tells.
    let (edited, whole) = (front.render("\n"), block(entries, 0));
    let read = Properties::parse(&edited).entries;
    let is_kept = |entry: &(String, Value)| whole.contains(&block(std::slice::from_ref(entry), 0));
    let is_right = read.len() == entries.len() && read.iter().all(is_kept);
    if is_right && edited.starts_with("---\n") && edited.ends_with("\n---\n") {
        edited
    } else {
        format!("---\n{whole}---\n")
    }
}

fn block(entries: &[(String, Value)], indent: usize) -> String {
    let line = |(key, value): &(String, Value)| {
        let key = if is_word(key) {
            key.clone()
        } else {
            quoted(key)
        };
        format!(
            "{}{key}:{}",
            " ".repeat(indent),
            after_mark(value, indent + 2)
        )
    };
    entries.iter().map(line).collect()
}

/// What follows a key's colon or an item's dash.
fn after_mark(value: &Value, indent: usize) -> String {
    let item = |item: &Value| match item {
        Value::Map(entries) if !entries.is_empty() => {
            format!(
                "{}- {}",
                " ".repeat(indent),
                block(entries, indent + 2).trim_start()
            )
        }
        _ => format!("{}-{}", " ".repeat(indent), after_mark(item, indent + 2)),
    };
    match value {
        Value::Null => "\n".into(),
        Value::Scalar {
            text,
            quoted: was_quoted,
            ..
        } => {
            let is_plain = is_word(text) || (!was_quoted && !text.contains('\n'));
            format!(" {}\n", if is_plain { text.clone() } else { quoted(text) })
        }
        Value::List(items) if items.is_empty() => " []\n".into(),
        Value::Map(entries) if entries.is_empty() => " {}\n".into(),
        Value::List(items) => format!("\n{}", items.iter().map(item).collect::<String>()),
        Value::Map(entries) => format!("\n{}", block(entries, indent)),
    }
}

/// Whether every version of YAML reads this as the same text without quotes.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '/')
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " -_./%()".contains(c))
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"]
            .contains(&text.to_lowercase().as_str())
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
