//! The search operations, and what a model adds to search by words: embeddings and reranking.

pub mod embeddings;
pub mod hybrid;
pub mod operation;
mod rerank;

pub use catena_notes::search::*;

#[cfg(test)]
mod tests;
