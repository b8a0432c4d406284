//! A page whose type the schema does not have.

use catena_notes::message;
use catena_page::names::spelling_key;
use catena_page::schema::{ANSWER, OVERVIEW, SOURCE};

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "unknown-type",
    title: "Types outside the schema",
    severity: Severity::Warning,
    why: "The schema has no such type, so the page is listed apart and gets none of a type's sections.",
    details: "The schema's `other-types` are allowed too. It is quiet without a schema. Taking the type from the \
        page's folder is a guess.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let schema = &context.wiki.schema;
    let key = &schema.type_property;
    let stated = note
        .properties()
        .and_then(|properties| properties.text(key));
    let Some(kind) = stated.filter(|_| note.kind == Kind::Page && context.tables.has_schema) else {
        return;
    };
    let known = || {
        schema
            .types
            .iter()
            .map(|kind| kind.name.as_str())
            .chain(schema.other_types.iter().map(String::as_str))
            .chain([ANSWER, OVERVIEW, SOURCE])
            .chain(catena_compile::code::PAGE_TYPES)
    };
    if known().any(|known| known == kind)
        || known().any(|known| spelling_key(known) == spelling_key(kind))
    {
        return;
    }
    let found = report.add(
        note.path,
        note.property_offset(key),
        kind,
        message!(unknown_type, "The schema has no type “{kind}”.", kind),
    );
    if let Some(usual) = schema.type_at(note.path) {
        found.edit(
            false,
            message!(
                fix_set_property,
                "Set {key} to {value}",
                key,
                value = usual.name
            ),
            Some(note.with_property(key, &usual.name)),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn flags_a_type_that_the_schema_lacks() {
        let pages = "=== wiki/entities/A.md\n---\n«type: gadget»\n---\n=== wiki/B.md\n---\ntype: Concepts\n---";
        let vault = check(&RULE, &format!("{SCHEMA}{pages}"));
        assert_eq!(
            vault.accepted(RULE.name, "wiki/entities/A.md"),
            "---\ntype: entity\n---\n"
        );
        check(&RULE, &pages.replace(['«', '»'], ""));
    }
}
