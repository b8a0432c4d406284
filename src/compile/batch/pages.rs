//! Writes the pages of a window. Each page that any of its sources touches is written once.

use std::collections::BTreeSet;

use catena_formats::{Document, Source};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::{message, order, vault};
use catena_page::names::file_stem;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::wiki::Wiki;

use super::changes::{SourcePart, WindowChanges};
use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::plan::{Plan, Subject};
use crate::retract;
use crate::select::task::SourceTask;
use crate::write::draft::Draft;
use crate::write::drafts::Drafts;
use crate::write::overview::News;
use crate::write::routing::{self, MIN_SENTENCES, Routed};
use crate::write::{comparison, copying, write};

const MAX_KEY_PASSAGES: usize = 16;

/// Takes the sources from their plans to changes that are ready to be staged. With several sources, it fails where a page
/// cannot be written, since one of them may be the cause.
pub async fn changes(
    context: &CompileContext<'_>,
    sources: &[(&SourceTask, &Plan)],
) -> Result<WindowChanges> {
    let mut drafts = Drafts::default();
    let mut parts = Vec::new();
    for (task, plan) in sources {
        drafts.warnings = plan.warnings.clone();
        retract::withdraw(context, task, &mut drafts).await;
        parts.push(SourcePart {
            warnings: std::mem::take(&mut drafts.warnings),
            ..SourcePart::default()
        });
    }
    // A summary is written from its own source's key passages, and not from what a withdrawal leaves over.
    for draft in drafts.all.iter_mut().filter(|draft| draft.kind == SOURCE) {
        draft.incoming.clear();
    }
    for ((task, plan), part) in sources.iter().zip(&mut parts) {
        part.page = open_source_page(context, task, plan, &mut drafts)?;
    }
    route(context, sources, &mut drafts, &mut parts).await;
    let mut drafts = drafts.all;
    for draft in &mut drafts {
        // One source's withdrawal may have offered the quotes that another's takes away.
        let is_fresh = |quote: &Quote, task: &SourceTask| {
            quote
                .position
                .is_some_and(|(at, _)| task.fresh.binary_search(&at).is_ok())
        };
        draft
            .orphans
            .retain(|orphan| !sources.iter().any(|(task, _)| task.loses(orphan)));
        draft.incoming.retain(|quote| {
            !sources
                .iter()
                .any(|(task, _)| task.loses(&quote.citation) && !is_fresh(quote, task))
        });
    }
    leave_wanted(
        sources,
        &mut drafts,
        &mut parts,
        &routing::has_enough_passages,
    );

    refuse_read_only(context.wiki, &drafts)?;
    if !context.model.is_builtin() {
        let proposed: Vec<_> = sources
            .iter()
            .flat_map(|(_, plan)| &plan.comparisons)
            .collect();
        let topic = sources[0]
            .0
            .topic
            .as_ref()
            .map(|topic| file_stem(topic))
            .unwrap_or_default();
        comparison::start_proposed(context, &mut drafts, &proposed, &topic);
    }
    let failure = write(context, &mut drafts, |draft| !draft.is_derived()).await?;
    if let Some(error) = failure.filter(|_| sources.len() > 1) {
        return Err(error);
    }
    retract::restore_orphans(&mut drafts);
    retract::drop_waiting_labels(context.wiki, &mut drafts);
    collect_results(sources, &mut drafts, &mut parts);
    // However thin, a page must stay if a fact has moved to it, or if it leads to others.
    let moved: BTreeSet<_> = drafts.iter().flat_map(Draft::given_up).collect();
    leave_wanted(sources, &mut drafts, &mut parts, &|draft| {
        draft.claim_count() >= MIN_SENTENCES
            || !draft.children.is_empty()
            || !draft.page.passages().is_disjoint(&moved)
    });

    if !context.model.is_builtin() {
        comparison::prepare(context.wiki, &mut drafts);
    }
    // A comparison that cannot be written has its warning, and is no reason to lose the pages.
    match write(context, &mut drafts, |draft| {
        draft.is_derived() && draft.kind != OVERVIEW
    })
    .await
    {
        Err(error) if !catena_store::model::is_bad_reply(&error) => return Err(error),
        _ => collect_results(sources, &mut drafts, &mut parts),
    }
    drafts.retain(|draft| draft.base.is_some() || !draft.is_derived() || draft.claim_count() > 0);

    refuse_read_only(context.wiki, &drafts)?;

    for ((task, _), part) in sources.iter().zip(&mut parts) {
        finish_source(context, task, part, &mut drafts);
    }
    let take_page = |part: &SourcePart| {
        Some(drafts.remove(drafts.iter().position(|draft| draft.path == part.page)?))
    };
    let source_pages = parts.iter().filter_map(take_page).collect();
    Ok(WindowChanges {
        drafts,
        parts,
        source_pages,
        news: News::default(),
    })
}

