//! Search by words and by meaning at once, fused by reciprocal rank. Without a model it is search by words.

use catena_notes::error::Result;
use catena_notes::search::{Hit, Query};
use catena_store::host::Host;
use catena_store::session::{Session, embeddings};

/// The hits for each query, from the vault and the embeddings as they are. It fails if the provider does.
pub async fn search(
    session: &Session,
    host: &dyn Host,
    queries: &[Query],
) -> Result<Vec<Vec<Hit>>> {
    let model = session.settings.borrow().embedding.clone();
    let Some(model) = model else {
        return Ok(queries
            .iter()
            .map(|query| session.vault.borrow().search(query))
            .collect());
    };
    session.embeddings.load(host, &model).await;
    let texts: Vec<String> = queries.iter().map(Query::words).collect();
    let has_words = |text: &String| text.contains(char::is_alphanumeric);
    let shorten = |text: &String| text[..text.floor_char_boundary(2000)].to_owned();
    let sent: Vec<String> = texts
        .iter()
        .filter(|text| has_words(text))
        .map(shorten)
        .collect();
    let mut vectors = embeddings::embed(session, host, &model, &sent, true)
        .await?
        .into_iter();
    let hits = |(query, text): (&Query, &String)| match has_words(text)
        .then(|| vectors.next())
        .flatten()
    {
        Some(vector) => session
            .embeddings
            .search(&session.vault.borrow(), query, &vector),
        None => session.vault.borrow().search(query),
    };
    Ok(queries.iter().zip(&texts).map(hits).collect())
}
