//! The core's verdict on one candidate. What each role must prove is decided here.

use catena_notes::folding::fold;
use catena_notes::search::terms;
use catena_notes::sentences::{has_word, is_stop, length, negates, words};

use super::candidate::{Candidate, Role, Shown, Verdict};
use super::figures::figure::Spelling;
use super::text::{Evidence, Text};
use super::wording::{self, share, weighty_terms};
use super::{figures, names, swaps};

const MAX_LENGTH: usize = 1200;
/// The most weighty words in a lead-in that is taken to assert nothing, and the words by which it points ahead.
const MAX_LEAD_IN: usize = 2;
const POINTERS: &str = "these following follows below include includes are";
/// The longest label that is taken to assert nothing, by `length`.
const MAX_LABEL: usize = 40;
/// What fills a cell that has nothing to say.
const PLACEHOLDERS: [&str; 7] = [
    "n/a",
    "unknown",
    "not stated",
    "not given",
    "not reported",
    "not specified",
    "not said",
];
/// Words by which a text speaks of the evidence itself.
const SOURCE_WORDS: &str = "source sources passage passages wiki vault notes quelle quellen fuente fuentes fonte fontes \
    источники источниках";
/// The share of an old claim's words that a rewrite must keep to pass unasked.
const MIN_KEPT: f64 = 0.7;

/// Checks a candidate without a model. [`verify`](super::verify) also settles what this leaves unsure.
pub fn check(candidate: &Candidate, shown: &Shown) -> Verdict {
    if candidate
        .passages
        .iter()
        .any(|passage| fold(&passage.text) == fold(&candidate.text))
    {
        return Verdict::Supported;
    }
    if length(&candidate.text) > MAX_LENGTH && candidate.role != Role::Kept {
        return Verdict::Rejected("is too long; split it".into());
    }
    let (text, evidence) = (Text::new(&candidate.text), Evidence::of(candidate, shown));
    let facts = || {
        figures::check(candidate, &text, &evidence)
            .or_worse(names::check(candidate, &text, &evidence))
            .or_worse(wording::check_verbatim(&text, &evidence))
    };
    match candidate.role {
        Role::Label => facts(),
        Role::Remark => {
            Verdict::Unsure("cites no passage, so it may assert nothing".into()).or_worse(facts())
        }
        Role::Alias => alias(&text, &evidence),
        Role::Kept => kept(candidate, &text, &evidence),
        Role::Inference if candidate.passages.is_empty() => {
            Verdict::Rejected("is an inference that cites no premise".into())
        }
        Role::Statement if candidate.passages.is_empty() => {
            uncited(candidate, &text, shown).or_worse(facts())
        }
        Role::Statement | Role::Inference => facts()
            .or_worse(wording::check_polarity(&text, &evidence.cited))
            .or_worse(wording::check_certainty(&text, &evidence.cited))
            .or_worse(swaps::check(&text, &evidence.cited))
            .or_worse(wording::check_overlap(candidate, &text, &evidence)),
    }
}

/// Checks only the figures and dates of `text`, for a text that need not follow from `passages` but must add no figure.
pub fn check_figures(text: &str, passages: &str, given: &str) -> Verdict {
    let candidate = Candidate::new(Role::Statement, text).citing([passages]);
    let shown = Shown::new([passages]).given(given);
    figures::check(
        &candidate,
        &Text::new(&candidate.text),
        &Evidence::of(&candidate, &shown),
    )
}

/// Whether a candidate's figures hold only as sums, differences or ratios of its passages'.
pub fn computes(candidate: &Candidate, shown: &Shown) -> bool {
    let text = Text::new(&candidate.text);
    let holds_as = |role| {
        let candidate = Candidate {
            role,
            ..candidate.clone()
        };
        figures::check(&candidate, &text, &Evidence::of(&candidate, shown)) == Verdict::Supported
    };
    !holds_as(Role::Statement) && holds_as(Role::Inference)
}

