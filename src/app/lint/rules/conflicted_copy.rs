//! What a sync service or git leaves when two devices changed one file.

use catena_notes::message;
use catena_notes::paths::is_inside;
use catena_page::names::is_conflicted_copy;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::hashing::hash;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "conflicted-copy",
    title: "Sync conflicts",
    severity: Severity::Error,
    why: "Two devices changed the file, and one side's changes are in a copy or between conflict markers, where \
        the wiki does not see them.",
    details: "It covers the wiki and the source folder. Merge the two sides by hand; nothing is deleted for you.",
    check: Check::Wiki(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    let layout = &context.wiki.schema.layout;
    let opening = memchr::memmem::Finder::new("<<<<<<< ");
    for path in context
        .vault
        .paths()
        .filter(|path| layout.holds(path) || is_inside(path, &layout.raw))
    {
        if is_conflicted_copy(path) {
            report.add(
                path,
                0,
                "",
                message!(
                    conflicted_copy,
                    "This is a sync conflict's copy. Merge it into the original, and delete it."
                ),
            );
            continue;
        }
        let is_due = layout.holds(path) && !facts.unconflicted.contains_key(&hash(path));
        let Some(text) = is_due.then(|| context.vault.text(path)).flatten() else {
            continue;
        };
        let is_marker = |at: &usize| {
            let before = &text[..*at];
            (*at == 0 || before.ends_with('\n'))
                && text[*at..].contains("\n>>>>>>> ")
                && before.matches("```").count().is_multiple_of(2)
        };
        if let Some(at) = opening.find_iter(text.as_bytes()).find(is_marker) {
            report.add(
                path,
                at,
                "",
                message!(
                    merge_conflict,
                    "This note holds a merge conflict. Keep what you want of each side."
                ),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_copies_and_markers_but_not_a_code_sample() {
        check(
            &RULE,
            "=== A (conflicted copy 2026-03-09).md
«»
=== A.md
Top.
«<<<<<<< ours»
=======
>>>>>>> theirs
=== B.sync-conflict-20260309-ABC.md
«»
=== Conflict.md
```
<<<<<<< ours
>>>>>>> theirs
```",
        );
    }
}
