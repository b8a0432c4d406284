//! Has a model mark an answer. Matching words alone would fail a right answer that is reworded or translated, as pages
//! are, and pass a wrong one that mentions them.

use catena_notes::error::Result;
use catena_notes::wording::truncate;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model};
use serde_json::json;

use super::report::EvalQuestion;

const SYSTEM: &str = include_str!("../prompts/grade.md");

/// Whether `answer` gives an expected answer. `None` where no model can say.
pub async fn gives_expected(
    model: &Model<'_>,
    question: &EvalQuestion,
    answer: &str,
) -> Result<Option<bool>> {
    if model.is_builtin() || question.answers.is_empty() || answer.is_empty() {
        return Ok(None);
    }
    let text = format!(
        "# Question\n{}\n\n# Expected\n{}\n\n# Answer\n{}",
        question.question,
        question.answers.join("\n"),
        truncate(answer, model.room(SYSTEM))
    );
    let prompt = Prompt {
        task: "grade",
        system: SYSTEM.trim_end().into(),
        text,
        shape: Some(Shape::Object(vec![(
            "gives",
            Shape::Choice(vec!["yes".into(), "no".into()]),
        )])),
        input: json!({"expected": question.answers, "answer": answer}),
    };
    match model.json(&prompt).await {
        Err(error) if model::is_bad_reply(&error) => Ok(None),
        verdict => Ok(verdict?["gives"].as_str().map(|gives| gives == "yes")),
    }
}
