//! The properties that the compiler sets. Each is its own until the person changes or deletes it, and theirs from then on.

use std::collections::BTreeSet;

use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::short_hash;
use catena_notes::search::content_terms;
use catena_notes::wording::truncate;

use crate::body::claim::{Basis, Claim};
use crate::body::traversal::{Placed, Role, placed};
use crate::citation::{Citation, is_linkable, link_target};
use crate::names::name_key;
use crate::page::Page;
use crate::page::file::trailer::PropertyRecord;

pub(super) const DESCRIPTION: &str = "description";

/// The value of a typed property. Text is made inert, and empty text or an empty list removes the property.
#[derive(Clone, Debug, PartialEq)]
pub enum PropertyValue {
    Text(String),
    Number(f64),
    Switch(bool),
    List(Vec<String>),
}

/// The hash of a property's exact values, whatever the style of their YAML.
pub(crate) fn value_hash(front: &FrontMatter, key: &str) -> String {
    short_hash(&format!("{key}\n{}", front.exact(key).join("\n")))
}

/// The stems of a text's words other than function words, and its figures with their signs.
pub fn telling_words(text: &str) -> BTreeSet<String> {
    let figures = text
        .split_whitespace()
        .filter(|word| word.is_ascii() && word.contains(|c: char| c.is_ascii_digit()));
    let bare = figures.map(|figure| {
        figure
            .trim_matches(['.', ',', ';', ':', '(', ')', '"'])
            .to_owned()
    });
    content_terms(text).into_iter().chain(bare).collect()
}

impl Page {
    /// Whether a property is still as the compiler left it, or was never set by anyone.
    pub fn owns(&self, key: &str) -> bool {
        let mut records = self
            .trailer
            .properties
            .iter()
            .filter(|record| record.key == key);
        if self.front.has(key) {
            let hash = value_hash(&self.front, key);
            records.any(|record| record.hash == hash) && !self.front.has_comment(key)
        } else {
            records.next().is_none()
        }
    }

    /// Sets a property with `set`, unless it is the person's.
    pub fn set_shared(&mut self, key: &str, set: impl FnOnce(&mut Self)) {
        if self.owns(key) {
            set(self);
            self.record_property(key, &[]);
        }
    }

    /// Sets a property with `set`, unless the person has changed what the compiler last set there. Unlike
    /// [`Page::set_shared`] it replaces a value that is not on record, as format 1 kept none for a source's page.
    pub(crate) fn update_property(&mut self, key: &str, set: impl FnOnce(&mut FrontMatter)) {
        if self.owns(key)
            || self
                .trailer
                .properties
                .iter()
                .all(|record| record.key != key)
        {
            set(&mut self.front);
            self.record_property(key, &[]);
        }
    }

    /// Sets a property that rests on quotes and goes with them, unless it is the person's.
    pub fn set_property(&mut self, key: &str, value: &PropertyValue, citations: &[Citation]) {
        if !self.owns(key) {
            return;
        }
        match value {
            PropertyValue::Text(text) => self.front.set_text(key, text),
            PropertyValue::Number(number) if number.is_finite() => {
                self.front.set_literal(key, &number.to_string())
            }
            PropertyValue::Number(_) => return,
            PropertyValue::Switch(is_on) => self.front.set_literal(key, &is_on.to_string()),
            PropertyValue::List(items) => self.front.set_list(key, items),
        }
        self.record_property(key, citations);
    }

    /// Sets a property to links by full path, unless it is the person's. One path gives one link, and none removes it.
    pub fn set_links(&mut self, key: &str, paths: &[String]) {
        let links: Vec<String> = paths
            .iter()
            .filter(|path| is_linkable(path))
            .map(|path| format!("[[{}]]", link_target(path)))
            .collect();
        self.set_shared(key, |page| match &links[..] {
            [link] => page.front.set_trusted(key, link),
            _ => page.front.set_trusted_list(key, &links),
        });
    }

    fn record_property(&mut self, key: &str, citations: &[Citation]) {
        self.trailer.properties.retain(|record| record.key != key);
        if !self.front.has(key) {
            return;
        }
        for citation in citations {
            self.marker(citation);
        }
        let cited = citations.iter().map(|citation| citation.id).collect();
        self.trailer.properties.insert(PropertyRecord {
            key: key.into(),
            hash: value_hash(&self.front, key),
            cited,
        });
    }

    /// The quotes that the compiler's properties rest on.
    pub fn property_citations(&self) -> impl Iterator<Item = &Citation> {
        let own = self
            .trailer
            .properties
            .iter()
            .filter(|record| !record.cited.is_empty() && self.owns(&record.key));
        own.flat_map(|record| self.quotes_of(record))
    }

    fn quotes_of<'a>(&'a self, record: &'a PropertyRecord) -> impl Iterator<Item = &'a Citation> {
        let citations = self.footnotes.iter().map(|footnote| &footnote.citation);
        citations.filter(|citation| record.cited.contains(&citation.id))
    }

