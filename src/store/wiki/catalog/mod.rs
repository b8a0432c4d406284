//! The wiki's pages and source records, found by path and by name. It is derived from the Markdown alone.
//!
//! Like the vault, it notes what is asked of it, so that results which rest on it can be kept as memos.

mod by_path;
mod entry;
mod upkeep;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use by_path::ByPath;
use catena_notes::hash::PassageId;
use catena_notes::memo::Lookup;
use catena_notes::memo::reads::{Question, States, Topic};
use catena_notes::vault::{self, Vault};
use catena_page::names::{file_stem, lost_signs, name_key, spelling_key};
use catena_page::record::Record;
use catena_page::schema::Schema;
use catena_page::source_file::Standing;
use entry::{
    ALIAS, FILE_NAME, FIRST_WORD, Known, RETRACTED, SOURCE_PATH, SPELLING, TITLE, WANTED, WORDS,
};
use serde::{Deserialize, Serialize};
pub(super) use upkeep::TABLE;

use super::index::Listing;
use super::overruled::Ruling;
use super::receipts::Receipts;

#[derive(Clone, Default)]
pub struct Catalog {
    /// Subject pages and saved answers.
    pub pages: ByPath<PageInfo, 0>,
    /// By the path of the source's page.
    pub records: ByPath<Rc<Record>, 2>,
    /// By page, its disputes.
    pub rulings: ByPath<Vec<Ruling>, 4>,
    /// Pages that a merge has left untidy. That follows from a page's text, on which a memo has to depend.
    pub interleaved: BTreeSet<String>,
    /// Pages with a citation's marker and without its footnote, as after a sentence was pasted there.
    pub with_loose_markers: BTreeSet<String>,
    /// The pages on which a claim may be marked as disputed.
    pub(super) with_dispute_marks: BTreeSet<String>,
    /// The pages from which a person has deleted a claim since they were last written.
    pub with_deletions: BTreeSet<String>,
    pub receipts: Receipts,
    /// Our index files, each with the hash of its entries.
    pub(super) indexes: BTreeMap<String, u64>,
    /// The pages of sources whose file was gone when the operation began.
    missing: Vec<String>,
    /// By the key of their name, the pages that a source lists and that were gone or unreadable when the operation began.
    removed: BTreeMap<String, String>,
    /// By a source's page, whether its file is gone, and which of the pages that it fed are.
    lacking: BTreeMap<String, (bool, Vec<(String, String)>)>,
    /// Notes that would be pages if they could be read.
    unreadable: BTreeSet<String>,
    lookup: Lookup,
    known: HashMap<String, Known>,
    pub(super) states: States,
    /// A hash of the schema that it was made under.
    pub(super) schema: u64,
    /// The state of the vault that it describes; `None` once an operation has changed it.
    pub(super) vault: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageInfo {
    pub title: String,
    pub kind: String,
    pub description: String,
    pub aliases: Vec<String>,
    /// It is in one of the layout's other folders, so no name leads to it.
    pub is_aside: bool,
    /// It names the pages that it compares, and follows them.
    pub is_comparison: bool,
}

impl PageInfo {
    /// Its title, with the signs that no file's name can hold. An alias has those.
    pub fn name(&self) -> &str {
        let is_full =
            |alias: &&String| !lost_signs(alias).is_empty() && file_stem(alias) == self.title;
        self.aliases.iter().find(is_full).unwrap_or(&self.title)
    }

    /// Whether this name, which has the [`name_key`] of one of the page's, has the same signs too.
    pub fn is_called(&self, name: &str) -> bool {
        let is_same = |own: &str| {
            file_stem(own).to_lowercase() == file_stem(name).to_lowercase()
                && lost_signs(own) == lost_signs(name)
        };
        is_same(self.name())
            || self.aliases.iter().any(|alias| is_same(alias))
            || (lost_signs(name).is_empty() && self.name() == self.title)
    }
}

impl Catalog {
    fn paths(&self, question: Question) -> Vec<&str> {
        self.lookup
            .get(question)
            .iter()
            .map(|path| path.as_str())
            .collect()
    }

    fn records_under(
        &self,
        question: Question,
    ) -> impl DoubleEndedIterator<Item = &Rc<Record>> + use<'_> {
        self.lookup
            .get(question)
            .iter()
            .map(|page| &self.records[page.as_str()])
    }

    /// The pages with this [`name_key`] as their title, or failing that as an alias.
    pub fn with_key(&self, key: &str) -> Vec<&str> {
        let titled = self.paths(TITLE.about(key));
        if titled.is_empty() {
            self.paths(ALIAS.about(key))
        } else {
            titled
        }
    }

