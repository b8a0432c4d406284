//! A compiled page that says one thing twice.

use catena_notes::message;
use catena_notes::wording::truncate;

use crate::lint::context::Context;
use crate::lint::hashing::{Hashed, chained};
use crate::lint::note::{Note, Word};
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "repetition",
    title: "Repetition",
    severity: Severity::Info,
    why: "The page says nearly the same thing twice, or has two sections with one heading.",
    details: "A sentence of eight words or more repeats an earlier one if it has no figure of its own and most of its \
        runs of three words are the same. Only compiled pages are read, without their tables, callouts and struck \
        text. `catena revise PAGE` writes the page again from its quotes.",
    check: Check::Note(check),
};

const MIN_WORDS: usize = 8;

fn check(_: &Context, note: &Note, report: &mut Report) {
    if note.words.is_empty() || !note.is_compiled() {
        return;
    }
    let sections: Vec<_> = note
        .parsed
        .headings
        .iter()
        .filter(|heading| heading.level == 2)
        .collect();
    let twice = sections.iter().enumerate().find(|(at, heading)| {
        sections[..*at]
            .iter()
            .any(|earlier| earlier.text == heading.text)
    });
    let (offset, message) = if let Some((_, heading)) = twice {
        (
            heading.range.start,
            message!(
                lint_repeated_section,
                "This page has two sections called “{name}”.",
                name = heading.text.clone()
            ),
        )
    } else if let Some(sentence) = repeated_sentence(note) {
        let start = sentence[0].range.start;
        let text = truncate(
            &note.text[start..sentence[sentence.len() - 1].range.end],
            80,
        );
        (
            start,
            message!(
                lint_repeated_sentence,
                "This page has already said “{text}”.",
                text
            ),
        )
    } else {
        return;
    };
    report
        .add(note.path, offset, "", message)
        .next(NextAction::Revise, note.path);
}

fn repeated_sentence<'a>(note: &'a Note) -> Option<&'a [Word]> {
    let goes_on = |one: &Word, next: &Word| {
        let gap = &note.text[one.range.end..next.range.start];
        !gap.contains('\n') && !gap.contains("[^") && !gap.contains(". ") && !gap.contains("] ")
            || gap.contains("]] ")
    };
    let is_prose = |sentence: &&[Word]| {
        let start = sentence[0].range.start;
        !note.text[note.line_at(start)].starts_with(['|', '>'])
            && !note.text[..start].ends_with("~~")
    };
    let sentences: Vec<&[Word]> = note
        .words
        .chunk_by(goes_on)
        .filter(|sentence| sentence.len() >= MIN_WORDS)
        .filter(is_prose)
        .collect();
    let mut first_use = Hashed::<usize>::default();
    for (at, sentence) in sentences.iter().enumerate() {
        let runs = sentence
            .windows(3)
            .map(|run| run.iter().fold(0, |hash, word| chained(hash, word.hash)));
        let earlier: Vec<usize> = runs
            .map(|run| *first_use.entry(run).or_insert(at))
            .filter(|first| *first != at)
            .collect();
        let Some(&other) = earlier.get(earlier.len() / 2) else {
            continue;
        };
        let shared = earlier.iter().filter(|first| **first == other).count();
        let is_own_figure = |word: &Word| {
            note.text[word.range.clone()].contains(|c: char| c.is_ascii_digit())
                && sentences[other]
                    .iter()
                    .all(|theirs| theirs.hash != word.hash)
        };
        if shared * 5 >= (sentence.len() - 2) * 3 && !sentence.iter().any(is_own_figure) {
            return Some(sentence);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_sentence_or_a_section_that_comes_twice_on_a_compiled_page() {
        let said = "The old mill stands on the east bank of the river";
        let trailer = "\n\n<!-- catena 2\n-->";
        check(
            &RULE,
            &format!(
                "=== A.md\n{said}.\n\n«»{said} today.{trailer}\n=== B.md\n## Use\nA.\n\n«»## Use\nB.{trailer}\n\
                === C.md\n{said} in 1890.\n\n{said} in 1950.{trailer}\n=== Mine.md\n{said}.\n\n{said}."
            ),
        );
    }
}
