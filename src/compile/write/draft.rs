//! A page on its way through a compile. Nothing here is in the vault yet.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;
use catena_notes::message::Message;
use catena_notes::{message, vault};
use catena_page::schema::{COMPARES, OVERVIEW, SOURCE};
use catena_page::{Citation, Claim, Page};
use catena_store::wiki::Wiki;
use catena_store::wiki::property_links::PARENT;

use super::digest::Statement;
use crate::context::CompileContext;
use crate::evidence::quote::Quote;

/// Starts the line that links to a section which was split off.
pub const POINTER: &str = "→ ";

#[derive(Default)]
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
    /// The quotes that it stated in one sentence with a quote that is lost. It must go on citing them.
    pub orphans: Vec<Citation>,
    /// By source, the passages that were sent here, used or not.
    pub sent: BTreeMap<String, BTreeSet<PassageId>>,
    /// What its writer is told to cover and to leave out.
    pub briefs: Vec<String>,
    /// What the planner found that each source claims about its subject.
    pub gists: Vec<String>,
    /// Facts of the core's own that its writer may use without a passage.
    pub given: Vec<String>,
    /// What its writer is shown from other pages, the most telling first.
    pub related: Vec<Statement>,
    /// For a comparison that was just proposed, the paths of its subjects, which may not all get a page.
    pub compares: Vec<String>,
    /// The passages that the pages it is drawn from cite, so that it may let them go.
    pub cited_elsewhere: BTreeSet<PassageId>,
    /// The block from which it is still to be written again, with or without new passages.
    pub revise_from: Option<usize>,
    /// A person asked for the rewrite, so it may leave out any number of statements that it declares.
    pub may_shrink: bool,
    /// The paths of the pages to which it has given sections.
    pub children: Vec<String>,
    pub warnings: Vec<Message>,
    /// Passages that should be on it and are not.
    pub unwritten: Vec<Citation>,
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
            ..Self::default()
        }
    }

    /// The draft of a new page.
    pub fn start(context: &CompileContext, path: &str, title: &str, kind: &str) -> Self {
        Self::new(
            path,
            title,
            kind,
            None,
            Page::new(kind, &context.host.now().date),
        )
    }

    /// The draft of an existing page, if it can be written.
    pub fn open(wiki: &Wiki, path: &str) -> Option<Self> {
        let page = wiki.parse_page(path, &wiki.text(path)?);
        page.read_only
            .is_none()
            .then(|| Self::of_page(wiki, path, page))
    }

    /// The draft of an existing page that has been read.
    pub fn of_page(wiki: &Wiki, path: &str, page: Page) -> Self {
        let (title, kind) = match wiki.catalog.pages.get(path) {
            Some(info) => (info.title.as_str(), info.kind.as_str()),
            None if path == wiki.schema.layout.overview => ("Overview", OVERVIEW),
            None => (vault::title(path), SOURCE),
        };
        Self::new(path, title, kind, wiki.text(path), page)
    }

    pub fn set_parent(&mut self, path: &str) {
        self.page.set_links(PARENT, &[path.into()]);
    }

    /// Whether it is drawn from other pages, and so written after them: the overview, or a comparison.
    pub fn is_derived(&self) -> bool {
        self.kind == OVERVIEW || self.page.front.has(COMPARES)
    }

    pub fn needs_writing(&self) -> bool {
        !self.incoming.is_empty() || self.revise_from.is_some()
    }

    pub fn is_changed(&self) -> bool {
        let (page, original) = (&self.page, &self.original);
        page.blocks != original.blocks
            || page.front != original.front
            || page.taken != original.taken
            || !page
                .footnotes
                .iter()
                .map(|footnote| &footnote.text)
                .eq(original.footnotes.iter().map(|footnote| &footnote.text))
            || page.removed_passages() != original.removed_passages()
    }

    /// What it cites that it did not before anything was added.
    pub fn new_citations(&self) -> Vec<&Citation> {
        let old: BTreeSet<_> = self
            .stripped
            .citations()
            .map(|citation| (&citation.source, citation.id))
            .collect();
        self.page
            .own_citations()
            .filter(|citation| !old.contains(&(&citation.source, citation.id)))
            .collect()
    }

    /// The passages that its writer has stopped citing. Their facts may have moved to another page.
    pub fn given_up(&self) -> BTreeSet<PassageId> {
        &self.stripped.passages() - &self.page.passages()
    }

    /// Lets go of a page that stays as it is. A group of hundreds of sources would otherwise hold each popular page
    /// three times for every one of them.
    pub fn release_if_unchanged(&mut self) {
        self.related = Vec::new();
        if !self.is_changed() {
            (self.original, self.stripped, self.page) = Default::default();
        }
    }

    /// Shows the old text of what the writer reworded and format 1 had stored, since that may have held a small edit.
    pub fn migration_warnings(&self) -> Vec<Message> {
        let warn = |claim: &Claim| {
            message!(
                migrated_claim_rewritten,
                "{page} had this sentence from an earlier version, which may have held an edit of yours: “{text}”",
                page = self.title.clone(),
                text = claim.plain()
            )
        };
        self.page
            .lost_migrated(&self.stripped)
            .iter()
            .map(warn)
            .collect()
    }

    pub fn claim_count(&self) -> usize {
        self.page.own_claims().count()
    }

    /// Adds the quotes that the page does not cite yet, and that no person took out of it.
    pub fn offer(&mut self, quotes: impl IntoIterator<Item = Quote>) {
        let removed = self.page.removed_passages();
        let mut known: BTreeSet<(String, PassageId)> = BTreeSet::new();
        for citation in self
            .page
            .citations()
            .chain(self.incoming.iter().map(|quote| &quote.citation))
        {
            known.extend(citation.passages().map(|id| (citation.source.clone(), id)));
        }
        for quote in quotes {
            let Citation { source, id, .. } = &quote.citation;
            if !removed.contains(id) && known.insert((source.clone(), *id)) {
                self.incoming.push(quote);
            }
        }
    }
}