    /// The pages with this very name as their title or an alias, those with the title first.
    pub fn called(&self, name: &str) -> Vec<&str> {
        let keys = [name_key(name), name_key(&file_stem(name))];
        let with = |topic: Topic| {
            let mut paths: Vec<&str> = keys
                .iter()
                .flat_map(|key| self.paths(topic.about(key)))
                .collect();
            paths.retain(|path| self.pages[*path].is_called(name));
            paths
        };
        Some(with(TITLE))
            .filter(|paths| !paths.is_empty())
            .unwrap_or_else(|| with(ALIAS))
    }

    /// False if no title or alias can start with this word, which spares a look at each run of words from there.
    pub fn may_start_name(&self, word: &str) -> bool {
        !word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            || !self
                .lookup
                .get(FIRST_WORD.about(&word.to_ascii_lowercase()))
                .is_empty()
    }

    /// The pages with a name that is spelled much like this one. They may be about something else.
    pub fn spelled_like(&self, name: &str) -> Vec<&str> {
        self.paths(SPELLING.about(&spelling_key(name)))
    }

    pub fn was_removed(&self, name: &str) -> bool {
        self.missing_page(name).is_some()
    }

    /// The path of the page with this name, if a source lists it and it is gone. A person may have deleted it, or sync
    /// may still bring it.
    pub fn missing_page(&self, name: &str) -> Option<&str> {
        Vault::ask_everything();
        self.removed.get(&name_key(name)).map(String::as_str)
    }

    /// The paths of the pages that are missing.
    pub fn missing_pages(&self) -> impl Iterator<Item = &String> {
        Vault::ask_everything();
        BTreeSet::from_iter(self.removed.values()).into_iter()
    }

    /// The record of a retracted source that had this passage.
    pub fn retraction_of(&self, passage: PassageId) -> Option<&Rc<Record>> {
        self.records_under(RETRACTED.about(passage.as_str()))
            .next_back()
    }

    pub fn is_retracted(&self, passage: PassageId) -> bool {
        !self
            .lookup
            .get(RETRACTED.about(passage.as_str()))
            .is_empty()
    }

    /// The record of the source at exactly this path.
    pub fn record_of(&self, source: &str) -> Option<&Rc<Record>> {
        self.records_under(SOURCE_PATH.about(source)).next()
    }

    /// Like `record_of(source).is_some()`.
    pub fn has_record_of(&self, source: &str) -> bool {
        !self.lookup.get(SOURCE_PATH.about(source)).is_empty()
    }

    /// The records of sources whose file is gone.
    pub fn missing<'a>(&'a self, vault: &Vault) -> Vec<&'a Rc<Record>> {
        Vault::ask_everything();
        let records = self
            .missing
            .iter()
            .filter_map(|page| self.records.get(page));
        records
            .filter(|record| {
                !vault.contains(&record.source) && record.file.standing != Standing::Replaced
            })
            .collect()
    }

    /// The records of sources with the same words.
    pub fn records_with_words(&self, hash: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.records_under(WORDS.about(words_hash(hash)))
    }

    /// The records of sources that a link with this target could have meant.
    pub fn records_named(&self, target: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.records_under(FILE_NAME.about(&file_key(target)))
    }

    pub fn records_wanting(&self, name: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.records_under(WANTED.about(&name_key(name)))
    }

    /// A page's line in the index, unless no link can name it.
    pub(super) fn listing(&self, path: &str) -> Option<&Listing> {
        self.known.get(path)?.marks.listing.as_ref()
    }
}

/// The property for the old names of a page that moved, where its aliases are the person's.
pub const FORMER_NAMES: &str = "former-names";

/// The part of a source's hash that stands for its words alone.
pub fn words_hash(hash: &str) -> &str {
    hash.split('-').next().unwrap_or(hash)
}

/// A type as a property gives it, which in some vaults is a link.
pub fn type_name(value: &str) -> String {
    value.trim_matches(['[', ']']).to_lowercase()
}

fn file_key(path: &str) -> String {
    vault::file_name(path)
        .trim_end_matches(".md")
        .to_lowercase()
}

/// A page's title is its file's name, less the "(entity)" that keeps it from capturing another note's links.
pub fn title_of<'a>(path: &'a str, schema: &Schema) -> &'a str {
    let name = vault::title(path);
    let parts = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once(" ("));
    parts
        .filter(|(_, kind)| schema.types.iter().any(|known| known.name == *kind))
        .map_or(name, |(title, _)| title)
}
