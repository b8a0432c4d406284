//! Passages as a model sees them: numbered, under their source and heading. A model names numbers; the core quotes.

use std::collections::BTreeSet;

use catena_formats::Source;
use catena_notes::order;
use catena_notes::search::terms;
use catena_page::citation::Citation;
use catena_store::model::tokens;
use catena_store::wiki::Wiki;

#[derive(Clone, Debug)]
pub struct Quote {
    pub citation: Citation,
    /// The source's title, author and date.
    pub title: String,
    pub author: Option<String>,
    pub date: Option<String>,
    pub headings: String,
    /// The text from which a sentence that cites this may take figures.
    pub surroundings: String,
    /// The passage's number in its source, and its paragraph's. A quote read off a page has none.
    pub position: Option<(usize, usize)>,
}

impl Quote {
    pub fn from_source(wiki: &Wiki, source: &Source, index: usize) -> Self {
        let passage = &source.passages[index];
        Self {
            citation: wiki.cite(source, passage),
            title: source.title.clone(),
            author: source.meta.author.clone(),
            date: source.meta.published.clone(),
            headings: passage.place.headings.clone(),
            surroundings: source.surroundings(index),
            position: Some((index, passage.block)),
        }
    }

    /// Up to `most` of the passages at these positions, chosen to cover the most ground.
    pub fn best_of(wiki: &Wiki, source: &Source, positions: &[usize], most: usize) -> Vec<Self> {
        let texts: Vec<&str> = positions
            .iter()
            .map(|index| source.passages[*index].text.as_str())
            .collect();
        most_informative(&texts, most)
            .into_iter()
            .map(|at| Self::from_source(wiki, source, positions[at]))
            .collect()
    }

    pub fn from_page(wiki: &Wiki, citation: &Citation) -> Self {
        let record = wiki.catalog.record_of(&citation.source);
        let headings = citation
            .link
            .anchor
            .clone()
            .filter(|anchor| !anchor.contains('='))
            .unwrap_or_default();
        Self {
            title: record
                .map_or(&citation.link.label, |record| &record.title)
                .clone(),
            author: record.and_then(|record| record.meta.author.clone()),
            date: record.and_then(|record| record.meta.published.clone()),
            surroundings: format!("{headings}\n{}", citation.quote),
            headings,
            position: None,
            citation: citation.clone(),
        }
    }

    /// Takes the title, author and date from its source as it is now, which may have no record yet.
    pub fn describe_as(&mut self, source: &Source) {
        self.title.clone_from(&source.title);
        self.author.clone_from(&source.meta.author);
        self.date.clone_from(&source.meta.published);
    }

    /// Its source's title, author and date, leaving out what is unknown.
    pub fn byline(&self) -> String {
        let author = self.author.as_ref().map(|author| format!("by {author}"));
        let parts = [Some(self.title.clone()), author, self.date.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Its source's title and date, as a side of a dispute gives them.
    pub fn origin(&self) -> String {
        let title = catena_notes::wording::truncate(&self.title, 80);
        self.date
            .as_ref()
            .map_or_else(|| title.clone(), |date| format!("{title}, {date}"))
    }

    /// Its share of a prompt, with its number.
    pub fn tokens(&self) -> usize {
        tokens::estimate(&self.citation.quote) + 5
    }
}

/// The passages of one prompt. Numbers count from 1.
#[derive(Default)]
pub struct Numbered(Vec<Quote>);

impl Numbered {
    /// Groups the quotes by source, in the source's order, and lists each once.
    pub fn new(quotes: impl IntoIterator<Item = Quote>) -> Self {
        let mut listed: Vec<Quote> = Vec::new();
        for quote in quotes {
            match listed
                .iter_mut()
                .find(|known| known.citation.is_same(&quote.citation))
            {
                Some(known) => known.surroundings.extend(["\n", &quote.surroundings]),
                None => listed.push(quote),
            }
        }
        let sources: Vec<String> = listed
            .iter()
            .map(|quote| quote.citation.source.clone())
            .collect();
        order::sort_by_key(&mut listed, |quote| {
            quote.position.map_or(0, |(index, _)| index + 1)
        });
        order::sort_by_key(&mut listed, |quote| {
            sources
                .iter()
                .take_while(|source| **source != quote.citation.source)
                .count()
        });
        Self(listed)
    }

    pub fn get(&self, number: usize) -> Option<&Quote> {
        self.0.get(number.checked_sub(1)?)
    }

    pub fn all(&self) -> &[Quote] {
        &self.0
    }

    pub fn number_of(&self, citation: &Citation) -> Option<usize> {
        self.0
            .iter()
            .position(|quote| quote.citation.is_same(citation))
            .map(|at| at + 1)
    }

    /// A line for each: small models lose count where passages share one.
    pub fn render(&self) -> String {
        let mut text = String::new();
        let mut previous: Option<&Quote> = None;
        for (number, quote) in (1..).zip(&self.0) {
            let same_source =
                previous.filter(|previous| previous.citation.source == quote.citation.source);
            if same_source.is_none() {
                text += &format!("\n\nSource: {}", quote.origin());
            }
            let headings = quote
                .headings
                .strip_prefix(&quote.title)
                .map_or(quote.headings.as_str(), |rest| {
                    rest.trim_start_matches([' ', '>'])
                });
            if !headings.is_empty()
                && same_source.is_none_or(|previous| previous.headings != quote.headings)
            {
                text += &format!("\nUnder: {headings}");
            }
            // A passage cannot pass itself off as another by holding a number in brackets.
            let words = quote.citation.quote.replace('[', "(").replace(']', ")");
            text += &format!("\n[{number}] {words}");
            previous = Some(quote);
        }
        text.trim_start().into()
    }
}

/// Up to `most` of the texts, by position: each time the one that adds the most words not yet covered.
pub fn most_informative(texts: &[&str], most: usize) -> Vec<usize> {
    if texts.len() <= most {
        return (0..texts.len()).collect();
    }
    let is_word = |term: &String| !term.starts_with(|c: char| c.is_ascii_digit());
    let mut left: Vec<(usize, BTreeSet<String>)> = texts
        .iter()
        .map(|text| terms(text).into_iter().filter(is_word).collect())
        .enumerate()
        .collect();
    let mut chosen = Vec::new();
    while chosen.len() < most {
        let best = (0..left.len())
            .rev()
            .max_by_key(|at| left[*at].1.len())
            .unwrap_or(0);
        // The first passage usually says what the subject is.
        let at = if chosen.is_empty() { 0 } else { best };
        if !chosen.is_empty() && left[at].1.is_empty() {
            let (needed, count) = (most - chosen.len(), left.len());
            chosen.extend((1..=needed).map(|step| left[step * count / needed - 1].0));
            break;
        }
        let (position, covered) = left.remove(at);
        left.iter_mut()
            .for_each(|(_, terms)| terms.retain(|term| !covered.contains(term)));
        chosen.push(position);
    }
    order::sort_by_key(&mut chosen, |position| *position);
    chosen
}

/// How much of `text` is about the same things as `terms`.
pub fn relevance(text: &str, wanted: &BTreeSet<String>) -> f32 {
    let own: BTreeSet<String> = terms(text)
        .into_iter()
        .filter(|term| term.len() > 3)
        .collect();
    own.intersection(wanted).count() as f32 / (own.len() as f32 + 4.0).sqrt()
}
