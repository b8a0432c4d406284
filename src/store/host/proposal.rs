//! What a person sees before a change lands, and what they answer. All text here is plain text, never Markdown.

use catena_notes::message::Message;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Proposal {
    pub source: String,
    pub title: String,
    /// The source's summary, a sentence each.
    pub takeaways: Vec<String>,
    pub pages: Vec<PageProposal>,
    pub warnings: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct PageProposal {
    pub path: String,
    pub title: String,
    pub kind: ChangeKind,
    pub changes: Vec<ProposedChange>,
}

/// Blocks of one page that are added, rewritten or removed together.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ProposedChange {
    /// Unique within the proposal.
    pub id: String,
    /// Changes with the same group are one choice: declining one declines them all.
    pub group: String,
    /// The heading above it, if any.
    pub section: Option<String>,
    pub diff: Vec<DiffSpan>,
    pub evidence: Vec<Evidence>,
    /// It only takes out what lost its source, so it cannot be declined on its own.
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct DiffSpan {
    pub kind: SpanKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    Kept,
    Added,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify, Deserialize)]
pub struct Evidence {
    /// The source's path.
    pub source: String,
    /// The heading or page in it, as a link would give it after `#`.
    pub location: Option<String>,
    pub title: String,
    /// When the source was published, if it says.
    pub date: Option<String>,
    pub quote: String,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Decision {
    /// Applies everything but the changes with these ids.
    Accept {
        declined: Vec<String>,
    },
    /// Asks the model again, with this note.
    Retry {
        note: String,
    },
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Created,
    Updated,
    Deleted,
}

impl ChangeKind {
    pub fn of(existed: bool, exists: bool) -> Self {
        match (existed, exists) {
            (false, _) => Self::Created,
            (true, true) => Self::Updated,
            (true, false) => Self::Deleted,
        }
    }
}
