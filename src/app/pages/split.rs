//! Moves a section to a page of its own, and leaves a link under its heading.

use catena_compile::write::draft::POINTER;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::{self, Parsed, heading_key};
use catena_notes::message;
use catena_notes::paths::parent;
use catena_notes::vault::title;
use catena_page::Page;
use catena_page::citation::{Citation, link_to};
use catena_page::{Block, Claim};
use catena_store::change::Role;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::property_links::PARENT;
use catena_store::wiki::{external_index, provenance};
use serde::Deserialize;
use tsify::Tsify;

use super::relink::{Aim, Snapshot, aimed, aims_of};
use super::rename::new_path;
use super::{PageReport, find, finish, headings, labels};

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct SplitRequest {
    pub page: String,
    /// A heading, or for one whose name is shared, its name among the choices.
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
    let (path, _) = find(&wiki, &request.page)?;
    let others = wiki
        .catalog
        .pages
        .keys()
        .filter(|other| **other != path)
        .cloned()
        .collect();
    Ok(PageChoices {
        sections: sections(&markdown::parse(&wiki.text(&path).unwrap_or_default())),
        others,
    })
}

fn sections(note: &Parsed) -> Vec<String> {
    let mut names = headings::unique_names(note);
    names.retain(|name| !name.is_empty());
    names
}

/// The section that `name` means: its index among the note's headings, and among the page's blocks.
fn chosen(path: &str, note: &Parsed, page: &Page, name: &str) -> Result<(usize, usize)> {
    let (key, names) = (heading_key(name), headings::unique_names(note));
    let index = names
        .iter()
        .position(|own| !own.is_empty() && heading_key(own) == key);
    let block = |index: usize| {
        let text_key = |index: usize| heading_key(&note.headings[index].text);
        let is_like = |block: &Block| {
            let written = markdown::parse(block.as_read());
            block.heading_level().is_some()
                && written
                    .headings
                    .first()
                    .is_some_and(|own| heading_key(&own.text) == text_key(index))
        };
        let earlier = (0..index)
            .filter(|other| text_key(*other) == text_key(index))
            .count();
        let at = page
            .all()
            .filter(|at| is_like(&page.blocks[*at]))
            .nth(earlier)?;
        (page.section(at).len() > 1).then_some((index, at))
    };
    if let Some(found) = index.and_then(block) {
        return Ok(found);
    }
    let all = sections(note).join("; ");
    let is_shared = index.is_none()
        && note
            .headings
            .iter()
            .any(|own| own.level > 1 && heading_key(&own.text) == key);
    Err(match all {
        _ if is_shared => Error::new(
            ErrorCode::Usage,
            message!(
                heading_is_shared,
                "{path} has more than one “{name}”. Choose among: {all}.",
                path,
                name,
                all
            ),
        ),
        _ if all.is_empty() => Error::new(
            ErrorCode::NotFound,
            message!(
                page_has_no_sections,
                "{path} has no sections. Put a heading above the text that should move.",
                path
            ),
        ),
        _ => Error::new(
            ErrorCode::NotFound,
            message!(
                no_text_under_heading,
                "{path} has no text under “{name}”. Its sections are: {all}.",
                path,
                name,
                all
            ),
        ),
    })
}

pub async fn split(
    session: &Session,
    host: &dyn Host,
    request: SplitRequest,
) -> Result<PageReport> {
    let mut editor = super::editor(
        session,
        host,
        message!(title_split, "Split {name}", name = title(&request.page)),
        request.dry_run,
    )
    .await?;
    let (old, mut page) = find(&editor, &request.page)?;
    let original = editor.text(&old).unwrap_or_default();
    let before = markdown::parse(&original);
    let (index, at) = chosen(&old, &before, &page, &request.heading)?;
    let words = page.blocks[at].plain();
    let new = new_path(
        &editor,
        parent(&old),
        request.name.as_deref().unwrap_or(&words),
        None,
    )?;

    let today = host.now().date;
    let mut part = Page::default();
    for key in [
        "type",
        &editor.schema.type_property,
        "tags",
        catena_page::PUBLISH,
    ]
    .into_iter()
    .chain(
        editor
            .schema
            .required_properties
            .iter()
            .flatten()
            .map(String::as_str),
    ) {
        if ![
            "aliases",
            "description",
            &editor.schema.description_property,
        ]
        .contains(&key)
        {
            if page.front.has(key) && page.owns(key) {
                part.copy_property(key, &page);
            } else {
                part.front.copy(key, &page.front);
            }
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
    // It gets receipts of its own, from the sources that it cites.
    part.taken.clear();
    let text = format!("{POINTER}{}", link_to(&new, title(&new)));
    // Where the compiler's text moves, the link is the compiler's too, and goes if a retraction empties the new page.
    let link = if part.own_claims().next().is_some() {
        part.set_links(PARENT, std::slice::from_ref(&old));
        Block::paragraph(vec![Claim {
            text,
            ..Claim::default()
        }])
    } else {
        Block::verbatim(&text)
    };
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

    catena_store::wiki::receipts::next_revision(&mut page);

    let (snapshot, aims) = (
        Snapshot::take(&editor, &[&old, &new]),
        aims_of(&editor, &old),
    );
    let [rest, part] =
        [page, part].map(|page| labels::with_missing_definitions(&page.render_bare(), &original));
    let (rest, part) = (
        labels::without_spare_definitions(&rest, &part),
        labels::without_spare_definitions(&part, &rest),
    );
    let (stays, goes) = (markdown::parse(&rest), markdown::parse(&part));
    let moved = |(file, subpath): Aim| {
        let Some(place) = subpath.as_deref().filter(|_| file == old) else {
            return (file, subpath);
        };
        let last_moved = index + goes.headings.len();
        match headings::named(&before, place) {
            Some(own) if own == index => (new.clone(), None),
            Some(own) if own > last_moved => (
                file,
                Some(headings::subpath(&stays, own - goes.headings.len(), place)),
            ),
            Some(own) if own > index => (
                new.clone(),
                Some(headings::subpath(&goes, own - index - 1, place)),
            ),
            None if stays.locate(place).is_none() && goes.locate(place).is_some() => {
                (new.clone(), subpath)
            }
            _ => (file, subpath),
        }
    };
    editor.put(&new, Some(part.clone()));
    for (path, text) in [(&old, &rest), (&new, &part)] {
        let (text, _) = aimed(&editor, text, path, &|link| aims(link).map(moved));
        editor.put(path, Some(text));
    }
    let warnings = snapshot.restore(&mut editor, &moved);
    provenance::record_citations(&mut editor, &new, Some(&old));
    if let Some(text) = external_index::with_page(&editor, &new) {
        // With bookkeeping, the line goes by itself once its page is gone.
        let role = if editor.skip_bookkeeping {
            Role::Page
        } else {
            Role::Kept
        };
        let path = editor.schema.layout.index.clone();
        editor.put_as(&path, Some(text), role);
    }
    editor.log(
        "split",
        title(&old),
        &[format!("Moved a section to {}", escape(&new))],
    );
    finish(editor, new, warnings, None).await
}
