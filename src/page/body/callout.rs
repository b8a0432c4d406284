//! Callouts, and the two kinds that mean something to the core: disputes and charts.

use catena_notes::markdown::escape::escape;
use catena_notes::mermaid;

use super::block::{Block, Kind};
use super::claim::Claim;
use super::traversal::{claims, claims_mut};
use crate::body::runs::runs;
use crate::citation::Citation;

pub(crate) const DISPUTE: &str = "dispute";
pub(crate) const RESOLVED: &str = "resolved";
pub(crate) const CHART: &str = "chart";
/// Joins the parts of a relation in a chart's label: subject, verb, object.
pub const ARROW: &str = " → ";

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Callout {
    /// What stands between `[!` and `]`. Empty for a plain block quote.
    pub kind: String,
    pub title: Claim,
    pub blocks: Vec<Block>,
    /// The `+` or `-` that lets it fold.
    pub(crate) fold: Option<char>,
}

impl Callout {
    pub fn new(kind: &str, title: Claim, blocks: Vec<Block>) -> Self {
        Self {
            kind: kind.into(),
            title,
            blocks,
            fold: None,
        }
    }

    /// Whether it is a dispute, open or settled.
    pub fn is_dispute(&self) -> bool {
        self.kind.eq_ignore_ascii_case(DISPUTE) || self.is_resolved()
    }

    pub fn is_resolved(&self) -> bool {
        self.kind.eq_ignore_ascii_case(RESOLVED)
    }

    /// The statements of each side of a dispute, without the label that names its source.
    pub fn sides(&self) -> Vec<Vec<&Claim>> {
        let statements = |item| {
            claims(item)
                .into_iter()
                .filter(|claim| !is_origin(claim))
                .collect()
        };
        self.items().map(|item| statements(item)).collect()
    }

    /// Who says so and when, for each side of a dispute.
    pub fn origins(&self) -> Vec<String> {
        let origin = |item: &Vec<Block>| match claims(item).first() {
            Some(claim) if is_origin(claim) => claim.plain().trim_end_matches(':').into(),
            _ => String::new(),
        };
        self.items().map(origin).collect()
    }

    /// Settles a dispute for the side at this index, or with `None` for all sides.
    pub fn settle(&mut self, kept: Option<usize>) {
        self.kind = RESOLVED.into();
        self.strike_sides(&|side| kept.is_some_and(|kept| kept != side));
    }

    /// Opens a settled dispute again, with every side standing.
    pub fn reopen(&mut self) {
        self.kind = DISPUTE.into();
        self.strike_sides(&|_| false);
    }

    /// Names the sources of each side afresh. `origin_of` gives the title and date of a citation's source.
    pub fn name_sides(&mut self, origin_of: &dyn Fn(&Citation) -> String) {
        for item in self.items_mut() {
            let origin = origin_of_side(&claims(item), origin_of);
            if let Some(Block {
                kind: Kind::Paragraph(paragraph),
                ..
            }) = item.first_mut()
            {
                match paragraph.first_mut() {
                    _ if origin.is_empty() => {}
                    Some(first) if first.is_persons() => {}
                    Some(first)
                        if is_origin(first) && first.plain() == origin_label(&origin).plain() => {}
                    Some(first) if is_origin(first) => *first = origin_label(&origin),
                    _ => paragraph.insert(0, origin_label(&origin)),
                }
            }
        }
    }

