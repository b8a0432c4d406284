//! The search operations, the words of sources that are not notes, and what a model adds: embeddings and reranking.

pub mod documents;
pub mod embeddings;
pub mod hybrid;
pub mod operation;
mod rerank;

pub use catena_notes::search::*;

#[cfg(test)]
mod tests;
