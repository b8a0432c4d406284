//! Shows pages and sources to the model, with a number for each statement, and keeps track of what it has seen.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use catena_compile::evidence::quote::Quote;
use catena_formats::Source;
use catena_notes::markdown::escape::one_line;
use catena_notes::vault;
use catena_page::{Basis, Block, Claim, Kind, Placed, Role, claims_mut, placed, retain};

use super::evidence::{Evidence, Statement, marker, number_of};
use super::markdown::{code_of, prose};
use super::report::Read;
use super::retriever::{Ranked, Retriever};
use super::room::Room;
use super::scope::{QuoteStatus, Scope};

/// This many of the best passages are shown with their neighbours.
const WITH_NEIGHBOURS: usize = 6;
/// Stands around a passage's number until the source's own bracketed numbers are out of the way.
const NUMBER_MARK: char = '\u{1}';
/// Roughly what stands around the text of a page or source in a prompt.
const FRAME: &str = "<page name=\"A name of the usual length\" part=\"only the best matches; read_page gives all\">\n</page>";

pub struct Reader<'a> {
    pub scope: &'a Scope<'a>,
    pub retriever: &'a Retriever<'a>,
    pub evidence: Evidence,
    pub searches: Vec<String>,
    /// By page, the sources that no longer bear it out.
    pub stale: BTreeMap<String, BTreeSet<String>>,
    /// The blocks of pages and the passages of sources that have been shown.
    seen: BTreeSet<(String, usize)>,
}

impl<'a> Reader<'a> {
    pub fn new(retriever: &'a Retriever<'a>) -> Self {
        Self {
            scope: retriever.scope,
            retriever,
            evidence: Evidence::default(),
            searches: Vec::new(),
            stale: BTreeMap::new(),
            seen: BTreeSet::new(),
        }
    }

    pub fn has_seen(&self, path: &str, position: usize) -> bool {
        self.seen.contains(&(path.into(), position))
    }

    pub fn summary(&self) -> Read {
        let mut read = Read {
            searches: self.searches.clone(),
            passages: self.evidence.all().len(),
            ..Read::default()
        };
        for statement in self.evidence.all() {
            if let Some(page) = statement
                .page
                .as_ref()
                .filter(|page| !read.pages.contains(page))
            {
                read.pages.push(page.clone());
            }
            for source in statement.quotes.iter().map(|quote| &quote.citation.source) {
                if !read.sources.contains(source) && !self.scope.wiki.holds(source) {
                    read.sources.push(source.clone());
                }
            }
        }
        read
    }

