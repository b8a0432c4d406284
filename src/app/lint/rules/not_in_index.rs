//! A page that no index lists.

use catena_notes::message;
use catena_notes::vault::title;
use catena_page::citation::is_linkable;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::hashing::hash;
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "not-in-index",
    title: "Pages missing from the index",
    severity: Severity::Warning,
    why: "No index lists the page, so an agent that starts from the index never finds it.",
    details: "A folder's own index counts. In a folder without a schema it is quiet unless an index lists a tenth of \
        the pages. The fix is safe: a generated index is written again, and anybody else's gains a line.",
    check: Check::Wiki(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    let (pages, layout) = (&context.wiki.catalog.pages, &context.wiki.schema.layout);
    let is_listed = |path: &str| facts.listed.contains_key(&hash(path));
    let is_catalogue = context.tables.has_schema
        || pages.keys().filter(|path| is_listed(path)).count() * 10 >= pages.len();
    if !is_catalogue || !context.vault.contains(&layout.index) {
        return;
    }
    for path in pages
        .keys()
        .filter(|path| !is_listed(path) && !title(path).eq_ignore_ascii_case("readme"))
    {
        let found = report.add(
            path,
            0,
            "",
            message!(not_in_index, "No index lists this page."),
        );
        if is_linkable(path) && context.vault.text(&layout.index).is_some() {
            found.fix(
                true,
                message!(fix_add_to_index, "Add it to the index"),
                Action::Index(Some(path.clone())),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;
    use crate::testing::Fixture;

    #[test]
    fn adds_a_line_to_a_kept_index_beside_its_folder() {
        let vault = check(
            &RULE,
            "=== wiki/index.md
## People
- [[people/Ada]] — first

## Places
- [[places/Oslo]]
=== wiki/people/Ada.md
=== wiki/people/Bo.md
«»
=== wiki/places/Oslo.md",
        );
        let index = "## People\n- [[people/Ada]] — first\n- [[wiki/people/Bo|Bo]]\n\n## Places\n- [[places/Oslo]]\n";
        assert_eq!(vault.text("wiki/index.md"), index);
    }

    #[test]
    fn writes_a_generated_index_again() {
        let vault = Fixture::compiled();
        assert!(vault.findings(&[RULE.name]).is_empty());
        vault.host.put(
            "wiki/concepts/Mine.md",
            "---\ntype: concept\n---\nMy page.\n",
        );
        assert_eq!(vault.findings(&[RULE.name]).len(), 1);
        vault.fix();
        assert!(
            vault
                .text("wiki/index.md")
                .contains("[[wiki/concepts/Mine|Mine]]")
        );
    }

    #[test]
    fn a_home_page_is_no_catalogue() {
        check(&RULE, "=== index.md\nWelcome.\n=== Tea.md\n=== Cup.md");
    }
}
