//! DrawingML, in which Office keeps a shape's text, a chart's values and a diagram's labels.

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;

use super::numbers::shown_number;
use super::symbols;
use crate::document::ListItem;
use crate::markup::{Node, Syntax};
use crate::parts::{Line, Part};
use crate::scripts::{self, BREAK, LOWERED, RAISED};
use crate::table::Table;
use crate::zip::Archive;
use crate::{formula, marks};

/// A chart with more is described by its data's own sheet, not point by point.
const MAX_POINTS: usize = 200;

/// The text of one `a:p`, or of all those in an element.
pub fn words(node: Node) -> String {
    let mut text = String::new();
    push_runs(node, &mut text);
    one_line(&scripts::resolved(&text))
}

fn push_runs(parent: Node, text: &mut String) {
    for node in parent.children() {
        match node.name() {
            "a:r" | "a:fld" => {
                let property = |name| node.child("a:rpr")?.attribute(name);
                let font = |name| node.child("a:rpr")?.child(name)?.attribute("typeface");
                let shown = |c: char| {
                    let is_symbol = ('\u{f020}'..='\u{f0ff}').contains(&c);
                    let font = font("a:sym").filter(|_| is_symbol).or(font("a:latin"));
                    symbols::shown(font.unwrap_or_default(), c)
                };
                let words = node.child("a:t").map(Node::raw_text).unwrap_or_default();
                let words: String = words.chars().map(shown).collect();
                let rise = property("baseline")
                    .and_then(|rise| rise.trim_end_matches('%').parse::<f32>().ok())
                    .filter(|rise| *rise != 0.0);
                let level = rise.map(|rise| if rise > 0.0 { RAISED } else { LOWERED });
                let is_struck = property("strike").is_some_and(|strike| strike != "noStrike");
                marks::push_run(text, &words, level, is_struck);
            }
            "a:br" => text.push(BREAK),
            "m:omath" => text.push_str(&formula::linear(node)),
            "mc:fallback" => {}
            name => {
                push_runs(node, text);
                text.extend((name == "a:p").then_some(BREAK));
            }
        }
    }
}

/// A chart's title, and the values that it draws as a table. A chart with too many counts as a picture.
pub fn chart(archive: &Archive, path: &str) -> Result<Vec<Part>> {
    let Some(tree) = archive.markup(path, Syntax::Xml)? else {
        return Ok(vec![picture("")]);
    };
    let titles = tree
        .root()
        .all("title")
        .map(words)
        .filter(|title| !title.is_empty());
    let mut parts: Vec<Part> = titles.map(|title| Part::paragraph(&title)).collect();
    let mut tables: Vec<(Vec<String>, Table)> = Vec::new();
    for series in tree.root().all("ser") {
        let child = |names: [&str; 2]| names.iter().find_map(|name| series.child(name));
        let (labels, values) = (
            points(child(["c:cat", "c:xval"])),
            points(child(["c:val", "c:yval"])),
        );
        let (Some(labels), Some(values)) = (labels, values) else {
            parts.push(picture(""));
            return Ok(parts);
        };
        // Series over the same categories are the columns of one table.
        if tables
            .last()
            .is_none_or(|(shared, table)| *shared != labels || table.rows.len() != values.len())
        {
            let rows = (0..values.len())
                .map(|at| vec![labels.get(at).cloned().unwrap_or_default()])
                .collect();
            tables.push((
                labels,
                Table {
                    headers: vec![String::new()],
                    rows,
                },
            ));
        }
        if let Some((_, table)) = tables.last_mut() {
            let name = series
                .child("c:tx")
                .and_then(|name| name.all("v").next()?.text());
            table.headers.push(name.unwrap_or_default());
            table
                .rows
                .iter_mut()
                .zip(values)
                .for_each(|(row, value)| row.push(value));
        }
    }
    if tables.is_empty() {
        parts.push(picture(""));
    }
    parts.extend(tables.into_iter().map(|(_, table)| Part::Table(table)));
    Ok(parts)
}

/// A series' values or categories by position. `None` if there are too many.
fn points(list: Option<Node>) -> Option<Vec<String>> {
    let Some(list) = list else {
        return Some(Vec::new());
    };
    let format = list.all("formatcode").next().map(Node::raw_text);
    let mut points: Vec<String> = Vec::new();
    for point in list.all("pt") {
        let at: usize = point
            .attribute("idx")?
            .parse()
            .ok()
            .filter(|at| *at < MAX_POINTS)?;
        let text = point.text().unwrap_or_default();
        let text = match (&format, text.parse()) {
            (Some(format), Ok(number)) => shown_number(number, format),
            _ => text,
        };
        points.resize(points.len().max(at + 1), String::new());
        // Categories may have several levels.
        points[at] = one_line(&format!("{text} {}", points[at]));
    }
    Some(points)
}

/// The labels of a SmartArt diagram, as a list.
pub fn diagram(archive: &Archive, path: &str) -> Result<Vec<Part>> {
    let Some(tree) = archive.markup(path, Syntax::Xml)? else {
        return Ok(vec![picture("")]);
    };
    let labels = tree
        .root()
        .all("pt")
        .map(words)
        .filter(|label| !label.is_empty());
    Ok(labels
        .map(|label| Part::Item {
            line: Line::of(&label),
            item: ListItem::default(),
        })
        .collect())
}

/// A picture inside the file, with its alternative text.
pub fn picture(alt: &str) -> Part {
    Part::Image {
        address: String::new(),
        alt: alt.into(),
    }
}
