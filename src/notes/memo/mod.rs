//! Results that are kept for as long as everything that they were worked out from stays the same.
//!
//! Whatever answers a question about the vault notes the question in [`reads`]. A memo holds a result, those questions,
//! and a print of their answers. It is never trusted: it counts only if the answers have that print now. So a memo may
//! be old, come from another process or be deleted, and nothing has to tell it of a change.

mod lookup;
pub mod reads;

pub use lookup::{Keys, Lookup};
