//! Ranked search over notes and their passages. Equal vaults give equal results, whatever their history.

mod bm25;
mod fusion;
mod hop;
mod matches;
mod passages;
mod phrase;
mod property;
mod rank;
mod snippet;
mod syntax;
mod texts;
mod vector;
mod words;

use serde::Serialize;
use tsify::Tsify;

use crate::index::language::Language;
pub use crate::index::language::{ENGLISH, language_of};
use crate::index::tokens;
pub use syntax::is_within;
pub use texts::{TermSet, TextScorer};
pub use vector::Vector;

#[derive(Clone, Debug)]
pub struct Query {
    pub text: String,
    pub limit: usize,
    pub folder: Option<String>,
    /// Also finds the notes that the best hits link to or mention by name.
    pub follow_links: bool,
    pub snippets: bool,
    /// No operators, prefixes or typo matching: for text that no person typed.
    pub plain: bool,
    /// The last word may be unfinished.
    pub as_you_type: bool,
}

impl Query {
    /// The text without its filters, exclusions and quotation marks.
    pub fn words(&self) -> String {
        syntax::Syntax::read(self, &|_| false).text
    }
}

impl Default for Query {
    fn default() -> Self {
        let text = String::new();
        Self {
            text,
            limit: 10,
            folder: None,
            follow_links: true,
            snippets: true,
            plain: false,
            as_you_type: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Hit {
    pub path: String,
    /// Comparable only within one query.
    pub score: f32,
    /// One line of plain text.
    pub snippet: String,
    /// Where the query's words start and end in `snippet`, in UTF-16 code units.
    pub highlights: Vec<(u32, u32)>,
    /// The line that the snippet is from, counted from 1; 0 without a snippet, and in a file that is not a note.
    pub line: u32,
    /// The page of a PDF that it is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub page: Option<u32>,
    /// The better hit that links to this note or names it, where that raised its rank.
    pub via: Option<String>,
}

/// Folded, stemmed tokens, with n-grams for unspaced scripts. A stem does not depend on the rest of the text, so the
/// terms of a short question and of a long passage can be compared.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    tokens::visit_tokens(text, &mut |token, _| {
        terms.push(Language::default().stem(&token.text()).into_owned())
    });
    terms
}

/// The [`terms`] that say what a text is about: not its language's function words.
pub fn content_terms(text: &str) -> Vec<String> {
    let (language, mut terms) = (Language::of([text].into_iter()), Vec::new());
    tokens::visit_tokens(text, &mut |token, _| {
        let word = token.text();
        terms.extend(
            (!language.is_function_word(&word))
                .then(|| Language::default().stem(&word).into_owned()),
        );
    });
    terms
}
