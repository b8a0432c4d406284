//! The forms of a saved answer. Whatever the form, every statement is a cited claim, so retraction reaches it.

use catena_compile::evidence::quote::Quote;
use catena_notes::error::Result;
use catena_notes::markdown::escape::escape;
use catena_notes::wording::truncate;
use catena_notes::{dates, message, order};
use catena_page::{ARROW, Block, Claim, Kind, Table, claims, placed, retain};
use catena_store::model::prompt::Prompt;
use catena_store::model::{self};
use catena_store::wiki::linker::mentions;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsify::Tsify;

use super::markdown::{parse, prose};
use super::reader::without_own_numbers;
use super::save::Verifier;
use super::scope::Scope;

const SYSTEM: &str = include_str!("../prompts/form.md");
const BULLETS_PER_SLIDE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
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

impl Form {
    /// Its section of the prompt, if a model lays it out.
    fn name(self) -> Option<&'static str> {
        match self {
            Self::Table => Some("comparison table"),
            Self::Timeline => Some("timeline"),
            Self::Chart => Some("chart"),
            Self::Article | Self::Slides | Self::Canvas => None,
        }
    }

    fn is_met_by(self, block: &Block) -> bool {
        match (self, &block.kind) {
            (Self::Table, Kind::Table(_)) | (Self::Timeline, Kind::List(_)) => true,
            (Self::Chart, Kind::Callout(callout)) => {
                let is_drawable = |claim: &Claim| {
                    claim.text.starts_with("**")
                        && [ARROW, " = "].iter().any(|sign| claim.text.contains(sign))
                };
                callout.kind == "chart" && claims(&callout.blocks).into_iter().any(is_drawable)
            }
            _ => false,
        }
    }
}

/// The answer as the model lays it out, checked. `None` if this form or this model does not do that, or it failed.
/// Like `answer`, the result cites markers.
pub(super) async fn by_model(
    form: Form,
    question: &str,
    answer: &[Block],
    verifier: &Verifier<'_>,
) -> Result<Option<Vec<Block>>> {
    let Verifier {
        scope,
        evidence,
        model,
        ..
    } = verifier;
    if form == Form::Table && answer.iter().any(|block| form.is_met_by(block)) {
        return Ok(Some(answer.to_vec()));
    }
    let Some(name) = form.name().filter(|_| !model.is_builtin()) else {
        return Ok(None);
    };
    let (mut lines, mut passages) = (String::new(), Vec::new());
    for (number, statement) in (1..).zip(evidence.all()) {
        let origin = statement
            .quotes
            .first()
            .map(Quote::origin)
            .unwrap_or_default();
        lines += &format!(
            "\n[{number}] {origin}: {}",
            without_own_numbers(&statement.text)
        );
        passages.push(json!({"number": number, "text": statement.text}));
    }
    let text = format!(
        "# Passages{lines}\n\n# Question\n{question}\n\n# Answer\n{}",
        prose(answer)
    );
    let input = json!({"form": form, "passages": passages});
    let reply = match model
        .prose(&Prompt {
            task: "form",
            system: instructions(name),
            text,
            shape: None,
            input,
        })
        .await
    {
        Err(error) if model::is_bad_reply(&error) => {
            scope.warn(error.message);
            return Ok(None);
        }
        reply => reply?,
    };
    let mut laid_out = parse(&reply, scope, evidence, &|number| number);
    verifier.keep_supported(&mut laid_out).await?;
    if !laid_out
        .iter()
        .any(|block| form.is_met_by(block) && block.citations().next().is_some())
    {
        return Ok(None);
    }
    let rest = uncovered(answer.to_vec(), &laid_out);
    laid_out.extend(rest);
    Ok(Some(laid_out))
}

