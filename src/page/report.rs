//! The generated part of a report or of a repository's map. A hash of each line tells what a person wrote among them.

use catena_notes::markdown::pieces::{Piece, pieces};

use crate::citation::link_name;
use crate::page::file::hashing::entry_hash;

const HASHES: &str = "<!-- catena-lines ";
pub const NOTICE: &str = "Lines that rested on a retracted source were taken out. Make this report again to see the rest.";

/// What goes between the markers.
pub fn with_hashes(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.trim().is_empty());
    let hashes = String::from_iter(lines.map(|line| hash_of(line) + " "));
    format!("{}\n\n{HASHES}{hashes}-->\n", body.trim_end())
}

/// The lines between the markers that a person added or edited. Format 1 has no hashes, and so tells none.
pub fn persons_lines(part: &str) -> Vec<&str> {
    let (lists, mut lines): (Vec<&str>, Vec<&str>) =
        part.lines().partition(|line| line.starts_with(HASHES));
    let hashes = Vec::from_iter(
        lists
            .iter()
            .flat_map(|list| list[HASHES.len()..].split(' ')),
    );
    lines.retain(|line| {
        !lists.is_empty()
            && !["", NOTICE].contains(&line.trim())
            && !hashes.contains(&hash_of(line).as_str())
    });
    lines
}

/// Those lines, as they go after the closing marker.
pub fn moved_below(part: &str) -> String {
    let lines = persons_lines(part);
    let text = String::from_iter(lines.iter().flat_map(|line| ["\n", line]));
    if text.is_empty() {
        text
    } else {
        format!("\n{text}")
    }
}

/// A rename changes a link's target, and its words if they are the page's name.
fn hash_of(line: &str) -> String {
    let words = |(piece, text): (Piece, &str)| match piece {
        Piece::Link(link) if link.display.is_none() => text.to_owned(),
        Piece::Link(link) if link.shown() == link_name(&link.target) => "link".into(),
        Piece::Link(link) => link.shown().into(),
        _ => text.into(),
    };
    entry_hash(&String::from_iter(pieces(line).into_iter().map(words)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_and_edited_lines_are_the_persons() {
        let part = with_hashes("# Map\n\n- [[wiki/A|A]]: 3 links\n- 4 link to [[wiki/B|B]]\n");
        assert_eq!(moved_below(&part), "");
        let edited = part
            .replace("3 links", "3 links!\r\nMine.")
            .replace("B|B", "C|C");
        assert_eq!(moved_below(&edited), "\n\n- [[wiki/A|A]]: 3 links!\nMine.");
    }
}
