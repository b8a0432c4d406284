//! A page's properties, edited line by line so that a person's comments, order and quoting stay.

use crate::markdown::escape::{one_line, property};
use crate::markdown::properties::{self, Properties, Value};
use crate::markdown::yaml;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrontMatter {
    /// Each top-level key with its lines. Comments have an empty key.
    entries: Vec<(String, String)>,
    /// The `---` lines, as they stand.
    fences: Option<(String, String)>,
}

impl FrontMatter {
    /// The properties, and the body.
    pub fn parse(text: &str) -> (Self, &str) {
        let (Some(yaml), body_start) = properties::split(text) else {
            return (Self::default(), text);
        };
        let opening = text.split_inclusive('\n').next().unwrap_or_default();
        let closing = text
            .get(opening.len() + yaml.len()..body_start)
            .unwrap_or_default();
        let mut entries: Vec<(String, String)> = Vec::new();
        for line in yaml.split_inclusive('\n') {
            let key = line
                .split_once(':')
                .map(|(key, _)| key)
                .filter(|_| !line.starts_with([' ', '\t', '-', '#']));
            match (key, entries.last_mut()) {
                (None, Some((_, lines))) if line.starts_with([' ', '\t', '-']) => {
                    lines.push_str(line)
                }
                _ => entries.push((
                    key.unwrap_or_default()
                        .trim_matches(['"', '\'', ' '])
                        .into(),
                    line.into(),
                )),
            }
        }
        (
            Self {
                entries,
                fences: Some((opening.into(), closing.into())),
            },
            &text[body_start..],
        )
    }

    /// Keys, and an empty one for each comment.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter(|(_, lines)| !lines.trim().is_empty())
            .map(|(key, _)| key.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys().any(|present| present == key)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.list(key).into_iter().next()
    }

    /// Each key is read alone, so that a merge's repeated key or another line's bad YAML does not hide it.
    pub fn list(&self, key: &str) -> Vec<String> {
        self.exact(key)
            .iter()
            .map(|value| one_line(value))
            .filter(|value| !value.is_empty())
            .collect()
    }

    /// The values with their spacing, as a path needs it.
    pub fn exact(&self, key: &str) -> Vec<String> {
        let Some((_, lines)) = self.entries.iter().find(|(present, _)| present == key) else {
            return Vec::new();
        };
        // Most values are a few plain words, and the catalog reads several of every page.
        if let Some((_, value)) = lines
            .trim_end()
            .split_once(": ")
            .filter(|(key, value)| !key.contains('\n') && yaml::is_plain(value))
        {
            return vec![value.into()];
        }
        let parsed = Properties::from_yaml(lines);
        match lines.split_once(':') {
            Some((_, value)) if parsed.problem.is_some() => vec![value.trim().into()],
            _ => parsed.list(key).into_iter().map(String::from).collect(),
        }
    }

    /// Sets foreign text, made inert. Empty text removes the key.
    pub fn set_text(&mut self, key: &str, text: &str) {
        self.set_trusted(key, &property(text));
    }

    /// Sets a value that the core made, such as a link or a date.
    pub fn set_trusted(&mut self, key: &str, value: &str) {
        self.set_lines(
            key,
            (!value.is_empty()).then(|| yaml::entry(key, &scalar(value))),
        );
    }

    /// Sets a switch or a number of the core's own.
    pub fn set_literal(&mut self, key: &str, value: &str) {
        self.set(key, &Value::literal(value));
    }

    /// Sets any value, as it is.
    pub fn set(&mut self, key: &str, value: &Value) {
        self.set_lines(key, Some(yaml::entry(key, value)));
    }

    pub fn set_list(&mut self, key: &str, items: &[String]) {
        self.set_trusted_list(
            key,
            &items.iter().map(|item| property(item)).collect::<Vec<_>>(),
        );
    }

