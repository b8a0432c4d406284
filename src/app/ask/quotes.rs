//! The answer without a model: the closest passages, as they stand.

use catena_compile::evidence::quote::Quote;
use catena_notes::search::TermSet;
use catena_notes::sentences::is_cjk;
use catena_notes::wording::truncate;
use catena_page::names::words;
use catena_page::{Block, Claim};

use super::evidence::{Statement, marker};
use super::markdown::Draft;
use super::reader::Reader;
use super::retriever::{Found, Ranked};

const QUOTES: usize = 5;
/// Quotes that have less than this share of the question's words are no answer.
const MIN_COVERAGE: f32 = 0.25;

/// The best quotes, or what to look for if they have too little to do with the question.
pub async fn closest(reader: &mut Reader<'_>, question: &str, found: &Found) -> Draft {
    let wanted = TermSet::content_of(question);
    // A page may know its subject by other words than the sources do. It leads only where it has more of the question's.
    let in_sources = found
        .passages
        .iter()
        .take(QUOTES)
        .map(|passage| passage.coverage(&wanted))
        .max();
    let leading = found
        .claims
        .iter()
        .filter(|claim| Some(claim.coverage(&wanted)) > in_sources);
    let mut chosen: Vec<Statement> = Vec::new();
    for ranked in leading
        .take(if in_sources.is_some() { 1 } else { usize::MAX })
        .chain(&found.passages)
    {
        for statement in statements(reader, ranked).await {
            if chosen.len() < QUOTES && chosen.iter().all(|known| known.text != statement.text) {
                chosen.push(statement);
            }
        }
        if chosen.len() == QUOTES {
            break;
        }
    }
    // Reading the best pages shows which of them are stale.
    for claim in found.claims.iter().take(QUOTES) {
        statements(reader, claim).await;
    }

    let quotes = chosen.iter().flat_map(|statement| &statement.quotes);
    let held = TermSet::of(
        &quotes
            .flat_map(|quote| [&quote.title, "\n", &quote.surroundings, "\n"])
            .collect::<String>(),
    );
    // Of the character pairs that stand for Chinese words, every other one spans two words and matches nothing.
    let least = if question.contains(is_cjk) {
        MIN_COVERAGE / 2.0
    } else {
        MIN_COVERAGE
    };
    if chosen.is_empty() || (wanted.shared_with_any(&[&held]) as f32) < least * wanted.size() as f32
    {
        return Draft {
            not_found: Some(missing(question, &held)),
            ..Draft::default()
        };
    }
    let mut blocks = Vec::new();
    for statement in chosen {
        let mut claim = Claim::label(&statement.text);
        claim.citations.push(marker(reader.evidence.add(statement)));
        blocks.push(Block::paragraph(vec![claim]));
    }
    Draft {
        blocks,
        ..Draft::default()
    }
}

/// A passage, or each of the quotes behind a page's claim.
async fn statements(reader: &mut Reader<'_>, ranked: &Ranked) -> Vec<Statement> {
    let (scope, path) = (reader.scope, ranked.path());
    if let Ok(source) = scope.source(path).await {
        if scope.is_held_back(&source, ranked.index) {
            return Vec::new();
        }
        return vec![Statement::quoting(
            Quote::from_source(scope.wiki, &source, ranked.index),
            None,
        )];
    }
    let quotes = reader.quotes_of_claim(path, ranked.index).await;
    quotes
        .into_iter()
        .map(|quote| Statement {
            page: Some(path.into()),
            ..Statement::quoting(quote, None)
        })
        .collect()
}

/// What to look for, from the question's words that the best passages lack.
fn missing(question: &str, held: &TermSet) -> String {
    let is_missing = |word: &&str| {
        let terms = TermSet::content_of(word);
        terms.size() > 0 && terms.shared_with_any(&[held]) == 0
    };
    let missing: Vec<&str> = words(question)
        .map(|(_, word)| word)
        .filter(is_missing)
        .take(8)
        .collect();
    if missing.is_empty() || question.contains(is_cjk) {
        format!("a source on “{}”", truncate(question, 200))
    } else {
        format!("a source that mentions {}", missing.join(", "))
    }
}
