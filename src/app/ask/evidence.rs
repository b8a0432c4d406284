//! The numbered statements that a model has been shown for one question. Numbers only grow, so none changes its meaning.
//!
//! One number can stand for several quotes, or for none. So until an answer is finished its claims cite *markers*:
//! citations that hold nothing but a number.

use catena_compile::evidence::Cited;
use catena_compile::evidence::quote::Quote;
use catena_formats::{Source, Verbatim};
use catena_page::Claim;
use catena_page::citation::{Citation, SourceLink};

/// A passage of a source, a claim of a page, or a line that the core wrote about the wiki.
#[derive(Clone, Default)]
pub struct Statement {
    /// Plain text.
    pub text: String,
    /// The page that says it.
    pub page: Option<String>,
    /// The headings and labels with which it is read there.
    pub context: String,
    /// The words that it rests on. A line about the wiki has none.
    pub quotes: Vec<Quote>,
    pub is_inferred: bool,
    /// The lines of the code block that it is, or is part of.
    pub code: Option<String>,
}

impl Statement {
    /// A quote, with the code block that it lies in if its source is at hand.
    pub fn quoting(quote: Quote, source: Option<&Source>) -> Self {
        let excerpt = source
            .zip(quote.position)
            .and_then(|(source, (index, _))| source.excerpt_at(index));
        let code = match excerpt.map(|excerpt| &excerpt.content) {
            Some(Verbatim::Code { text, .. }) => Some(text.clone()),
            _ => None,
        };
        Self {
            text: quote.citation.quote.clone(),
            quotes: vec![quote],
            code,
            ..Self::default()
        }
    }

    /// What a sentence that cites it is checked against: the words that the model read, and the quotes behind them.
    pub fn cited(&self) -> Vec<Cited> {
        let mut cited: Vec<Cited> = self.quotes.iter().map(Cited::from).collect();
        if self
            .quotes
            .iter()
            .all(|quote| quote.citation.quote != self.text)
            || !self.context.is_empty()
        {
            cited.insert(
                0,
                Cited {
                    text: self.text.clone(),
                    around: self.context.clone(),
                    origin: String::new(),
                },
            );
        }
        cited
    }

    fn is_same(&self, other: &Self) -> bool {
        let quotes = self.quotes.iter().zip(&other.quotes);
        (&self.text, &self.page, &self.context) == (&other.text, &other.page, &other.context)
            && quotes
                .into_iter()
                .all(|(own, theirs)| own.citation.is_same(&theirs.citation))
    }
}

#[derive(Default)]
pub struct Evidence {
    statements: Vec<Statement>,
}

impl Evidence {
    /// Gives the statement's number, counted from 1. One that was shown before keeps its own.
    pub fn add(&mut self, statement: Statement) -> usize {
        if let Some(at) = self
            .statements
            .iter()
            .position(|known| known.is_same(&statement))
        {
            return at + 1;
        }
        self.statements.push(statement);
        self.statements.len()
    }

    pub fn get(&self, number: usize) -> Option<&Statement> {
        self.statements.get(number.checked_sub(1)?)
    }

    pub fn all(&self) -> &[Statement] {
        &self.statements
    }

    /// Takes back the numbers past `count`, whose text was not sent after all.
    pub fn truncate(&mut self, count: usize) {
        self.statements.truncate(count);
    }

    /// What a claim's markers stand for; `None` if one of them was never shown.
    pub fn behind(&self, claim: &Claim) -> Option<Vec<&Statement>> {
        claim
            .citations
            .iter()
            .map(|marker| self.get(number_of(marker)))
            .collect()
    }
}

pub fn marker(number: usize) -> Citation {
    let link = SourceLink {
        target: String::new(),
        anchor: None,
        label: String::new(),
    };
    Citation::new("", link, &number.to_string())
}

pub fn number_of(marker: &Citation) -> usize {
    marker.quote.parse().unwrap_or(0)
}
