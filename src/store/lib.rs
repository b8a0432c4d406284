//! The core's side of the outside world: the host's interface, the session, change sets, the model client, and the
//! wiki as it stands in the vault.
//!
//! It must never decide what a page says. Every write to a vault goes through [`change`].

pub mod change;
pub mod host;
pub mod memory;
pub mod model;
pub mod session;
pub mod settings;
pub mod sources;
pub mod wiki;

/// The product's version. `npm run release:version` sets it in this crate's manifest.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
