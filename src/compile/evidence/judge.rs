//! The optional second opinion: whether each sentence follows from its quotes.

use std::collections::BTreeMap;

use catena_notes::error::Result;
use catena_notes::wording::truncate;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{Model, reply, tokens};

use super::check::Claim;
use super::quote::{Numbered, Quote};

pub const SYSTEM: &str = include_str!("../prompts/judge.md");

/// The sentences that do not follow, with the judge's reasons.
pub async fn unsupported(
    judge: &Model<'_>,
    claims: &[&Claim],
    shown: &Numbered,
) -> Result<BTreeMap<String, String>> {
    let case = |claim: &&Claim| {
        let quotes = claim
            .quotes(shown)
            .ok()
            .filter(|_| !claim.text.is_empty())?;
        Some((
            claim.text.clone(),
            quotes.into_iter().map(quote_line).collect(),
        ))
    };
    let cases: Vec<(String, String)> = claims.iter().filter_map(case).collect();
    let verdict = Shape::Object(vec![("sentence", Shape::Number), ("reason", Shape::Text)]);
    let mut found = BTreeMap::new();
    for batch in tokens::batches(&cases, judge.room(SYSTEM).min(8000), |(text, quotes)| {
        tokens::estimate(text) + tokens::estimate(quotes) + 8
    }) {
        let text = (1..)
            .zip(batch)
            .map(|(number, (text, quotes))| format!("Sentence {number}: {text}{quotes}\n"))
            .collect();
        let shape = Shape::Object(vec![("unsupported", verdict.clone().list(batch.len()))]);
        let reply = judge
            .json(&Prompt {
                task: "judge",
                input: serde_json::Value::Null,
                system: SYSTEM.trim_end().into(),
                text,
                shape: Some(shape),
            })
            .await?;
        for verdict in reply::items(&reply["unsupported"])
            .iter()
            .filter(|item| !reply::is_example(item))
        {
            let case = reply::numbered(&verdict["sentence"], batch);
            found.extend(case.map(|(text, _)| {
                (
                    text.clone(),
                    truncate(&reply::text(&verdict["reason"]), 160),
                )
            }));
        }
    }
    Ok(found)
}

/// A quote as the judge sees it, below its sentence.
pub fn quote_line(quote: &Quote) -> String {
    let gap = if quote.headings.is_empty() { "" } else { "; " };
    format!(
        "\n  Quote ({}{gap}{}): {}",
        quote.origin(),
        quote.headings,
        quote.citation.quote
    )
}
