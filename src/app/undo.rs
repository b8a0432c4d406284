//! Undoing an operation. It refuses rather than overwrite a later edit; the index is rebuilt, and the log only grows.

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::layout::FOLLOWING;
use catena_store::change::history::{self, Reversal};
use catena_store::change::report::{UndoReport, UndoRequest};
use catena_store::host::Host;
use catena_store::host::proposal::ChangeKind;
use catena_store::session::Session;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::linker;

/// The files that a refusal names.
const MAX_NAMED: usize = 5;

pub async fn undo(session: &Session, host: &dyn Host, request: UndoRequest) -> Result<UndoReport> {
    let mut editor =
        Editor::open(session, host, message!(title_undo, "Undo"), request.dry_run).await?;
    let Some((entry, has_later)) = history::in_effect(host, request.id.as_deref()).await? else {
        let message = match request.id {
            Some(id) => message!(
                no_such_history_entry,
                "The history has no operation {id} that is still in effect. List it to see the ids.",
                id
            ),
            None => message!(nothing_to_undo, "There is nothing to undo."),
        };
        return Err(Error::new(ErrorCode::NotFound, message));
    };
    let (files, reversals): (Vec<_>, Vec<_>) = history::reversals(host, &entry)
        .await?
        .into_iter()
        .partition(|reversal| reversal.is_bytes);
    let title = entry.summary.title.clone();
    crate::add::undo::check(&editor, &title, &files).await?;
    let has_set_up =
        entry.summary.files.iter().any(|file| {
            file.path == editor.schema.layout.schema && file.kind == ChangeKind::Created
        });
    let companions = editor.read_companions().await?;
    editor.changes.undoes(entry);
    let undo = |editor: &mut Editor| {
        stage(editor, &title, &reversals, has_later)?;
        crate::add::undo::stage(editor, &files);
        if has_set_up {
            editor.undo_init(&companions);
        }
        Ok(())
    };
    editor.apply(undo).await?;
    editor.changes.sweep().await?;
    if !request.dry_run {
        crate::ask::conversations::follow_retractions(session, host).await?;
    }
    Ok(UndoReport {
        undone: title,
        changes: editor.finish(),
    })
}

fn stage(editor: &mut Editor, title: &str, reversals: &[Reversal], has_later: bool) -> Result<()> {
    let overview = editor.schema.layout.overview.clone();
    let had_records = !editor.catalog.records.is_empty();
    let mut texts: BTreeMap<&str, Option<String>> = BTreeMap::new();
    let mut edited: Vec<&str> = Vec::new();
    let list = editor.schema.layout.join(FOLLOWING);
    let is_refresh = reversals.iter().any(|reversal| reversal.path == list);
    for reversal in reversals {
        let was_refreshed = is_refresh && !reversal.is_creation();
        let text = texts
            .entry(&reversal.path)
            .or_insert_with(|| editor.text(&reversal.path));
        if let Some(before) = reversal.reverse(text.as_deref())
            && (may_restore(editor, &reversal.path)
                || was_refreshed
                || is_own_source(editor, reversal))
        {
            *text = before;
        } else if !edited.contains(&reversal.path.as_str()) {
            edited.push(&reversal.path);
        }
    }
    // Every compile changes the overview, so it would stand in the way of undoing any but the last.
    let mends_overview = has_later && edited.contains(&overview.as_str());
    edited.retain(|path| !(mends_overview && *path == overview));
    if !edited.is_empty() {
        let more = edited.split_off(edited.len().min(MAX_NAMED)).len();
        let mut paths = Message::from(edited.join(", "));
        if more > 0 {
            paths = message!(and_more, "{paths} and {more} more", paths, more);
        }
        let message = message!(
            undo_would_overwrite,
            "“{title}” was not undone, because that would overwrite later changes to {paths}. Undo those first, or retract the source.",
            title,
            paths
        );
        return Err(Error::new(ErrorCode::Conflict, message));
    }

    let mut linking: Vec<String> = Vec::new();
    for (path, text) in texts
        .iter()
        .filter(|(path, _)| !(mends_overview && **path == overview))
    {
        linking.extend(
            editor
                .vault()
                .backlinks(path)
                .into_iter()
                .chain([*path])
                .map(String::from),
        );
        if may_restore(editor, path) {
            editor.put_note(path, text.clone());
        } else {
            editor
                .changes
                .put(path, text.clone(), catena_store::change::Role::Page);
        }
    }
    if let Some(mut page) = editor.page(&overview).filter(|_| has_later) {
        let is_lost = |citation: &catena_page::Citation| {
            let record = editor.catalog.record_of(&citation.source);
            !record.is_some_and(|record| record.is_active() && record.read.contains(&citation.id))
        };
        page.strip(&|claim| claim.citations.iter().any(is_lost));
        editor.put_page(&overview, &page);
    }
    linking.retain(|path| has_later && editor.can_cite(path));
    for path in linking {
        if let Some(mut page) = editor.page(&path) {
            linker::unlink_dead(&mut page, &path, &editor.vault());
            editor.put_page(&path, &page);
        }
    }
    // Without a schema there is no wiki of ours: the operation was a visit, or the adoption itself.
    editor.skip_bookkeeping = !had_records && !editor.is_declared();
    editor.log("undo", title, &[]);
    Ok(())
}

/// Lint and renames edit notes and canvases outside the wiki's folder too, but never a source.
fn may_restore(editor: &Editor, path: &str) -> bool {
    editor.holds(path)
        || ((catena_notes::vault::is_markdown(path) || path.ends_with(".canvas"))
            && !editor.is_source(path))
}

/// A repository's copy, or a note that `add` or `refresh` saved and nothing cites yet.
fn is_own_source(editor: &Editor, reversal: &Reversal) -> bool {
    let is_unused = editor
        .catalog
        .record_of(&reversal.path)
        .is_none_or(|record| !record.is_active());
    catena_notes::vault::is_markdown(&reversal.path)
        && (catena_compile::code::is_copy(editor, &reversal.path)
            || (reversal.is_creation() && is_unused))
}
