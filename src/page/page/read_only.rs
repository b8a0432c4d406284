//! Why a page must not be written.

use std::fmt::{self, Display};

use catena_notes::message;
use catena_notes::message::{Argument, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadOnly {
    NewerFormat,
    MergeConflict,
    BareCarriageReturns,
    /// The host may not write its file.
    Protected,
}

impl ReadOnly {
    /// What follows "because", without a full stop.
    pub fn reason(self) -> Message {
        match self {
            Self::NewerFormat => message!(
                because_newer_format,
                "a newer version of Catena Wiki wrote it. Update the plugin"
            ),
            Self::MergeConflict => message!(
                because_merge_conflict,
                "it holds a merge conflict. Keep both sides of it, and compile again"
            ),
            Self::BareCarriageReturns => message!(
                because_carriage_returns,
                "its lines end in a carriage return alone. Save it with other line ends"
            ),
            Self::Protected => message!(because_protected, "its file is read-only"),
        }
    }
}

impl Display for ReadOnly {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason().fmt(formatter)
    }
}

impl Argument for ReadOnly {
    fn value(&self) -> serde_json::Value {
        self.reason().value()
    }
}
