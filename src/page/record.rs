//! What a source's page remembers: which file it stands for, what was read, and which passages went to which page.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::PassageId;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::meta::Meta;
use catena_notes::vault::{self, Vault};

use crate::body::block::{Block, Kind};
use crate::citation::link_to;
use crate::page::Page;
use catena_notes::markdown::list_marker_length;
use serde::{Deserialize, Serialize};

use crate::schema::SOURCE;
use crate::source_file::{SourceFile, exact_path, files_ending_in};

const SENT: &str = "<!-- catena-passages";
const READ: &str = "<!-- catena-read";
/// Stands before the id of a passage that was sent to a page and removed there.
const REMOVED: &str = "-";
const HEADING: &str = "Pages";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The path of the source's page.
    pub page: String,
    /// The source's path, or where it was last seen.
    pub source: String,
    pub file: SourceFile,
    pub title: String,
    /// What the source is, in a few words of the wiki's language. The page owns it, and the record only reads it.
    pub description: String,
    pub meta: Meta,
    /// Of the words, and of their places and the metadata, as they were read.
    pub hash: String,
    pub model: String,
    pub status: RecordStatus,
    pub topics: Vec<String>,
    /// Subjects that it mentions and that have no page yet.
    pub wanted: Vec<String>,
    /// What was left out of it, or only profiled.
    pub reading: Vec<String>,
    /// The passages sent to each page, cited there or not. A page that is gone was removed by a person.
    pub sent: BTreeMap<String, BTreeSet<PassageId>>,
    /// Of those, the ones that a person removed there. The page has the same on record, and this outlives the page.
    pub removed: BTreeMap<String, BTreeSet<PassageId>>,
    /// The passages that a model has seen. Of a retracted source, all that it had.
    pub read: BTreeSet<PassageId>,
    /// What only one of two readings of the same file has: passages that no model saw in these words, and quotes
    /// that today's reader does not give.
    pub carried: BTreeSet<PassageId>,
    /// New passages that wait for the person, each with the removed or overruled one that it replaces.
    pub offered: BTreeMap<PassageId, PassageId>,
    /// All the passages, in the source's order. Format 1 kept none.
    pub order: Vec<PassageId>,
    /// By page, the version of this source that the page took in. The page holds the same word.
    pub receipts: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordStatus {
    #[default]
    Compiled,
    Draft,
    Partial,
    Retracted,
}

impl RecordStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Compiled => "compiled",
            Self::Draft => "draft",
            Self::Partial => "partial",
            Self::Retracted => "retracted",
        }
    }
}

impl Record {
    /// `None` unless the note is a source's page that we wrote. `is_free` says whether a file lies in the source folder
    /// and is no other page's source.
    pub fn parse(
        page: &str,
        front: &FrontMatter,
        body: &str,
        vault: &Vault,
        is_free: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let mut hash = front
            .text("hash")
            .filter(|_| body.contains(READ) || front.text("type").as_deref() == Some(SOURCE))?;
        let suffix = hash
            .match_indices('-')
            .nth(1)
            .map(|(at, _)| at)
            .map(|at| hash.split_off(at));
        let suffix = suffix.as_deref().map(|suffix| &suffix[1..]);
        let (source, file) = SourceFile::read(page, front, suffix, vault, is_free)?;
        let statuses = [
            RecordStatus::Draft,
            RecordStatus::Partial,
            RecordStatus::Retracted,
        ];
        let status = statuses
            .into_iter()
            .find(|status| front.text("status").as_deref() == Some(status.name()));
        let mut record = Self {
            page: page.into(),
            title: front
                .text("title")
                .unwrap_or_else(|| vault::title(&source).into()),
            meta: Meta {
                title: None,
                url: front.text("url"),
                author: front.text("author"),
                published: front.text("published"),
            },
            source,
            file,
            hash,
            model: front.text("model").unwrap_or_default(),
            status: status.unwrap_or_default(),
            topics: front.list("topics"),
            description: front.text("description").unwrap_or_default(),
            wanted: front.list("wanted"),
            reading: front.list("reading"),
            ..Self::default()
        };
        for (at, _) in body.match_indices(SENT) {
            if let Some(target) = item_before(body, at) {
                let (path, comment) = (path_of(&target, page, vault), &body[at + SENT.len()..]);
                let mut words = comment
                    .split("-->")
                    .next()
                    .unwrap_or_default()
                    .split_whitespace();
                if let Some(receipt) = words.find_map(|word| word.strip_prefix('@')) {
                    record.receipts.insert(path.clone(), receipt.into());
                }
                let removed = BTreeSet::from_iter(ids(comment, REMOVED));
                let sent = record.sent.entry(path.clone()).or_default();
                sent.extend(ids(comment, "").chain(removed.iter().copied()));
                if !removed.is_empty() {
                    record.removed.entry(path).or_default().extend(removed);
                }
            }
        }
        let comments: Vec<&str> = body
            .split(READ)
            .skip(1)
            .filter_map(|rest| rest.split("-->").next())
            .collect();
        for comment in &comments {
            record.read_passages(comment, comments.len() == 1);
        }
        Some(record)
    }

