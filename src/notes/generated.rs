//! Recognises the notes that Catena Wiki wrote, which are never sources.

use pulldown_cmark::{Event, Parser, Tag};

/// Starts the comment that ends a compiled page. The page's format number follows.
pub const TRAILER: &str = "<!-- catena ";

/// Starts the comment that marks a note as made from the wiki.
pub const GENERATED: &str = "<!-- catena-generated ";

/// Whether a note is the graph report or a topic pack, and so neither a page, a source nor a node.
pub fn is_generated(text: &str) -> bool {
    let starts_line = |at: usize| at == 0 || text[..at].ends_with(['\n', '\u{feff}']);
    memchr::memmem::find_iter(text.as_bytes(), GENERATED).any(starts_line)
}

/// Whether the compiler wrote this text, or some of it. A trailer that a code block shows as an example does not count.
pub fn is_compiled(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), TRAILER).any(|at| {
        let starts_line = at == 0 || text[..at].ends_with('\n');
        let has_version = text[at + TRAILER.len()..].starts_with(|c: char| c.is_ascii_digit());
        starts_line && has_version && !is_in_closed_code_block(text, at)
    })
}

/// A fence that is never closed would hide the trailer of a page that a person is halfway through editing.
fn is_in_closed_code_block(text: &str, at: usize) -> bool {
    Parser::new(text).into_offset_iter().any(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(_)))
            && range.contains(&at)
            && text[range].trim_end().ends_with(['`', '~'])
    })
}

#[cfg(test)]
mod tests {
    use super::is_compiled;

    #[test]
    fn a_trailer_counts_unless_it_is_an_example() {
        assert!(is_compiled("Text.\n\n<!-- catena 1\nabc123\n-->\n"));
        assert!(is_compiled(
            "```\nUnclosed.\n\n<!-- catena 1\nabc123\n-->\n"
        ));
        assert!(!is_compiled("```\n<!-- catena 1\nabc123\n-->\n```\n"));
        assert!(!is_compiled("Pages end in <!-- catena 1 -->."));
        assert!(!is_compiled("<!-- catena is a plugin -->"));
    }
}
