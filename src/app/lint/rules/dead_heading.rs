//! A link to a heading that its note lacks.

use catena_notes::markdown::heading_key;
use catena_notes::message;
use catena_notes::order;
use catena_notes::vault::title;
use catena_page::names::{fold_word, words};

use crate::lint::context::Context;
use crate::lint::note::{Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "dead-heading",
    title: "Links to missing headings",
    severity: Severity::Warning,
    why: "The link names a heading that its note lacks, so readers land at the top.",
    details: "The fix is safe where one heading differs only in punctuation, as a web anchor does. The nearest \
        spelling is a guess, and so is linking to the whole note.",
    check: Check::Link(check),
};

fn check(context: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    let place = link
        .subpath
        .as_deref()
        .filter(|place| !place.trim_matches('#').is_empty() && !place.starts_with(['^', '[']));
    let Some((target, place)) = out.target.zip(place) else {
        return;
    };
    let Some(outline) = context
        .outline(target)
        .filter(|outline| outline.locate(place).is_none())
    else {
        return;
    };
    let message = message!(
        no_such_heading,
        "{note} has no heading “{place}”.",
        place,
        note = title(target)
    );
    let found = report.add(
        note.path,
        link.range.start,
        &format!("{target}#{place}"),
        message,
    );

    let wanted = letters(place.rsplit('#').next().unwrap_or(place));
    let likeness = |heading: &str| match letters(heading) {
        own if own == wanted => 1.0,
        own if wanted.chars().count() > 2 && own.starts_with(&wanted) => 0.9,
        own => strsim::normalized_levenshtein(&own, &wanted),
    };
    let mut ranked: Vec<(f64, &str)> = outline
        .headings
        .iter()
        .map(|heading| (likeness(&heading.text), heading.text.as_str()))
        .collect();
    order::sort_descending(&mut ranked, |(likeness, _)| *likeness);
    match ranked.first().filter(|(likeness, _)| *likeness >= 0.7) {
        Some((likeness, heading)) => {
            let anchor = heading
                .replace(['#', '|', '^', '[', ']', '\\', '%'], " ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            let is_sure = *likeness == 1.0
                && ranked.get(1).is_none_or(|next| next.0 < 1.0)
                && heading_key(&anchor) == heading_key(heading);
            // On the web, a Markdown link's anchor is right as it is.
            found.edit(
                is_sure && !link.markdown,
                message!(fix_link_to_heading, "Link to “{heading}”", heading),
                note.retarget(link, target, Some(&anchor)),
            );
        }
        None if target == note.path => {}
        None => found.edit(
            false,
            message!(fix_link_whole_note, "Link to the whole note"),
            note.retarget(link, target, None),
        ),
    }
}

fn letters(heading: &str) -> String {
    words(heading).map(|(_, word)| fold_word(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_renamed_heading_and_mends_a_web_anchor() {
        let vault = check(
            &RULE,
            "=== Tea.md
## Steeping time
«[[#Gone]]»
=== Monday.md
«[[Tea#steeping-time|how]]» «[[Tea#Steeping times|long]]» [[tea#Steeping time]] [[Scan.pdf#page=2]] [[Gone#Top]]
=== Scan.pdf",
        );
        assert!(
            vault
                .text("Monday.md")
                .starts_with("[[Tea#Steeping time|how]] [[Tea#Steeping times|long]]")
        );
        assert!(
            vault
                .accepted(RULE.name, "Monday.md")
                .contains("[[Tea#Steeping time|long]]")
        );
    }
}
