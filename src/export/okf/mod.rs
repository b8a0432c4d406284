//! The Open Knowledge Format.

pub mod bundle;
