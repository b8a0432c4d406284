//! The operations that people use: ask, search, lint, the page commands, adopt, add, follow, research, graph, export and eval. [`api`] is
//! the table of them all, and the only way in.
//!
//! It must never do I/O of its own or know JavaScript: files, the model and the clock come from the host.

mod add;
mod adopt;
pub mod api;
mod ask;
mod check_claims;
mod eval;
mod export;
mod follow;
mod graph;
mod home;
mod index;
mod lint;
mod memory;
mod note;
mod pages;
mod preview;
mod reading;
mod research;
mod retract;
mod reviews;
mod search;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod undo;
mod upkeep;
