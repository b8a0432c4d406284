//! Comparison pages. One names its subjects in a property, and is written again from their pages when they change.

use std::collections::BTreeSet;

use catena_notes::search::terms;
use catena_page::names::name_key;
use catena_page::schema::{COMPARES, PageType};
use catena_store::wiki::Wiki;
use catena_store::wiki::property_links::linked_pages;

use super::digest::{closest_first, current_statements, share_out};
use super::draft::Draft;
use crate::context::CompileContext;
use crate::plan::Comparison;

/// What a comparison is shown of its subjects, with the quotes.
const MAX_TOKENS: usize = 9000;
const TOKENS_PER_SUBJECT: usize = 2000;

/// The schema's type for comparisons, or else its first.
pub fn page_type<'a>(wiki: &'a Wiki) -> &'a PageType {
    wiki.schema.subject_type("comparison")
}

/// A new page that compares the pages at these paths.
pub fn start(context: &CompileContext, name: &str, subjects: &[String], topic: &str) -> Draft {
    let kind = page_type(context.wiki);
    let path = context.wiki.free_path(
        &context.wiki.schema.folder_for(kind, topic),
        name,
        &kind.name,
    );
    let mut draft = Draft::start(context, &path, name, &kind.name);
    draft.page.set_links(COMPARES, subjects);
    draft
}

/// Starts the comparisons that were proposed, before their subjects are written, so that those can link to them.
pub fn start_proposed(
    context: &CompileContext,
    drafts: &mut Vec<Draft>,
    proposed: &[&Comparison],
    topic: &str,
) {
    let wiki = context.wiki;
    for comparison in proposed {
        let find = |name: &str| {
            let at_hand = drafts
                .iter()
                .find(|draft| name_key(&draft.title) == name_key(name));
            at_hand
                .map(|draft| draft.path.clone())
                .or_else(|| Some((*wiki.catalog.with_key(&name_key(name)).first()?).into()))
        };
        let mut seen = BTreeSet::new();
        let subjects: Vec<String> = comparison
            .pages
            .iter()
            .filter_map(|name| find(name))
            .filter(|path| seen.insert(path.clone()))
            .collect();
        let is_compared = |path: &String| {
            let known = subjects_of(wiki, drafts, path);
            subjects.iter().all(|subject| known.contains(subject))
        };
        if let Some(path) = find(&comparison.name) {
            widen(wiki, drafts, &path, subjects);
            continue;
        }
        if subjects.len() < 2 || wiki.catalog.was_removed(&comparison.name) {
            continue;
        }
        if !linking_to(wiki, &subjects[0]).iter().any(is_compared) {
            let mut draft = start(context, &comparison.name, &subjects, topic);
            draft.briefs.push(comparison.brief.clone());
            draft.compares = subjects;
            drafts.push(draft);
        }
    }
}

/// Adds subjects to a comparison that exists, unless a person has chosen its subjects.
fn widen(wiki: &Wiki, drafts: &mut Vec<Draft>, path: &str, mut subjects: Vec<String>) {
    let known = subjects_of(wiki, drafts, path);
    subjects.retain(|subject| subject != path && !known.contains(subject));
    if known.is_empty() || subjects.is_empty() {
        return;
    }
    if drafts.iter().all(|draft| draft.path != path) {
        drafts.extend(Draft::open(wiki, path));
    }
    if let Some(draft) = drafts
        .iter_mut()
        .find(|draft| draft.path == path && draft.page.owns(COMPARES))
    {
        draft
            .briefs
            .push("Add the pages that it does not compare yet.".into());
        draft.compares = [known, subjects].concat();
    }
}

/// Readies the new comparisons, and those whose subjects have changed, for writing.
pub fn prepare(wiki: &Wiki, drafts: &mut Vec<Draft>) {
    let new: Vec<Draft> = drafts
        .extract_if(.., |draft| !draft.compares.is_empty())
        .collect();
    for mut draft in new {
        let mut subjects = std::mem::take(&mut draft.compares);
        subjects.retain(|path| {
            wiki.vault().contains(path) || drafts.iter().any(|other| other.path == *path)
        });
        if subjects.len() > 1 {
            draft.page.set_links(COMPARES, &subjects);
            ready(wiki, drafts, &mut draft, &subjects);
        }
        drafts.push(draft);
    }

    let has_news =
        |draft: &&Draft| !draft.is_derived() && draft.page.blocks != draft.original.blocks;
    let changed: Vec<String> = drafts
        .iter()
        .filter(has_news)
        .map(|draft| draft.path.clone())
        .collect();
    let followers: BTreeSet<String> = changed
        .iter()
        .flat_map(|path| linking_to(wiki, path))
        .collect();
    for path in followers {
        let subjects = subjects_of(wiki, drafts, &path);
        let is_ready = drafts
            .iter()
            .any(|draft| draft.path == path && draft.revise_from.is_some());
        if is_ready || !subjects.iter().any(|subject| changed.contains(subject)) {
            continue;
        }
        let at_hand = drafts
            .iter()
            .position(|draft| draft.path == path)
            .map(|at| drafts.remove(at));
        if let Some(mut draft) = at_hand.or_else(|| Draft::open(wiki, &path)) {
            ready(wiki, drafts, &mut draft, &subjects);
            drafts.push(draft);
        }
    }
}

/// Gives a comparison its subjects' statements, and has it written again.
pub fn ready(wiki: &Wiki, drafts: &[Draft], draft: &mut Draft, subjects: &[String]) {
    let pages: Vec<_> = subjects
        .iter()
        .map(|path| current_statements(wiki, drafts, path))
        .collect();
    let cited = pages
        .iter()
        .flatten()
        .flat_map(|statement| &statement.claim.citations);
    draft.cited_elsewhere = cited.flat_map(|citation| citation.passages()).collect();
    let wanted = terms(&format!("{} {}", draft.title, draft.briefs.join(" ")));
    let wanted: BTreeSet<String> = wanted.into_iter().collect();
    let pages = pages
        .into_iter()
        .map(|page| closest_first(page, &wanted))
        .collect();
    draft.related = share_out(pages, MAX_TOKENS.min(TOKENS_PER_SUBJECT * subjects.len()));
    draft.revise_from = (!draft.related.is_empty()).then_some(0);
}

/// The subject pages that link to a page, and have the property of a comparison.
fn linking_to(wiki: &Wiki, path: &str) -> Vec<String> {
    let vault = wiki.vault();
    let is_comparison = |from: &&str| {
        wiki.catalog
            .pages
            .get(*from)
            .is_some_and(|page| page.is_comparison)
    };
    vault
        .backlinks(path)
        .into_iter()
        .filter(is_comparison)
        .map(String::from)
        .collect()
}

pub fn subjects_of(wiki: &Wiki, drafts: &[Draft], path: &str) -> Vec<String> {
    match drafts.iter().find(|draft| draft.path == path) {
        Some(draft) => linked_pages(wiki, &draft.page, COMPARES, path),
        None => linked_pages(wiki, &wiki.page(path).unwrap_or_default(), COMPARES, path),
    }
}
