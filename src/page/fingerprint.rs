//! Tells the compiler's text from a person's. A fingerprint survives what formatters and renames do to a block,
//! and changes when a person does something to it.

use catena_notes::folding::composed;
use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::unescape;
use catena_notes::markdown::pieces::{Piece, pieces};

pub fn fingerprint(block: &str) -> String {
    // Formatters change bullets, and may wrap a line anywhere.
    let lines = block
        .lines()
        .map(|line| line.trim_start_matches(['>', ' ', '\t']));
    let lines = lines.map(|line| line.strip_prefix("* ").unwrap_or(line).trim());
    let line = lines.collect::<Vec<_>>().join(" ");

    let (mut words, mut links, mut markers) = (String::new(), 0, 0);
    for (piece, raw) in pieces(&line) {
        match piece {
            Piece::Text => words.push_str(&unescape(raw)),
            Piece::Verbatim => words.push_str(raw),
            Piece::Link(_) => links += 1,
            Piece::Marker(_) => markers += 1,
        }
    }
    let characters: Vec<char> = composed(&words).chars().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let counts = |(at, c): (usize, &char)| match c {
        '*' | '_' => Some('*'),
        '=' | '~' | '`' | '%' | '$' | '?' => Some(*c),
        // 6.57 is not 657.
        '.' | ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => Some(*c),
        '\u{2000}'..='\u{206f}' | '«' | '»' => None,
        _ => (c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace())).then_some(*c),
    };
    let kept: String = characters.iter().enumerate().filter_map(counts).collect();
    short_hash(&format!("{kept} {links} {markers}"))
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    const BLOCK: &str = "It’s over the [[wiki/Tana|Tana]] – 657 m.[^c-1] Cheap.[^c-2]";

    #[test]
    fn survives_formatters_and_renames() {
        assert_eq!(
            fingerprint(BLOCK),
            fingerprint("It's over the [River](River.md)\r\n\\- 657 m[^1]. Cheap.[^2]")
        );
    }

    #[test]
    fn changes_with_whatever_a_person_would_miss() {
        for (old, new) in [
            ("657", "6.57"),
            ("Cheap", "**Cheap**"),
            ("Cheap", "==Cheap=="),
            (" m.", " m. 🙂"),
        ] {
            assert_ne!(
                fingerprint(BLOCK),
                fingerprint(&BLOCK.replace(old, new)),
                "{new}"
            );
        }
        for addition in [" [[My note]]", "[^mine]", " ^block"] {
            assert_ne!(
                fingerprint(BLOCK),
                fingerprint(&format!("{BLOCK}{addition}")),
                "{addition}"
            );
        }
    }
}
