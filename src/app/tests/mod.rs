//! Whole operations, run through the API on a vault in memory.

mod code;
mod compile;
mod documents;
mod index;
mod model;
mod scale;
mod sources;
mod starter;
mod transcription;