    /// A line that the core wrote about the wiki, with its number.
    pub fn numbered_line(&mut self, text: &str) -> String {
        let text = one_line(text);
        let number = self.evidence.add(Statement {
            text: text.clone(),
            ..Statement::default()
        });
        format!("- {}[{number}]", without_own_numbers(&text))
    }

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
        let (mut parts, mut origins) = (Vec::new(), Vec::<(String, BTreeSet<usize>)>::new());
        let mut shown = 0;
        for &at in positions {
            let count = self.evidence.all().len();
            let section = page.blocks[..at].iter().rev().find_map(Block::section);
            let numbered = self
                .number_block(path, section, page.blocks[at].clone())
                .await;
            let mut text = prose(&numbered);
            if text.is_empty() {
                self.evidence.truncate(count);
                self.seen.insert((path.into(), at));
                shown += 1;
                continue;
            }
            let mut more_origins = origins.clone();
            self.add_origins(&numbered, &mut more_origins);
            if !room.fits(&(text.clone() + &origins_line(&more_origins))) {
                // A block that is larger than all the room would otherwise end the reading for good.
                text = if shown == 0 {
                    room.percent(80).first_lines(&text)
                } else {
                    String::new()
                };
                if text.is_empty() {
                    self.evidence.truncate(count);
                    break;
                }
                text.push_str("\n(The rest of this block is too long to show.)");
            } else {
                origins = more_origins;
            }
            room.spend(&text);
            parts.push(text);
            self.seen.insert((path.into(), at));
            shown += 1;
        }
        parts.push(origins_line(&origins));
        (joined(parts), shown)
    }

    /// Notes which numbers rest on which source, so that the model can say who says what.
    fn add_origins(&self, blocks: &[Block], origins: &mut Vec<(String, BTreeSet<usize>)>) {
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

    /// The best passages that have not been shown yet, source by source.
    pub async fn show_best_passages(
        &mut self,
        passages: &[Ranked],
        most: usize,
        room: Room,
    ) -> String {
        let mut chosen: Vec<(Rc<Source>, Range<usize>)> = Vec::new();
        let mut estimate = room;
        for passage in passages {
            let Ok(source) = self.scope.source(passage.path()).await else {
                continue;
            };
            let at = passage.index;
            let is_chosen = chosen
                .iter()
                .any(|(other, range)| other.path == source.path && range.contains(&at));
            if is_chosen || self.has_seen(&source.path, at) {
                continue;
            }
            let is_new_source = chosen.iter().all(|(other, _)| other.path != source.path);
            let own = source
                .excerpt_at(at)
                .filter(|excerpt| !matches!(excerpt.content, catena_formats::Verbatim::Table(_)));
            let own = own.map_or(at..at + 1, |excerpt| excerpt.passages.clone());
            let wide = own.start.saturating_sub(1)..source.passages.len().min(own.end + 1);
            let ranges = if chosen.len() < WITH_NEIGHBOURS {
                vec![wide, own]
            } else {
                vec![own]
            };
            let range = ranges.into_iter().find(|range| {
                let text: String = source.passages[range.clone()]
                    .iter()
                    .map(|one| format!("[100] {} ", one.text))
                    .collect();
                estimate.take(&if is_new_source {
                    format!("{FRAME}{text}")
                } else {
                    text
                })
            });
            chosen.extend(range.map(|range| (source, range)));
            if chosen.len() == most {
                break;
            }
        }
        // The estimate knows nothing of headings and notes.
        while !chosen.is_empty() {
            let count = self.evidence.all().len();
            let grouped = by_source(&chosen);
            let text = joined(
                grouped
                    .iter()
                    .map(|(source, indices)| self.framed_source(source, indices, "in part"))
                    .collect(),
            );
            if room.fits(&text) {
                grouped
                    .iter()
                    .for_each(|(source, indices)| self.mark_seen(source, indices));
                return text;
            }
            self.evidence.truncate(count);
            chosen.pop();
        }
        String::new()
    }

    /// A source from the passage at `start` on, as far as it fits.
    pub fn show_source(&mut self, source: &Source, start: usize, room: Room) -> String {
        let mut estimate = room;
        let mut end = start
            + source.passages[start..]
                .iter()
                .take_while(|one| estimate.take(&one.text))
                .count();
        while end > start {
            let count = self.evidence.all().len();
            let indices = Vec::from_iter(start..end);
            let text = self.framed_source(source, &indices, &extent(source, start..end));
            if room.fits(&text) {
                self.mark_seen(source, &indices);
                return text;
            }
            self.evidence.truncate(count);
            end -= (end - start).div_ceil(10);
        }
        String::new()
    }

    fn mark_seen(&mut self, source: &Source, indices: &[usize]) {
        self.seen
            .extend(indices.iter().map(|index| (source.path.clone(), *index)));
    }

    fn framed_source(&mut self, source: &Source, indices: &[usize], part: &str) -> String {
        let (mut numbers, mut notes) = (BTreeMap::new(), String::new());
        for &index in indices {
            let quote = Quote::from_source(self.scope.wiki, source, index);
            let note = self.note_on(&quote);
            let number = self.evidence.add(Statement::quoting(quote, Some(source)));
            numbers.insert(index, number);
            notes.extend(note.map(|note| format!("\nThe wiki says of [{number}]: {note}")));
        }
        let label = |index: usize| {
            numbers
                .get(&index)
                .map(|number| format!("{NUMBER_MARK}{number}]"))
                .unwrap_or_default()
        };
        let text = without_own_numbers(&source.show(indices, &label)).replace(NUMBER_MARK, "[");
        let attribute = |text: &str| one_line(text).replace('"', "'");
        let (path, title) = (attribute(&source.path), attribute(&source.byline()));
        format!(
            "<source path=\"{path}\" title=\"{title}\" shown=\"{part}\">\n{}\n</source>{notes}",
            without_frames(text.trim())
        )
    }

    /// Says where a page disputes a passage, or has struck it through.
    fn note_on(&self, quote: &Quote) -> Option<String> {
        for (path, page) in self.scope.citing_pages(&quote.citation) {
            if !self.scope.has_page(&path) {
                continue;
            }
            let name = vault::title(&path);
            if page
                .set_aside()
                .iter()
                .any(|other| other.overlaps(&quote.citation))
            {
                return Some(format!(
                    "outdated, or decided against by the owner, on [[{name}]]."
                ));
            }
            for block in &page.blocks {
                if let Kind::Callout(callout) = &block.kind
                    && callout.is_dispute()
                    && block
                        .citations()
                        .any(|other| other.overlaps(&quote.citation))
                {
                    return Some(format!(
                        "other sources disagree; see “{}” on [[{name}]].",
                        callout.title.plain()
                    ));
                }
            }
        }
        None
    }
}

