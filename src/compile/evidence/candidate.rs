//! What the check takes and gives: a text that a model proposes, what the model was shown, and a verdict.

use std::collections::BTreeSet;

use catena_notes::wording::truncate;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::quote::Quote;
use super::text::Text;

/// A text that a model proposes, with the passages that it rests on. It is plain text, without markers or links.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub text: String,
    pub role: Role,
    /// What a fragment leans on, such as a cell's headers. It explains the text, and is never evidence for it.
    pub lead: String,
    pub passages: Vec<Cited>,
}

/// What a text is for, which decides what it must prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A sentence, a list item or a cell. Without passages it passes only if it asserts nothing.
    Statement,
    /// A conclusion from its passages. Its figures may be computed from theirs.
    Inference,
    /// A title, a heading, a description or a table's header. Its names and figures must have been shown.
    Label,
    /// An answer's uncited word on what the sources lack, or on how to read it. A model decides whether that is all.
    Remark,
    /// Another name for a subject, which must have been shown.
    Alias,
    /// An old claim that a rewrite replaced. Its passages are the new claims, which must still say it.
    Kept,
}

/// A passage as evidence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
pub struct Cited {
    pub text: String,
    /// Its headings and its neighbours, a line for each.
    pub around: String,
    /// Its source's title, author and date.
    pub origin: String,
}

/// The core's finding. A reason continues the text: "gives 20 g, where its passages have 20 mg".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "verdict", content = "reason", rename_all = "lowercase")]
pub enum Verdict {
    Supported,
    /// The core can prove it neither way, so a model is asked.
    Unsure(String),
    Rejected(String),
}

/// Everything in one prompt.
pub struct Shown {
    pub(super) passages: Vec<Cited>,
    pub(super) all: Text,
    pub(super) given: Text,
    /// What the candidates answer, if they are not for a page.
    pub(super) question: Option<Text>,
}

impl Candidate {
    pub fn new(role: Role, text: &str) -> Self {
        Self {
            text: text.trim().into(),
            role,
            lead: String::new(),
            passages: Vec::new(),
        }
    }

    pub fn citing(mut self, passages: impl IntoIterator<Item = impl Into<Cited>>) -> Self {
        self.passages.extend(passages.into_iter().map(Into::into));
        self
    }

    pub fn under(mut self, lead: &str) -> Self {
        self.lead = lead.into();
        self
    }

    /// A verdict's reason as a sentence, for a repair prompt or a report.
    pub fn fault(&self, reason: &str) -> String {
        format!(
            "“{}” {}.",
            truncate(&self.text, 120),
            reason.trim_end_matches('.')
        )
    }
}

impl From<&Quote> for Cited {
    fn from(quote: &Quote) -> Self {
        Self {
            text: quote.citation.quote.clone(),
            around: quote.surroundings.clone(),
            origin: quote.byline(),
        }
    }
}

impl From<&str> for Cited {
    fn from(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl From<&String> for Cited {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Cited {
    fn from(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

impl Verdict {
    /// The graver of two verdicts, or the first of two equal ones.
    pub(super) fn or_worse(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Supported, _) | (Self::Unsure(_), Self::Rejected(_)) => other,
            _ => self,
        }
    }

    pub(super) fn worst(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().fold(Self::Supported, Self::or_worse)
    }
}

impl Shown {
    pub fn new(passages: impl IntoIterator<Item = impl Into<Cited>>) -> Self {
        Self::of(passages.into_iter().map(Into::into).collect())
    }

    fn of(passages: Vec<Cited>) -> Self {
        let parts = passages
            .iter()
            .flat_map(|passage| [&passage.text, &passage.around, &passage.origin]);
        let lines: BTreeSet<&str> = parts.flat_map(|part| part.lines()).collect();
        let all = Text::new(&Vec::from_iter(lines).join("\n"));
        Self {
            passages,
            all,
            given: Text::new(""),
            question: None,
        }
    }

    /// Has the candidates taken for an answer to this. An inference may work with its figures, and the judge reads it.
    pub fn answering(mut self, question: &str) -> Self {
        self.question = Some(Text::new(question));
        self.given(question)
    }

    /// Adds text whose names and numbers any candidate may use, such as the person's question or a page's title.
    pub fn given(mut self, text: &str) -> Self {
        self.given = Text::new(&format!("{}{text}\n", self.given.raw));
        self
    }
}
