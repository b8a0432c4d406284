//! The sentences of the wiki's pages, whoever wrote them.

use std::collections::BTreeMap;

use catena_compile::review::evidence;
use catena_notes::error::Result;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_page::content::{Content, Sentence};
use catena_page::page::Page;
use catena_page::prose::{readable, sentence_ranges};
use catena_store::host::proposal::Evidence;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

use crate::lint::names::is_subject;
use crate::pages;

pub type Pages = BTreeMap<String, Vec<Statement>>;

#[derive(Clone)]
pub struct Statement {
    /// Plain text.
    pub words: String,
    /// With its citations, which a person's sentence may lack.
    pub sentence: Sentence,
    /// The latest date of its sources.
    pub date: Option<String>,
    /// Where its block starts.
    pub offset: usize,
}

pub fn of_wiki(wiki: &Wiki) -> Pages {
    let subjects = wiki
        .catalog
        .pages
        .iter()
        .filter(|(path, page)| is_subject(path, page));
    subjects
        .map(|(path, _)| (path.clone(), of_page(wiki, path)))
        .filter(|(_, found)| !found.is_empty())
        .collect()
}

/// Those in disputes and those that were superseded are settled, and left out.
fn of_page(wiki: &Wiki, path: &str) -> Vec<Statement> {
    let (text, page) = (
        wiki.text(path).unwrap_or_default(),
        wiki.page(path).unwrap_or_default(),
    );
    let mut found = Vec::new();
    for block in &page.blocks {
        let start = text.find(&block.text).unwrap_or(0);
        let sentences: Vec<(usize, Sentence)> = match &block.content {
            Some(Content::Paragraph(sentences)) => sentences
                .iter()
                .filter(|sentence| !sentence.struck)
                .map(|sentence| (0, sentence.clone()))
                .collect(),
            Some(_) => Vec::new(),
            None => sentence_ranges(&block.text)
                .into_iter()
                .map(|range| (range.start, personal(&page, &block.text[range])))
                .collect(),
        };
        for (offset, sentence) in sentences {
            let date = sentence
                .citations
                .iter()
                .filter_map(|citation| evidence(wiki, citation).date)
                .max();
            found.push(Statement {
                words: sentence.plain(),
                sentence,
                date,
                offset: start + offset,
            });
        }
    }
    found
}

fn personal(page: &Page, markdown: &str) -> Sentence {
    let cited = |(piece, _): (Piece, &str)| {
        if let Piece::Marker(label) = piece {
            page.citation(label).cloned()
        } else {
            None
        }
    };
    let citations = pieces(markdown).into_iter().filter_map(cited).collect();
    Sentence {
        markdown: catena_notes::markdown::escape::escape(&readable(markdown)),
        citations,
        struck: false,
    }
}

pub fn find(wiki: &Wiki, path: &str, words: &str) -> Option<Statement> {
    of_page(wiki, path)
        .into_iter()
        .find(|statement| statement.words == words)
}

/// Like `replace`, on a page of the wiki. Returns a warning if the sentence is a person's.
pub fn stage(
    editor: &mut Editor,
    path: &str,
    words: &str,
    change: impl FnOnce(Sentence) -> Vec<Sentence>,
) -> Result<Vec<Message>> {
    let (_, mut page) = pages::find(editor, path)?;
    if replace(&mut page, words, change).is_none() {
        return Ok(vec![message!(
            sentence_is_yours,
            "The sentence in {path} is your own, so it was left for you to change.",
            path
        )]);
    }
    page.remove_empty_sections();
    editor.put_page(path, &page);
    provenance::record_citations(editor, path, None);
    Ok(Vec::new())
}

/// Replaces one of the compiler's sentences with what `change` makes of it, and returns the position of its paragraph.
pub fn replace(
    page: &mut Page,
    words: &str,
    change: impl FnOnce(Sentence) -> Vec<Sentence>,
) -> Option<usize> {
    let (id, mut sentences, at) = page.contents().find_map(|(id, content)| match content {
        Content::Paragraph(sentences) => Some((
            id,
            sentences.clone(),
            sentences.iter().position(|own| own.plain() == words)?,
        )),
        _ => None,
    })?;
    let (position, new) = (page.position(id)?, change(sentences.remove(at)));
    sentences.splice(at..at, new);
    let is_left = !sentences.is_empty();
    let old = page.clone();
    page.set(id, is_left.then_some(Content::Paragraph(sentences)));
    page.follow_lead(&old);
    Some(position + usize::from(is_left))
}

impl Statement {
    /// Its source's words, or where it cites none, the page's own.
    pub fn evidence(&self, wiki: &Wiki, path: &str) -> Evidence {
        let own = || Evidence {
            source: path.into(),
            location: None,
            title: title(path).into(),
            date: None,
            quote: self.words.clone(),
        };
        self.sentence
            .citations
            .first()
            .map_or_else(own, |citation| evidence(wiki, citation))
    }
}