    /// Whether a block of a source's page is the list of pages that it fed.
    pub fn is_ledger(block: &str) -> bool {
        block.contains(SENT)
    }

    pub fn is_active(&self) -> bool {
        self.status != RecordStatus::Retracted
    }

    /// Whether the passage was paid for, in these words or under an earlier reading.
    pub fn knows(&self, passage: PassageId) -> bool {
        self.read.contains(&passage) || self.carried.contains(&passage)
    }

    /// The passages that were read, carried over or offered.
    pub fn passages(&self) -> impl Iterator<Item = PassageId> {
        self.read
            .iter()
            .chain(&self.carried)
            .chain(self.offered.keys())
            .copied()
    }

    /// The title, and the date if there is one.
    pub fn origin(&self) -> String {
        self.meta.published.as_ref().map_or_else(
            || self.title.clone(),
            |date| format!("{}, {date}", self.title),
        )
    }

    /// Writes into the source's page whatever differs from `old`, so that a person's corrections stay.
    pub fn write(&self, old: Option<&Self>, page: &mut Page, vault: &Vault) {
        let blank = Self::default();
        let was = old.unwrap_or(&blank);
        let front = &mut page.front;
        self.file
            .write(&self.source, (&was.source, &was.file), front, vault);
        let texts = [
            ("title", Some(&self.title), Some(&was.title)),
            ("url", self.meta.url.as_ref(), was.meta.url.as_ref()),
            (
                "author",
                self.meta.author.as_ref(),
                was.meta.author.as_ref(),
            ),
            (
                "published",
                self.meta.published.as_ref(),
                was.meta.published.as_ref(),
            ),
        ];
        for (key, value, _) in texts.into_iter().filter(|(_, value, old)| value != old) {
            let value = value.map_or("", String::as_str);
            page.update_property(key, |front| match key {
                "url" => front.set_trusted(key, &inert_address(value)),
                _ => front.set_text(key, value),
            });
        }
        let front = &mut page.front;
        // A retraction of what was never compiled has a hash of one part in format 1.
        let suffix = if self.hash.contains('-') {
            self.file.version.suffix()
        } else {
            String::new()
        };
        front.set_trusted("hash", &format!("{}{suffix}", self.hash));
        front.set_text("model", &self.model);
        front.set_trusted("status", self.status.name());
        for (key, value, old) in [
            ("topics", &self.topics, &was.topics),
            ("wanted", &self.wanted, &was.wanted),
            ("reading", &self.reading, &was.reading),
        ] {
            if value != old {
                front.set_list(key, value);
            }
        }
        self.write_ledger(page, vault);
    }

