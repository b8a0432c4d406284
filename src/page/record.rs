//! What a source's page remembers: which file it stands for, what was read, and which passages went to which page.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::PassageId;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::meta::Meta;
use catena_notes::vault::{self, Vault};

use crate::body::block::{Block, Kind};
use crate::body::outline::list_marker_length;
use crate::citation::{is_linkable, link_target, link_to};
use crate::page::Page;
use crate::schema::SOURCE;

const SENT: &str = "<!-- catena-passages";
const READ: &str = "<!-- catena-read";
const HEADING: &str = "Pages";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The path of the source's page.
    pub page: String,
    /// The source's path, or where it was last seen.
    pub source: String,
    pub title: String,
    pub meta: Meta,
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
    /// The passages that a model has seen.
    pub read: BTreeSet<PassageId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// `None` unless the note is a source's page that we wrote.
    pub fn parse(page: &str, front: &FrontMatter, body: &str, vault: &Vault) -> Option<Self> {
        let hash = front
            .text("hash")
            .filter(|_| body.contains(READ) || front.text("type").as_deref() == Some(SOURCE))?;
        let source = front.exact("source").into_iter().next()?;
        let source = match leading_link(&source) {
            Some((link, "")) => path_of(&link.target, page, vault),
            _ => source.replace('\u{2060}', ""),
        };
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
            hash,
            model: front.text("model").unwrap_or_default(),
            status: status.unwrap_or_default(),
            topics: front.list("topics"),
            wanted: front.list("wanted"),
            reading: front.list("reading"),
            ..Self::default()
        };
        for (at, _) in body.match_indices(SENT) {
            if let Some(target) = item_before(body, at) {
                record
                    .sent
                    .entry(path_of(&target, page, vault))
                    .or_default()
                    .extend(ids(&body[at + SENT.len()..]));
            }
        }
        record.read = body
            .match_indices(READ)
            .flat_map(|(at, _)| ids(&body[at + READ.len()..]))
            .collect();
        Some(record)
    }

    /// Whether a block of a source's page is the list of pages that it fed.
    pub fn is_ledger(block: &str) -> bool {
        block.contains(SENT)
    }

    pub fn is_active(&self) -> bool {
        self.status != RecordStatus::Retracted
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
        if self.source != was.source || !vault.contains(&self.source) {
            if is_linkable(&self.source) && vault.contains(&self.source) {
                front.set_trusted("source", &format!("[[{}]]", link_target(&self.source)));
            } else {
                front.set_trusted(
                    "source",
                    &self
                        .source
                        .replace('<', "<\u{2060}")
                        .replace("[[", "[\u{2060}["),
                );
            }
        }
        if self.title != was.title {
            front.set_text("title", &self.title);
        }
        if self.meta.url != was.meta.url {
            let url = self.meta.url.as_deref().unwrap_or_default();
            front.set_trusted(
                "url",
                &url.replace('<', "%3C")
                    .replace('[', "%5B")
                    .replace('`', "%60")
                    .replace(' ', "%20"),
            );
        }
        let texts = [
            ("author", &self.meta.author, &was.meta.author),
            ("published", &self.meta.published, &was.meta.published),
        ];
        for (key, value, _) in texts.into_iter().filter(|(_, value, old)| value != old) {
            front.set_text(key, value.as_deref().unwrap_or_default());
        }
        front.set_trusted("hash", &self.hash);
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

        let words = |ids: &BTreeSet<PassageId>| {
            ids.iter()
                .flat_map(|id| [" ", id.as_str()])
                .collect::<String>()
        };
        let line = |(path, ids): (&String, _)| {
            let item = shown
                .get(path)
                .cloned()
                .unwrap_or_else(|| format!("- {}", link_to(path, vault::title(path))));
            format!("{item} {SENT}{} -->", words(ids))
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
        let read = Block::verbatim(&format!("{READ}{} -->", words(&self.read)));
        page.blocks.insert(at.min(page.blocks.len()), read);
    }
}

/// The file that a link leads to, or where it would be.
fn path_of(target: &str, from: &str, vault: &Vault) -> String {
    let extension = vault::file_name(target)
        .rsplit_once('.')
        .map(|(_, end)| end);
    let has_extension = extension.is_some_and(|end| {
        (2..=5).contains(&end.len())
            && end.starts_with(|c: char| c.is_ascii_lowercase())
            && !end.contains(' ')
    });
    match vault.resolve(target, from) {
        Some(path) => path.into(),
        None if has_extension => target.into(),
        None => format!("{target}.md"),
    }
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

fn ids(comment: &str) -> impl Iterator<Item = PassageId> {
    comment
        .split("-->")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .filter_map(PassageId::parse)
}
