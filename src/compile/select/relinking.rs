//! Makes a page name a source as it now is: its path, its headings, its title and its date.

use std::collections::BTreeSet;
use std::ops::Range;

use catena_formats::Source;

use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::vault::file_name;
use catena_notes::wording::truncate;
use catena_page::citation::{Citation, SourceLink, is_linkable, link_target};
use catena_page::record::Record;
use catena_page::{Page, claims_mut};
use catena_store::wiki::Wiki;

/// The files that may cite the source at `path`: by its name, an old one or its page's, those that its record lists,
/// and the overview. A merge or an unclosed fence can hide a link from the graph.
pub fn citing_pages(wiki: &Wiki, record: Option<&Record>, path: &str) -> BTreeSet<String> {
    let vault = wiki.vault();
    let mut names = vec![path];
    let mut listed: Vec<&str> = Vec::new();
    if let Some(record) = record {
        let spellings = record.file.link.iter().chain(&record.file.stored_path);
        names.extend(spellings.chain([&record.page]).map(String::as_str));
        listed.extend(
            record
                .sent
                .keys()
                .chain([&record.page, &wiki.schema.layout.overview])
                .map(String::as_str),
        );
    }
    let linking = names
        .into_iter()
        .flat_map(|name| vault.linking_to_name(file_name(name)));
    let taking = wiki.catalog.receipts.pages_of(path).map(String::as_str);
    linking
        .chain(listed)
        .chain(taking)
        .filter(|path| wiki.can_cite(path))
        .map(String::from)
        .collect()
}

/// Makes a page name a source that was edited as it now is. `old` is its record.
pub fn follow(wiki: &Wiki, old: &Record, source: &Source, page: &mut Page) {
    page.update_citations(&mut |citation| {
        let is_own = citation.source == source.path;
        is_own.then(|| {
            let now = relinked(wiki, old, source, citation);
            // A claim that stands as it was keeps its context, so that its page need not change.
            Citation {
                context: citation.context.clone(),
                ..in_place_of(citation, &now, false, true)
            }
        })
    });
    // A title or date that a person corrected stays until the source's own changes.
    if old.hash != source.hash {
        let (title, meta) = (source.title.clone(), source.meta.clone());
        rename_origin(
            page,
            old,
            &Record {
                title,
                meta,
                ..old.clone()
            },
        );
    }
}

/// The citation with the words of the passages at `positions`, if an earlier reading was found there.
pub(super) fn requoted(
    wiki: &Wiki,
    source: &Source,
    old: &Citation,
    positions: Option<&Range<usize>>,
) -> Citation {
    let Some(passages) = positions.map(|positions| &source.passages[positions.clone()]) else {
        return old.clone();
    };
    let run: Vec<Citation> = passages
        .iter()
        .map(|passage| wiki.cite(source, passage))
        .collect();
    Citation::joined(&run).map_or_else(
        || old.clone(),
        |new| Citation {
            link: old.link.clone(),
            ..new
        },
    )
}

/// The citation with a link to where its words stand now, and with what they lean on there.
pub(super) fn relinked(
    wiki: &Wiki,
    old: &Record,
    source: &Source,
    citation: &Citation,
) -> Citation {
    let passage = source.find(&citation.quote);
    let Citation {
        mut link,
        mut context,
        ..
    } = wiki.cite(source, passage.unwrap_or(&source.passages[0]));
    if !is_linkable(&source.path) {
        link.target = link_target(&old.page).into();
    }
    // A label that a person reworded stays.
    if !citation
        .link
        .label
        .starts_with(&link_label(&truncate(&old.title, 80)))
    {
        link.label.clone_from(&citation.link.label);
    }
    if passage.is_none() {
        context.clear();
        link = SourceLink {
            target: link.target,
            ..citation.link.clone()
        };
    }
    Citation {
        source: source.path.clone(),
        link,
        context,
        ..citation.clone()
    }
}

/// `now`, to stand where `old` does. Whatever form Obsidian or a person gave the link stays until the source moves.
/// What it leaned on changes only if `is_checked`: the claims that it could affect were looked at.
pub(super) fn in_place_of(
    old: &Citation,
    now: &Citation,
    has_moved: bool,
    is_checked: bool,
) -> Citation {
    let mut new = now.clone();
    if !has_moved {
        new.link.target.clone_from(&old.link.target);
    }
    if new.id == old.id {
        new.parts.clone_from(&old.parts);
    }
    if !is_checked {
        new.context.clone_from(&old.context);
        new.link.anchor.clone_from(&old.link.anchor);
    }
    new
}

/// The sides of disputes name their sources, and so do the rows of some saved answers.
pub(super) fn rename_origin(page: &mut Page, old: &Record, new: &Record) {
    let origin = |record: &Record| {
        Record {
            title: truncate(&record.title, 80),
            meta: record.meta.clone(),
            ..Record::default()
        }
        .origin()
    };
    let (before, after) = (origin(old), origin(new));
    if before == after {
        return;
    }
    let is_own = |citation: &Citation| citation.source == new.source;
    for block in page
        .blocks
        .iter_mut()
        .filter(|block| block.citations().any(is_own))
    {
        let is_dispute = block.as_dispute().is_some();
        for claim in claims_mut(std::slice::from_mut(block))
            .into_iter()
            .filter(|claim| !claim.is_persons())
        {
            let words = claim.plain();
            if is_dispute
                && !claim.is_cited()
                && words
                    .trim_end_matches(':')
                    .split("; ")
                    .any(|part| part == before)
            {
                claim.text = claim.text.replace(&escape(&before), &escape(&after));
            } else if claim.is_cited() && words == old.origin() {
                claim.text = escape(&after);
            } else if !is_dispute && !claim.is_cited() && words == truncate(&old.title, 60) {
                claim.text = escape(&truncate(&new.title, 60));
            }
        }
    }
}
