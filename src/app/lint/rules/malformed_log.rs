//! A log entry that is not in the usual form.

use catena_notes::dates;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::wording::truncate;

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "malformed-log",
    title: "Malformed log entries",
    severity: Severity::Warning,
    why: "The entry's heading is not `## [2026-03-09] verb | title`, so tools that read the log pass over it.",
    details: "Another tool's log is checked only if at least half of its entries have that form. There is no fix, \
        because a log only grows.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let headings = note
        .parsed
        .headings
        .iter()
        .filter(|_| note.kind == Kind::Log);
    let entries = headings.filter(|heading| heading.level == 2 || heading.text.starts_with("[2"));
    let faults: Vec<_> = entries
        .map(|heading| {
            (
                heading,
                if heading.level == 2 {
                    fault(&heading.text)
                } else {
                    Some(message!(
                        heading_wrong_level,
                        "is not a second-level heading"
                    ))
                },
            )
        })
        .collect();
    if context.wiki.schema.layout.adopted
        && faults.iter().filter(|(_, fault)| fault.is_none()).count() * 2 < faults.len()
    {
        return;
    }
    for (heading, fault) in faults
        .into_iter()
        .filter_map(|(heading, fault)| Some((heading, fault?)))
    {
        report.add(
            note.path,
            heading.range.start,
            &heading.text,
            message!(
                lint_log_heading,
                "The heading “{heading}” {fault}.",
                heading = truncate(&heading.text, 60),
                fault
            ),
        );
    }
}

fn fault(heading: &str) -> Option<Message> {
    let Some((date, rest)) = heading
        .trim_start_matches('\\')
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
    else {
        return Some(message!(
            heading_without_date,
            "does not start with a date in brackets"
        ));
    };
    // A time may follow the date.
    if !date.get(..10).is_some_and(dates::is_iso_day) {
        return Some(message!(
            heading_bad_date,
            "has no date of the form 2026-03-09"
        ));
    }
    let is_whole = rest
        .split_once('|')
        .is_some_and(|(verb, title)| !verb.trim().is_empty() && !title.trim().is_empty());
    (!is_whole).then_some(message!(
        heading_incomplete,
        "lacks a verb, a “|” or a title"
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn flags_entries_that_break_the_form() {
        check(
            &RULE,
            &format!(
                "{SCHEMA}=== wiki/log.md
# Log
## [2026-03-09] ingest | Tea
### Details
## [2026-03-09 14:30] загрузка | Чай
## «[2026-13-09]» ingest | Tea
## «[2026-03-09]» ingest
## «Tuesday»"
            ),
        );
    }

    #[test]
    fn another_tools_own_form_is_fine() {
        check(
            &RULE,
            "=== wiki/Tea.md\n=== wiki/log.md\n## 2026-03-09\nRead.\n## 2026-03-10\nWrote.",
        );
    }
}
