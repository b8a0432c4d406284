//! The operations that people use: ask, search, lint, the page commands, adopt, add, follow, research, graph, export and eval. [`api`] is
//! the table of them all, and the only way in.
//!
//! It must never do I/O of its own or know JavaScript: files, the model and the clock come from the host.

pub mod add;
pub mod adopt;
pub mod api;
pub mod ask;
pub mod check_claims;
pub mod eval;
pub mod export;
pub mod follow;
pub mod graph;
pub mod home;
pub mod index;
pub mod lint;
pub mod memory;
pub mod note;
pub mod pages;
pub mod preview;
pub mod reading;
pub mod research;
mod retract;
pub mod search;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub mod undo;
pub mod upkeep;
