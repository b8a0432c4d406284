//! Shows a source as a model would be given it, so that a person can check the reading before paying for a compile.

use catena_notes::error::Result;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Deserialize, Tsify)]
pub struct PassagesRequest {
    pub path: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Passages {
    pub title: String,
    pub author: Option<String>,
    pub published: Option<String>,
    pub notes: Vec<String>,
    pub passages: Vec<ShownPassage>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ShownPassage {
    /// What a citation points to, such as `p. 4` or a heading.
    pub place: String,
    pub text: String,
}

pub async fn passages(
    session: &Session,
    host: &dyn Host,
    request: PassagesRequest,
) -> Result<Passages> {
    session.refresh(host).await?;
    let source = Sources::new(session, host).get(&request.path).await?;
    let passages = source.passages.iter().map(|passage| ShownPassage {
        place: passage
            .place
            .label
            .as_ref()
            .or(passage.place.anchor.as_ref())
            .cloned()
            .unwrap_or_default(),
        text: passage.text.clone(),
    });
    Ok(Passages {
        title: source.title.clone(),
        author: source.meta.author.clone(),
        published: source.meta.published.clone(),
        notes: source.notes.clone(),
        passages: passages.collect(),
    })
}