/// What is left of an answer beside the blocks that took over some of its citations.
fn uncovered(mut answer: Vec<Block>, others: &[Block]) -> Vec<Block> {
    let covered = claims(others);
    let is_covered = |claim: &Claim| {
        claim
            .citations
            .iter()
            .all(|own| covered.iter().any(|other| other.cites(own)))
    };
    retain(&mut answer, &mut |claim| {
        !claim.is_cited() || !is_covered(claim)
    });
    answer.retain(|block| block.heading_level().is_some() || block.citations().next().is_some());
    catena_page::remove_empty_sections(&mut answer);
    answer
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

/// The answer in a form that needs no model. It cites its quotes by now.
pub(super) fn by_rule(form: Form, title: &str, answer: Vec<Block>, scope: &Scope) -> Vec<Block> {
    let is_sentence = |place: &catena_page::Placed| {
        matches!(
            place.role,
            catena_page::Role::Sentence | catena_page::Role::Item
        )
    };
    let sentences = placed(&answer)
        .into_iter()
        .filter(is_sentence)
        .map(|place| place.claim)
        .filter(|claim| claim.is_cited());
    let sentences: Vec<&Claim> = sentences.collect();
    let source_of =
        |claim: &Claim| truncate(&Quote::from_page(scope.wiki, &claim.citations[0]).title, 60);
    let laid_out = match form {
        Form::Article => return answer,
        Form::Slides => return slides(title, &answer, scope),
        Form::Canvas => return cards(&answer),
        Form::Table => table_by_source(&sentences, &source_of),
        Form::Timeline => {
            let mut dated: Vec<(String, &Claim)> = sentences
                .iter()
                .filter_map(|claim| Some((dates::iso(&claim.plain())?, *claim)))
                .collect();
            order::by_text(&mut dated, |(date, _)| date.clone());
            Block::list(
                dated
                    .iter()
                    .map(|(date, claim)| vec![labelled(date, claim)])
                    .collect(),
            )
        }
        Form::Chart => {
            let relation = |claim: &&Claim| {
                let catalog = &scope.wiki.catalog;
                let subject = mentions(&claim.plain(), catalog)
                    .first()
                    .map(|(_, pages)| catalog.pages[pages[0]].title.clone());
                (
                    [
                        &source_of(claim),
                        "on",
                        &truncate(subject.as_deref().unwrap_or(title), 60),
                    ]
                    .join(ARROW),
                    vec![(*claim).clone()],
                )
            };
            Block::chart(
                "Sources and their subjects",
                sentences.iter().map(relation).collect(),
            )
        }
    };
    if laid_out.citations().next().is_none() {
        scope.warn(message!(
            saved_as_article,
            "The answer has nothing to put in that form, so it was saved as an article."
        ));
        return answer;
    }
    let mut blocks = uncovered(answer, std::slice::from_ref(&laid_out));
    blocks.push(laid_out);
    blocks
}

fn labelled(label: &str, claim: &Claim) -> Claim {
    Claim {
        text: format!("**{}:** {}", escape(label), claim.text),
        ..claim.clone()
    }
}

fn table_by_source(sentences: &[&Claim], source_of: &dyn Fn(&Claim) -> String) -> Block {
    let mut rows: Vec<Vec<Vec<Claim>>> = Vec::new();
    for &claim in sentences {
        let label = vec![Claim::label(&source_of(claim))];
        match rows.iter_mut().find(|row| row[0] == label) {
            Some(row) => row[1].push(claim.clone()),
            None => rows.push(vec![label, vec![claim.clone()]]),
        }
    }
    let header = ["Source", "What it says"].map(|name| vec![Claim::label(name)]);
    Block::new(Kind::Table(Table::new(header.into(), rows)))
}

/// The cited sentences of a paragraph or a list. `None` for a block that only makes sense whole, such as a table.
fn sentences_of(block: &Block) -> Option<Vec<Claim>> {
    let is_plain = |place: &catena_page::Placed| {
        matches!(
            place.role,
            catena_page::Role::Sentence | catena_page::Role::Item
        )
    };
    let places = placed(std::slice::from_ref(block));
    let cited = places
        .iter()
        .map(|place| place.claim)
        .filter(|claim| claim.is_cited());
    places
        .iter()
        .all(is_plain)
        .then(|| cited.cloned().collect())
}

/// Marp starts a slide at each heading. The footnotes follow the last one, which lists the sources.
fn slides(title: &str, answer: &[Block], scope: &Scope) -> Vec<Block> {
    let mut sections: Vec<(String, Vec<Block>)> = vec![(title.into(), Vec::new())];
    for block in answer {
        if let Some(heading) = block.section() {
            sections.push((heading, Vec::new()));
            continue;
        }
        let Some((_, bodies)) = sections.last_mut() else {
            continue;
        };
        let Some(sentences) = sentences_of(block) else {
            bodies.push(block.clone());
            continue;
        };
        for sentence in sentences {
            match bodies.last_mut().map(|body| &mut body.kind) {
                Some(Kind::List(list)) if list.items.len() < BULLETS_PER_SLIDE => {
                    list.items.push(vec![Block::paragraph(vec![sentence])])
                }
                _ => bodies.push(Block::list(vec![vec![sentence]])),
            }
        }
    }
    let mut blocks = Vec::new();
    for (heading, bodies) in sections {
        for (number, body) in (1..).zip(bodies) {
            let heading = if number == 1 {
                heading.clone()
            } else {
                format!("{heading} ({number})")
            };
            blocks.extend([Block::heading(2, &heading), body]);
        }
    }
    let mut sources: Vec<Vec<Claim>> = Vec::new();
    for citation in answer.iter().flat_map(Block::citations) {
        if sources
            .iter()
            .all(|known| known[0].citations[0].source != citation.source)
        {
            sources.push(vec![Claim::new(
                &Quote::from_page(scope.wiki, citation).origin(),
                vec![citation.clone()],
            )]);
        }
    }
    blocks.extend([Block::heading(2, "Sources"), Block::list(sources)]);
    blocks
}

/// A section for each sentence or table, which the canvas shows as a card.
fn cards(answer: &[Block]) -> Vec<Block> {
    let mut points = Vec::new();
    for block in answer
        .iter()
        .filter(|block| block.heading_level().is_none())
    {
        match sentences_of(block) {
            Some(sentences) => points.extend(
                sentences
                    .into_iter()
                    .map(|claim| Block::paragraph(vec![claim])),
            ),
            None => points.push(block.clone()),
        }
    }
    (1..)
        .zip(points)
        .flat_map(|(number, point)| [Block::heading(2, &format!("Point {number}")), point])
        .collect()
}
