//! A dispute that nobody has resolved.

use catena_notes::markdown::escape::plain;
use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::note::Note;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "open-dispute",
    title: "Open disputes",
    severity: Severity::Warning,
    why: "Sources disagree here, and nobody has decided between them.",
    details: "Resolve it in the wiki's home view, or with `catena resolve`. Another tool's `contested: true` counts \
        too.",
    check: Check::Note(check),
};

const CALLOUT: &str = "[!dispute]";

fn check(_: &Context, note: &Note, report: &mut Report) {
    for at in memchr::memmem::find_iter(note.text.as_bytes(), CALLOUT)
        .filter(|at| note.literal_at(*at).is_none())
    {
        let line = note.line_at(at);
        if note.text[line.start..at].trim() == ">" {
            let topic = plain(&note.text[at + CALLOUT.len()..line.end]);
            report
                .add(
                    note.path,
                    at,
                    &topic,
                    message!(sources_disagree, "Sources disagree: {topic}", topic),
                )
                .next(NextAction::Resolve, note.path);
        }
    }
    if note
        .properties()
        .and_then(|properties| properties.text("contested"))
        == Some("true")
    {
        report.add(
            note.path,
            note.property_offset("contested"),
            "",
            message!(contested, "This page is marked as contested."),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_dispute_until_it_is_resolved() {
        check(
            &RULE,
            "=== A.md\n---\n«contested: true»\n---\n> «[!dispute]» Cost\n\n> [!resolved] Date\n\n```\n> [!dispute] Sample\n```",
        );
    }
}