    fn strike_sides(&mut self, is_struck: &dyn Fn(usize) -> bool) {
        for (side, item) in self.items_mut().enumerate() {
            for claim in claims_mut(item)
                .into_iter()
                .filter(|claim| claim.is_cited())
            {
                claim.set_superseded(is_struck(side));
            }
        }
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &Vec<Block>> {
        self.blocks
            .iter()
            .filter(|block| matches!(block.kind, Kind::List(_)))
            .flat_map(Block::children)
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut Vec<Block>> {
        self.blocks
            .iter_mut()
            .filter(|block| matches!(block.kind, Kind::List(_)))
            .flat_map(Block::children_mut)
    }

    /// A chart's Mermaid code. It is drawn from the items' bold labels each time, so it says nothing that a retraction
    /// cannot reach: bars if every label is `Name = 657`, and otherwise a flowchart.
    pub(crate) fn diagram(&self) -> String {
        let label = |item: &Vec<Block>| {
            let first = runs(&claims(item).first()?.text);
            let bold: String = first
                .iter()
                .take_while(|run| run.style.bold)
                .map(|run| run.plain())
                .collect();
            Some(bold.trim_end_matches(':').to_owned())
        };
        let labels: Vec<String> = self.items().filter_map(label).collect();
        let code = bars(&labels).unwrap_or_else(|| flowchart(&labels));
        format!("```mermaid\n{code}\n```")
    }
}

impl Block {
    /// An open dispute. Each side has its origin (who says so, and when) and its statements.
    pub fn dispute(question: &str, sides: Vec<(String, Vec<Claim>)>) -> Self {
        let item =
            |(origin, claims): (String, Vec<Claim>)| [vec![origin_label(&origin)], claims].concat();
        let list = Self::list(sides.into_iter().map(item).collect());
        Self::new(Kind::Callout(Callout::new(
            DISPUTE,
            Claim::label(question),
            vec![list],
        )))
    }

    /// A diagram above the list that it is drawn from. A row's label is `A → verb → B` or `Name = 5`.
    pub fn chart(title: &str, rows: Vec<(String, Vec<Claim>)>) -> Self {
        let item = |(label, claims): (String, Vec<Claim>)| {
            [
                vec![Claim {
                    text: format!("**{}:**", escape(&label)),
                    ..Claim::default()
                }],
                claims,
            ]
            .concat()
        };
        let blocks = vec![
            Self::new(Kind::Diagram),
            Self::list(rows.into_iter().map(item).collect()),
        ];
        Self::new(Kind::Callout(Callout::new(
            CHART,
            Claim::label(title),
            blocks,
        )))
    }

    pub fn as_dispute(&self) -> Option<&Callout> {
        match &self.kind {
            Kind::Callout(callout) if callout.is_dispute() => Some(callout),
            _ => None,
        }
    }

    pub fn as_dispute_mut(&mut self) -> Option<&mut Callout> {
        match &mut self.kind {
            Kind::Callout(callout) if callout.is_dispute() => Some(callout),
            _ => None,
        }
    }
}

/// Whether a claim is the label that opens a side: `*Title, date:*`.
pub(crate) fn is_origin(claim: &Claim) -> bool {
    !claim.is_cited()
        && [":*", ":_", ":**", ":__"]
            .iter()
            .any(|end| claim.text.ends_with(end))
}

fn origin_label(origin: &str) -> Claim {
    Claim {
        text: format!("*{}:*", escape(origin)),
        ..Claim::default()
    }
}

fn origin_of_side(side: &[&Claim], origin_of: &dyn Fn(&Citation) -> String) -> String {
    let mut origins: Vec<String> = Vec::new();
    for origin in side
        .iter()
        .flat_map(|claim| &claim.citations)
        .map(origin_of)
    {
        if !origins.contains(&origin) {
            origins.push(origin);
        }
    }
    origins.join("; ")
}

fn bars(labels: &[String]) -> Option<String> {
    let amount = |label: &String| {
        let (name, figure) = label.rsplit_once(" = ")?;
        // "1,200" is left alone, since it is another number in German.
        let figure = figure
            .parse::<f64>()
            .ok()
            .filter(|figure| (0.0..f64::INFINITY).contains(figure))?;
        Some((name.to_owned(), figure))
    };
    let bars: Vec<(String, f64)> = labels.iter().map(amount).collect::<Option<_>>()?;
    Some(mermaid::bars(
        &bars,
        bars.iter().map(|(_, figure)| *figure).fold(0.0, f64::max),
    ))
}

fn flowchart(labels: &[String]) -> String {
    let mut names: Vec<String> = Vec::new();
    let mut node = |name: &str| {
        let at = names
            .iter()
            .position(|known| known == name)
            .unwrap_or(names.len());
        if at == names.len() {
            names.push(name.into());
        }
        format!("n{at}[{}]", mermaid::label(name))
    };
    let mut lines = vec!["flowchart LR".to_owned()];
    for label in labels {
        let line = match label.split(ARROW).collect::<Vec<_>>()[..] {
            [from, verb, to] => {
                format!("{} -->|{}| {}", node(from), mermaid::label(verb), node(to))
            }
            [from, to] => format!("{} --> {}", node(from), node(to)),
            _ => node(label),
        };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.join("\n")
}
