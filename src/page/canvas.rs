//! An answer's canvas. Its cards only show sections of the answer's page, so the words stay in one place, with their
//! citations. When the page loses a section or a source, the canvas loses the card.

use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::vault::Vault;
use serde_json::{Value, json};

use crate::citation::link_target;
use crate::page::Page;

/// The page's property that links to its canvas.
pub const PROPERTY: &str = "canvas-file";
/// Starts the ids of what we drew. The rest is a person's.
const OURS: &str = "catena-";
const WIDTH: usize = 420;
const HEIGHT: usize = 240;
const GAP: usize = 40;

pub fn free_path(page: &str, vault: &Vault) -> String {
    let stem = link_target(page);
    let paths = [format!("{stem}.canvas")]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}.canvas")));
    paths
        .into_iter()
        .find(|path| vault.named(catena_notes::vault::file_name(path)).is_empty())
        .unwrap_or_default()
}

/// The canvas that a page names.
pub fn path_of(page: &Page, from: &str, vault: &Vault) -> Option<String> {
    let link = page.front.exact(PROPERTY).into_iter().next()?;
    vault
        .resolve(&leading_link(&link)?.0.target, from)
        .filter(|path| path.ends_with(".canvas"))
        .map(String::from)
}

/// Three columns: the question, the answer's sections, and their sources.
pub fn draw(path: &str, page: &Page, question: &str) -> String {
    let node = |id: &str, column: usize, row: usize, mut node: Value| {
        let place = [
            ("x", column * (WIDTH + 4 * GAP)),
            ("y", row * (HEIGHT + GAP)),
            ("width", WIDTH),
            ("height", HEIGHT),
        ];
        node["id"] = id.into();
        place
            .into_iter()
            .for_each(|(key, value)| node[key] = value.into());
        node
    };
    let edge = |from: &str, to: &str| json!({"id": id(&format!("{from} {to}")), "fromNode": from, "fromSide": "right", "toNode": to, "toSide": "left"});
    let (sections, asked) = (sections(page), id("question"));
    let text = json!({"type": "text", "text": question_card(question)});
    let (mut nodes, mut edges) = (
        vec![node(&asked, 0, sections.len().saturating_sub(1) / 2, text)],
        Vec::new(),
    );
    let mut drawn: Vec<&String> = Vec::new();
    for (row, (heading, sources)) in sections.iter().enumerate() {
        let card = id(heading);
        nodes.push(node(
            &card,
            1,
            row,
            json!({"type": "file", "file": path, "subpath": format!("#{heading}")}),
        ));
        edges.push(edge(&asked, &card));
        for source in sources {
            if !drawn.contains(&source) {
                nodes.push(node(
                    &id(source),
                    2,
                    drawn.len(),
                    json!({"type": "file", "file": source}),
                ));
                drawn.push(source);
            }
            edges.push(edge(&card, &id(source)));
        }
    }
    format!("{:#}\n", json!({"nodes": nodes, "edges": edges}))
}

/// The canvas without our cards that the page no longer backs; `None` if only the question would be left, as we wrote it.
pub fn pruned(text: &str, page: &Page) -> Option<String> {
    let Ok(mut canvas) = serde_json::from_str::<Value>(text) else {
        return Some(text.into());
    };
    let sections = sections(page);
    let is_backed = |node: &Value| match (node["subpath"].as_str(), node["file"].as_str()) {
        _ if !node["id"].as_str().is_some_and(|id| id.starts_with(OURS)) => true,
        (Some(subpath), _) => sections
            .iter()
            .any(|(heading, _)| subpath.strip_prefix('#') == Some(heading)),
        (_, Some(file)) => page
            .citations()
            .any(|citation| link_target(&citation.source) == link_target(file)),
        _ => true,
    };
    let Some(nodes) = canvas.get_mut("nodes").and_then(Value::as_array_mut) else {
        return Some(text.into());
    };
    let gone: Vec<Value> = nodes
        .extract_if(.., |node| !is_backed(node))
        .map(|node| node["id"].clone())
        .collect();
    if gone.is_empty() {
        return Some(text.into());
    }
    let asked = question_card(&page.front.text("question").unwrap_or_default());
    if nodes
        .iter()
        .all(|node| node["id"] == id("question") && node["text"] == asked)
    {
        return None;
    }
    if let Some(edges) = canvas["edges"].as_array_mut() {
        edges.retain(|edge| !gone.contains(&edge["fromNode"]) && !gone.contains(&edge["toNode"]));
    }
    Some(format!("{canvas:#}\n"))
}

fn question_card(question: &str) -> String {
    format!("## {}", escape(question))
}

fn id(name: &str) -> String {
    format!("{OURS}{}", short_hash(name))
}

/// Each heading, with the sources that are cited under it.
fn sections(page: &Page) -> Vec<(String, Vec<String>)> {
    let mut sections: Vec<(String, Vec<String>)> = Vec::new();
    for block in &page.blocks {
        sections.extend(block.section().map(|heading| (heading, Vec::new())));
        let Some((_, sources)) = sections.last_mut() else {
            continue;
        };
        for citation in page.citations_in(block) {
            sources.extend((!sources.contains(&citation.source)).then(|| citation.source.clone()));
        }
    }
    sections
}
