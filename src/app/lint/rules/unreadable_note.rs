//! A note that is too large, wrongly encoded, or cut short by a code block.

use catena_notes::markdown;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "unreadable-note",
    title: "Notes that cannot be read in full",
    severity: Severity::Error,
    why: "The note, or the rest of it, cannot be read as Markdown, so its links and citations do not count.",
    details: "The causes are a code block that never closes, an unknown encoding, and a size over 16 MB.",
    check: Check::Wiki(check),
};

fn check(context: &Context, _: &Facts, report: &mut Report) {
    let problems = context
        .vault
        .problems()
        .filter(|(path, _)| context.wiki.holds(path));
    for (path, message) in problems {
        let parsed = markdown::parse(&context.vault.text(path).unwrap_or_default());
        if parsed.properties.problem.as_deref() != Some(message) {
            // The vault keeps only the English, and the parser knows its code.
            let found = parsed
                .problems
                .iter()
                .find(|problem| problem.message == message);
            match found {
                Some(problem) => report.add(path, problem.offset, "", problem.message.clone()),
                None => report.add(path, 0, "", message),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_an_unclosed_code_block_and_a_binary_file() {
        let vault = check(
            &RULE,
            "=== A.md\nText.\n\n«```»\nrest\n=== B.md\n```\nclosed\n```\n=== C.md\n---\na: b: c\n---",
        );
        vault.host.put("D.md", [0, 0, 1, 2, 0, 255, 0, 0, 0, 7]);
        assert_eq!(vault.findings(&[RULE.name])[1]["path"], "D.md");
    }
}