    /// A line for each page fed, and a comment with the passages read. They stand last, and are found by their shape.
    fn write_ledger(&self, page: &mut Page, vault: &Vault) {
        let mut shown: BTreeMap<String, String> = BTreeMap::new();
        let mut position = None;
        for at in (0..page.blocks.len()).rev() {
            let Kind::Other(mut text) = page.blocks[at].kind.clone() else {
                continue;
            };
            if !text.contains(SENT) && !text.contains(READ) {
                continue;
            }
            while let Some(comment) = text.find(SENT).or_else(|| text.find(READ)) {
                let end = text[comment..]
                    .find("-->")
                    .map_or(text.len(), |end| comment + end + 3);
                let end = end
                    + text[end..]
                        .find('\n')
                        .map_or(text.len() - end, |line_end| line_end + 1);
                let target =
                    item_before(&text, comment).filter(|_| text[comment..].starts_with(SENT));
                let start = target
                    .as_ref()
                    .and_then(|_| item_start(&text, comment))
                    .unwrap_or(comment);
                let after = text[comment..end]
                    .split_once("-->")
                    .map_or("", |(_, after)| after.trim_end())
                    .to_owned();
                let kept = match target {
                    Some(target) => {
                        let line = format!("{}{after}", text[start..comment].trim_end());
                        let path = path_of(&target, &self.page, vault);
                        // A person's remark on the line outlives the entry.
                        let is_bare = leading_link(&line[list_marker_length(&line)..])
                            .is_some_and(|(_, rest)| rest.is_empty());
                        let kept = if is_bare || self.sent.contains_key(&path) {
                            String::new()
                        } else {
                            line.clone()
                        };
                        shown.insert(path, line);
                        kept
                    }
                    None => after,
                };
                text.replace_range(
                    start..end,
                    &if kept.is_empty() { kept } else { kept + "\n" },
                );
            }
            position = Some(at);
            if text.trim().is_empty() {
                page.blocks.remove(at);
            } else {
                page.blocks[at] = Block::verbatim(text.trim_end_matches('\n'));
            }
        }

        let words = |path: &String, ids: &BTreeSet<PassageId>| {
            let removed = self.removed.get(path);
            let sign = |id| match removed.is_some_and(|removed| removed.contains(id)) {
                true => REMOVED,
                false => "",
            };
            ids.iter()
                .flat_map(|id| [" ", sign(id), id.as_str()])
                .collect::<String>()
        };
        let line = |(path, ids): (&String, _)| {
            let item = shown
                .get(path)
                .cloned()
                .unwrap_or_else(|| format!("- {}", link_to(path, vault::title(path))));
            let receipt = self
                .receipts
                .get(path)
                .map(|receipt| format!(" @{receipt}"))
                .unwrap_or_default();
            format!("{item} {SENT}{receipt}{} -->", words(path, ids))
        };
        let mut at = position.unwrap_or(page.blocks.len());
        if !self.sent.is_empty() {
            if shown.is_empty() {
                page.blocks.insert(at, Block::heading(2, HEADING));
                at += 1;
            }
            let lines: Vec<String> = self.sent.iter().map(line).collect();
            page.blocks.insert(at, Block::verbatim(&lines.join("\n")));
            at += 1;
        }
        page.remove_empty_sections();
        let read = Block::verbatim(&format!("{READ}{} -->", self.passage_words()));
        page.blocks.insert(at.min(page.blocks.len()), read);
    }
}

/// The page that a link of the list means, or where it would be. Obsidian shortens a link when it renames the page.
fn path_of(target: &str, from: &str, vault: &Vault) -> String {
    let exact = exact_path(target, from, vault);
    let is_short = !target.contains('/');
    if vault.contains(&exact) && !is_short {
        return exact;
    }
    let is_page = |path: &&str| {
        vault
            .text(path)
            .is_some_and(|text| catena_notes::generated::is_compiled(&text))
    };
    files_ending_in(target, from, vault)
        .into_iter()
        .find(is_page)
        .map_or(exact, String::from)
}

/// Where the list item starts whose comment stands at `at`. A formatter may have wrapped the comment onto its own line.
fn item_start(text: &str, at: usize) -> Option<usize> {
    let start = text[..at]
        .trim_end()
        .rfind('\n')
        .map_or(0, |line_end| line_end + 1);
    (list_marker_length(&text[start..]) > 0).then_some(start)
}

fn item_before(text: &str, at: usize) -> Option<String> {
    let item = &text[item_start(text, at)?..];
    leading_link(&item[list_marker_length(item)..]).map(|(link, _)| link.target)
}

/// Those that have this sign before them.
fn ids(comment: &str, sign: &str) -> impl Iterator<Item = PassageId> {
    comment
        .split("-->")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .filter_map(move |word| PassageId::parse(word.strip_prefix(sign)?))
}

fn inert_address(url: &str) -> String {
    url.replace('<', "%3C")
        .replace('[', "%5B")
        .replace('`', "%60")
        .replace(' ', "%20")
}
