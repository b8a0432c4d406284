//! A source's title, address, author and date.

use serde::{Deserialize, Serialize};

/// What a source says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub title: Option<String>,
    pub url: Option<String>,
    pub author: Option<String>,
    /// As `2026-03-09`, `2026-03` or `2026`.
    pub published: Option<String>,
}
