//! The forms of a saved answer. Whatever the form, every statement is a cited sentence, so retraction reaches it.

use catena_compile::evidence::check::{Claim, Warnings};
use catena_compile::evidence::quote::{Numbered, Quote};
use catena_notes::error::Result;
use catena_notes::markdown::escape::{escape, escape_prose};
use catena_notes::wording::truncate;
use catena_notes::{dates, order};
use catena_page::Claim as Sentence;
use catena_page::citation::Citation;
use catena_page::{ARROW, Block, Kind, Table};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, reply};
use catena_store::wiki::Wiki;
use catena_store::wiki::linker::mentions;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::answer::Paragraphs;
use super::reply::{is_fair_label, setting};

const SYSTEM: &str = include_str!("../prompts/form.md");
const MAX_ROWS: usize = 16;
const MAX_COLUMNS: usize = 6;
const BULLETS_PER_SLIDE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Article,
    Table,
    Timeline,
    Chart,
    Slides,
    Canvas,
}

/// Labelled rows of cited sentences.
struct Listing {
    layout: Layout,
    rows: Vec<Row>,
}

enum Layout {
    List,
    /// The headers, that of the labels first.
    Table(Vec<String>),
    /// With its title.
    Chart(String),
}

struct Row {
    label: String,
    /// One, unless it is a table.
    cells: Vec<Vec<Sentence>>,
}

impl Listing {
    /// Without empty rows and columns; `None` if nothing is left.
    fn tidied(mut self) -> Option<Self> {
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

    fn block(self) -> Block {
        let rows = self.rows.into_iter();
        match self.layout {
            Layout::Chart(title) => Block::chart(
                &title,
                rows.map(|row| (row.label, row.cells.concat())).collect(),
            ),
            Layout::Table(headers) => {
                let label = |text: &String| {
                    Vec::from_iter((!text.is_empty()).then(|| Sentence::label(text)))
                };
                let rows = rows
                    .map(|row| [vec![label(&row.label)], row.cells].concat())
                    .collect();
                Block::new(Kind::Table(Table::new(
                    headers.iter().map(label).collect(),
                    rows,
                )))
            }
            Layout::List => {
                let label = |row: &Row| Sentence {
                    text: format!("**{}:**", escape(&row.label)),
                    ..Sentence::default()
                };
                let item = |row: Row| {
                    (!row.label.is_empty())
                        .then(|| label(&row))
                        .into_iter()
                        .chain(row.cells.concat())
                        .collect()
                };
                Block::list(rows.map(item).collect())
            }
        }
    }
}

/// An answer whose quotes have been found in their sources again.
pub struct Material<'a> {
    pub wiki: &'a Wiki<'a>,
    pub question: &'a str,
    pub title: &'a str,
    pub paragraphs: Paragraphs,
    pub quotes: Vec<Quote>,
}

