//! What an agent reads: where things are, and a note without the citations that make up most of a page's bytes.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::message;
use catena_page::citation::Footnote;
use catena_page::{Segment, SegmentKind as Kind, segments};
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;

pub struct ReadRequest {
    /// A path, or a name as a link gives it. By default the index.
    pub note: Option<String>,
    pub footnotes: bool,
}

pub struct NoteText {
    pub path: String,
    /// `None` for a file that is not text, such as a PDF.
    pub text: Option<String>,
    /// How many citations were left out.
    pub omitted: usize,
    pub backlinks: Vec<String>,
}

/// Where a compile reads and writes, which in an adopted wiki is not what the settings say.
#[derive(Debug, Serialize, Tsify)]
pub struct Places {
    /// Empty where the pages lie at the vault's root.
    pub wiki: String,
    pub raw: String,
    pub index: String,
    pub schema: String,
    pub log: String,
}

pub async fn places(session: &Session, host: &dyn Host, _: NoRequest) -> Result<Places> {
    let layout = Wiki::open(session, host).await?.schema.layout;
    Ok(Places {
        wiki: layout.wiki,
        raw: layout.raw,
        index: layout.index,
        schema: layout.schema,
        log: layout.log,
    })
}

pub async fn read_note(
    session: &Session,
    host: &dyn Host,
    request: ReadRequest,
) -> Result<NoteText> {
    let wiki = crate::adopt::view(session, host).await?;
    let vault = wiki.vault();
    let index = wiki.schema.layout.index.as_str();
    let name = request.note.as_deref().unwrap_or(index);
    // A source often has the name of the page on its subject, and the page is what a reader means.
    let page = || {
        let same_name = vault.named(&format!("{name}.md"));
        wiki.catalog
            .pages
            .keys()
            .map(String::as_str)
            .find(|path| same_name.contains(path))
    };
    let found = vault
        .contains(name)
        .then_some(name)
        .or_else(page)
        .or_else(|| vault.resolve(name, index));
    let path = found.ok_or_else(|| {
        let step = if request.note.is_some() {
            message!(search_for_it, "Search for it.")
        } else {
            message!(
                compile_or_search,
                "Compile a source first, or search the notes."
            )
        };
        Error::new(
            ErrorCode::NotFound,
            message!(
                no_such_note,
                "The vault has no note called {name}. {step}",
                name,
                step
            ),
        )
    })?;
    let (text, omitted) = vault
        .text(path)
        .map(|text| readable(&text, request.footnotes))
        .unzip();
    let backlinks = vault
        .backlinks(path)
        .into_iter()
        .map(String::from)
        .collect();
    Ok(NoteText {
        path: path.into(),
        text,
        omitted: omitted.unwrap_or(0),
        backlinks,
    })
}

/// The text without its trailer, and the number of citations taken out. A person's own footnotes stay.
fn readable(text: &str, keeps_citations: bool) -> (String, usize) {
    let (opening, segments) = segments(text);
    let citation_label = |segment: &Segment| {
        let footnote = (segment.kind == Kind::Definition)
            .then(|| Footnote::parse(segment.text, &str::to_owned))??;
        (!keeps_citations).then_some(footnote.label)
    };
    let labels: Vec<String> = segments.iter().filter_map(citation_label).collect();
    let mut kept = opening.to_owned();
    for segment in segments
        .iter()
        .filter(|segment| segment.kind != Kind::Trailer && citation_label(segment).is_none())
    {
        let (literal, mut at) = (catena_notes::markdown::parse(segment.text).literal, 0);
        for (piece, markdown) in pieces(segment.text) {
            let is_citation =
                matches!(piece, Piece::Marker(label) if labels.contains(&label.to_lowercase()));
            if !is_citation || literal.iter().any(|range| range.contains(&at)) {
                kept.push_str(markdown);
            }
            at += markdown.len();
        }
        kept.push_str(segment.gap);
    }
    (kept, labels.len())
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn leaves_out_citations_but_not_a_persons_footnotes_or_code() {
        let cited =
            "Tea.[^C-1] Hot.[^me] `[^c-1]`\n\n[^me]: Mine.\n[^c-1]: [[raw/Tea|Tea]]: “Tea.”\n\n";
        let page = format!("{cited}<!-- catena 1\n-->\n");
        assert_eq!(
            readable(&page, false),
            ("Tea. Hot.[^me] `[^c-1]`\n\n[^me]: Mine.\n".into(), 1)
        );
        assert_eq!(readable(&page, true), (cited.into(), 0));
    }
}
