//! Jupyter notebooks: each cell's text or code, and what the code printed.

use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::count;
use serde_json::Value;

use crate::data::json;
use crate::document::{Block, Document, Picture, Place};
use crate::limits::unreadable;
use crate::parts::{Outline, Part};
use crate::{html, markdown};

/// A longer output is a log, of which the start and the end say enough.
const MAX_OUTPUT_LINES: usize = 60;

pub fn read(text: &str) -> Result<Document> {
    let notebook = json::value(text)?;
    let cells = notebook["cells"]
        .as_array()
        .or(notebook["worksheets"][0]["cells"].as_array());
    let cells = cells.ok_or_else(|| {
        unreadable(message!(
            not_a_notebook,
            "has no cells, so it is not a notebook. Give it its real extension."
        ))
    })?;
    let about = &notebook["metadata"];
    let language = about["language_info"]["name"]
        .as_str()
        .or(about["kernelspec"]["language"].as_str());

    let mut outline = Outline::default();
    let (mut title, mut section, mut cut) = (None, String::new(), 0);
    for (number, cell) in (1_u32..).zip(cells) {
        let place = |label: String, headings: &str| {
            Rc::new(Place {
                anchor: None,
                label: Some(label),
                headings: headings.into(),
            })
        };
        let source = joined(cell.get("source").unwrap_or(&cell["input"]));
        if cell["cell_type"] == "markdown" {
            // The added line shows which heading the cell ends under, and is taken out again.
            let mut read = markdown::read(&format!("\n{source}\n\n{END}"));
            let last = read.blocks.pop_if(|block| block.text == END);
            title = title.or(read.meta.title.filter(|_| outline.blocks.is_empty()));
            for block in read.blocks {
                let headings = if block.place.headings.is_empty() {
                    &section
                } else {
                    &block.place.headings
                };
                outline.blocks.push(Block {
                    place: place(format!("cell {number}"), headings),
                    ..block
                });
            }
            outline.pictures += read
                .pictures
                .iter()
                .filter(|one| matches!(one, Picture::Embed { .. }))
                .count();
            if let Some(last) = last.filter(|last| !last.place.headings.is_empty()) {
                section.clone_from(&last.place.headings);
            }
            continue;
        }
        outline.place = place(format!("cell {number}"), &section);
        let language = language
            .filter(|_| cell["cell_type"] == "code")
            .unwrap_or_default();
        outline.push(Part::Code {
            language: language.into(),
            text: source,
        });
        outline.place = place(
            format!("cell {number}, output"),
            format!("{section} > Output").trim_start_matches([' ', '>']),
        );
        for output in cell["outputs"].as_array().into_iter().flatten() {
            self::output(output, &mut cut)?
                .into_iter()
                .for_each(|part| outline.push(part));
        }
    }
    let names = about["authors"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|author| author["name"].as_str());
    let meta = catena_notes::meta::Meta {
        title: about["title"].as_str().map(String::from).or(title),
        author: Some(names.collect::<Vec<_>>().join(", ")),
        ..Default::default()
    };
    let mut document = outline.finish(meta);
    if cut > 0 {
        document.notes.push(format!(
            "Not read: {} from the middle of long outputs.",
            count(cut, "line")
        ));
    }
    Ok(document)
}

const END: &str = "End of cell";

/// A notebook keeps text whole, or as a list of lines.
fn joined(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// The form of an output that a notebook would show. `cut` counts the lines that are left out.
fn output(output: &Value, cut: &mut usize) -> Result<Vec<Part>> {
    let data = &output["data"];
    let has_picture = data
        .as_object()
        .is_some_and(|forms| forms.keys().any(|form| form.starts_with("image/")));
    // A page that only a script fills has a plain form too.
    let page = html::fragment(&joined(&data["text/html"]))?;
    let tex = joined(&data["text/latex"]);
    let text = if has_picture {
        return Ok(vec![Part::Image {
            address: String::new(),
            alt: String::new(),
        }]);
    } else if !page.is_empty() {
        return Ok(page);
    } else if !tex.is_empty() {
        return Ok(vec![Part::tex(tex.trim().trim_matches('$'))]);
    } else if output["output_type"] == "error" {
        format!(
            "{}: {}",
            joined(&output["ename"]),
            joined(&output["evalue"])
        )
    } else {
        joined(
            data.get("text/markdown")
                .or(data.get("text/plain"))
                .unwrap_or(&output["text"]),
        )
    };
    // A progress bar writes over its own line, and a terminal's colours are no text.
    let shown = |line: &str| {
        let line = line.rsplit('\r').next().unwrap_or_default();
        if line.contains('\u{1b}') {
            one_line(line)
        } else {
            line.into()
        }
    };
    let mut lines: Vec<String> = text.lines().map(shown).collect();
    if lines.len() > MAX_OUTPUT_LINES {
        *cut += lines.len() - MAX_OUTPUT_LINES;
        lines.splice(
            MAX_OUTPUT_LINES / 2..lines.len() - MAX_OUTPUT_LINES / 2,
            ["…".into()],
        );
    }
    Ok(vec![Part::Code {
        language: String::new(),
        text: lines.join("\n"),
    }])
}
