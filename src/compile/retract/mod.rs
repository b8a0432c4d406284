//! What a changed or retracted source does to the pages that cite it: sentences that lost their quotes go,
//! and other sources' passages fill the holes.

pub mod answers;
pub mod relinking;

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::error::{Error, ErrorCode};
use catena_notes::hash::PassageId;
use catena_notes::search::terms;
use catena_notes::{order, vault};
use catena_page::Claim;
use catena_page::Page;
use catena_page::citation::Citation;
use catena_page::record::Record;
use catena_page::schema::{ANSWER, OVERVIEW, SOURCE};
use catena_store::wiki::Wiki;

use crate::context::CompileContext;
use crate::evidence::headings;
use crate::evidence::numbers::{self, Verdict};
use crate::evidence::quote::{Quote, relevance};
use crate::report::{SourceOutcome, SourceReport};
use crate::select::task::SourceTask;
use crate::write::draft::Draft;
use crate::write::drafts::{Drafts, read_page};

const MAX_SPARE_SOURCES: usize = 6;
const MAX_SPARES: usize = 12;

/// The job that takes a source out, or the report of one that needs none.
pub fn task(wiki: &Wiki, path: &str) -> Result<SourceTask, SourceReport> {
    let Some(record) = wiki.catalog.record_of(path) else {
        // A saved answer can cite a source that was never compiled.
        let task = SourceTask {
            path: path.into(),
            source: None,
            old: None,
            fresh: Vec::new(),
            starts_over: true,
            topic: None,
        };
        let cites = |page: &String| {
            let text = wiki.text(page).unwrap_or_default();
            read_page(wiki, &task, page, &text)
                .citations()
                .any(|citation| task.loses(citation))
        };
        if !wiki.holds(path) && citing(wiki, &task).iter().any(cites) {
            return Ok(task);
        }
        let message = format!(
            "{path} is not a compiled source, so there is nothing to retract. The status lists the sources."
        );
        return Err(SourceReport::failed(
            path,
            Error::new(ErrorCode::NotFound, message),
        ));
    };
    let task = SourceTask::retract(Rc::clone(record));
    if record.is_active() || has_leftovers(wiki, &task) {
        return Ok(task);
    }
    Err(SourceReport {
        page: Some(record.page.clone()),
        ..SourceReport::new(path, SourceOutcome::Retracted)
    })
}

pub async fn withdraw(context: &CompileContext<'_>, task: &SourceTask, drafts: &mut Drafts) {
    let mut warnings = Vec::new();
    let passages = task
        .source
        .iter()
        .flat_map(|source| task.fresh.iter().map(|index| &source.passages[*index]));
    let fresh: String = passages.flat_map(|passage| [&passage.text, "\n"]).collect();
    for path in citing(context.wiki, task) {
        let Some(draft) = drafts.open(context.wiki, task, &path) else {
            continue;
        };
        if let Some(source) = &task.source {
            relinking::follow(context.wiki, task, source, draft);
        }
        let title = draft.title.clone();
        // An upgrade redoes what a compile wrote. A saved answer's quotes hold as long as the source has them.
        let keeps = task.source.as_ref().filter(|_| draft.kind == ANSWER);
        let loses = |citation: &Citation| {
            task.loses(citation)
                && keeps.is_none_or(|source| source.find(&citation.quote).is_none())
        };
        let gone = draft.page.strip(&|claim| {
            claim.citations.iter().any(loses)
                || (claim.is_cited() && is_outdated(task, claim, &title))
        });
        draft.page.strip_properties(&loses);
        let mut orphans: Vec<&Citation> = Vec::new();
        for citation in gone.iter().flat_map(|claim| &claim.citations) {
            if !loses(citation) && !orphans.iter().any(|orphan| orphan.is_same(citation)) {
                orphans.push(citation);
            }
        }
        warnings.extend(draft.page.lost_migrated(&draft.original).iter().map(|claim| {
            format!("{path} no longer says “{}” An earlier release wrote that, and may have missed a small edit of yours in it.", claim.plain())
        }));
        let removed = draft.page.removed_passages();
        let loses_removed = loses_any(task, &path, &removed);
        if loses_removed {
            // It may rest on a paragraph that a person has since edited or deleted.
            draft.page.set_description("");
        }
        if loses_removed || draft.page.blocks != draft.original.blocks {
            let coming: String = orphans
                .iter()
                .flat_map(|orphan| [&orphan.quote, "\n"])
                .collect();
            headings::follow(
                context.wiki,
                &path,
                &mut draft.page,
                &draft.original,
                &(coming + &fresh),
            );
            draft.page.note_withdrawn(&loses);
        }
        draft.stripped = draft.page.clone();

        let orphans = orphans
            .iter()
            .filter(|orphan| !removed.contains(&orphan.id));
        draft
            .incoming
            .extend(orphans.map(|orphan| Quote::from_page(context.wiki, orphan)));
        if !gone.is_empty() && ![ANSWER, OVERVIEW, SOURCE].contains(&draft.kind.as_str()) {
            let backfill = backfill(context, task, draft, &gone).await;
            draft.offer(backfill);
        }
        // An upgrade redoes the compiler's text, and a person's quotes still hold.
        let is_gone =
            |citation: &_| task.loses(citation) && (task.source.is_none() || !task.starts_over);
        if draft
            .page
            .blocks
            .iter()
            .any(|block| draft.page.corrected(block, &is_gone).is_some())
        {
            warnings.push(format!(
                "Your own text in {path} cites words that no longer hold. The status shows a correction."
            ));
        }
    }
    warnings
        .into_iter()
        .for_each(|warning| drafts.warnings.warn(warning));
}

