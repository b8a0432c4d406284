//! Word's tables, with their merged cells and their header rows.

use std::collections::HashMap;

use super::Reader;
use super::styles::{is_on, value};
use crate::markup::Node;
use crate::parts::Part;
use crate::table::{Cell, Table, reads_as_header};

impl Reader<'_> {
    pub(super) fn table(&mut self, table: Node) {
        let rows: Vec<Node> = wrapped(table, "w:tr");
        let width = |row: &Node| wrapped(*row, "w:tc").len();
        if rows.iter().all(|row| width(row) < 2) {
            return rows.into_iter().for_each(|row| self.blocks(row));
        }
        let mut cells: Vec<Vec<Cell>> = Vec::new();
        let mut starts: HashMap<usize, (usize, usize)> = HashMap::new();
        for (number, row) in rows.iter().copied().enumerate() {
            let is_header = is_on(row.child("w:trpr"), "w:tblheader");
            let skipped = row
                .child("w:trpr")
                .and_then(|all| value(all, "w:gridbefore")?.parse::<u8>().ok());
            let mut column = usize::from(skipped.unwrap_or(0));
            cells.push(vec![Cell::default(); column]);
            for cell in wrapped(row, "w:tc") {
                let properties = cell.child("w:tcpr");
                let columns = properties
                    .and_then(|all| value(all, "w:gridspan")?.parse::<u8>().ok())
                    .unwrap_or(1);
                let merge = properties.and_then(|properties| properties.child("w:vmerge"));
                let continues =
                    merge.is_some_and(|merge| merge.attribute("w:val") != Some("restart"));
                if let Some((row, at)) = starts.get(&column).filter(|_| continues) {
                    cells[*row][*at].rows += 1;
                } else {
                    starts.insert(column, (number, cells[number].len()));
                    let text = self.words(cell);
                    cells[number].push(Cell {
                        text,
                        is_header,
                        columns: columns.into(),
                        rows: 1,
                    });
                }
                column += usize::from(columns);
            }
        }
        let first = rows.iter().position(|row| width(row) > 1).unwrap_or(0);
        if self.has_header(table, &rows[first..], &cells[first..]) {
            cells[first]
                .iter_mut()
                .for_each(|cell| cell.is_header = true);
        }
        self.parts.push(Part::Table(Table::of(cells)));
    }

    /// Word ticks "Header Row" for every new table, which shows only if the table's style makes something of it.
    fn has_header(&self, table: Node, rows: &[Node], cells: &[Vec<Cell>]) -> bool {
        let properties = table.child("w:tblpr");
        let is_ticked =
            properties.and_then(|all| all.child("w:tbllook")?.attribute("w:firstrow")) != Some("0");
        let style = properties.and_then(|all| self.styles.get(value(all, "w:tblstyle")?));
        let texts: Vec<Vec<String>> = cells
            .iter()
            .map(|row| row.iter().map(|cell| cell.text.clone()).collect())
            .collect();
        (stands_out(rows[0]) && !rows.iter().all(|row| stands_out(*row)))
            || (is_ticked
                && (style.is_some_and(|style| style.marks_first_row) || reads_as_header(&texts)))
    }
}

/// Whether each cell with words in it is bold or shaded.
fn stands_out(row: Node) -> bool {
    let cells = wrapped(row, "w:tc");
    // A bold name with its value left blank is no header.
    cells.last().is_some_and(|last| last.text().is_some())
        && cells.into_iter().all(|cell| {
            let fill = cell
                .child("w:tcpr")
                .and_then(|all| all.child("w:shd")?.attribute("w:fill"));
            fill.is_some_and(|fill| !matches!(fill, "auto" | "FFFFFF" | "ffffff"))
                || cell
                    .all("r")
                    .all(|run| is_on(run.child("w:rpr"), "w:b") || run.text().is_none())
        })
}

/// The children with this name, also where a form control wraps them.
fn wrapped<'a>(parent: Node<'a>, name: &str) -> Vec<Node<'a>> {
    let found = |child: Node<'a>| match child.name() {
        "w:sdt" | "w:sdtcontent" | "w:customxml" => wrapped(child, name),
        other if other == name => vec![child],
        _ => Vec::new(),
    };
    parent.children().flat_map(found).collect()
}