/// A page that exists is left alone if it is read-only. One that cannot be created fails its source.
fn refuse_read_only(wiki: &Wiki, drafts: &[Draft]) -> Result<()> {
    let Some(draft) = drafts
        .iter()
        .find(|draft| wiki.read_only.contains(&draft.path))
    else {
        return Ok(());
    };
    let message = message!(
        page_not_permitted,
        "{path} cannot be written. Check the permissions of the file and its folder.",
        path = draft.path
    );
    Err(Error::new(ErrorCode::Unreadable, message))
}

/// The path that a source's page has, or will have.
pub fn source_page(wiki: &Wiki, task: &SourceTask) -> String {
    match (&task.old, &task.source) {
        (Some(record), _) => record.page.clone(),
        (None, Some(source)) => wiki.source_page(source),
        (None, None) => wiki.source_page(&Source::new(&task.path, Document::default())),
    }
}

/// Opens or starts a source's own page, and offers it the passages that say what the source is.
fn open_source_page(
    context: &CompileContext,
    task: &SourceTask,
    plan: &Plan,
    drafts: &mut Drafts,
) -> Result<String> {
    let wiki = context.wiki;
    let path = source_page(wiki, task);
    if task.old.is_none() {
        drafts
            .all
            .push(Draft::start(context, &path, vault::title(&path), SOURCE));
    }
    let Some(draft) = drafts.open(wiki, &path) else {
        let reason = wiki
            .page(&path)
            .and_then(|page| page.read_only)
            .map_or_else(
                || message!(because_unreadable, "it cannot be read"),
                catena_page::ReadOnly::reason,
            );
        let message = message!(
            source_page_read_only,
            "The source's page {path} cannot be written, because {reason}.",
            path,
            reason
        );
        return Err(Error::new(ErrorCode::Unreadable, message));
    };
    let Some(source) = &task.source else {
        return Ok(path);
    };
    // A summary that an edit has left whole is not written again.
    if draft.claim_count() >= draft.original.own_claims().count().max(1) {
        return Ok(path);
    }
    let mut removed = wiki.removed_passages(&source.path);
    // The person may have removed the same words when another source brought them.
    let fed = plan
        .subjects
        .iter()
        .filter_map(|subject| wiki.page(&subject.existing_page(wiki)?));
    removed.extend(fed.flat_map(|page| page.removed_passages()));
    let key = plan
        .key
        .iter()
        .step_by(plan.key.len().div_ceil(MAX_KEY_PASSAGES).max(1));
    let key = key.filter(|at| !removed.contains(&source.passages[**at].id));
    draft.offer(key.map(|at| Quote::from_source(wiki, source, *at)));
    if plan.chunks == 0 {
        copying::write(draft);
    } else {
        draft.given.push(format!(
            "The file of {} is named {}",
            source.title,
            vault::file_name(&source.path)
        ));
        let fed: BTreeSet<&str> = plan
            .subjects
            .iter()
            .map(|subject| subject.name.as_str())
            .collect();
        draft.briefs.push(format!(
            "{} It feeds: {}.",
            plan.about,
            Vec::from_iter(fed).join("; ")
        ));
        draft
            .gists
            .extend(plan.subjects.iter().map(|subject| subject.gist.clone()));
    }
    Ok(path)
}

