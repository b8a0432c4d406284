//! Tells "Remember that…" and "Forget…" from a question without a model, in the languages of the interface.

use catena_notes::search::content_terms;
use catena_notes::sentences::has_word;
use catena_store::memory::MemoryEntry;

const COURTESIES: [&str; 2] = ["please", "por favor"];
const REMEMBER: &str = "remember recuerda recuerde lembre lembre-se lembra lembra-te";
const FORGET: &str = "forget olvida olvide olvídate esqueça esquece";
/// What may stand between the verb and the entry.
const JOINTS: [&str; 6] = ["that", "about", "de que", "que", "lo de", "sobre"];
/// "Remember when the array opened" is a question.
const QUESTION_WORDS: &str = "when where who whom whose what which how why whether if \
    cuándo cuando dónde donde quién qué cuál cuánto cuánta cuántos cuántas cómo si por \
    quando onde quem qual quais quanto quanta quantos quantas como se o";

#[derive(Debug, PartialEq)]
pub enum Wish<'a> {
    Remember(&'a str),
    /// With words that point to the entry.
    Forget(&'a str),
}

pub fn wish(typed: &str) -> Option<Wish<'_>> {
    let (verb, rest) = without(&COURTESIES, typed.trim()).split_once(char::is_whitespace)?;
    let (bare, rest) = (verb.trim_end_matches([':', ',']), rest.trim_start());
    let has_colon = bare != verb;
    let text = if has_colon {
        rest
    } else {
        without(&JOINTS, rest)
    };
    let opens_question = has_word(
        QUESTION_WORDS,
        &rest.split(' ').next().unwrap_or_default().to_lowercase(),
    );
    if text.ends_with(['?', '？']) {
        None
    } else if has_word(FORGET, &bare.to_lowercase()) {
        Some(Wish::Forget(text))
    } else if has_word(REMEMBER, &bare.to_lowercase()) && (has_colon || !opens_question) {
        Some(Wish::Remember(text))
    } else {
        None
    }
}

/// The one entry that has more of these words than any other, as "what I said about euros" has of "Give costs in
/// euros". The person sees it before it goes.
pub fn entry_meant<'a>(entries: &'a [MemoryEntry], words: &str) -> Option<&'a MemoryEntry> {
    if let Some(exact) = entries.iter().find(|entry| entry.text == words) {
        return Some(exact);
    }
    let wanted = content_terms(words);
    let shared = |entry: &MemoryEntry| {
        let own = content_terms(&entry.text);
        wanted.iter().filter(|term| own.contains(term)).count()
    };
    let most = entries.iter().map(shared).max().filter(|most| *most > 0)?;
    let mut best = entries.iter().filter(|entry| shared(entry) == most);
    best.next().filter(|_| best.next().is_none())
}

/// The text after the first of these phrases that opens it, in any letter case.
fn without<'a>(phrases: &[&str], text: &'a str) -> &'a str {
    let after = |phrase: &&str| {
        let (start, rest) = text.split_at_checked(phrase.len())?;
        let rest = rest.strip_prefix(',').unwrap_or(rest);
        (start.eq_ignore_ascii_case(phrase) && rest.starts_with(char::is_whitespace))
            .then(|| rest.trim_start())
    };
    phrases.iter().find_map(after).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::Wish::{Forget, Remember};
    use super::wish;

    #[test]
    fn reads_a_wish_in_three_languages() {
        for (typed, expected) in [
            (
                "Please remember that I prefer metres.",
                Remember("I prefer metres."),
            ),
            (
                "remember: when in doubt, use metres",
                Remember("when in doubt, use metres"),
            ),
            ("Forget about metres", Forget("metres")),
            (
                "Por favor, recuerda que prefiero metros",
                Remember("prefiero metros"),
            ),
            (
                "Lembre-se de que prefiro metros",
                Remember("prefiro metros"),
            ),
            ("ESQUEÇA os metros", Forget("os metros")),
        ] {
            assert_eq!(wish(typed), Some(expected), "{typed}");
        }
    }

    #[test]
    fn leaves_questions_and_other_words_alone() {
        let questions = [
            "Remember when the array opened",
            "Recuerda cuándo abrió",
            "¿Recuerda la fecha?",
        ];
        for typed in questions
            .into_iter()
            .chain(["Forgetting curves", "Remember", "茶 é", ""])
        {
            assert_eq!(wish(typed), None, "{typed}");
        }
    }
}
