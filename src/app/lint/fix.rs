//! Stages fixes. Those that a person accepted are applied once; safe ones again and again, until none is left.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::{Message, counted};
use catena_notes::paths::parent;
use catena_page::ranges::{Edit, edited};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::external_index;

use super::deep::Memory;
use super::report::{LintReport, LintRequest};
use super::rule::{Action, Found, Levels};
use super::{check, rules};

/// A second round takes the fixes that overlapped others in the first. More are never needed in practice.
const MAX_ROUNDS: usize = 5;

/// Returns the findings that remain.
pub async fn apply(
    editor: &mut Editor<'_>,
    levels: &Levels,
    memory: &Memory,
    request: &LintRequest,
    report: &mut LintReport,
) -> Result<Vec<Found>> {
    editor.changes.hold();
    let mut found = check::all(editor, editor.host, levels, memory).await?;
    let accepted: BTreeSet<&str> = request.accept.iter().map(String::as_str).collect();
    let is_known = |name: &str| {
        rules::exists(name)
            || found
                .iter()
                .any(|found| found.finding.id == name && found.action.is_some())
    };
    if let Some(name) = accepted.iter().find(|name| !is_known(name)) {
        let message = message!(
            no_such_fix,
            "{name} is neither a rule nor a finding with a fix. The note may have changed; lint again.",
            name = one_line(name)
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for round in 0..MAX_ROUNDS {
        let is_chosen = |found: &&Found| {
            let Found {
                finding,
                is_dismissed,
                ..
            } = found;
            let is_accepted = accepted.contains(finding.id.as_str())
                || (accepted.contains(finding.rule) && !is_dismissed);
            finding.fix.as_ref().is_some_and(|fix| {
                (request.fix && fix.safe && !is_dismissed) || (round == 0 && is_accepted)
            })
        };
        let generation = editor.vault().generation();
        let applied = stage(editor, found.iter().filter(is_chosen), &mut report.warnings);
        if editor.vault().generation() == generation {
            break;
        }
        applied
            .into_iter()
            .for_each(|rule| *counts.entry(rule).or_default() += 1);
        // The commit would do so anyway, and a merged page's entry must not be reported meanwhile.
        if !editor.skip_bookkeeping {
            editor.stage_index();
        }
        found = check::all(editor, editor.host, levels, memory).await?;
    }
    report.fixed = counts.values().sum();
    if report.fixed > 0 {
        let title = if report.fixed == 1 {
            "1 finding".into()
        } else {
            format!("{} findings", report.fixed)
        };
        editor.changes.set_title(message!(
            title_fix,
            "Fix {findings}",
            findings = counted(report.fixed, "finding")
        ));
        editor.log(
            "lint",
            &format!("Fixed {title}"),
            &counts
                .iter()
                .map(|(rule, count)| format!("{rule}: {count}"))
                .collect::<Vec<_>>(),
        );
    }
    Ok(found)
}

/// Returns the rule of each fix that it applied.
fn stage<'a>(
    editor: &mut Editor,
    chosen: impl Iterator<Item = &'a Found>,
    warnings: &mut Vec<Message>,
) -> Vec<&'static str> {
    let (mut applied, mut later) = (Vec::new(), Vec::new());
    let mut notes: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
    let mut unlisted: Option<Vec<&String>> = None;
    for Found {
        finding, action, ..
    } in chosen
    {
        match action {
            Some(Action::Edit(edits)) => {
                let known = notes.entry(&finding.path).or_default();
                let meets = |one: &Edit, other: &Edit| {
                    one.range.start == other.range.start
                        || (one.range.start < other.range.end && other.range.start < one.range.end)
                };
                if edits
                    .iter()
                    .any(|edit| known.iter().any(|other| meets(edit, other)))
                {
                    continue;
                }
                known.extend(edits.iter().cloned());
                applied.push(finding.rule);
            }
            Some(Action::Index(page)) => {
                unlisted.get_or_insert_default().extend(page);
                applied.push(finding.rule);
            }
            Some(Action::Stage(stage)) => later.push((finding, stage)),
            None => {}
        }
    }
    for (path, edits) in notes {
        if let Some(text) = editor.text(path) {
            editor.put(path, Some(edited(&text, edits)));
        }
    }
    match unlisted {
        Some(pages) if external_index::has_kept_index(editor) => list(editor, &pages),
        Some(_) => editor.stage_index(),
        None => {}
    }
    for (finding, stage) in later {
        let generation = editor.vault().generation();
        match stage(editor) {
            Ok(more) => {
                warnings.extend(more);
                applied.extend((editor.vault().generation() != generation).then_some(finding.rule));
            }
            Err(error) => warnings.push(message!(
                not_fixed,
                "{path} was not fixed: {error}",
                error,
                path = finding.path
            )),
        }
    }
    applied
}

/// Adds pages to somebody else's index, each to the index of its own folder of pages if that has one.
fn list(editor: &mut Editor, pages: &[&String]) {
    let mut texts: BTreeMap<String, String> = BTreeMap::new();
    for siblings in pages.chunk_by(|one, other| parent(one) == parent(other)) {
        let layout = &editor.schema.layout;
        let folders = std::iter::successors(Some(parent(siblings[0])), |folder| {
            (!folder.is_empty()).then(|| parent(folder))
        });
        let mut own = folders.map(|folder| {
            catena_notes::paths::join(folder, catena_notes::vault::file_name(&layout.index))
        });
        let index = own
            .find(|path| layout.holds(path) && editor.text(path).is_some())
            .unwrap_or_else(|| layout.index.clone());
        let text = texts
            .entry(index.clone())
            .or_insert_with(|| editor.text(&index).unwrap_or_default());
        let entries: Vec<String> = siblings
            .iter()
            .filter_map(|page| external_index::entry(editor, page))
            .collect();
        let (at, lines) = external_index::insertion(
            text,
            siblings[0],
            &entries.join(catena_page::region::line_end(text)),
        );
        text.insert_str(at, &lines);
    }
    texts
        .into_iter()
        .for_each(|(path, text)| editor.put(&path, Some(text)));
}
