//! Raised and lowered text on one line. Run together, 10 and a raised 6 would read as 106.
//!
//! How it is written depends on what stands on both sides, so a reader marks it and has the finished line resolved.
//! The marks are code points that Unicode reserves for a program's own use.

use catena_notes::sentences::{has_word, is_cjk, is_stop};

pub const RAISED: char = '\u{fdd0}';
pub const LOWERED: char = '\u{fdd1}';
pub const END: char = '\u{fdd2}';
/// Becomes a space where it parts two words or numbers.
pub const GAP: char = '\u{fdd3}';
/// A line's end. It becomes a space, and a comma too between figures: 12 above 345 is not 12 345.
pub const BREAK: char = '\u{fdd4}';

const ORDINALS: &str = "st nd rd th e er re ère ème es nde o a os as me lle";

pub fn marked(level: char, text: &str) -> String {
    format!("{level}{text}{END}")
}

/// In brackets, unless it is one number, one word, or in brackets already.
pub fn grouped(text: &str) -> String {
    let text = text.trim_matches([' ', GAP]);
    let unsigned = text.trim_start_matches(['-', '−', '–', '+']);
    let is_one = unsigned
        .chars()
        .all(|c| c.is_numeric() || c == '.' || c == ',')
        || unsigned.chars().all(char::is_alphabetic)
        || text.chars().count() == 1
        || (text.starts_with('(') && text.find(')') == Some(text.len() - 1));
    if is_one {
        text.into()
    } else {
        format!("({text})")
    }
}

pub fn resolved(text: &str) -> String {
    resolved_after("", text)
}

/// `before` is the end of the line so far.
pub fn resolved_after(before: &str, mut rest: &str) -> String {
    let mut line = String::from(before);
    while let Some((at, mark)) = rest
        .char_indices()
        .find(|(_, c)| (RAISED..=BREAK).contains(c))
    {
        line.push_str(&rest[..at]);
        rest = &rest[at..];
        if mark == RAISED || mark == LOWERED {
            push_script(&mut line, mark, &mut rest);
            continue;
        }
        rest = &rest[mark.len_utf8()..];
        if mark == BREAK {
            let parts_figures =
                line.ends_with(char::is_numeric) && rest.trim_start().starts_with(char::is_numeric);
            line.push_str(if parts_figures { ", " } else { " " });
        } else if mark == GAP
            && line.ends_with(|c| is_term(c) || c == ')')
            && rest.starts_with(|c| is_term(c) || c == '(')
        {
            line.push(' ');
        }
    }
    line.split_off(before.len()) + rest
}

fn is_term(c: char) -> bool {
    (c.is_alphanumeric() && !is_cjk(c)) || c == '√'
}

/// The script at the start of `rest`, which programs may have cut into several runs.
fn take(level: char, rest: &mut &str) -> String {
    let mut script = String::new();
    while let Some(inner) = rest.strip_prefix(level) {
        let (run, after) = inner.split_once(END).unwrap_or((inner, ""));
        script.extend(run.chars().map(|c| match c {
            RAISED => '^',
            LOWERED => '_',
            GAP | BREAK => ' ',
            other => other,
        }));
        *rest = after;
    }
    script
}

fn push_script(line: &mut String, level: char, rest: &mut &str) {
    let whole = take(level, rest);
    let script = whole.trim();
    let is_raised = level == RAISED;
    let is_number = script
        .trim_start_matches(['-', '−', '–', '+'])
        .starts_with(char::is_numeric);
    let after_digit = line.ends_with(char::is_numeric);
    let stop = line
        .trim_end_matches(['"', '”', '’'])
        .strip_suffix(|c| is_stop(c) || c == ',');
    let has_base = line.ends_with(|c: char| !c.is_whitespace() && !"([/⁄“‘=+−-–×,.;:".contains(c))
        || (is_raised
            && is_number
            && line
                .strip_suffix(' ')
                .is_some_and(|line| line.ends_with(char::is_numeric)));
    let is_ordinal = is_raised && line.ends_with(|c: char| c.is_numeric() || c.is_uppercase());
    let runs_on = !script.contains(char::is_alphanumeric)
        || script.starts_with('[')
        || script == "TM"
        || (is_ordinal && has_word(ORDINALS, script))
        // H2O is how people write it, and search for it.
        || (!is_raised && is_number && !after_digit && !rest.starts_with(char::is_numeric));

    let mut is_set_off = false;
    if let Some(below) = rest
        .strip_prefix(['/', '⁄'])
        .filter(|below| is_raised && below.starts_with(LOWERED))
    {
        *rest = below;
        line.extend([
            if after_digit { " " } else { "" },
            &grouped(script),
            "/",
            &grouped(&take(LOWERED, rest)),
        ]);
    } else if let Some(sentence) =
        stop.filter(|_| is_raised && is_number && !rest.starts_with(is_term))
    {
        // A footnote's mark would hide the sentence's end. After "19." it may as well be the cents.
        if sentence.ends_with(char::is_numeric) {
            line.extend(["[", script, "]"]);
        }
    } else if has_base && !runs_on {
        line.extend([if is_raised { "^" } else { "_" }, &grouped(script)]);
        is_set_off = rest.starts_with(is_term);
    } else {
        line.push_str(&whole);
    }
    if is_set_off
        || whole.ends_with(' ')
        || (line.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric))
    {
        line.push(' ');
    }
}
