//! Checks that the people, places and things that a text names come from what the model was shown.

use std::ops::Range;

use catena_notes::search::terms;
use catena_notes::sentences::{has_word, is_cjk, is_stop, words};

use super::candidate::{Candidate, Role, Verdict};
use super::text::{Evidence, Text};
use super::wording::is_common;

/// Endings that make an adjective of a name.
const ADJECTIVE_ENDINGS: &str = "n an ian ese ish i";
/// Endings of words that open a sentence and are rarely names.
const OPENER_ENDINGS: [&str; 3] = ["ly", "ing", "ed"];
/// German gives every noun a capital.
const GERMAN: &str = "der die das und ist wurde eine mit für";

/// Capitalised words in a row.
struct Name {
    range: Range<usize>,
    terms: Vec<String>,
    initials: String,
    /// Its only capital may be that of a sentence or a title.
    is_doubtful: bool,
}

/// `text` is the candidate's.
pub fn check(candidate: &Candidate, text: &Text, evidence: &Evidence) -> Verdict {
    let has_many_capitals = ((candidate.passages.is_empty() || candidate.role == Role::Label)
        && is_title_case(&text.raw))
        || words(&text.raw).any(|(_, word)| has_word(GERMAN, word));
    let verdicts = find(text).into_iter().map(|name| {
        let is_doubtful = name.is_doubtful || has_many_capitals;
        check_name(
            &Name {
                is_doubtful,
                ..name
            },
            candidate,
            text,
            evidence,
        )
    });
    Verdict::worst(verdicts).or_worse(check_uncased(text, evidence))
}

/// The stems of the words in a text's names.
pub fn terms_in(text: &Text) -> Vec<String> {
    find(text).into_iter().flat_map(|name| name.terms).collect()
}

/// The words of a text that cannot be an ordinary heading's: names, years and codes.
pub fn names_and_codes(text: &str) -> Vec<String> {
    let text = Text::new(text);
    let names = find(&text);
    let is_telling = |(start, word): &(usize, &str)| {
        let is_named = |name: &Name| !name.is_doubtful && name.range.contains(start);
        (word.len() > 3 && word.contains(|c: char| c.is_ascii_digit()))
            || names.iter().any(is_named)
    };
    let telling = words(&text.raw).filter(is_telling);
    telling.map(|(_, word)| word.into()).collect()
}

/// Where a text's names stand.
pub fn ranges_in(text: &Text) -> Vec<Range<usize>> {
    find(text).into_iter().map(|name| name.range).collect()
}

fn check_name(name: &Name, candidate: &Candidate, text: &Text, evidence: &Evidence) -> Verdict {
    let all = &evidence.shown.all;
    let words = &text.raw[name.range.clone()];
    let missing: Vec<&String> = name
        .terms
        .iter()
        .filter(|term| !evidence.at_hand().iter().any(|text| has_name(text, term)))
        .collect();
    if missing.is_empty()
        || evidence
            .at_hand()
            .iter()
            .any(|text| is_abbreviated(name, words, text))
    {
        return Verdict::Supported;
    }
    let unseen = missing.iter().filter(|term| !has_name(all, term)).count();
    if unseen == 0 {
        let is_ordinary =
            name.is_doubtful && missing.iter().all(|term| all.has_in_lower_case(term));
        // A passage often has a surname or a pronoun for a name that its source gave in full before.
        let is_completed = missing.len() < name.terms.len();
        let is_known_name = is_completed && is_run_in(name, all);
        if candidate.passages.is_empty() || is_ordinary || is_known_name {
            return Verdict::Supported;
        }
        return Verdict::Unsure(format!(
            "names {words}, which the passages that it cites do not"
        ));
    }
    if name.is_doubtful
        && name.terms.len() == 1
        && candidate.role == Role::Label
        && name.range.start == 0
    {
        return Verdict::Supported;
    }
    let reason = format!("names {words}, which is in none of the passages");
    let is_invented = unseen >= 2
        && unseen == name.terms.len()
        && !name.is_doubtful
        && !evidence.is_foreign
        && !is_abbreviated(name, words, all)
        && !name.terms.iter().any(|term| has_like(all, term));
    if is_invented {
        Verdict::Rejected(reason)
    } else {
        Verdict::Unsure(reason)
    }
}

