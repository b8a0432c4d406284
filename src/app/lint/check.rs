//! Runs the rules. One note is in memory at a time, and what the rules for the whole wiki need of it is kept as facts.
//!
//! A note's findings are kept as a memo. So a rule for one note may read only its `Context`, which notes what is asked.

use catena_notes::error::Result;
use catena_notes::memo::reads::{self, mix};
use catena_notes::message;
use catena_notes::order;
use catena_page::Page;
use catena_store::host::{Host, Progress, Step};
use catena_store::wiki::recall::{Recall, encoded, hash_of};
use catena_store::wiki::{Wiki, external_index, index};

use super::context::{Context, Tables};
use super::deep::{self, Memory};
use super::dismissals;
use super::facts::{Facts, NoteFacts};
use super::hashing::Hashed;
use super::memo::NoteMemo;
use super::note::{Kind, Note};
use super::report::Severity;
use super::rule::{Action, Check, Found, Levels, Report};

/// Notes between two chances to cancel.
const BATCH: usize = 250;

pub async fn all(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    levels: &Levels,
    memory: &Memory,
) -> Result<Vec<Found>> {
    let tables = Tables::of(wiki);
    let mut report = Report {
        rule: ("", Severity::Info),
        found: Vec::new(),
    };
    let mut facts = Facts::default();
    let notes = Kind::of_all(wiki);
    let mut recall = Recall::open(wiki, host, "lint").await;
    recall.own = Some(&tables.mentions.states);
    let rules: Vec<_> = levels
        .0
        .iter()
        .map(|(rule, severity)| (rule.name, *severity as u8))
        .collect();
    let given = hash_of(&(rules, tables.has_schema, tables.has_several_pages));
    for (number, batch) in notes.chunks(BATCH).enumerate() {
        if number > 0 {
            host.progress(&Progress {
                step: Step::Check,
                path: None,
                message: message!(checking_pages, "Checking pages"),
                done: number * BATCH,
                total: notes.len(),
            });
            host.checkpoint().await?;
        }
        let vault = wiki.vault();
        let context = Context {
            wiki,
            vault: &vault,
            tables: &tables,
        };
        for (path, kind) in batch {
            let given = mix(given, *kind as u64);
            if let Some(memo) = recall.get::<NoteMemo>(path, given) {
                facts.take_in(path, memo.restore(path, levels, &mut report.found));
                continue;
            }
            let before = report.found.len();
            let (own, reads) = reads::during(|| {
                let text = vault.text(path)?;
                let note = Note::read(&context, path, &text, *kind);
                check_note(&context, &note, levels, &mut report);
                Some(NoteFacts::of(&context, &note))
            });
            let Some(own) = own else { continue };
            if let Some(memo) = NoteMemo::of(path, &own, &report.found[before..], levels) {
                recall.put(path, given, reads, encoded(&memo));
            }
            facts.take_in(path, own);
        }
    }
    if levels
        .0
        .iter()
        .any(|(rule, _)| matches!(rule.check, Check::Sources(_)))
    {
        facts.read_sources(wiki, host).await?;
    }

    let vault = wiki.vault();
    let context = Context {
        wiki,
        vault: &vault,
        tables: &tables,
    };
    for (rule, severity) in &levels.0 {
        report.rule = (rule.name, *severity);
        match rule.check {
            Check::Wiki(check) | Check::Sources(check) => check(&context, &facts, &mut report),
            Check::Deep => deep::recall(wiki, memory, &mut report),
            Check::Note(_) | Check::Link(_) => {}
        }
    }
    let mut found = report.found;
    order::by_str(&mut found, |found| &found.finding.path);
    for same_note in found.chunk_by_mut(|one, other| one.finding.path == other.finding.path) {
        order::sort_by_key(same_note, |found| found.offset);
        settle(wiki, same_note);
    }
    dismissals::mark(wiki, &mut found);
    Ok(found)
}

fn check_note(context: &Context, note: &Note, levels: &Levels, report: &mut Report) {
    for (rule, severity) in &levels.0 {
        report.rule = (rule.name, *severity);
        match rule.check {
            Check::Note(check) => check(context, note, report),
            Check::Link(check) => note
                .outlinks()
                .for_each(|link| check(context, note, &link, report)),
            _ => {}
        }
    }
}

/// Gives one note's findings their lines and distinct ids, and withdraws the fixes that the note must not get.
fn settle(wiki: &Wiki, found: &mut [Found]) {
    let vault = wiki.vault();
    let path = found[0].finding.path.clone();
    let text = vault.text(&path).unwrap_or_default();
    let layout = &wiki.schema.layout;
    let is_read_only = || {
        Page::may_be_read_only(&text)
            && wiki
                .page(&path)
                .is_some_and(|page| page.read_only.is_some())
    };
    let is_locked = found
        .iter()
        .any(|found| matches!(found.action, Some(Action::Edit(_))))
        && (path == layout.log || wiki.is_source(&path) || is_read_only());
    let is_kept = layout.is_index_name(&path)
        && (path != layout.index || external_index::has_kept_index(wiki))
        && !index::is_index(&text);
    let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
    let (mut line, mut counted, mut seen) = (1, 0, Hashed::<usize>::default());
    for Found {
        finding,
        offset,
        action,
        ..
    } in found
    {
        let until = (*offset).min(text.len());
        line += memchr::memchr_iter(line_end, &text.as_bytes()[counted..until]).count();
        (finding.line, counted) = (line, until);
        let count = seen.entry(super::hashing::hash(&finding.id)).or_default();
        *count += 1;
        if *count > 1 {
            finding.id = format!("{}-{count}", finding.id);
        }
        let (Some(Action::Edit(edits)), Some(fix)) = (&action, &mut finding.fix) else {
            continue;
        };
        // Somebody else's index only gains bytes, unless a person accepts more.
        fix.safe &= !is_kept
            || edits.iter().all(|edit| {
                text.get(edit.range.clone())
                    .is_some_and(|old| only_adds(old, &edit.text))
            });
        if is_locked {
            (*action, finding.fix) = (None, None);
        }
    }
}

fn only_adds(old: &str, new: &str) -> bool {
    let mut new = new.chars();
    old.chars().all(|kept| new.any(|c| c == kept))
}
