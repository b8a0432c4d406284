//! Judges two answers to a question that has no short right answer. Models favour a position, so each pair is judged
//! in both orders, and only a verdict that survives the swap counts.

use catena_notes::error::Result;
use catena_notes::wording::truncate;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model};
use serde_json::json;

use super::report::{EvalQuestion, Preference};

const SYSTEM: &str = include_str!("../prompts/prefer.md");

/// How `answer` fares against `raw`. Both are plain text, without the links and markers that would give an arm away.
pub async fn judge(
    model: &Model<'_>,
    question: &EvalQuestion,
    answer: &str,
    raw: &str,
) -> Result<Preference> {
    if answer == raw || model.is_builtin() {
        return Ok(Preference::Tie);
    }
    let as_first = better(model, question, [answer, raw]).await?;
    let as_second = better(model, question, [raw, answer]).await?;
    Ok(match (as_first, as_second) {
        (Some(0), Some(1)) => Preference::Win,
        (Some(1), Some(0)) => Preference::Loss,
        _ => Preference::Tie,
    })
}

/// The position of the better answer, if the model prefers one.
async fn better(
    model: &Model<'_>,
    question: &EvalQuestion,
    answers: [&str; 2],
) -> Result<Option<usize>> {
    let characters = model.room(SYSTEM) / 2;
    let [first, second] = answers.map(|answer| {
        if answer.is_empty() {
            "(No answer.)".into()
        } else {
            truncate(answer, characters)
        }
    });
    let passages: String = question
        .evidence
        .iter()
        .flat_map(|passage| ["\n- ", passage])
        .collect();
    let passages = if passages.is_empty() {
        passages
    } else {
        format!("# Passages{}\n\n", truncate(&passages, characters))
    };
    let text = format!(
        "{passages}# Question\n{}\n\n# First answer\n{first}\n\n# Second answer\n{second}",
        question.question
    );
    let choices = ["first", "second", "neither"].map(String::from).into();
    let shape = Some(Shape::Object(vec![
        ("reason", Shape::Text),
        ("better", Shape::Choice(choices)),
    ]));
    let input = json!({"answers": answers});
    match model
        .json(&Prompt {
            task: "prefer",
            system: SYSTEM.trim_end().into(),
            text,
            shape,
            input,
        })
        .await
    {
        Ok(verdict) => Ok(["first", "second"]
            .iter()
            .position(|name| verdict["better"] == *name)),
        Err(error) if model::is_bad_reply(&error) => Ok(None),
        Err(error) => Err(error),
    }
}
