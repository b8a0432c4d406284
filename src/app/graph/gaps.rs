//! What the wiki does not know yet, as questions. The kinds take turns, so that no one kind fills the list.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::network::Tally;
use catena_notes::order::ranked;
use catena_page::names::spelling_key;
use catena_store::wiki::Wiki;

use super::insight::Shape;
use super::types::{Gap, GapKind};

/// Only this many of the best connected pages are searched for missing links and thin evidence.
const CENTRAL: usize = 200;
const LEAST_IN_COMMON: u32 = 3;
/// Only this many of the largest communities are expected to touch.
const MAJOR: usize = 8;

pub fn gaps(wiki: &Wiki, shape: &Shape, limit: usize) -> Vec<Gap> {
    let finder = Finder { wiki, shape, limit };
    let kinds = [
        finder.disputes(),
        finder.missing_pages(),
        finder.missing_links(),
        finder.single_sources(),
        finder.apart(),
        finder.isolated(),
    ];
    let rounds = 0..kinds.iter().map(Vec::len).max().unwrap_or(0);
    rounds
        .flat_map(|round| kinds.iter().filter_map(move |gaps| gaps.get(round)))
        .take(limit)
        .cloned()
        .collect()
}

struct Finder<'a> {
    wiki: &'a Wiki<'a>,
    shape: &'a Shape<'a>,
    limit: usize,
}

