//! Tells "Remember that…" and "Forget…" from a question, in the languages of the interface.

use catena_notes::error::Result;
use catena_notes::sentences::has_word;
use catena_store::host::Host;
use catena_store::session::Session;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const COURTESIES: [&str; 2] = ["please", "por favor"];
const REMEMBER: &str = "remember recuerda recuerde lembre lembre-se lembra lembra-te";
const FORGET: &str = "forget olvida olvide olvídate esqueça esquece";
/// What may stand between the verb and the entry.
const JOINTS: [&str; 6] = ["that", "about", "de que", "que", "lo de", "sobre"];

#[derive(Debug, Deserialize, Tsify)]
pub struct Typed {
    pub text: String,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct MemoryWish {
    #[tsify(type = "\"remember\" | \"forget\"")]
    pub operation: &'static str,
    pub text: String,
}

pub async fn memory_wish(_: &Session, _: &dyn Host, typed: Typed) -> Result<Option<MemoryWish>> {
    Ok(wish(&typed.text))
}

fn wish(typed: &str) -> Option<MemoryWish> {
    let (verb, rest) = without(&COURTESIES, typed.trim()).split_once(char::is_whitespace)?;
    let bare = verb.trim_end_matches([':', ',']);
    let (operation, _) = [("remember", REMEMBER), ("forget", FORGET)]
        .into_iter()
        .find(|(_, verbs)| has_word(verbs, &bare.to_lowercase()))?;
    let text = if bare == verb {
        without(&JOINTS, rest.trim_start())
    } else {
        rest.trim_start()
    };
    (!text.ends_with(['?', '？'])).then(|| MemoryWish {
        operation,
        text: text.into(),
    })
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
    use super::wish;

    #[test]
    fn reads_a_wish_in_three_languages() {
        for (typed, operation, text) in [
            (
                "Please remember that I prefer metres.",
                "remember",
                "I prefer metres.",
            ),
            ("remember: that tea is mine", "remember", "that tea is mine"),
            ("Forget about metres", "forget", "metres"),
            (
                "Por favor, recuerda que prefiero metros",
                "remember",
                "prefiero metros",
            ),
            (
                "Lembre-se de que prefiro metros",
                "remember",
                "prefiro metros",
            ),
            ("ESQUEÇA os metros", "forget", "os metros"),
        ] {
            assert_eq!(
                wish(typed).map(|wish| (wish.operation, wish.text)),
                Some((operation, text.into())),
                "{typed}"
            );
        }
    }

    #[test]
    fn leaves_questions_and_other_words_alone() {
        for typed in [
            "Remember when it opened?",
            "¿Recuerda la fecha?",
            "Forgetting curves",
            "Remember",
            "茶 é",
            "",
        ] {
            assert_eq!(wish(typed), None, "{typed}");
        }
    }
}
