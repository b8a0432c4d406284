//! What stands around a claim's words: strike-through, the mark of an inference or a dispute, and footnote markers.

use catena_notes::sentences::is_stop;

/// The word that marks an inference, by the codes and names of its language. English comes first.
pub const INFERENCE_WORDS: [(&str, &str); 11] = [
    ("en english", "inference"),
    ("es spanish español espanol", "inferencia"),
    ("pt portuguese português portugues", "inferência"),
    ("fr french français francais", "inférence"),
    ("de german deutsch", "Schlussfolgerung"),
    ("it italian italiano", "inferenza"),
    ("nl dutch nederlands", "gevolgtrekking"),
    ("ru russian русский", "вывод"),
    ("zh chinese 中文 简体中文 繁體中文", "推论"),
    ("ja japanese 日本語", "推論"),
    ("ko korean 한국어", "추론"),
];

/// The word that marks a claim which a dispute elsewhere contests, in the same languages.
const DISPUTED_WORDS: [&str; 11] = [
    "disputed",
    "en disputa",
    "em disputa",
    "contesté",
    "umstritten",
    "contestato",
    "betwist",
    "оспаривается",
    "有争议",
    "異論あり",
    "논란 있음",
];

/// The word for an inference in a wiki of this language.
pub(crate) fn inference_word(language: &str) -> &'static str {
    INFERENCE_WORDS[position_of(language)].1
}

fn position_of(language: &str) -> usize {
    let language = language.to_lowercase();
    let is_named = |names: &str| {
        let mut parts = language.split(|c: char| !c.is_alphanumeric());
        parts.any(|part| names.split(' ').any(|name| name == part))
    };
    let found = INFERENCE_WORDS
        .iter()
        .position(|(names, _)| is_named(names));
    found.unwrap_or(0)
}

/// The mark is the end of a claim's text, so that taking it off is an edit like any other.
pub(crate) fn with_dispute_mark(text: &str, language: &str) -> String {
    format!("{text} *({})*", DISPUTED_WORDS[position_of(language)])
}

pub(crate) fn without_dispute_mark(text: &str) -> &str {
    without_mark(text, is_disputed_word).unwrap_or(text)
}

/// Whether a page's text has the mark, found without parsing it.
pub fn has_dispute_mark(text: &str) -> bool {
    let mut words = text
        .split(" *(")
        .skip(1)
        .filter_map(|rest| rest.split_once(")*"));
    words.any(|(word, _)| is_disputed_word(word))
}

pub(crate) fn is_disputed_word(word: &str) -> bool {
    DISPUTED_WORDS.contains(&word)
}

pub(crate) fn is_inference_word(word: &str) -> bool {
    let word = word.to_lowercase();
    INFERENCE_WORDS
        .iter()
        .any(|(_, known)| known.to_lowercase() == word)
}

/// A claim as it stands in a page, taken apart.
#[derive(Debug, Default)]
pub(crate) struct Marked {
    pub words: String,
    /// The labels of the markers at its end, in lower case.
    pub labels: Vec<String>,
    pub is_inferred: bool,
    pub is_struck: bool,
}

impl Marked {
    pub fn parse(text: &str) -> Self {
        let (mut words, mut labels, mut stops) = (text.trim(), Vec::new(), "");
        // Some formatters move the markers in front of the full stop.
        let before_stops = words.trim_end_matches(is_stop);
        if last_marker(before_stops).is_some() {
            (words, stops) = words.split_at(before_stops.len());
        }
        while let Some((before, label)) = last_marker(words) {
            labels.insert(0, label.to_lowercase());
            // The blank line between code and its markers is part of the excerpt.
            words = if before.ends_with("```\n\n") {
                before
            } else {
                before.trim_end()
            };
        }
        let before_mark = without_inference_mark(words);
        let words = before_mark.unwrap_or(words);
        let inner = words
            .strip_prefix("~~")
            .and_then(|rest| rest.strip_suffix("~~"));
        let inner = inner.filter(|inner| !inner.contains("~~"));
        Self {
            words: format!("{}{stops}", inner.unwrap_or(words)),
            labels,
            is_inferred: before_mark.is_some(),
            is_struck: inner.is_some(),
        }
    }
}

/// The text before a final `[^label]`, and the label.
fn last_marker(text: &str) -> Option<(&str, &str)> {
    let (before, label) = text.strip_suffix(']')?.rsplit_once("[^")?;
    let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
    let is_label = !label.is_empty() && !label.contains(['[', ']', ' ']);
    (is_label && !is_escaped).then_some((before, label))
}

fn without_inference_mark(text: &str) -> Option<&str> {
    without_mark(text, is_inference_word)
}

fn without_mark(text: &str, is_mark: fn(&str) -> bool) -> Option<&str> {
    ["*", "_"].iter().find_map(|emphasis| {
        let (before, word) = text
            .strip_suffix(emphasis)?
            .strip_suffix(')')?
            .rsplit_once('(')?;
        let before = before.strip_suffix(emphasis)?;
        (is_mark(word) && before.ends_with(char::is_whitespace)).then(|| before.trim_end())
    })
}

/// The person's claim with strike-through put on or taken off, and nothing else changed.
pub(crate) fn with_strike(text: &str, is_struck: bool) -> String {
    if !is_struck {
        return text.replacen("~~", "", 2);
    }
    let mut words = text;
    while let Some((before, _)) = last_marker(words) {
        words = before.trim_end();
    }
    let words = without_inference_mark(words).unwrap_or(words);
    format!("~~{words}~~{}", &text[words.len()..])
}

/// Whether text ends in an Obsidian block id, such as `^a1b2`, which must stay at the end of its paragraph.
pub(crate) fn ends_in_block_id(text: &str) -> bool {
    let id = text
        .rsplit(char::is_whitespace)
        .next()
        .and_then(|word| word.strip_prefix('^'));
    id.is_some_and(|id| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}