    /// Removes the compiler's properties that rest on a lost quote. The person's stay, without the quote.
    pub fn strip_properties(&mut self, is_lost: &dyn Fn(&Citation) -> bool) {
        let hit = self
            .trailer
            .properties
            .iter()
            .filter(|record| self.quotes_of(record).any(is_lost));
        for record in hit.cloned().collect::<Vec<_>>() {
            let is_own = self.owns(&record.key);
            self.trailer.properties.remove(&record);
            if is_own {
                self.front.set_text(&record.key, "");
            } else {
                self.trailer.properties.insert(PropertyRecord {
                    cited: Vec::new(),
                    ..record
                });
            }
        }
    }

    /// Gives a property the value and record that it has on another page, unless it is the person's here.
    pub fn copy_property(&mut self, key: &str, other: &Self) {
        if !self.owns(key) {
            return;
        }
        self.front.copy(key, &other.front);
        let records = other
            .trailer
            .properties
            .iter()
            .filter(|record| record.key == key);
        let citations: Vec<Citation> = records
            .flat_map(|record| other.quotes_of(record))
            .cloned()
            .collect();
        self.record_property(key, &citations);
    }

    /// Adds another page's items to a list that is the compiler's on both, so that it still goes with its quotes.
    pub fn join_property(&mut self, key: &str, items: &[String], other: &Self) {
        let mut citations: Vec<Citation> = Vec::new();
        for page in [&*self, other] {
            let records = page
                .trailer
                .properties
                .iter()
                .filter(|record| record.key == key);
            citations.extend(records.flat_map(|record| page.quotes_of(record)).cloned());
        }
        self.front.set_trusted_list(key, items);
        self.record_property(key, &citations);
    }

    pub fn set_description(&mut self, description: &str) {
        self.set_shared(DESCRIPTION, |page| {
            page.front.set_text(DESCRIPTION, description)
        });
    }

    pub fn set_aliases(&mut self, aliases: &[String]) {
        self.set_shared("aliases", |page| page.front.set_list("aliases", aliases));
    }

    /// Gives a page without a description its first sentence.
    pub fn describe(&mut self) {
        if !self.front.has(DESCRIPTION)
            && let Some(lead) = self.lead()
        {
            self.set_description(&lead);
        }
    }

    /// Makes a description that repeats the first sentence of `old` follow the first sentence of this page, so that it
    /// does not go on saying what was disputed, superseded or removed.
    pub fn follow_lead(&mut self, old: &Self) {
        let words = |text: Option<String>| text.map(|text| name_key(&text));
        if old.lead().is_some() && words(old.lead()) == words(self.front.text(DESCRIPTION)) {
            self.set_description(&self.lead().unwrap_or_default());
        }
    }

    /// Describes the page afresh if its description has a word that only removed or struck claims bear out.
    pub fn describe_without_set_aside(&mut self) {
        let removed = self.removed_passages();
        let quoted = self.footnotes.iter().map(|footnote| &footnote.citation);
        let mut texts: Vec<String> = quoted
            .filter(|quote| removed.contains(&quote.id))
            .map(|quote| quote.quote.clone())
            .collect();
        texts.extend(
            self.claims()
                .iter()
                .filter(|claim| claim.superseded)
                .map(|claim| claim.plain()),
        );
        if !texts.is_empty()
            && !self
                .unstated_description()
                .is_disjoint(&telling_words(&texts.join("\n")))
        {
            self.describe_afresh();
        }
    }

    /// The words of the compiler's description that no standing claim has.
    pub fn unstated_description(&self) -> BTreeSet<String> {
        let Some(description) = self
            .front
            .text(DESCRIPTION)
            .filter(|_| self.owns(DESCRIPTION))
        else {
            return BTreeSet::new();
        };
        let standing = self.claims().into_iter().filter(|claim| !claim.superseded);
        let stated: Vec<String> = standing.map(Claim::plain).collect();
        &telling_words(&description) - &telling_words(&stated.join("\n"))
    }

    /// Puts the first sentence in the place of the compiler's description.
    pub fn describe_afresh(&mut self) {
        self.set_description(&self.lead().unwrap_or_default());
    }

    /// The compiler's first sentence that a source states and nothing disputes.
    fn lead(&self) -> Option<String> {
        let stands = |claim: &Claim| {
            claim.is_cited()
                && !claim.is_persons()
                && !claim.superseded
                && crate::body::marks::without_dispute_mark(&claim.text) == claim.text
                && claim.basis == Basis::Stated
        };
        let is_lead =
            |at: &&Placed| at.role == Role::Sentence && !at.is_disputed && stands(at.claim);
        placed(&self.blocks)
            .iter()
            .find(is_lead)
            .map(|at| truncate(&at.claim.plain(), 160))
    }

    /// Puts a new page's type under the name that the wiki's other pages use.
    pub fn rename_type(&mut self, key: &str) {
        let is_name = key
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if let Some(kind) = self.front.text("type")
            && is_name
            && !self.front.has(key)
        {
            self.front.set_text("type", "");
            self.set_shared(key, |page| page.front.set_text(key, &kind));
        }
    }
}
