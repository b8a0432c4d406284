//! Test support: a vault in memory, and models that follow a script.

mod memory_host;

pub use futures_executor::block_on;
pub use memory_host::MemoryHost;
