//! A footnote marker without its text, or the other way round.

use std::ops::Range;

use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_page::ranges::Edit;
use memchr::memmem::Finder;

use crate::lint::context::Context;
use crate::lint::hashing::{Hashed, word_hash};
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "broken-footnote",
    title: "Broken footnotes",
    severity: Severity::Error,
    why: "A marker has no footnote, a footnote has no marker, or one label has two texts, so a reader cannot see \
        what was cited.",
    details: "An unused citation of the compiler's is left for the next compile to tidy. Removing a marker that has \
        no footnote is a guess.",
    check: Check::Note(check),
};

struct Label<'a> {
    text: &'a str,
    range: Range<usize>,
    /// A definition's first line.
    words: Option<&'a str>,
}

fn check(_: &Context, note: &Note, report: &mut Report) {
    let labels: Vec<Label> = memchr::memmem::find_iter(note.text.as_bytes(), "[^")
        .filter_map(|at| label(note, at))
        .collect();
    let mut known = Hashed::<(Option<&str>, bool)>::default();
    for label in &labels {
        let (first, is_used) = known.entry(word_hash(label.text)).or_default();
        (*first, *is_used) = (first.or(label.words), *is_used || label.words.is_none());
    }
    for Label { text, range, words } in labels {
        let (first, is_used) = known[&word_hash(text)];
        let is_ours = || {
            note.page()
                .is_some_and(|page| page.citation(text).is_some())
        };
        let fault = match (words, first) {
            (None, None) => message!(lint_marker_undefined, "[^{text}] has no footnote.", text),
            (Some(words), Some(first)) if words != first && one_line(words) != one_line(first) => {
                message!(
                    lint_footnote_twice,
                    "[^{text}] is defined twice, with different words.",
                    text
                )
            }
            (Some(_), _) if !is_used && !is_ours() => message!(
                lint_footnote_unused,
                "[^{text}] is defined, and nothing refers to it.",
                text
            ),
            _ => continue,
        };
        let found = report.add(note.path, range.start, text, fault);
        found.edit(
            false,
            message!(fix_remove_marker, "Remove the marker"),
            words.is_none().then(|| Edit::new(range, "")),
        );
    }
}

/// Whether a marker has no footnote that is a citation.
pub fn has_loose_marker(note: &Note) -> bool {
    let (opener, definition) = (Finder::new("[^"), Finder::new("]:"));
    let (mut used, mut cited) = (Vec::new(), Hashed::default());
    for hidden in note
        .parsed
        .hidden
        .iter()
        .flat_map(|range| note.text[range.clone()].lines())
    {
        let mut markers = opener
            .find_iter(hidden.as_bytes())
            .map(|at| &hidden[at + 2..])
            .peekable();
        match markers
            .peek()
            .and_then(|_| definition.find(hidden.as_bytes()))
        {
            Some(end) if end + 2 == hidden.len() => {}
            Some(end) => {
                cited.extend([(word_hash(hidden[..end].trim_start_matches(['[', '^'])), ())])
            }
            None => used
                .extend(markers.map(|label| word_hash(label.split(']').next().unwrap_or(label)))),
        }
    }
    used.iter().any(|label| !cited.contains_key(label))
}

fn label<'a>(note: &Note<'a>, at: usize) -> Option<Label<'a>> {
    let rest = &note.text[at + 2..];
    let end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '.' | ':'))?;
    let after = rest[end..].strip_prefix(']').filter(|_| end > 0)?;
    // `[^a-z]+` is a pattern, and `[[^block]]` a link.
    let is_other = after.starts_with(['+', '{', ']'])
        || at < note.parsed.body
        || note.is_escaped(at)
        || note.literal_at(at).is_some();
    let starts_line = || {
        note.text[note.line_at(at).start..at]
            .trim_start_matches([' ', '>', '\u{feff}'])
            .is_empty()
    };
    let words = after
        .strip_prefix(':')
        .filter(|_| starts_line())
        .map(|words| words.lines().next().unwrap_or_default());
    (!is_other).then(|| Label {
        text: &rest[..end],
        range: at..at + end + 3,
        words,
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_each_half_without_the_other_and_a_label_with_two_texts() {
        check(
            &RULE,
            "=== A.md
Fine.[^Ok] Lost.«[^gone]» Twice.[^two] `[^code]`, \\[^escaped] and [^a-z]+.

[^ok]: Here.
«[^spare]»: Unused.
[^two]: One.
«[^two]»: Another.
[^ok]: Here.",
        );
    }
}
