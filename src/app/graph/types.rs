//! What the graph's operations are asked, and what they answer.

use catena_notes::message::Message;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default)]
pub struct GraphRequest {
    /// By default the wiki, or every note where there is no wiki. `""` is the whole vault.
    pub folder: Option<String>,
    /// Whether to infer edges beside the written links.
    pub inferred: bool,
    pub seed: u32,
    /// The most hubs, bridges, surprises and gaps to list, each.
    pub limit: usize,
    /// Whether to return every node and edge too.
    pub map: bool,
}

impl Default for GraphRequest {
    fn default() -> Self {
        Self {
            folder: None,
            inferred: true,
            seed: 1,
            limit: 10,
            map: false,
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct GraphReportRequest {
    pub graph: GraphRequest,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GraphReport {
    /// The report note.
    pub path: String,
    #[serde(flatten)]
    pub changes: catena_store::change::report::Changed,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct GraphPathRequest {
    /// A page's path, title or alias.
    pub from: String,
    pub to: String,
    #[serde(default)]
    pub folder: Option<String>,
    /// By default true.
    #[serde(default)]
    pub inferred: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GraphPath {
    pub from: String,
    pub to: String,
    /// `None` where nothing connects the two.
    pub steps: Option<Vec<Connection>>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GraphInsight {
    pub pages: usize,
    /// Pairs of pages with a written link, either way.
    pub links: usize,
    /// Pairs with only an inferred edge.
    pub inferred: usize,
    /// Of the communities, over the written links.
    pub modularity: f64,
    /// Largest first. Every page is in exactly one.
    pub communities: Vec<Community>,
    pub hubs: Vec<Hub>,
    pub bridges: Vec<Bridge>,
    pub surprises: Vec<Connection>,
    /// Every relation that a cited sentence states.
    pub relations: Vec<Connection>,
    pub gaps: Vec<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<GraphMap>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Community {
    pub label: String,
    /// The best connected first.
    pub pages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Hub {
    pub path: String,
    pub title: String,
    /// The pages that it links to or from.
    pub degree: usize,
    /// A position in `communities`.
    pub community: u32,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Bridge {
    pub path: String,
    pub title: String,
    /// Positions in `communities`: its own, then those that it links with most.
    pub joins: Vec<u32>,
}

/// An edge, with the words behind it.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Connection {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    pub inferred: bool,
    pub relation: Option<Relation>,
    /// The page that holds the sentence.
    pub page: String,
    pub line: usize,
    /// Plain text.
    pub sentence: String,
    pub citations: Vec<CitedWords>,
}

/// Reads as a sentence: subject, name, object.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Relation {
    pub subject: String,
    /// Such as `works at`.
    pub name: &'static str,
    pub object: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct CitedWords {
    pub source: String,
    /// A heading, or `page=4`.
    pub location: Option<String>,
    pub quote: String,
}

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    /// One page links to the other.
    Link,
    /// One page names the other, or a cited sentence relates the two.
    Mention,
    /// Both cite the same passage.
    SharedPassage,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Gap {
    pub kind: GapKind,
    /// Plain text, fit to be asked.
    pub question: Message,
    /// Why it is a gap.
    pub reason: Message,
    pub pages: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    Dispute,
    MissingPage,
    MissingLink,
    SingleSource,
    Apart,
    Isolated,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GraphMap {
    pub nodes: Vec<MapNode>,
    pub edges: Vec<MapEdge>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MapNode {
    pub path: String,
    pub title: String,
    pub kind: String,
    pub community: u32,
    pub degree: usize,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MapEdge {
    /// Positions in `nodes`. With a relation, from its subject to its object.
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relation: Option<&'static str>,
}
