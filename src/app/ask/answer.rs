//! Puts checked sentences together as an answer, with what was read, what is in dispute and what the wiki lacks.

use catena_compile::review::decisions::disputes;
use catena_compile::select::status::StalePage;
use catena_notes::markdown::escape::{escape, escape_prose};
use catena_notes::sentences::is_cjk;
use catena_page::Claim as Sentence;
use catena_page::citation::Citation;
use catena_page::names::words;
use catena_store::wiki::Wiki;

use super::bag::Bag;
use super::reading::{Reading, Shown};
use super::repair;
use super::report::{Answer, AnswerCitation, AnswerKind, AnswerParagraph, AnswerSentence, Read};

pub const QUOTES: usize = 5;
/// Quotes that have less than this share of the question's words are no answer.
const MIN_COVERAGE: f32 = 0.25;

pub type Paragraphs = Vec<(Option<String>, Vec<Sentence>)>;

/// The best passages as they stand, or nothing if they have too little to do with the question.
pub fn quotes(question: &str, shown: &Shown) -> Paragraphs {
    let wanted = Bag::telling(question);
    // Of the character pairs that stand for Chinese words, every other one spans two words and matches nothing.
    let least = if question.contains(is_cjk) {
        MIN_COVERAGE / 2.0
    } else {
        MIN_COVERAGE
    };
    if (wanted.shared(&words_of(shown)) as f32) < least * wanted.size() as f32 {
        return Vec::new();
    }
    let citations = shown
        .picks
        .iter()
        .take(QUOTES)
        .map(|pick| &pick.quote.citation);
    let sentence = |citation: &Citation| Sentence {
        text: escape_prose(&citation.quote),
        citations: vec![citation.clone()],
        ..Sentence::default()
    };
    citations
        .map(|citation| (None, vec![sentence(citation)]))
        .collect()
}

/// What to look for, from the question's words that the best passages lack.
pub fn wanted(question: &str, shown: &Shown) -> String {
    let found = words_of(shown);
    let lacks = |word: &&str| {
        Some(Bag::telling(word)).is_some_and(|bag| bag.size() > 0 && bag.shared(&found) == 0)
    };
    let missing: Vec<&str> = words(question)
        .map(|(_, word)| word)
        .filter(lacks)
        .take(8)
        .collect();
    if missing.is_empty() || question.contains(is_cjk) {
        format!(
            "a source on “{}”",
            catena_notes::wording::truncate(question, 200)
        )
    } else {
        format!("a source that mentions {}", missing.join(", "))
    }
}

fn words_of(shown: &Shown) -> Bag {
    let quotes = shown.picks.iter().take(QUOTES).map(|pick| &pick.quote);
    Bag::of(
        &quotes
            .flat_map(|quote| [&quote.title, "\n", &quote.surroundings, "\n"])
            .collect::<String>(),
    )
}

