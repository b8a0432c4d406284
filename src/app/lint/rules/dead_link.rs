//! A link that leads to no file.

use catena_notes::markdown::Link;
use catena_notes::message;
use catena_page::citation::link_target;
use catena_page::ranges::Edit;
use catena_page::record::Record;

use crate::lint::context::Context;
use crate::lint::note::{Kind, Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Found, Report, Rule};

pub const RULE: Rule = Rule {
    name: "dead-link",
    title: "Dead links",
    severity: Severity::Error,
    why: "The link leads to no file, so a click on it creates an empty note.",
    details: "Links resolve as in Obsidian, where an alias resolves none. The fix is safe where just one file has \
        the name in another folder, or just one page has it as its alias, title or slug. A plural or a slip of \
        one letter makes it a guess, and so does removing the link. No fix points a page at itself.",
    check: Check::Link(check),
};

fn check(context: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    // A source's page keeps the entry of a page that a person deleted, so that compiling does not bring it back.
    let is_ledger = || {
        note.kind == Kind::Record && Record::is_ledger(&note.text[note.line_at(link.range.start)])
    };
    if out.target.is_some() || note.kind == Kind::Index || is_ledger() {
        return;
    }
    let found = report.add(
        note.path,
        link.range.start,
        &link.target,
        message!(
            dead_link,
            "No file answers to “{link}”.",
            link = link.target
        ),
    );
    if !propose(context, note, link, found) && !link.embed && link.property.is_none() {
        found.edit(
            false,
            message!(fix_remove_link, "Keep the words and remove the link"),
            Some(Edit::new(link.range.clone(), link.shown())),
        );
    }
}

/// Offers the file that the link most likely means, and says whether there is one.
pub fn propose(context: &Context, note: &Note, link: &Link, found: &mut Found) -> bool {
    let Some(guess) = context.guess(link, note.path) else {
        return false;
    };
    let edit = note.retarget(link, &guess.path, link.subpath.as_deref());
    found.edit(
        guess.is_sure,
        message!(
            fix_link_to,
            "Link to {page}",
            page = link_target(&guess.path)
        ),
        edit,
    );
    true
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{SCHEMA, check};

    #[test]
    fn flags_links_embeds_and_properties_that_lead_nowhere() {
        check(
            &RULE,
            "=== Tea.md
---
see: \"«[[Gone]]»\"
---
🍵 «[[茶]]», «![[cup.png]]» and «[it](missing.md)».
[[tea]], [[#]], [site](https://example.org), `[[code]]` and \\[[escaped]].",
        );
    }

    #[test]
    fn mends_a_wrong_folder_an_alias_and_a_slug_in_bulk() {
        let vault = check(
            &RULE,
            "=== notes/green-tea.md
---
aliases: [Sencha]
---
=== days/Monday.md
«[[drinks/green-tea|tea]]», «[[Sencha]]», «[t](green%20tea.md)»

| a |
|---|
| «[[Green Tea]]» |",
        );
        let mended = "[[notes/green-tea|tea]], [[notes/green-tea|Sencha]], [t](../notes/green-tea.md)\n\n| a |\n|---|\n| [[notes/green-tea\\|Green Tea]] |\n";
        assert_eq!(vault.text("days/Monday.md"), mended);
    }

    #[test]
    fn a_slip_is_a_guess_and_a_page_is_never_pointed_at_itself() {
        let vault = check(
            &RULE,
            "=== Camellia.md\n«[[Camellias]]»\n=== Tea.md\n«[[Camelia]]»",
        );
        assert_eq!(vault.text("Tea.md"), "[[Camelia]]\n");
        assert_eq!(
            vault.accepted(RULE.name, "Tea.md"),
            "[[Camellia|Camelia]]\n"
        );
        assert_eq!(vault.text("Camellia.md"), "Camellias\n");
    }

    #[test]
    fn either_part_of_a_name_with_its_short_form_is_a_guess() {
        let files = "=== Flow Meter (FM).md\n=== Weir.md\n«[[Flow Meter]]»\n=== Gate.md\n«[[FM]]»";
        let vault = check(&RULE, files);
        assert_eq!(
            vault.accepted(RULE.name, "Weir.md"),
            "[[Flow Meter (FM)|Flow Meter]]\n"
        );
        assert_eq!(vault.text("Gate.md"), "[[Flow Meter (FM)|FM]]\n");
    }

    #[test]
    fn a_name_with_other_punctuation_is_never_mended_in_bulk() {
        let vault = check(
            &RULE,
            "=== Python 3.11.md\n=== Re-sign.md\n=== A.md\n«[[Python 3.1.1]]» «[[Resign]]»",
        );
        assert_eq!(vault.text("A.md"), "[[Python 3.1.1]] [[Resign]]\n");
    }

    #[test]
    fn stays_out_of_sources_and_the_log() {
        check(
            &RULE,
            &format!("{SCHEMA}=== raw/Clip.md\n[[Gone]]\n=== wiki/log.md\n[[Gone]]"),
        );
    }
}
