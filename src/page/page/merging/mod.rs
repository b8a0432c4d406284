//! Two versions of one page, brought together.
//!
//! Git keeps both devices' lines. Where its history has the versions that it merged, [`redoing`] merges them again by
//! claim. Without them, [`signs`] tells a merged page, and [`doubles`] takes out what it says twice.

mod choices;
mod doubles;
pub(crate) mod lines;
mod pairing;
mod properties;
pub(crate) mod redoing;
mod replay;
mod signs;
mod sub_pages;
mod three_way;
mod weaving;
