//! The wiki's shape: communities, hubs, bridges, surprises, paths and gaps. It works on any folder of Markdown, needs
//! no model, and writes nothing but the report note.

pub(crate) mod build;
pub(crate) mod communities;
mod gaps;
mod insight;
mod mentions;
pub mod note;
mod path;
mod relations;
pub(crate) mod scope;
mod statement;
pub mod types;

use build::Graph;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::{OpenNote, Vault};
use catena_store::host::{Host, Progress, Step};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use communities::Partition;
use insight::Shape;
pub(crate) use path::connection;
use scope::Scope;
use types::{GraphInsight, GraphMap, GraphPath, GraphPathRequest, GraphRequest, MapEdge, MapNode};

pub async fn graph(
    session: &Session,
    host: &dyn Host,
    request: GraphRequest,
) -> Result<GraphInsight> {
    Ok(analyse(&Wiki::open(session, host).await?, host, &request)?.1)
}

pub async fn graph_path(
    session: &Session,
    host: &dyn Host,
    request: GraphPathRequest,
) -> Result<GraphPath> {
    let wiki = Wiki::open(session, host).await?;
    let graph = Graph::build(
        &wiki,
        &Scope::new(&wiki, request.folder.as_deref())?,
        request.inferred != Some(false),
    );
    let (from, to) = (
        path::node_named(&wiki, &graph, &request.from)?,
        path::node_named(&wiki, &graph, &request.to)?,
    );
    let step = |ends: &[usize]| {
        Some(connection(
            &wiki,
            &graph,
            graph.edge(ends[0], ends[1])?,
            ends[0] as u32,
        ))
    };
    Ok(GraphPath {
        from: graph.nodes[from].path.clone(),
        to: graph.nodes[to].path.clone(),
        steps: path::cheapest(&graph, from, to)
            .and_then(|nodes| nodes.windows(2).map(step).collect()),
    })
}

fn analyse(wiki: &Wiki, host: &dyn Host, request: &GraphRequest) -> Result<(Graph, GraphInsight)> {
    let stage = |done: usize, message: Message| {
        host.progress(&Progress {
            step: Step::Graph,
            path: None,
            message,
            done,
            total: 3,
        });
    };
    stage(0, message!(reading_links, "Reading the links"));
    let graph = Graph::build(
        wiki,
        &Scope::new(wiki, request.folder.as_deref())?,
        request.inferred,
    );
    stage(1, message!(finding_communities, "Finding communities"));
    let partition = Partition::new(&graph, request.seed);
    stage(2, message!(finding_gaps, "Finding bridges and gaps"));
    let shape = Shape::new(&graph, &partition);
    let explain = |edge: &build::Edge| connection(wiki, &graph, edge, edge.from);
    let insight = GraphInsight {
        pages: graph.nodes.len(),
        links: graph.links.pairs(),
        inferred: graph.edges.len() - graph.links.pairs(),
        modularity: partition.modularity,
        communities: partition.communities(&graph),
        hubs: shape.hubs(request.limit),
        bridges: shape.bridges(request.limit),
        surprises: shape
            .surprises(request.limit)
            .into_iter()
            .map(explain)
            .collect(),
        relations: graph.relations.iter().map(explain).collect(),
        gaps: gaps::gaps(wiki, &shape, request.limit),
        map: request.map.then(|| map(&graph, &partition)),
    };
    Ok((graph, insight))
}

pub(crate) fn map(graph: &Graph, partition: &Partition) -> GraphMap {
    let node = |(at, node): (usize, &build::Node)| MapNode {
        path: node.path.clone(),
        title: node.title.clone(),
        kind: node.kind.clone(),
        community: partition.of[at],
        degree: graph.links.degree(at),
    };
    let edge = |edge: &build::Edge| MapEdge {
        from: edge.from,
        to: edge.to,
        kind: edge.kind,
        relation: edge.relation,
    };
    GraphMap {
        nodes: graph.nodes.iter().enumerate().map(node).collect(),
        edges: graph.edges.iter().map(edge).collect(),
    }
}

/// A note's text with a line feed for each lone carriage return, so that offsets stay and lines are found one way.
fn open<'a>(vault: &'a Vault, path: &str) -> Option<OpenNote<'a>> {
    let mut note = vault.open(vault.note(path)?);
    if !note.text.contains('\n') && note.text.contains('\r') {
        note.text = note.text.replace('\r', "\n").into();
    }
    Some(note)
}

#[cfg(test)]
mod tests;
