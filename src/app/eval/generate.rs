//! Writes questions from the sources, never from the wiki, so that they do not favour it. The same vault gives the same
//! sample of passages.

use std::collections::BTreeSet;

use catena_compile::evidence::check::Claim;
use catena_compile::evidence::quote::{Numbered, Quote};
use catena_formats::BlockKind;
use catena_notes::error::Result;
use catena_notes::search::Query;
use catena_notes::sentences::length;
use catena_page::names::words;
use catena_store::host::{Progress, Step};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, reply};
use xxhash_rust::xxh3::xxh3_64;

use super::report::EvalQuestion;
use super::scoring::holds;
use crate::ask::library::Library;

const SYSTEM: &str = include_str!("../prompts/questions.md");
/// Passages that are shown of each source.
const WINDOW: usize = 3;
/// A model that cannot write questions is given up on after this many tries for each.
const TRIES: usize = 3;

pub async fn generate(
    library: &Library<'_>,
    model: &Model<'_>,
    count: usize,
) -> Result<Vec<EvalQuestion>> {
    let mut paths: Vec<&String> = library
        .known
        .iter()
        .filter(|path| !library.is_retracted(path))
        .collect();
    catena_notes::order::sort_descending(&mut paths, |path| -(xxh3_64(path.as_bytes()) as f64));
    let (mut questions, mut seen) = (Vec::<EvalQuestion>::new(), BTreeSet::new());
    for (draw, path) in paths.into_iter().cycle().take(count * TRIES).enumerate() {
        if questions.len() == count {
            break;
        }
        library.host.checkpoint().await?;
        let message = "Writing questions".into();
        library.host.progress(&Progress {
            step: Step::Plan,
            path: None,
            message,
            done: questions.len(),
            total: count,
        });
        let mut quotes = window(library, path, &|at, _| {
            xxh3_64(format!("{draw} {at}").as_bytes()) as usize
        })
        .await;
        let Some(first) = quotes
            .first()
            .map(|quote| quote.citation.clone())
            .filter(|first| seen.insert(first.id))
        else {
            continue;
        };
        if model.is_builtin() {
            questions.extend(cloze(&quotes[0]));
            continue;
        }
        // Every other question may span two sources, which is where a wiki should help.
        let folder = Some(library.wiki.schema.layout.raw.clone());
        let query = Query {
            text: first.quote.clone(),
            folder,
            limit: 3,
            plain: true,
            snippets: false,
            ..Query::default()
        };
        let hits = if draw % 2 == 1 {
            library.wiki.vault().search(&query)
        } else {
            Vec::new()
        };
        if let Some(other) = hits
            .iter()
            .find(|hit| hit.path != *path && library.known.contains(&hit.path))
        {
            let wanted = catena_notes::search::content_terms(&first.quote);
            let shared = |_, text: &str| {
                catena_notes::search::terms(text)
                    .iter()
                    .filter(|term| wanted.contains(term))
                    .count()
            };
            quotes.extend(window(library, &other.path, &shared).await);
        }
        match by_model(model, &Numbered::new(quotes)).await {
            Ok(question) => questions.extend(question),
            Err(error) if model::is_bad_reply(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(questions)
}

/// A few passages, from the full sentence that `merit` rates highest by its position and text.
async fn window(
    library: &Library<'_>,
    path: &str,
    merit: &dyn Fn(usize, &str) -> usize,
) -> Vec<Quote> {
    let Some(source) = library
        .sources
        .get(path)
        .await
        .ok()
        .filter(|source| !library.is_withdrawn(source))
    else {
        return Vec::new();
    };
    let full = source
        .passages
        .iter()
        .enumerate()
        .filter(|(_, one)| one.kind != BlockKind::Code && length(&one.text) >= 40);
    let start = full
        .max_by_key(|(at, passage)| merit(*at, &passage.text))
        .map_or(source.passages.len(), |(at, _)| at);
    (start..source.passages.len())
        .take(WINDOW)
        .map(|index| Quote::from_source(library.wiki, &source, index))
        .collect()
}

/// `None` unless the passages hold the answer, and the question does not.
async fn by_model(model: &Model<'_>, shown: &Numbered) -> Result<Option<EvalQuestion>> {
    let shape = Shape::Object(vec![
        ("question", Shape::Text),
        ("answer", Shape::Text),
        ("passages", Shape::Number.list(3)),
    ]);
    let (system, text) = (
        SYSTEM.trim_end().into(),
        format!("# Passages\n{}", shown.render()),
    );
    let written = model
        .json(&Prompt {
            task: "questions",
            input: serde_json::Value::Null,
            system,
            text,
            shape: Some(shape),
        })
        .await?;
    let [question, answer] =
        ["question", "answer"].map(|field| Claim::from_text(&reply::text(&written[field])).text);
    let quotes = Claim::read(&written).quotes(shown).unwrap_or_default();
    let evidence: Vec<String> = quotes
        .iter()
        .map(|quote| quote.citation.quote.clone())
        .collect();
    let is_fair = (10..=400).contains(&length(&question))
        && length(&answer) <= 80
        && !holds(&question, &answer);
    Ok(
        (is_fair && holds(&evidence.join(" "), &answer)).then(|| EvalQuestion {
            question,
            answers: vec![answer],
            evidence,
        }),
    )
}

/// Without a model: the passage's own sentence, with a figure or else its longest word left out.
fn cloze(quote: &Quote) -> Option<EvalQuestion> {
    let text = &quote.citation.quote;
    let once = words(text).filter(|(_, word)| word.len() >= 3 && text.matches(word).count() == 1);
    let (at, word) =
        once.max_by_key(|(_, word)| (word.starts_with(|c: char| c.is_ascii_digit()), word.len()))?;
    let question = format!("{}____{}", &text[..at], &text[at + word.len()..]);
    Some(EvalQuestion {
        question,
        answers: vec![word.into()],
        evidence: vec![text.clone()],
    })
}
