//! The sentences of the wiki's pages, whoever wrote them.

use std::collections::BTreeMap;

use catena_compile::review::evidence;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::sentences::length;
use catena_notes::vault::title;
use catena_page::Claim;
use catena_page::Page;
use catena_page::{Basis, Block, Kind, Placed, Role, placed, retain};
use catena_store::host::proposal::Evidence;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

use crate::lint::names::is_subject;
use crate::pages;

pub type Pages = BTreeMap<String, Vec<Statement>>;

#[derive(Clone)]
pub struct Statement {
    /// Plain text. A cell's starts with the heads of its row and column.
    pub words: String,
    /// With its citations, which a person's sentence may lack.
    pub sentence: Claim,
    /// The latest date of its sources.
    pub date: Option<String>,
    pub offset: usize,
    /// For a cell, its table's position in the page.
    pub table: Option<usize>,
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
    for at in placed(&page.blocks).iter().filter(|at| is_statement(at)) {
        let block = page.blocks[at.block].as_read();
        let offset = text.find(block).unwrap_or(0) + block.find(&at.claim.text).unwrap_or(0);
        let date = at
            .claim
            .citations
            .iter()
            .filter_map(|citation| evidence(wiki, citation).date)
            .max();
        found.push(Statement {
            words: words_of(at),
            sentence: at.claim.clone(),
            date,
            offset,
            table: (at.role == Role::Cell).then_some(at.container),
        });
    }
    found
}

fn words_of(at: &Placed) -> String {
    let heads = at.labels.iter().filter(|_| at.role == Role::Cell);
    let heads: Vec<String> = heads.map(|head| head.plain()).collect();
    match heads.is_empty() {
        true => at.claim.plain(),
        false => format!("{}: {}", heads.join(", "), at.claim.plain()),
    }
}

/// Whether it is a sentence, list item or cell that states something. An inference goes beyond its quotes on purpose.
fn is_statement(at: &Placed) -> bool {
    let claim = at.claim;
    let says_something = claim.is_cited()
        || (claim.is_persons() && !at.asserts_nothing() && length(&words_of(at)) > 10);
    let is_settled = at.is_disputed || claim.superseded;
    matches!(at.role, Role::Sentence | Role::Item | Role::Cell)
        && says_something
        && !is_settled
        && claim.basis == Basis::Stated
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
    change: impl FnOnce(Claim) -> Vec<Claim>,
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

/// Replaces one of the compiler's sentences with what `change` makes of it, and returns the position after its block.
pub fn replace(
    page: &mut Page,
    words: &str,
    change: impl FnOnce(Claim) -> Vec<Claim>,
) -> Option<usize> {
    let is_meant =
        |at: &Placed| is_statement(at) && !at.claim.is_persons() && words_of(at) == words;
    let (block, claim) = placed(&page.blocks)
        .into_iter()
        .find(is_meant)
        .map(|at| (at.block, at.claim.clone()))?;
    let (old, new) = (page.clone(), change(claim.clone()));
    let mut blocks = vec![page.blocks[block].clone()];
    if new.is_empty() {
        retain(&mut blocks, &mut |other| *other != claim);
    } else {
        splice(&mut blocks, &claim, &new);
    }
    let position = block + blocks.len();
    page.blocks.splice(block..=block, blocks);
    page.follow_lead(&old);
    Some(position)
}

/// Puts claims in the place of one, in whichever paragraph or cell holds it.
fn splice(blocks: &mut [Block], old: &Claim, new: &[Claim]) {
    for block in blocks {
        let holders = match &mut block.kind {
            Kind::Paragraph(claims) => vec![claims],
            Kind::Table(table) => table.rows.iter_mut().flatten().collect(),
            _ => Vec::new(),
        };
        for claims in holders {
            if let Some(at) = claims.iter().position(|claim| claim == old) {
                claims.splice(at..=at, new.iter().cloned());
            }
        }
        block
            .children_mut()
            .iter_mut()
            .for_each(|children| splice(children, old, new));
    }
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
