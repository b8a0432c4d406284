//! Tells work that a page lost from text that was merged, unused or deleted. A source's record keeps a receipt for each
//! page that took it in, and so does that page. Sync, a late file or a merge can part the two.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::front_matter::FrontMatter;
use catena_notes::generated::TRAILER;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::memo::reads::{Owner, States, Topic};
use catena_notes::memo::{Keys, Lookup};
use catena_page::record::Record;
use catena_page::{Page, REVISION};

/// Pages by a source that they took in, and by a receipt.
const SOURCE: Topic = Topic(Owner::Catalog, 20);
const RECEIPT: Topic = Topic(Owner::Catalog, 21);
/// A page by its own path, if the compiler may write into it: it has a trailer, or no text at all.
const OURS: Topic = Topic(Owner::Catalog, 23);

/// The receipt for the page at `path`, once a source has sent it these passages.
pub fn receipt(record: &Record, path: &str, passages: &BTreeSet<PassageId>) -> String {
    let passages: String = passages.iter().map(PassageId::as_str).collect();
    short_hash(&format!(
        "{}\n{path}\n{}\n{passages}",
        record.source, record.model
    ))
}

/// Gives a page that was written its next revision. Two stay until the merge that they show is tidied.
pub fn next_revision(page: &mut Page) {
    if page.versions_of(REVISION).len() < 2 {
        let words: String = page
            .claims()
            .iter()
            .map(|claim| claim.text.as_str())
            .collect();
        page.take_in(REVISION, &short_hash(&words));
    }
}

/// The receipts that the pages hold.
#[derive(Clone, Default)]
pub struct Receipts(Lookup);

/// The receipts in a page's text, and whether they show a merge.
pub(super) fn keys_in(path: &str, text: &str) -> (Keys, bool) {
    if !text.contains(TRAILER) && !FrontMatter::parse(text).1.trim().is_empty() {
        return (Keys::default(), false);
    }
    let (mut questions, mut revisions) = (vec![OURS.about(path)], 0);
    for taken in Page::taken_in(text) {
        if taken.source == REVISION {
            revisions += 1;
        } else {
            questions.extend([SOURCE.about(&taken.source), RECEIPT.about(&taken.version)]);
        }
    }
    (Keys::of(&questions), revisions > 1)
}

impl Receipts {
    pub(super) fn set(
        &mut self,
        keys: &Keys,
        page: &Rc<String>,
        present: bool,
        states: &mut States,
    ) {
        self.0.set(keys, page, present, states);
    }

    /// Whether the page holds this receipt.
    pub fn holds(&self, page: &str, receipt: &str) -> bool {
        self.0.has(RECEIPT.about(receipt), page)
    }

    /// The pages that say that they took in the source at this path.
    pub fn pages_of(&self, source: &str) -> impl Iterator<Item = &String> {
        self.0.get(SOURCE.about(source)).iter().map(|page| &**page)
    }

    /// The pages that lack the version of a source that its record gave them, or have one that it does not know.
    pub fn behind<'a>(&'a self, record: &'a Record) -> BTreeSet<&'a String> {
        let lacks = |(page, receipt): &(&String, &String)| {
            !self.holds(page, receipt) && self.0.has(OURS.about(page), page)
        };
        let is_foreign = |page: &&String| {
            let mut known = record.receipts.values();
            !known.any(|receipt| self.holds(page, receipt))
        };
        let lacking = record.receipts.iter().filter(lacks).map(|(page, _)| page);
        lacking
            .chain(self.pages_of(&record.source).filter(is_foreign))
            .collect()
    }
}
