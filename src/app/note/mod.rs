//! What the editor shows around the open note: its citations, the sources that they open, and the pane beside it.

pub mod about;
pub mod citations;
pub mod source;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use tsify::Tsify;

#[derive(Debug, Deserialize, Tsify)]
pub struct NoteRequest {
    pub path: String,
}
