//! Where the wiki stands.

use catena_notes::message::Message;
use catena_page::Citation;
use catena_store::host::proposal::{DiffSpan, Evidence};
use catena_store::settings::Provider;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::select::waiting::WaitingReview;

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
    /// Pages that sources list and that are gone. None is made again unasked.
    pub missing_pages: Vec<String>,
    pub doubled: Vec<DoubledPage>,
    /// What sync has set aside of a page. It may hold the only copy of an edit.
    pub conflicted_copies: Vec<String>,
    pub disputes: Vec<Dispute>,
    pub corrections: Vec<Correction>,
    /// What is left of a batch that was interrupted.
    pub queued: Vec<String>,
    /// Reviews that were shown and not yet decided.
    pub reviews: Vec<WaitingReview>,
    /// A batch is being compiled, here or by another program.
    pub batch_running: bool,
    /// It shows changes that a running operation has not written, and may never write.
    pub provisional: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SourceStatus {
    pub path: String,
    pub status: SourceState,
    /// Something is left to do about it, by a compile or by a person.
    pub pending: bool,
    /// What a person can do about it.
    pub next: Option<SourceAction>,
    /// The source's page in the wiki.
    pub page: Option<String>,
    /// The pages that it fed.
    pub pages: Vec<String>,
    /// Why it cannot be read, or which source it repeats or used to be.
    pub detail: Option<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceState {
    New,
    Changed,
    /// A page lacks what the source gave it, as after a sync conflict. Compiling gives it again.
    Incomplete,
    Renamed,
    Missing,
    Duplicate,
    /// It waits for a person: it repeats a retracted source, or changed after it left the source folder.
    Held,
    Unreadable,
    Compiled,
    Draft,
    Partial,
    Retracted,
    /// The wiki had taken it in before it was adopted.
    Covered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SourceAction {
    Compile,
    /// Have the language model write it anew.
    Upgrade,
    Retract,
}

impl SourceState {
    /// What helps a source in this state. One that was emptied has changed, and has nothing to compile.
    pub fn next(self, wiki: &Wiki, is_readable: bool) -> Option<SourceAction> {
        match self {
            Self::Missing => Some(SourceAction::Retract),
            Self::Changed if !is_readable => Some(SourceAction::Retract),
            Self::New
            | Self::Changed
            | Self::Incomplete
            | Self::Renamed
            | Self::Held
            | Self::Partial => Some(SourceAction::Compile),
            Self::Draft => has_language_model(wiki).then_some(SourceAction::Upgrade),
            Self::Duplicate
            | Self::Unreadable
            | Self::Compiled
            | Self::Retracted
            | Self::Covered => None,
        }
    }
}

pub(super) fn has_language_model(wiki: &Wiki) -> bool {
    let settings = wiki.session.settings.borrow();
    settings
        .model
        .as_ref()
        .is_some_and(|model| model.provider != Provider::Builtin)
}

/// A page on which a merge has left things twice.
#[derive(Clone, Debug, Serialize, Tsify, Deserialize)]
pub struct DoubledPage {
    pub path: String,
    /// The next compile takes these out.
    pub claims: usize,
    /// It mends its own, and leaves the person's to them.
    pub properties: Vec<String>,
}

/// A page that quotes words which its sources no longer hold.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct StalePage {
    pub path: String,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Tsify, Deserialize)]
pub struct Dispute {
    pub page: String,
    pub id: String,
    pub topic: String,
    pub resolved: bool,
    pub sides: Vec<DisputeSide>,
}

#[derive(Clone, Debug, Serialize, Tsify, Deserialize)]
pub struct DisputeSide {
    pub text: String,
    /// A person chose another side.
    pub rejected: bool,
    pub evidence: Vec<Evidence>,
}

/// A proposal to take out of a person's text the claims that lost their source, or to let a changed passage in.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Correction {
    pub page: String,
    pub id: String,
    pub line: usize,
    pub diff: Vec<DiffSpan>,
    /// The source, if this offers its passage in the place of one that the person removed or overruled.
    pub offered_by: Option<String>,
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
    /// Keeps an offered passage out.
    #[serde(default)]
    pub decline: bool,
    #[serde(default)]
    pub dry_run: bool,
}

/// A citation as a person is shown it.
pub fn evidence(wiki: &Wiki, citation: &Citation) -> Evidence {
    let record = wiki.catalog.record_of(&citation.source);
    Evidence {
        source: citation.source.clone(),
        location: citation.link.anchor.clone(),
        title: citation.link.label.clone(),
        date: record.and_then(|record| record.meta.published.clone()),
        quote: citation.quote.clone(),
    }
}
