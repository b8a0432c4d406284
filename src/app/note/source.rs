//! Where a quote stands in its source today, and the text of a source that Obsidian cannot open.

use std::ops::Range;

use catena_formats::{Source, Verbatim};
use catena_notes::error::Result;
use catena_notes::folding::fold;
use catena_notes::sentences::is_cjk;
use catena_notes::vault::is_markdown;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A note may have this many words of markup, such as a link's address, for each word of a quote.
const MARKUP_PER_WORD: usize = 6;

#[derive(Debug, Deserialize, Tsify)]
pub struct QuoteRequest {
    pub path: String,
    pub quote: String,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct QuotePlace {
    /// In a note, counted from 1.
    pub line: Option<usize>,
    /// What a link gives after `#`: a heading, or `page=4`.
    pub location: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SourceText {
    pub title: String,
    /// What was left out of it.
    pub notes: Vec<String>,
    pub blocks: Vec<SourceBlock>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SourceBlock {
    /// A page, a time or a heading. Empty where the source has none.
    pub place: String,
    pub is_code: bool,
    /// In a list, how deep it stands, counted from 1. Otherwise 0.
    pub depth: usize,
    /// What an item of a list starts with: its number, or a bullet.
    pub marker: String,
    pub passages: Vec<SourcePassage>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SourcePassage {
    pub text: String,
    pub is_quoted: bool,
}

impl SourcePassage {
    /// Parts a quote from the other sentences of its passage.
    fn cut_at(self, quote: &str) -> Vec<Self> {
        let Some((before, after)) = self.text.split_once(quote).filter(|_| self.is_quoted) else {
            return vec![self];
        };
        [(before.trim(), false), (quote, true), (after.trim(), false)]
            .into_iter()
            .filter(|(text, _)| !text.is_empty())
            .map(|(text, is_quoted)| Self {
                text: text.into(),
                is_quoted,
            })
            .collect()
    }
}

/// `None` where the source no longer has the words.
pub async fn find_quote(
    session: &Session,
    host: &dyn Host,
    request: QuoteRequest,
) -> Result<Option<QuotePlace>> {
    session.refresh(host).await?;
    // A source that was emptied or damaged can still be opened.
    let Ok(source) = Sources::new(session, host).get(&request.path).await else {
        return Ok(None);
    };
    let Some(passage) = source.find(&request.quote) else {
        return Ok(None);
    };
    let vault = session.vault.borrow();
    let text = vault
        .text(&request.path)
        .filter(|_| is_markdown(&request.path));
    Ok(Some(QuotePlace {
        line: text.and_then(|text| line_of(&text, &passage.text)),
        location: passage.place.anchor.clone(),
    }))
}

pub async fn source_text(
    session: &Session,
    host: &dyn Host,
    request: QuoteRequest,
) -> Result<SourceText> {
    session.refresh(host).await?;
    let source = Sources::new(session, host).get(&request.path).await?;
    let quoted = quoted_passages(&source, &request.quote);
    let mut blocks: Vec<SourceBlock> = Vec::new();
    for (index, passage) in source.passages.iter().enumerate() {
        let place = passage
            .place
            .label
            .as_ref()
            .unwrap_or(&passage.place.headings);
        let mut shown = SourcePassage {
            text: passage.text.clone(),
            is_quoted: quoted.contains(&index),
        };
        // A passage is one line, so code is shown as the source has it, and marked as a whole.
        let mut is_code = false;
        if let Some(excerpt) = source.excerpt_at(index)
            && let Verbatim::Code { text, .. } = &excerpt.content
        {
            if index > excerpt.passages.start {
                continue;
            }
            shown.text.clone_from(text);
            shown.is_quoted = quoted.clone().any(|at| excerpt.passages.contains(&at));
            is_code = true;
        }
        let goes_on = !is_code && index > 0 && source.passages[index - 1].block == passage.block;
        let shown = if is_code {
            vec![shown]
        } else {
            shown.cut_at(&request.quote)
        };
        match blocks.last_mut() {
            Some(block) if goes_on && block.place == *place => block.passages.extend(shown),
            _ => blocks.push(SourceBlock {
                place: place.clone(),
                is_code,
                depth: passage.item.map_or(0, |item| item.depth + 1),
                marker: match passage.item.filter(|item| !item.continues) {
                    Some(item) => item
                        .number
                        .map_or("•".into(), |number| format!("{number}.")),
                    None => String::new(),
                },
                passages: shown,
            }),
        }
    }
    Ok(SourceText {
        title: source.title.clone(),
        notes: source.notes.iter().map(ToString::to_string).collect(),
        blocks,
    })
}

/// The indices of the passages that a quote spans.
fn quoted_passages(source: &Source, quote: &str) -> Range<usize> {
    let start = source.find(quote).and_then(|first| {
        let mut passages = source.passages.iter();
        passages.position(|passage| std::ptr::eq(first, passage))
    });
    let Some(start) = start else {
        return 0..0;
    };
    // Short sentences share a passage, so the quote may start in the middle of one.
    let wanted = fold(quote);
    let most = wanted.len() + fold(&source.passages[start].text).len();
    let (mut end, mut text) = (start, String::new());
    while end < source.passages.len() && text.len() < most && !text.contains(&wanted) {
        text += &fold(&source.passages[end].text);
        end += 1;
    }
    start..end
}

/// The line at which a note has a passage's words closest together. Markup may stand between them.
fn line_of(note: &str, passage: &str) -> Option<usize> {
    let wanted = words_of(passage);
    let (first, rest) = wanted.split_first()?;
    let mut words = Vec::new();
    for (line, text) in (1..).zip(note.lines()) {
        words.extend(words_of(text).into_iter().map(|word| (line, word)));
    }
    // The fewest words that hold the passage, and the line at which they start.
    let mut best: Option<(usize, usize)> = None;
    for (start, (line, _)) in words
        .iter()
        .enumerate()
        .filter(|(_, (_, word))| word == first)
    {
        let mut following = words[start + 1..]
            .iter()
            .take(wanted.len() * MARKUP_PER_WORD);
        let window = following.len();
        if rest
            .iter()
            .all(|word| following.any(|(_, other)| other == word))
        {
            let length = window - following.len();
            if best.is_none_or(|(shortest, _)| length < shortest) {
                best = Some((length, *line));
            }
        }
    }
    best.map(|(_, line)| line)
}

/// Runs of letters and digits. In a script without spaces, each character counts as one.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        words.extend(run.split_inclusive(is_cjk));
    }
    words
}
