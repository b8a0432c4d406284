//! What stands out in a graph: its hubs, the pages that hold communities together, and the edges nobody would expect.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::network::{Network, Tally};
use catena_notes::order::ranked;

use super::build::{Edge, Graph};
use super::communities::Partition;
use super::types::{Bridge, EdgeKind, Hub};

/// Betweenness is exact while it takes fewer visits to an edge than this, and sampled from spread-out pages beyond.
const EFFORT: usize = 1_000_000;
const LEAST_SAMPLES: usize = 16;

/// A graph with its communities, and its written links without those of tables of contents.
pub struct Shape<'a> {
    pub graph: &'a Graph,
    pub partition: &'a Partition,
    pub links: Network,
    /// The nodes, the best connected first.
    pub by_degree: Vec<usize>,
    /// Edges between each pair of communities.
    pub crossings: BTreeMap<(u32, u32), u32>,
}

impl<'a> Shape<'a> {
    pub fn new(graph: &'a Graph, partition: &'a Partition) -> Self {
        let links =
            graph.network(&|edge| edge.kind == EdgeKind::Link && !graph.touches_listing(edge));
        let by_degree = ranked(links.strength.iter().map(|&degree| degree.into()).collect());
        let grouped = graph
            .network(&|edge| !graph.touches_listing(edge))
            .grouped(&partition.of, partition.members.len());
        let mut crossings = BTreeMap::new();
        for one in 0..grouped.nodes() as u32 {
            crossings.extend(
                grouped
                    .arcs(one as usize)
                    .iter()
                    .filter(|arc| arc.0 > one)
                    .map(|&(other, count)| ((one, other), count)),
            );
        }
        Self {
            graph,
            partition,
            links,
            by_degree,
            crossings,
        }
    }

    pub fn hubs(&self, limit: usize) -> Vec<Hub> {
        let hub = |&at: &usize| {
            let node = &self.graph.nodes[at];
            let (degree, community) = (self.graph.links.degree(at), self.partition.of[at]);
            Hub {
                path: node.path.clone(),
                title: node.title.clone(),
                degree,
                community,
            }
        };
        let order = ranked(
            self.graph
                .links
                .strength
                .iter()
                .map(|&degree| degree.into())
                .collect(),
        );
        let is_hub =
            |at: &&usize| self.graph.links.degree(**at) > 0 && !self.graph.nodes[**at].is_listing;
        order.iter().filter(is_hub).take(limit).map(hub).collect()
    }

    /// The pages with a link into another community that most shortest paths between communities run through.
    pub fn bridges(&self, limit: usize) -> Vec<Bridge> {
        let of = &self.partition.of;
        let through = self.betweenness();
        let mut tally = Tally::new(self.partition.members.len());
        let bridge = |at: usize| {
            self.links
                .neighbours(at)
                .filter(|&other| of[other] != of[at])
                .for_each(|other| tally.add(of[other], 1));
            let others: Vec<(u32, u32)> = std::iter::from_fn(|| tally.pop()).collect();
            let order = ranked(others.iter().map(|&(_, links)| links.into()).collect());
            let joins: Vec<u32> = [of[at]]
                .into_iter()
                .chain(order.iter().take(3).map(|&at| others[at].0))
                .collect();
            let node = &self.graph.nodes[at];
            (joins.len() > 1).then(|| Bridge {
                path: node.path.clone(),
                title: node.title.clone(),
                joins,
            })
        };
        ranked(through.clone())
            .into_iter()
            .take_while(|&at| through[at] > 0.0)
            .filter_map(bridge)
            .take(limit)
            .collect()
    }

    /// Brandes's algorithm, counting only the paths whose ends lie in different communities.
    fn betweenness(&self) -> Vec<f64> {
        let (links, of) = (&self.links, &self.partition.of);
        let starts: Vec<usize> = (0..links.nodes())
            .filter(|&node| links.degree(node) > 0)
            .collect();
        let samples = (EFFORT / (2 * links.pairs()).max(1)).max(LEAST_SAMPLES);
        let mut through = vec![0.0; links.nodes()];
        for &start in starts.iter().step_by(starts.len().div_ceil(samples).max(1)) {
            let (mut depth, mut paths) =
                (vec![u32::MAX; links.nodes()], vec![0.0_f64; links.nodes()]);
            (depth[start], paths[start]) = (0, 1.0);
            let (mut order, mut steps, mut done) = (vec![start], Vec::new(), 0);
            while let Some(&node) = order.get(done) {
                done += 1;
                for &(next, _) in links.arcs(node) {
                    let next = next as usize;
                    if depth[next] == u32::MAX {
                        depth[next] = depth[node] + 1;
                        order.push(next);
                    }
                    if depth[next] == depth[node] + 1 {
                        paths[next] += paths[node];
                        steps.push((node, next));
                    }
                }
            }
            let mut onward = vec![0.0; links.nodes()];
            for &(node, next) in steps.iter().rev() {
                onward[node] +=
                    paths[node] / paths[next] * (onward[next] + f64::from(of[next] != of[start]));
            }
            order[1..]
                .iter()
                .for_each(|&node| through[node] += onward[node]);
        }
        through
    }

    /// Edges between communities that rarely meet, and between pages with no neighbour in common. A hub's edge
    /// surprises less. Each pair of communities, and each page, is listed once.
    pub fn surprises(&self, limit: usize) -> Vec<&'a Edge> {
        let (graph, of) = (self.graph, &self.partition.of);
        let sides = |edge: &Edge| {
            let (one, other) = (of[edge.from as usize], of[edge.to as usize]);
            (one.min(other), one.max(other))
        };
        let size = |community: u32| self.partition.members[community as usize].len() as f64;
        let crossing = graph
            .edges
            .iter()
            .filter(|edge| sides(edge).0 != sides(edge).1 && !graph.touches_listing(edge));
        let crossing: Vec<&Edge> = crossing.collect();
        let surprise = |edge: &&Edge| {
            let (one, other) = (edge.from as usize, edge.to as usize);
            let rarity = size(sides(edge).1).sqrt() / f64::from(self.crossings[&sides(edge)]);
            let prominence =
                (2.0 + self.links.degree(one).max(self.links.degree(other)) as f64).sqrt();
            let certainty = if edge.relation.is_some() || edge.kind == EdgeKind::Link {
                1.0
            } else {
                0.25
            };
            certainty * rarity / prominence
        };
        let shortlist = ranked(crossing.iter().map(surprise).collect())
            .into_iter()
            .take(limit.saturating_mul(50));
        let shortlist: Vec<&Edge> = shortlist.map(|at| crossing[at]).collect();
        let discounted = |edge: &&Edge| {
            surprise(edge) / (1 + self.in_common(edge.from as usize, edge.to as usize)) as f64
        };
        let (mut pairs, mut pages) = (BTreeSet::new(), vec![false; of.len()]);
        let is_new = |edge: &&Edge| {
            let is_new =
                !pages[edge.from as usize] && !pages[edge.to as usize] && pairs.insert(sides(edge));
            pages[edge.from as usize] |= is_new;
            pages[edge.to as usize] |= is_new;
            is_new
        };
        let order = ranked(shortlist.iter().map(discounted).collect());
        order
            .into_iter()
            .map(|at| shortlist[at])
            .filter(is_new)
            .take(limit)
            .collect()
    }

    fn in_common(&self, one: usize, other: usize) -> usize {
        self.links
            .neighbours(one)
            .filter(|&third| self.links.joins(other, third))
            .count()
    }
}
