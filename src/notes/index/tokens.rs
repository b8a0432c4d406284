//! Splits text into folded words. Scripts that are written without spaces become overlapping n-grams.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

/// Longer runs are hashes and encoded data, which their start identifies.
const MAX_WORD_BYTES: usize = 64;
/// How far the end of a link is looked for.
const MAX_HEADING_BYTES: usize = 200;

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

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Folded, but for ASCII capitals.
    spelling: &'a str,
    /// Of the folded text. Most callers need no more.
    pub hash: u64,
}

impl<'a> Token<'a> {
    pub fn new(folded: &'a str) -> Self {
        Self {
            spelling: folded,
            hash: hash_of(folded.as_bytes()),
        }
    }

    pub fn text(self) -> Cow<'a, str> {
        let has_capital = self.spelling.bytes().any(|byte| byte.is_ascii_uppercase());
        if has_capital {
            self.spelling.to_ascii_lowercase().into()
        } else {
            self.spelling.into()
        }
    }
}

pub fn hash_of(folded: &[u8]) -> u64 {
    if folded.len() >= 16 {
        return xxh3_64(folded);
    }
    let (low, high) = folded.split_at(folded.len().min(8));
    short_hash(little_endian(low), little_endian(high))
}

/// Up to eight bytes as a number. Reads that overlap take the place of a loop, whose end would be mispredicted.
#[inline(always)]
fn little_endian(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first))
                | u64::from(u32::from_le_bytes(*last)) << (8 * (length - 4))
        }
        _ if length == 0 => 0,
        _ => [0, length / 2, length - 1]
            .into_iter()
            .fold(0, |number, at| number | u64::from(bytes[at]) << (8 * at)),
    }
}

#[inline(always)]
fn short_hash(low: u64, high: u64) -> u64 {
    let mix = |value: u64, odd: u64| {
        let product = value.wrapping_mul(odd);
        product ^ product >> 32
    };
    mix(
        mix(low ^ low >> 29, 0xBF58_476D_1CE4_E5B9) ^ mix(high, 0xD6E8_FEB8_6659_FD93),
        0x94D0_49BB_1331_11EB,
    )
}

/// Calls `visit` with each token and the bytes it came from, in order of their start.
#[inline(always)]
pub fn each_token(text: &str, visit: &mut impl FnMut(Token, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut word = String::new();
    let mut at = 0;
    while let Some(&first) = bytes.get(at) {
        if first.is_ascii() && !first.is_ascii_alphanumeric() {
            at += 1;
        } else if let Some((length, hash)) = short_ascii_word(&bytes[at..]) {
            visit(
                Token {
                    spelling: &text[at..at + length],
                    hash,
                },
                at..at + length,
            );
            at += length + 1;
        } else {
            at = any_token(text, at, &mut word, &mut |text, range| {
                visit(Token::new(text), range)
            });
        }
    }
}

/// `each_token` for the callers that see little text, so that they share one copy of it.
pub fn visit_tokens(text: &str, visit: &mut dyn FnMut(Token, Range<usize>)) {
    each_token(text, &mut |token, range| visit(token, range));
}

/// The ASCII bytes that start no [`sign`].
static IS_PLAIN_GAP: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = !matches!(byte, b'#' | b'+' | b'\\');
        byte += 1;
    }
    table
};

/// A one in each byte.
const EACH: u64 = u64::MAX / 255;

/// The length and the hash of the word that `bytes` starts with, if it is ASCII and a plain gap follows. It reads eight
/// bytes at a time, because a loop over letters mispredicts its end at nearly every word.
#[inline(always)]
fn short_ascii_word(bytes: &[u8]) -> Option<(usize, u64)> {
    let (low, rest) = bytes.split_first_chunk()?;
    let (low, high) = (
        u64::from_le_bytes(*low),
        u64::from_le_bytes(*rest.first_chunk()?),
    );
    let ((low_length, low_mask), (high_length, high_mask)) = (word_part(low), word_part(high));
    let goes_on = low_length / 8;
    let (length, high_mask) = (
        low_length + goes_on * high_length,
        high_mask & (goes_on as u64).wrapping_neg(),
    );
    let folded = |chunk: u64, mask: u64| (chunk | (EACH * 0x20)) & mask;
    (length < 16 && IS_PLAIN_GAP[usize::from(bytes[length])]).then(|| {
        (
            length,
            short_hash(folded(low, low_mask), folded(high, high_mask)),
        )
    })
}

/// How many of eight bytes are ASCII letters and digits before anything else, and a mask of them.
#[inline(always)]
fn word_part(chunk: u64) -> (usize, u64) {
    let (plain, lower) = (chunk & (EACH * 0x7F), chunk & (EACH * 0x7F) | (EACH * 0x20));
    // Adding `128 - n` to seven bits sets the eighth where they are at least `n`.
    let letters = (lower + EACH * (128 - b'a' as u64)) & !(lower + EACH * (127 - b'z' as u64));
    let digits = (plain + EACH * (128 - b'0' as u64)) & !(plain + EACH * (127 - b'9' as u64));
    let ends = (!(letters | digits) | chunk) & (EACH * 0x80);
    (
        ends.trailing_zeros() as usize / 8,
        ((ends & ends.wrapping_neg()) >> 7).wrapping_sub(1),
    )
}

