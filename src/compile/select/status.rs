//! Where the wiki stands.

use catena_store::host::proposal::{DiffSpan, Evidence};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Status {
    /// Whether the wiki has a schema yet.
    pub initialised: bool,
    /// The path of the index.
    pub index: String,
    pub sources: Vec<SourceStatus>,
    /// How many subject pages there are.
    pub pages: usize,
    pub stale: Vec<StalePage>,
    pub disputes: Vec<Dispute>,
    pub corrections: Vec<Correction>,
    /// What is left of a batch that was interrupted.
    pub queued: Vec<String>,
    /// It shows changes that a running operation has not written, and may never write.
    pub provisional: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SourceStatus {
    pub path: String,
    pub status: SourceState,
    /// Something is left to do about it, by a compile or by a person.
    pub pending: bool,
    /// The source's page in the wiki.
    pub page: Option<String>,
    /// The pages that it fed.
    pub pages: Vec<String>,
    /// Why it cannot be read, or which source it repeats or used to be.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SourceState {
    New,
    Changed,
    Renamed,
    Missing,
    Duplicate,
    Unreadable,
    Compiled,
    Draft,
    Partial,
    Retracted,
    /// The wiki had taken it in before it was adopted.
    Covered,
}

/// A page that quotes words which its sources no longer hold.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct StalePage {
    pub path: String,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Dispute {
    pub page: String,
    pub id: String,
    pub topic: String,
    pub resolved: bool,
    pub sides: Vec<DisputeSide>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct DisputeSide {
    pub text: String,
    /// A person chose another side.
    pub rejected: bool,
    pub evidence: Vec<Evidence>,
}

/// A proposal to take out of a person's text the sentences that lost their source.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Correction {
    pub page: String,
    pub id: String,
    pub line: usize,
    pub diff: Vec<DiffSpan>,
    /// The quotes that no longer hold.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct ResolveRequest {
    pub page: String,
    pub id: String,
    /// The side to keep, counted from 1; without it, all are kept.
    #[serde(default)]
    pub side: Option<usize>,
    /// Opens a settled dispute again.
    #[serde(default)]
    pub reopen: bool,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct CorrectRequest {
    pub page: String,
    pub id: String,
    #[serde(default)]
    pub dry_run: bool,
}
