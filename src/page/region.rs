//! The generated part of an index file, between two marker lines. Whatever a person wrote in the file stays.

use std::ops::Range;

use catena_notes::markdown::pieces::leading_link;

use crate::page::file::segments::fence_length;

const START: &str = "<!-- catena-index -->";
const END: &str = "<!-- /catena-index -->";

pub fn is_index(text: &str) -> bool {
    !generated_part(text).is_empty()
}

/// The bytes of a note that are written afresh at every change, with both markers; none unless it is an index of ours.
/// A marker counts only as a line of its own outside code, and without an end only that line is ours.
pub fn generated_part(text: &str) -> Range<usize> {
    if !text.contains(START) {
        return 0..0;
    }
    let (mut at, mut part) = (0, 0..0);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut fenced = 0;
    for (index, line) in lines.iter().enumerate() {
        fenced = if fenced > 1 {
            fenced - 1
        } else {
            fence_length(&lines[index..]).unwrap_or(0)
        };
        match line.trim_end() {
            _ if fenced > 0 => {}
            START if part.is_empty() => part = at..at + START.len(),
            END if !part.is_empty() => part.end = at + END.len(),
            _ => {}
        }
        at += line.len();
    }
    part
}

/// Replaces the generated part, or with `None` removes it. A person's lines in it move below it. `is_ours` says
/// whether a link's target is one that an index lists.
pub fn with_region(
    text: &str,
    region: Option<&str>,
    is_ours: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let line_end = line_end(text);
    let part = Some(generated_part(text))
        .filter(|part| !part.is_empty())
        .unwrap_or(text.len()..text.len());
    let (before, after) = (&text[..part.start], &text[part.end..]);
    let theirs: String = foreign_lines(&text[part.clone()], is_ours)
        .into_iter()
        .flat_map(|line| [line_end, line])
        .collect();
    let Some(region) = region else {
        return Some(format!("{before}{theirs}{after}")).filter(|rest| !rest.trim().is_empty());
    };
    let gap = if before.is_empty() || !part.is_empty() {
        String::new()
    } else {
        line_end.repeat(2)
    };
    let generated = format!("{START}\n\n{region}\n\n{END}").replace('\n', line_end);
    Some(format!(
        "{before}{gap}{generated}{theirs}{}",
        if after.is_empty() { line_end } else { after }
    ))
}

fn foreign_lines<'a>(region: &'a str, is_ours: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let is_entry = |line: &str| {
        let item = line
            .strip_prefix(['-', '*'])
            .and_then(|item| leading_link(item.trim_start()));
        item.is_some_and(|(link, rest)| {
            link.display.is_some()
                && is_ours(&link.target)
                && (rest.trim().is_empty() || rest.starts_with(':'))
        })
    };
    let lines: Vec<&str> = region
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let mut in_entry = false;
    let is_foreign = |(at, line): &(usize, &&str)| {
        // A formatter wraps a long entry onto indented lines.
        let is_wrapped =
            in_entry && line.starts_with("  ") && !line.trim_start().starts_with(['-', '*', '+']);
        in_entry = is_entry(line) || is_wrapped;
        let heads_entries =
            line.starts_with("## ") && lines.get(at + 1).is_some_and(|next| is_entry(next));
        let is_marker = [START, END, "<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|start| line.starts_with(start));
        !(in_entry || heads_entries || is_marker)
    };
    lines
        .iter()
        .enumerate()
        .filter(is_foreign)
        .map(|(_, line)| *line)
        .collect()
}

pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_that_only_mentions_the_marker_is_no_index() {
        assert!(!is_index(&format!(
            "Never edit below `{START}`.\n\n```\n{START}\n{END}\n```\n"
        )));
    }

    #[test]
    fn a_persons_lines_outlive_a_rebuild_even_without_the_end_marker() {
        let mine = [
            "  - a remark",
            "## Reading list",
            "- [[Diary|My diary]]",
            "- [[wiki/B|B]] is the best",
        ];
        for end in [END, ""] {
            let text = format!(
                "{START}\n\n## Pages\n\n- [[wiki/A|A]]: Old.\n{}\n\n{end}\n",
                mine.join("\n")
            );
            let rebuilt = with_region(&text, Some("- [[wiki/A|A]]: New."), &|target| {
                target.starts_with("wiki/")
            })
            .unwrap();
            assert!(
                rebuilt.contains(&mine.join("\n")) && rebuilt.contains("Old.") == end.is_empty(),
                "{rebuilt}"
            );
        }
    }
}
