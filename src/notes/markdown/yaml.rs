//! Writes YAML in block style. Every property that the core writes goes through here.

use super::properties::Value;

impl Value {
    /// Text, which is quoted wherever YAML could read it as anything else.
    pub fn from_text(text: &str) -> Self {
        Self::Scalar {
            text: text.into(),
            quoted: true,
            line: 0,
        }
    }

    /// A number, switch or date, which is written as it is.
    pub fn literal(text: &str) -> Self {
        Self::Scalar {
            text: text.into(),
            quoted: false,
            line: 0,
        }
    }
}

/// The lines of one key and its value.
pub fn entry(key: &str, value: &Value) -> String {
    entry_at(key, value, 0)
}

fn entry_at(key: &str, value: &Value, indent: usize) -> String {
    format!(
        "{}{}:{}",
        " ".repeat(indent),
        scalar(key),
        after_mark(value, indent + 2)
    )
}

fn map_at(entries: &[(String, Value)], indent: usize) -> String {
    entries
        .iter()
        .map(|(key, value)| entry_at(key, value, indent))
        .collect()
}

/// What follows a key's colon or an item's dash.
fn after_mark(value: &Value, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let item = |item: &Value| match item {
        Value::Map(entries) if !entries.is_empty() => {
            format!("{margin}- {}", map_at(entries, indent + 2).trim_start())
        }
        _ => format!("{margin}-{}", after_mark(item, indent + 2)),
    };
    match value {
        Value::Null => "\n".into(),
        Value::Scalar {
            text,
            quoted: false,
            ..
        } if !text.contains('\n') => format!(" {text}\n"),
        Value::Scalar { text, .. } => format!(" {}\n", scalar(text)),
        Value::List(items) if items.is_empty() => " []\n".into(),
        Value::Map(entries) if entries.is_empty() => " {}\n".into(),
        Value::List(items) => format!("\n{}", items.iter().map(item).collect::<String>()),
        Value::Map(entries) => format!("\n{}", map_at(entries, indent)),
    }
}

fn scalar(text: &str) -> String {
    if is_plain(text) {
        text.into()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

/// Whether every version of YAML reads this as the same text without quotes.
pub(crate) fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '/')
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " .,;()/'’-–_%&".contains(c))
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"]
            .contains(&text.to_lowercase().as_str())
}
