//! Reads a model's answer, which is plain text so that it can stream, and checks each sentence as a page's is checked.

use catena_compile::evidence::check::Claim;
use catena_compile::evidence::numbers::{self, Verdict};
use catena_compile::evidence::quote::Quote;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{self, has_word};
use catena_notes::wording::truncate;
use catena_page::heading;
use catena_page::names::words;
use catena_store::model::reply::{numbers, without_reasoning};
use serde_json::Value;

use super::bag::Bag;
use super::reading::Shown;

const MAX_REQUESTS: usize = 3;
const MAX_SENTENCES: usize = 80;
/// What a model says about its answer, and no passage does.
const FILLERS: &str = "answer question according based passage";
const NEGATIONS: &str =
    "no not never none nor neither cannot t nicht kein keine nie nunca ni pas jamais не 不 没 未";

#[derive(Default)]
pub struct Reply {
    pub open: Vec<String>,
    pub search: Vec<String>,
    /// What would tell, if the model says that the passages do not.
    pub not_found: Option<String>,
    pub paragraphs: Vec<(Option<String>, Vec<Claim>)>,
}

impl Reply {
    /// A reply that was cut off loses its last sentence.
    pub fn read(text: &str, cut_off: bool) -> Self {
        let mut reply = Self::default();
        let (mut pending_heading, mut goes_on) = (None, false);
        for line in without_reasoning(text)
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("```"))
        {
            let line = without_bullet(line);
            if let Some(title) = keyword(line, "OPEN") {
                reply.open.push(title);
            } else if let Some(words) = keyword(line, "SEARCH") {
                reply.search.push(words);
            } else if let Some(wanted) = keyword(line, "NOT FOUND") {
                reply.not_found = Some(truncate(&Claim::from_text(&wanted).text, 300));
            } else if let Some((_, title)) = heading(line) {
                (pending_heading, goes_on) = (Some(Claim::from_text(&title).text), false);
            } else if !line.contains(char::is_alphanumeric) {
                goes_on = false;
            } else {
                if !std::mem::replace(&mut goes_on, true) {
                    reply.paragraphs.push((pending_heading.take(), Vec::new()));
                }
                let room = MAX_SENTENCES.saturating_sub(reply.claims().count());
                reply
                    .paragraphs
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, all)| all.extend(claims(line).into_iter().take(room)));
            }
        }
        reply
            .paragraphs
            .last_mut()
            .filter(|_| cut_off)
            .and_then(|(_, claims)| claims.pop());
        reply.open.retain(|title| !title.is_empty());
        reply.search.retain(|words| !words.is_empty());
        reply.open.truncate(MAX_REQUESTS);
        reply.search.truncate(MAX_REQUESTS - reply.open.len());
        reply
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.paragraphs.iter().flat_map(|(_, claims)| claims)
    }

    /// Gives a sentence without numbers the passages that hold its words, and says how many there were. Small models
    /// forget the numbers; a sentence with a wrong one is never mended.
    pub fn attribute(&mut self, question: &str, shown: &Shown) -> usize {
        let bare = self
            .paragraphs
            .iter_mut()
            .flat_map(|(_, claims)| claims)
            .filter(|claim| claim.passages.is_empty());
        let mut count = 0;
        // They also repeat the question, whose words the passages are bound to have.
        for claim in bare.filter(|claim| !claim.text.ends_with(['?', '？'])) {
            claim.passages = holding(&claim.text, question, shown);
            count += usize::from(!claim.passages.is_empty());
        }
        count
    }
}

/// Whether text that cites nothing, such as a heading, is short and gives no figure that the passages lack.
pub fn is_fair_label(text: &str, passages: &str) -> bool {
    sentences::length(text) <= 100
        && !matches!(numbers::check(text, passages, ""), Verdict::Absent(_))
}

/// The text from which a label may take its figures.
pub fn setting(quote: &Quote) -> String {
    format!("{}\n{}\n", quote.origin(), quote.surroundings)
}

/// What follows `NAME:` at the start of a line.
fn keyword(line: &str, name: &str) -> Option<String> {
    let line = line.trim_start_matches(['*', '`']);
    let start = line
        .get(..name.len())
        .filter(|start| start.replace('_', " ").eq_ignore_ascii_case(name))?;
    let rest = line[name.len()..].trim_start_matches(['*', '`']);
    // "Open: the museum is, on Mondays" is prose, and so are "SEARCH engines" and "Not found in Norway, it grows here".
    let has_colon = rest.starts_with([':', '：']);
    let is_ours = match name.contains(' ') {
        true => {
            has_colon
                || !start.contains(char::is_lowercase)
                || rest.trim_matches(['.', ' ']).is_empty()
        }
        false => has_colon && start == name,
    };
    let rest = rest.trim_start_matches([':', '：', '.', ',', '-', '–', '—', ' ']);
    is_ours.then(|| one_line(rest.trim_matches(['*', '`', '"', ' '])))
}

