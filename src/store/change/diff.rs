//! Differences between two texts, by lines for a preview and by words for a review.

use catena_notes::sentences::is_cjk;
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp, group_diff_ops};

use crate::host::proposal::{DiffSpan, SpanKind};

const CONTEXT_LINES: usize = 3;

/// A unified diff of one file.
pub fn unified(path: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = format!("--- {path}\n+++ {path}\n");
    for hunk in group_diff_ops(operations(&old, &new), CONTEXT_LINES) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for (tag, line) in changes(&hunk, &old, &new) {
            let end = if line.ends_with('\n') {
                ""
            } else {
                "\n\\ No newline at end of file\n"
            };
            text += &format!("{tag}{line}{end}");
        }
    }
    text
}

/// By words, or by characters where a script has no spaces.
pub fn by_words(old: &str, new: &str) -> Vec<DiffSpan> {
    let units = |text| {
        str::split_inclusive(text, |c: char| c.is_whitespace() || is_cjk(c)).collect::<Vec<_>>()
    };
    // With a space at the end, the last word equals itself in the middle of a longer text.
    let (old, new) = (format!("{old} "), format!("{new} "));
    let (old, new) = (units(old.trim_start()), units(new.trim_start()));
    // A word is the same whether a space or the end of a line follows it.
    let (old_words, new_words): (Vec<&str>, Vec<&str>) = (
        old.iter().map(|unit| unit.trim_end()).collect(),
        new.iter().map(|unit| unit.trim_end()).collect(),
    );
    let operations = operations(&old_words, &new_words);
    let mut spans: Vec<DiffSpan> = Vec::new();
    for change in operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&old, &new))
    {
        let tag = change.tag();
        let word = match change.new_index().map(|at| new[at]) {
            Some(word) if word.ends_with('\n') => word,
            _ => change.value(),
        };
        let kind = match tag {
            ChangeTag::Equal => SpanKind::Kept,
            ChangeTag::Insert => SpanKind::Added,
            ChangeTag::Delete => SpanKind::Removed,
        };
        match spans.last_mut().filter(|last| last.kind == kind) {
            Some(last) => last.text.push_str(word),
            None => spans.push(DiffSpan {
                kind,
                text: word.into(),
            }),
        }
    }
    if let Some(last) = spans.last_mut() {
        last.text.truncate(last.text.trim_end().len());
    }
    spans
}

/// `TextDiff` picks its algorithm at run time, and so brings every one of them into the download.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline_raw(&mut hook, old, 0..old.len(), new, 0..new.len(), None);
    hook.into_inner().into_inner().into_ops()
}

fn changes<'a>(
    operations: &[DiffOp],
    old: &[&'a str],
    new: &[&'a str],
) -> Vec<(ChangeTag, &'a str)> {
    let all = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(old, new));
    all.map(|change| (change.tag(), change.value())).collect()
}

#[cfg(test)]
mod tests {
    use similar::TextDiff;

    #[test]
    fn a_word_that_now_ends_a_line_is_kept() {
        let spans = super::by_words("It rains. It snows.", "- It rains.\n- It snows.");
        let texts: Vec<&str> = spans.iter().map(|span| span.text.as_str()).collect();
        assert_eq!(texts, ["- ", "It rains.\n", "- ", "It snows."]);
    }

    #[test]
    fn a_preview_is_a_unified_diff() {
        let long: String = (0..20).map(|number| format!("{number}\r\n")).collect();
        let edited = long.replace("2\r\n", "two\r\n");
        for (old, new) in [
            ("", "a\nb"),
            ("a\n", ""),
            ("a\nb", "a\nb\nc\n"),
            (&long, &edited),
        ] {
            let expected = TextDiff::from_lines(old, new)
                .unified_diff()
                .header("A.md", "A.md")
                .to_string();
            assert_eq!(super::unified("A.md", old, new), expected);
        }
    }
}
