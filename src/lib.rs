//! The core of Catena Wiki. It decides everything and does no I/O: files, the model and the clock come from a
//! [`host::Host`]. `docs/architecture.md` is the map.

pub mod add;
pub mod adopt;
pub mod api;
pub mod ask;
pub mod change;
pub mod code;
pub mod compile;
pub mod dates;
pub mod error;
pub mod eval;
pub mod export;
pub mod graph;
pub mod home;
pub mod host;
pub mod lint;
pub mod memory;
pub mod mermaid;
pub mod model;
pub mod order;
pub mod pages;
pub mod search;
pub mod session;
pub mod settings;
pub mod source;
pub mod vault;
pub mod wiki;
pub mod wording;

pub use catena_notes::markdown;

#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
mod wasm;
