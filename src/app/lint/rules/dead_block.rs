//! A link to a block id that its note lacks.

use catena_notes::message;
use catena_notes::vault::title;

use crate::lint::context::Context;
use crate::lint::note::{Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "dead-block",
    title: "Links to missing blocks",
    severity: Severity::Warning,
    why: "The link names a block that its note lacks, so an embed of it shows nothing.",
    details: "Linking to the whole note is a guess.",
    check: Check::Link(check),
};

fn check(context: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    let Some((target, place)) = out.target.zip(
        link.subpath
            .as_deref()
            .filter(|place| place.starts_with('^')),
    ) else {
        return;
    };
    if context
        .outline(target)
        .is_some_and(|outline| outline.locate(place).is_none())
    {
        let found = report.add(
            note.path,
            link.range.start,
            &format!("{target}#{place}"),
            message!(
                no_such_block,
                "{note} has no block {place}.",
                place,
                note = title(target)
            ),
        );
        found.edit(
            false,
            message!(fix_link_whole_note, "Link to the whole note"),
            note.retarget(link, target, None)
                .filter(|_| target != note.path),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_only_a_block_that_is_gone() {
        let vault = check(
            &RULE,
            "=== Tea.md\nHot. ^heat\n=== Monday.md\n[[Tea#^HEAT]] «[[Tea#^cold|cold]]» [[Tea#Heading]]",
        );
        assert!(
            vault
                .accepted(RULE.name, "Monday.md")
                .contains("[[Tea|cold]]")
        );
    }
}
