//! The claim: the unit of text that is cited, owned and retracted.

use std::hash::{Hash, Hasher};

use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences;

use crate::body::inert::markdown_of;
use crate::body::marks::{with_dispute_mark, without_dispute_mark};
use crate::body::runs::{plain_text, runs_of_plain};
use crate::citation::Citation;

/// A sentence, list item, cell or excerpt. Headings and other labels are claims without citations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// Inert Markdown without footnote markers. The person's is as they wrote it, with its markers.
    pub text: String,
    /// What it rests on; for an inference, its premises. It goes when any of them goes.
    pub citations: Vec<Citation>,
    /// Further passages that say the same. They are kept on record, to write it again after a retraction.
    pub support: Vec<PassageId>,
    pub basis: Basis,
    pub owner: Owner,
    /// Struck through: replaced by the next claim, or on a side that the person decided against.
    pub superseded: bool,
    /// The white space before it, where the person chose that.
    pub gap: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Basis {
    /// A source says so.
    #[default]
    Stated,
    /// It follows from what the sources say.
    Inferred,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Compiler,
    /// The compiler's under format 1, whose fingerprints may have hidden a small edit.
    Migrated,
    Person,
}

impl Claim {
    /// A claim of the compiler's from plain text, in which only `code` and `$math$` keep their meaning.
    pub fn new(plain: &str, citations: Vec<Citation>) -> Self {
        Self {
            text: markdown_of(&runs_of_plain(&one_line(plain))),
            citations,
            ..Self::default()
        }
    }

    /// Text that asserts nothing, such as a heading.
    pub fn label(plain: &str) -> Self {
        Self::new(plain, Vec::new())
    }

    /// A claim for each sentence of plain text, all with these citations.
    pub fn sentences(plain: &str, citations: &[Citation]) -> Vec<Self> {
        let line = one_line(plain);
        sentences::whole(&line)
            .into_iter()
            .map(|sentence| Self::new(sentence, citations.into()))
            .collect()
    }

    /// A passage's own words.
    pub fn quoting(citation: &Citation) -> Vec<Self> {
        Self::sentences(&citation.quote, std::slice::from_ref(citation))
    }

    /// What a reader sees, on one line: no emphasis, markers or marks, and links as their words.
    pub fn plain(&self) -> String {
        plain_text(without_dispute_mark(&self.text))
    }

    pub fn cites(&self, citation: &Citation) -> bool {
        self.citations.iter().any(|cited| cited.is_same(citation))
    }

    pub fn is_cited(&self) -> bool {
        !self.citations.is_empty()
    }

    pub fn is_persons(&self) -> bool {
        self.owner == Owner::Person
    }

    /// Whether both cite one of the same passages.
    pub fn shares_evidence(&self, other: &Self) -> bool {
        self.citations
            .iter()
            .any(|own| other.citations.iter().any(|theirs| own.overlaps(theirs)))
    }

    /// The passages that it cites, with each joined quote taken apart.
    pub fn passages(&self) -> impl Iterator<Item = PassageId> {
        self.citations.iter().flat_map(Citation::passages)
    }

    /// Strikes it through or lets it stand. On the person's text, call it only when they ask.
    pub fn set_superseded(&mut self, superseded: bool) {
        if self.is_persons() && self.superseded != superseded {
            self.text = crate::body::marks::with_strike(&self.text, superseded);
        }
        self.superseded = superseded;
    }

    /// Marks the compiler's claim as contested by a dispute that stands elsewhere, or takes that mark off.
    pub fn set_disputed(&mut self, is_disputed: bool, language: &str) {
        let bare = without_dispute_mark(&self.text);
        if is_disputed != (bare.len() < self.text.len()) {
            self.text = match is_disputed {
                true => with_dispute_mark(bare, language),
                false => bare.into(),
            };
        }
    }

    /// Takes the mark off the person's claim, and says whether it had one. Call it only when they settle its dispute.
    pub fn drop_dispute_mark(&mut self) -> bool {
        let words = crate::body::marks::Marked::parse(&self.text).words;
        let bare = without_dispute_mark(&words);
        self.text = self.text.replacen(&words, bare, 1);
        bare.len() < words.len()
    }

    /// Stands in a writer's blocks for something that it may not change.
    pub(crate) fn placeholder(id: &str) -> Self {
        Self {
            text: format!("{{{{keep {id}}}}}"),
            owner: Owner::Person,
            ..Self::default()
        }
    }

    pub(crate) fn placeholder_id(&self) -> Option<&str> {
        self.text
            .strip_prefix("{{keep ")?
            .strip_suffix("}}")
            .filter(|_| self.is_persons())
    }

    /// Whether it is more than scaffolding: cited, or the person's.
    pub(crate) fn is_content(&self) -> bool {
        self.is_cited() || self.is_persons()
    }
}

/// Covers what shows in the Markdown, so that a block can tell whether it still says what was read.
impl Hash for Claim {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.text, self.basis, self.superseded, &self.gap).hash(state);
        for citation in &self.citations {
            (citation.id, &citation.source).hash(state);
        }
    }
}
