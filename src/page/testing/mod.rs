//! Test support.

mod formatter;

pub use formatter::format;
