//! Writes questions from the sources, never from the wiki, so that they do not favour it. The same vault gives the same
//! sample of passages.

use std::collections::BTreeSet;

use catena_compile::evidence::quote::Quote;
use catena_formats::BlockKind;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::sentences::length;
use catena_page::names::words;
use catena_store::host::{Progress, Step};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, reply, tokens};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::report::{EvalQuestion, Needs};
use super::scoring::holds;
use crate::ask::retriever::{Retriever, without_operators};
use crate::ask::scope::Scope;

const SYSTEM: &str = include_str!("../prompts/questions.md");
/// What the questions are to need, in turn.
const KINDS: [Needs; 4] = [Needs::One, Needs::Two, Needs::Several, Needs::Collection];
/// Passages that are shown of each source, and the most sources that stand for the collection.
const WINDOW: usize = 4;
const COLLECTION_SOURCES: usize = 30;
/// A model that cannot write questions is given up on after this many tries for each.
const TRIES: usize = 3;

/// `retriever` searches the sources alone.
pub async fn generate(
    retriever: &Retriever<'_>,
    model: &Model<'_>,
    count: usize,
) -> Result<Vec<EvalQuestion>> {
    let scope = retriever.scope;
    let mut paths: Vec<&String> = scope
        .known
        .iter()
        .filter(|path| scope.has_source(path))
        .collect();
    catena_notes::order::sort_descending(&mut paths, |path| -(xxh3_64(path.as_bytes()) as f64));
    let (mut questions, mut seen) = (Vec::<EvalQuestion>::new(), BTreeSet::new());
    for (draw, path) in paths.iter().cycle().take(count * TRIES).enumerate() {
        if questions.len() == count {
            break;
        }
        scope.host.checkpoint().await?;
        let message = message!(writing_questions, "Writing questions");
        scope.host.progress(&Progress {
            step: Step::Plan,
            path: None,
            message,
            done: questions.len(),
            total: count,
        });
        let mut quotes = random_window(scope, path, draw).await;
        if !quotes
            .first()
            .is_some_and(|first| seen.insert(first.citation.id))
        {
            continue;
        }
        if model.is_builtin() {
            questions.extend(cloze(&quotes[0]));
            continue;
        }
        let needs = KINDS[draw % if paths.len() < 3 { 2 } else { KINDS.len() }];
        match needs {
            Needs::One | Needs::Unknown => {}
            Needs::Two => quotes.extend(related(retriever, &quotes, 1).await?),
            Needs::Several => quotes.extend(related(retriever, &quotes, 3).await?),
            Needs::Collection => {
                quotes.clear();
                for path in paths.iter().take(COLLECTION_SOURCES) {
                    quotes.extend(window(scope, path, 0).await);
                }
            }
        }
        match by_model(
            model,
            needs,
            &quotes,
            &questions,
            &scope.wiki.schema.language,
        )
        .await
        {
            Ok(question) => questions.extend(
                question.filter(|new| questions.iter().all(|old| old.question != new.question)),
            ),
            Err(error) if model::is_bad_reply(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(questions)
}

/// A few passages, from a full sentence that depends only on the source and on `draw`.
async fn random_window(scope: &Scope<'_>, path: &str, draw: usize) -> Vec<Quote> {
    let Ok(source) = scope.source(path).await else {
        return Vec::new();
    };
    let full = source
        .passages
        .iter()
        .enumerate()
        .filter(|(_, one)| one.kind != BlockKind::Code && length(&one.text) >= 40);
    match full.max_by_key(|(at, _)| xxh3_64(format!("{draw} {at}").as_bytes())) {
        Some((start, _)) => window(scope, path, start).await,
        None => Vec::new(),
    }
}

async fn window(scope: &Scope<'_>, path: &str, start: usize) -> Vec<Quote> {
    let Ok(source) = scope.source(path).await else {
        return Vec::new();
    };
    (start..source.passages.len())
        .take(WINDOW)
        .map(|index| Quote::from_source(scope.wiki, &source, index))
        .collect()
}

/// The closest passages of up to `count` other sources.
async fn related(retriever: &Retriever<'_>, quotes: &[Quote], count: usize) -> Result<Vec<Quote>> {
    let text: String = quotes
        .iter()
        .flat_map(|quote| [&quote.citation.quote, " "])
        .collect();
    let found = retriever.find(&without_operators(&text), None).await?;
    let mut sources = BTreeSet::from([quotes[0].citation.source.as_str()]);
    let mut related = Vec::new();
    for passage in found
        .passages
        .iter()
        .filter(|passage| sources.insert(passage.path()))
        .take(count)
    {
        related.extend(window(retriever.scope, passage.path(), passage.index).await);
    }
    Ok(related)
}

/// `None` unless the question needs what it was to need, and does not hold its own answer.
async fn by_model(
    model: &Model<'_>,
    needs: Needs,
    quotes: &[Quote],
    asked: &[EvalQuestion],
    language: &str,
) -> Result<Option<EvalQuestion>> {
    let kind = match needs {
        Needs::Several => "several",
        Needs::Collection => "collection",
        _ => "fact",
    };
    let mut sections = SYSTEM.split("\n## ");
    let opening = sections.next().unwrap_or_default().trim_end();
    let system = format!(
        "{opening}{}",
        sections
            .find_map(|section| section.strip_prefix(kind))
            .unwrap_or_default()
            .trim_end()
    );
    let size = |quote: &Quote| quote.tokens() + tokens::estimate(&quote.origin());
    let quotes = tokens::batches(quotes, model.room(&system) * 3 / 4, size)
        .first()
        .copied()
        .unwrap_or_default();
    let mut text = String::from("# Passages");
    for (number, quote) in (1..).zip(quotes) {
        text += &format!("\n[{number}] {}: {}", quote.origin(), quote.citation.quote);
    }
    for other in asked
        .iter()
        .rev()
        .filter(|other| needs == Needs::Collection && other.needs == needs)
        .take(10)
    {
        text += &format!("\n\nAsked already: {}", other.question);
    }
    text += &format!("\n\n# Language\n{language}");
    let shape = Shape::Object(vec![
        ("question", Shape::Text),
        ("answer", Shape::Text),
        ("passages", Shape::Number.list(8)),
    ]);
    let passages = (1..)
        .zip(quotes)
        .map(|(number, quote)| json!({"number": number, "text": quote.citation.quote}));
    let input = json!({"kind": kind, "passages": Vec::from_iter(passages)});
    let written = model
        .json(&Prompt {
            task: "questions",
            system,
            text,
            shape: Some(shape),
            input,
        })
        .await?;

    let [question, answer] = ["question", "answer"].map(|field| reply::text(&written[field]));
    let cited: Vec<&Quote> = reply::numbers(&written["passages"])
        .iter()
        .filter_map(|number| quotes.get(number.checked_sub(1)?))
        .collect();
    let evidence: Vec<String> = cited
        .iter()
        .map(|quote| quote.citation.quote.clone())
        .collect();
    let found = Needs::of(
        cited
            .iter()
            .map(|quote| &quote.citation.source)
            .collect::<BTreeSet<_>>()
            .len(),
    );
    if !(10..=400).contains(&length(&question)) {
        return Ok(None);
    }
    let judged = EvalQuestion {
        question,
        needs,
        is_judged: true,
        ..EvalQuestion::default()
    };
    Ok(match needs {
        Needs::Collection => Some(judged),
        Needs::Several => (found == needs).then_some(EvalQuestion { evidence, ..judged }),
        _ if length(&answer) > 80
            || holds(&judged.question, &answer)
            || !holds(&evidence.join(" "), &answer) =>
        {
            None
        }
        _ => Some(EvalQuestion {
            answers: vec![answer],
            evidence,
            needs: found,
            is_judged: false,
            ..judged
        }),
    })
}

/// Without a model: the passage's own sentence, with a figure or else its longest word left out.
fn cloze(quote: &Quote) -> Option<EvalQuestion> {
    let text = &quote.citation.quote;
    let once = words(text).filter(|(_, word)| word.len() >= 3 && text.matches(word).count() == 1);
    let (at, word) =
        once.max_by_key(|(_, word)| (word.starts_with(|c: char| c.is_ascii_digit()), word.len()))?;
    Some(EvalQuestion {
        question: format!("{}____{}", &text[..at], &text[at + word.len()..]),
        answers: vec![word.into()],
        evidence: vec![text.clone()],
        needs: Needs::One,
        is_judged: false,
    })
}
