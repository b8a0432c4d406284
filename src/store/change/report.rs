//! What operations say about the files they changed.

use catena_notes::message::Message;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::host::proposal::ChangeKind;

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Changed {
    pub changed: Vec<String>,
    /// The same paths, with what happened to each.
    pub files: Vec<FileChange>,
}

impl Changed {
    pub fn of(files: Vec<FileChange>) -> Self {
        Self {
            changed: files.iter().map(|file| file.path.clone()).collect(),
            files,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    /// A unified diff, in a dry run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct WriteRequest {
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct UndoRequest {
    /// The operation to undo; by default the latest that is not undone.
    #[serde(default)]
    pub id: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct UndoReport {
    /// The title of the operation that was undone.
    pub undone: Message,
    #[serde(flatten)]
    pub changes: Changed,
}

/// An operation that can be undone.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct HistoryEntry {
    pub id: String,
    /// Milliseconds since 1970.
    pub time: f64,
    /// Such as "Compile Road agency report".
    pub title: Message,
    pub files: Vec<FileChange>,
    pub undone: bool,
}
