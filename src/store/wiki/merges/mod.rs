//! Pages that git has merged by keeping both devices' lines.

pub mod history;
pub mod redoing;
mod tidying;
