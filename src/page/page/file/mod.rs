//! A page as a file: reading it into a tree with an owner for each claim, and writing it back with its trailer.

pub(crate) mod hashing;
pub(crate) mod migration;
pub(crate) mod ownership;
pub(crate) mod parsing;
pub(crate) mod reading;
pub(crate) mod restamping;
pub(crate) mod saving;
pub(crate) mod segments;
pub(crate) mod trailer;