impl Finder<'_> {
    fn path(&self, node: usize) -> &str {
        &self.shape.graph.nodes[node].path
    }

    fn title(&self, node: usize) -> &str {
        &self.shape.graph.nodes[node].title
    }

    fn gap(&self, kind: GapKind, question: Message, reason: Message, nodes: &[usize]) -> Gap {
        Gap {
            kind,
            question,
            reason,
            pages: nodes.iter().map(|&node| self.path(node).into()).collect(),
        }
    }

    fn central(&self) -> impl Iterator<Item = usize> {
        let is_central = |node: &usize| self.shape.links.degree(*node) >= LEAST_IN_COMMON as usize;
        self.shape
            .by_degree
            .iter()
            .copied()
            .take(CENTRAL)
            .take_while(is_central)
    }

    fn disputes(&self) -> Vec<Gap> {
        let vault = self.wiki.vault();
        let is_disputed = |node: &&usize| {
            vault
                .text(self.path(**node))
                .is_some_and(|text| text.contains("[!dispute]"))
        };
        let mut gaps = Vec::new();
        for &node in self
            .shape
            .by_degree
            .iter()
            .filter(is_disputed)
            .take(self.limit)
        {
            for dispute in self
                .wiki
                .page(self.path(node))
                .unwrap_or_default()
                .disputes()
            {
                if !dispute.is_resolved() {
                    let question = message!(
                        gap_dispute,
                        "{page}: which source is right about “{topic}”?",
                        page = self.title(node),
                        topic = dispute.title.plain()
                    );
                    gaps.push(self.gap(
                        GapKind::Dispute,
                        question,
                        message!(gap_dispute_why, "The sources disagree."),
                        &[node],
                    ));
                }
            }
        }
        gaps
    }

    /// Names that several pages link to in vain, or that several sources mention.
    fn missing_pages(&self) -> Vec<Gap> {
        let (graph, catalog) = (self.shape.graph, &self.wiki.catalog);
        let mut wanted: BTreeMap<String, (&str, BTreeSet<&str>)> = BTreeMap::new();
        let by_pages = graph.wanted.iter().flat_map(|(name, nodes)| {
            nodes
                .iter()
                .map(move |&node| (name, self.path(node as usize)))
        });
        let records = catalog.records.values().filter(|record| record.is_active());
        let by_sources = records.flat_map(|record| {
            record
                .wanted
                .iter()
                .map(|name| (name, record.page.as_str()))
        });
        for (name, path) in by_pages.chain(by_sources) {
            wanted
                .entry(spelling_key(name))
                .or_insert((name, BTreeSet::new()))
                .1
                .insert(path);
        }
        // A link with the wrong folder is a matter for lint: the page is there.
        let exists = |name: &str| !self.wiki.vault().named(&format!("{name}.md")).is_empty();
        wanted.retain(|key, (name, paths)| {
            paths.len() > 1
                && catalog.with_key(key).is_empty()
                && !catalog.was_removed(name)
                && !exists(name)
        });
        let wanted: Vec<_> = wanted.into_values().collect();
        let gap = |at: usize| Gap {
            kind: GapKind::MissingPage,
            question: message!(
                gap_missing,
                "What is known about {name}?",
                name = one_line(wanted[at].0)
            ),
            reason: message!(
                gap_missing_why,
                "{pages} pages ask for it, and it has none.",
                pages = wanted[at].1.len()
            ),
            pages: wanted[at]
                .1
                .iter()
                .take(5)
                .map(|&path| path.into())
                .collect(),
        };
        ranked(wanted.iter().map(|(_, paths)| paths.len() as f64).collect())
            .into_iter()
            .take(self.limit)
            .map(gap)
            .collect()
    }

    /// Pages that share most of their neighbours and never name each other.
    fn missing_links(&self) -> Vec<Gap> {
        let links = &self.shape.links;
        let mut tally = Tally::new(links.nodes());
        let mut found: Vec<(usize, usize, u32, f64)> = Vec::new();
        for node in self.central() {
            links
                .neighbours(node)
                .flat_map(|third| links.neighbours(third))
                .for_each(|other| tally.add(other as u32, 1));
            let overlap = |other: usize, common: u32| {
                f64::from(common)
                    / (links.degree(node) + links.degree(other) - common as usize) as f64
            };
            let candidates =
                std::iter::from_fn(|| tally.pop()).map(|(other, common)| (other as usize, common));
            let best = candidates
                .filter(|&(other, common)| {
                    common >= LEAST_IN_COMMON && other != node && overlap(other, common) >= 0.25
                })
                .filter(|&(other, _)| self.shape.graph.edge(node, other).is_none())
                .max_by_key(|&(_, common)| common);
            if let Some((other, common)) =
                best.filter(|(other, _)| !found.iter().any(|it| (it.0, it.1) == (*other, node)))
            {
                found.push((
                    node,
                    other,
                    common,
                    overlap(other, common) * f64::from(common),
                ));
            }
        }
        let gap = |at: usize| {
            let (one, other, common, _) = found[at];
            let reason = message!(
                gap_unlinked_why,
                "They have {common} neighbours in common, and neither names the other.",
                common
            );
            self.gap(
                GapKind::MissingLink,
                self.how_related(one, other),
                reason,
                &[one, other],
            )
        };
        ranked(found.iter().map(|it| it.3).collect())
            .into_iter()
            .take(self.limit)
            .map(gap)
            .collect()
    }

    fn how_related(&self, one: usize, other: usize) -> Message {
        message!(
            gap_related,
            "How are {one} and {other} related?",
            one = self.title(one),
            other = self.title(other)
        )
    }

    fn single_sources(&self) -> Vec<Gap> {
        let gap = |node: usize| {
            let page = (self.wiki.catalog.records.len() > 1)
                .then(|| self.wiki.page(self.path(node)))??;
            let sources: BTreeSet<&str> = page
                .citations()
                .map(|citation| citation.source.as_str())
                .collect();
            let question = message!(
                gap_one_source,
                "What do other sources say about {page}?",
                page = self.title(node)
            );
            let reason = message!(
                gap_one_source_why,
                "It is linked with {pages} pages, and rests on one source.",
                pages = self.shape.links.degree(node)
            );
            (sources.len() == 1).then(|| self.gap(GapKind::SingleSource, question, reason, &[node]))
        };
        self.central().filter_map(gap).take(self.limit).collect()
    }

    fn apart(&self) -> Vec<Gap> {
        let members = &self.shape.partition.members;
        let major = members
            .iter()
            .take(MAJOR)
            .take_while(|nodes| nodes.len() >= 3)
            .count();
        let pairs = (0..major).flat_map(|other| (0..other).map(move |one| (one, other)));
        let gap = |(one, other): (usize, usize)| {
            let (one, other) = (&members[one], &members[other]);
            let reason = message!(
                gap_apart_why,
                "Nothing joins their communities, of {one} and {other} pages.",
                one = one.len(),
                other = other.len()
            );
            self.gap(
                GapKind::Apart,
                self.how_related(one[0], other[0]),
                reason,
                &[one[0], other[0]],
            )
        };
        pairs
            .filter(|&(one, other)| {
                !self
                    .shape
                    .crossings
                    .contains_key(&(one as u32, other as u32))
            })
            .map(gap)
            .collect()
    }

    fn isolated(&self) -> Vec<Gap> {
        let graph = self.shape.graph;
        let alone = self
            .shape
            .partition
            .members
            .iter()
            .filter(|nodes| nodes.len() == 1 && graph.nodes.len() > 1);
        let gap = |node: usize| {
            let question = message!(
                gap_alone,
                "How does {page} relate to the rest?",
                page = self.title(node)
            );
            self.gap(
                GapKind::Isolated,
                question,
                message!(gap_alone_why, "Nothing connects it to another page."),
                &[node],
            )
        };
        alone
            .map(|nodes| nodes[0])
            .filter(|&node| !graph.nodes[node].is_listing)
            .take(self.limit)
            .map(gap)
            .collect()
    }
}
