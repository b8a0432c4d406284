//! The way from one page to another, and the words behind each edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{one_line, plain};
use catena_notes::message;
use catena_notes::search::Query;
use catena_notes::wording::truncate;
use catena_page::citation::Citation;
use catena_page::names::spelling_key;
use catena_store::wiki::Wiki;

use super::build::{Edge, Graph};
use super::statement::Statement;
use super::types::{CitedWords, Connection, EdgeKind, Relation};

const MAX_SENTENCE: usize = 600;

/// The node with this path, or else the only one with this file name, title or alias.
pub fn node_named(wiki: &Wiki, graph: &Graph, name: &str) -> Result<usize> {
    let vault = wiki.vault();
    let name: String = unicode_normalization::UnicodeNormalization::nfc(name.trim()).collect();
    let name = name.trim_start_matches("[[").trim_end_matches("]]");
    let by_path = if name.contains('/') {
        vault.resolve(name, "")
    } else {
        Some(name)
    };
    if let Some(node) = by_path.and_then(|path| graph.find(path)) {
        return Ok(node as usize);
    }
    let (stem, key) = (
        name.trim_end_matches(".md"),
        spelling_key(name.trim_end_matches(".md")),
    );
    let own_names = |node: usize| {
        [
            catena_notes::vault::title(&graph.nodes[node].path),
            &graph.nodes[node].title,
        ]
    };
    let tests: [&dyn Fn(usize) -> bool; 3] = [
        &|node| own_names(node).contains(&stem),
        &|node| own_names(node).iter().any(|own| spelling_key(own) == key),
        &|node| {
            graph.nodes[node]
                .aliases
                .iter()
                .any(|alias| spelling_key(alias) == key)
        },
    ];
    let matching = tests.iter().map(|test| {
        (0..graph.nodes.len())
            .filter(|&node| test(node))
            .collect::<Vec<_>>()
    });
    let found = matching
        .filter(|_| !key.is_empty())
        .find(|nodes| !nodes.is_empty())
        .unwrap_or_default();
    let name = one_line(name);
    match found[..] {
        [node] => Ok(node),
        [] => {
            let hits = vault.search(&Query {
                text: name.clone(),
                limit: 20,
                snippets: false,
                ..Query::default()
            });
            let near: Vec<String> = hits
                .into_iter()
                .map(|hit| hit.path)
                .filter(|path| graph.find(path).is_some())
                .take(3)
                .collect();
            let advice = if near.is_empty() {
                message!(give_page_name, "Give a page's path, title or alias.")
            } else {
                message!(try_these, "Try {names}.", names = near.join(" or "))
            };
            Err(Error::new(
                ErrorCode::NotFound,
                message!(
                    no_page_in_graph,
                    "No page of the graph is called “{name}”. {advice}",
                    name,
                    advice
                ),
            ))
        }
        _ => {
            let paths: Vec<&str> = found
                .iter()
                .take(5)
                .map(|&node| graph.nodes[node].path.as_str())
                .collect();
            let message = message!(
                several_pages_called,
                "Several pages are called “{name}”. Give one's path: {paths}.",
                name,
                paths = paths.join(" or ")
            );
            Err(Error::new(ErrorCode::Usage, message))
        }
    }
}

/// The nodes of the cheapest path. A written link costs less than an inferred edge, and a table of contents is the
/// last resort. Among paths that are otherwise equal, stated relations and specific pages win.
pub fn cheapest(graph: &Graph, from: usize, to: usize) -> Option<Vec<usize>> {
    let network = graph.network(&|_| true);
    let cost = |node: usize, next: usize| {
        let edge = graph.edge(node, next)?;
        let step = match edge.kind {
            _ if graph.touches_listing(edge) => 10_000,
            EdgeKind::Link => 1000,
            EdgeKind::Mention => 1500,
            EdgeKind::SharedPassage => 1800,
        };
        Some(
            step + u64::from(network.degree(next).ilog2())
                + if edge.relation.is_some() { 0 } else { 20 },
        )
    };
    let mut best = vec![(u64::MAX, from); graph.nodes.len()];
    best[from].0 = 0;
    let mut open = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((so_far, node))) = open.pop() {
        if node == to {
            let back =
                std::iter::successors(Some(to), |&node| (node != from).then_some(best[node].1));
            return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
        }
        for next in network.neighbours(node) {
            let total = so_far + cost(node, next)?;
            if total < best[next].0 {
                best[next] = (total, node);
                open.push(Reverse((total, next)));
            }
        }
    }
    None
}

/// An edge as seen from the node `from`.
pub fn connection(wiki: &Wiki, graph: &Graph, edge: &Edge, from: u32) -> Connection {
    let path = |node: u32| graph.nodes[node as usize].path.clone();
    let page = path(edge.page);
    let vault = wiki.vault();
    let note = &super::open(&vault, &page)
        .expect("a graph is used only with the vault that it was built from");
    let (text, offset) = (&*note.text, edge.offset as usize);
    let (sentence, labels) = if offset < note.body as usize {
        (property_at(text, offset), Vec::new())
    } else {
        let statement = Statement::at(note, offset);
        (statement.text, statement.labels)
    };
    // An embed shows no words of its own.
    let sentence = if sentence.is_empty() {
        one_line(text[offset..].lines().next().unwrap_or_default())
    } else {
        sentence
    };
    let footnotes = if labels.is_empty() {
        Vec::new()
    } else {
        super::build::citations(wiki, &page, note)
    };
    let cited = labels
        .iter()
        .filter_map(|label| footnotes.iter().find(|footnote| footnote.label == *label));
    Connection {
        from: path(from),
        to: path(if edge.from == from {
            edge.to
        } else {
            edge.from
        }),
        kind: edge.kind,
        inferred: edge.kind != EdgeKind::Link,
        relation: edge.relation.map(|name| Relation {
            subject: path(edge.from),
            name,
            object: path(edge.to),
        }),
        line: 1 + text[..offset].matches('\n').count(),
        sentence: truncate(&sentence, MAX_SENTENCE),
        citations: cited
            .map(|footnote| CitedWords::from(&footnote.citation))
            .collect(),
        page,
    }
}

/// A link in the properties, after its property's name.
fn property_at(text: &str, offset: usize) -> String {
    let key = text[..offset]
        .lines()
        .rev()
        .find(|line| !line.starts_with([' ', '\t', '-']))
        .unwrap_or_default();
    let value = text[offset..]
        .lines()
        .next()
        .unwrap_or_default()
        .split(['"', '\''])
        .next()
        .unwrap_or_default();
    format!(
        "{}: {}",
        one_line(key.split(':').next().unwrap_or_default()),
        plain(value)
    )
}

impl From<&Citation> for CitedWords {
    fn from(citation: &Citation) -> Self {
        Self {
            source: citation.source.clone(),
            location: citation.link.anchor.clone(),
            quote: citation.quote.clone(),
        }
    }
}
