//! A line of the schema that has no effect.

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "unread-schema-line",
    title: "Schema lines that are not understood",
    severity: Severity::Warning,
    why: "The line looks like a setting or a section of the schema but is none, so it does not do what it seems to.",
    details: "The sections are Purpose, House rules, Lint, Page types and Covered sources. A type's settings are \
        Folder, Sections, Property and Tags. A compile warns of the same lines.",
    check: Check::Wiki(check),
};

fn check(context: &Context, _: &Facts, report: &mut Report) {
    let schema = &context.wiki.schema;
    let text = context
        .vault
        .text(&schema.layout.schema)
        .unwrap_or_default();
    for line in schema.unread.iter().filter(|_| context.tables.has_schema) {
        let offset = text.find(line.as_str()).unwrap_or(0);
        report.add(
            &schema.layout.schema,
            offset,
            line,
            schema.unread_warning(line),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn flags_unknown_sections_settings_and_kinds() {
        let schema = "«»## House style\nBe brief.\n## Page types\n### tool\nNote: anything with a handle.\n«»- Fodler: tools\n\
            «»- Property: year (integer)\n- Property: weight (number) In grams\n- Tags: sharp\n- Sections:\n  - Use: what for\n";
        check(&RULE, &format!("{SCHEMA}{schema}"));
    }
}
