//! Makes the graph from the vault: a node for each page, and at most one edge for each pair of pages.

use std::collections::{BTreeMap, HashMap};

use catena_formats::okf;
use catena_notes::hash::PassageId;
use catena_notes::network::Network;
use catena_notes::vault::{self, OpenNote, Vault};
use catena_page::citation::Footnote;
use catena_store::wiki::Wiki;

use super::mentions::Names;
use super::relations::{Cues, Naming};
use super::scope::{self, Scope};
use super::types::EdgeKind;

/// A name that more than a tenth of the pages use without a link, and more than this many, is an ordinary word.
const COMMON_NAME: usize = 12;
/// A passage that more pages cite is a list, and says little about any two of them.
const MOST_SHARING: usize = 5;

#[derive(Default)]
pub struct Graph {
    /// Sorted by path.
    pub nodes: Vec<Node>,
    /// Sorted by [`Edge::pair`].
    pub edges: Vec<Edge>,
    /// Sorted by pair, with one edge for each relation between two pages.
    pub relations: Vec<Edge>,
    /// The written links alone.
    pub links: Network,
    /// The names that links ask for in vain, with the nodes that hold those links.
    pub wanted: BTreeMap<String, Vec<u32>>,
}

pub struct Node {
    pub path: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub kind: String,
    pub is_listing: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    pub relation: Option<&'static str>,
    /// The node whose note holds the words behind the edge, and where.
    pub page: u32,
    pub offset: u32,
}

impl Edge {
    fn new(from: u32, to: u32, kind: EdgeKind, offset: usize) -> Self {
        Self {
            from,
            to,
            kind,
            relation: None,
            page: from,
            offset: offset as u32,
        }
    }

    pub fn pair(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

impl Graph {
    pub fn build(wiki: &Wiki, scope: &Scope, infers: bool) -> Self {
        let vault = wiki.vault();
        let is_node = |path: &&str| {
            scope::is_content(wiki, &vault, path)
                && !wiki.catalog.records.contains_key(*path)
                && *path != wiki.schema.layout.overview
                && !okf::is_reserved(&vault, path)
        };
        let mut paths = scope.paths(wiki, &vault);
        paths.retain(is_node);
        let notes = || {
            (0..)
                .zip(&paths)
                .filter_map(|(node, &path)| Some((node, path, super::open(&vault, path)?)))
        };
        let mut graph = Self::default();
        let mut names = Names::new();
        for (node, path, note) in notes() {
            let kind = note.kind.as_deref().unwrap_or("note").to_owned();
            let ((title, aliases), is_listing) = (
                scope::names(wiki, path, &note.text),
                scope::is_listing(path),
            );
            for name in aliases.iter().chain([&title]).filter(|_| !is_listing) {
                names.add(name, node, kind == "concept");
            }
            graph.nodes.push(Node {
                path: path.into(),
                title,
                aliases,
                kind,
                is_listing,
            });
        }

        let cues = Cues::new();
        let mut targets = Targets {
            vault: &vault,
            known: HashMap::new(),
        };
        let mut citing: BTreeMap<(String, PassageId), Vec<(u32, usize)>> = BTreeMap::new();
        let mut found: Vec<Edge> = Vec::new();
        for (own, path, note) in notes() {
            let note = &note;
            let mut namings = graph.linked(own, note, &mut targets);
            let footnotes = citations(wiki, path, note);
            if (infers || !footnotes.is_empty()) && !graph.nodes[own as usize].is_listing {
                add_mentions(note, &names, &mut namings);
            }
            for (at, naming) in namings.iter().enumerate() {
                let kind = if naming.is_link {
                    EdgeKind::Link
                } else {
                    EdgeKind::Mention
                };
                let edge = Edge::new(own, naming.node, kind, naming.range.start);
                if naming.node != own && (infers || naming.is_link) {
                    found.push(edge);
                }
                let stated = (!footnotes.is_empty())
                    .then(|| cues.read(note, own, &namings[..=at]))
                    .flatten();
                if let Some(stated) = stated.filter(|it| {
                    footnotes
                        .iter()
                        .any(|known| it.labels.contains(&known.label))
                }) {
                    let (from, to, relation) = (stated.subject, stated.object, Some(stated.name));
                    graph.relations.push(Edge {
                        from,
                        to,
                        relation,
                        kind: EdgeKind::Mention,
                        ..edge
                    });
                }
            }
            for Footnote {
                label, citation, ..
            } in footnotes.into_iter().filter(|_| infers)
            {
                let marker = note.text.find(&format!("[^{label}]"));
                if let Some(at) = marker.filter(|&at| at > 0 && !note.text[..at].ends_with('\n')) {
                    citing
                        .entry((citation.source, citation.id))
                        .or_default()
                        .push((own, at));
                }
            }
        }
        drop_common_names(&mut found, paths.len());
        for pages in citing.values().filter(|pages| pages.len() <= MOST_SHARING) {
            for (at, &(one, offset)) in pages.iter().enumerate() {
                let others = pages[at + 1..].iter().filter(|(other, _)| *other != one);
                found.extend(
                    others
                        .map(|&(other, _)| Edge::new(one, other, EdgeKind::SharedPassage, offset)),
                );
            }
        }
        graph.settle(found, infers);
        graph
    }

    /// The pages that a note links to, in order.
    fn linked<'a>(
        &mut self,
        own: u32,
        note: &OpenNote<'a>,
        targets: &mut Targets<'a>,
    ) -> Vec<Naming> {
        let mut namings = Vec::with_capacity(note.links.len());
        for link in note
            .note
            .links
            .iter()
            .filter(|link| !link.citation && !link.target.is_empty())
        {
            let at = link.offset as usize;
            match targets.get(self, &link.target, own) {
                Target::Node(node) => namings.push(Naming {
                    range: at..at,
                    node,
                    is_link: true,
                }),
                Target::Other => {}
                Target::Missing => self.want(&link.target, own),
            }
        }
        for (target, at) in okf::related(
            targets.vault,
            &self.nodes[own as usize].path,
            &note.text[..note.body as usize],
        ) {
            let node = self.find(target);
            namings.splice(
                0..0,
                node.map(|node| Naming {
                    range: at..at,
                    node,
                    is_link: true,
                }),
            );
        }
        namings
    }

    fn want(&mut self, target: &str, node: u32) {
        let name = vault::file_name(target).trim_end_matches(".md");
        let is_file = name
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() <= 4 && !end.contains(' '));
        if name.contains(char::is_alphabetic) && !is_file && !self.nodes[node as usize].is_listing {
            let nodes = self.wanted.entry(name.into()).or_default();
            nodes.extend((nodes.last() != Some(&node)).then_some(node));
        }
    }

