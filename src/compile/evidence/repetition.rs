//! Tells a reply that goes round in circles, as a weak model's may, from one that has much to say.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::sentences::words;
use catena_notes::wording::truncate;

use super::candidate::{Candidate, Role};

/// How often one sentence may stand in a reply: in a lead, in its section and in a dispute.
const MAX_COPIES: usize = 3;
/// Shorter texts, such as cells, repeat for good reason.
const MIN_SENTENCE_WORDS: usize = 4;
/// A passage can feed this many claims, or one for each of its words if that is more, as a table does.
const MAX_CLAIMS: usize = 10;
/// How often a phrase may follow itself, and the longest that is looked for.
const MAX_ECHOES: usize = 4;
const MAX_PHRASE_WORDS: usize = 8;

/// Why the candidates of one page or answer are a loop, if they are.
pub fn looping(candidates: &[Candidate]) -> Option<String> {
    let mut copies: BTreeMap<(&str, BTreeSet<String>), usize> = BTreeMap::new();
    let mut claims: BTreeMap<&str, usize> = BTreeMap::new();
    for candidate in candidates
        .iter()
        .filter(|candidate| candidate.role != Role::Kept)
    {
        let own = lower_words(&candidate.text);
        let shown = truncate(&candidate.text, 80);
        if has_echo(&own)
            && !candidate
                .passages
                .iter()
                .any(|passage| has_echo(&lower_words(&passage.text)))
        {
            return Some(format!(
                "The reply repeats itself in “{shown}”. Say each thing once."
            ));
        }
        // Sources repeat themselves too, and each of their passages may be cited.
        let first = candidate
            .passages
            .first()
            .map_or("", |passage| &passage.origin);
        if own.len() >= MIN_SENTENCE_WORDS {
            let said = own.into_iter().chain([first.into()]).collect();
            let count = copies.entry((&candidate.lead, said)).or_default();
            *count += 1;
            if *count > MAX_COPIES {
                return Some(format!(
                    "The reply says “{shown}” again and again. Say each thing once."
                ));
            }
        }
        if let [passage] = &candidate.passages[..] {
            let count = claims.entry(&passage.text).or_default();
            *count += 1;
            if *count > MAX_CLAIMS.max(words(&passage.text).count()) {
                let passage = truncate(&passage.text, 80);
                return Some(format!(
                    "The reply draws more claims from “{passage}” than it has words. Say each thing once."
                ));
            }
        }
    }
    None
}

fn lower_words(text: &str) -> Vec<String> {
    words(text).map(|(_, word)| word.to_lowercase()).collect()
}

/// Whether some phrase follows itself more than [`MAX_ECHOES`] times. Digits may: a row of zeros is data.
fn has_echo(words: &[String]) -> bool {
    (1..=MAX_PHRASE_WORDS).any(|length| {
        words.windows(length * (MAX_ECHOES + 1)).any(|run| {
            run[length..] == run[..run.len() - length]
                && run.iter().any(|word| word.contains(char::is_alphabetic))
        })
    })
}
