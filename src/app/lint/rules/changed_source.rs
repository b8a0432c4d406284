//! A source that changed or moved since it was compiled.

use catena_compile::select::status::SourceState;
use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "changed-source",
    title: "Changed sources",
    severity: Severity::Warning,
    why: "The source has changed or moved since the wiki took it in, so its pages may be out of date.",
    details: "Saving it with other line ends or spacing is no change. Compiling it reads only the new passages.",
    check: Check::Sources(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    for (path, state, record) in &facts.sources {
        let message = match (state, record) {
            (SourceState::Changed, _) => message!(
                source_changed,
                "This source has changed since it was compiled."
            ),
            (SourceState::Incomplete, _) => {
                message!(source_incomplete, "A page lacks what this source gave it.")
            }
            (SourceState::Held, Some(record)) if record.is_active() => {
                message!(
                    source_changed_outside,
                    "This source has changed since it left the source folder."
                )
            }
            (SourceState::New, _) if context.wiki.schema.covered.paths.contains(path) => {
                message!(
                    source_changed_since_adopted,
                    "This source has changed since the wiki was adopted."
                )
            }
            (SourceState::Renamed, Some(record)) => {
                message!(
                    source_moved,
                    "This source used to be {source}. Compiling follows it.",
                    source = record.source
                )
            }
            _ => continue,
        };
        report
            .add(path, 0, "", message)
            .next(NextAction::Compile, path);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::TEA;
    use crate::testing::Fixture;

    #[test]
    fn flags_new_words_and_a_new_path_but_not_new_line_ends() {
        let vault = Fixture::compiled();
        vault.replace_all("raw/Tea.md", "\n", "\r\n");
        assert!(vault.findings(&[RULE.name]).is_empty());
        vault.replace_all("raw/Tea.md", "80", "70");
        assert_eq!(vault.findings(&[RULE.name])[0]["path"], "raw/Tea.md");
        vault.host.remove("raw/Tea.md");
        vault.host.put("raw/Moved.md", format!("{TEA}\n"));
        assert_eq!(
            vault
                .findings(&[RULE.name, "missing-source", "dead-link", "stale-quote"])
                .len(),
            1
        );
    }
}
