//! Word's automatic numbers. The file holds only the rules, and "clause 1.2" means nothing without the count.

use std::collections::HashMap;

use super::styles::{is_on, value};
use crate::counters::formatted;
use crate::markup::{Node, Tree};

const LEVELS: usize = 9;

/// A document's lists, and how far each has counted.
#[derive(Default)]
pub struct Numbering {
    lists: HashMap<String, List>,
    /// Lists that share a definition share its count.
    counts: HashMap<String, [Option<u32>; LEVELS]>,
}

struct List {
    definition: String,
    levels: [Level; LEVELS],
    /// The levels that start again where this list is first used.
    restarts: Vec<usize>,
}

#[derive(Clone, Default)]
struct Level {
    start: u32,
    format: String,
    /// Such as `%1.%2`.
    pattern: String,
    /// It shows the levels above it in digits.
    is_legal: bool,
}

impl Numbering {
    pub fn read(tree: Option<Tree>) -> Self {
        let mut numbering = Self::default();
        let Some(tree) = tree else { return numbering };
        let definitions: HashMap<&str, Node> = tree
            .root()
            .all("abstractnum")
            .filter_map(|one| Some((one.attribute("w:abstractnumid")?, one)))
            .collect();
        let by_style: HashMap<&str, Node> = definitions
            .values()
            .filter_map(|one| Some((value(*one, "w:stylelink")?, *one)))
            .collect();
        let index = |node: Node| {
            node.attribute("w:ilvl")?
                .parse::<usize>()
                .ok()
                .filter(|at| *at < LEVELS)
        };
        for instance in tree.root().all("num") {
            let Some(definition) =
                value(instance, "w:abstractnumid").and_then(|id| definitions.get(id))
            else {
                continue;
            };
            let definition = value(*definition, "w:numstylelink")
                .and_then(|style| by_style.get(style))
                .unwrap_or(definition);
            let mut list = List {
                definition: definition
                    .attribute("w:abstractnumid")
                    .unwrap_or_default()
                    .into(),
                levels: Default::default(),
                restarts: Vec::new(),
            };
            for level in definition.all("lvl").chain(instance.all("lvl")) {
                if let Some(at) = index(level) {
                    list.levels[at] = Level::read(level);
                }
            }
            for change in instance.all("lvloverride") {
                if let (Some(at), Some(Ok(start))) = (
                    index(change),
                    value(change, "w:startoverride").map(str::parse),
                ) {
                    list.levels[at].start = start;
                    list.restarts.push(at);
                }
            }
            numbering.lists.insert(
                instance.attribute("w:numid").unwrap_or_default().into(),
                list,
            );
        }
        numbering
    }

    /// Counts a paragraph, and gives the number that it shows. A bullet has none.
    pub fn next(&mut self, list: &str, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(list)?;
        let counts = self.counts.entry(list.definition.clone()).or_default();
        list.restarts.drain(..).for_each(|at| counts[at] = None);
        let level = &list.levels[depth];
        counts[depth] = Some(counts[depth].map_or(level.start, |count| count.saturating_add(1)));
        counts[depth + 1..].fill(None);
        if level.format == "bullet" {
            return None;
        }
        let mut label = level.pattern.clone();
        for (at, above) in list.levels.iter().enumerate().take(depth + 1) {
            let count = *counts[at].get_or_insert(above.start);
            let format = if level.is_legal {
                "decimal"
            } else {
                &above.format
            };
            label = label.replace(&format!("%{}", at + 1), &formatted(count, format));
        }
        label.contains(char::is_alphanumeric).then_some(label)
    }
}

impl Level {
    fn read(level: Node) -> Self {
        Self {
            start: value(level, "w:start")
                .and_then(|start| start.parse().ok())
                .unwrap_or(0),
            format: value(level, "w:numfmt").unwrap_or("decimal").into(),
            pattern: value(level, "w:lvltext")
                .unwrap_or_default()
                .chars()
                .take(80)
                .collect(),
            is_legal: is_on(Some(level), "w:islgl"),
        }
    }
}
