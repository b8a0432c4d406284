//! Shows a page as prose, with a number after each statement.

use std::collections::BTreeSet;

use catena_compile::evidence::quote::Quote;
use catena_notes::markdown::escape::one_line;
use catena_notes::vault;
use catena_page::{Basis, Block, Claim, Kind, Placed, Role, claims_mut, placed, retain};

use super::{FRAME, Reader, joined, without_frames};
use crate::ask::code::code_of;
use crate::ask::evidence::{Statement, marker, number_of};
use crate::ask::markdown::prose;
use crate::ask::retriever::Ranked;
use crate::ask::room::Room;
use crate::ask::scope::QuoteStatus;

/// The numbers that rest on each source.
type Origins = Vec<(String, BTreeSet<usize>)>;

impl Reader<'_> {
    /// A page from the block at `start` on, as far as it fits.
    pub async fn show_page(&mut self, path: &str, start: usize, room: Room) -> String {
        let count = self.scope.page(path).map_or(0, |page| page.blocks.len());
        let (text, shown) = self.blocks(path, &Vec::from_iter(start..count), room).await;
        let part = if start + shown < count {
            format!("goes on at offset={}", start + shown)
        } else if start > 0 {
            "to its end".into()
        } else {
            "whole".into()
        };
        self.framed_page(path, &part, &text)
    }

    /// Some blocks of a page, under their headings, as far as they fit.
    pub async fn show_blocks(
        &mut self,
        path: &str,
        wanted: &BTreeSet<usize>,
        room: Room,
    ) -> String {
        let Some(page) = self.scope.page(path) else {
            return String::new();
        };
        let mut positions = wanted.clone();
        for &at in wanted {
            positions.extend(
                page.blocks[..at]
                    .iter()
                    .rposition(|block| block.heading_level().is_some()),
            );
            positions.extend(
                at.checked_sub(1)
                    .filter(|before| leads_on(&page.blocks[*before])),
            );
            positions.extend(
                Some(at + 1).filter(|next| *next < page.blocks.len() && leads_on(&page.blocks[at])),
            );
        }
        let (text, shown) = self.blocks(path, &Vec::from_iter(positions), room).await;
        let part = if shown == page.blocks.len() {
            "whole"
        } else {
            "in part"
        };
        self.framed_page(path, part, &text)
    }

    /// The blocks that hold the best claims and have not been shown yet, page by page.
    pub async fn show_best_blocks(
        &mut self,
        claims: &[Ranked],
        most: usize,
        mut room: Room,
    ) -> String {
        let mut chosen: Vec<(&str, BTreeSet<usize>)> = Vec::new();
        let mut estimate = room;
        for claim in claims {
            let (path, at) = (claim.path(), claim.block());
            let Some(page) = self.scope.page(path) else {
                continue;
            };
            let known = chosen.iter().position(|(other, _)| *other == path);
            let is_chosen = known.is_some_and(|known| chosen[known].1.contains(&at));
            if is_chosen || self.has_seen(path, at) || page.blocks[at].heading_level().is_some() {
                continue;
            }
            let text: String = page.blocks[at]
                .claims()
                .iter()
                .map(|claim| claim.plain() + " [100] ")
                .collect();
            if !estimate.take(&if known.is_some() {
                text
            } else {
                format!("{FRAME}{FRAME}{text}")
            }) {
                continue;
            }
            match known {
                Some(known) => drop(chosen[known].1.insert(at)),
                None => chosen.push((path, BTreeSet::from([at]))),
            }
            if chosen.iter().map(|(_, blocks)| blocks.len()).sum::<usize>() == most {
                break;
            }
        }
        let mut parts = Vec::new();
        for (path, blocks) in chosen {
            let text = self.show_blocks(path, &blocks, room).await;
            room.spend(&text);
            parts.push(text);
        }
        joined(parts)
    }

    /// The text of as many of these blocks as fit, and how many those are.
    async fn blocks(&mut self, path: &str, positions: &[usize], mut room: Room) -> (String, usize) {
        let Some(page) = self.scope.page(path) else {
            return (String::new(), 0);
        };
        room.spend(FRAME);
        let (mut parts, mut origins, mut shown) = (Vec::new(), Origins::new(), 0);
        // A heading or a lead-in is shown only with what it leads to.
        for group in positions.split_inclusive(|at| !leads_on(&page.blocks[*at])) {
            let count = self.evidence.all().len();
            let (mut texts, mut more_origins) = (Vec::new(), origins.clone());
            for &at in group {
                let section = page.blocks[..at].iter().rev().find_map(Block::section);
                let numbered = self
                    .number_block(path, section, page.blocks[at].clone())
                    .await;
                self.add_origins(&numbered, &mut more_origins);
                texts.push(prose(&numbered));
            }
            let text = joined(texts);
            if room.fits(&(text.clone() + &origins_line(&more_origins, &self.named_sources))) {
                room.spend(&text);
                parts.push(text);
                (origins, shown) = (more_origins, shown + group.len());
                self.seen.extend(group.iter().map(|at| (path.into(), *at)));
                continue;
            }
            // A block that is larger than all the room would otherwise end the reading for good.
            let start = room.percent(80).first_lines(&text);
            if shown == 0 && start.contains(']') {
                parts.push(start + "\n(The rest of this block is too long to show.)");
                shown = group.len();
            } else {
                self.evidence.truncate(count);
            }
            break;
        }
        parts.push(origins_line(&origins, &self.named_sources));
        for (origin, _) in origins {
            if !self.named_sources.contains(&origin) {
                self.named_sources.push(origin);
            }
        }
        (joined(parts), shown)
    }

    /// Notes which numbers rest on which source, so that the model can say who says what.
    fn add_origins(&self, blocks: &[Block], origins: &mut Origins) {
        for number in blocks.iter().flat_map(Block::citations).map(number_of) {
            for quote in self
                .evidence
                .get(number)
                .into_iter()
                .flat_map(|statement| &statement.quotes)
            {
                let is_own_text = self.scope.wiki.holds(&quote.citation.source);
                let origin = if is_own_text {
                    "the page's own text".into()
                } else {
                    quote.origin()
                };
                match origins.iter_mut().find(|(known, _)| *known == origin) {
                    Some((_, numbers)) => drop(numbers.insert(number)),
                    None => origins.push((origin, BTreeSet::from([number]))),
                }
            }
        }
    }

    /// A block whose statements each cite one marker, without those whose quotes their source has lost.
    async fn number_block(
        &mut self,
        path: &str,
        section: Option<String>,
        block: Block,
    ) -> Vec<Block> {
        let mut blocks = vec![block];
        let mut numbers = Vec::new();
        let mut is_lost = Vec::new();
        for place in placed(&blocks) {
            let quotes = self.verified_quotes(path, place.claim).await;
            is_lost.push(quotes.is_none() && !place.claim.is_persons());
            let statement = self.statement(path, section.clone(), &place, quotes);
            numbers.push(statement.map(|statement| self.evidence.add(statement)));
        }
        for (claim, number) in claims_mut(&mut blocks).into_iter().zip(numbers) {
            claim.citations = number.map(marker).into_iter().collect();
        }
        let mut is_lost = is_lost.into_iter();
        retain(&mut blocks, &mut |_| is_lost.next() != Some(true));
        blocks
    }

    /// The quotes behind the claim at this position of a page.
    pub async fn quotes_of_claim(&mut self, path: &str, position: usize) -> Vec<Quote> {
        let Some(page) = self.scope.page(path) else {
            return Vec::new();
        };
        let place = placed(&page.blocks).swap_remove(position);
        let quotes = self.verified_quotes(path, place.claim).await;
        let statement = self.statement(path, place.section.map(Claim::plain), &place, quotes);
        statement
            .map(|statement| statement.quotes)
            .unwrap_or_default()
    }

    /// `None` if one of them is no longer in its source.
    async fn verified_quotes(&mut self, path: &str, claim: &Claim) -> Option<Vec<Quote>> {
        let mut quotes = Vec::new();
        for citation in &claim.citations {
            let status = self.scope.quote_status(citation).await;
            if !matches!(status, QuoteStatus::Found(_)) {
                self.stale
                    .entry(path.into())
                    .or_default()
                    .insert(citation.source.clone());
            }
            match status {
                QuoteStatus::Found(quote) | QuoteStatus::Unverified(quote) => quotes.push(quote),
                QuoteStatus::Lost => return None,
            }
        }
        Some(quotes)
    }

    /// `None` for a label, and for the compiler's claim whose quotes are lost.
    fn statement(
        &self,
        path: &str,
        section: Option<String>,
        place: &Placed,
        quotes: Option<Vec<Quote>>,
    ) -> Option<Statement> {
        let (claim, text) = (place.claim, place.claim.plain());
        let mut quotes = if claim.is_persons() {
            quotes.unwrap_or_default()
        } else {
            quotes?
        };
        if quotes.is_empty() {
            let is_label = matches!(
                place.role,
                Role::Heading | Role::Title | Role::Header | Role::RowLabel
            );
            if is_label || text.ends_with(':') || !text.contains(char::is_alphanumeric) {
                return None;
            }
            // What a person wrote on a page, or another tool did, is quoted as that page's words.
            if claim.is_persons() {
                let anchor = section.as_deref().map(catena_formats::markdown::anchor_of);
                quotes.push(self.scope.quote_wiki_file(path, anchor, &text));
            }
        }
        let labels = place.labels.iter().map(|label| label.plain());
        let context: Vec<String> = [vault::title(path).to_owned()]
            .into_iter()
            .chain(section)
            .chain(labels)
            .collect();
        Some(Statement {
            text,
            page: Some(path.into()),
            context: context.join("\n"),
            quotes,
            is_inferred: claim.basis == Basis::Inferred,
            code: (place.role == Role::Excerpt)
                .then(|| code_of(&claim.text))
                .flatten(),
        })
    }

    fn framed_page(&self, path: &str, part: &str, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let name = one_line(vault::title(path)).replace('"', "'");
        format!(
            "<page name=\"{name}\" shown=\"{part}\">\n{}\n</page>",
            without_frames(text)
        )
    }
}

