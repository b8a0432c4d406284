//! Changes front matter. A key whose value is unchanged keeps its lines, with their comments and quoting.

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::properties::{Properties, Value};
use catena_notes::markdown::yaml;

pub type Entries = Vec<(String, Value)>;

pub fn text(value: &str) -> Value {
    Value::from_text(value)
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
        let written = block(std::slice::from_ref(entry));
        if !old
            .iter()
            .any(|known| known.0 == entry.0 && block(std::slice::from_ref(known)) == written)
        {
            front.set(&entry.0, &entry.1);
        }
    }
    // Editing by lines misreads some YAML, such as anchors. Reading the result back tells.
    let (edited, whole) = (front.render("\n"), block(entries));
    let read = Properties::parse(&edited).entries;
    let is_kept = |entry: &(String, Value)| whole.contains(&block(std::slice::from_ref(entry)));
    let is_right = read.len() == entries.len() && read.iter().all(is_kept);
    if is_right && edited.starts_with("---\n") && edited.ends_with("\n---\n") {
        edited
    } else {
        format!("---\n{whole}---\n")
    }
}

fn block(entries: &[(String, Value)]) -> String {
    entries
        .iter()
        .map(|(key, value)| yaml::entry(key, value))
        .collect()
}
