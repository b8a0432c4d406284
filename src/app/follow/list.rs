//! The note that lists what is followed. A person may edit its lines. A comment at its end records what was saved, so
//! that every device can tell a source that is new from one that was deleted, and an edited one from an untouched one.

use std::collections::BTreeMap;

use catena_notes::error::Result;
use catena_notes::markdown::escape::{escape, plain};
use catena_notes::markdown::list_item;
use catena_notes::wording::truncate;
use catena_page::layout::FOLLOWING;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use xxhash_rust::xxh3::xxh3_64;

use super::address::Address;

const OPENING: &str = "A refresh saves what is new or changed at these addresses. Add a line to follow one more, or delete a line to stop.\n\n";
const FULL: &str = "(full pages)";
const RECORD_START: &str = "<!-- catena-following";
const RECORD_END: &str = "-->";
const ITEMS_A_LINE: usize = 20;

pub struct List {
    /// The note's lines, without the record.
    lines: Vec<String>,
    line_end: &'static str,
    /// By the [`fingerprint`] of each address's identity.
    records: BTreeMap<String, Record>,
}

/// One line of the list.
pub struct Line {
    /// The address as it stands there.
    pub written: String,
    pub title: String,
    /// Each of a feed's entries is saved from its page.
    pub full: bool,
}

/// What the refreshes of one address have seen.
#[derive(Clone, Default, PartialEq)]
pub struct Record {
    /// How far they came, in a word: a commit, or a message's number. Empty before the first.
    pub mark: String,
    /// By the [`fingerprint`] of what names each at its origin.
    pub items: BTreeMap<String, Item>,
}

/// An entry, thread, page or message.
#[derive(Clone, Default, PartialEq)]
pub struct Item {
    /// Stands for what its origin held. Empty for one that is never fetched again.
    pub version: String,
    /// The [`fingerprint`] of its note as it was saved, if it got one.
    pub saved: String,
}

/// A strict hash, but for line ends, which git may change.
pub fn fingerprint(text: &str) -> String {
    format!(
        "{:012x}",
        xxh3_64(text.replace("\r\n", "\n").as_bytes()) >> 16
    )
}

pub fn path(wiki: &Wiki) -> String {
    wiki.schema.layout.join(FOLLOWING)
}

impl List {
    pub fn of(wiki: &Wiki) -> Self {
        let text = wiki.text(&path(wiki)).unwrap_or_else(|| OPENING.into());
        let mut list = Self {
            lines: Vec::new(),
            line_end: catena_page::region::line_end(&text),
            records: BTreeMap::new(),
        };
        let mut is_record = false;
        for line in text.lines() {
            match line.trim() {
                RECORD_START => is_record = true,
                RECORD_END if is_record => is_record = false,
                _ if is_record && list_item(line).is_none() => list.read_record(line),
                _ => list.lines.push(line.into()),
            }
        }
        list
    }

