//! A page that no other page links to.

use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::hashing::hash;
use crate::lint::names::is_subject;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "orphan",
    title: "Orphans",
    severity: Severity::Info,
    why: "No other page links here, so nobody who browses the wiki arrives.",
    details: "Links from an index, the log and the pages that compiling keeps for sources do not count. Saved \
        answers, summaries of sources and a README are never orphans.",
    check: Check::Wiki(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    let pages = &context.wiki.catalog.pages;
    for (path, page) in pages.iter().filter(|_| pages.len() > 1) {
        if is_subject(path, page) && !facts.linked.contains_key(&hash(path)) {
            report.add(
                path,
                0,
                "",
                message!(orphan, "No other page links to this one."),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn only_another_page_makes_a_page_no_orphan() {
        check(
            &RULE,
            "=== index.md\n[[Tea]] [[Cup]]\n=== Tea.md\n«»[[Cup]] [[Tea]]\n=== Cup.md\n=== README.md\nHello.",
        );
        check(&RULE, "=== Alone.md\nThe only page.");
    }
}