/// The files that may cite the source: by its name, its old name or its page, those that its record lists, and
/// the overview. A merge or an unclosed fence can hide a link from the graph.
fn citing(wiki: &Wiki, task: &SourceTask) -> BTreeSet<String> {
    let vault = wiki.vault();
    let names = task
        .old
        .iter()
        .flat_map(|old| [&old.source, &old.page])
        .chain([&task.path]);
    let linking = names.flat_map(|path| vault.linking_to_name(vault::file_name(path)));
    let listed = task
        .old
        .iter()
        .flat_map(|old| {
            old.sent
                .keys()
                .chain([&old.page, &wiki.schema.layout.overview])
        })
        .map(String::as_str);
    // A retracted source's record lists no page.
    let merged = wiki
        .catalog
        .interleaved
        .iter()
        .filter(|_| task.source.is_none())
        .map(String::as_str);
    linking
        .chain(listed)
        .chain(merged)
        .filter(|path| wiki.can_cite(path))
        .map(String::from)
        .collect()
}

/// Whether the compiler's text still cites words that the source's record no longer has. A merge with another device's
/// work, or a page that was read-only, can leave such sentences behind.
pub fn has_leftovers(wiki: &Wiki, task: &SourceTask) -> bool {
    citing(wiki, task)
        .iter()
        .filter_map(|path| wiki.page(path))
        .any(|page| is_stale(task, &page))
}

/// Like [`has_leftovers`], for a source that nobody named. It looks only at the pages that can be mended, and unless the
/// source is retracted, only at those that show a merge, so that a compile with nothing to do stays fast.
pub fn has_returned(wiki: &Wiki, task: &SourceTask) -> bool {
    let paths = if task.source.is_some() {
        &wiki.catalog.interleaved & &citing(wiki, task)
    } else {
        citing(wiki, task)
    };
    paths
        .iter()
        .filter_map(|path| wiki.page(path))
        .any(|page| page.read_only.is_none() && is_stale(task, &page))
}

/// The job that takes a retracted source out once more, if a merge has brought some of it back.
pub fn again(wiki: &Wiki, record: &Rc<Record>) -> Option<SourceTask> {
    (!record.is_active())
        .then(|| SourceTask::retract(Rc::clone(record)))
        .filter(|task| has_returned(wiki, task))
}

fn is_stale(task: &SourceTask, page: &Page) -> bool {
    page.own_citations().any(|citation| task.loses(citation))
}

/// Whether one of these passages was sent to the page by the source, which no longer has it.
fn loses_any(task: &SourceTask, page: &str, passages: &BTreeSet<PassageId>) -> bool {
    let Some(sent) = task.old.as_ref().and_then(|old| old.sent.get(page)) else {
        return false;
    };
    let is_gone = |id: &PassageId| {
        task.source
            .as_ref()
            .is_none_or(|source| source.passages.iter().all(|passage| passage.id != *id))
    };
    sent.intersection(passages).any(is_gone)
}

/// Whether a sentence took a figure from beside its quotes or from the source's date, and the source no longer has it there.
fn is_outdated(task: &SourceTask, sentence: &Claim, subject: &str) -> bool {
    let (Some(source), Some(old)) = (&task.source, &task.old) else {
        return false;
    };
    let has_new_date = source.hash != old.hash && source.meta.published != old.meta.published;
    if !(has_new_date || task.has_new_words())
        || sentence
            .citations
            .iter()
            .any(|citation| citation.source != task.path)
    {
        return false;
    }
    let found = sentence
        .citations
        .iter()
        .filter_map(|citation| source.find(&citation.quote));
    let indexes = found.filter_map(|passage| {
        source
            .passages
            .iter()
            .position(|other| other.id == passage.id)
    });
    let passages: Vec<String> = indexes.map(|index| source.surroundings(index)).collect();
    let frame = format!(
        "{subject}\n{}\n{}",
        source.title,
        source.meta.published.as_deref().unwrap_or_default()
    );
    matches!(
        numbers::check(&sentence.plain(), &passages.join("\n"), &frame),
        Verdict::Absent(_)
    )
}

/// Passages that other sources sent to this page and that it does not cite, the closest to what went first.
async fn backfill(
    context: &CompileContext<'_>,
    task: &SourceTask,
    draft: &Draft,
    gone: &[Claim],
) -> Vec<Quote> {
    let wiki = context.wiki;
    let cited: BTreeSet<_> = draft.page.citations().map(|citation| citation.id).collect();
    let records: Vec<_> = wiki
        .vault()
        .backlinks(&draft.path)
        .into_iter()
        .filter_map(|page| wiki.catalog.records.get(page))
        .collect();
    let others = records.into_iter().filter(|record| {
        record.is_active() && task.old.as_ref().is_none_or(|old| old.page != record.page)
    });
    let unused = others
        .filter_map(|record| Some((record, record.sent.get(&draft.path)? - &cited)))
        .filter(|(_, ids)| !ids.is_empty());
    let hole = gone
        .iter()
        .flat_map(|sentence| terms(&sentence.plain()))
        .collect();
    let mut ranked: Vec<(f32, Quote)> = Vec::new();
    for (record, ids) in unused.take(MAX_SPARE_SOURCES) {
        let Ok(source) = context.sources.get(&record.source).await else {
            continue;
        };
        for (index, passage) in source
            .passages
            .iter()
            .enumerate()
            .filter(|(_, passage)| ids.contains(&passage.id))
        {
            ranked.push((
                relevance(&passage.text, &hole),
                Quote::from_source(wiki, &source, index),
            ));
        }
    }
    order::sort_descending(&mut ranked, |(score, ..)| f64::from(*score));
    ranked
        .into_iter()
        .take((gone.len() * 2).min(MAX_SPARES))
        .map(|(_, quote)| quote)
        .collect()
}
