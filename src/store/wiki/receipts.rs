//! Tells work that a page lost from text that was merged, unused or deleted. A source's record keeps a receipt for each
//! page that took it in, and so does that page. Sync, a late file or a merge can part the two.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catena_notes::front_matter::FrontMatter;
use catena_notes::generated::TRAILER;
use catena_page::record::Record;
use catena_page::{Page, Taken};

/// Stands for the page itself among its sources. Each compile gives it a new version, so two of them prove a merge.
pub const REVISION: &str = "/";

/// The receipts that the pages hold.
#[derive(Default)]
pub struct Receipts {
    /// Every page that the compiler may write into: it has a trailer, or no text at all.
    by_page: HashMap<String, Vec<Taken>>,
    by_source: HashMap<String, BTreeSet<String>>,
}

impl Receipts {
    /// Takes in a page's text, or that it is gone, and says whether it shows a merge.
    pub(super) fn update(&mut self, path: &str, text: Option<&str>) -> bool {
        for taken in self.by_page.remove(path).into_iter().flatten() {
            self.by_source.entry(taken.source).or_default().remove(path);
        }
        let is_ours =
            |text: &&str| text.contains(TRAILER) || FrontMatter::parse(text).1.trim().is_empty();
        let Some(text) = text.filter(is_ours) else {
            return false;
        };
        let all = Page::taken_in(text);
        for taken in all.iter().filter(|taken| taken.source != REVISION) {
            self.by_source
                .entry(taken.source.clone())
                .or_default()
                .insert(path.into());
        }
        let revisions = all.iter().filter(|taken| taken.source == REVISION).count();
        self.by_page.insert(path.into(), all);
        revisions > 1
    }

    /// Whether the page holds this receipt.
    pub fn holds(&self, page: &str, receipt: &str) -> bool {
        let mut all = self.by_page.get(page).into_iter().flatten();
        all.any(|taken| taken.version == receipt && taken.source != REVISION)
    }

    /// The pages that say that they took in the source at this path.
    pub fn pages_of(&self, source: &str) -> impl Iterator<Item = &String> {
        self.by_source.get(source).into_iter().flatten()
    }

    /// The pages that lack the version of a source that its record gave them, or have one that it does not know.
    pub fn behind<'a>(&'a self, record: &'a Record) -> BTreeSet<&'a String> {
        let lacks = |(page, receipt): &(&String, &String)| {
            self.by_page.contains_key(*page) && !self.holds(page, receipt)
        };
        let known: BTreeMap<&String, &String> = record
            .receipts
            .iter()
            .map(|(page, receipt)| (receipt, page))
            .collect();
        let is_foreign = |page: &&String| {
            let mut own = self.by_page[*page]
                .iter()
                .filter(|taken| taken.source == record.source);
            own.all(|taken| !known.contains_key(&taken.version))
        };
        let lacking = record.receipts.iter().filter(lacks).map(|(page, _)| page);
        lacking
            .chain(self.pages_of(&record.source).filter(is_foreign))
            .collect()
    }
}
