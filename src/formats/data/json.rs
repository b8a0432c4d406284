//! JSON and JSON Lines. A list of records is a table whose columns are their paths; other values are read by path.

use std::collections::HashMap;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::{count, truncate};
use serde_json::{Deserializer, Value};

use super::{MAX_PROFILED_COLUMNS, MAX_ROWS, Rows, item};
use crate::document::Document;
use crate::limits::unreadable;
use crate::table::labelled;

/// A file's JSON, or the list of its lines. Numbers come as text, with the digits that the file has.
pub(crate) fn value(text: &str) -> Result<Value> {
    let text = super::unfenced(text);
    // Quoting the numbers moves a fault's column, so the plain reading reports it.
    let mut values = parse(&strict(text, true))
        .or_else(|_| values(text))
        .map_err(|cause| {
            let fault = if cause.is_eof() {
                message!(json_cut_off, "is cut off")
            } else {
                message!(json_invalid, "is not valid JSON")
            };
            unreadable(message!(
                json_fault,
                "{fault} ({cause}). Mend it there, or export it again.",
                fault,
                cause = cause.to_string()
            ))
        })?;
    Ok(if values.len() == 1 {
        values.remove(0)
    } else {
        Value::Array(values)
    })
}

pub(crate) fn read(root: &Value) -> Document {
    let mut reader = Reader::default();
    reader.value("", root);
    if reader.left_out > 0 {
        let note = format!(
            "Not read in full: {} after the first {MAX_ROWS} are left out.",
            count(reader.left_out, "field")
        );
        reader.document.notes.push(note);
    }
    reader.document
}

/// The values that follow each other in JSON or JSON Lines.
pub fn values(text: &str) -> serde_json::Result<Vec<Value>> {
    parse(&strict(text, false))
}

fn parse(json: &str) -> serde_json::Result<Vec<Value>> {
    Deserializer::from_str(json).into_iter().collect()
}

/// Without what people and Python write that JSON forbids: comments, a last comma, `NaN` and `Infinity`.
/// A number that is quoted keeps its own digits, which a float would round.
fn strict(text: &str, quotes_numbers: bool) -> String {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) =
        rest.find(|c| matches!(c, '"' | '/' | ']' | '}' | 'N' | 'I' | '-' | '0'..='9'))
    {
        json.push_str(&rest[..at]);
        rest = &rest[at..];
        let up_to = |end: &str| {
            rest[2..]
                .find(end)
                .map_or(rest.len(), |at| 2 + at + end.len())
        };
        let length = if rest.starts_with('"') {
            let mut is_escaped = false;
            let closes = |byte: u8| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = byte == b'\\';
                    byte == b'"'
                }
            };
            let length = rest
                .bytes()
                .skip(1)
                .position(closes)
                .map_or(rest.len(), |end| end + 2);
            json.push_str(&rest[..length]);
            length
        } else if rest.starts_with("//") || rest.starts_with("/*") {
            // Line ends stay, so that an error names the right line.
            let length = up_to(if rest.starts_with("//") { "\n" } else { "*/" });
            json.extend(rest[..length].matches('\n'));
            length
        } else if let Some(word) = ["NaN", "Infinity", "-Infinity"]
            .into_iter()
            .find(|word| rest.starts_with(word))
        {
            json.extend(["\"", word, "\""]);
            word.len()
        } else if rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            let number = rest
                .split(|c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E'))
                .next()
                .unwrap_or(rest);
            let quote = if quotes_numbers && number.parse::<f64>().is_ok() {
                "\""
            } else {
                ""
            };
            json.extend([quote, number, quote]);
            number.len()
        } else {
            if rest.starts_with([']', '}']) && json.trim_end().ends_with(',') {
                json.remove(json.trim_end().len() - 1);
            }
            json.push_str(&rest[..1]);
            1
        };
        rest = &rest[length..];
    }
    json + rest
}

#[derive(Default)]
struct Reader {
    document: Document,
    entries: usize,
    left_out: usize,
}

impl Reader {
    fn value(&mut self, path: &str, value: &Value) {
        match value {
            Value::Object(fields) if fields.len() > MAX_ROWS => {
                self.table(
                    path,
                    &mut fields
                        .iter()
                        .map(|(key, record)| (Some(key.as_str()), record)),
                );
            }
            Value::Object(fields) => fields
                .iter()
                .for_each(|(key, value)| self.value(&joined(path, key), value)),
            _ if self.entries >= MAX_ROWS => self.left_out += 1,
            Value::Array(items)
                if path.is_empty() || items.len() > 20 || items.iter().any(is_nested) =>
            {
                self.table(path, &mut items.iter().map(|record| (None, record)));
            }
            _ => {
                self.entries += 1;
                self.document
                    .blocks
                    .push(item(path, labelled(&[path.into()], &[scalar(value)])));
            }
        }
    }

    fn table(&mut self, path: &str, records: &mut dyn Iterator<Item = (Option<&str>, &Value)>) {
        let mut rows = Rows::default();
        let mut columns: HashMap<String, usize> = HashMap::new();
        for (at, (key, record)) in records.enumerate() {
            let mut fields: Vec<(String, String)> = key
                .map(|key| ("key".into(), key.into()))
                .into_iter()
                .collect();
            flatten("", record, &mut fields);
            let mut cells: Vec<String> = Vec::new();
            for (name, text) in fields {
                let column = *columns.entry(name).or_insert_with_key(|name| {
                    // Records that share no keys would make a table as wide as it is long.
                    if rows.headers.len() < MAX_PROFILED_COLUMNS {
                        rows.headers.push(name.clone());
                        return rows.headers.len() - 1;
                    }
                    MAX_PROFILED_COLUMNS
                });
                cells.resize(cells.len().max(column + 1), String::new());
                let gap = if cells[column].is_empty() { "" } else { ", " };
                cells[column].extend([gap, &text]);
            }
            rows.push(at + 1, cells);
        }
        let mut table = Document::default();
        rows.finish(&mut table);
        self.entries += table.blocks.len().min(10);
        self.document.absorb(path, table);
    }
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn flatten(path: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(inner) => inner
            .iter()
            .for_each(|(key, value)| flatten(&joined(path, key), value, fields)),
        Value::Array(items) if path.is_empty() || items.iter().any(is_nested) => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| flatten(&joined(path, &(at + 1).to_string()), item, fields));
        }
        _ => fields.push((path.into(), scalar(value))),
    }
}

fn joined(path: &str, key: &str) -> String {
    truncate(
        &if path.is_empty() {
            one_line(key)
        } else {
            format!("{path}.{}", one_line(key))
        },
        120,
    )
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Array(items) => items.iter().map(scalar).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
