//! The findings that a person has dismissed. They are kept in a note, so they sync and outlive every cache.

use std::collections::BTreeSet;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line, unescape};
use catena_notes::markdown::{self, list_item};
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::wording::truncate;
use catena_page::citation::{is_linkable, link_to};
use catena_page::layout::DISMISSED;
use catena_page::names::name_key;
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;
use serde::Deserialize;
use tsify::Tsify;

use super::report::{Finding, LintRequest};
use super::rule::{Found, Levels, finding_id};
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
    let levels = Levels::of(&editor.schema, &LintRequest::default())?;
    let all = check::all(&editor, host, &levels, &deep::Memory::load(host).await).await?;
    let asked: BTreeSet<&str> = request.ids.iter().map(String::as_str).collect();
    if request.restore {
        let found = all
            .iter()
            .filter(|found| asked.contains(&*found.finding.id));
        let is_meant = |line: Dismissal| {
            asked.contains(line.id) || found.clone().any(|found| line.is_of(found))
        };
        let lines = text.split_inclusive('\n');
        text = lines
            .filter(|line| !Dismissal::read(&editor, &path, line).is_some_and(is_meant))
            .collect();
    } else {
        for id in asked {
            let missing = || {
                let message = message!(
                    no_such_finding,
                    "There is no finding {id}. Lint again to see the ids.",
                    id = one_line(id)
                );
                Error::new(ErrorCode::NotFound, message)
            };
            let found = all.iter().find(|found| found.finding.id == id);
            if let Some(found) =
                Some(found.ok_or_else(missing)?).filter(|found| !found.is_dismissed)
            {
                let line_end = catena_page::region::line_end(&text);
                let gap = if text.ends_with('\n') { "" } else { line_end };
                text += &format!("{gap}{}{line_end}", line_of(&editor, found));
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

/// It links to the notes that its id depends on, under their present paths. A rename changes the link and not its words.
fn line_of(wiki: &Wiki, found: &Found) -> String {
    let Finding {
        id,
        rule,
        path,
        message,
        ..
    } = &found.finding;
    let can_link = |path: &str| is_linkable(path) && wiki.vault().contains(path);
    let note = if can_link(path) {
        link_to(path, path)
    } else {
        escape(path)
    };
    let other = Some(note_in(&found.subject)).filter(|other| other != path && can_link(other));
    let other = other.map_or(String::new(), |other| {
        format!(", on {}", link_to(other, other))
    });
    format!(
        "- {id} {rule} in {note}{other}: {}",
        escape(&truncate(message, 160))
    )
}

/// The path that a finding's subject may start with.
fn note_in(subject: &str) -> &str {
    subject.split('#').next().unwrap_or_default()
}

struct Dismissal<'a> {
    id: &'a str,
    /// The present and the earlier path of each of its notes that has moved.
    moves: Vec<(String, String)>,
}

impl<'a> Dismissal<'a> {
    fn read(wiki: &Wiki, from: &str, line: &'a str) -> Option<Self> {
        let item = list_item(line)?;
        let mut moves = Vec::new();
        let links = markdown::parse(item).links;
        for link in &links {
            let old = item[link.range.clone()]
                .trim_end_matches(']')
                .rsplit('|')
                .next()?;
            let new = wiki.vault().resolve(&link.target, from).map(String::from);
            moves.extend(
                new.or_else(|| moved_to(wiki, old))
                    .map(|new| (new, old.into())),
            );
        }
        // The first release wrote the path as text.
        let written = item
            .split_once(" in ")
            .and_then(|(_, rest)| rest.split_once(": "));
        if let Some(old) = written
            .filter(|_| links.is_empty())
            .map(|(old, _)| unescape(old))
        {
            moves.extend(moved_to(wiki, &old).map(|new| (new, old)));
        }
        moves.retain(|(new, old)| new != old);
        let id = item.split_whitespace().next()?;
        Some(Self { id, moves })
    }

    /// Whether the finding had this id before its notes moved.
    fn is_of(
        &self,
        Found {
            finding, subject, ..
        }: &Found,
    ) -> bool {
        let earlier = |path: &str| {
            self.moves
                .iter()
                .find(|(new, _)| new == path)
                .map(|(_, old)| old)
        };
        let other = note_in(subject);
        let (path, old_other) = (earlier(&finding.path), earlier(other));
        if path.is_none() && old_other.is_none() {
            return false;
        }
        let subject = old_other.map_or(subject.to_string(), |old| subject.replacen(other, old, 1));
        let id = finding_id(finding.rule, path.unwrap_or(&finding.path), &subject);
        self.id.strip_prefix(&id) == finding.id.get(id.len()..)
    }
}

/// For a note that is gone and that no link has followed: the one page that has its name, or has it as an alias.
fn moved_to(wiki: &Wiki, old: &str) -> Option<String> {
    match wiki
        .catalog
        .with_key(&name_key(title_of(old, &wiki.schema)))[..]
    {
        [page] if !wiki.vault().contains(old) => Some(page.into()),
        _ => None,
    }
}

pub(super) fn mark(wiki: &Wiki, found: &mut [Found]) {
    let path = path(wiki);
    let text = wiki.text(&path).unwrap_or_default();
    let mut lines: Vec<Dismissal> = text
        .lines()
        .filter_map(|line| Dismissal::read(wiki, &path, line))
        .collect();
    let ids: BTreeSet<&str> = lines.iter().map(|line| line.id).collect();
    lines.retain(|line| !line.moves.is_empty());
    for found in found {
        found.is_dismissed =
            ids.contains(found.finding.id.as_str()) || lines.iter().any(|line| line.is_of(found));
    }
}
