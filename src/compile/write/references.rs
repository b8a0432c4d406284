//! What the numbers and names in a writer's reply stand for. The writer names; the core quotes, copies and links.

use catena_formats::{Source, Verbatim};
use catena_page::names::name_key;
use catena_page::{Block, Citation, Claim, Excerpt, References};
use catena_store::wiki::Wiki;

use super::draft::Draft;
use super::prompt::Passages;
use crate::evidence::quote::Quote;

/// The most neighbouring passages that share one footnote.
const MAX_JOINED: usize = 4;

pub struct CallReferences<'a> {
    pub wiki: &'a Wiki<'a>,
    pub drafts: &'a [Draft],
    pub passages: &'a Passages,
    /// The titles and paths of the child pages that the reply starts.
    pub children: Vec<(String, String)>,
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

    fn excerpt(&self, number: usize) -> Option<Block> {
        let quote = self.passages.numbered.get(number)?;
        match self.passages.place(quote) {
            Some((source, at)) => self.copy(source, source.excerpt_at(at)?),
            None => self
                .drafts
                .iter()
                .find_map(|draft| draft.page.excerpt_citing(&quote.citation)),
        }
    }

    fn copied(&self, text: &str) -> Option<Block> {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let wanted = squeezed(text);
        let mut places = self
            .passages
            .numbered
            .all()
            .iter()
            .filter_map(|quote| self.passages.place(quote));
        places.find_map(|(source, at)| {
            let excerpt = source.excerpt_at(at)?;
            let (Verbatim::Code { text, .. } | Verbatim::Math { tex: text }) = &excerpt.content
            else {
                return None;
            };
            if wanted.is_empty() || !squeezed(text).contains(&wanted) {
                return None;
            }
            self.copy(source, excerpt)
        })
    }

    fn origin(&self, citation: &Citation) -> String {
        self.quote(citation).origin()
    }
}

impl CallReferences<'_> {
    pub fn quote(&self, citation: &Citation) -> Quote {
        let shown = self.passages.numbered.get(self.passages.number(citation));
        shown
            .cloned()
            .unwrap_or_else(|| Quote::from_page(self.wiki, citation))
    }

    /// An excerpt cites all of its passages, so that a change to any line takes it out.
    fn copy(&self, source: &Source, excerpt: &catena_formats::Excerpt) -> Option<Block> {
        let content = match &excerpt.content {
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
        Block::excerpt(
            &content,
            Citation::joined(&cited).map_or(cited, |joined| vec![joined]),
        )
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
