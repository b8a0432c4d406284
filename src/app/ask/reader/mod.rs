//! Shows pages and sources to the model, with a number for each statement, and keeps track of what it has seen.

mod pages;
mod sources;

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::markdown::escape::one_line;

use super::evidence::{Evidence, Statement};
use super::report::Read;
use super::retriever::Retriever;
use super::scope::Scope;
pub use sources::extent;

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
    /// The sources that have been given the short names S1, S2 and so on.
    named_sources: Vec<String>,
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
            named_sources: Vec::new(),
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
}

pub fn joined(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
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