/// Fills in everything that follows from the sentences and the reading. `thread` is the latest questions.
pub fn complete(
    answer: &mut Answer,
    thread: &str,
    paragraphs: &Paragraphs,
    reading: &Reading,
    shown: &Shown,
) {
    let (library, wiki) = (reading.library, reading.library.wiki);
    let mut cited: Vec<&Citation> = Vec::new();
    for (heading, sentences) in paragraphs {
        let mut paragraph = AnswerParagraph {
            heading: heading.clone(),
            sentences: Vec::new(),
        };
        for sentence in sentences {
            let mut citations = Vec::new();
            for citation in &sentence.citations {
                let at = cited
                    .iter()
                    .position(|known| known.is_same(citation))
                    .unwrap_or(cited.len());
                cited.extend((at == cited.len()).then_some(citation));
                citations.push(at + 1);
            }
            paragraph.sentences.push(AnswerSentence {
                text: sentence.plain(),
                citations,
            });
        }
        answer.paragraphs.push(paragraph);
    }
    for pick in cited.iter().filter_map(|citation| shown.find(citation)) {
        let Citation {
            source,
            link,
            quote,
            ..
        } = pick.quote.citation.clone();
        if shown.is_set_aside(&pick.quote.citation) {
            let number = answer.citations.len() + 1;
            answer.warnings.push(
                format!(
                    "The wiki has struck quote {number} through, as outdated or decided against."
                )
                .into(),
            );
        }
        answer.citations.push(AnswerCitation {
            line: line_of(wiki, &source, &quote),
            page: pick.page.clone(),
            date: pick.quote.date.clone(),
            title: link.label,
            location: link.anchor,
            source,
            quote,
        });
    }

    for (path, page) in shown
        .disputes
        .iter()
        .filter_map(|(path, _)| Some((path, wiki.page(path)?)))
    {
        for dispute in disputes(wiki, path, &page) {
            let mut evidence = dispute.sides.iter().flat_map(|side| &side.evidence);
            let is_cited = evidence.any(|side| {
                cited
                    .iter()
                    .any(|own| own.source == side.source && own.quote == side.quote)
            });
            if is_cited && !answer.disputes.iter().any(|known| known.id == dispute.id) {
                answer.disputes.push(dispute);
            }
        }
    }
    let stale = reading
        .stale
        .iter()
        .map(|(path, sources)| (path.clone(), sources.iter().cloned().collect()));
    answer.stale = stale
        .map(|(path, sources)| StalePage { path, sources })
        .collect();
    // Of five quotes that nobody has read, only the first can be said to be needed.
    let needed = if answer.kind == AnswerKind::Quotes {
        &cited[..cited.len().min(1)]
    } else {
        &cited
    };
    answer.gaps = repair::gaps(library, thread, needed);
    answer.read = Read {
        pages: distinct(
            reading
                .opened
                .iter()
                .chain(shown.picks.iter().filter_map(|pick| pick.page.as_ref())),
        ),
        sources: distinct(
            shown
                .picks
                .iter()
                .map(|pick| &pick.quote.citation.source)
                .filter(|path| !wiki.holds(path)),
        ),
        searches: reading.searches.clone(),
        passages: shown.picks.len(),
    };
    answer.warnings.extend(library.warnings.take());
    answer.answer = markdown(answer);
}

fn distinct<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    paths.filter(|path| seen.insert(*path)).cloned().collect()
}

pub fn markdown(answer: &Answer) -> String {
    let mut blocks = Vec::new();
    match answer.kind {
        AnswerKind::Empty => blocks
            .push("There is nothing to ask yet: the vault has no sources and no pages.".into()),
        AnswerKind::NotFound => blocks.push("The vault does not hold the answer.".into()),
        _ => {}
    }
    for AnswerParagraph { heading, sentences } in &answer.paragraphs {
        blocks.extend(
            heading
                .iter()
                .map(|heading| format!("## {}", escape(heading))),
        );
        let sentence = |AnswerSentence { text, citations }: &AnswerSentence| {
            escape_prose(text)
                + &citations
                    .iter()
                    .map(|number| format!("[{number}]"))
                    .collect::<String>()
        };
        blocks.push(sentences.iter().map(sentence).collect::<Vec<_>>().join(" "));
    }
    blocks.extend(
        answer
            .suggestion
            .iter()
            .map(|wanted| format!("To look for: {}", escape(wanted))),
    );
    blocks.join("\n\n")
}

/// Where a quote starts. It has lost its markup, so only letters and digits are compared, and in shorter and shorter
/// stretches, since a link's address may stand in the middle of it.
fn line_of(wiki: &Wiki, path: &str, quote: &str) -> Option<usize> {
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<Vec<_>>()
    };
    let (mut all, mut starts) = (String::new(), Vec::new());
    for line in wiki.text(path)?.lines() {
        starts.push(all.len());
        all.extend(letters(line));
    }
    let wanted = letters(quote);
    let stretches = [wanted.len().max(1), 32, 12]
        .into_iter()
        .flat_map(|size| wanted.chunks_exact(size));
    let at = stretches
        .into_iter()
        .find_map(|stretch| all.find(&String::from_iter(stretch)))?;
    Some(starts.partition_point(|start| *start <= at))
}
