//! Notes in memory: parsing, sentences, links, search and communities. It knows no host, no model and no wiki.
//!
//! Every byte of a vault passes through here, so this is a crate of its own, optimised for speed while the rest of the
//! core is optimised for size.

pub mod folding;
pub mod markdown;
pub mod network;
pub mod search;
pub mod sentences;
pub mod vault;
