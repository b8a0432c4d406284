//! Page names: when two mean the same subject, and how one becomes a file name that every system takes.

use catena_notes::markdown::escape::one_line;
pub use catena_notes::sentences::words;
use catena_notes::sentences::{has_word, is_cjk};
use unicode_normalization::UnicodeNormalization;

const MAX_NAME_BYTES: usize = 120;

/// Equal for names that differ only in case, accents, punctuation, a leading "the", a plural, or "Ltd" for "Limited".
pub fn name_key(name: &str) -> String {
    key_of(
        &words(name)
            .map(|(_, word)| fold_word(word))
            .collect::<Vec<_>>(),
    )
}

/// The key of a name whose words are folded already.
pub fn key_of(words: &[String]) -> String {
    let words = if words.len() > 1 && words[0] == "the" {
        &words[1..]
    } else {
        words
    };
    let Some((last, before)) = words.split_last() else {
        return String::new();
    };
    let last = match last.as_str() {
        "limited" => "ltd".into(),
        "incorporated" => "inc".into(),
        "corporation" => "corp".into(),
        "company" => "co".into(),
        word => singular(word),
    };
    before.concat() + &last
}

/// Whether `text` holds this name as whole words.
pub fn holds_name(text: &str, name: &str) -> bool {
    let (key, length) = (name_key(name), words(name).count().max(1));
    if name.starts_with(is_cjk) {
        return text.contains(name);
    }
    let folded: Vec<String> = words(text).map(|(_, word)| fold_word(word)).collect();
    [length, length.saturating_sub(1).max(1)]
        .iter()
        .any(|length| folded.windows(*length).any(|run| key_of(run) == key))
}

pub fn capitalised(name: &str) -> String {
    let mut characters = name.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

pub fn fold_word(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .flat_map(char::to_lowercase)
        .collect()
}

fn singular(word: &str) -> String {
    let stays = word.len() <= 3
        || ["ss", "us", "is"].iter().any(|end| word.ends_with(end))
        || has_word("news mars", word);
    // "Caches" and "cache", or "movies" and "movie", meet in a shorter form.
    let stem = if stays {
        word
    } else {
        word.strip_suffix('s').unwrap_or(word)
    };
    match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem))
            if ["ss", "x", "ch", "sh"]
                .iter()
                .any(|end| stem.ends_with(end)) =>
        {
            stem.into()
        }
        _ => stem.into(),
    }
}

/// A name without what any system forbids in a file name or Obsidian in a link. It is never empty, and never a path.
pub fn file_stem(name: &str) -> String {
    let mut safe = String::new();
    for c in name
        .replace(": ", " - ")
        .replace("%%", " ")
        .replace("==", " ")
        .nfc()
    {
        match c {
            '#' => safe.push('＃'),
            '+' => safe.push('＋'),
            '\'' => safe.push('’'),
            '[' => safe.push('('),
            ']' => safe.push(')'),
            '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|' | '^' | '`' | '$' | '~' => {
                safe.push(' ')
            }
            _ => safe.push(c),
        }
    }
    let line = one_line(&safe);
    let line = line.trim_start_matches(['.', ' ', '-']);
    let stem = line[..line.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches(['.', ' ']);
    let (first, rest) = stem.split_at(stem.find('.').unwrap_or(stem.len()));
    let device = first.trim().to_lowercase();
    let is_numbered = device.len() == 4 && device.ends_with(|c: char| c.is_ascii_digit());
    if has_word("con prn aux nul", &device) || (is_numbered && has_word("com lpt", &device[..3])) {
        format!("{first}_{rest}")
    } else if stem.is_empty() {
        "Untitled".into()
    } else {
        stem.into()
    }
}

/// What a sync service leaves when two devices changed one file.
pub fn is_conflicted_copy(path: &str) -> bool {
    let name = catena_notes::vault::file_name(path).to_lowercase();
    name.contains("conflicted copy") || name.contains(".sync-conflict-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_of_a_name_share_a_key() {
        let same = [
            ("The Caches", "cache"),
            ("Orbis Limited", "Orbis Ltd."),
            ("Café", "cafe"),
            ("Ferries", "ferry"),
            ("C＃", "C#"),
        ];
        for (one, other) in same {
            assert_eq!(name_key(one), name_key(other));
        }
        for (one, other) in [
            ("C", "C++"),
            ("塔纳河", "塔纳桥"),
            ("Mercury (planet)", "Mercury"),
        ] {
            assert_ne!(name_key(one), name_key(other));
        }
    }

    #[test]
    fn any_title_makes_a_safe_file_name() {
        let cases = [
            ("../../etc/passwd", "etc passwd"),
            ("Rust: a history?", "Rust - a history"),
            ("CON", "CON_"),
            ("com1.txt", "com1_.txt"),
            ("塔纳河", "塔纳河"),
            ("...", "Untitled"),
        ];
        for (title, stem) in cases {
            assert_eq!(file_stem(title), stem);
        }
        assert_eq!(file_stem(&"桥".repeat(100)).len(), 120);
    }
}
