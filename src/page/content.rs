//! What the compiler writes between two blank lines: a heading, a paragraph, a dispute or a listing.

use catena_notes::markdown::escape::{escape, escape_prose, one_line, plain};
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::sentences::{self, gap_after, is_stop};

use crate::citation::Citation;
use crate::listing::Listing;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Plain text.
    Heading(String),
    Paragraph(Vec<Sentence>),
    Dispute(Dispute),
    Listing(Listing),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Inert Markdown, with links but without footnote markers.
    pub markdown: String,
    pub citations: Vec<Citation>,
    /// Superseded by the next sentence, or on a side that a person decided against.
    pub struck: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dispute {
    pub topic: String,
    pub resolved: bool,
    pub sides: Vec<Side>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// Who says so, and when.
    pub origin: String,
    pub sentences: Vec<Sentence>,
}

impl Side {
    /// `origin_of` gives the title and date of a citation's source.
    pub fn new(sentences: Vec<Sentence>, origin_of: &dyn Fn(&Citation) -> String) -> Self {
        let mut origins: Vec<String> = Vec::new();
        for origin in sentences
            .iter()
            .flat_map(|sentence| &sentence.citations)
            .map(origin_of)
        {
            if !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        Self {
            origin: origins.join("; "),
            sentences,
        }
    }
}

impl Sentence {
    /// Makes `text` inert. If it is really several sentences, each gets the citations.
    pub fn all(text: &str, citations: &[Citation]) -> Vec<Self> {
        let sentence = |words| Self {
            markdown: escape_prose(words),
            citations: citations.into(),
            struck: false,
        };
        sentences::whole(&one_line(text))
            .into_iter()
            .map(sentence)
            .collect()
    }

    /// A passage's own words.
    pub fn quoting(citation: &Citation) -> Vec<Self> {
        Self::all(&citation.quote, std::slice::from_ref(citation))
    }

    pub fn plain(&self) -> String {
        plain(&self.markdown)
    }

    pub fn cites(&self, citation: &Citation) -> bool {
        self.citations.iter().any(|cited| cited.is_same(citation))
    }
}

impl Content {
    pub fn sentences(&self) -> Vec<&Sentence> {
        match self {
            Self::Heading(_) => Vec::new(),
            Self::Paragraph(sentences) => sentences.iter().collect(),
            Self::Dispute(dispute) => dispute
                .sides
                .iter()
                .flat_map(|side| &side.sentences)
                .collect(),
            Self::Listing(listing) => listing
                .rows
                .iter()
                .flat_map(|row| &row.cells)
                .flatten()
                .collect(),
        }
    }

    pub fn sentences_mut(&mut self) -> Vec<&mut Sentence> {
        match self {
            Self::Heading(_) => Vec::new(),
            Self::Paragraph(sentences) => sentences.iter_mut().collect(),
            Self::Dispute(dispute) => dispute
                .sides
                .iter_mut()
                .flat_map(|side| &mut side.sentences)
                .collect(),
            Self::Listing(listing) => listing
                .rows
                .iter_mut()
                .flat_map(|row| &mut row.cells)
                .flatten()
                .collect(),
        }
    }

    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.sentences()
            .into_iter()
            .flat_map(|sentence| &sentence.citations)
    }

    /// `label_of` gives each citation's footnote label.
    pub fn render(&self, label_of: &mut dyn FnMut(&Citation) -> String) -> String {
        match self {
            Self::Heading(text) => format!("## {}", escape(text)),
            Self::Paragraph(sentences) => render_sentences(sentences, label_of),
            Self::Listing(listing) => listing.render(label_of),
            Self::Dispute(Dispute {
                topic,
                resolved,
                sides,
            }) => {
                let mut text = format!(
                    "> [!{}] {}",
                    if *resolved { "resolved" } else { "dispute" },
                    escape(topic)
                );
                for Side { origin, sentences } in sides {
                    text += &format!(
                        "\n> - *{}:* {}",
                        escape(origin),
                        render_sentences(sentences, label_of)
                    );
                }
                text
            }
        }
    }