/// Reads the word, the run of n-grams or the gap at `start`, and returns its end.
fn any_token(
    text: &str,
    start: usize,
    word: &mut String,
    visit: &mut dyn FnMut(&str, Range<usize>),
) -> usize {
    let run = |belongs: fn(Class) -> bool| {
        text[start..]
            .find(|character| !belongs(class(character)))
            .map_or(text.len(), |length| start + length)
    };
    let ascii_end = start
        + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
    if let Some((sign, length)) = sign(&text[start..ascii_end], &text[ascii_end..]) {
        *word = text[start..ascii_end].to_ascii_lowercase() + sign;
        visit(word, start..ascii_end + length);
        return ascii_end + length;
    }
    if ascii_end > start && text.as_bytes().get(ascii_end).is_none_or(u8::is_ascii) {
        word.clear();
        word.push_str(&text[start..ascii_end.min(start + MAX_WORD_BYTES)]);
        word.make_ascii_lowercase();
        visit(word, start..ascii_end);
        return ascii_end;
    }
    let Some(first) = text[start..].chars().next() else {
        return text.len();
    };
    match class(first) {
        Class::Gap | Class::Mark => start + first.len_utf8(),
        Class::Letter => {
            let end = run(|class| matches!(class, Class::Letter | Class::Mark));
            fold(&text[start..end], word);
            if !word.is_empty() {
                visit(word, start..end);
            }
            end
        }
        Class::Ideograph | Class::Unspaced => {
            let end =
                run(|class| matches!(class, Class::Ideograph | Class::Unspaced | Class::Mark));
            each_gram(text, start..end, word, visit);
            end
        }
    }
}

/// What makes a letter another name, as in `C++` and `F#`, and its length. File names hold the wide forms, and
/// converters escape them.
fn sign(word: &str, after: &str) -> Option<(&'static str, usize)> {
    let signs: &[[&str; 3]] = match word {
        "C" | "c" => &[["++", "＋＋", "\\+\\+"], ["#", "＃", "\\#"]],
        "F" | "f" => &[["#", "＃", "\\#"]],
        _ => return None,
    };
    let (sign, rest) = signs
        .iter()
        .find_map(|all| Some((all[0], all.iter().find_map(|one| after.strip_prefix(one))?)))?;
    // In `[[Vitamin C#2024]]` a heading follows. Chinese prose follows without a space too, but closes no link.
    let next_mark = rest[..rest.floor_char_boundary(MAX_HEADING_BYTES)].find(['[', ']', '\n']);
    let is_link = after.starts_with('#')
        && rest.starts_with(|next: char| next.is_alphanumeric() || next == '^')
        && next_mark.is_some_and(|at| rest[at..].starts_with("]]"));
    (!is_link && !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
        .then_some((sign, after.len() - rest.len()))
}

fn each_gram(
    text: &str,
    run: Range<usize>,
    word: &mut String,
    visit: &mut dyn FnMut(&str, Range<usize>),
) {
    let mut units = text[run.clone()]
        .char_indices()
        .filter(|&(_, character)| class(character) != Class::Mark);
    let mut next = || {
        units
            .next()
            .map(|(at, character)| (run.start + at, character))
    };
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
        '\u{AD}'
        | '\u{200C}'
        | '\u{200D}'
        | '\u{2060}'
        | '\u{1160}'..='\u{11FF}'
        | '\u{FF9E}'
        | '\u{FF9F}' => Class::Mark,
        _ if is_combining_mark(character) => Class::Mark,
        _ if !character.is_alphanumeric() => Class::Gap,
        '\u{E00}'..='\u{115F}' if !matches!(character, '\u{10A0}'..='\u{10FF}') => Class::Unspaced,
        '\u{1780}'..='\u{17FF}'
        | '\u{3040}'..='\u{30FF}'
        | '\u{AC00}'..='\u{D7AF}'
        | '\u{FF66}'..='\u{FF9D}' => Class::Unspaced,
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
    if text
        .chars()
        .all(|character| matches!(character, '0'..='z' | 'а'..='я' | '\u{4E00}'..='\u{9FFF}'))
    {
        folded.push_str(text);
        folded.make_ascii_lowercase();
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
        '\u{306}' if folded.ends_with('и') => {
            folded.replace_range(folded.len() - 'и'.len_utf8().., "й")
        }
        '\u{308}' if folded.ends_with('і') => {
            folded.replace_range(folded.len() - 'і'.len_utf8().., "ї")
        }
        // Accents, Hebrew points, Arabic vowels and the tatweel, invisible characters, variation selectors.
        '\u{300}'..='\u{36F}'
        | '\u{591}'..='\u{5C7}'
        | '\u{64B}'..='\u{65F}'
        | '\u{670}'
        | '\u{640}' => {}
        '\u{AD}'
        | '\u{200C}'
        | '\u{200D}'
        | '\u{2060}'
        | '\u{FE00}'..='\u{FE0F}'
        | '\u{E0100}'..='\u{E01EF}' => {}
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'þ' => folded.push_str("th"),
        'ø' => folded.push('o'),
        'đ' | 'ð' => folded.push('d'),
        'ł' => folded.push('l'),
        'ı' => folded.push('i'),
        'ς' => folded.push('σ'),
        // A Persian keyboard has its own kaf and yeh for these Arabic letters.
        '\u{6A9}' => folded.push('\u{643}'),
        '\u{6CC}' => folded.push('\u{64A}'),
        // Arabic, Persian and Devanagari digits.
        '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => {
            folded.push(char::from(b'0' + (character as u8 & 15)))
        }
        '\u{966}'..='\u{96F}' => folded.push(char::from(b'0' + (character as u8 & 15) - 6)),
        _ => folded.push(character),
    }
}
