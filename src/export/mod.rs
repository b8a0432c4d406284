//! The wiki in forms that other tools read.

pub mod okf;
