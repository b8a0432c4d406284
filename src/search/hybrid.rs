//! Search by words and by meaning at once, fused by reciprocal rank. Without a model it is search by words.

use super::rank::{Candidate, Search};
use super::syntax::Syntax;
use super::vector::Vector;
use super::{Hit, Query, embeddings};
use crate::error::Result;
use crate::host::Host;
use crate::session::Session;

/// How many notes of each ranking take part.
const DEPTH: usize = 50;
/// The usual 60 suits many rankings. With two, it lets a note that is middling in both beat the best of either.
const RANK_OFFSET: f32 = 3.0;
const MEANING_SHARE: f32 = 0.7;

/// The hits for each query, from the vault and the embeddings as they are. It fails if the provider does.
pub async fn search(session: &Session, host: &dyn Host, queries: &[Query]) -> Result<Vec<Vec<Hit>>> {
    let model = session.settings.borrow().embedding.clone();
    let Some(model) = model else {
        return Ok(queries.iter().map(|query| session.vault.borrow().search(query)).collect());
    };
    session.embeddings.load(host, &model).await;
    let texts: Vec<String> = queries.iter().map(|query| Syntax::read(query).text).collect();
    let has_words = |text: &String| text.contains(char::is_alphanumeric);
    let shorten = |text: &String| text[..text.floor_char_boundary(2000)].to_owned();
    let sent: Vec<String> = texts.iter().filter(|text| has_words(text)).map(shorten).collect();
    let mut vectors = embeddings::embed(host, &model, &sent, true).await?.into_iter();
    let hits = |(query, text): (&Query, &String)| match has_words(text).then(|| vectors.next()).flatten() {
        Some(vector) => fuse(session, query, &vector),
        None => session.vault.borrow().search(query),
    };
    Ok(queries.iter().zip(&texts).map(hits).collect())
}

fn fuse(session: &Session, query: &Query, vector: &Vector) -> Vec<Hit> {
    let vault = session.vault.borrow();
    let search = Search::new(&vault, query);
    let depth = query.limit.max(DEPTH);

    let share = |rank: usize| 1.0 / (RANK_OFFSET + 1.0 + rank as f32);
    let mut fused = search.rank(depth);
    fused.iter_mut().enumerate().for_each(|(rank, candidate)| candidate.score = share(rank));
    for (rank, similar) in search.best(&session.embeddings.similarities(&vault, vector), depth).into_iter().enumerate()
    {
        match fused.iter_mut().find(|candidate| candidate.id == similar.id) {
            Some(candidate) => candidate.score += MEANING_SHARE * share(rank),
            None => fused.push(Candidate::new(similar.id, MEANING_SHARE * share(rank))),
        }
    }
    search.sort(&mut fused);
    fused.into_iter().take(query.limit).map(|candidate| search.hit(candidate)).collect()
}
