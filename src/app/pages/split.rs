//! Moves a section to a page of its own, and leaves a link under its heading.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::{self, heading_key};
use catena_notes::paths::parent;
use catena_notes::vault::title;
use catena_page::Block;
use catena_page::Page;
use catena_page::citation::{Citation, link_to};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::provenance;
use serde::Deserialize;
use tsify::Tsify;

use super::relink::{Aim, Snapshot, aimed, aims_of};
use super::rename::new_path;
use super::{PageReport, find, finish};

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct SplitRequest {
    pub page: String,
    pub heading: String,
    /// The new page's name; by default the heading.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct PageRequest {
    pub page: String,
}

/// What a person chooses from: the page's sections, and the pages that it could be merged into.
#[derive(Clone, Debug, serde::Serialize, Tsify)]
pub struct PageChoices {
    pub sections: Vec<String>,
    pub others: Vec<String>,
}

pub async fn choices(
    session: &Session,
    host: &dyn Host,
    request: PageRequest,
) -> Result<PageChoices> {
    let wiki = crate::adopt::view(session, host).await?;
    let (path, page) = find(&wiki, &request.page)?;
    let others = wiki
        .catalog
        .pages
        .keys()
        .filter(|other| **other != path)
        .cloned()
        .collect();
    Ok(PageChoices {
        sections: sections(&page),
        others,
    })
}

fn sections(page: &Page) -> Vec<String> {
    page.blocks
        .iter()
        .filter_map(|block| block.section())
        .collect()
}

pub async fn split(
    session: &Session,
    host: &dyn Host,
    request: SplitRequest,
) -> Result<PageReport> {
    let mut editor = crate::adopt::editor(
        session,
        host,
        &format!("Split {}", title(&request.page)),
        request.dry_run,
    )
    .await?;
    let (old, mut page) = find(&editor, &request.page)?;
    let key = heading_key(&request.heading);
    let at = page.blocks.iter().position(|block| {
        block
            .section()
            .is_some_and(|text| heading_key(&text) == key)
    });
    let found = at.and_then(|at| Some((at, page.blocks[at].section()?)));
    let Some((at, words)) = found.filter(|(at, _)| page.section(*at).len() > 1) else {
        let message = match sections(&page).join("; ") {
            all if all.is_empty() => {
                format!("{old} has no sections. Put a heading above the text that should move.")
            }
            all => format!(
                "{old} has no text under “{}”. Its sections are: {all}.",
                request.heading
            ),
        };
        return Err(Error::new(ErrorCode::NotFound, message));
    };
    let new = new_path(
        &editor,
        parent(&old),
        request.name.as_deref().unwrap_or(&words),
    )?;

    let today = host.now().date;
    let mut part = Page::default();
    for key in ["type", &editor.schema.type_property, "tags"]
        .into_iter()
        .chain(
            editor
                .schema
                .required_properties
                .iter()
                .flatten()
                .map(String::as_str),
        )
    {
        if ![
            "aliases",
            "description",
            &editor.schema.description_property,
        ]
        .contains(&key)
        {
            part.front.copy(key, &page.front);
        }
    }
    for (key, value) in [
        ("title", title(&new)),
        ("created", &today),
        ("updated", &today),
    ] {
        part.front
            .set_text(key, if page.front.has(key) { value } else { "" });
    }
    page.move_blocks(at + 1..page.section(at).end, &mut part);
    let link = Block::verbatim(&format!("→ {}", link_to(&new, title(&new))));
    page.blocks.insert((at + 1).min(page.blocks.len()), link);
    if page.front.has("updated") {
        page.front.set_trusted("updated", &today);
    }
    part.describe();
    // A retraction clears the description only of a page that cites the source.
    let has_left = |moved: &Citation| !page.citations().any(|own| own.source == moved.source);
    if part.citations().any(has_left) {
        page.set_description("");
        page.describe();
    }

    let (snapshot, aims) = (
        Snapshot::take(&editor, &[&old, &new]),
        aims_of(&editor, &old),
    );
    let (rest, part) = (page.render_bare(), part.render_bare());
    let (stays, goes) = (markdown::parse(&rest), markdown::parse(&part));
    let moved = |(file, subpath): Aim| match subpath.as_deref().filter(|_| file == old) {
        Some(place) if heading_key(place) == key => (new.clone(), None),
        Some(place) if stays.locate(place).is_none() => {
            let last = place
                .rsplit('#')
                .next()
                .filter(|last| goes.locate(last).is_some());
            last.map_or((file.clone(), subpath.clone()), |last| {
                (new.clone(), Some(last.into()))
            })
        }
        _ => (file, subpath),
    };
    editor.put(&new, Some(part.clone()));
    for (path, text) in [(&old, &rest), (&new, &part)] {
        let (text, _) = aimed(&editor, text, path, &|link| aims(link).map(moved));
        editor.put(path, Some(text));
    }
    let warnings = snapshot.restore(&mut editor, &moved);
    provenance::record_citations(&mut editor, &new, Some(&old));
    editor.log(
        "split",
        title(&old),
        &[format!("Moved a section to {}", escape(&new))],
    );
    finish(editor, new, warnings, None).await
}
