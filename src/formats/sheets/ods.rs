//! OpenDocument spreadsheets. Each cell holds the text that it shows, such as `15%` or `€4.00`, beside its bare value.

use std::collections::HashSet;

use catena_notes::dates;
use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::meta::Meta;

use super::grid::{Cell, Grid};
use super::{HIDDEN_CELLS, hidden_note, pictures_note};
use crate::document::Document;
use crate::limits::{encrypted, unreadable};
use crate::markup::{Node, Syntax};
use crate::scripts::{self, BREAK, LOWERED, RAISED};
use crate::zip::Archive;
use crate::{marks, office};

pub fn read(archive: &Archive) -> Result<Document> {
    let manifest = archive.markup("META-INF/manifest.xml", Syntax::Xml)?;
    if manifest.is_some_and(|tree| tree.root().all("encryption-data").next().is_some()) {
        return Err(encrypted());
    }
    let content = archive.markup("content.xml", Syntax::Xml)?;
    let content = content.filter(|tree| tree.root().all("spreadsheet").next().is_some());
    let content = content.ok_or_else(|| {
        unreadable(message!(
            not_a_spreadsheet,
            "is an archive without a spreadsheet. Give it its real extension."
        ))
    })?;
    let root = content.root();
    let styles_with = |property: &str, is_wanted: &dyn Fn(&str) -> bool| -> HashSet<&str> {
        let has = |style: &Node| {
            style
                .children()
                .any(|group| group.attribute(property).is_some_and(is_wanted))
        };
        root.all("style")
            .filter(has)
            .filter_map(|style| style.attribute("style:name"))
            .collect()
    };
    let styles = Styles {
        bold: styles_with("fo:font-weight", &|weight| weight == "bold"),
        struck: styles_with("style:text-line-through-style", &|line| line != "none"),
        raised: styles_with("style:text-position", &|position| {
            level(position) == Some(RAISED)
        }),
        lowered: styles_with("style:text-position", &|position| {
            level(position) == Some(LOWERED)
        }),
        hidden: styles_with("table:display", &|shown| shown == "false"),
    };

    let mut document = Document {
        meta: meta(archive)?,
        ..Document::default()
    };
    let mut hidden = Vec::new();
    for sheet in root
        .all("spreadsheet")
        .flat_map(Node::children)
        .filter(|node| node.name() == "table:table")
    {
        let name = one_line(sheet.attribute("table:name").unwrap_or_default());
        if sheet
            .attribute("table:style-name")
            .is_some_and(|style| styles.hidden.contains(style))
        {
            hidden.push(name);
        } else {
            grid(sheet, &styles)?.read_into(&name, &mut document)?;
        }
    }
    let is_folded = |node: Node| {
        matches!(
            node.attribute("table:visibility"),
            Some("collapse" | "filter")
        )
    };
    if root.descendants().any(is_folded) {
        document.notes.push(HIDDEN_CELLS.into());
    }
    let (pictures, comments) = (root.all("frame").count(), root.all("annotation").count());
    document.notes.extend(
        [
            hidden_note(&hidden),
            pictures_note(pictures),
            office::comments_note(comments),
        ]
        .into_iter()
        .flatten(),
    );
    Ok(document)
}

/// The names of the styles that have each effect.
struct Styles<'a> {
    bold: HashSet<&'a str>,
    struck: HashSet<&'a str>,
    raised: HashSet<&'a str>,
    lowered: HashSet<&'a str>,
    hidden: HashSet<&'a str>,
}

/// What a position such as `super 58%` or `-33% 58%` does to text.
fn level(position: &str) -> Option<char> {
    match position.split(' ').next()? {
        "0" | "0%" => None,
        rise if rise == "sub" || rise.starts_with('-') => Some(LOWERED),
        _ => Some(RAISED),
    }
}

fn meta(archive: &Archive) -> Result<Meta> {
    let properties = archive.markup("meta.xml", Syntax::Xml)?;
    let property = |name: &str| properties.as_ref()?.root().all(name).next()?.text();
    Ok(Meta {
        title: property("title"),
        url: None,
        author: property("initial-creator").or_else(|| property("creator")),
        published: property("date").as_deref().and_then(dates::iso),
    })
}

fn grid(sheet: Node, styles: &Styles) -> Result<Grid> {
    let times = |node: Node, name| {
        node.attribute(name)
            .and_then(|times| times.parse::<u32>().ok())
            .unwrap_or(1)
            .max(1)
    };
    let (mut grid, mut merged) = (Grid::default(), Vec::new());
    let mut top = 0_u32;
    for row in sheet.all("table-row") {
        let bottom = top.saturating_add(times(row, "table:number-rows-repeated"));
        let mut left = 0_u32;
        for node in row
            .children()
            .filter(|node| node.name().ends_with("table-cell"))
        {
            let right = left.saturating_add(times(node, "table:number-columns-repeated"));
            let cell = cell(node, styles);
            // Empty cells are repeated to the sheet's end.
            if !cell.text.is_empty() && node.name() == "table:table-cell" {
                for row in top..bottom {
                    (left..right).try_for_each(|column| grid.set(row, column, cell.clone()))?;
                }
                let [rows, columns] = ["table:number-rows-spanned", "table:number-columns-spanned"]
                    .map(|name| times(node, name) - 1);
                if rows > 0 || columns > 0 {
                    merged.push((
                        (top, left),
                        (top.saturating_add(rows), left.saturating_add(columns)),
                    ));
                }
            }
            left = right;
        }
        top = bottom;
    }
    merged
        .into_iter()
        .try_for_each(|(start, end)| grid.merge(start, end))?;
    Ok(grid)
}

fn cell(node: Node, styles: &Styles) -> Cell {
    let style = node.attribute("table:style-name").unwrap_or_default();
    let mut text = String::new();
    for paragraph in node.children().filter(|child| child.name() == "text:p") {
        push_text(paragraph, styles.struck.contains(style), styles, &mut text);
        text.push(BREAK);
    }
    let text = match node.attribute("office:date-value") {
        Some(date) => date.trim_end_matches("T00:00:00").replace('T', " "),
        None if text.is_empty() => node.attribute("office:value").unwrap_or_default().into(),
        None => one_line(&scripts::resolved(&text)),
    };
    let is_number = node
        .attribute("office:value-type")
        .is_some_and(|kind| kind != "string" && kind != "boolean");
    Cell {
        text,
        is_number,
        stands_out: styles.bold.contains(style),
    }
}

fn push_text(parent: Node, is_struck: bool, styles: &Styles, text: &mut String) {
    for node in parent.children() {
        match (node.as_text(), node.name()) {
            (Some(words), _) if is_struck => marks::push_struck(text, words),
            (Some(words), _) => text.push_str(words),
            (None, "text:s" | "text:tab") => text.push(' '),
            (None, "text:line-break") => text.push(BREAK),
            (None, _) => {
                let style = node.attribute("text:style-name").unwrap_or_default();
                let is_struck = is_struck || styles.struck.contains(style);
                if styles.raised.contains(style) {
                    marks::push_run(text, &node.raw_text(), Some(RAISED), is_struck);
                } else if styles.lowered.contains(style) {
                    marks::push_run(text, &node.raw_text(), Some(LOWERED), is_struck);
                } else {
                    push_text(node, is_struck, styles, text);
                }
            }
        }
    }
}
