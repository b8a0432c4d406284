//! Notes, link resolution and the link graph.

#[derive(Default)]
pub struct Vault {}
