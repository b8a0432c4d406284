//! List markers, as pulldown-cmark reads them.

use pulldown_cmark::{Event, Parser, Tag};

/// The text after the bullet or number of a line that starts a list item, however far it is indented.
pub fn list_item(line: &str) -> Option<&str> {
    let length = list_marker_length(line);
    (length > 0).then(|| &line[length..])
}

/// The length of the marker, with its indentation and spaces, of a line that starts a list item; otherwise 0.
pub fn list_marker_length(line: &str) -> usize {
    let item = line.trim_start_matches([' ', '\t']);
    // The marker and the first word are enough, and a long index asks for each of its lines.
    let start = item[..item.floor_char_boundary(16)]
        .lines()
        .next()
        .unwrap_or_default();
    if !start.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '*' | '+'))
        || !Parser::new(start)
            .take(2)
            .any(|event| event == Event::Start(Tag::Item))
    {
        return 0;
    }
    let words = item
        .trim_start_matches(|c: char| !c.is_whitespace())
        .trim_start_matches([' ', '\t']);
    if words.lines().next().is_none_or(str::is_empty) {
        0
    } else {
        line.len() - words.len()
    }
}

#[cfg(test)]
mod tests {
    use super::list_item;

    #[test]
    fn only_a_marker_with_a_space_and_words_starts_an_item() {
        for line in ["- Tea", "  * Tea", "\t+   Tea", "12. Tea", "3) Tea"] {
            assert_eq!(list_item(line), Some("Tea"), "{line}");
        }
        for line in [
            "-5 degrees",
            "**Tea**",
            "* * *",
            "1.5 m",
            "- ",
            "-\nTea",
            "Tea",
        ] {
            assert_eq!(list_item(line), None, "{line}");
        }
    }
}
