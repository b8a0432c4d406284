//! A page that has outgrown one reading.

use catena_notes::message;
use catena_notes::sentences::is_cjk;

use crate::lint::context::Context;
use crate::lint::note::Note;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "oversized-page",
    title: "Oversized pages",
    severity: Severity::Warning,
    why: "The page has over 4,000 words, more than a reader takes in or a model is shown at once.",
    details: "Citations and code are not counted, and two Chinese or Japanese characters count as a word. `catena \
        split PAGE HEADING` moves a section to a page of its own.",
    check: Check::Note(check),
};

const MOST_WORDS: usize = 4000;

fn check(_: &Context, note: &Note, report: &mut Report) {
    if note.words.len() <= MOST_WORDS {
        return;
    }
    let wide = note
        .words
        .iter()
        .filter(|word| note.text[word.range.start..].starts_with(is_cjk))
        .count();
    let words = note.words.len() - wide / 2;
    if words > MOST_WORDS {
        report
            .add(
                note.path,
                0,
                "",
                message!(
                    oversized_page,
                    "This page has {words} words. Split a section off.",
                    words
                ),
            )
            .next(NextAction::Split, note.path);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn counts_only_a_pages_own_words() {
        let words = "tea ".repeat(4001);
        check(
            &RULE,
            &format!(
                "=== A.md\n«»{words}\n=== B.md\nShort.[^1]\n\n[^1]: [[A]]: “{words}”\n=== C.md\n{}",
                "茶".repeat(5000)
            ),
        );
    }
}