impl Material<'_> {
    pub async fn contents(
        &self,
        form: Form,
        model: &Model<'_>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Block>> {
        let name = match form {
            Form::Article => return Ok(self.article()),
            Form::Slides => return Ok(self.slides()),
            Form::Canvas => return Ok(self.cards()),
            Form::Table => "comparison table",
            Form::Timeline => "timeline",
            Form::Chart => "chart",
        };
        let mut listing = None;
        if !model.is_builtin() {
            match self
                .by_model(form, instructions(name), model, warnings)
                .await
            {
                Err(error) if model::is_bad_reply(&error) => warnings.warn(error.message),
                laid_out => listing = laid_out?.tidied(),
            }
        }
        let Some(mut listing) = listing.or_else(|| self.by_rule(form).tidied()) else {
            warnings.warn(format!(
                "The answer has nothing to put in a {name}, so it was saved as an article."
            ));
            return Ok(self.article());
        };
        if form == Form::Timeline {
            order::by_text(&mut listing.rows, |row| {
                dates::iso(&row.label).unwrap_or_else(|| "undated".into())
            });
        }
        // A sentence that the listing does not cover stays, above it.
        let listing = listing.block();
        let is_covered = |sentence: &Sentence| {
            sentence
                .citations
                .iter()
                .all(|own| listing.citations().any(|other| other.is_same(own)))
        };
        let lead = self
            .sentences()
            .enumerate()
            .filter(|(at, sentence)| !is_covered(sentence) || (*at == 0 && !model.is_builtin()));
        let lead: Vec<Sentence> = lead.map(|(_, sentence)| sentence.clone()).collect();
        Ok((!lead.is_empty())
            .then_some(Block::paragraph(lead))
            .into_iter()
            .chain([listing.clone()])
            .collect())
    }

    fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.paragraphs.iter().flat_map(|(_, sentences)| sentences)
    }

    fn is_set_aside(&self, citation: &Citation) -> bool {
        self.sentences()
            .any(|sentence| sentence.superseded && sentence.cites(citation))
    }

    fn origin(&self, sentence: &Sentence) -> String {
        let quote = self
            .quotes
            .iter()
            .find(|quote| sentence.cites(&quote.citation));
        quote.map_or_else(String::new, |quote| truncate(&quote.title, 60))
    }

    fn article(&self) -> Vec<Block> {
        let mut contents = Vec::new();
        for (heading, sentences) in &self.paragraphs {
            contents.extend(heading.clone().map(|text| Block::heading(2, &text)));
            contents.push(Block::paragraph(sentences.clone()));
        }
        contents
    }

    /// Marp starts a slide at each heading. The footnotes follow the last one, which lists the sources.
    fn slides(&self) -> Vec<Block> {
        let list = |sentences: &[Sentence]| {
            Block::list(
                sentences
                    .iter()
                    .map(|sentence| vec![sentence.clone()])
                    .collect(),
            )
        };
        let mut sections: Vec<(&str, Vec<Sentence>)> = vec![(self.title, Vec::new())];
        for (heading, sentences) in &self.paragraphs {
            sections.extend(heading.as_deref().map(|heading| (heading, Vec::new())));
            sections
                .last_mut()
                .into_iter()
                .for_each(|(_, all)| all.extend(sentences.iter().cloned()));
        }
        let mut contents = Vec::new();
        for (heading, sentences) in &sections {
            for (number, bullets) in (1..).zip(sentences.chunks(BULLETS_PER_SLIDE)) {
                let heading: String = if number == 1 {
                    (*heading).into()
                } else {
                    format!("{heading} ({number})")
                };
                contents.extend([Block::heading(2, &heading), list(bullets)]);
            }
        }
        let mut sources: Vec<Sentence> = Vec::new();
        for quote in &self.quotes {
            if !sources
                .iter()
                .any(|known| known.citations[0].source == quote.citation.source)
            {
                sources.push(Sentence {
                    text: escape(&quote.origin()),
                    citations: vec![quote.citation.clone()],
                    ..Sentence::default()
                });
            }
        }
        contents.extend([Block::heading(2, "Sources"), list(&sources)]);
        contents
    }

    /// A section for each sentence, which the canvas shows as a card.
    fn cards(&self) -> Vec<Block> {
        let card = |(number, sentence): (usize, &Sentence)| {
            [
                Block::heading(2, &format!("Point {number}")),
                Block::paragraph(vec![sentence.clone()]),
            ]
        };
        (1..).zip(self.sentences()).flat_map(card).collect()
    }

    async fn by_model(
        &self,
        form: Form,
        system: String,
        model: &Model<'_>,
        warnings: &mut Warnings,
    ) -> Result<Listing> {
        let shown = Numbered::new(self.quotes.iter().cloned());
        let said: Vec<String> = self.sentences().map(Sentence::plain).collect();
        let text = format!(
            "# Passages\n{}\n\n# Question\n{}\n\n# Answer\n{}",
            shown.render(),
            self.question,
            truncate(&said.join(" "), 3000)
        );
        let laid_out = model
            .json(&Prompt {
                task: "form",
                input: serde_json::Value::Null,
                system,
                text,
                shape: Some(shape(form)),
            })
            .await?;

        let all: String = self.quotes.iter().map(setting).collect();
        let header = |value: &Value| {
            Some(reply::text(value))
                .filter(|text| is_fair_label(text, &all))
                .unwrap_or_default()
        };
        let mut columns: Vec<String> = reply::items(&laid_out["columns"])
            .iter()
            .take(MAX_COLUMNS)
            .map(header)
            .collect();
        let given = reply::items(&laid_out["rows"]);
        // The header of the labels is the one that models leave out.
        if form == Form::Table
            && given
                .iter()
                .any(|row| reply::items(&row["cells"]).len() == columns.len())
        {
            columns.insert(0, String::new());
        }
        let width = if form == Form::Table {
            columns.len().saturating_sub(1)
        } else {
            1
        };
        let mut rows = Vec::new();
        for row in given.iter().take(MAX_ROWS) {
            let label = Claim::from_text(&reply::text(&row["label"]))
                .text
                .replace(" -> ", ARROW);
            if form == Form::Chart && !label.contains(ARROW) && !label.contains(" = ") {
                warnings.warn(format!(
                    "Left out: “{}” is neither an amount nor a relation.",
                    truncate(&label, 120)
                ));
                continue;
            }
            let mut cells = vec![Vec::new(); width];
            for (cell, claim) in cells
                .iter_mut()
                .zip(reply::items(&row["cells"]).iter().map(Claim::read))
            {
                if !claim.text.contains(char::is_alphanumeric) {
                    continue;
                }
                // The label is checked with each cell, and a cell may be a bare figure.
                let mut whole = claim.clone();
                whole.text = format!("{label}: {}", claim.text);
                match whole.check(&shown, "", warnings) {
                    Ok(checked) if is_fair_label(&label, &all) => {
                        let citations = checked[0].citations.clone();
                        let struck = citations.iter().all(|citation| self.is_set_aside(citation));
                        cell.push(Sentence {
                            text: escape_prose(&claim.text),
                            citations,
                            superseded: struck,
                            ..Sentence::default()
                        });
                    }
                    Ok(_) => warnings.warn(format!(
                        "Left out: {}",
                        whole.fault("has a label that cannot be used")
                    )),
                    Err(fault) => warnings.warn(format!("Left out: {fault}")),
                }
            }
            rows.push(Row { label, cells });
        }
        let layout = match form {
            Form::Table => Layout::Table(columns),
            Form::Chart => Layout::Chart(header(&laid_out["title"])),
            _ => Layout::List,
        };
        Ok(Listing { layout, rows })
    }

    /// Without a model: a table by source, the sentences that have a date, or which source speaks of which subject.
    fn by_rule(&self, form: Form) -> Listing {
        let mut rows: Vec<Row> = Vec::new();
        for sentence in self.sentences() {
            let (text, origin) = (sentence.plain(), self.origin(sentence));
            let label = match form {
                Form::Table => Some(origin),
                Form::Chart => {
                    let subject = mentions(&text, &self.wiki.catalog)
                        .first()
                        .map(|(_, pages)| &self.wiki.catalog.pages[pages[0]].title);
                    Some(
                        [
                            origin.as_str(),
                            "on",
                            &truncate(subject.map_or(self.title, String::as_str), 60),
                        ]
                        .join(ARROW),
                    )
                }
                _ => dates::iso(&text),
            };
            match (
                rows.iter_mut()
                    .find(|row| Some(&row.label) == label.as_ref()),
                label,
            ) {
                (Some(row), _) if form == Form::Table => row.cells[0].push(sentence.clone()),
                (_, label) => rows.extend(label.map(|label| Row {
                    label,
                    cells: vec![vec![sentence.clone()]],
                })),
            }
        }
        let layout = match form {
            Form::Table => Layout::Table(vec!["Source".into(), "What it says".into()]),
            Form::Chart => Layout::Chart("Sources and their subjects".into()),
            _ => Layout::List,
        };
        Listing { layout, rows }
    }
}

/// The opening of the prompt's file, and its section for one form.
fn instructions(name: &str) -> String {
    let mut sections = SYSTEM.split("\n## ");
    let opening = sections.next().unwrap_or_default();
    format!(
        "{opening}{}",
        sections
            .find_map(|section| section.strip_prefix(name))
            .unwrap_or_default()
            .trim_end()
    )
}

/// A model writes the fields in this order, so a table's columns are settled before its cells.
fn shape(form: Form) -> Shape {
    let cells = Shape::sentence().some(if form == Form::Table {
        MAX_COLUMNS - 1
    } else {
        1
    });
    let rows = (
        "rows",
        Shape::Object(vec![("label", Shape::Text), ("cells", cells)]).some(MAX_ROWS),
    );
    Shape::Object(match form {
        Form::Table => vec![("columns", Shape::Text.some(MAX_COLUMNS)), rows],
        Form::Chart => vec![rows, ("title", Shape::Text)],
        _ => vec![rows],
    })
}