/// Only what asserts nothing may stand without a citation.
fn uncited(candidate: &Candidate, text: &Text, shown: &Shown) -> Verdict {
    let raw = text.raw.as_str();
    let is_placeholder = PLACEHOLDERS.contains(&raw.trim_end_matches('.').to_lowercase().as_str());
    if is_placeholder || !raw.contains(char::is_alphanumeric) || raw.ends_with(['?', '？']) {
        return Verdict::Supported;
    }
    let own = weighty_terms(raw);
    let is_fragment = !raw.ends_with(is_stop);
    // Titles of pages, as in a list of links.
    let is_title = |part: &str| holds(&shown.given, part.trim().trim_start_matches("and "));
    if is_fragment && raw.split([',', ';', '·']).all(is_title) {
        return Verdict::Supported;
    }
    let has_figure = text
        .figures()
        .iter()
        .any(|figure| figure.spelling == Spelling::Digits);
    let doubt = Verdict::Unsure("cites no passage, so it may assert nothing".into());
    if raw.ends_with([':', '：']) {
        // A colon does not make a statement harmless, so only a short phrase that points ahead passes unasked.
        let points_ahead = words(raw).any(|(_, word)| has_word(POINTERS, &word.to_lowercase()));
        let is_short = words(raw).count() <= 2 || (points_ahead && own.len() <= MAX_LEAD_IN);
        return if is_short && !has_figure && !negates(raw) {
            Verdict::Supported
        } else {
            doubt
        };
    }
    if is_fragment && length(raw) <= MAX_LABEL {
        // Under a header, even "Faster" is an assertion.
        let is_name = !own.is_empty()
            && own
                .iter()
                .all(|term| shown.all.has(term) && !shown.all.has_in_lower_case(term));
        let is_harmless = !has_figure && (is_name || candidate.lead.is_empty());
        return if is_harmless {
            Verdict::Supported
        } else {
            doubt
        };
    }
    if negates(raw) && words(raw).any(|(_, word)| has_word(SOURCE_WORDS, &word.to_lowercase())) {
        return doubt;
    }
    Verdict::Rejected("cites no passage".into())
}

fn alias(text: &Text, evidence: &Evidence) -> Verdict {
    if evidence
        .at_hand()
        .into_iter()
        .chain([&evidence.shown.all])
        .any(|known| holds(known, &text.raw))
    {
        return Verdict::Supported;
    }
    let reason = "is a name that no passage uses".into();
    if evidence.is_foreign {
        Verdict::Unsure(reason)
    } else {
        Verdict::Rejected(reason)
    }
}

/// Whether `text` has these words in a row.
fn holds(text: &Text, phrase: &str) -> bool {
    let wanted = terms(phrase);
    !wanted.is_empty()
        && wanted.iter().all(|term| text.has(term))
        && terms(&text.raw)
            .windows(wanted.len())
            .any(|run| run == wanted)
}

/// Whether the new claims, which are the candidate's passages, still say what the old one did.
fn kept(candidate: &Candidate, text: &Text, evidence: &Evidence) -> Verdict {
    let lost =
        || Verdict::Rejected("is no longer said; keep it, or declare that it is dropped".into());
    let doubt =
        || Verdict::Unsure("may no longer be said; keep it, or declare that it is dropped".into());
    let new = &evidence.cited;
    let names = names::terms_in(text);
    let mut own = weighty_terms(&wording::without_figures(text));
    own.retain(|term| !names.contains(term));
    let kept = share(&own, |term| new.has(term));
    if candidate.passages.is_empty() || (kept == 0.0 && own.len() >= 2 && !evidence.is_foreign) {
        return lost();
    }
    // The old claim's own quotes were shown, and must not vouch for it.
    let nothing = Shown::new([""]);
    let only_new = Evidence::of(candidate, &nothing);
    match figures::check(candidate, text, &only_new) {
        Verdict::Rejected(_) => return lost(),
        Verdict::Unsure(_) => return doubt(),
        Verdict::Supported => {}
    }
    let has_names = names.iter().all(|term| evidence.has_at_hand(term));
    if kept >= MIN_KEPT && has_names && wording::check_polarity(text, new) == Verdict::Supported {
        Verdict::Supported
    } else {
        doubt()
    }
}
