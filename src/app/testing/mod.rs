//! Test support: a vault in memory, and models that follow a script.

mod caches;
mod fixture;
mod format_1;
#[path = "../../page/testing/formatter.rs"]
mod formatter;
mod memory_host;
mod merging;
pub mod models;
#[path = "../../formats/tests/pdf_page.rs"]
pub mod pdf;
mod promises;
#[path = "../../formats/tests/zip_writer.rs"]
pub mod zip;

pub use caches::CacheMode;
use catena_formats::pdf::{PdfItem, PdfPage};
pub use fixture::Fixture;
pub use formatter::format;
pub use futures_executor::block_on;
pub use memory_host::MemoryHost;
pub use merging::union_merge;
pub use promises::assert_promises;
