//! What the numbers and names in a writer's reply stand for. The writer names; the core quotes, copies and links.

use std::cell::RefCell;

use catena_formats::{Source, Verbatim};
use catena_page::names::name_key;
use catena_page::{Block, Citation, Claim, Excerpt, References, claims};
use catena_store::wiki::Wiki;

use super::draft::Draft;
use super::prompt::Passages;
use super::trimming::{squeezed, trimmed};
use crate::evidence::quote::Quote;

/// The most neighbouring passages that share one footnote.
const MAX_JOINED: usize = 4;

pub struct CallReferences<'a> {
    pub wiki: &'a Wiki<'a>,
    pub drafts: &'a [Draft],
    pub passages: &'a Passages,
    /// The titles and paths of the child pages that the reply starts.
    pub children: Vec<(String, String)>,
    /// The excerpts that the page which is being read had, and that its reply has not asked for yet.
    pub own_excerpts: RefCell<Vec<Block>>,
}

impl References for CallReferences<'_> {
    fn citations(&self, number: usize) -> Vec<Citation> {
        self.passages
            .numbered
            .get(number)
            .map(|quote| quote.citation.clone())
            .into_iter()
            .collect()
    }

    fn link(&self, name: &str) -> Option<String> {
        let key = name_key(name);
        let drafts = self.drafts.iter().map(|draft| (&draft.title, &draft.path));
        let mut at_hand = drafts.chain(self.children.iter().map(|(title, path)| (title, path)));
        if let Some((_, path)) = at_hand.find(|(title, _)| name_key(title) == key) {
            return Some(path.clone());
        }
        match self.wiki.catalog.with_key(&key)[..] {
            [only] => Some(only.into()),
            _ => self
                .wiki
                .vault()
                .resolve(name, &self.wiki.schema.layout.overview)
                .filter(|path| self.wiki.can_cite(path))
                .map(String::from),
        }
    }

    /// The page's own excerpts come first, each once, since they may hold only some lines of their block.
    fn excerpt(&self, number: usize) -> Option<Block> {
        let quote = self.passages.numbered.get(number)?;
        let mut own = self.own_excerpts.borrow_mut();
        if let Some(at) = own.iter().position(|block| cites(block, &quote.citation)) {
            return Some(own.remove(at));
        }
        match self.passages.place(quote) {
            Some((source, at)) => {
                let excerpt = source.excerpt_at(at)?;
                self.copy(source, excerpt, &excerpt.content)
            }
            None => {
                let mut all = self.drafts.iter().flat_map(|draft| draft.page.excerpts());
                all.find(|block| cites(block, &quote.citation))
            }
        }
    }

    fn copied(&self, typed: &str) -> Option<Block> {
        let quotes = self.passages.numbered.all().iter();
        let excerpts = || {
            let places = quotes
                .clone()
                .filter_map(|quote| self.passages.place(quote));
            places.filter_map(|(source, at)| Some((source, source.excerpt_at(at)?)))
        };
        let some_lines = excerpts().filter_map(|(source, excerpt)| {
            let Verbatim::Code { language, text } = &excerpt.content else {
                return None;
            };
            let text = trimmed(text, typed)?;
            Some((
                text.lines().count(),
                source,
                excerpt,
                Verbatim::code(language, &text),
            ))
        });
        // Of several blocks with these lines, the one with the fewest gaps between them.
        if let Some((_, source, excerpt, content)) = some_lines.min_by_key(|found| found.0) {
            return self.copy(source, excerpt, &content);
        }
        let wanted = squeezed(typed);
        let (source, excerpt) = excerpts().find(|(_, excerpt)| match &excerpt.content {
            Verbatim::Code { text, .. } | Verbatim::Math { tex: text } => {
                !wanted.is_empty() && squeezed(text).contains(&wanted)
            }
            _ => false,
        })?;
        self.copy(source, excerpt, &excerpt.content)
    }

    fn origin(&self, citation: &Citation) -> String {
        self.quote(citation).origin()
    }
}

fn cites(excerpt: &Block, citation: &Citation) -> bool {
    let claims = claims(std::slice::from_ref(excerpt));
    claims
        .iter()
        .flat_map(|claim| &claim.citations)
        .any(|own| own.overlaps(citation))
}

impl CallReferences<'_> {
    pub fn quote(&self, citation: &Citation) -> Quote {
        let shown = self.passages.numbered.get(self.passages.number(citation));
        shown
            .cloned()
            .unwrap_or_else(|| Quote::from_page(self.wiki, citation))
    }

    /// An excerpt cites all of its passages, so that a change to any line takes it out.
    fn copy(
        &self,
        source: &Source,
        excerpt: &catena_formats::Excerpt,
        content: &Verbatim,
    ) -> Option<Block> {
        let content = match content {
            Verbatim::Code { language, text } => Excerpt::Code {
                language: language.clone(),
                code: text.clone(),
            },
            Verbatim::Math { tex } => Excerpt::Math(tex.clone()),
            Verbatim::Table(table) => Excerpt::Table(
                std::iter::once(&table.headers)
                    .chain(&table.rows)
                    .cloned()
                    .collect(),
            ),
            Verbatim::Picture { target, caption } => Excerpt::Picture {
                path: self.wiki.vault().resolve(target, &source.path)?.into(),
                caption: caption.clone(),
            },
        };
        let cited: Vec<Citation> = source.passages[excerpt.passages.clone()]
            .iter()
            .map(|passage| self.wiki.cite(source, passage))
            .collect();
        let cited = Citation::joined(&cited).map_or(cited, |joined| vec![joined]);
        Block::excerpt(&content, cited).map(Block::without_code_caption)
    }

    /// Gives neighbouring passages of one paragraph a single footnote.
    pub fn join_citations(&self, claim: &mut Claim) {
        let mut quotes: Vec<Quote> = claim
            .citations
            .iter()
            .map(|citation| self.quote(citation))
            .collect();
        if quotes
            .iter()
            .filter(|quote| quote.position.is_some())
            .count()
            < 2
        {
            return;
        }
        catena_notes::order::sort_by_key(&mut quotes, |quote| {
            self.passages.number(&quote.citation)
        });
        let follows = |one: &Quote, next: &Quote| {
            let is_next = one
                .position
                .is_some_and(|(at, block)| next.position == Some((at + 1, block)));
            is_next
                && one.citation.source == next.citation.source
                && one.citation.link == next.citation.link
        };
        let join = |run: &[Quote]| {
            let cited: Vec<Citation> = run.iter().map(|quote| quote.citation.clone()).collect();
            Citation::joined(&cited).map_or(cited, |joined| vec![joined])
        };
        claim.citations = quotes
            .chunk_by(follows)
            .flat_map(|run| run.chunks(MAX_JOINED))
            .flat_map(join)
            .collect();
    }
}
