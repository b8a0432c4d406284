//! Keeps the notes in memory in step with the host's files, and caches them.

mod cache;
pub mod operation;
pub(crate) mod refresh;

pub use catena_notes::vault::*;

#[cfg(test)]
mod tests;
