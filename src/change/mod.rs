//! Change sets: preview, apply, undo.

pub mod report;
