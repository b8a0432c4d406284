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
    /// The conversation so far, oldest first, for a host that keeps it itself.
    pub earlier: Vec<Turn>,
    /// The kept conversation that this follows up on.
    pub conversation: Option<String>,
    /// Adds the turn to that conversation, or to a new one.
    pub keep: bool,
    pub arm: Arm,
    /// Reads only this folder or note.
    pub within: Option<String>,
    /// Reads only the pages about this, and their sources.
    pub topic: Option<String>,
    /// Also reads the notes that are not sources.
    pub all_notes: bool,
    /// Takes every message for a question, where nobody is there to confirm a change.
    pub answer_only: bool,
    /// The most tokens of pages and passages in one prompt.
    pub budget: Option<usize>,
    /// The most model calls that read or answer. A check and a repair come on top.
    pub rounds: Option<usize>,
    /// Streams each sentence that the core does not reject, for a host that can take text back. Otherwise only whole
    /// blocks that have passed are streamed.
    pub drafts: bool,
    /// Keeps the model's replies for the next time that this is asked.
    pub dry_run: bool,
}

/// A question with its answer. An [`Answer`] is one as it stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Turn {
    pub question: String,
    /// Markdown, in which `[1]` stands for the first of `citations`.
    pub answer: String,
    #[serde(default)]
    pub citations: Vec<AnswerCitation>,
    #[serde(default)]
    pub kind: AnswerKind,
    #[serde(default)]
    pub suggestion: Option<String>,
    /// The questions before it, oldest first.
    #[serde(default)]
    pub follows: Vec<String>,
    #[serde(default)]
    pub read: Read,
    #[serde(default)]
    pub can_save: bool,
}

/// What may be read: the wiki's pages, the sources, or both.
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
    /// Its statements as plain text, without the part that is not from the vault.
    pub paragraphs: Vec<AnswerParagraph>,
    pub citations: Vec<AnswerCitation>,
    /// It quotes more than the log, which is no evidence.
    pub can_save: bool,
    /// What to look for, where the answer or a part of it is missing.
    pub suggestion: Option<String>,
    /// The change that the message asked for. Nothing has been changed.
    pub action: Option<ProposedAction>,
    /// The id of the conversation in which it is kept.
    pub conversation: Option<String>,
    /// The questions before it, oldest first.
    pub follows: Vec<String>,
    /// Notes that match the question and were not read, because they are not sources.
    pub elsewhere: Vec<String>,
    pub read: Read,
    pub disputes: Vec<Dispute>,
    pub stale: Vec<StalePage>,
    pub gaps: Vec<AnswerGap>,
    /// The remembered entries that steered it.
    pub remembered: Vec<String>,
    /// Why each sentence that is marked as unsupported failed the check.
    pub left_out: Vec<String>,
    pub warnings: Vec<Message>,
    pub model: String,
    pub usage: Usage,
}

impl Answer {
    pub fn turn(&self) -> Turn {
        Turn {
            question: self.question.clone(),
            answer: self.answer.clone(),
            citations: self.citations.clone(),
            kind: self.kind,
            suggestion: self.suggestion.clone(),
            follows: self.follows.clone(),
            read: self.read.clone(),
            can_save: self.can_save,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    /// A model's checked answer, or the core's own about the wiki itself.
    #[default]
    Written,
    /// The closest passages as they stand.
    Quotes,
    NotFound,
    /// There is neither a page nor a source to ask.
    Empty,
    /// The message asked for a change, which `action` describes.
    Proposal,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct AnswerParagraph {
    pub heading: Option<String>,
    pub sentences: Vec<AnswerSentence>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AnswerSentence {
    pub text: String,
    /// Positions among the answer's citations, counted from 1.
    pub citations: Vec<usize>,
    /// It was worked out from its citations, and none of them says it.
    pub inferred: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct AnswerCitation {
    pub source: String,
    /// A wiki page that holds the passage.
    #[serde(default)]
    pub page: Option<String>,
    pub quote: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub date: Option<String>,
    /// The heading or page in the source, as a link would give it after `#`.
    #[serde(default)]
    pub location: Option<String>,
    /// Where the passage starts in a text file, counted from 1.
    #[serde(default)]
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Read {
    /// The pages that the model was shown, whole or in part.
    pub pages: Vec<String>,
    /// The sources that it was shown, or that those pages quote.
    pub sources: Vec<String>,
    /// What it searched for.
    pub searches: Vec<String>,
    /// How many numbered statements it was shown.
    pub passages: usize,
}

/// An operation that a host runs once the person has confirmed it.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ProposedAction {
    #[tsify(
        type = "\"save_answer\" | \"revise\" | \"compare\" | \"merge_pages\" | \"rename_page\" | \"create_page\" | \"remember\" | \"forget\""
    )]
    pub operation: &'static str,
    #[tsify(type = "Record<string, unknown>")]
    pub request: serde_json::Value,
    /// All that would be done, for the person to confirm.
    pub summary: Message,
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
