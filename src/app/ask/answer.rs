//! Turns a checked draft into an answer: its Markdown, its quotes, and what the wiki notes about them.

use catena_compile::evidence::quote::Quote;
use catena_compile::review::decisions::disputes;
use catena_compile::select::status::StalePage;
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::search::TermSet;
use catena_page::citation::Citation;
use catena_page::{Basis, Block, Claim, Role, claims_mut, numbered, placed};
use catena_store::wiki::Wiki;

use super::columns::gather_marks;
use super::evidence::{Evidence, Statement};
use super::gaps::gaps;
use super::markdown::{Draft, LOOK_FOR, general_markdown, is_unsupported, name_source};
use super::reader::{Reader, joined};
use super::report::{Answer, AnswerCitation, AnswerKind, AnswerParagraph, AnswerSentence};
use super::scope::Scope;

/// A quote that an answer cites, and the page that led to it.
pub struct CitedQuote {
    pub quote: Quote,
    pub page: Option<String>,
}

/// Puts the quotes that each marker stands for in its place, and lists them in the order in which they are first cited.
pub fn resolve(blocks: &mut [Block], evidence: &Evidence) -> Vec<CitedQuote> {
    let mut cited: Vec<CitedQuote> = Vec::new();
    for claim in claims_mut(blocks) {
        let statements = evidence.behind(claim).unwrap_or_default();
        claim.citations.clear();
        claim.support.clear();
        for (statement, quote) in needed_quotes(claim, &statements) {
            if !claim.cites(&quote.citation) {
                claim.citations.push(quote.citation.clone());
            }
            if position(&cited, &quote.citation).is_none() {
                cited.push(CitedQuote {
                    quote: quote.clone(),
                    page: statement.page.clone(),
                });
            }
        }
        name_source(claim);
    }
    cited
}

/// The quotes behind a claim's statements. A page's sentence may join several facts, of which the claim repeats one. A
/// quote is then left out, if it has little of the claim's wording and the others plainly have all that it takes from there.
fn needed_quotes<'a>(
    claim: &Claim,
    statements: &[&'a Statement],
) -> Vec<(&'a Statement, &'a Quote)> {
    let own = TermSet::content_of(&claim.plain());
    let shared = |text: &str| own.shared_with_any(&[&TermSet::of(text)]);
    let mut needed = Vec::new();
    for &statement in statements {
        let quotes = &statement.quotes;
        let counts = Vec::from_iter(quotes.iter().map(|quote| shared(&quote.citation.quote)));
        let best = counts.iter().copied().max().unwrap_or(0);
        let close = quotes
            .iter()
            .zip(&counts)
            .filter(|(_, count)| **count * 2 > best);
        let close: Vec<&Quote> = close.map(|(quote, _)| quote).collect();
        let words: String = close
            .iter()
            .flat_map(|quote| [&quote.citation.quote, "\n"])
            .collect();
        let all = quotes.iter().fold(statement.text.clone(), |all, quote| {
            all + "\n" + &quote.citation.quote
        });
        let suffice = claim.basis == Basis::Stated
            && best > 0
            && shared(&words) == shared(&all)
            && shared(&words) * 3 >= own.size() * 2;
        let kept = if suffice {
            close
        } else {
            quotes.iter().collect()
        };
        needed.extend(kept.into_iter().map(|quote| (statement, quote)));
    }
    needed
}

fn position(cited: &[CitedQuote], citation: &Citation) -> Option<usize> {
    cited
        .iter()
        .position(|known| known.quote.citation.is_same(citation))
        .map(|at| at + 1)
}

/// Resolved blocks as inert Markdown, in which `[1]` stands for the first of `cited`.
pub fn markdown(blocks: &[Block], cited: &[CitedQuote]) -> String {
    let mut blocks = blocks.to_vec();
    gather_marks(&mut blocks);
    numbered(&blocks, &mut |citation| {
        position(cited, citation).unwrap_or(0)
    })
    .trim()
    .into()
}

pub fn citation(scope: &Scope, CitedQuote { quote, page }: &CitedQuote) -> AnswerCitation {
    let citation = &quote.citation;
    AnswerCitation {
        source: citation.source.clone(),
        page: page.clone().or_else(|| {
            scope
                .citing_pages(citation)
                .into_iter()
                .next()
                .map(|(path, _)| path)
        }),
        quote: citation.quote.clone(),
        title: citation.link.label.clone(),
        date: quote.date.clone(),
        location: citation.link.anchor.clone(),
        line: line_of(scope.wiki, &citation.source, &citation.quote),
    }
}

