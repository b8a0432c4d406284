//! What the plugin's first screen, home view and menus need to know besides the status. Only the examples are written.

pub mod connection;
pub mod examples;
pub mod file_roles;
pub mod spend;
pub mod welcome;

#[cfg(test)]
mod tests;
