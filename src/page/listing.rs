//! Rows of cited sentences, shown as a list, a table or a Mermaid chart. A chart's diagram is drawn from its rows each
//! time, so it says nothing that a retraction cannot reach.

use catena_notes::markdown::escape::{escape, plain};
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::mermaid;

use crate::citation::Citation;
use crate::content::{Sentence, parse_sentences, render_sentences};

/// Joins the parts of a relation's label: subject, verb, object.
pub const ARROW: &str = " → ";
const CALLOUT: &str = "[!chart]";

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub layout: Layout,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    List,
    /// The headers, that of the labels first.
    Table(Vec<String>),
    /// With its title.
    Chart(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Plain text. It stands only as long as one of the cells does.
    pub label: String,
    /// One, unless it is a table.
    pub cells: Vec<Vec<Sentence>>,
}

impl Listing {
    /// Without empty rows and columns; `None` if nothing is left.
    pub fn tidied(mut self) -> Option<Self> {
        self.rows
            .retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
        if let Layout::Table(headers) = &mut self.layout {
            for column in (1..headers.len()).rev() {
                if self.rows.iter().all(|row| row.cells[column - 1].is_empty()) {
                    headers.remove(column);
                    self.rows
                        .iter_mut()
                        .for_each(|row| drop(row.cells.remove(column - 1)));
                }
            }
        }
        (!self.rows.is_empty()).then_some(self)
    }

    pub(super) fn render(&self, label_of: &mut dyn FnMut(&Citation) -> String) -> String {
        let mut lines = Vec::new();
        if let Layout::Table(headers) = &self.layout {
            let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
            lines.push(line(headers.iter().map(|header| escape(header)).collect()));
            lines.push(line(vec!["---".into(); headers.len()]));
            for Row { label, cells } in &self.rows {
                let cells = cells
                    .iter()
                    .map(|cell| in_links(&render_sentences(cell, label_of), "|", "\\|"));
                lines.push(line([escape(label)].into_iter().chain(cells).collect()));
            }
            return lines.join("\n");
        }
        for Row { label, cells } in &self.rows {
            let label = if label.is_empty() {
                String::new()
            } else {
                format!("**{}:** ", escape(label))
            };
            lines.push(format!(
                "- {label}{}",
                render_sentences(&cells.concat(), label_of)
            ));
        }
        let Layout::Chart(title) = &self.layout else {
            return lines.join("\n");
        };
        let head = format!(
            "{CALLOUT} {}\n```mermaid\n{}\n```",
            escape(title),
            self.diagram()
        );
        head.lines()
            .chain(lines.iter().map(String::as_str))
            .map(|line| format!("> {}", line.trim_end()))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Bars if every label is `Name = 657` with no minus, and otherwise a flowchart.
    fn diagram(&self) -> String {
        let amount = |row: &Row| {
            let (name, figure) = row.label.rsplit_once(" = ")?;
            // "1,200" is left alone, since it is another number in German.
            Some((
                name.to_owned(),
                figure
                    .parse::<f64>()
                    .ok()
                    .filter(|figure| (0.0..f64::INFINITY).contains(figure))?,
            ))
        };
        if let Some(bars) = self.rows.iter().map(amount).collect::<Option<Vec<_>>>() {
            return mermaid::bars(
                &bars,
                bars.iter().map(|(_, figure)| *figure).fold(0.0, f64::max),
            );
        }
        let (mut names, mut lines) = (Vec::<String>::new(), vec!["flowchart LR".to_owned()]);
        let mut node = |name: &str| {
            let at = names
                .iter()
                .position(|known| known == name)
                .unwrap_or(names.len());
            names.extend((at == names.len()).then(|| name.into()));
            format!("n{at}[{}]", mermaid::label(name))
        };
        for row in &self.rows {
            let line = match row.label.split(ARROW).collect::<Vec<_>>()[..] {
                [from, verb, to] => {
                    format!("{} -->|{}| {}", node(from), mermaid::label(verb), node(to))
                }
                [from, to] => format!("{} --> {}", node(from), node(to)),
                _ => node(&row.label),
            };
            lines.extend((!lines.contains(&line)).then_some(line));
        }
        lines.join("\n")
    }

    /// Whether a block is shaped like a listing. Prose that starts so is escaped.
    pub(super) fn starts(text: &str) -> bool {
        text.starts_with('|')
            || item(text).is_some()
            || text.trim_start_matches(['>', ' ']).starts_with(CALLOUT)
    }

    pub(super) fn parse(
        text: &str,
        citation_of: &dyn Fn(&str) -> Option<Citation>,
    ) -> Option<Self> {
        let mut lines = text.lines().map(|line| line.trim_start_matches('>').trim());
        if text.starts_with('|') {
            let headers: Vec<String> = cells(lines.next()?)
                .iter()
                .map(|cell| plain(cell))
                .collect();
            let row = |line: &str| {
                let all = cells(line);
                let cell = |cell: &String| {
                    if cell.is_empty() {
                        Some(Vec::new())
                    } else {
                        parse_sentences(&in_links(cell, "\\|", "|"), citation_of)
                    }
                };
                let (label, rest) = all.split_first().filter(|_| all.len() == headers.len())?;
                Some(Row {
                    label: plain(label),
                    cells: rest.iter().map(cell).collect::<Option<_>>()?,
                })
            };
            let rows = lines.skip(1).map(row).collect::<Option<_>>()?;
            return Some(Self {
                layout: Layout::Table(headers),
                rows,
            });
        }
        let mut layout = Layout::List;
        if text.starts_with('>') {
            layout = Layout::Chart(plain(lines.next()?.strip_prefix(CALLOUT)?));
            lines.find(|line| *line == "```")?;
        }
        let mut items: Vec<String> = Vec::new();
        for line in lines.filter(|line| !line.is_empty()) {
            match item(line) {
                Some(words) => items.push(words.into()),
                None => items.last_mut()?.extend([" ", line]),
            }
        }
        let row = |item: &String| {
            let labelled = ["**", "__"]
                .iter()
                .find_map(|bold| item.strip_prefix(bold)?.split_once(&format!(":{bold} ")));
            let (label, words) = labelled.unwrap_or(("", item));
            Some(Row {
                label: plain(label),
                cells: vec![parse_sentences(words, citation_of)?],
            })
        };
        Some(Self {
            layout,
            rows: items.iter().map(row).collect::<Option<_>>()?,
        })
    }
}

fn item(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+'])
        .filter(|rest| rest.starts_with(' '))
        .map(str::trim)
}

/// A link's bar would end a table's cell.
fn in_links(markdown: &str, old: &str, new: &str) -> String {
    let piece = |(piece, raw): (Piece, &str)| {
        if matches!(piece, Piece::Link(_)) {
            raw.replace(old, new)
        } else {
            raw.into()
        }
    };
    pieces(markdown).into_iter().map(piece).collect()
}

fn cells(line: &str) -> Vec<String> {
    let (mut cells, mut escaped) = (Vec::<String>::new(), false);
    for c in line.chars() {
        match cells.last_mut() {
            Some(cell) if c != '|' || escaped => cell.push(c),
            _ => cells.push(String::new()),
        }
        escaped = c == '\\' && !escaped;
    }
    cells.pop();
    cells.iter().map(|cell| cell.trim().into()).collect()
}
