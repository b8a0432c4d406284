//! Merges one page into another, without a model: every block moves as it is, under the heading that it had.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::escape;
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_notes::{markdown, message};
use catena_page::REVISION;
use catena_page::schema::COMPARES;
use catena_page::{PUBLISH, Page, is_private};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::property_links::{PARENT, linked_pages};
use catena_store::wiki::provenance;
use serde::Deserialize;
use tsify::Tsify;

use super::relink::{Aim, Snapshot, aimed, aims_of};
use super::{PageReport, add_aliases, find, finish, headings, labels};

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct MergeRequest {
    /// The page that goes.
    pub page: String,
    pub into: String,
    #[serde(default)]
    pub dry_run: bool,
}

pub async fn merge(
    session: &Session,
    host: &dyn Host,
    request: MergeRequest,
) -> Result<PageReport> {
    let name = message!(
        title_merge,
        "Merge {name} into {into}",
        name = title(&request.page),
        into = title(&request.into)
    );
    let mut editor = super::editor(session, host, name, request.dry_run).await?;
    let (into, warnings) = stage(&mut editor, &request.page, &request.into)?;
    finish(editor, into, warnings, None).await
}

/// Returns the path of the page that stays, and warnings.
pub fn stage(editor: &mut Editor, from: &str, into: &str) -> Result<(String, Vec<Message>)> {
    let ((from, goes), (into, stays)) = (find(editor, from)?, find(editor, into)?);
    if is_private(&goes.front) && stays.front.has(PUBLISH) && !is_private(&stays.front) {
        let message = message!(
            merge_would_publish,
            "{from} is private and {into} is published. Give both the same publish property, and merge again.",
            from,
            into
        );
        return Err(Error::new(ErrorCode::Conflict, message));
    }
    if from == into {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                merge_into_itself,
                "{from} cannot be merged into itself. Name two pages.",
                from
            ),
        ));
    }
    let snapshot = Snapshot::take(editor, &[&from, &into]);
    let (aims, own_aims) = (aims_of(editor, &from), aims_of(editor, &into));
    let (old, kept) = (
        editor.text(&from).unwrap_or_default(),
        editor.text(&into).unwrap_or_default(),
    );
    let (old, block_ids) =
        labels::without_shared_block_ids(&labels::without_clashes(&old, &kept), &kept);
    let (old_note, kept_note) = (markdown::parse(&old), markdown::parse(&kept));
    // Links to headings can be aimed only once the place of each section is known.
    let outline = markdown::parse(&joined(editor, &into, &kept, &old).0.render_bare());
    let moved = |(file, subpath): Aim| {
        let before = match file {
            _ if file == from => &old_note,
            _ if file == into => &kept_note,
            _ => return (file, subpath),
        };
        let place = subpath.and_then(|place| match block_ids.get(&place.to_lowercase()) {
            Some(id) if file == from => Some(id.clone()),
            _ if headings::named(before, &place).is_some() => {
                headings::followed(before, &outline, &place)
            }
            _ => Some(place),
        });
        (into.clone(), place)
    };
    editor.put(&from, None);
    snapshot.leave_redirect(editor, &from, &into);
    let (old, _) = aimed(editor, &old, &into, &|link| aims(link).map(moved));
    let (kept, _) = aimed(editor, &kept, &into, &|link| own_aims(link).map(moved));

    let (mut page, mut other, heading) = joined(editor, &into, &kept, &old);
    // A page is not its own parent, and does not become a comparison by taking one in.
    other.set_links(PARENT, &[]);
    if !page.front.has(COMPARES) {
        other.set_links(COMPARES, &[]);
    }
    if linked_pages(editor, &page, PARENT, &into).contains(&into) {
        page.set_links(PARENT, &[]);
    }
    let mut warnings = merge_properties(&mut page, &other);
    let names = [title_of(&from, &editor.schema).into()]
        .into_iter()
        .chain(other.front.text("title"))
        .chain(heading);
    add_aliases(
        &mut page,
        title_of(&into, &editor.schema),
        names.chain(other.front.list("aliases")),
    );
    if page.front.has("updated") {
        page.front.set_trusted("updated", &editor.host.now().date);
    }
    editor.put(
        &into,
        Some(labels::with_missing_definitions(&page.render_bare(), &old)),
    );
    warnings.extend(snapshot.restore(editor, &moved));
    provenance::rewrite(editor, &into);
    editor.log(
        "merge",
        title(&into),
        &[format!("Took in {}", escape(&from))],
    );
    Ok((into, warnings))
}

/// The page that `kept` and `old` make together at `path`, the page that `old` was, and the title that it lost.
fn joined(wiki: &Wiki, path: &str, kept: &str, old: &str) -> (Page, Page, Option<String>) {
    let (mut page, mut other) = (wiki.parse_page(path, kept), wiki.parse_page(path, old));
    // An alias could not hold a title's link or footnote.
    let title = other
        .title_heading()
        .filter(|at| !other.blocks[*at].as_read().contains('['));
    let title = title.map(|at| other.blocks.remove(at).plain());
    // Two revisions would pass for a merge of two devices' work.
    other.forget_source(REVISION);
    page.absorb(&other);
    (page, other, title)
}

/// Lists are joined, and a property that only the other page has is copied. A value that differs is kept under a
/// numbered key, with a warning.
fn merge_properties(page: &mut Page, other: &Page) -> Vec<Message> {
    let mut warnings: Vec<Message> = Vec::new();
    let written = other.front.render("\n");
    let comments: Vec<&str> = written
        .lines()
        .filter(|line| line.starts_with('#'))
        .collect();
    if !comments.is_empty() {
        page.front = with_lines(&page.front, &comments.join("\n"));
    }
    for key in other
        .front
        .keys()
        .filter(|key| !["", "aliases", "title", "created", "updated"].contains(key))
    {
        let (mut own, theirs) = (page.front.exact(key), other.front.exact(key));
        let more: Vec<String> = theirs
            .into_iter()
            .filter(|value| !own.contains(value))
            .collect();
        if !page.front.has(key) && other.owns(key) {
            // It stays the compiler's, so that a retraction reaches it.
            page.copy_property(key, other);
        } else if !page.front.has(key) {
            page.front.copy(key, &other.front);
        } else if !more.is_empty()
            && (key == "tags" || page.front.is_list(key) || other.front.is_list(key))
        {
            own.extend(more);
            if page.owns(key) && other.owns(key) {
                page.join_property(key, &own, other);
            } else {
                page.front.set_trusted_list(key, &own);
            }
        } else if !more.is_empty() && !other.owns(key) {
            let spare = (2..)
                .map(|number| format!("{key}-{number}"))
                .find(|new| !page.front.has(new) && !other.front.has(new))
                .unwrap_or_default();
            let mut alone = FrontMatter::default();
            alone.copy(key, &other.front);
            let renamed = alone.render("\n").replacen(key, &spare, 1);
            page.front.copy(&spare, &FrontMatter::parse(&renamed).0);
            warnings.push(message!(
                property_kept_twice,
                "The pages differ in {key}, so the other value is kept as {spare}.",
                key,
                spare
            ));
        }
    }
    warnings
}

/// The properties with more lines at their end.
fn with_lines(front: &FrontMatter, lines: &str) -> FrontMatter {
    let written = front.render("\n");
    let head = written
        .trim_end()
        .rsplit_once('\n')
        .map_or("---", |(head, _)| head);
    FrontMatter::parse(&format!("{head}\n{lines}\n---\n")).0
}
