//! Finds the passages that an answer needed and that compiling dropped, and the page on which each belongs.

use catena_page::citation::Citation;
use catena_page::record::Record;
use catena_page::schema::ANSWER;
use catena_store::wiki::Wiki;
use catena_store::wiki::linker::mentions;

use super::report::AnswerGap;
use super::scope::Scope;

pub fn gaps(scope: &Scope, question: &str, cited: &[&Citation]) -> Vec<AnswerGap> {
    let wiki = scope.wiki;
    let mut gaps: Vec<AnswerGap> = Vec::new();
    for citation in cited {
        if wiki.holds(&citation.source) || !scope.citing_pages(citation).is_empty() {
            continue;
        }
        // Words that are new since the last compile have no page yet: the next one will take them.
        let record = wiki
            .catalog
            .record_of(&citation.source)
            .filter(|record| record.read.contains(&citation.id));
        let page = record.map(|record| home(wiki, record, citation, question));
        // What a person took out of a page is not offered to it again.
        let is_closed = |path: &String| {
            scope.page(path).is_none_or(|page| {
                page.read_only.is_some() || page.removed_passages().contains(&citation.id)
            })
        };
        if page.as_ref().is_some_and(is_closed) {
            continue;
        }
        match gaps
            .iter_mut()
            .find(|gap| gap.source == citation.source && gap.page == page)
        {
            Some(gap) => gap.quotes.push(citation.quote.clone()),
            None => gaps.push(AnswerGap {
                source: citation.source.clone(),
                quotes: vec![citation.quote.clone()],
                page,
            }),
        }
    }
    gaps
}

/// The subject page that a passage fits best, or else its source's page.
fn home(wiki: &Wiki, record: &Record, citation: &Citation, question: &str) -> String {
    let names = |text: &str, path: &str| {
        mentions(text, &wiki.catalog)
            .iter()
            .any(|(_, pages)| pages.contains(&path))
    };
    let fit = |path: &&str| {
        let was_sent = record
            .sent
            .get(*path)
            .is_some_and(|ids| ids.contains(&citation.id));
        4 * usize::from(was_sent)
            + 3 * usize::from(names(&citation.quote, path))
            + 2 * usize::from(names(question, path))
            + usize::from(names(&citation.link.label, path))
    };
    let in_quote = mentions(&citation.quote, &wiki.catalog)
        .into_iter()
        .flat_map(|(_, pages)| pages);
    let fed = record
        .sent
        .keys()
        .map(String::as_str)
        .filter(|path| wiki.catalog.pages.contains_key(*path));
    let subjects = in_quote
        .chain(fed)
        .filter(|path| wiki.catalog.pages[*path].kind != ANSWER && fit(path) > 0);
    subjects
        .rev()
        .max_by_key(fit)
        .unwrap_or(&record.page)
        .into()
}
