//! A page with nothing to read.

use catena_notes::markdown::ProblemKind;
use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "empty-page",
    title: "Empty pages",
    severity: Severity::Warning,
    why: "The page has nothing but properties and headings.",
    details: "An embed, a table or a code block is content.",
    check: Check::Note(check),
};

fn check(_: &Context, note: &Note, report: &mut Report) {
    let parsed = &note.parsed;
    let is_in_heading = |at: usize| {
        parsed
            .headings
            .iter()
            .any(|heading| heading.range.contains(&at))
    };
    let has_other = parsed
        .links
        .iter()
        .any(|link| link.property.is_none() && !link.citation)
        || parsed
            .literal
            .iter()
            .any(|range| !note.text[range.clone()].trim_start().starts_with("<!--"))
        || note.text[parsed.body..].contains("](");
    let is_read = parsed
        .problems
        .iter()
        .all(|problem| problem.kind != ProblemKind::TooLarge);
    if note.kind == Kind::Page
        && is_read
        && note
            .words
            .iter()
            .all(|word| is_in_heading(word.range.start))
        && !has_other
    {
        report.add(
            note.path,
            0,
            "",
            message!(empty_page, "This page has no text."),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_page_of_headings_and_not_one_of_embeds_or_code() {
        check(
            &RULE,
            "=== A.md\n«»---\ntype: entity\n---\n# A\n\n<!-- later -->\n=== B.md\n![[A]]\n=== C.md\n```\nx\n```\n=== D.md\n茶",
        );
    }
}
