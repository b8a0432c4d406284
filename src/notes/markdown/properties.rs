//! A note's properties: the YAML between its opening `---` lines. As in Obsidian, any error discards them all.

use std::collections::{BTreeMap, BTreeSet};

use crate::message;
use crate::message::Message;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_DEPTH: usize = 64;
/// Anchors can multiply a few lines into gigabytes, so what they copy is counted.
const MAX_COPIED_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    /// In the order written.
    pub entries: Vec<(String, Value)>,
    /// Why the YAML could not be read.
    pub problem: Option<Message>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    /// Text, a number, a date or a boolean, as written. `line` counts from 0 within the YAML.
    Scalar {
        text: String,
        quoted: bool,
        line: usize,
    },
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

/// The YAML, if the note has any, and the offset at which the body starts.
pub fn split(text: &str) -> (Option<&str>, usize) {
    let mark = if text.starts_with('\u{FEFF}') {
        '\u{FEFF}'.len_utf8()
    } else {
        0
    };
    if !text[mark..].starts_with("---") {
        return (None, 0);
    }
    let is_fence = |line: &str| line.trim_end() == "---";
    let mut lines = lines(&text[mark..]);
    let Some(first) = lines.next().filter(|line| is_fence(line)) else {
        return (None, 0);
    };
    let start = mark + first.len();
    let mut end = start;
    for line in lines {
        if is_fence(line) {
            return (Some(&text[start..end]), end + line.len());
        }
        end += line.len();
    }
    (None, 0)
}

/// Each line with its end, be that LF, CRLF or CR.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).map_or(text.len(), |at| {
            at + if text[at..].starts_with("\r\n") { 2 } else { 1 }
        });
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

impl Properties {
    pub fn parse(note_text: &str) -> Self {
        split(note_text).0.map(Self::from_yaml).unwrap_or_default()
    }

    pub fn from_yaml(yaml: &str) -> Self {
        let cause = match read(yaml) {
            Ok(Value::Map(entries)) => {
                return Self {
                    entries,
                    problem: None,
                };
            }
            Ok(Value::Null) => return Self::default(),
            Ok(_) => "they are not a list of names and values".into(),
            Err(cause) => cause,
        };
        let problem = message!(
            properties_unreadable,
            "The properties cannot be read: {cause}. Correct the YAML at the top of the note.",
            cause
        );
        Self {
            entries: Vec::new(),
            problem: Some(problem),
        }
    }

    /// The value under this name; failing that, under the name in another case.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let exact = self.entries.iter().find(|(name, _)| name == key);
        exact
            .or_else(|| {
                self.entries
                    .iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(key))
            })
            .map(|(_, value)| value)
    }

    /// Any scalar as text, or the first item of a list.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.items().next()
    }

    /// A scalar is a list of one.
    pub fn list(&self, key: &str) -> Vec<&str> {
        self.get(key)
            .map(|value| value.items().collect())
            .unwrap_or_default()
    }

    pub fn aliases(&self) -> Vec<&str> {
        self.list("aliases")
            .into_iter()
            .map(str::trim)
            .filter(|alias| !alias.is_empty())
            .collect()
    }

    /// Without `#`. Obsidian drops those that hold a space.
    pub fn tags(&self) -> Vec<&str> {
        let tags = self
            .list("tags")
            .into_iter()
            .map(|tag| tag.trim().trim_start_matches('#'));
        tags.filter(|tag| !tag.is_empty() && !tag.contains(' '))
            .collect()
    }
}

impl Value {
    fn items(&self) -> impl Iterator<Item = &str> {
        let items = if let Self::List(items) = self {
            items
        } else {
            std::slice::from_ref(self)
        };
        items.iter().filter_map(|item| {
            if let Self::Scalar { text, .. } = item {
                Some(text.as_str())
            } else {
                None
            }
        })
    }

    /// Visits every scalar at any depth, with its line.
    pub fn each_scalar<'a>(&'a self, visit: &mut dyn FnMut(&'a str, usize)) {
        match self {
            Self::Null => {}
            Self::Scalar { text, line, .. } => visit(text, *line),
            Self::List(items) => items.iter().for_each(|item| item.each_scalar(visit)),
            Self::Map(entries) => entries
                .iter()
                .for_each(|(_, value)| value.each_scalar(visit)),
        }
    }

    /// Roughly the bytes that a copy takes, and how deep it nests.
    fn extent(&self) -> (usize, usize) {
        let add = |(bytes, depth): (usize, usize), (more, below): (usize, usize)| {
            (bytes + more, depth.max(below + 1))
        };
        match self {
            Self::Null => (32, 0),
            Self::Scalar { text, .. } => (32 + text.len(), 0),
            Self::List(items) => items.iter().map(Self::extent).fold((32, 1), add),
            Self::Map(entries) => entries.iter().fold((32, 1), |sum, (key, value)| {
                add(add(sum, (key.len(), 0)), value.extent())
            }),
        }
    }
}

/// Builds values from the parser's events, because its own loader neither limits anchors nor keeps numbers as written.
fn read(yaml: &str) -> Result<Value, String> {
    if yaml.len() > MAX_BYTES {
        return Err("they are larger than 1 MB".into());
    }
    let too_deep = || format!("they nest more than {MAX_DEPTH} levels deep");
    let mut parser = Parser::new_from_str(yaml);
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    let mut anchors: BTreeMap<usize, Value> = BTreeMap::new();
    let (mut root, mut copied) = (None, 0);
    loop {
        // The note's line is one more than the YAML's, for the opening fence.
        let (event, mark) = parser
            .next_token()
            .map_err(|error| format!("{} on line {}", error.info(), error.marker().line() + 1))?;
        let is_copy = matches!(event, Event::Alias(_));
        let (anchor, value) = match event {
            Event::StreamEnd => return Ok(root.unwrap_or(Value::Null)),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(too_deep());
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, items) = open.pop().unwrap_or_default();
                (
                    anchor,
                    if event == Event::SequenceEnd {
                        Value::List(items)
                    } else {
                        pair_up(items)?
                    },
                )
            }
            Event::Scalar(text, style, anchor, _) => {
                let quoted = style != TScalarStyle::Plain;
                let is_null =
                    !quoted && matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL");
                let line = mark.line().saturating_sub(1);
                (
                    anchor,
                    if is_null {
                        Value::Null
                    } else {
                        Value::Scalar { text, quoted, line }
                    },
                )
            }
            Event::Alias(anchor) => (0, anchors.get(&anchor).cloned().unwrap_or(Value::Null)),
            _ => continue,
        };
        if is_copy || anchor != 0 {
            let (bytes, depth) = value.extent();
            copied += bytes;
            if copied > MAX_COPIED_BYTES {
                return Err("their anchors expand to more than 4 MB".into());
            } else if depth + open.len() > MAX_DEPTH {
                return Err(too_deep());
            } else if anchor != 0 {
                anchors.insert(anchor, value.clone());
            }
        }
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None if root.is_some() => return Err("they hold more than one YAML document".into()),
            None => root = Some(value),
        }
    }
}

fn pair_up(items: Vec<Value>) -> Result<Value, String> {
    let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
    let mut items = items.into_iter();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        // A template's `{{date}}` is a map whose key is a map, which Obsidian accepts.
        let Value::Scalar { text, line, .. } = key else {
            continue;
        };
        if !seen.insert(text.clone()) {
            return Err(format!(
                "\"{text}\" appears a second time on line {}",
                line + 2
            ));
        }
        entries.push((text, value));
    }
    Ok(Value::Map(entries))
}
