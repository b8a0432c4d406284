//! Has the language model grade the best hits. It can only reorder them, and equal grades keep their order.

use serde::Deserialize;
use serde_json::json;

use super::rank::Search;
use super::{Hit, Query, passages};
use crate::error::{Error, ErrorCode, Result};
use crate::host::{Host, ModelRequest};
use crate::session::Session;
use crate::settings::Provider;
use crate::vault::{Vault, title};

/// With their excerpts, this many fit a context of 8,000 tokens in any script.
pub const CANDIDATES: usize = 15;
const EXCERPT_BYTES: usize = 700;
const CONTEXT_TOKENS: u32 = 8192;
const REPLY_TOKENS: u32 = 1024;

#[derive(Deserialize)]
struct Reply {
    grades: Vec<Grade>,
}

#[derive(Deserialize)]
struct Grade {
    note: usize,
    grade: u8,
}

/// Leaves `hits` as they were if it fails.
pub async fn rerank(session: &Session, host: &dyn Host, query: &Query, hits: &mut [Hit]) -> Result<()> {
    let model = session.settings.borrow().model.clone().filter(|model| model.provider != Provider::Builtin);
    let model =
        model.ok_or_else(|| Error::new(ErrorCode::Settings, "Reranking needs a language model. Choose one."))?;
    let count = hits.len().min(CANDIDATES);
    let hits = &mut hits[..count];
    if count < 2 {
        return Ok(());
    }
    let grade = json!({
        "type": "object",
        "properties": {"note": {"type": "integer"}, "grade": {"type": "integer", "enum": [0, 1, 2, 3]}},
        "required": ["note", "grade"],
        "additionalProperties": false,
    });
    let request = ModelRequest {
        task: "rerank".into(),
        system: include_str!("rerank.md").into(),
        prompt: prompt(&session.vault.borrow(), query, hits),
        schema: Some(json!({
            "type": "object",
            "properties": {"grades": {"type": "array", "items": grade}},
            "required": ["grades"],
            "additionalProperties": false,
        })),
        context_tokens: model.context.unwrap_or(CONTEXT_TOKENS),
        max_output_tokens: REPLY_TOKENS,
        model,
    };
    let text = host.complete(&request).await?.text;
    let json = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let reply: Reply = json.and_then(|json| serde_json::from_str(json).ok()).ok_or_else(|| {
        Error::new(ErrorCode::BadReply, "The model did not reply with grades. Choose another, or turn reranking off.")
    })?;

    // A note that the model passed over is neither promoted nor buried.
    let grade_of =
        |number: usize| reply.grades.iter().find(|grade| grade.note == number).map_or(1, |grade| grade.grade.min(3));
    let best = hits[0].score;
    for (at, hit) in hits.iter_mut().enumerate() {
        hit.score += best * f32::from(grade_of(at + 1));
    }
    hits.sort_by(|left, right| right.score.total_cmp(&left.score));
    Ok(())
}

/// JSON, so that no note's text can pass for the start of another note.
fn prompt(vault: &Vault, query: &Query, hits: &[Hit]) -> String {
    let search = Search::new(vault, query);
    let shorten = |text: &str| text[..text.floor_char_boundary(EXCERPT_BYTES)].to_owned();
    let excerpt = |path: &str| {
        let (id, note) = (vault.id(path)?, vault.open(vault.note(path)?));
        let scored = passages::split(&note)
            .into_iter()
            .rev()
            .map(|range| (search.passage_score(id, &note, range.clone()), range));
        let (_, best) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
        Some(shorten(&passages::visible_text(&note, best)))
    };
    let notes = (1..).zip(hits).map(|(number, hit): (usize, _)| {
        format!("{}\n", json!({"note": number, "title": title(&hit.path), "excerpt": excerpt(&hit.path)}))
    });
    format!("Query: {}\n\nNotes:\n{}", json!(shorten(&search.syntax.text)), notes.collect::<String>())
}