    fn read_record(&mut self, line: &str) {
        let mut words = line.split_whitespace();
        let record = self
            .records
            .entry(words.next().unwrap_or_default().into())
            .or_default();
        for word in words {
            if let Some(mark) = word.strip_prefix('@') {
                record.mark = mark.into();
                continue;
            }
            let mut parts = word.split('.').map(String::from);
            let [key, version, saved] = [(); 3].map(|()| parts.next().unwrap_or_default());
            record.items.insert(key, Item { version, saved });
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Line> {
        self.lines.iter().filter_map(|line| Line::parse(line))
    }

    pub fn record(&self, address: &Address) -> Record {
        let record = self.records.get(&fingerprint(&address.identity()));
        record.cloned().unwrap_or_default()
    }

    /// The fingerprints of all notes that were saved.
    pub fn saved(&self) -> impl Iterator<Item = String> {
        let items = self
            .records
            .values()
            .flat_map(|record| record.items.values());
        items.map(|item| item.saved.clone())
    }

    pub fn set_record(&mut self, address: &Address, record: Record) {
        self.records
            .insert(fingerprint(&address.identity()), record);
    }

    /// Adds a line, unless the address has one. That one is only ever told to take full pages.
    pub fn add(&mut self, address: &Address, title: &str, full: bool) {
        let option = if full {
            format!(" {FULL}")
        } else {
            String::new()
        };
        let text = format!(
            "- `{}`{option} {}",
            address.text,
            escape(&truncate(title, 100))
        );
        let text = text.trim_end().to_owned();
        let all = self.lines.iter().enumerate();
        let listed: Vec<(usize, Line)> = all
            .filter_map(|(at, line)| Some((at, Line::parse(line)?)))
            .collect();
        match (
            listed.iter().find(|(_, line)| line.is_for(address)),
            listed.last(),
        ) {
            (Some((at, line)), _) if full && !line.full => self.lines[*at] = text,
            (Some(_), _) => {}
            (None, Some((last, _))) => self.lines.insert(last + 1, text),
            (None, None) => {
                self.trim_end();
                self.lines.extend([String::new(), text]);
            }
        }
    }

    pub fn remove(&mut self, is_meant: &dyn Fn(&Line) -> bool) {
        self.lines
            .retain(|line| !Line::parse(line).is_some_and(|line| is_meant(&line)));
    }

    /// Stages the note, unless it would say what it says. The record of what has no line goes.
    pub fn stage(mut self, editor: &mut Editor) {
        let listed = self.entries().filter_map(|line| line.address().ok());
        let listed: Vec<String> = listed
            .map(|address| fingerprint(&address.identity()))
            .collect();
        self.records.retain(|id, _| listed.contains(id));
        let old = Self::of(editor);
        if (&old.lines, &old.records) != (&self.lines, &self.records) {
            editor.put(&path(editor), Some(self.render()));
        }
    }

    fn render(mut self) -> String {
        self.trim_end();
        let mut lines = self.lines;
        if !self.records.is_empty() {
            lines.extend([String::new(), RECORD_START.into()]);
            for (id, record) in &self.records {
                lines.push(format!("{id} @{}", record.mark));
                let word = |(key, Item { version, saved }): (&String, &Item)| {
                    format!("{key}.{version}.{saved}")
                        .trim_end_matches('.')
                        .to_owned()
                };
                let words: Vec<String> = record.items.iter().map(word).collect();
                lines.extend(
                    words
                        .chunks(ITEMS_A_LINE)
                        .map(|words| format!("{id} {}", words.join(" "))),
                );
            }
            lines.push(RECORD_END.into());
        }
        lines.join(self.line_end) + self.line_end
    }

    fn trim_end(&mut self) {
        while self.lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    }
}

impl Line {
    /// Takes the address in a code span, as a link, or bare.
    fn parse(line: &str) -> Option<Self> {
        let item = list_item(line)?.trim();
        let in_code = item.strip_prefix('`').and_then(|rest| rest.split_once('`'));
        let in_link = || {
            let (title, rest) = item.strip_prefix('[')?.split_once("](")?;
            let (address, rest) = rest
                .split_once(") ")
                .or(rest.strip_suffix(')').map(|all| (all, "")))?;
            Some((address, if rest.is_empty() { title } else { rest }))
        };
        // Only a search's words, a path and a mail folder can hold spaces.
        let bare = || match item.split_once(' ') {
            Some(parts) if item.trim_start_matches('<').starts_with("http") => parts,
            _ => (item, ""),
        };
        let (written, rest) = in_code.or_else(in_link).unwrap_or_else(bare);
        let title = rest.trim().strip_prefix(FULL);
        Some(Self {
            written: written.trim_matches(['<', '>', ' ']).into(),
            title: plain(title.unwrap_or(rest)),
            full: title.is_some(),
        })
        .filter(|line| !line.written.is_empty())
    }

    pub fn address(&self) -> Result<Address> {
        Address::parse(&self.written)
    }

    pub fn is_for(&self, address: &Address) -> bool {
        self.address()
            .is_ok_and(|own| own.identity() == address.identity())
    }

    /// Whether a person means this line by its address or its title.
    pub fn is_called(&self, name: &str) -> bool {
        let name = name.trim();
        self.written == name
            || (!name.is_empty() && self.title.to_lowercase() == name.to_lowercase())
            || Address::parse(name).is_ok_and(|address| self.is_for(&address))
    }
}
