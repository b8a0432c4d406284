//! Foreign text in Mermaid diagrams. Mermaid reads HTML, Markdown, math, icons and directives inside a label, so only
//! plain characters are kept.

use crate::markdown::escape::one_line;
use crate::wording::{numbered, truncate};

/// A flowchart's label, in quotes. Signs that would mean something there are written by their numbers.
pub fn label(text: &str) -> String {
    let words = plain(text, "%$&_@[]");
    let mut label = String::new();
    for (at, c) in words.char_indices() {
        let before = &words[..at];
        let starts_list = ".)-+".contains(c) && before.bytes().all(|byte| byte.is_ascii_digit());
        let is_number = at > 0 && words[at + c.len_utf8()..].starts_with(|next| next != ' ');
        if "%$&_@[]".contains(c)
            || (starts_list && !is_number)
            || (c == '.' && before.ends_with("www"))
        {
            label += &format!("#{};", u32::from(c));
        } else {
            label.push(c);
        }
    }
    format!("\"{label}\"")
}

/// Bars that lie on their sides, so that long names do not run into each other. Mermaid draws every bar from the
/// axis's start, so none may be negative.
pub fn bars(bars: &[(String, f64)], top: f64) -> String {
    let mut names: Vec<String> = Vec::new();
    for (name, _) in bars {
        // Bars of one name would hide each other.
        let name = plain(&truncate(name, 40), "");
        let free = numbered(&name)
            .map(|name| format!("\"{name}\""))
            .find(|name| !names.contains(name));
        names.extend(free);
    }
    let lengths: Vec<String> = bars.iter().map(|(_, length)| length.to_string()).collect();
    let top = if top > 0.0 { top } else { 1.0 };
    format!(
        "xychart-beta horizontal\nx-axis [{}]\ny-axis 0 --> {top}\nbar [{}]",
        names.join(", "),
        lengths.join(", ")
    )
}

fn plain(text: &str, also: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || ",.'’-()+?!/=€£¥°…".contains(c) || also.contains(c);
    let words = one_line(&text.replace(|c| !is_plain(c), " "));
    if words.is_empty() { "?".into() } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_never_markdown() {
        let labels = [
            "1. FC Köln",
            "- x",
            "1.5 m",
            "www.a.test",
            "__tests__",
            "50% <b>",
            "St. Olav",
        ]
        .map(label);
        let expected = [
            "1#46; FC Köln",
            "#45; x",
            "1.5 m",
            "www#46;a.test",
            "#95;#95;tests#95;#95;",
            "50#37; b",
            "St. Olav",
        ];
        assert_eq!(labels, expected.map(|text| format!("\"{text}\"")));
    }

    #[test]
    fn bars_have_their_own_names_and_an_axis_with_a_length() {
        let chart = bars(&[("Audit".into(), 0.0), ("Audit:".into(), 0.0)], 0.0);
        assert!(
            chart.contains("[\"Audit\", \"Audit 2\"]\ny-axis 0 --> 1\n"),
            "{chart}"
        );
    }
}
