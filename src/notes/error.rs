//! Why an operation was refused. A message names the cause and the next step.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::message::{Argument, Message};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(rename = "CoreError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: Message,
}

/// Programs match on these, so a released code keeps its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The request makes no sense.
    Usage,
    /// A setting, a key or `schema.md` is missing or wrong.
    Settings,
    NotFound,
    EmptySource,
    /// A wiki page or a conflicted copy was offered as a source.
    NotASource,
    /// A file's format or encoding cannot be read.
    Unreadable,
    TooLarge,
    /// A file changed while the operation ran, or since the operation to undo.
    Conflict,
    /// Another operation is writing.
    Busy,
    Io,
    Cancelled,
    /// The spending cap was reached.
    Budget,
    /// The provider rejected the key.
    Auth,
    Credit,
    RateLimit,
    Unreachable,
    /// The provider does not have the model.
    UnknownModel,
    /// The provider failed in another way.
    Provider,
    Refusal,
    /// The prompt does not fit the model's context.
    ContextOverflow,
    CutOff,
    /// The reply is not the JSON that was asked for.
    BadReply,
    /// A fault of ours, such as a wasm trap.
    Internal,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<Message>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Argument for Error {
    fn value(&self) -> serde_json::Value {
        self.message.value()
    }
}
