//! A source whose file is gone.

use std::collections::BTreeSet;

use catena_compile::select::status::SourceState;
use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "missing-source",
    title: "Missing sources",
    severity: Severity::Error,
    why: "The source's file is gone, so its quotes cannot be checked.",
    details: "It may only be on its way through sync, so nothing is removed. Restore the file, or retract it. A \
        retracted source may be deleted.",
    check: Check::Sources(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    for (path, _, record) in facts
        .sources
        .iter()
        .filter(|(_, state, _)| *state == SourceState::Missing)
    {
        let page = record.as_ref().map_or(path, |record| &record.page);
        report
            .add(
                page,
                0,
                path,
                message!(
                    lint_source_missing,
                    "{path} is missing. Restore it, or retract it.",
                    path
                ),
            )
            .next(NextAction::Retract, path);
    }
    let mut seen = BTreeSet::new();
    for lost in facts
        .lost
        .iter()
        .filter(|lost| lost.state.is_none() && seen.insert((&lost.page, &lost.citation.source)))
    {
        let offset = context
            .vault
            .text(&lost.page)
            .and_then(|text| text.find(&format!("[^{}]:", lost.label)))
            .unwrap_or(0);
        report.add(
            &lost.page,
            offset,
            &lost.citation.source,
            message!(
                cites_missing,
                "This page cites {source}, which does not exist.",
                source = lost.citation.source
            ),
        );
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::testing::check;
    use crate::testing::Fixture;

    #[test]
    fn flags_a_deleted_source_until_it_is_retracted() {
        let vault = Fixture::compiled();
        vault.host.remove("raw/Tea.md");
        assert_eq!(
            vault
                .errors()
                .iter()
                .map(|found| &found["rule"])
                .collect::<Vec<_>>(),
            [RULE.name]
        );
        vault.run("retract", json!({"paths": ["raw/Tea.md"]}));
        assert!(vault.errors().is_empty(), "{:#?}", vault.errors());
    }

    #[test]
    fn flags_a_citation_of_a_file_that_the_wiki_never_knew() {
        check(
            &RULE,
            "=== A.md\nTrue.[^1] Too.[^2]\n\n«[^1]»: [[Gone]]: “True.”\n[^2]: [[B]]: “Too.”\n=== B.md\nToo.",
        );
    }
}
