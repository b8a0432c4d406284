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
    /// Those that have passages under them, in their order.
    pub headings: Vec<String>,
    pub passages: Vec<ShownPassage>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ShownPassage {
    /// What a citation points to, such as `p. 4` or a heading.
    pub place: String,
    /// For the start of an item in a numbered list.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub number: Option<u32>,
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
        number: passage
            .item
            .filter(|item| !item.continues)
            .and_then(|item| item.number),
        text: passage.text.clone(),
    });
    Ok(Passages {
        title: source.title.clone(),
        author: source.meta.author.clone(),
        published: source.meta.published.clone(),
        notes: source.notes.clone(),
        headings: headings(&source),
        passages: passages.collect(),
    })
}

fn headings(source: &catena_formats::Source) -> Vec<String> {
    let (mut headings, mut open) = (Vec::new(), Vec::new());
    for passage in &source.passages {
        let trail: Vec<&str> = passage
            .place
            .headings
            .split(" > ")
            .filter(|heading| !heading.is_empty())
            .collect();
        let shared = trail
            .iter()
            .zip(&open)
            .take_while(|(one, other)| one == other)
            .count();
        headings.extend(trail[shared..].iter().map(|heading| String::from(*heading)));
        open = trail;
    }
    headings
}
