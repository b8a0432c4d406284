//! The planner of `builtin`: key phrases for subjects, and a source's opening for its summary.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::{BlockKind, Source};
use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::sentences::{has_word, is_cjk, length};
use catena_page::names::{capitalised, name_key, words};
use catena_store::wiki::{Wiki, linker};

use super::{Plan, Subject};
use crate::evidence::quote::relevance;

const MAX_NEW_SUBJECTS: usize = 6;
const MAX_EXISTING_SUBJECTS: usize = 10;

const FUNCTION_WORDS: &str = "a about after all also an and any are as at be because been before being between both but \
    by can could did do does during each for from had has have he her here his how however i if in into is it its \
    last many may more most much must my new no not now of on once one only or other our out over per said says she \
    should since so some still such than that the their them then there these they this those through to two under \
    until up use used using very was we were what when where which while who why will with would year years you your \
    across again against along already although always among another anything around become becomes either else even \
    ever every everything given hence instead just less let like might neither never nothing often otherwise perhaps \
    rather same several shall something therefore though thus unless upon whether within without yet \
    der die das den dem des ein eine einer und ist im von mit für auf nicht sich zu es sie er am el la los las un \
    una y en de del que por con para se al su le les une et du est dans il os um uma em do da não";

pub fn plan(wiki: &Wiki, source: &Source, fresh: &[usize]) -> Plan {
    let prose: Vec<usize> = fresh
        .iter()
        .copied()
        .filter(|index| source.passages[*index].kind != BlockKind::Code)
        .collect();
    let mut existing: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    let mut phrases: BTreeMap<String, Phrase> = BTreeMap::new();
    for &index in &prose {
        let text = &source.passages[index].text;
        for (_, pages) in linker::mentions(text, &wiki.catalog) {
            existing.entry(pages[0]).or_default().insert(index);
        }
        for (words, is_capitalised, starts_sentence) in key_phrases(text) {
            let phrase = phrases.entry(name_key(words)).or_insert_with(|| Phrase {
                words: words.into(),
                ..Phrase::default()
            });
            phrase.passages.insert(index);
            // A capital at a sentence's start proves nothing, unless the next word has one too.
            phrase.is_name |= is_capitalised && (!starts_sentence || words.contains(' '));
            phrase.is_common |= !is_capitalised;
        }
    }
    // After "the Tana Bridge", a source says "the bridge".
    let with_short_form = |name: &str, passages: &BTreeSet<usize>| {
        let last = words(name)
            .skip(1)
            .last()
            .filter(|(_, word)| !word.starts_with(is_cjk));
        let short = last
            .and_then(|(_, word)| phrases.get(&name_key(word)))
            .filter(|short| short.is_common);
        short.map_or_else(|| passages.clone(), |short| passages | &short.passages)
    };

    let mut plan = Plan {
        key: summary(source, &prose),
        ..Plan::default()
    };
    let mut existing: Vec<_> = existing.into_iter().collect();
    order::sort_descending(&mut existing, |(_, passages)| passages.len() as f64);
    for (path, passages) in existing.into_iter().take(MAX_EXISTING_SUBJECTS) {
        let page = &wiki.catalog.pages[path];
        let passages = with_short_form(&page.title, &passages);
        plan.add(Subject {
            name: page.title.clone(),
            kind: page.kind.clone(),
            passages,
            ..Subject::default()
        });
    }
    let known = plan.subjects.len();
    let title = name_key(&source.title);
    let mut ranked: Vec<(usize, &Phrase)> = phrases
        .iter()
        .map(|(key, phrase)| (phrase.score(title.contains(key.as_str())), phrase))
        .collect();
    order::sort_descending(&mut ranked, |(score, _)| *score as f64);
    for (score, phrase) in ranked
        .into_iter()
        .take_while(|(score, _)| *score > 0)
        .take(40)
    {
        let key = name_key(&phrase.words);
        // Part of a name is no subject, unless it is a name too, as "Tana" is beside "Tana Bridge".
        let repeats = |subject: &Subject| {
            let other = name_key(&subject.name);
            other == key || (!phrase.is_name && (other.contains(&key) || key.contains(&other)))
        };
        let is_needed = score > 1 || plan.subjects.is_empty();
        if is_needed
            && plan.subjects.len() < known + MAX_NEW_SUBJECTS
            && !plan.subjects.iter().any(repeats)
        {
            let name = capitalised(&phrase.words);
            let kind = if phrase.is_name { "entity" } else { "concept" }.into();
            let passages = with_short_form(&phrase.words, &phrase.passages);
            // Its page would be a copy of another's.
            if plan.subjects[known..]
                .iter()
                .any(|subject| subject.passages == passages)
            {
                plan.warnings.wanted.extend(phrase.is_name.then_some(name));
            } else {
                plan.add(Subject {
                    name,
                    kind,
                    passages,
                    ..Subject::default()
                });
            }
        }
    }
    plan
}

