//! A source that the wiki has not taken in.

use catena_compile::select::status::SourceState;
use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "uncompiled-source",
    title: "Uncompiled sources",
    severity: Severity::Info,
    why: "The source is in the source folder, and the wiki does not have all that it says.",
    details: "It reports new and partly compiled sources. It is quiet for drafts, copies, files that cannot be read, \
        and the sources that an adopted wiki covers.",
    check: Check::Sources(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    for (path, state, _) in &facts.sources {
        let message = match state {
            SourceState::New if context.wiki.schema.covered.paths.contains(path) => continue,
            SourceState::New if context.wiki.schema.layout.adopted => {
                message!(source_not_named, "No page or log entry names this source.")
            }
            SourceState::New => message!(source_not_compiled, "This source has not been compiled."),
            SourceState::Partial => message!(
                source_partial,
                "Part of this source was left out when it was compiled."
            ),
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
    use crate::lint::testing::{TEA, check};
    use crate::testing::Fixture;

    #[test]
    fn flags_a_new_source_and_neither_a_copy_nor_an_empty_file() {
        let vault = Fixture::compiled();
        vault.host.put("raw/Copy.md", format!("{TEA}\n"));
        vault.host.put("raw/Empty.md", "");
        vault.host.put("raw/assets/Cup.png", "");
        assert!(vault.findings(&[RULE.name]).is_empty());
        vault.host.put("raw/New.md", "Coffee is roasted.");
        assert_eq!(vault.findings(&[RULE.name])[0]["path"], "raw/New.md");
    }

    #[test]
    fn flags_a_new_document_without_reading_it() {
        check(
            &RULE,
            "=== raw/Scan.pdf\n«»\n=== raw/Talk.pptx\n«»\n=== wiki/index.md\n[[Tea]]\n=== wiki/Tea.md",
        );
    }

    #[test]
    fn knows_what_another_tools_wiki_has_taken_in() {
        check(
            &RULE,
            "=== raw/a.md\nOne.\n=== raw/b.md\n«»Two.\n=== wiki/index.md\n[[A page]]\n=== wiki/A page.md\n---\nsources: [a.md]\n---",
        );
    }
}
