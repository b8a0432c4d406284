//! A sentence of the compiler's that lost its citation.

use catena_notes::message;
use catena_notes::sentences;
use catena_notes::wording::truncate;

use crate::lint::context::Context;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "uncited-sentence",
    title: "Compiled sentences without a citation",
    severity: Severity::Error,
    why: "A model wrote the sentence and its citation is gone, so nothing shows where it came from.",
    details: "A sentence whose words a person changed is theirs, and needs no citation. Undo the edit, or have \
        `catena rebuild PAGE` find the quote again.",
    check: Check::Note(check),
};

fn check(_: &Context, note: &Note, report: &mut Report) {
    let is_suspect = note.is_compiled()
        && (has_bare_stop(note) || super::broken_footnote::has_loose_marker(note));
    let Some(page) = is_suspect.then(|| note.page()).flatten() else {
        return;
    };
    for claim in page.lost_citations() {
        let sentence = claim.plain();
        let message = message!(
            citation_lost,
            "“{sentence}” has lost its citation.",
            sentence = truncate(&sentence, 120)
        );
        report.add(note.path, note.offset_of(&claim.text), &sentence, message);
    }
}

/// Whether a sentence may end without a marker. Most compiled pages have none, and need no closer look.
fn has_bare_stop(note: &Note) -> bool {
    let lines = note.text[note.parsed.body..]
        .lines()
        .take_while(|line| !line.starts_with("<!-- catena "));
    let is_prose = |line: &&str| {
        !line.is_empty()
            && !line.starts_with('#')
            && !line.starts_with("[^")
            && !line.starts_with("> [!")
            && !line.ends_with("-->")
    };
    let is_bare = |line: &str| {
        let mut stops = sentences::after_stops(line).into_iter();
        !line.ends_with(']')
            || stops.any(|after| {
                !after.starts_with("[^") && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
            })
    };
    lines.filter(is_prose).any(is_bare)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{check, page};

    fn without_marker() -> String {
        let text = page(&[
            ("Tea is hot. It is green.", "raw/Tea"),
            ("Cups break.", "raw/Tea"),
        ]);
        let marker = text.find("[^").unwrap();
        text.replacen(&text[marker..marker + 11], "", 1)
    }

    #[test]
    fn flags_a_sentence_whose_marker_or_footnote_was_deleted() {
        check(
            &RULE,
            &format!(
                "=== A.md\n{}",
                without_marker().replacen("Tea is hot", "«»Tea is hot", 1)
            ),
        );
        let text = page(&[("Cups break.", "raw/Tea")]);
        let without_footnote: Vec<&str> = text
            .lines()
            .filter(|line| !line.starts_with("[^"))
            .collect();
        check(
            &RULE,
            &format!(
                "=== A.md\n{}",
                without_footnote.join("\n").replacen("Cups", "«»Cups", 1)
            ),
        );
    }

    #[test]
    fn a_persons_words_need_no_citation() {
        check(
            &RULE,
            &format!(
                "=== A.md\n{}",
                without_marker().replacen("Tea is hot", "I like tea.\n\nTea is warm", 1)
            ),
        );
    }
}
