//! Gives a page another name or folder. Its old name becomes an alias.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown;
use catena_notes::markdown::escape::{escape, plain};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::{join, parent};
use catena_notes::vault::{file_name, title};
use catena_page::layout::folder;
use catena_page::names::{file_stem, spelling_key};
use catena_page::ranges::{Edit, edited};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;
use serde::Deserialize;
use tsify::Tsify;

use super::relink::{Aim, Snapshot, aimed, aims_of, is_redirect};
use super::{PageReport, add_aliases, check_name, find, finish, headings, with_front};

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct RenameRequest {
    pub page: String,
    /// The new name, or the new path where it starts with a folder of the wiki.
    pub name: String,
    #[serde(default)]
    pub dry_run: bool,
}

pub async fn rename(
    session: &Session,
    host: &dyn Host,
    request: RenameRequest,
) -> Result<PageReport> {
    let mut editor = super::editor(
        session,
        host,
        message!(title_rename, "Rename {name}", name = title(&request.page)),
        request.dry_run,
    )
    .await?;
    let (old, mut page) = find(&editor, &request.page)?;
    let new = new_path(&editor, parent(&old), &request.name, Some(&old))?;
    let (old_title, new_title) = (
        title_of(&old, &editor.schema),
        title_of(&new, &editor.schema),
    );
    // In a wiki of slugs, `green-tea.md` has the title "Green tea".
    let is_old_name =
        |name: &str| spelling_key(name) == spelling_key(old_title) && old_title != new_title;
    if page
        .front
        .text("title")
        .is_some_and(|own| is_old_name(&own))
    {
        page.front.set_text("title", new_title);
    }
    add_aliases(&mut page, new_title, [old_title.into()].into_iter());

    let (snapshot, aims) = (
        Snapshot::take(&editor, &[&old, &new]),
        aims_of(&editor, &old),
    );
    let text = with_front(&editor.text(&old).unwrap_or_default(), &page.front);
    let before = markdown::parse(&text);
    let title_heading = before
        .headings
        .first()
        .filter(|heading| heading.level == 1 && is_old_name(&plain(&heading.text)));
    let text = match title_heading {
        Some(heading) => edited(
            &text,
            vec![Edit::new(
                heading.range.clone(),
                format!("# {}", escape(new_title)),
            )],
        ),
        None => text,
    };
    let after = markdown::parse(&text);
    editor.put(&old, None);
    editor.put(&new, Some(text.clone()));
    snapshot.leave_redirect(&mut editor, &old, &new);
    let moved = |(file, subpath): Aim| {
        if file != old {
            return (file, subpath);
        }
        let followed = |place: String| match headings::named(&before, &place) {
            Some(index) => headings::subpath(&after, index, &place),
            None => place,
        };
        (new.clone(), subpath.map(followed))
    };
    let (text, _) = aimed(&editor, &text, &new, &|link| aims(link).map(moved));
    editor.put(&new, Some(text));
    let warnings = snapshot.restore(&mut editor, &moved);
    editor.log(
        "rename",
        new_title,
        &[format!("{} is now {}", escape(&old), escape(&new))],
    );
    finish(editor, new, warnings, None).await
}

/// The path of a page with this name, if no file has it in any letter case but a redirect or the page's `own`.
pub(super) fn new_path(
    wiki: &Wiki,
    usual_folder: &str,
    name: &str,
    own: Option<&str>,
) -> Result<String> {
    let refuse = |code, message: Message| Err(Error::new(code, message));
    let layout = &wiki.schema.layout;
    let name = name.trim().trim_end_matches(".md");
    // "TCP/IP" is a name, and "wiki/concepts/IP" a path.
    let top = name
        .split_once('/')
        .map(|(top, _)| top)
        .filter(|top| top.contains('.') || wiki.vault().paths_under(top).next().is_some());
    let (place, name) = match top {
        Some(_) => (
            folder(message!(folder_named_new, "The new folder"), parent(name))?,
            file_name(name),
        ),
        None => (usual_folder.into(), name),
    };
    check_name(name)?;
    let path = join(&place, &format!("{}.md", file_stem(name)));
    if !layout.can_be_page(&path) {
        return refuse(
            ErrorCode::Usage,
            message!(
                cannot_be_page,
                "{path} cannot be a page of the wiki. Choose another name or folder.",
                path
            ),
        );
    }
    match wiki
        .vault()
        .named(file_name(&path))
        .into_iter()
        .filter(|other| other.to_lowercase() == path.to_lowercase())
        .find(|other| {
            if *other == path {
                !is_redirect(wiki, other)
            } else {
                Some(*other) != own
            }
        }) {
        Some(other) => refuse(
            ErrorCode::Conflict,
            message!(
                name_taken,
                "{other} exists, and many disks ignore letter case. Choose another name, or merge the pages.",
                other
            ),
        ),
        None => Ok(path),
    }
}
