//! The graph as GraphML, for Gephi, yEd, Cytoscape and NetworkX.

use std::collections::BTreeMap;
use std::ops::Range;

use catena_notes::error::Result;
use catena_notes::markdown;
use catena_store::wiki::Wiki;

use super::portable::comments;
use super::{Export, ExportRequest, Output, markup_escaped};
use crate::graph::build::Graph;
use crate::graph::communities::Partition;
use crate::graph::scope::Scope;
use crate::graph::types::{EdgeKind, GraphRequest};

const KEYS: [(&str, &str, &str); 13] = [
    ("label", "node", "string"),
    ("path", "node", "string"),
    ("type", "node", "string"),
    ("community", "node", "int"),
    ("community_label", "node", "string"),
    ("degree", "node", "int"),
    ("kind", "edge", "string"),
    ("inferred", "edge", "boolean"),
    ("relation", "edge", "string"),
    ("subject", "edge", "string"),
    ("sentence", "edge", "string"),
    ("page", "edge", "string"),
    ("line", "edge", "int"),
];

pub fn export(wiki: &Wiki, request: &ExportRequest, out: &mut Output) -> Result<Export> {
    let graph = Graph::build(
        wiki,
        &Scope::new(wiki, request.folder.as_deref())?,
        request.inferred != Some(false),
    );
    let partition = Partition::new(&graph, request.seed.unwrap_or(GraphRequest::default().seed));
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    for (name, owner, kind) in KEYS {
        xml += &format!(
            "  <key id=\"{name}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n"
        );
    }
    xml += "  <graph id=\"wiki\" edgedefault=\"undirected\">\n";
    out.file("Wiki.graphml", &xml)?;
    let labels: Vec<String> = (0..partition.members.len())
        .map(|at| partition.label(&graph, at))
        .collect();
    for (at, node) in graph.nodes.iter().enumerate() {
        let community = partition.of[at] as usize;
        let degree = graph.links.degree(at).to_string();
        let values = [
            &*node.title,
            &node.path,
            &node.kind,
            &community.to_string(),
            &labels[community],
            &degree,
        ];
        out.append(&format!(
            "    <node id=\"n{at}\">{}</node>\n",
            data(&KEYS[..6], &values)
        ))?;
    }
    let mut hidden: BTreeMap<String, Vec<Range<usize>>> = BTreeMap::new();
    for edge in &graph.edges {
        let step = crate::graph::connection(wiki, &graph, edge, edge.from);
        let kind = match edge.kind {
            EdgeKind::Link => "link",
            EdgeKind::Mention => "mention",
            EdgeKind::SharedPassage => "shared_passage",
        };
        let (relation, subject) = step
            .relation
            .as_ref()
            .map_or(("", ""), |it| (it.name, &it.subject));
        // A source's sentences are the source, and a link in a comment counts though the comment is private.
        let hidden = hidden.entry(step.page.clone()).or_insert_with(|| {
            let text = wiki.text(&step.page).filter(|text| text.contains("%%"));
            text.map(|text| comments(&text, &markdown::parse(&text)))
                .unwrap_or_default()
        });
        let is_private = step.sentence.contains("%%")
            || step.sentence.contains("<!--")
            || hidden
                .iter()
                .any(|range| range.contains(&(edge.offset as usize)));
        let sentence = if is_private || (wiki.is_source(&step.page) && !request.sources) {
            ""
        } else {
            &step.sentence
        };
        let values = [
            kind,
            &step.inferred.to_string(),
            relation,
            subject,
            sentence,
            &step.page,
            &step.line.to_string(),
        ];
        out.append(&format!(
            "    <edge source=\"n{}\" target=\"n{}\">{}</edge>\n",
            edge.from,
            edge.to,
            data(&KEYS[6..], &values)
        ))?;
    }
    out.append("  </graph>\n</graphml>\n")?;
    Ok(Export::of(graph.nodes.len(), Vec::new()))
}

fn data(keys: &[(&str, &str, &str)], values: &[&str]) -> String {
    let filled = keys
        .iter()
        .zip(values)
        .filter(|(_, value)| !value.is_empty());
    filled
        .map(|((name, ..), value)| format!("<data key=\"{name}\">{}</data>", markup_escaped(value)))
        .collect()
}
