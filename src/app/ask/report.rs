//! What asking takes and gives. All text is plain, unless its field says otherwise.

use catena_compile::select::status::{Dispute, StalePage};
use catena_notes::message::Message;
use catena_store::change::report::Changed;
use catena_store::model::usage::Usage;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct AskRequest {
    pub question: String,
    /// The conversation so far, oldest first.
    pub earlier: Vec<Turn>,
    pub arm: Arm,
    /// Also reads the notes that are not sources.
    pub all_notes: bool,
    /// The tokens of index and passages in one prompt.
    pub budget: Option<usize>,
    /// The most model calls that read.
    pub rounds: Option<usize>,
    /// Keeps the model's replies for the next time that this is asked.
    pub dry_run: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct Turn {
    pub question: String,
    pub answer: String,
}

/// Where passages are looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    Wiki,
    Raw,
    #[default]
    Both,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Answer {
    pub question: String,
    pub kind: AnswerKind,
    /// All of it as inert Markdown. `[1]` stands for the first of `citations`.
    pub answer: String,
    pub paragraphs: Vec<AnswerParagraph>,
    pub citations: Vec<AnswerCitation>,
    /// What to look for, where the answer or a part of it is missing.
    pub suggestion: Option<String>,
    /// Notes that match the question and were not read, because they are not sources.
    pub elsewhere: Vec<String>,
    pub read: Read,
    pub disputes: Vec<Dispute>,
    pub stale: Vec<StalePage>,
    pub gaps: Vec<AnswerGap>,
    /// The remembered entries that steered it.
    pub remembered: Vec<String>,
    /// The model's sentences that failed the check.
    pub left_out: Vec<String>,
    pub warnings: Vec<Message>,
    pub model: String,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    /// A model's sentences that passed the check.
    Written,
    /// The closest passages as they stand.
    Quotes,
    #[default]
    NotFound,
    /// There is neither a page nor a source to ask.
    Empty,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct AnswerParagraph {
    pub heading: Option<String>,
    pub sentences: Vec<AnswerSentence>,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct AnswerSentence {
    pub text: String,
    /// Positions among the answer's citations, counted from 1.
    pub citations: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct AnswerCitation {
    pub source: String,
    /// A wiki page that holds the passage.
    pub page: Option<String>,
    pub quote: String,
    pub title: String,
    pub date: Option<String>,
    /// The heading or page in the source, as a link would give it after `#`.
    pub location: Option<String>,
    /// Where the passage starts in a text file, counted from 1.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Read {
    /// The pages that led to passages, and the sources of all passages.
    pub pages: Vec<String>,
    pub sources: Vec<String>,
    /// What the model searched for.
    pub searches: Vec<String>,
    pub passages: usize,
}

/// Passages that the answer needed and that no page holds.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AnswerGap {
    pub source: String,
    pub quotes: Vec<String>,
    /// Where they belong. `None` if the source is not compiled yet, which is then the remedy.
    pub page: Option<String>,
}

/// What was written to one page.
#[derive(Debug, Serialize, Tsify)]
pub struct SavedReport {
    pub page: String,
    #[serde(flatten)]
    pub changes: Changed,
    pub warnings: Vec<Message>,
    pub usage: Usage,
}
