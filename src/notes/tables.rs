//! Grows the long vectors that are indexed by a file or a term, without the waste of doubling them.

/// Grows a large table by an eighth rather than doubling it, since a wasm's memory never shrinks.
pub(crate) fn make_room<T>(table: &mut Vec<T>, more: usize) {
    if table.capacity() - table.len() < more {
        table.reserve_exact(more + table.len() / 8 + 16);
    }
}

pub(crate) fn grow<T: Default>(table: &mut Vec<T>, length: usize) {
    if table.len() < length {
        make_room(table, length - table.len());
        table.resize_with(length, T::default);
    }
}
