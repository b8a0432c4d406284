//! Makes `docs/reference/rules.md` from the rules. `UPDATE_DOCS=1 cargo test reference` writes it.

use super::rule::{Check, Rule};
use super::rules::ALL;

const OPENING: &str = "# Lint rules

<!-- Made from src/app/lint/rules/ by `UPDATE_DOCS=1 cargo test reference`. Edit the rules, not this page. -->

[Lint](lint.md) explains how to run the rules, change their severities and apply their fixes. A safe fix is applied by
`--fix`; a guess waits until you accept it.
";

fn page() -> String {
    let severity = |rule: &Rule| format!("{:?}", rule.severity).to_lowercase();
    let model = |rule: &Rule| {
        if matches!(rule.check, Check::Deep) {
            "yes"
        } else {
            "no"
        }
    };
    let row = |rule: &&Rule| {
        format!(
            "| [`{0}`](#{0}) | {1} | {2} | {3} |\n",
            rule.name,
            rule.title,
            severity(rule),
            model(rule)
        )
    };
    let section =
        |rule: &&Rule| format!("\n## {}\n\n{}\n\n{}\n", rule.name, rule.why, rule.details);
    let (rows, sections): (String, String) = (
        ALL.iter().map(row).collect(),
        ALL.iter().map(section).collect(),
    );
    format!(
        "{OPENING}\n| Rule | Finds | Severity | Needs a model |\n|---|---|---|---|\n{rows}{sections}"
    )
}

#[test]
fn the_reference_page_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let written = std::fs::read_to_string(path)
        .unwrap_or_default()
        .replace("\r\n", "\n");
    assert!(
        written == page(),
        "docs/reference/rules.md is stale. Run: UPDATE_DOCS=1 cargo test reference"
    );
}
