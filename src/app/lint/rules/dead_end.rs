//! A page that links to no other page.

use catena_notes::message;

use crate::lint::context::Context;
use crate::lint::names::is_subject;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "dead-end",
    title: "Dead ends",
    severity: Severity::Info,
    why: "The page links to no other page, so a reader has nowhere to go from it.",
    details: "Citations and dead links do not count. An empty page is left to `empty-page`.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let pages = &context.wiki.catalog.pages;
    let is_checked = context.tables.has_several_pages
        && !note.words.is_empty()
        && pages
            .get(note.path)
            .is_some_and(|page| is_subject(note.path, page));
    let leads_on = |target: &str| target != note.path && pages.contains_key(target);
    if is_checked && !note.outlinks().any(|out| out.target.is_some_and(leads_on)) {
        report.add(
            note.path,
            0,
            "",
            message!(dead_end, "This page links to no other page."),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_page_whose_links_reach_no_other_page() {
        check(
            &RULE,
            "=== Tea.md\n«»Hot [[Tea]], [[Gone]].\n=== Cup.md\nFor [[Tea]].\n=== Empty.md",
        );
    }
}
