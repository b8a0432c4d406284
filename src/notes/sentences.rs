//! Where sentences and words end, in any script.

use unicode_normalization::char::is_combining_mark;

/// The most that one passage holds, by [`length`]. Thai has no full stops, so the cap always applies.
pub const MAX_LENGTH: usize = 480;

/// Words whose full stop is usually followed by a capital or a digit in the same sentence.
const ABBREVIATIONS: &str = "mr mrs ms dr prof sr sra jr st mt ft gen col lt sgt capt rev hon gov sen rep pres vs \
    cf fig figs eq sec ch vol pp approx ca nr nos art dept est al ph jan feb apr aug sep sept oct nov dec bzw vgl \
    ggf mme mlle av dra";

/// Openings that point back at the sentence before, in the languages that most sources come in.
const POINTERS: &str = "it its he his she her they their this these that those such both however but \
    er ihr sein seine dies diese dieser dieses él ella ellos ellas su sus esto este esta estos eso \
    ele ela eles elas isso isto il elle ils elles cela ces dette den det han hun он она оно они это его её их";

/// Words that deny, in those languages. `t` is the end of "isn't".
const NEGATIONS: &str = "no not never none nor neither nothing nobody cannot t without nicht kein keine keinen nie \
    ohne nunca ni sin ne pas jamais sans não sem не нет ни без 不 没 未 无";

/// The sentences of one line of text. None is longer than [`MAX_LENGTH`].
pub fn split(text: &str) -> Vec<&str> {
    whole(text).into_iter().flat_map(capped).collect()
}

/// The sentences of one line of text, however long.
pub fn whole(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, stop) in text.char_indices() {
        if at < start || !is_stop(stop) {
            continue;
        }
        let rest = text[at..].trim_start_matches(|c| is_stop(c) || "\"'”’»)」』）".contains(c));
        let rest = after_reference_marks(rest);
        if ends_here(&text[start..at], stop, rest) {
            let end = text.len() - rest.len();
            sentences.push(text[start..end].trim());
            start = end;
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

pub fn is_stop(c: char) -> bool {
    matches!(
        c,
        '.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟' | '۔' | '።'
    )
}

/// What follows each mark that can end a sentence.
pub fn after_stops(text: &str) -> Vec<&str> {
    text.char_indices()
        .filter(|&(_, c)| is_stop(c))
        .map(|(at, stop)| &text[at + stop.len_utf8()..])
        .collect()
}

/// Skips what an encyclopedia leaves after a full stop: `[12][13]`.
fn after_reference_marks(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('[') {
        match rest
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(']')
        {
            Some(after) => text = after,
            None => break,
        }
    }
    text
}

fn ends_here(before: &str, stop: char, rest: &str) -> bool {
    if !stop.is_ascii() {
        return true;
    }
    let next = rest.trim_start();
    if !rest.starts_with(' ') || next.starts_with(|c: char| c.is_lowercase() || ",;:".contains(c)) {
        return false;
    }
    if stop != '.' {
        return true;
    }
    let word = before
        .rsplit([' ', '(', '“', '"'])
        .next()
        .unwrap_or_default();
    let lower = word.to_lowercase();
    let initials = word
        .split('.')
        .all(|part| part.chars().count() == 1 && part.chars().all(char::is_alphabetic));
    let numbered = lower == "no" && next.starts_with(|c: char| c.is_ascii_digit());
    // "am 3. März", and a list's own "1."
    let ordinal = (1..=2).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_digit())
        && before.rsplit(' ').nth(1).is_none_or(|lead| {
            has_word(
                "am im vom zum dem den der des seit bis",
                &lead.to_lowercase(),
            )
        });
    !(initials || numbered || ordinal || has_word(ABBREVIATIONS, &lower))
}

fn capped(mut sentence: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    loop {
        let mut used = 0;
        let Some(limit) = sentence.find(|c| {
            used += weight(c);
            used > MAX_LENGTH
        }) else {
            parts.push(sentence);
            return parts;
        };
        let head = &sentence[..limit];
        let cut_after = |marks: &[&str]| {
            let cuts = marks
                .iter()
                .filter_map(|mark| head.rfind(mark).map(|at| at + mark.len()));
            cuts.max().filter(|cut| *cut > limit / 3)
        };
        let cut = cut_after(&["; ", "；"])
            .or_else(|| cut_after(&[", ", "，", "、"]))
            .or_else(|| cut_after(&[" "]));
        let (part, rest) = sentence.split_at(cut.unwrap_or(limit));
        parts.push(part.trim_end());
        sentence = rest.trim_start();
    }
}

/// Length in characters, where one of Chinese or Japanese, which says far more, counts as three.
pub fn length(text: &str) -> usize {
    text.chars().map(weight).sum()
}

fn weight(c: char) -> usize {
    if is_cjk(c) { 3 } else { 1 }
}

/// Chinese and Japanese, with their punctuation: written without spaces.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// What separates a sentence from the next.
pub fn gap_after(sentence: &str) -> &'static str {
    if sentence.ends_with(is_cjk) { "" } else { " " }
}

/// Whether a sentence makes no sense without the one before it.
pub fn leans_back(sentence: &str) -> bool {
    let first = sentence
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    sentence.starts_with(['它', '他', '她', '这', '這', '该', '其'])
        || has_word(POINTERS, &first.to_lowercase())
}

/// Whether a word, in lower case, denies what follows it.
pub fn is_negation(word: &str) -> bool {
    has_word(NEGATIONS, word)
}

/// Whether a text has a negation.
pub fn negates(text: &str) -> bool {
    words(text).any(|(_, word)| is_negation(&word.to_lowercase()))
}

/// Whether a list of words with spaces between them holds `word`.
pub fn has_word(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|listed| listed == word.as_bytes())
}

/// A heading or a name without the `marks` and the `#` signs around it. `C#` and `F#` keep theirs.
pub fn unmarked<'a>(text: &'a str, marks: &[char]) -> &'a str {
    let is_mark = |c: char| c == '#' || c == ' ' || marks.contains(&c);
    let text = text.trim_start_matches(is_mark);
    let bare = text.trim_end_matches(is_mark);
    let is_sharp = text[bare.len()..].starts_with('#')
        && matches!(words(bare).last(), Some((at, "C" | "F")) if at + 1 == bare.len());
    &text[..bare.len() + usize::from(is_sharp)]
}

/// Each word with its offset. A Chinese character is a word, and `C++` and `C#` keep their signs.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || next_word(text, &mut at))
}

/// Not generic, so that it is compiled here, for speed.
fn next_word<'a>(text: &'a str, at: &mut usize) -> Option<(usize, &'a str)> {
    let start = *at + text[*at..].find(char::is_alphanumeric)?;
    let first = text[start..].chars().next()?;
    let rest = &text[start + first.len_utf8()..];
    let in_word = |c: char| {
        c.is_ascii_alphanumeric()
            || !c.is_ascii() && ((c.is_alphanumeric() && !is_cjk(c)) || is_combining_mark(c))
    };
    let rest = if is_cjk(first) {
        rest
    } else {
        rest.trim_start_matches(in_word)
    };
    *at = text.len() - rest.trim_start_matches(['+', '#', '＋', '＃']).len();
    Some((start, &text[start..*at]))
}
