//! A tag that the schema does not allow.

use catena_notes::message;
use catena_notes::paths::is_within;

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "unknown-tag",
    title: "Tags outside the schema",
    severity: Severity::Warning,
    why: "The schema does not list the tag, and near-duplicate tags split what belongs together.",
    details: "It runs only where the schema has `allowed-tags`. A listed tag allows those nested under it.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let allowed = &context.wiki.schema.allowed_tags;
    if allowed.is_empty() || note.kind == Kind::Log {
        return;
    }
    let listed = note
        .properties()
        .into_iter()
        .flat_map(|properties| properties.tags())
        .map(|tag| (tag, note.property_offset("tags")));
    for (tag, offset) in listed.chain(
        note.parsed
            .tags
            .iter()
            .map(|tag| (tag.name.as_str(), tag.range.start)),
    ) {
        let lower = tag.to_lowercase();
        if !allowed.iter().any(|known| is_within(&lower, known)) {
            let near = allowed
                .iter()
                .find(|known| strsim::normalized_levenshtein(known, &lower) >= 0.7);
            let message = match near {
                Some(known) => message!(
                    lint_tag_near,
                    "The schema does not allow the tag #{tag}. Did you mean #{known}?",
                    tag,
                    known
                ),
                None => message!(lint_tag, "The schema does not allow the tag #{tag}.", tag),
            };
            report.add(note.path, offset, &lower, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn flags_tags_only_where_the_schema_lists_some() {
        let note = "=== wiki/A.md\n---\ntags: [Tea, «teas»]\n---\n#tea/green «#coffee» `#code`";
        check(
            &RULE,
            &format!(
                "=== wiki/schema.md\n---\nlanguage: English\nallowed-tags: [tea]\n---\n{note}"
            ),
        );
        check(&RULE, &format!("{SCHEMA}{}", note.replace(['«', '»'], "")));
    }
}
