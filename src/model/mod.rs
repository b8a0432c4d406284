//! Talking to a model: prompts, token budgets, reading replies.

pub mod tokens;
pub mod usage;
