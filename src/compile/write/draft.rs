//! A page on its way through a compile. Nothing here is in the vault yet.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_page::Block;
use catena_page::Page;
use catena_page::citation::Citation;

use crate::evidence::quote::Quote;

pub struct Draft {
    pub path: String,
    pub title: String,
    pub kind: String,
    /// The file's text when it was read; `None` for a new page.
    pub base: Option<String>,
    pub original: Page,
    /// Without what lost its source, and before anything was added.
    pub stripped: Page,
    pub page: Page,
    /// The passages that are still to be written into it.
    pub incoming: Vec<Quote>,
    /// The passages of the source at hand that were sent here, used or not.
    pub sent: BTreeSet<PassageId>,
}

impl Draft {
    pub fn new(path: &str, title: &str, kind: &str, base: Option<String>, page: Page) -> Self {
        Self {
            path: path.into(),
            title: title.into(),
            kind: kind.into(),
            base,
            original: page.clone(),
            stripped: page.clone(),
            page,
            incoming: Vec::new(),

            sent: BTreeSet::new(),
        }
    }

    pub fn is_changed(&self) -> bool {
        let footnotes = |page: &Page| {
            page.footnotes
                .iter()
                .map(|footnote| footnote.text.clone())
                .collect::<Vec<_>>()
        };
        self.page.blocks != self.original.blocks
            || self.page.front != self.original.front
            || footnotes(&self.page) != footnotes(&self.original)
            || self.page.removed_passages() != self.original.removed_passages()
    }

    /// What the blocks that were added or rewritten cite.
    pub fn new_citations(&self) -> Vec<&Citation> {
        let changed = self
            .page
            .blocks
            .iter()
            .filter(|block| !self.stripped.blocks.contains(block));
        let own = changed
            .flat_map(Block::claims)
            .filter(|claim| !claim.is_persons());
        own.flat_map(|claim| &claim.citations).collect()
    }

    /// Lets go of a page that stays as it is. A group of hundreds of sources would otherwise hold each popular page
    /// three times for every one of them.
    pub fn release_if_unchanged(&mut self) {
        if !self.is_changed() {
            (self.original, self.stripped, self.page) = Default::default();
        }
    }

    pub fn sentence_count(&self) -> usize {
        self.page.own_claims().count()
    }

    /// Adds the quotes that the page does not cite yet, and that no person took out of it.
    pub fn offer(&mut self, quotes: impl IntoIterator<Item = Quote>) {
        let removed = self.page.removed_passages();
        let cited: Vec<_> = self.page.citations().collect();
        for quote in quotes {
            let mut known = cited
                .iter()
                .copied()
                .chain(self.incoming.iter().map(|known| &known.citation));
            if !removed.contains(&quote.citation.id)
                && !known.any(|citation| citation.is_same(&quote.citation))
            {
                self.incoming.push(quote);
            }
        }
    }
}