    /// Keeps the surest edge of each pair. Where a relation is stated, its sentence stands for the pair.
    fn settle(&mut self, mut found: Vec<Edge>, infers: bool) {
        found.extend(self.relations.iter().filter(|_| infers));
        self.edges = by_pair(found, self.nodes.len());
        self.edges.dedup_by(|next, kept| {
            let is_same = next.pair() == kept.pair();
            if is_same && next.kind < kept.kind {
                *kept = *next;
            }
            is_same
        });
        let mut relations: Vec<Edge> = Vec::new();
        for mut stated in by_pair(std::mem::take(&mut self.relations), self.nodes.len()) {
            let Ok(at) = self.edges.binary_search_by_key(&stated.pair(), Edge::pair) else {
                continue;
            };
            stated.kind = self.edges[at].kind;
            if self.edges[at].relation.is_none() {
                self.edges[at] = stated;
            }
            let mut same_pair = relations
                .iter()
                .rev()
                .take_while(|known| known.pair() == stated.pair());
            if !same_pair
                .any(|known| (known.from, known.relation) == (stated.from, stated.relation))
            {
                relations.push(stated);
            }
        }
        self.relations = relations;
        self.links = self.network(&|edge| edge.kind == EdgeKind::Link);
    }

    pub fn network(&self, keeps: &dyn Fn(&Edge) -> bool) -> Network {
        let pairs: Vec<(u32, u32)> = self
            .edges
            .iter()
            .filter(|edge| keeps(edge))
            .map(Edge::pair)
            .collect();
        Network::new(self.nodes.len(), &pairs)
    }

    pub fn find(&self, path: &str) -> Option<u32> {
        self.nodes
            .binary_search_by(|node| node.path.as_str().cmp(path))
            .ok()
            .map(|at| at as u32)
    }