    /// Reads a block that the compiler wrote. `None` if a marker has lost its citation, or the shape is not ours.
    pub fn parse(text: &str, citation_of: &dyn Fn(&str) -> Option<Citation>) -> Option<Self> {
        if let Some((_, heading)) = heading(text) {
            return Some(Self::Heading(heading));
        }
        if Listing::starts(text) {
            return Listing::parse(text, citation_of).map(Self::Listing);
        }
        if !text.starts_with('>') {
            return parse_sentences(text, citation_of).map(Self::Paragraph);
        }
        let mut items = vec![String::new()];
        for line in text.lines().map(|line| line.trim_start_matches('>').trim()) {
            match line
                .strip_prefix(['-', '*', '+'])
                .filter(|item| item.starts_with(' '))
            {
                Some(item) => items.push(item.trim().into()),
                None => items.last_mut()?.extend([" ", line]),
            }
        }
        let title = plain(&items[0]);
        let (kind, topic) = title.strip_prefix("[!")?.split_once(']')?;
        let side = |item: &String| {
            let emphasis = item
                .chars()
                .next()
                .filter(|mark| matches!(mark, '*' | '_'))?;
            let (origin, words) = item[1..].split_once(&format!(":{emphasis} "))?;
            Some(Side {
                origin: plain(origin),
                sentences: parse_sentences(words, citation_of)?,
            })
        };
        let sides = items[1..].iter().map(side).collect::<Option<_>>()?;
        Some(Self::Dispute(Dispute {
            topic: topic.trim().into(),
            resolved: kind == "resolved",
            sides,
        }))
    }
}

/// The level and plain text of a heading's line.
pub fn heading(line: &str) -> Option<(usize, String)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    ((1..=6).contains(&level) && text.starts_with([' ', '\t'])).then(|| (level, plain(text)))
}

pub(super) fn render_sentences(
    sentences: &[Sentence],
    label_of: &mut dyn FnMut(&Citation) -> String,
) -> String {
    let mut text = String::new();
    let mut gap = "";
    for sentence in sentences {
        let strike = if sentence.struck { "~~" } else { "" };
        // After a marker, `(` or `:` would make a link or a definition of it.
        let space = if !text.is_empty() && sentence.markdown.starts_with(['(', ':']) {
            " "
        } else {
            gap
        };
        text.extend([space, strike, &sentence.markdown, strike]);
        for citation in &sentence.citations {
            text.extend(["[^", &label_of(citation), "]"]);
        }
        gap = gap_after(&sentence.markdown);
    }
    text
}

/// A sentence is the text up to a run of footnote markers.
pub(super) fn parse_sentences(
    text: &str,
    citation_of: &dyn Fn(&str) -> Option<Citation>,
) -> Option<Vec<Sentence>> {
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let mut sentences: Vec<Sentence> = Vec::new();
    let mut words = String::new();
    for (piece, mut raw) in pieces(&line) {
        if let Piece::Marker(label) = piece {
            let markdown = std::mem::take(&mut words);
            let markdown = markdown.trim();
            if !markdown.is_empty() {
                let inner = markdown
                    .strip_prefix("~~")
                    .and_then(|rest| rest.strip_suffix("~~"));
                let markdown = inner.unwrap_or(markdown).into();
                sentences.push(Sentence {
                    markdown,
                    citations: Vec::new(),
                    struck: inner.is_some(),
                });
            }
            sentences.last_mut()?.citations.push(citation_of(label)?);
            continue;
        }
        // Some formatters move a marker in front of the full stop.
        if let Some(last) = sentences
            .last_mut()
            .filter(|last| words.is_empty() && !last.markdown.ends_with(is_stop))
        {
            let rest = raw.trim_start_matches(is_stop);
            last.markdown.push_str(&raw[..raw.len() - rest.len()]);
            raw = rest;
        }
        words.push_str(raw);
    }
    (words.trim().is_empty() && !sentences.is_empty()).then_some(sentences)
}
