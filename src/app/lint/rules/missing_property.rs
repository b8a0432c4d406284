//! A page without a property that the schema requires.

use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::names::is_subject;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "missing-property",
    title: "Missing properties",
    severity: Severity::Warning,
    why: "The page lacks a property that the schema requires, so lists and queries that rely on it leave the \
        page out.",
    details: "`required-properties` in the schema lists them, and by default only the type is required. Without a \
        schema, they are those that nine pages in ten have. Pages that compiling created need only a type. \
        Taking the type from the page's folder is safe.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let schema = &context.wiki.schema;
    let is_checked = context
        .wiki
        .catalog
        .pages
        .get(note.path)
        .is_some_and(|page| is_subject(note.path, page));
    let Some(properties) = note.properties().filter(|_| is_checked) else {
        return;
    };
    let is_ours = || note.is_compiled() && properties.get("created").is_some();
    let only_type = std::slice::from_ref(&schema.type_property);
    let required = match &schema.required_properties {
        Some(listed) if !(schema.layout.adopted && is_ours()) => listed.as_slice(),
        _ if schema.layout.adopted => &[],
        _ => only_type,
    };
    let (types, others): (Vec<&String>, Vec<&String>) = required
        .iter()
        .filter(|key| properties.get(key).is_none())
        .partition(|key| **key == schema.type_property);
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().map(|key| key.as_str()).collect();
        report.add(
            note.path,
            0,
            "",
            message!(
                properties_lack,
                "This page's properties lack {key}.",
                key = names.join(", ")
            ),
        );
    }
    for key in types {
        let found = report.add(
            note.path,
            0,
            key,
            message!(properties_lack, "This page's properties lack {key}.", key),
        );
        if let Some(kind) = schema.type_at(note.path).filter(|_| note.repair.is_none()) {
            found.edit(
                true,
                message!(
                    fix_set_property,
                    "Set {key} to {value}",
                    key,
                    value = kind.name
                ),
                Some(note.with_property(key, &kind.name)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn takes_a_missing_type_from_the_folder() {
        let vault = check(
            &RULE,
            &format!(
                "{SCHEMA}=== wiki/concepts/Heat.md\n«»Warmth.\n=== wiki/Loose.md\n«»Text.\n=== wiki/Typed.md\n---\ntype: entity\n---"
            ),
        );
        assert_eq!(
            vault.text("wiki/concepts/Heat.md"),
            "---\ntype: concept\n---\nWarmth.\n"
        );
    }

    #[test]
    fn asks_for_what_the_schema_lists_and_for_nothing_in_plain_notes() {
        check(
            &RULE,
            "=== wiki/schema.md\n---\nlanguage: English\nrequired-properties: [status]\n---\n=== wiki/A.md\n«»Text.\n=== wiki/B.md\n---\nstatus: done\n---",
        );
        check(&RULE, "=== A.md\nText.\n=== B.md\nText.");
    }
}
