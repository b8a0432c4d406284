//! A column of inferences in an answer's table is marked once, in its header, and not in every cell.

use catena_page::{Basis, Block, Claim, Kind, Table};

/// Gives a header's mark to each cited claim below it, which is how they are checked and saved.
pub fn spread_marks(blocks: &mut [Block]) {
    for table in tables(blocks) {
        for column in 0..table.header.len() {
            if !table.header[column].iter().any(is_inferred) {
                continue;
            }
            for claim in &mut table.header[column] {
                claim.basis = Basis::Stated;
            }
            for claim in cited_in(table, column) {
                claim.basis = Basis::Inferred;
            }
        }
    }
}

/// Moves the marks to the header, where most of a column has them.
pub fn gather_marks(blocks: &mut [Block]) {
    for table in tables(blocks) {
        for column in 0..table.header.len() {
            let cited = cited_in(table, column).count();
            let inferred = cited_in(table, column)
                .filter(|claim| is_inferred(claim))
                .count();
            let header = table.header[column].last_mut();
            let Some(header) = header.filter(|_| inferred > 1 && inferred * 2 > cited) else {
                continue;
            };
            header.basis = Basis::Inferred;
            for claim in cited_in(table, column) {
                claim.basis = Basis::Stated;
            }
        }
    }
}

fn tables(blocks: &mut [Block]) -> impl Iterator<Item = &mut Table> {
    blocks.iter_mut().filter_map(|block| match &mut block.kind {
        Kind::Table(table) => Some(table),
        _ => None,
    })
}

fn cited_in(table: &mut Table, column: usize) -> impl Iterator<Item = &mut Claim> {
    let cells = table
        .rows
        .iter_mut()
        .filter_map(move |row| row.get_mut(column));
    cells.flatten().filter(|claim| claim.is_cited())
}

fn is_inferred(claim: &Claim) -> bool {
    claim.basis == Basis::Inferred
}
