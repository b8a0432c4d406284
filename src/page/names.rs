//! Page names: when two mean the same subject, and how one becomes a file name that every system takes.

use catena_notes::markdown::escape::one_line;
pub use catena_notes::sentences::words;
use catena_notes::sentences::{has_word, is_cjk};
use unicode_normalization::UnicodeNormalization;

const MAX_NAME_BYTES: usize = 120;
/// A word in capitals of at most this length has no plural: HTTPS is not more than one HTTP.
const MAX_ACRONYM: usize = 5;

/// The key under which two names are one subject. It ignores only case, and what a file name cannot hold.
pub fn name_key(name: &str) -> String {
    let is_plain = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    // The linker asks about every run of words, and most need no change.
    if name.split(' ').all(is_plain) {
        return name.to_ascii_lowercase();
    }
    without_forbidden(name).to_lowercase()
}

/// Two names with the same key are one subject's.
pub fn subject_key(name: &str) -> String {
    name_key(name) + &lost_signs(name)
}

/// The signs of a name that neither its file's name nor its [`name_key`] has, and that make .NET another name than NET.
pub fn lost_signs(name: &str) -> String {
    let dot = name.trim_start().starts_with('.').then_some('.');
    dot.into_iter()
        .chain(name.chars().filter(|c| "/\\$~^|<>".contains(*c)))
        .collect()
}

/// A key that is equal for names that differ only in case, accents, punctuation, a leading "the", a plural, or "Ltd"
/// for "Limited".
///
/// Queen and Queens share one, so it never decides that two subjects are one. It finds what to ask a model or a person
/// about, and compares words that name no subject, such as headings and page types.
pub fn spelling_key(name: &str) -> String {
    key_of(&words(name).map(|(_, word)| word).collect::<Vec<_>>())
}

fn key_of(words: &[&str]) -> String {
    let mut key = String::new();
    for (at, written) in words.iter().enumerate() {
        let word = fold_word(written);
        // 3.11 is not 3.1.1.
        if key.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit())
        {
            key.push('.');
        }
        let is_last = at + 1 == words.len();
        let is_acronym =
            written.len() <= MAX_ACRONYM && written.bytes().all(|byte| byte.is_ascii_uppercase());
        match word.as_str() {
            "the" if at == 0 && !is_last => {}
            _ if !is_last || is_acronym => key += &word,
            "limited" => key += "ltd",
            "incorporated" => key += "inc",
            "corporation" => key += "corp",
            "company" => key += "co",
            _ => key += &singular(&word),
        }
    }
    key
}

/// Whether `text` holds this very name as whole words, in any case.
pub fn holds_name(text: &str, name: &str) -> bool {
    if name.starts_with(is_cjk) {
        return text.contains(name);
    }
    let key = name_key(name);
    // A name may start or end with a sign, which is no part of a word.
    let bare = name_key(name.trim_matches(|c: char| !c.is_alphanumeric() && !"+#＋＃".contains(c)));
    let found: Vec<(usize, &str)> = words(text).collect();
    found.windows(words(name).count().max(1)).any(|run| {
        let (start, (last, word)) = (run[0].0, run[run.len() - 1]);
        let written = name_key(&text[start..last + word.len()]);
        let has_dot = text[..start]
            .strip_suffix('.')
            .is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '.'));
        (written == key || written == bare)
            && has_dot == name.starts_with('.')
            && !continues_number(&text[last + word.len()..])
    })
}

/// Whether `text` holds a name with the [`spelling_key`] of this one.
pub fn holds_spelling(text: &str, name: &str) -> bool {
    if name.starts_with(is_cjk) {
        return text.contains(name);
    }
    let (key, length) = (spelling_key(name), words(name).count().max(1));
    let found: Vec<&str> = words(text).map(|(_, word)| word).collect();
    [length, length.saturating_sub(1).max(1)]
        .iter()
        .any(|length| found.windows(*length).any(|run| key_of(run) == key))
}

/// Whether the text after a name makes it the start of a longer version number, as ".1" does after "Python 3.1".
pub fn continues_number(after: &str) -> bool {
    after
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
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
    let line = without_forbidden(name);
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

/// Like [`file_stem`], but a title that is too long ends after a whole word.
pub fn title_stem(title: &str) -> String {
    let (stem, is_cut) = (
        file_stem(title),
        without_forbidden(title).len() > MAX_NAME_BYTES,
    );
    match stem.rsplit_once(' ') {
        Some((words, _)) if is_cut && words.len() > MAX_NAME_BYTES / 2 => format!("{words}…"),
        _ => stem,
    }
}

fn without_forbidden(name: &str) -> String {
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
            // The star of A* is part of its name; a pair of them is emphasis.
            '*' if name.matches('*').count() == 1 && name.ends_with('*') => safe.push('＊'),
            '\'' => safe.push('’'),
            '[' => safe.push('('),
            ']' => safe.push(')'),
            '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|' | '^' | '`' | '$' | '~' => {
                safe.push(' ')
            }
            _ => safe.push(c),
        }
    }
    one_line(&safe)
        .trim_start_matches(['.', ' ', '-'])
        .trim_end_matches(['.', ' '])
        .into()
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
    fn variants_of_a_name_share_a_spelling_key() {
        let same = [
            ("The Caches", "cache"),
            ("Orbis Limited", "Orbis Ltd."),
            ("Café", "cafe"),
            ("Ferries", "ferry"),
            ("C＃", "C#"),
        ];
        for (one, other) in same {
            assert_eq!(spelling_key(one), spelling_key(other));
        }
        for (one, other) in [
            ("C", "C++"),
            ("塔纳河", "塔纳桥"),
            ("Mercury (planet)", "Mercury"),
        ] {
            assert_ne!(spelling_key(one), spelling_key(other));
        }
    }

    #[test]
    fn only_the_same_name_is_the_same_subject() {
        for (one, other) in [
            ("Tana  river", "TANA RIVER"),
            ("C＃", "c#"),
            ("TCP/IP", "TCP IP"),
            ("Cafe\u{301}", "Café"),
        ] {
            assert_eq!(name_key(one), name_key(other));
        }
        let distinct = [
            ("HTTP", "HTTPS"),
            ("Queen", "Queens"),
            ("Python 3.11", "Python 3.1.1"),
            ("A", "A*"),
            ("Who", "The Who"),
        ];
        for (one, other) in distinct {
            assert_ne!(name_key(one), name_key(other));
        }
    }

    #[test]
    fn a_text_holds_a_name_only_as_it_is_spelled() {
        let text = "Queens runs https on Python 3.1.1, says Orbis Ltd. of Mercury (planet).";
        for name in [
            "queens",
            "HTTPS",
            "Python 3.1.1",
            "Orbis Ltd.",
            "Mercury (planet)",
        ] {
            assert!(holds_name(text, name), "{name}");
        }
        for name in ["Queen", "HTTP", "Python 3.1", "Python 3.11"] {
            assert!(!holds_name(text, name), "{name}");
        }
        let held = |text: &str| ["NET", ".NET"].map(|name| holds_name(text, name));
        assert_eq!(
            [held("It runs on .NET."), held("Yes...NET is.")],
            [[false, true], [true, false]]
        );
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
        assert!(title_stem(&"bridge ".repeat(20)).ends_with(" bridge…"));
    }
}
