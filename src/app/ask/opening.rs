//! The first message to the model. It holds what a search found, so that a simple question takes one call.

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::search::TermSet;
use catena_notes::wording::truncate;
use catena_store::wiki::linker::mentions;

use super::evidence::Statement;
use super::index::relevant_index;
use super::markdown::{parse_turn, prose, split_general};
use super::reader::{Reader, joined, without_own_numbers};
use super::report::{AnswerKind, Turn};
use super::retriever::{Found, without_operators};
use super::room::Room;

const MAX_TURNS: usize = 8;
/// A question that is limited to this few files gets them all, whatever its words.
const FEW_FILES: usize = 3;
const MAX_BLOCKS: usize = 20;
const MAX_PASSAGES: usize = 40;

/// What a search finds for a question. "What did it cost?" finds its subject only with the questions before it.
pub async fn find(reader: &Reader<'_>, question: &str, earlier: &[Turn]) -> Result<Found> {
    let before = earlier
        .iter()
        .rev()
        .take(2)
        .map(|turn| truncate(&turn.question, 300));
    let thread = before.fold(question.to_owned(), |all, other| all + " " + &other);
    let found = reader
        .retriever
        .find(&without_operators(&thread), None)
        .await?;
    if earlier.is_empty() {
        return Ok(found);
    }
    // The subject may have changed, too.
    let own = reader
        .retriever
        .find(&without_operators(question), None)
        .await?;
    Ok(Found {
        pages: alternating(found.pages, own.pages),
        claims: alternating(found.claims, own.claims),
        passages: alternating(found.passages, own.passages),
    })
}

fn alternating<T>(first: Vec<T>, second: Vec<T>) -> Vec<T> {
    let mut second = second.into_iter();
    let mut all = Vec::new();
    for item in first {
        all.push(item);
        all.extend(second.next());
    }
    all.extend(second);
    all
}

/// The purpose, the index, the overview, and the best pages and passages.
pub async fn material(
    reader: &mut Reader<'_>,
    question: &str,
    found: &Found,
    whole: Room,
) -> String {
    let (scope, wiki) = (reader.scope, reader.scope.wiki);
    let mut room = whole;
    let (for_index, for_overview) = if is_broad(question, found, reader) {
        (28, 42)
    } else {
        (20, 12)
    };
    let purpose = truncate(&one_line(&wiki.schema.purpose), 500);
    let purpose = if whole.percent(10).fits(&purpose) {
        section("The wiki's purpose", &purpose)
    } else {
        String::new()
    };
    room.spend(&purpose);
    let index = section(
        "Index",
        &relevant_index(reader, &found.pages, whole.percent(for_index)),
    );
    room.spend(&index);

    let mut parts = Vec::new();
    let overview = &wiki.schema.layout.overview;
    if scope.has_page(overview) {
        parts.push(
            reader
                .show_page(overview, 0, whole.percent(for_overview))
                .await,
        );
        room.spend(&parts[0]);
    }
    let limited = Vec::from_iter(
        scope
            .limit()
            .into_iter()
            .flatten()
            .filter(|path| scope.has(path)),
    );
    let limited_pages = Vec::from_iter(limited.iter().copied().filter(|path| scope.has_page(path)));
    let few = if limited_pages.is_empty() {
        limited
    } else {
        limited_pages
    };
    for path in few.iter().filter(|_| few.len() <= FEW_FILES) {
        let share = room.percent(75 / few.len());
        let text = match scope.source(path).await {
            Ok(source) => reader.show_source(&source, 0, share),
            Err(_) => reader.show_page(path, 0, share).await,
        };
        room.spend(&text);
        parts.push(text);
    }

    let mut for_pages = if found.passages.is_empty() {
        room
    } else {
        room.percent(62)
    };
    if let Some(best) = found
        .pages
        .iter()
        .find(|path| *path != overview && !reader.has_seen(path, 0))
        && let Some(page) = scope.page(best)
        && for_pages.percent(75).fits(
            &page
                .claims()
                .iter()
                .map(|claim| claim.plain() + "[10] ")
                .collect::<String>(),
        )
    {
        let text = reader.show_page(best, 0, for_pages).await;
        for_pages.spend(&text);
        room.spend(&text);
        parts.push(text);
    }
    let blocks = reader
        .show_best_blocks(&found.claims, MAX_BLOCKS, for_pages)
        .await;
    room.spend(&blocks);
    parts.push(blocks);
    parts.push(
        reader
            .show_best_passages(&found.passages, MAX_PASSAGES, room)
            .await,
    );

    let parts = joined(parts);
    joined(vec![
        purpose,
        index,
        section(
            "What a search found",
            if parts.is_empty() { "Nothing." } else { &parts },
        ),
    ])
}

/// Whether a question names no page, and nothing that was found has most of its words. It is then about the whole.
fn is_broad(question: &str, found: &Found, reader: &Reader) -> bool {
    let wanted = TermSet::content_of(question);
    let mut best = found
        .claims
        .iter()
        .take(MAX_BLOCKS)
        .chain(found.passages.iter().take(MAX_BLOCKS));
    mentions(question, &reader.scope.wiki.catalog).is_empty()
        && best.all(|one| one.coverage(&wanted) * 2 <= wanted.size())
}

/// The latest turns that fit, each with the quotes that it cited, so that they can be cited again.
pub async fn conversation(reader: &mut Reader<'_>, earlier: &[Turn], mut room: Room) -> String {
    let mut turns = Vec::new();
    for turn in earlier.iter().rev().take(MAX_TURNS) {
        let question = format!(
            "The owner asked: {}",
            truncate(&one_line(&turn.question), 500)
        );
        if !room.take(&question) {
            break;
        }
        let count = reader.evidence.all().len();
        let mut answer = earlier_answer(reader, turn).await;
        if !room.fits(&answer) {
            reader.evidence.truncate(count);
            answer = room.percent(50).first_lines(&without_own_numbers(
                answer.split("\n\nIts quotes:").next().unwrap_or_default(),
            ));
        }
        room.spend(&answer);
        turns.insert(0, joined(vec![question, answer]));
    }
    section("The conversation so far", &joined(turns))
}

async fn earlier_answer(reader: &mut Reader<'_>, turn: &Turn) -> String {
    let scope = reader.scope;
    if turn.kind == AnswerKind::Proposal {
        return String::new();
    }
    let (mut numbers, mut quotes) = (Vec::new(), String::new());
    for cited in &turn.citations {
        let found = if scope.may_quote(&cited.source) {
            scope.find_again(cited).await
        } else {
            None
        };
        let Some((quote, source)) = found else {
            numbers.push(0);
            continue;
        };
        let line = format!(
            "{}: {}",
            quote.origin(),
            without_own_numbers(&quote.citation.quote)
        );
        let number = reader
            .evidence
            .add(Statement::quoting(quote, source.as_deref()));
        quotes += &format!("\n[{number}] {line}");
        numbers.push(number);
    }
    let mut blocks = parse_turn(turn, scope, &reader.evidence, &numbers);
    // What rested on words that are gone, or that may not be read now, is not repeated.
    catena_page::retain(&mut blocks, &mut |claim| {
        reader.evidence.behind(claim).is_some()
    });
    let general = if numbers.contains(&0) {
        ""
    } else {
        split_general(&turn.answer).1
    };
    let quotes = if quotes.is_empty() {
        quotes
    } else {
        format!("Its quotes:{quotes}")
    };
    joined(vec![
        format!("You answered:\n{}", prose(&blocks)),
        general.into(),
        quotes,
    ])
}

fn section(heading: &str, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("# {heading}\n{text}")
    }
}
