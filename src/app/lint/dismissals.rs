//! The findings that a person has dismissed. They are kept in a note, so they sync and outlive every cache.

use std::collections::BTreeSet;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::markdown::list_item;
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::wording::truncate;
use catena_page::layout::DISMISSED;
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::Deserialize;
use tsify::Tsify;

use super::report::LintRequest;
use super::rule::{Found, Levels};
use super::{check, deep};

const OPENING: &str =
    "Lint no longer reports these findings. Delete a line to have one reported again.\n\n";

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct DismissRequest {
    pub ids: Vec<String>,
    /// Has them reported again.
    pub restore: bool,
    pub dry_run: bool,
}

pub async fn dismiss(
    session: &Session,
    host: &dyn Host,
    request: DismissRequest,
) -> Result<Changed> {
    let findings = counted(request.ids.len(), "finding");
    let title = if request.restore {
        message!(title_restore, "Restore {findings}", findings)
    } else {
        message!(title_dismiss, "Dismiss {findings}", findings)
    };
    let mut editor = crate::adopt::editor(session, host, title, request.dry_run).await?;
    editor.changes.hold();
    let path = path(&editor);
    let mut text = editor.text(&path).unwrap_or_else(|| OPENING.into());
    if request.restore {
        text = text
            .split_inclusive('\n')
            .filter(|line| {
                !id_of(line).is_some_and(|id| request.ids.iter().any(|asked| asked == id))
            })
            .collect();
    } else {
        let levels = Levels::of(&editor.schema, &LintRequest::default())?;
        let all = check::all(&editor, host, &levels, &deep::Memory::load(host).await).await?;
        for id in request.ids.iter().collect::<BTreeSet<_>>() {
            let missing = || {
                Error::new(
                    ErrorCode::NotFound,
                    message!(
                        no_such_finding,
                        "There is no finding {id}. Lint again to see the ids.",
                        id = one_line(id)
                    ),
                )
            };
            let Found {
                finding,
                is_dismissed,
                ..
            } = all
                .iter()
                .find(|found| found.finding.id == *id)
                .ok_or_else(missing)?;
            if !is_dismissed {
                let line_end = catena_page::region::line_end(&text);
                let words = escape(&format!(
                    "{} in {}: {}",
                    finding.rule,
                    finding.path,
                    truncate(&finding.message, 160)
                ));
                text += &format!(
                    "{}- {id} {words}{line_end}",
                    if text.ends_with('\n') { "" } else { line_end }
                );
            }
        }
    }
    // It changes no page, so the index and the log have nothing to say.
    editor.skip_bookkeeping = true;
    editor.put_note(
        &path,
        Some(text).filter(|text| text.trim() != OPENING.trim()),
    );
    editor.commit().await?;
    Ok(editor.finish())
}

fn path(wiki: &Wiki) -> String {
    let known = wiki
        .vault()
        .named(DISMISSED)
        .into_iter()
        .find(|path| !wiki.is_source(path))
        .map(String::from);
    known.unwrap_or_else(|| wiki.schema.layout.join(DISMISSED))
}

fn id_of(line: &str) -> Option<&str> {
    list_item(line)?.split_whitespace().next()
}

pub(super) fn mark(wiki: &Wiki, found: &mut [Found]) {
    let Some(text) = wiki.text(&path(wiki)) else {
        return;
    };
    let ids: BTreeSet<&str> = text.lines().filter_map(id_of).collect();
    found
        .iter_mut()
        .for_each(|found| found.is_dismissed = ids.contains(found.finding.id.as_str()));
}