pub fn can_save(scope: &Scope, citations: &[AnswerCitation]) -> bool {
    citations
        .iter()
        .any(|cited| cited.source != scope.wiki.schema.layout.log)
}

/// Fills in everything that follows from the draft and from what was read. `answer.kind` is settled by then.
pub fn complete(answer: &mut Answer, mut draft: Draft, reader: &Reader) {
    let (scope, wiki) = (reader.scope, reader.scope.wiki);
    let cited = resolve(&mut draft.blocks, &reader.evidence);
    let opening = match answer.kind {
        AnswerKind::Empty => {
            "There is nothing to ask yet: the vault has no sources and no pages.".into()
        }
        AnswerKind::NotFound => "The vault does not hold the answer.".into(),
        _ => markdown(&draft.blocks, &cited),
    };
    answer.suggestion = draft.not_found.filter(|wanted| !wanted.is_empty());
    let wanted = answer
        .suggestion
        .as_ref()
        .map(|wanted| format!("{LOOK_FOR}{}", escape(wanted)));
    answer.answer = joined(vec![
        opening,
        wanted.unwrap_or_default(),
        general_markdown(&draft.general),
    ]);
    answer.paragraphs = paragraphs(&draft.blocks, &cited);
    answer.citations = cited.iter().map(|one| citation(scope, one)).collect();
    answer.can_save = can_save(scope, &answer.citations);

    for (number, CitedQuote { quote, .. }) in (1_usize..).zip(&cited) {
        if scope.is_set_aside(&quote.citation) {
            scope.warn(message!(
                quote_struck,
                "The wiki has struck quote {number} through, as outdated or decided against.",
                number
            ));
        }
        for (path, page) in scope.citing_pages(&quote.citation) {
            for (callout, dispute) in page
                .disputes()
                .into_iter()
                .zip(disputes(wiki, &path, &page))
            {
                let mut sides = callout.blocks.iter().flat_map(Block::citations);
                if sides.any(|side| side.overlaps(&quote.citation))
                    && !answer.disputes.iter().any(|known| known.id == dispute.id)
                {
                    answer.disputes.push(dispute);
                }
            }
        }
    }
    let stale = |(path, sources): (&String, &std::collections::BTreeSet<String>)| StalePage {
        path: path.clone(),
        sources: sources.iter().cloned().collect(),
    };
    answer.stale = reader.stale.iter().map(stale).collect();
    // Of five quotes that nobody has read, only the first can be said to be needed.
    let needed = if answer.kind == AnswerKind::Quotes {
        1
    } else {
        cited.len()
    };
    let needed = cited
        .iter()
        .take(needed)
        .filter(|one| one.page.is_none())
        .map(|one| &one.quote.citation);
    // A follow-up may name its subject only as "it".
    let thread = format!(
        "{} {}",
        answer.follows.last().map_or("", String::as_str),
        answer.question
    );
    answer.gaps = gaps(scope, &thread, &Vec::from_iter(needed));
    answer.read = reader.summary();
    answer.warnings.extend(scope.warnings.take());
}

fn paragraphs(blocks: &[Block], cited: &[CitedQuote]) -> Vec<AnswerParagraph> {
    let (mut paragraphs, mut heading, mut last_block) = (Vec::<AnswerParagraph>::new(), None, None);
    for place in placed(blocks) {
        let claim = place.claim;
        if place.role == Role::Heading {
            heading = Some(claim.plain());
            continue;
        }
        if claim.text.is_empty() || is_unsupported(claim) {
            continue;
        }
        if last_block.replace(place.block) != Some(place.block) {
            paragraphs.push(AnswerParagraph {
                heading: heading.take(),
                sentences: Vec::new(),
            });
        }
        let citations = claim
            .citations
            .iter()
            .filter_map(|citation| position(cited, citation))
            .collect();
        let sentence = AnswerSentence {
            text: claim.plain(),
            citations,
            inferred: claim.basis == Basis::Inferred,
        };
        if let Some(paragraph) = paragraphs.last_mut() {
            paragraph.sentences.push(sentence);
        }
    }
    paragraphs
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
    let mut stretches = [wanted.len().max(1), 32, 12]
        .into_iter()
        .flat_map(|size| wanted.chunks_exact(size));
    let at = stretches.find_map(|stretch| all.find(&String::from_iter(stretch)))?;
    Some(starts.partition_point(|start| *start <= at))
}
