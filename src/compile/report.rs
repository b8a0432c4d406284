//! What a caller asks of compiling and retracting, and what it gets back.

use catena_notes::error::{Error, ErrorCode};
use catena_notes::message;
use catena_notes::message::Message;
use catena_store::change::report::Changed;
use catena_store::model::usage::Usage;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A file that a request means.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub path: String,
    /// Named by its own path, and not found in a folder.
    pub is_named: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct CompileRequest {
    /// Files or folders; by default whatever is new or changed.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Folders to compile as code repositories.
    #[serde(default)]
    pub code: Vec<crate::code::CodeFolder>,
    /// Compiles the sources about this topic into a folder of its own.
    #[serde(default)]
    pub topic: Option<String>,
    /// What the model should stress or pass over, in this compile only.
    #[serde(default)]
    pub focus: Option<String>,
    /// Those of a review that is shown again.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Has the model redo what `builtin` drafted.
    #[serde(default)]
    pub upgrade: bool,
    /// Goes on with the batch that was interrupted.
    #[serde(default)]
    pub resume: bool,
    /// Asks the host for a decision on each source.
    #[serde(default)]
    pub review: bool,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct RetractRequest {
    pub paths: Vec<String>,
    /// Files that are quoted outside the wiki. They can be retracted even if they were never compiled.
    #[serde(skip)]
    pub quoted: Vec<String>,
    #[serde(default)]
    pub review: bool,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct CompileReport {
    pub sources: Vec<SourceReport>,
    #[serde(flatten)]
    pub changes: Changed,
    pub usage: Usage,
    /// Remarks on the batch as a whole.
    pub warnings: Vec<Message>,
    /// What stopped the batch: a wrong key, the cap, a cancellation. Sources finished before it stay.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "CoreError", optional)]
    pub error: Option<Error>,
}

impl CompileReport {
    /// Whether the batch stopped, or one of its sources failed.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.sources.iter().any(|source| source.error.is_some())
    }

    /// Adds the sources that only moved, which no batch reports, before the others.
    pub(crate) fn add_moves(&mut self, mut moved: Vec<SourceReport>) {
        let has_moved = |path: &str| moved.iter().any(|report| report.path == path);
        self.sources
            .retain(|report| report.status != SourceOutcome::Unchanged || !has_moved(&report.path));
        moved.retain(|report| self.sources.iter().all(|other| other.path != report.path));
        self.sources.splice(0..0, moved);
    }
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SourceReport {
    pub path: String,
    pub status: SourceOutcome,
    /// The source's page in the wiki.
    pub page: Option<String>,
    /// What was left out or deserves a look.
    pub warnings: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "CoreError", optional)]
    pub error: Option<Error>,
}

impl SourceReport {
    pub fn new(path: &str, status: SourceOutcome) -> Self {
        Self {
            path: path.into(),
            status,
            page: None,
            warnings: Vec::new(),
            error: None,
        }
    }

    pub fn failed(path: &str, error: Error) -> Self {
        Self {
            error: Some(error),
            ..Self::new(path, SourceOutcome::Failed)
        }
    }

    /// A file that someone named fails; one that merely lies in the folder, such as a clip's image, is skipped.
    pub fn unreadable(wiki: &Wiki, item: &Item, mut error: Error) -> Self {
        let record = wiki.catalog.record_of(&item.path);
        if record.is_some_and(|record| record.is_active()) {
            error.message = message!(
                unreadable_but_cited,
                "{error} The wiki still cites it; if it is gone for good, retract it.",
                error
            );
        }
        match error.code {
            _ if item.is_named => Self::failed(&item.path, error),
            _ if record.is_some_and(|record| !record.is_active()) => {
                Self::new(&item.path, SourceOutcome::Unchanged)
            }
            ErrorCode::EmptySource | ErrorCode::NotASource | ErrorCode::Unreadable => Self {
                warnings: vec![error.message],
                ..Self::new(&item.path, SourceOutcome::Skipped)
            },
            _ => Self::failed(&item.path, error),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SourceOutcome {
    Compiled,
    Draft,
    Partial,
    Retracted,
    Unchanged,
    Renamed,
    Duplicate,
    /// It waits for a person; see `warnings`.
    Held,
    /// A person rejected the proposal.
    Rejected,
    /// Found by a scan of a folder, but empty or of a kind that cannot be read; see `warnings`.
    Skipped,
    /// The batch stopped before this source.
    Queued,
    Failed,
}

/// What a compile would cost, worked out without a model.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Estimate {
    /// The sources that have work to do, in the order of the queue.
    pub sources: Vec<String>,
    pub usage: Usage,
}

/// Warnings that did not stop the operation.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    pub warnings: Vec<Message>,
    /// Names that the model asked a page for.
    pub wanted: Vec<String>,
}

impl Warnings {
    pub fn warn(&mut self, warning: impl Into<Message>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add(&mut self, other: Self) {
        for warning in other.warnings {
            self.warn(warning);
        }
        self.wanted.extend(other.wanted);
    }
}
