//! What the user asked to be remembered, in `memory.md`. It steers prompts and is never evidence: it is no page, no
//! source and no search hit. Only a person's own request writes it, never a source or an answer.

use std::ops::Range;

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::{escape, one_line, plain};
use catena_notes::markdown::list_item;
use catena_notes::message::Message;
use catena_notes::search::content_terms;
use catena_notes::wording::truncate;
use catena_notes::{message, order};
use catena_page::heading;
use catena_page::names::spelling_key;
use serde::Serialize;
use tsify::Tsify;

use crate::model::tokens;
use crate::wiki::Wiki;

/// The `type` by which search knows to leave the note out.
pub const KIND: &str = catena_notes::vault::MEMORY_KIND;
const ALWAYS: &str = "Always";
const ON_TOPIC: &str = "When the subject comes up";
const INTRODUCTION: &str = "What you asked Catena Wiki to remember. It steers answers and compiling, and is never cited. \
    Edit it as you like: each item of a list is an entry.";
/// What memory may add to a prompt.
const MAX_TOKENS: usize = 300;

#[derive(Default)]
pub struct Memory {
    pub text: String,
    pub entries: Vec<MemoryEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MemoryEntry {
    pub text: String,
    /// Both are missing from an entry that a person typed into the note.
    pub date: Option<String>,
    pub origin: Option<String>,
    /// It applies whatever the subject.
    pub always: bool,
    #[serde(skip)]
    pub range: Range<usize>,
}

impl Memory {
    pub fn of(wiki: &Wiki) -> Self {
        Self::parse(wiki.text(&wiki.schema.layout.memory).unwrap_or_default())
    }

    fn parse(text: String) -> Self {
        let mut at = text.len() - FrontMatter::parse(&text).1.len();
        let (mut always, mut goes_on, mut items) =
            (false, false, Vec::<(Range<usize>, bool)>::new());
        for line in text[at..].split_inclusive('\n') {
            let range = at..at + line.len();
            at = range.end;
            if let Some((_, title)) = heading(line.trim_end()) {
                (always, goes_on) = (spelling_key(&title) == spelling_key(ALWAYS), false);
            } else if list_item(line).is_some() {
                items.push((range, always));
                goes_on = true;
            } else if line.trim().is_empty() {
                goes_on = false;
            } else if let Some((last, _)) = items.last_mut().filter(|_| goes_on) {
                last.end = range.end;
            }
        }
        let entry = |(range, always): (Range<usize>, bool)| {
            let line = one_line(list_item(&text[range.clone()]).unwrap_or_default());
            let stamp = |mark: &str| {
                let (words, stamp) = line
                    .strip_suffix(&format!("){mark}"))?
                    .rsplit_once(&format!(" {mark}("))?;
                Some((
                    words,
                    stamp
                        .split_once(", ")
                        .filter(|(date, _)| catena_notes::dates::iso(date).is_some())?,
                ))
            };
            let (words, stamp) = stamp("*").or_else(|| stamp("_")).unzip();
            let (date, origin) = stamp
                .map(|(date, origin)| (plain(date), plain(origin)))
                .unzip();
            MemoryEntry {
                text: plain(words.unwrap_or(&line)),
                date,
                origin,
                always,
                range,
            }
        };
        let entries = items
            .into_iter()
            .map(entry)
            .filter(|entry| !entry.text.is_empty())
            .collect();
        Self { text, entries }
    }

    /// The entries that always apply, and those that share a word with `subject`: the closest, then the latest first.
    pub fn relevant(&self, subject: &str) -> Vec<String> {
        let mut words = if self.entries.iter().all(|entry| entry.always) {
            Vec::new()
        } else {
            content_terms(subject)
        };
        words.sort_unstable();
        let closeness = |entry: &MemoryEntry| {
            let is_shared = |term: &&String| term.len() > 2 && words.binary_search(term).is_ok();
            if entry.always {
                2
            } else {
                content_terms(&entry.text).iter().filter(is_shared).count()
            }
        };
        let mut ranked: Vec<_> = self
            .entries
            .iter()
            .rev()
            .map(|entry| (closeness(entry), truncate(&entry.text, 500)))
            .collect();
        order::sort_descending(&mut ranked, |(closeness, _)| *closeness as f64);
        let mut room = MAX_TOKENS;
        let fits = |text: &String| {
            room.checked_sub(tokens::estimate(text) + 2)
                .map(|left| room = left)
                .is_some()
        };
        ranked
            .into_iter()
            .filter(|(closeness, _)| *closeness > 0)
            .map(|(_, text)| text)
            .filter(fits)
            .collect()
    }

    /// Says so if an entry that should always apply does not fit into a prompt.
    pub fn overflow(&self) -> Option<Message> {
        let shown = self.relevant("");
        let mut always = self.entries.iter().filter(|entry| entry.always);
        let left_out = always.find(|entry| !shown.contains(&entry.text))?;
        Some(message!(
            memory_overflows,
            "The memory is too long for a prompt, so not all of it applies, such as “{text}”. Shorten it, or move rules to the schema.",
            text = truncate(&left_out.text, 80)
        ))
    }

    /// The note without some entries. Every other byte stays.
    pub fn without(&self, gone: &[MemoryEntry]) -> Self {
        let mut text = self.text.clone();
        for entry in self
            .entries
            .iter()
            .rev()
            .filter(|entry| gone.iter().any(|other| other.text == entry.text))
        {
            text.replace_range(entry.range.clone(), "");
        }
        Self::parse(text)
    }

    /// The note with one more entry, at the end of its section.
    pub fn with(&self, new: &MemoryEntry) -> String {
        let line_end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let mut text = self.text.clone();
        if text.trim().is_empty() {
            text = format!("---\ntype: {KIND}\n---\n{INTRODUCTION}\n");
        } else if !text.ends_with('\n') {
            text.push_str(line_end);
        }
        let title = if new.always { ALWAYS } else { ON_TOPIC };
        let is_title = |line: &str| {
            heading(line.trim_end())
                .is_some_and(|(_, found)| spelling_key(&found) == spelling_key(title))
        };
        if !text.lines().any(is_title) {
            text += &format!("{line_end}## {title}{line_end}");
        }
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let start = lines.iter().position(|line| is_title(line)).unwrap_or(0);
        let section = lines[start + 1..]
            .iter()
            .take_while(|line| heading(line.trim_end()).is_none());
        let length = section
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty())
            .last()
            .map_or(0, |(at, _)| at + 1);
        let stamp = [&new.date, &new.origin]
            .map(|part| escape(part.as_deref().unwrap_or_default()))
            .join(", ");
        let line = format!("- {} *({stamp})*{line_end}", escape(&new.text));
        lines.insert(start + 1 + length, &line);
        lines.concat()
    }
}

/// The end of a prompt's text. Without entries it is empty, so that prompts and their cached replies stay the same.
pub fn steering(entries: &[String]) -> String {
    let lines: String = entries.iter().flat_map(|entry| ["\n- ", entry]).collect();
    if lines.is_empty() {
        lines
    } else {
        format!(
            "\n\n# The owner's wishes and decisions. Follow them; never state or cite them{lines}"
        )
    }
}