/// Whether a block is a heading or ends in a colon.
fn leads_on(block: &Block) -> bool {
    let ends_in_colon = |claims: &[Claim]| {
        claims
            .last()
            .is_some_and(|last| last.plain().ends_with([':', '：']))
    };
    block.heading_level().is_some()
        || matches!(&block.kind, Kind::Paragraph(claims) if ends_in_colon(claims))
}

/// Such as `(Numbers by source. S1: 1-4, 9; S2 = Audit, 2022: 5)`. The sources in `named` have their short name already.
fn origins_line(origins: &Origins, named: &[String]) -> String {
    let mut count = named.len();
    let mut parts = Vec::new();
    for (origin, numbers) in origins {
        let name = match named.iter().position(|known| known == origin) {
            Some(at) if origins.len() > 1 => format!("S{}", at + 1),
            Some(_) => origin.clone(),
            None => {
                count += 1;
                format!("S{count} = {origin}")
            }
        };
        if origins.len() == 1 {
            return format!("(All from {name})");
        }
        let run = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let numbers = Vec::from_iter(numbers.iter().copied());
        let runs: Vec<String> = numbers
            .chunk_by(|left, right| left + 1 == *right)
            .map(run)
            .collect();
        parts.push(format!("{name}: {}", runs.join(", ")));
    }
    if parts.is_empty() {
        String::new()
    } else {
        format!("(Numbers by source. {})", parts.join("; "))
    }
}
