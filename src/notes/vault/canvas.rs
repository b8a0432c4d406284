//! A canvas, as the Markdown of its cards. Obsidian counts a card's links, and a file on the canvas as a link to it.

use serde::Deserialize;

#[derive(Deserialize)]
struct Canvas {
    #[serde(default)]
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    text: Option<String>,
    label: Option<String>,
    file: Option<String>,
    subpath: Option<String>,
}

pub fn to_markdown(json: &str) -> Result<String, String> {
    if json.trim().is_empty() {
        return Ok(String::new());
    }
    let canvas: Canvas = serde_json::from_str(json).map_err(|cause| {
        format!("The canvas cannot be read: {cause}. Restore it from a backup or file recovery.")
    })?;
    let card = |node: Node| match node.file {
        Some(file) => format!("\n![[{file}{}]]\n", node.subpath.unwrap_or_default()),
        None => format!("\n{}\n", node.text.or(node.label).unwrap_or_default()),
    };
    Ok(canvas.nodes.into_iter().map(card).collect())
}
