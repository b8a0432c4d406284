//! Checks what a model wrote against the quotes that it was shown. Compiling, Ask and lint share it.
//!
//! The core rejects what it can prove wrong and passes what it finds in the passages. The rest goes to a model.

mod candidate;
mod figures;
pub mod headings;
pub mod judge;
mod names;
pub mod passages;
pub mod quote;
mod repetition;
mod support;
mod swaps;
#[cfg(test)]
mod tests;
mod text;
mod wording;

pub use candidate::{Candidate, Cited, Role, Shown, Verdict};
pub use judge::verify;
pub use names::names_and_codes;
pub use repetition::looping;
pub use support::{check, check_figures, computes};
