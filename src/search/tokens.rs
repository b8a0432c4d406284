//! Splits text into folded words. Scripts that are written without spaces become overlapping n-grams.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer runs are hashes and encoded data, which their start identifies.
const MAX_WORD_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Gap,
    Letter,
    /// Chinese characters mean something alone, so each is a token, as is each pair.
    Ideograph,
    /// Kana, Hangul, Thai, Lao, Khmer, Burmese and Tibetan: pairs only.
    Unspaced,
    /// Belongs to the character before it.
    Mark,
}

/// Calls `visit` with each token and the bytes it came from, in order of their start.
pub fn each_token(text: &str, visit: &mut dyn FnMut(&str, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut word = String::new();
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        if bytes[at].is_ascii() {
            let mut kinds = 0;
            while let Some(&kind) = bytes.get(at).map(|&byte| &ASCII[usize::from(byte)]).filter(|kind| **kind != 0) {
                kinds |= kind;
                at += 1;
            }
            if at == start {
                at += 1;
                continue;
            }
            if bytes.get(at).is_none_or(u8::is_ascii) {
                let plain = &text[start..at.min(start + MAX_WORD_BYTES)];
                if kinds & UPPER == 0 {
                    visit(plain, start..at);
                } else {
                    word.clear();
                    word.push_str(plain);
                    word.make_ascii_lowercase();
                    visit(&word, start..at);
                }
                continue;
            }
        }
        let run = |belongs: &dyn Fn(Class) -> bool| {
            text[start..].find(|character| !belongs(class(character))).map_or(text.len(), |length| start + length)
        };
        let Some(first) = text[start..].chars().next() else { break };
        match class(first) {
            Class::Gap | Class::Mark => at = start + first.len_utf8(),
            Class::Letter => {
                at = run(&|class| matches!(class, Class::Letter | Class::Mark));
                fold(&text[start..at], &mut word);
                if !word.is_empty() {
                    visit(&word, start..at);
                }
            }
            Class::Ideograph | Class::Unspaced => {
                at = run(&|class| matches!(class, Class::Ideograph | Class::Unspaced | Class::Mark));
                each_gram(text, start..at, &mut word, visit);
            }
        }
    }
}

const UPPER: u8 = 2;
const ASCII: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        kinds[byte as usize] = if byte.is_ascii_uppercase() { UPPER } else { byte.is_ascii_alphanumeric() as u8 };
        byte += 1;
    }
    kinds
};

fn each_gram(text: &str, run: Range<usize>, word: &mut String, visit: &mut dyn FnMut(&str, Range<usize>)) {
    let mut units = text[run.clone()].char_indices().filter(|&(_, character)| class(character) != Class::Mark);
    let mut next = || units.next().map(|(at, character)| (run.start + at, character));
    let (mut first, mut second, mut third) = (next(), next(), next());
    let mut emit = |range: Range<usize>| {
        fold(&text[range.clone()], word);
        visit(word, range);
    };
    while let Some((start, character)) = first {
        let end_before = |unit: Option<(usize, char)>| unit.map_or(run.end, |(at, _)| at);
        // A Korean noun of one syllable takes its particle without a space.
        let may_be_word = start == run.start && (second.is_none() || is_hangul(character));
        if class(character) == Class::Ideograph || may_be_word {
            emit(start..end_before(second));
        }
        if second.is_some() {
            emit(start..end_before(third));
        }
        (first, second, third) = (second, third, next());
    }
}

fn is_hangul(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{115F}' | '\u{AC00}'..='\u{D7AF}')
}

fn class(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | 'а'..='я' => Class::Letter,
        '\0'..='\u{7F}' | '¼'..='¾' | '・' | '゠' | '\u{2BC}' => Class::Gap,
        '\u{4E00}'..='\u{9FFF}'
        | '\u{3400}'..='\u{4DBF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{323AF}'
        | '々' => Class::Ideograph,
        // Soft hyphens, joiners, the vowels and finals of decomposed Hangul, and half-width voicing marks.
        '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}' | '\u{1160}'..='\u{11FF}' | '\u{FF9E}' | '\u{FF9F}' => {
            Class::Mark
        }
        _ if is_combining_mark(character) => Class::Mark,
        _ if !character.is_alphanumeric() => Class::Gap,
        '\u{E00}'..='\u{115F}' if !matches!(character, '\u{10A0}'..='\u{10FF}') => Class::Unspaced,
        '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' | '\u{FF66}'..='\u{FF9D}' => {
            Class::Unspaced
        }
        _ => Class::Letter,
    }
}

/// Whether a token is an n-gram rather than a word.
pub fn is_gram(token: &str) -> bool {
    token.starts_with(|first| matches!(class(first), Class::Ideograph | Class::Unspaced))
}

/// Lower case, without accents, ligatures or width. Marks stay where they are vowels, as in Hindi and Thai.
fn fold(text: &str, folded: &mut String) {
    folded.clear();
    let text = &text[..text.floor_char_boundary(4 * MAX_WORD_BYTES)];
    if text.chars().all(|character| matches!(character, 'а'..='я' | '\u{4E00}'..='\u{9FFF}')) {
        folded.push_str(text);
    } else {
        for character in text.nfkd().flat_map(char::to_lowercase) {
            push_folded(character, folded);
        }
        if folded.contains(|character| character >= '\u{600}') {
            *folded = folded.nfc().collect();
        }
    }
    folded.truncate(folded.floor_char_boundary(MAX_WORD_BYTES));
}

fn push_folded(character: char, folded: &mut String) {
    match character {
        // These two are letters of their own, and the stemmers look for them.
        '\u{306}' if folded.ends_with('и') => folded.replace_range(folded.len() - 'и'.len_utf8().., "й"),
        '\u{308}' if folded.ends_with('і') => folded.replace_range(folded.len() - 'і'.len_utf8().., "ї"),
        // Accents, Hebrew points, Arabic vowels and the tatweel, invisible characters, variation selectors.
        '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{64B}'..='\u{65F}' | '\u{670}' | '\u{640}' => {}
        '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {}
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'þ' => folded.push_str("th"),
        'ø' => folded.push('o'),
        'đ' | 'ð' => folded.push('d'),
        'ł' => folded.push('l'),
        'ı' => folded.push('i'),
        'ς' => folded.push('σ'),
        // Arabic, Persian and Devanagari digits.
        '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => folded.push(char::from(b'0' + (character as u8 & 15))),
        '\u{966}'..='\u{96F}' => folded.push(char::from(b'0' + (character as u8 & 15) - 6)),
        _ => folded.push(character),
    }
}
