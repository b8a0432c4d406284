//! Checks what a model wrote against the quotes that it was shown. Compiling, Ask and lint share it.

pub mod check;
pub mod headings;
pub mod judge;
pub mod numbers;
pub mod quote;
