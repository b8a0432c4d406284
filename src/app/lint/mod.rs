//! Finds what is wrong with a wiki, or with any folder of Markdown, and fixes it on request. It never edits a source.
//!
//! `check` reads each note once and runs the `rules` on it, and then those that need the whole wiki. `deep` adds what
//! a model finds. `fix` stages what the findings propose.

mod check;
mod context;
pub(crate) mod deep;
pub mod dismissals;
mod facts;
mod fix;
mod hashing;
mod memo;
mod names;
mod note;
pub mod report;
mod rule;
mod rules;
mod sketch;

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::order;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use report::{Finding, LintReport, LintRequest, RuleInfo, Severity};
use rule::{Found, Levels};

use crate::adopt;

pub async fn lint(session: &Session, host: &dyn Host, request: LintRequest) -> Result<LintReport> {
    let mut report = LintReport::default();
    session.freshness.leaves_no_trace.set(true);
    let wiki = adopt::view(session, host).await;
    session.freshness.leaves_no_trace.set(false);
    let wiki = wiki?;
    let levels = Levels::of(&wiki.schema, &request)?;
    let memory = match (request.deep, request.remembered) {
        (true, _) => deep::run(&wiki, host, &levels, &request, &mut report).await?,
        (_, true) => deep::Memory::load(host).await,
        _ => deep::Memory::default(),
    };
    if !request.fix && request.accept.is_empty() {
        let found = check::all(&wiki, host, &levels, &memory).await?;
        return Ok(finished(&wiki, found, &levels, &request, report));
    }
    drop(wiki);
    let mut editor = adopt::editor(
        session,
        host,
        message!(title_fix_findings, "Fix findings"),
        request.dry_run,
    )
    .await?;
    let found = fix::apply(&mut editor, &levels, &memory, &request, &mut report).await?;
    let report = finished(&editor, found, &levels, &request, report);
    editor.commit().await?;
    Ok(LintReport {
        changes: editor.finish(),
        ..report
    })
}

fn finished(
    wiki: &Wiki,
    found: Vec<Found>,
    levels: &Levels,
    request: &LintRequest,
    mut report: LintReport,
) -> LintReport {
    let (dismissed, open): (Vec<Found>, Vec<Found>) =
        found.into_iter().partition(|found| found.is_dismissed);
    let used: BTreeSet<&str> = open
        .iter()
        .chain(&dismissed)
        .map(|found| found.finding.rule)
        .collect();
    let rules = rules::ALL.iter().filter(|rule| used.contains(rule.name));
    report.rules = rules
        .map(|rule| RuleInfo {
            name: rule.name,
            title: rule.title,
            why: rule.why,
            severity: levels.of_rule(rule).unwrap_or(rule.severity),
        })
        .collect();
    order::sort_by_key(&mut report.rules, |rule| rule.severity as usize);
    for found in &open {
        match found.finding.severity {
            Severity::Error => report.counts.error += 1,
            Severity::Warning => report.counts.warning += 1,
            Severity::Info => report.counts.info += 1,
        }
    }
    let findings = |found: Vec<Found>| {
        found
            .into_iter()
            .filter(|_| !request.counts_only)
            .map(|found| found.finding)
            .collect::<Vec<Finding>>()
    };
    LintReport {
        findings: findings(open),
        dismissed: findings(dismissed),
        pages: wiki.catalog.pages.len(),
        has_schema: wiki.is_declared(),
        ..report
    }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
