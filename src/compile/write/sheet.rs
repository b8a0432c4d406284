//! A page as the writing model sees it: its prose up to a budget, and the quotes of the paragraphs open to rewriting.

use std::collections::BTreeSet;

use catena_page::Claim;
use catena_page::Kind;

use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::wording::truncate;
use catena_page::Block;
use catena_store::model::tokens;
use catena_store::wiki::Wiki;

use super::draft::Draft;
use crate::evidence::quote::{Numbered, Quote, relevance};

pub struct Sheet {
    /// In the page's order. `P1` is the first.
    pub paragraphs: Vec<Shown>,
    /// The quotes of the open paragraphs.
    pub quotes: Vec<Quote>,
    /// Its share of a prompt.
    pub tokens: usize,
}

pub struct Shown {
    pub block: Block,
    /// Its index in the page.
    pub at: usize,
    pub open: bool,
}

/// Tokens for one page.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub prose: usize,
    pub quotes: usize,
}

impl Sheet {
    /// Paragraphs with a gap come first, then the lead, then those that share the most words with `incoming`.
    pub fn new(wiki: &Wiki, draft: &Draft, incoming: &[Quote], allowance: Allowance) -> Self {
        let title: BTreeSet<String> = terms(&draft.title).into_iter().collect();
        let wanted = incoming
            .iter()
            .flat_map(|quote| terms(&quote.citation.quote))
            .filter(|term| !title.contains(term))
            .collect();
        let blocks = draft.page.blocks.iter().enumerate().filter(|(_, block)| {
            block.heading_level().is_none() && !block.as_read().starts_with("<!--")
        });
        let mut ranked: Vec<(f32, usize, &Block, String)> = Vec::new();
        for (position, block) in blocks {
            let text = prose(block);
            let bonus = if has_gap(draft, block) {
                2000.0
            } else if ranked.is_empty() {
                1000.0
            } else {
                0.0
            };
            ranked.push((bonus + relevance(&text, &wanted), position, block, text));
        }
        order::sort_descending(&mut ranked, |(score, ..)| f64::from(*score));

        let (mut paragraphs, mut quotes) = (Vec::new(), Vec::new());
        let (mut prose_used, mut quotes_used) = (0, 0);
        for (_, position, block, text) in ranked {
            let sentences = statements(block);
            let size = tokens::estimate(&text) + 5 * sentences.len() + 10;
            if prose_used + size > allowance.prose {
                continue;
            }
            prose_used += size;
            let own = quotes_of(wiki, &sentences);
            let unlisted = own.iter().filter(|quote| {
                !quotes
                    .iter()
                    .any(|listed: &Quote| listed.citation.is_same(&quote.citation))
            });
            let size: usize = unlisted.map(|quote| quote.tokens() + 3).sum();
            let can_open = matches!(block.kind, Kind::Paragraph(_))
                && !block.is_persons()
                && sentences.iter().all(|sentence| !sentence.superseded);
            let open = can_open && quotes_used + size <= allowance.quotes;
            if open {
                quotes_used += size;
                quotes.extend(own);
            }
            paragraphs.push((
                position,
                Shown {
                    block: block.clone(),
                    at: position,
                    open,
                },
            ));
        }
        order::sort_by_key(&mut paragraphs, |(position, _)| *position);
        Self {
            paragraphs: paragraphs.into_iter().map(|(_, shown)| shown).collect(),
            quotes,
            tokens: prose_used + quotes_used + 60,
        }
    }

    pub fn render(
        &self,
        wiki: &Wiki,
        draft: &Draft,
        incoming: &[Quote],
        shown: &Numbered,
    ) -> String {
        let is_new = draft.page.blocks.is_empty();
        let mut lines = vec![
            format!("# Page: {}", draft.title),
            format!(
                "Type: {}{}",
                draft.kind,
                if is_new { " (a new page)" } else { "" }
            ),
        ];
        if let Some(kind) = wiki
            .schema
            .page_type(&draft.kind)
            .filter(|kind| !kind.sections.is_empty())
        {
            lines.push(format!(
                "Use these headings where there is something to say: {}",
                kind.sections.join("; ")
            ));
        }
        if !is_new {
            let description = draft.page.front.text("description");
            lines.push(format!(
                "Description: {}",
                description.map_or("(write one)".into(), |text| truncate(&text, 200))
            ));
        }
        let mut section = None;
        for (number, Shown { block, at, open }) in (1..).zip(&self.paragraphs) {
            let above = draft.page.section_of(*at);
            if above != section {
                lines.extend(
                    above
                        .iter()
                        .map(|heading| format!("## {}", truncate(heading, 80))),
                );
                section = above;
            }
            let state = match block.as_dispute() {
                _ if block.is_persons() => format!(" (fixed, by the owner) {}", prose(block)),
                Some(dispute) => format!(" (dispute: {})", dispute.title.plain()),
                None if !open => " (fixed)".into(),
                None if has_gap(draft, block) => {
                    " (lost a sentence; rewrite it so that it reads well)".into()
                }
                None => String::new(),
            };
            lines.push(format!("P{number}{state}"));
            for (place, sentence) in (1..).zip(statements(block)) {
                let numbers = sentence
                    .citations
                    .iter()
                    .filter(|_| *open)
                    .filter_map(|citation| shown.number_of(citation));
                let numbers: String = numbers.map(|number| format!("[{number}]")).collect();
                let state = if sentence.superseded {
                    "(set aside) "
                } else {
                    ""
                };
                lines.push(format!(
                    "{number}.{place} {state}{}{numbers}",
                    sentence.plain()
                ));
            }
        }
        let numbers: BTreeSet<usize> = incoming
            .iter()
            .filter_map(|quote| shown.number_of(&quote.citation))
            .collect();
        lines.push(format!(
            "New passages: {}",
            numbers
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        ));
        lines.join("\n")
    }

    /// The paragraph that `P2` or `2.1` names, and the sentence if it names one.
    pub fn target(&self, target: &str) -> Option<(&Shown, Option<&Claim>)> {
        let mut numbers = target
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|part| part.parse::<usize>().ok()?.checked_sub(1));
        let shown = self.paragraphs.get(numbers.next()?)?;
        let sentences = statements(&shown.block);
        Some((
            shown,
            numbers
                .next()
                .or((sentences.len() == 1).then_some(0))
                .and_then(|at| sentences.get(at).copied()),
        ))
    }
}

fn prose(block: &Block) -> String {
    if block.is_persons() {
        return truncate(&block.plain().replace('\n', " "), 600);
    }
    statements(block)
        .iter()
        .map(|claim| claim.plain())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The compiler's cited claims.
pub fn statements(block: &Block) -> Vec<&Claim> {
    block
        .claims()
        .into_iter()
        .filter(|claim| claim.is_cited() && !claim.is_persons())
        .collect()
}

fn has_gap(draft: &Draft, block: &Block) -> bool {
    draft.stripped.blocks.contains(block) && !draft.original.blocks.contains(block)
}

/// A rewrite may keep a figure that a sentence took from beside its quote, since that passed the check once.
pub fn quotes_of(wiki: &Wiki, sentences: &[&Claim]) -> Vec<Quote> {
    let mut quotes = Vec::new();
    for sentence in sentences {
        for citation in &sentence.citations {
            let mut quote = Quote::from_page(wiki, citation);
            quote.surroundings.extend(["\n", &sentence.plain()]);
            quotes.push(quote);
        }
    }
    quotes
}
