//! Test support: a vault in memory, and models that follow a script.

mod fixture;
mod formatter;
mod memory_host;
pub mod models;
mod promises;
pub mod zip;

pub use fixture::Fixture;
pub use formatter::format;
pub use futures_executor::block_on;
pub use memory_host::MemoryHost;
pub use promises::assert_promises;
