//! Test support: a vault in memory, and models that follow a script.

mod formatter;
mod memory_host;

pub use formatter::format;
pub use futures_executor::block_on;
pub use memory_host::MemoryHost;
