//! Compiling sources into pages.

pub mod proposal;
pub mod report;
pub mod status;
