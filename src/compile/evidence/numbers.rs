//! The figure check for callers that word their own faults.

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Found,
    /// Possibly right, but in words, other numerals, or worked out.
    Unsure(String),
    Absent(String),
}

/// `passages` are the cited words with their neighbours; `frame` is what else is known, such as titles and dates.
pub fn check(sentence: &str, passages: &str, frame: &str) -> Verdict {
    let figure = |reason: &str| {
        reason
            .trim_start_matches("gives ")
            .split(", w")
            .next()
            .unwrap_or_default()
            .into()
    };
    match super::check_figures(sentence, passages, frame) {
        super::Verdict::Supported => Verdict::Found,
        super::Verdict::Unsure(reason) => Verdict::Unsure(figure(&reason)),
        super::Verdict::Rejected(reason) => Verdict::Absent(figure(&reason)),
    }
}
