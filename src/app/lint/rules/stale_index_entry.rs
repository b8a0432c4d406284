//! An index entry whose page is gone.

use catena_notes::message;
use catena_page::ranges::Edit;
use catena_store::wiki::index::generated_part;

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "stale-index-entry",
    title: "Index entries without a page",
    severity: Severity::Error,
    why: "The index lists a page that does not exist.",
    details: "Writing a generated index again is safe. In anybody else's index, only a fix that takes no byte away \
        is safe; removing the entry is a guess.",
    check: Check::Link(check),
};

fn check(context: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    if note.kind != Kind::Index || out.target.is_some() {
        return;
    }
    let found = report.add(
        note.path,
        link.range.start,
        &link.target,
        message!(
            index_lists_missing,
            "The index lists “{link}”, which does not exist.",
            link = link.target
        ),
    );
    let line = note.line_at(link.range.start);
    let is_entry = note.text[line.start..link.range.start]
        .trim_matches([' ', '\t', '*'])
        .len()
        <= 1
        && note.text[line.clone()].matches("[[").count() <= 1;
    if link.display.is_some() && is_entry && generated_part(note.text).contains(&line.start) {
        found.fix(
            true,
            message!(fix_rewrite_index, "Write the index again"),
            Action::Index(None),
        );
    } else if !super::dead_link::propose(context, note, link, found) && is_entry {
        found.edit(
            false,
            message!(fix_remove_entry, "Remove the entry"),
            Some(Edit::new(line, "")),
        );
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::testing::check;
    use crate::testing::Fixture;

    #[test]
    fn a_kept_index_loses_a_line_only_on_request() {
        let vault = check(
            &RULE,
            "=== wiki/index.md\n- [[Tea]]\n- «[[Gone]]»: once here\n- «[[old/Cup]]»\n=== wiki/Tea.md\n[[Gone]]\n=== wiki/Cup.md",
        );
        assert_eq!(
            vault.text("wiki/index.md"),
            "- [[Tea]]\n- [[Gone]]: once here\n- [[old/Cup]]\n"
        );
        assert_eq!(
            vault.accepted(RULE.name, "wiki/index.md"),
            "- [[Tea]]\n- [[wiki/Cup]]\n"
        );
    }

    #[test]
    fn a_generated_index_drops_a_deleted_page() {
        let vault = Fixture::compiled();
        vault.host.put("wiki/concepts/Mine.md", "My page.\n");
        vault.run("rebuild_index", json!({}));
        vault.host.remove("wiki/concepts/Mine.md");
        assert_eq!(vault.findings(&[RULE.name]).len(), 1);
        vault.fix();
        assert!(!vault.text("wiki/index.md").contains("Mine"));
    }
}