/// Routes every subject, in the order in which the pages are to be written. The sources' own pages come last.
async fn route(
    context: &CompileContext<'_>,
    sources: &[(&SourceTask, &Plan)],
    drafts: &mut Drafts,
    parts: &mut [SourcePart],
) {
    let mut subjects: Vec<(usize, &Subject)> = Vec::new();
    for (at, (task, plan)) in sources.iter().enumerate() {
        subjects.extend(plan.subjects.iter().map(|subject| (at, subject)));
        if let Some(source) = &task.source {
            parts[at].unread.extend(
                plan.unread
                    .iter()
                    .map(|position| source.passages[*position].id),
            );
        }
    }
    order::sort_by_key(&mut subjects, |(_, subject)| subject.rank);
    for (at, subject) in &subjects {
        let (task, part) = (sources[*at].0, &mut parts[*at]);
        let Some(source) = &task.source else { continue };
        let mut routed = Routed::default();
        routing::route(context, drafts, task, source, subject, &mut routed).await;
        part.warnings.add(std::mem::take(&mut drafts.warnings));
        part.unread.extend(
            routed
                .blocked
                .iter()
                .map(|position| source.passages[*position].id),
        );
        for (path, positions) in routed.missing {
            part.missing.entry(path).or_default().extend(
                positions
                    .iter()
                    .map(|position| source.passages[*position].id),
            );
        }
    }
    for (_, subject) in subjects
        .iter()
        .filter(|(_, subject)| !subject.parent.is_empty())
    {
        routing::set_parent(context.wiki, drafts, subject);
    }
    let (own, subjects): (Vec<Draft>, Vec<Draft>) =
        drafts.all.drain(..).partition(|draft| draft.kind == SOURCE);
    drafts.all = subjects.into_iter().chain(own).collect();
}

/// Takes out the new pages that are too thin. Their sources note them as wanted, and add to them once they earn a page.
fn leave_wanted(
    sources: &[(&SourceTask, &Plan)],
    drafts: &mut Vec<Draft>,
    parts: &mut [SourcePart],
    is_enough: &dyn Fn(&Draft) -> bool,
) {
    drafts.retain(|draft| {
        // A child page was sent nothing: it holds what its parent gave up.
        let stays = draft.base.is_some() || draft.sent.is_empty() || is_enough(draft);
        for ((task, _), part) in sources.iter().zip(parts.iter_mut()) {
            if !stays && draft.sent.contains_key(&task.path) {
                part.warnings.wanted.push(draft.title.clone());
            }
        }
        stays
    });
}

/// Hands each page's warnings to the first source that fed it, and its unwritten passages to theirs.
fn collect_results(
    sources: &[(&SourceTask, &Plan)],
    drafts: &mut [Draft],
    parts: &mut [SourcePart],
) {
    for draft in drafts {
        let has_fed = |at: &usize| {
            draft.sent.contains_key(&sources[*at].0.path) || parts[*at].page == draft.path
        };
        let first = (0..sources.len()).find(has_fed).unwrap_or(0);
        for warning in draft.warnings.drain(..) {
            parts[first].warnings.warn(warning);
        }
        for citation in draft.unwritten.drain(..).filter(|_| draft.kind != SOURCE) {
            if let Some(at) = sources
                .iter()
                .position(|(task, _)| task.path == citation.source)
            {
                parts[at].unread.insert(citation.id);
            }
        }
    }
}

fn finish_source(
    context: &CompileContext,
    task: &SourceTask,
    part: &mut SourcePart,
    drafts: &mut [Draft],
) {
    let Some(source) = task.source.as_ref().filter(|_| task.old.is_none()) else {
        return;
    };
    let fed: BTreeSet<&String> = drafts.iter().flat_map(|draft| draft.sent.keys()).collect();
    if !task.fresh.is_empty()
        && !fed.contains(&task.path)
        && part.unread.is_empty()
        && part.missing.is_empty()
    {
        part.warnings.warn(message!(
            feeds_no_page,
            "Too little was found in it on any subject, so it feeds no page."
        ));
    }
    // A source's page is not left blank.
    let is_kept_out = |id| {
        drafts
            .iter()
            .any(|draft| draft.page.removed_passages().contains(id))
    };
    let is_blank = |draft: &Draft| draft.path == part.page && draft.claim_count() == 0;
    let Some(blank) = drafts.iter().position(is_blank) else {
        return;
    };
    if let Some(at) = source
        .passages
        .iter()
        .position(|passage| !is_kept_out(&passage.id))
    {
        drafts[blank].offer([Quote::from_source(context.wiki, source, at)]);
        copying::write(&mut drafts[blank]);
    }
}
