//! Has the language model grade the best hits. It can only reorder them, and equal grades keep their order.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::search::{Hit, Query};
use catena_notes::vault::{Vault, title};
use catena_notes::wording::truncate;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{Model, reply, tokens};
use catena_store::session::Session;
use serde_json::json;

pub const CANDIDATES: usize = 15;
const SYSTEM: &str = include_str!("../prompts/rerank.md");
const EXCERPT_CHARACTERS: usize = 700;

/// Leaves `hits` as they were if it fails.
pub async fn rerank(
    session: &Session,
    model: &Model<'_>,
    query: &Query,
    hits: &mut [Hit],
) -> Result<()> {
    if model.is_builtin() {
        return Err(Error::new(
            ErrorCode::Settings,
            message!(
                rerank_needs_model,
                "Reranking needs a language model. Choose one."
            ),
        ));
    }
    let (text, count) = listing(&session.vault.borrow(), query, hits, model.room(SYSTEM));
    if count < 2 {
        return Ok(());
    }
    let grade = Shape::Object(vec![("note", Shape::Number), ("grade", Shape::Number)]);
    let shape = Some(Shape::Object(vec![("grades", grade.list(count))]));
    let answer = model
        .text(&Prompt {
            task: "rerank",
            input: serde_json::Value::Null,
            system: SYSTEM.trim_end().into(),
            text,
            shape,
        })
        .await?;
    let answer = reply::json(&answer.text, "grades").ok_or_else(|| {
        Error::new(
            ErrorCode::BadReply,
            message!(
                rerank_bad_reply,
                "The model did not reply with grades. Choose another, or turn reranking off."
            ),
        )
    })?;

    let number = |value| {
        reply::text(value)
            .parse::<f32>()
            .ok()
            .filter(|number| number.is_finite())
    };
    let best = hits[0].score;
    for (position, hit) in (1_u8..).zip(&mut hits[..count]) {
        let graded = reply::items(&answer["grades"])
            .iter()
            .find(|item| number(&item["note"]) == Some(position.into()));
        // A note that the model passed over is neither promoted nor buried.
        hit.score += best
            * graded
                .and_then(|item| number(&item["grade"]))
                .map_or(1.0, |grade| grade.clamp(0.0, 3.0));
    }
    hits[..count].sort_by(|left, right| right.score.total_cmp(&left.score));
    Ok(())
}

/// The query and as many hits as fit `room` tokens, as JSON so that no note's text can pass for another note.
fn listing(vault: &Vault, query: &Query, hits: &[Hit], room: usize) -> (String, usize) {
    let excerpt = |path: &str| {
        vault
            .best_passage(query, path)
            .map(|text| truncate(&text, EXCERPT_CHARACTERS))
    };
    let mut text = format!(
        "Query: {}\n\nNotes:\n",
        json!(truncate(&query.words(), EXCERPT_CHARACTERS))
    );
    let mut count = 0;
    for hit in hits.iter().take(CANDIDATES) {
        let line = format!(
            "{}\n",
            json!({"note": count + 1, "title": title(&hit.path), "excerpt": excerpt(&hit.path)})
        );
        if tokens::estimate(&text) + tokens::estimate(&line) > room {
            break;
        }
        text += &line;
        count += 1;
    }
    (text, count)
}