fn without_bullet(line: &str) -> &str {
    let number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = number
        .strip_prefix(". ")
        .filter(|_| (1..=2).contains(&(line.len() - number.len())));
    numbered
        .or_else(|| {
            ["- ", "* ", "• "]
                .iter()
                .find_map(|bullet| line.strip_prefix(bullet))
        })
        .unwrap_or(line)
}

/// A marker belongs to the sentence that it stands in or after.
fn claims(line: &str) -> Vec<Claim> {
    let line = one_line(line).replace('【', "[").replace('】', "]");
    let (mut text, mut markers) = (String::new(), Vec::new());
    let mut rest = line.as_str();
    while let Some((before, after)) = rest.split_once('[') {
        text.push_str(before);
        let is_list = |inner: &str| {
            inner.contains(|c: char| c.is_ascii_digit())
                && inner
                    .chars()
                    .all(|c| c.is_ascii_digit() || "^,;-– ".contains(c))
        };
        match after
            .split_once(']')
            .filter(|(inner, _)| is_list(inner) && text.matches('`').count() % 2 == 0)
        {
            Some((inner, beyond)) => {
                text.truncate(text.trim_end().len());
                let parts = inner
                    .split([',', ';'])
                    .map(|part| Value::from(part.trim_matches(['^', ' '])));
                markers.push((text.len(), numbers(&parts.collect())));
                rest = beyond;
            }
            None => (text, rest) = (text + "[", after),
        }
    }
    text.push_str(rest);

    let (mut claims, mut end) = (Vec::<Claim>::new(), 0);
    let mut markers = markers.into_iter().peekable();
    for sentence in sentences::whole(&text) {
        end += text[end..].find(sentence).unwrap_or(0) + sentence.len();
        let mut claim = Claim::from_text(sentence);
        while let Some((_, numbers)) = markers.next_if(|(at, _)| *at <= end) {
            claim.passages.extend(numbers);
        }
        // A bare "Yes." rests on the sentence that explains it.
        if let Some(last) = claims
            .last_mut()
            .filter(|last| last.passages.is_empty() && words(&last.text).count() <= 2)
        {
            last.passages.clone_from(&claim.passages);
        }
        claims.push(claim);
    }
    claims
}

/// The one or two passages that have half of a sentence's words, nearly all that it adds to the question, and any
/// negation in it.
fn holding(sentence: &str, question: &str, shown: &Shown) -> Vec<usize> {
    let negates =
        |text: &str| words(text).any(|(_, word)| has_word(NEGATIONS, &word.to_lowercase()));
    let mut left = Bag::telling(sentence).without(&Bag::of(FILLERS));
    let mut new = Bag::telling(sentence).without(&Bag::of(&format!("{FILLERS} {question}")));
    let (spare, spare_new, mut chosen) = (left.size() / 2, new.size() / 6, Vec::new());
    let words_of = |quote: &Quote| Bag::of(&format!("{} {}", quote.title, quote.citation.quote));
    while (left.size() > spare || new.size() > spare_new) && chosen.len() < 2 {
        let bags = shown
            .picks
            .iter()
            .map(|pick| (&pick.quote, words_of(&pick.quote)));
        let Some((quote, bag)) = bags
            .rev()
            .max_by_key(|(_, bag)| (new.shared(bag), left.shared(bag)))
        else {
            break;
        };
        (left, new) = (left.without(&bag), new.without(&bag));
        chosen.push(&quote.citation);
    }
    let fits = left.size() <= spare
        && new.size() <= spare_new
        && (!negates(sentence) || chosen.iter().any(|citation| negates(&citation.quote)));
    chosen
        .into_iter()
        .filter(|_| fits)
        .filter_map(|citation| shown.numbered.number_of(citation))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cited(text: &str) -> Vec<(String, Vec<usize>)> {
        Reply::read(text, false)
            .claims()
            .map(|claim| (claim.text.clone(), claim.passages.clone()))
            .collect()
    }

    #[test]
    fn reads_markers_wherever_models_put_them() {
        let expected = [
            ("It opened.".to_owned(), vec![1]),
            ("It is long.".to_owned(), vec![2, 3]),
        ];
        for text in [
            "It opened.[1] It is long.[2][3]",
            "It opened [1]. It is long [2, 3].",
            "<think>[9]</think>- It **opened**. [^1]\n- It is long.【2-3】",
            "1. [1] It opened.\n2. [2][3] It is long.",
        ] {
            assert_eq!(cited(text), expected, "{text}");
        }
        assert_eq!(cited("Yes. It opened.[4]")[0].1, [4]);
    }

    #[test]
    fn tells_requests_from_prose() {
        let reply = Reply::read(
            "**OPEN:** Tana River\nSEARCH: salmon\nOpen: daily.[1]\nNot found: a map",
            false,
        );
        assert_eq!(
            (reply.open.join("|"), reply.search.join("|")),
            ("Tana River".into(), "salmon".into())
        );
        assert_eq!(
            (reply.not_found.as_deref(), reply.claims().count()),
            (Some("a map"), 1)
        );
    }
}