/// A script without capitals does not mark its names, so two characters in a row that were never shown may be one.
fn check_uncased(text: &Text, evidence: &Evidence) -> Verdict {
    let is_unseen = |c: &char| {
        let mut known = evidence.at_hand().into_iter().chain([&evidence.shown.all]);
        is_cjk(*c) && c.is_alphabetic() && !known.any(|text| text.raw.contains(*c))
    };
    let characters: Vec<char> = text.raw.chars().collect();
    match characters
        .windows(2)
        .find(|pair| pair.iter().all(is_unseen))
    {
        Some(pair) => Verdict::Unsure(format!(
            "has {}, which is in none of the passages",
            String::from_iter(pair)
        )),
        None => Verdict::Supported,
    }
}

fn find(text: &Text) -> Vec<Name> {
    let raw = &text.raw;
    let mut names: Vec<Name> = Vec::new();
    for (start, word) in words(raw) {
        if !word.contains(char::is_uppercase) || word.chars().count() < 2 {
            continue;
        }
        if text.is_in_figure(start) || text.dates().iter().any(|date| date.range.contains(&start)) {
            continue;
        }
        let has_inner_capital = word
            .chars()
            .skip(1)
            .any(|c| c.is_uppercase() || c.is_ascii_digit());
        let before = raw[..start].trim_end_matches([' ', '"', '“', '‘', '(', '*']);
        let opens =
            before.is_empty() || before.ends_with([':', '\n', '—']) || before.ends_with(is_stop);
        let is_opener =
            opens && word.len() > 5 && OPENER_ENDINGS.iter().any(|ending| word.ends_with(ending));
        if !has_inner_capital && (is_common(&word.to_lowercase()) || is_opener) {
            continue;
        }
        let (end, initial) = (start + word.len(), word.chars().take(1));
        match names
            .last_mut()
            .filter(|name| matches!(&raw[name.range.end..start], " " | "-"))
        {
            Some(name) => {
                name.range.end = end;
                name.terms.extend(terms(word));
                name.initials.extend(initial);
                name.is_doubtful = false;
            }
            None => names.push(Name {
                range: start..end,
                terms: terms(word),
                initials: initial.collect(),
                is_doubtful: opens && !has_inner_capital,
            }),
        }
    }
    names
}

fn is_title_case(text: &str) -> bool {
    !words(text).any(|(_, word)| word.starts_with(char::is_lowercase) && !is_common(word))
}

/// Whether `text` has this word of a name, or has "Russia" for "Russian" or the reverse.
fn has_name(text: &Text, term: &str) -> bool {
    text.has(term)
        || ADJECTIVE_ENDINGS.split(' ').any(|ending| {
            let base = term.strip_suffix(ending).filter(|base| base.len() > 3);
            base.is_some_and(|base| text.has(base))
                || (term.len() > 3 && text.has(&format!("{term}{ending}")))
        })
}

/// Whether `text` has a word that starts like this one, as another spelling or form of it would.
fn has_like(text: &Text, term: &str) -> bool {
    let start: String = term.chars().take(4).collect();
    start.len() >= 4
        && text
            .terms()
            .range(start.clone()..)
            .next()
            .is_some_and(|known| known.starts_with(&start))
}

/// Whether `text` has the initials of this name, or spells out the initials that it consists of.
fn is_abbreviated(name: &Name, spelled: &str, text: &Text) -> bool {
    if name.terms.len() > 1 {
        let dotted: String = name
            .initials
            .chars()
            .flat_map(|initial| [initial, '.'])
            .collect();
        return words(&text.raw).any(|(_, word)| word == name.initials)
            || text.raw.contains(dotted.trim_end_matches('.'));
    }
    spelled.chars().all(char::is_uppercase)
        && find(text)
            .iter()
            .any(|known| known.initials.contains(spelled))
}

/// Whether `text` has the words of this name close together.
fn is_run_in(name: &Name, text: &Text) -> bool {
    let first = name
        .terms
        .first()
        .map_or("", |term| &term[..term.floor_char_boundary(3)]);
    let mut lines = text
        .raw
        .lines()
        .filter(|line| line.to_lowercase().contains(first))
        .map(terms);
    lines.any(|line| {
        let mut runs = line.windows((name.terms.len() + 1).min(line.len().max(1)));
        runs.any(|run| name.terms.iter().all(|term| run.contains(term)))
    })
}
