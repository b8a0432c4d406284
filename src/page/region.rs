//! The generated part of an index file, between two marker lines. Whatever a person wrote in the file stays.

use std::ops::Range;

use catena_notes::markdown::list_item;
use catena_notes::markdown::pieces::leading_link;

use crate::page::file::hashing::{entry_has_hash, entry_hash};
use crate::page::file::segments::fence_length;

const START: &str = "<!-- catena-index -->";
/// Starts the comment with a hash of each entry and heading as it was written.
const HASHES: &str = "<!-- catena-entries ";
const HASH_LENGTH: usize = 6;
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

/// The entries of an index, if its generated part still has the shape that it was written in.
pub fn region_of(text: &str) -> Option<&str> {
    let inside = text[generated_part(text)]
        .strip_prefix(START)?
        .strip_prefix("\n\n")?;
    let (region, rest) = inside.split_once(HASHES)?;
    region
        .strip_suffix("\n\n")
        .filter(|_| rest.lines().count() == 2)
}

/// What an index knows of the entries that it has now.
pub trait Listed {
    /// Whether a link's target is one that an index lists.
    fn is_listed(&self, target: &str) -> bool;

    /// Whether an entry was edited, in an index from before entries had hashes.
    fn is_edited(&self, target: &str, entry: &str) -> bool;
}

/// Replaces the generated part, or with `None` removes it. The lines that a person added to it or edited move below it.
pub fn with_region(text: &str, region: Option<&str>, listed: &dyn Listed) -> Option<String> {
    let line_end = line_end(text);
    let part = Some(generated_part(text))
        .filter(|part| !part.is_empty())
        .unwrap_or(text.len()..text.len());
    let (before, after) = (&text[..part.start], &text[part.end..]);
    // Nearly every index is as it was, and reading its entries would cost a commit more than writing them.
    if region.is_some() && region == region_of(text) {
        return Some(text.into());
    }
    let theirs: String = foreign_lines(&text[part.clone()], listed)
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
    let generated =
        format!("{START}\n\n{region}\n\n{}\n{END}", hashes_of(region)).replace('\n', line_end);
    Some(format!(
        "{before}{gap}{generated}{theirs}{}",
        if after.is_empty() { line_end } else { after }
    ))
}

fn hashes_of(region: &str) -> String {
    let entries = region
        .lines()
        .filter(|line| line.starts_with("- ") || line.starts_with("## "));
    let hashes: String = entries.map(entry_hash).collect();
    format!("{HASHES}{hashes} -->")
}

/// An index without the comment that holds its entries' hashes, for a reader.
pub fn without_hashes(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with(HASHES))
        .collect()
}

fn foreign_lines<'a>(region: &'a str, listed: &dyn Listed) -> Vec<&'a str> {
    let lines: Vec<&str> = region
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    // A merge that keeps both sides leaves two lists.
    let lists = lines
        .iter()
        .filter_map(|line| line.strip_prefix(HASHES)?.split(' ').next());
    let hashes = lists.flat_map(|list| list.as_bytes().chunks_exact(HASH_LENGTH));
    let hashes: Vec<&str> = hashes
        .filter_map(|hash| std::str::from_utf8(hash).ok())
        .collect();
    let target_of = |line: &str| {
        let (link, rest) =
            leading_link(list_item(line).filter(|_| !line.starts_with([' ', '\t']))?)?;
        let has_shape = link.display.is_some() && (rest.trim().is_empty() || rest.starts_with(':'));
        (has_shape && listed.is_listed(&link.target)).then_some(link.target)
    };
    // A formatter wraps a long entry onto indented lines.
    let is_wrapped = |line: &str| line.starts_with("  ") && list_item(line).is_none();
    let groups: Vec<&[&str]> = lines.chunk_by(|_, next| is_wrapped(next)).collect();
    let is_ours = |at: usize, group: &[&str]| match target_of(group[0]) {
        Some(target) if hashes.is_empty() => !listed.is_edited(&target, &group.join(" ")),
        Some(_) => entry_has_hash(&group.join(" "), &hashes),
        None => {
            let markers = [START, END, HASHES, "<<<<<<<", "=======", ">>>>>>>"];
            let heads_entries = || {
                group[0].starts_with("## ")
                    && match hashes.is_empty() {
                        true => groups
                            .get(at + 1)
                            .is_some_and(|next| target_of(next[0]).is_some()),
                        false => entry_has_hash(group[0], &hashes),
                    }
            };
            group.len() == 1
                && (markers.iter().any(|start| group[0].starts_with(start)) || heads_entries())
        }
    };
    let foreign = groups
        .iter()
        .enumerate()
        .filter(|(at, group)| !is_ours(*at, group));
    let is_marker = |line: &&str| {
        [START, END, HASHES]
            .iter()
            .any(|start| line.starts_with(start))
    };
    foreign
        .flat_map(|(_, group)| group.iter().copied())
        .filter(|line| !is_marker(line))
        .collect()
}

pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Wiki;

    impl Listed for Wiki {
        fn is_listed(&self, target: &str) -> bool {
            target.starts_with("wiki/")
        }

        fn is_edited(&self, _: &str, _: &str) -> bool {
            false
        }
    }

    #[test]
    fn an_edited_entry_moves_below_and_a_formatted_or_renamed_one_does_not() {
        let old =
            "- [[wiki/A|A]]: At -5.\n- [[wiki/B|B]]: It’s long and wide.\n- [[wiki/C|C]]: Old.";
        let text = with_region("", Some(old), &Wiki).unwrap();
        let text = text
            .replace("-5", "+5")
            .replace("’s long and", "'s long\n  and")
            .replace("C|C", "D|D")
            .replace("B|B", "E|B");
        let rebuilt = with_region(&text, Some("- [[wiki/A|A]]: New."), &Wiki).unwrap();
        assert!(
            rebuilt.ends_with(&format!("{END}\n- [[wiki/A|A]]: At +5.\n")),
            "{rebuilt}"
        );
    }

    #[test]
    fn an_edited_heading_moves_below() {
        let old = "## People\n\n- [[wiki/A|A]]\n\n## Places\n\n- [[wiki/B|B]]";
        let text = with_region("", Some(old), &Wiki)
            .unwrap()
            .replace("People", "My heroes");
        let rebuilt = with_region(&text, Some("- [[wiki/A|A]]"), &Wiki).unwrap();
        assert!(
            rebuilt.ends_with(&format!("{END}\n## My heroes\n")),
            "{rebuilt}"
        );
    }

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
            let rebuilt = with_region(&text, Some("- [[wiki/A|A]]: New."), &Wiki).unwrap();
            assert!(
                rebuilt.contains(&mine.join("\n")) && rebuilt.contains("Old.") == end.is_empty(),
                "{rebuilt}"
            );
        }
    }
}