    pub fn edge(&self, one: usize, other: usize) -> Option<&Edge> {
        let pair = (one.min(other) as u32, one.max(other) as u32);
        self.edges
            .binary_search_by_key(&pair, Edge::pair)
            .ok()
            .map(|at| &self.edges[at])
    }

    pub fn touches_listing(&self, edge: &Edge) -> bool {
        self.nodes[edge.from as usize].is_listing || self.nodes[edge.to as usize].is_listing
    }
}

#[derive(Clone, Copy)]
enum Target {
    Node(u32),
    /// A file that is no node.
    Other,
    Missing,
}

/// Resolves links. One that means the same from every folder is resolved once.
struct Targets<'a> {
    vault: &'a Vault,
    known: HashMap<&'a str, Target>,
}

impl<'a> Targets<'a> {
    fn get(&mut self, graph: &Graph, link: &'a str, from: u32) -> Target {
        if let Some(&target) = self.known.get(link) {
            return target;
        }
        let path = okf::resolve(self.vault, link, &graph.nodes[from as usize].path);
        let target = path.map_or(Target::Missing, |path| {
            graph.find(path).map_or(Target::Other, Target::Node)
        });
        if !link.starts_with(['.', '/'])
            && path.is_some_and(|path| self.vault.named(vault::file_name(path)).len() == 1)
        {
            self.known.insert(link, target);
        }
        target
    }
}

/// A stable sort by pair, in linear time.
fn by_pair(mut edges: Vec<Edge>, nodes: usize) -> Vec<Edge> {
    for is_first in [false, true] {
        let key = |edge: &Edge| if is_first { edge.pair().0 } else { edge.pair().1 } as usize;
        let mut starts = vec![0; nodes + 1];
        edges.iter().for_each(|edge| starts[key(edge) + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        for edge in edges.clone() {
            edges[starts[key(&edge)]] = edge;
            starts[key(&edge)] += 1;
        }
    }
    edges
}

pub fn citations(wiki: &Wiki, path: &str, note: &OpenNote) -> Vec<Footnote> {
    let text = &*note.text;
    let definitions = note
        .links
        .iter()
        .filter(|link| link.citation)
        .filter_map(|link| {
            let start = text[..link.offset as usize].rfind("[^")?;
            let rest = &text[start..];
            let is_last = |&(at, _): &(usize, &str)| !rest[at + 1..].starts_with([' ', '\t']);
            Some(
                &rest[..rest
                    .match_indices('\n')
                    .find(is_last)
                    .map_or(rest.len(), |(at, _)| at)],
            )
        });
    definitions
        .filter_map(|line| Footnote::parse(line, &|target| wiki.source_of(target, path)))
        .collect()
}

/// Adds the names in a note's prose to its links, in order. Code, comments and a link's own words name nothing.
fn add_mentions(note: &OpenNote, names: &Names, namings: &mut Vec<Naming>) {
    let text = &*note.text;
    let mut links = std::mem::take(namings).into_iter().peekable();
    let (mut in_code, mut in_comment) = (false, false);
    for stretch in note.visible(0..text.len()) {
        if text[stretch.end..].starts_with(']') {
            continue;
        }
        let mut start = stretch.start;
        for part in text[stretch].split_inclusive(['`', '%']) {
            if !in_code && !in_comment {
                names.find(part, &mut |range, node| {
                    let range = start + range.start..start + range.end;
                    namings.extend(std::iter::from_fn(|| {
                        links.next_if(|link| link.range.start < range.start)
                    }));
                    namings.push(Naming {
                        range,
                        node,
                        is_link: false,
                    });
                });
            }
            start += part.len();
            in_code ^= part.ends_with('`') && !part.ends_with("\\`");
            in_comment ^= !in_code && part == "%" && text[..start].ends_with("%%");
        }
    }
    namings.extend(links);
}

fn drop_common_names(found: &mut Vec<Edge>, nodes: usize) {
    let mut users = vec![(0, u32::MAX); nodes];
    for edge in found.iter().filter(|edge| edge.kind == EdgeKind::Mention) {
        let (count, last) = &mut users[edge.to as usize];
        *count += usize::from(std::mem::replace(last, edge.from) != edge.from);
    }
    found.retain(|edge| {
        edge.kind != EdgeKind::Mention || users[edge.to as usize].0 <= COMMON_NAME.max(nodes / 10)
    });
}
