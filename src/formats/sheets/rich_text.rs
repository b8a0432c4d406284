//! Excel's cells in which only some of the text is raised, lowered or struck. calamine gives their bare letters.

use std::collections::HashMap;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;

use crate::marks;
use crate::markup::{Node, Syntax};
use crate::office::{self, Relations};
use crate::scripts::{self, LOWERED, RAISED};
use crate::zip::Archive;

/// By row and column, from 0.
pub type Cells = HashMap<(u32, u32), String>;

/// Whether a part of a workbook may have such text.
pub fn is_in(path: &str, part: &[u8]) -> bool {
    (path.contains("sharedStrings") || path.contains("worksheets/"))
        && [&b"vertAlign "[..], b"<strike", b":strike"]
            .iter()
            .any(|mark| memchr::memmem::find(part, mark).is_some())
}

/// Those cells of each sheet, by its name.
pub fn read(archive: &Archive) -> Result<HashMap<String, Cells>> {
    let main = office::main_part(archive, "xl/workbook.xml")?;
    let relations = Relations::of(archive, &main)?;
    let strings = relations.of_kind("sharedStrings").next();
    let strings = archive.markup(strings.unwrap_or("xl/sharedStrings.xml"), Syntax::Xml)?;
    let shared: Vec<Option<String>> = strings
        .iter()
        .flat_map(|tree| tree.root().all("si").map(marked))
        .collect();
    let mut sheets = HashMap::new();
    let workbook = archive.markup(&main, Syntax::Xml)?;
    for sheet in workbook.iter().flat_map(|tree| tree.root().all("sheet")) {
        let path = sheet.attribute("r:id").and_then(|id| relations.path(id));
        let Some(tree) = archive.markup(path.unwrap_or_default(), Syntax::Xml)? else {
            continue;
        };
        let cell = |cell: Node| {
            let text = match cell.attribute("t")? {
                "s" => shared.get(cell.text()?.parse::<usize>().ok()?)?.clone(),
                _ => marked(cell),
            };
            Some((position(cell.attribute("r")?)?, text?))
        };
        let name = sheet.attribute("name").unwrap_or_default();
        sheets.insert(name.into(), tree.root().all("c").filter_map(cell).collect());
    }
    Ok(sheets)
}

/// A string with its marks, if it has any.
fn marked(string: Node) -> Option<String> {
    let (mut text, mut has_marks) = (String::new(), false);
    for run in string.all("r") {
        let property = |name| Some(run.all(name).next()?.attribute("val").unwrap_or("true"));
        let level = match property("vertalign") {
            Some("superscript") => Some(RAISED),
            Some("subscript") => Some(LOWERED),
            _ => None,
        };
        let is_struck = matches!(property("strike"), Some("true" | "1"));
        let words: String = run.all("t").map(Node::raw_text).collect();
        marks::push_run(&mut text, &words, level, is_struck);
        has_marks |= is_struck || level.is_some();
    }
    has_marks.then(|| one_line(&scripts::resolved(&text)))
}

/// The row and column of a name such as `AB12`.
fn position(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?.min(3));
    let column = letters
        .bytes()
        .fold(0, |column, letter| column * 26 + u32::from(letter - b'@'));
    let row: u32 = digits.parse().ok()?;
    Some((row.checked_sub(1)?, column.checked_sub(1)?))
}