    /// Sets values that were a property's already, such as links.
    pub fn set_trusted_list(&mut self, key: &str, items: &[String]) {
        let list = Value::List(items.iter().map(|item| scalar(item)).collect());
        self.set_lines(key, (!items.is_empty()).then(|| yaml::entry(key, &list)));
    }

    /// Whether a comment stands in a key's lines.
    pub fn has_comment(&self, key: &str) -> bool {
        let lines = self
            .entries
            .iter()
            .find(|(present, _)| present == key)
            .map_or("", |(_, lines)| lines);
        lines.contains(" #")
            && lines.matches('#').count() > self.exact(key).concat().matches('#').count()
    }

    pub fn is_list(&self, key: &str) -> bool {
        let lines = self.entries.iter().find(|(present, _)| present == key);
        lines.is_some_and(|(_, lines)| {
            matches!(Properties::from_yaml(lines).get(key), Some(Value::List(_)))
        })
    }

    /// Gives `key` the lines that it has in `other`.
    pub fn copy(&mut self, key: &str, other: &Self) {
        let lines = other.entries.iter().find(|(present, _)| present == key);
        self.set_lines(key, lines.map(|(_, lines)| lines.replace("\r\n", "\n")));
    }

    /// Keeps the first entry of each of these keys. With a repeated key, Obsidian discards all properties.
    pub fn drop_repeats(&mut self, keys: &[&str]) {
        let original = self.clone();
        keys.iter().for_each(|key| self.copy(key, &original));
    }

    /// Adds the entries that `key` has in `other`, unless they are here, even if that repeats the key.
    pub fn add_repeats(&mut self, key: &str, other: &Self) {
        for entry in other.entries.iter().filter(|(present, _)| present == key) {
            let is_same = |(present, lines): &(String, String)| {
                present == key && lines.lines().eq(entry.1.lines())
            };
            if !self.entries.iter().any(is_same) {
                let last = self.entries.iter().rposition(|(present, _)| present == key);
                self.entries
                    .insert(last.map_or(self.entries.len(), |at| at + 1), entry.clone());
            }
        }
    }

    /// Removes the first entry of a key that stands several times, and says whether it did.
    pub fn drop_first_repeat(&mut self, key: &str) -> bool {
        let mut places = (0..self.entries.len()).filter(|at| self.entries[*at].0 == key);
        let first = places.next().filter(|_| places.next().is_some());
        first.map(|at| self.entries.remove(at)).is_some()
    }

    fn set_lines(&mut self, key: &str, lines: Option<String>) {
        let position = self.entries.iter().position(|(present, _)| present == key);
        self.entries.retain(|(present, _)| present != key);
        let Some(lines) = lines else { return };
        let is_crlf = self
            .fences
            .as_ref()
            .is_some_and(|(opening, _)| opening.ends_with("\r\n"));
        let dates = self
            .entries
            .iter()
            .position(|(present, _)| present == "created" && key != "updated");
        let position = position.or(dates).unwrap_or(self.entries.len());
        self.entries.insert(
            position,
            (
                key.into(),
                if is_crlf {
                    lines.replace('\n', "\r\n")
                } else {
                    lines
                },
            ),
        );
    }

    pub fn render(&self, line_end: &str) -> String {
        let lines: String = self
            .entries
            .iter()
            .map(|(_, lines)| lines.as_str())
            .collect();
        match &self.fences {
            Some((opening, closing)) if closing.ends_with('\n') => {
                format!("{opening}{lines}{closing}")
            }
            Some((opening, closing)) => format!("{opening}{lines}{closing}{line_end}"),
            None if lines.is_empty() => lines,
            None => format!("---\n{lines}---\n").replace('\n', line_end),
        }
    }
}

/// A day is left bare, so that Obsidian takes it for a date.
fn scalar(value: &str) -> Value {
    if crate::dates::is_iso_day(value) {
        Value::literal(value)
    } else {
        Value::from_text(value)
    }
}