/// Says which passages of a source these are, for a reader who wants more.
pub fn extent(source: &Source, shown: Range<usize>) -> String {
    match (shown.start, shown.end < source.passages.len()) {
        (0, false) => "whole".into(),
        (start, false) => format!("from offset={start} to its end"),
        (start, true) => format!(
            "from offset={start}; goes on at offset={}, of {}",
            shown.end,
            source.passages.len()
        ),
    }
}

pub fn joined(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn by_source(chosen: &[(Rc<Source>, Range<usize>)]) -> Vec<(Rc<Source>, Vec<usize>)> {
    let mut grouped: Vec<(Rc<Source>, BTreeSet<usize>)> = Vec::new();
    for (source, range) in chosen {
        match grouped
            .iter_mut()
            .find(|(known, _)| known.path == source.path)
        {
            Some((_, indices)) => indices.extend(range.clone()),
            None => grouped.push((Rc::clone(source), range.clone().collect())),
        }
    }
    grouped
        .into_iter()
        .map(|(source, indices)| (source, Vec::from_iter(indices)))
        .collect()
}

/// Such as `(From Report, 2020: 1-4, 9; Audit: 5)`.
fn origins_line(origins: &[(String, BTreeSet<usize>)]) -> String {
    let describe = |(origin, numbers): &(String, BTreeSet<usize>)| {
        let numbers = Vec::from_iter(numbers.iter().copied());
        let run = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let runs: Vec<String> = numbers
            .chunk_by(|left, right| left + 1 == *right)
            .map(run)
            .collect();
        format!("{origin}: {}", runs.join(", "))
    };
    if origins.is_empty() {
        return String::new();
    }
    format!(
        "(Numbers by source. {})",
        origins.iter().map(describe).collect::<Vec<_>>().join("; ")
    )
}

/// Material cannot end its own frame, or open another.
fn without_frames(text: &str) -> String {
    text.replace("</page", "< /page")
        .replace("</source", "< /source")
        .replace("<page ", "< page ")
        .replace("<source ", "< source ")
}

/// A passage cannot pass itself off as another by holding a number in brackets. Code keeps its own.
pub fn without_own_numbers(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut is_fenced = false;
    for line in text.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```");
        let mut parts = line.split('[');
        result.extend(parts.next());
        for part in parts {
            let digits = part.bytes().take_while(u8::is_ascii_digit).count();
            match part[digits..].strip_prefix(']') {
                Some(rest) if digits > 0 && !is_fenced => {
                    result.extend(["(", &part[..digits], ")", rest])
                }
                _ => result.extend(["[", part]),
            }
        }
    }
    result
}
