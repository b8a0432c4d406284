//! Merges one page into another, without a model: every block moves as it is, under the heading that it had.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::{self, Link};
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_page::Page;
use catena_page::heading;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::catalog::title_of;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::provenance;
use serde::Deserialize;
use tsify::Tsify;

use super::relink::{Aim, Snapshot, aimed, aims_of};
use super::{PageReport, add_aliases, find, finish};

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
    let name = format!(
        "Merge {} into {}",
        title(&request.page),
        title(&request.into)
    );
    let mut editor = crate::adopt::editor(session, host, &name, request.dry_run).await?;
    let (into, warnings) = stage(&mut editor, &request.page, &request.into)?;
    finish(editor, into, warnings, None).await
}

/// Returns the path of the page that stays, and warnings.
pub fn stage(editor: &mut Editor, from: &str, into: &str) -> Result<(String, Vec<Message>)> {
    let ((from, _), (into, _)) = (find(editor, from)?, find(editor, into)?);
    if from == into {
        return Err(Error::new(
            ErrorCode::Usage,
            format!("{from} cannot be merged into itself. Name two pages."),
        ));
    }
    let (snapshot, aims) = (Snapshot::take(editor, &[&from]), aims_of(editor, &from));
    let (old, kept) = (
        editor.text(&from).unwrap_or_default(),
        editor.text(&into).unwrap_or_default(),
    );
    editor.put(&from, None);
    let moved = |(file, subpath): Aim| (if file == from { into.clone() } else { file }, subpath);
    let (text, _) = aimed(editor, &relabelled(&old, &kept), &into, &|link: &Link| {
        aims(link).map(moved)
    });
    let mut other = editor.parse_page(&into, &text);
    let has_title = other
        .blocks
        .first()
        .and_then(|block| heading(block.as_read()))
        .filter(|(level, _)| *level == 1);
    other.blocks.drain(..usize::from(has_title.is_some()));

    let mut page = editor.page(&into).unwrap_or_default();
    page.absorb(&other);
    let mut warnings = merge_properties(&mut page, &other);
    let names = [title_of(&from, &editor.schema).into()]
        .into_iter()
        .chain(other.front.text("title"))
        .chain(has_title.map(|(_, text)| text));
    add_aliases(
        &mut page,
        title_of(&into, &editor.schema),
        names.chain(other.front.list("aliases")),
    );
    if page.front.has("updated") {
        page.front.set_trusted("updated", &editor.host.now().date);
    }
    let merged = page.render_bare();
    let (before, after) = (markdown::parse(&old), markdown::parse(&merged));
    editor.put(&into, Some(merged));

    let is_gone =
        |subpath: &String| before.locate(subpath).is_some() && after.locate(subpath).is_none();
    let moved = |(file, subpath): Aim| {
        if file == from {
            (into.clone(), subpath.filter(|subpath| !is_gone(subpath)))
        } else {
            (file, subpath)
        }
    };
    warnings.extend(snapshot.restore(editor, &moved));
    provenance::rewrite(editor, &into);
    editor.log(
        "merge",
        title(&into),
        &[format!("Took in {}", escape(&from))],
    );
    Ok((into, warnings))
}

/// Renames the footnote labels that the other page uses for something else.
fn relabelled(text: &str, other: &str) -> String {
    let definitions = |text: &str| -> Vec<(String, String)> {
        let lines = text
            .lines()
            .filter_map(|line| line.strip_prefix("[^")?.split_once("]:"));
        lines
            .map(|(label, words)| (label.into(), words.trim().into()))
            .collect()
    };
    let theirs = definitions(other);
    let mut text = text.to_owned();
    for (label, words) in definitions(&text) {
        if theirs
            .iter()
            .any(|(own, said)| own.eq_ignore_ascii_case(&label) && *said != words)
        {
            let is_free = |marker: &String| !text.contains(marker) && !other.contains(marker);
            let marker = (2..)
                .map(|number| format!("[^{label}-{number}]"))
                .find(is_free)
                .unwrap_or_default();
            text = text.replace(&format!("[^{label}]"), &marker);
        }
    }
    text
}

/// Lists are joined, and a property that only the other page has is copied. Returns what had to give way.
fn merge_properties(page: &mut Page, other: &Page) -> Vec<Message> {
    let mut warnings: Vec<Message> = Vec::new();
    if other.front.has("") {
        warnings.push("A comment among the merged page's properties was not kept.".into());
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
            page.set_shared(key, |page| page.front.copy(key, &other.front));
        } else if !page.front.has(key) {
            page.front.copy(key, &other.front);
        } else if !more.is_empty()
            && (key == "tags" || page.front.is_list(key) || other.front.is_list(key))
        {
            own.extend(more);
            page.front.set_trusted_list(key, &own);
        } else if !more.is_empty() && !other.owns(key) {
            warnings.push(
                format!(
                    "The pages differ in {key}. The value “{}” was not kept.",
                    more.join(", ")
                )
                .into(),
            );
        }
    }
    warnings
}
