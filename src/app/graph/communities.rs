//! Groups the pages and names the groups. Written links decide; inferred edges only place pages that have no link.

use catena_notes::network::{Tally, leiden};
use catena_notes::order::ranked;
use catena_notes::wording::truncate;

use super::build::Graph;
use super::types::Community;

pub struct Partition {
    /// Each node's position in `members`.
    pub of: Vec<u32>,
    /// Largest first, and within each the best connected first.
    pub members: Vec<Vec<usize>>,
    pub modularity: f64,
}

impl Partition {
    pub fn new(graph: &Graph, seed: u32) -> Self {
        let count = graph.nodes.len();
        let mut of = leiden::communities(&graph.links, seed);
        let modularity = graph.links.modularity(&of);
        place_unlinked(graph, &mut of, seed);

        let mut members = vec![Vec::new(); count];
        let standing = |node: usize| {
            let inside = graph
                .links
                .neighbours(node)
                .filter(|&other| of[other] == of[node])
                .count();
            if graph.nodes[node].is_listing {
                -1.0
            } else {
                inside as f64
            }
        };
        for node in ranked((0..count).map(standing).collect()) {
            members[of[node] as usize].push(node);
        }
        let order = ranked(members.iter().map(|nodes| nodes.len() as f64).collect());
        let mut members: Vec<Vec<usize>> = order
            .into_iter()
            .map(|at| std::mem::take(&mut members[at]))
            .collect();
        members.retain(|nodes| !nodes.is_empty());
        for (number, nodes) in (0..).zip(&members) {
            nodes.iter().for_each(|&node| of[node] = number);
        }
        Self {
            of,
            members,
            modularity,
        }
    }

    /// A community is called after its best connected pages, so that no model is needed and the label can be checked.
    pub fn label(&self, graph: &Graph, community: usize) -> String {
        let members = &self.members[community];
        let named = members
            .iter()
            .enumerate()
            .filter(|&(at, &node)| at == 0 || !graph.nodes[node].is_listing);
        let titles = named
            .take(if members.len() > 3 { 2 } else { 1 })
            .map(|(_, &node)| truncate(&graph.nodes[node].title, 40));
        titles.collect::<Vec<_>>().join(" · ")
    }

    pub fn communities(&self, graph: &Graph) -> Vec<Community> {
        let community = |(at, nodes): (usize, &Vec<usize>)| Community {
            label: self.label(graph, at),
            pages: nodes
                .iter()
                .map(|&node| graph.nodes[node].path.clone())
                .collect(),
        };
        self.members.iter().enumerate().map(community).collect()
    }
}

/// A page without links weighs nothing in the modularity, so it may join whichever community it is closest to.
/// Those that are close to none form communities among themselves.
fn place_unlinked(graph: &Graph, of: &mut [u32], seed: u32) {
    let mut is_loose: Vec<bool> = (0..of.len())
        .map(|node| graph.links.degree(node) == 0)
        .collect();
    let reaching =
        graph.network(&|edge| is_loose[edge.from as usize] != is_loose[edge.to as usize]);
    let mut tally = Tally::new(of.len());
    for node in (0..of.len()).filter(|&node| graph.links.degree(node) == 0) {
        reaching
            .neighbours(node)
            .for_each(|other| tally.add(of[other], 1));
        if let Some((closest, _)) =
            std::iter::from_fn(|| tally.pop()).max_by_key(|&(_, weight)| weight)
        {
            (of[node], is_loose[node]) = (closest, false);
        }
    }
    let among = graph.network(&|edge| is_loose[edge.from as usize] && is_loose[edge.to as usize]);
    if among.pairs() > 0 {
        let mut numbers = vec![None; of.len()];
        for (node, group) in leiden::communities(&among, seed)
            .into_iter()
            .enumerate()
            .filter(|(node, _)| is_loose[*node])
        {
            of[node] = *numbers[group as usize].get_or_insert(of[node]);
        }
    }
}