#[derive(Default)]
struct Phrase {
    words: String,
    is_name: bool,
    /// It also occurs in lower case.
    is_common: bool,
    passages: BTreeSet<usize>,
}

impl Phrase {
    /// 0 for no subject, and 1 for a common word that will do where a source has nothing better.
    fn score(&self, in_title: bool) -> usize {
        let (length, uses) = (words(&self.words).count(), self.passages.len());
        let needed = match (self.is_name && !self.is_common, length > 1) {
            (true, true) => 1,
            (true, false) => 2,
            (false, true) if in_title && !self.words.starts_with(is_cjk) => 1,
            (false, true) => 3,
            (false, false) => return usize::from(uses >= 2 && (in_title || !self.is_common)),
        };
        let weight = 1 + usize::from(self.is_name) * 2 + length.min(4) * 2;
        if uses < needed {
            0
        } else {
            uses * weight * (1 + usize::from(in_title))
        }
    }
}

/// Runs of capitalised words, pairs of other content words, and runs of two to four Chinese characters: each with
/// whether it is capitalised and whether it starts a sentence.
fn key_phrases(text: &str) -> Vec<(&str, bool, bool)> {
    let found: Vec<(usize, &str)> = words(text).collect();
    let end = |at: usize| found[at].0 + found[at].1.len();
    let joined = |at: usize| {
        found
            .get(at + 1)
            .is_some_and(|(start, _)| matches!(&text[end(at)..*start], "" | " " | "-"))
    };
    let is_content: Vec<bool> = found
        .iter()
        .map(|(_, word)| is_content_word(word))
        .collect();
    let is_capital = |at: usize| is_content[at] && found[at].1.starts_with(char::is_uppercase);
    let mut phrases = Vec::new();
    for (at, &(start, word)) in found.iter().enumerate().filter(|(at, _)| is_content[*at]) {
        // "Taking app" is no phrase of "note-taking app".
        if text[..start].ends_with('-') && !word.starts_with(char::is_uppercase) {
            continue;
        }
        let run = |fits: &dyn Fn(usize) -> bool, most: usize| {
            (at..found.len())
                .take(most - 1)
                .take_while(|at| joined(*at) && fits(at + 1))
                .count()
        };
        if word.starts_with(is_cjk) {
            let longest = run(
                &|next| is_content[next] && found[next].1.starts_with(is_cjk),
                4,
            );
            phrases.extend((1..=longest).map(|more| (&text[start..end(at + more)], false, false)));
        } else if !is_capital(at) {
            let is_linked = found
                .get(at + 1)
                .is_some_and(|(_, next)| has_word("de of", next))
                && joined(at)
                && joined(at + 1);
            if is_linked && is_content[at + 2] && !is_capital(at + 2) {
                phrases.push((&text[start..end(at + 2)], false, false));
            }
            let more = run(
                &|next| is_content[next] && !is_capital(next) && !found[next].1.ends_with("ed"),
                2,
            );
            phrases.extend(
                (0..=more)
                    .filter(|_| !word.ends_with("ed"))
                    .map(|more| (&text[start..end(at + more)], false, false)),
            );
        } else if at == 0 || !(is_capital(at - 1) && joined(at - 1)) {
            let starts_sentence = text[..start]
                .trim_end()
                .chars()
                .next_back()
                .is_none_or(|c| ".!?:;“\"".contains(c));
            phrases.push((
                &text[start..end(at + run(&is_capital, 5))],
                true,
                starts_sentence,
            ));
        }
    }
    phrases
}

fn is_content_word(word: &str) -> bool {
    if word.starts_with(is_cjk) {
        return !"的了是在和与及为于有这那也而被由年月日个のはをにがとでも".contains(word);
    }
    let is_month =
        word.starts_with(char::is_uppercase) && !catena_notes::dates::find(word).is_empty();
    word.chars().count() > 1
        && word.starts_with(char::is_alphabetic)
        && !is_month
        && !has_word(FUNCTION_WORDS, &word.to_lowercase())
}

/// The first full sentence, and the two that share the most with the title and the opening.
fn summary(source: &Source, prose: &[usize]) -> BTreeSet<usize> {
    let text = |index: &usize| source.passages[*index].text.as_str();
    let mut full: Vec<usize> = prose
        .iter()
        .copied()
        .filter(|index| length(text(index)) >= 30)
        .take(200)
        .collect();
    if full.is_empty() {
        full.extend(prose.first());
    }
    let theme = full
        .iter()
        .take(3)
        .map(text)
        .chain([source.title.as_str()])
        .flat_map(terms)
        .collect();
    let mut ranked: Vec<(f32, usize)> = full
        .iter()
        .skip(1)
        .map(|index| (relevance(text(index), &theme), *index))
        .collect();
    order::sort_descending(&mut ranked, |(score, ..)| f64::from(*score));
    full.first()
        .copied()
        .into_iter()
        .chain(ranked.iter().take(2).map(|(_, index)| *index))
        .collect()
}
