//! A page's tables of values, as against those that lay it out.

use catena_notes::sentences::has_word;

use super::{fields, math};
use crate::markup::Node;
use crate::table::{Cell, Table};

/// `words` gives a cell's text.
pub fn read(table: Node, skip: &dyn Fn(Node) -> bool, words: &dyn Fn(Node) -> String) -> Table {
    let span = |cell: Node, name| {
        cell.attribute(name)
            .and_then(|number| number.trim().parse().ok())
            .unwrap_or(1)
    };
    let cells_of = |(row, in_head): (Node, bool)| {
        let cell = |cell: Node| Cell {
            text: if skip(cell) {
                String::new()
            } else {
                Some(words(cell))
                    .filter(|text| !text.is_empty())
                    .or_else(|| fields::icon_name(cell))
                    .unwrap_or_default()
            },
            is_header: in_head || cell.name() == "th" || is_bold(cell),
            columns: span(cell, "colspan"),
            rows: span(cell, "rowspan"),
        };
        row.children()
            .filter(|cell| has_word("td th", cell.name()))
            .map(cell)
            .collect()
    };
    Table::of(
        rows(table)
            .filter(|(row, _)| !skip(*row))
            .map(cells_of)
            .collect(),
    )
}

/// Each row, and whether it is in the table's head.
fn rows(table: Node<'_>) -> impl Iterator<Item = (Node<'_>, bool)> {
    let groups = table.children().flat_map(|group| {
        std::iter::once(group)
            .chain(group.children())
            .map(move |row| (row, group.name() == "thead"))
    });
    groups.filter(|(row, _)| row.name() == "tr")
}

/// Old pages and mail are laid out in tables, which hold whole articles rather than values. Papers set equations so.
pub fn is_data(table: Node) -> bool {
    let cells = || rows(table).flat_map(|(row, _)| row.children());
    let is_layout = || {
        table
            .descendants()
            .any(|inner| has_word("table pre h1 h2 h3", inner.name()))
            || cells().any(|cell| cell.all("p").count() > 3 || cell.raw_text().len() > 2000)
            || is_equation(table)
    };
    table.attribute("role") != Some("presentation")
        && (cells().any(|cell| cell.name() == "th") || !is_layout())
}

fn is_equation(table: Node) -> bool {
    let is_named = table
        .attribute("class")
        .is_some_and(|class| class.contains("equation") || class.contains("formula"));
    is_named && table.descendants().any(math::is_formula)
}

fn is_bold(cell: Node) -> bool {
    let bold = cell
        .descendants()
        .find(|inner| has_word("b strong", inner.name()));
    bold.is_some_and(|bold| bold.text() == cell.text())
}
