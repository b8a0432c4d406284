//! One source's way from its plan to an outcome that is ready to land.

use std::collections::BTreeSet;

use catena_formats::{Document, Source};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::order;
use catena_page::Claim;
use catena_page::Page;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_page::{Block, Kind};

use super::draft::Draft;
use super::drafts::{Drafts, MIN_SENTENCES};
use super::outcome::SourceChanges;
use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::plan::Plan;
use crate::select::task::SourceTask;
use crate::{retract, write};

const MAX_SUMMARY_SENTENCES: usize = 8;

pub async fn outcome(
    context: &CompileContext<'_>,
    task: &SourceTask,
    plan: &Plan,
) -> Result<SourceChanges> {
    let mut drafts = Drafts {
        warnings: plan.warnings.clone(),
        ..Drafts::default()
    };
    retract::withdraw(context, task, &mut drafts).await;
    let mut unread: BTreeSet<usize> = plan.unread.clone();
    if let Some(source) = &task.source {
        unread.extend(drafts.route(context, task, source, plan).await);
    }
    if task.old.is_none() && !task.fresh.is_empty() && plan.subjects.is_empty() && unread.is_empty()
    {
        drafts
            .warnings
            .warn("No subject was found in it, so it feeds no page.");
    }
    let mut source_page = source_page(context, task, &mut drafts)?;
    summarise(context, task, plan, &mut source_page);

    // The overview is written once for the whole batch.
    let overview = drafts.all.iter_mut().find(|draft| draft.kind == OVERVIEW);
    let overview_lost = overview
        .as_ref()
        .is_some_and(|draft| draft.page.blocks != draft.original.blocks);
    let mut for_overview = overview
        .map(|draft| std::mem::take(&mut draft.incoming))
        .unwrap_or_default();
    if task.old.is_none() || overview_lost {
        for_overview.extend(
            source_page
                .page
                .citations()
                .map(|citation| quote_of(context, task, citation)),
        );
    }

    let written = write::write(context, &mut drafts.all).await?;
    let Drafts {
        all: mut drafts,
        mut warnings,
        missed,
    } = drafts;
    warnings.add(written.warnings);
    drafts.retain(|draft| {
        let is_thin = draft.base.is_none() && draft.sentence_count() < MIN_SENTENCES;
        warnings.wanted.extend(is_thin.then(|| draft.title.clone()));
        !is_thin
    });
    for draft in drafts
        .iter_mut()
        .filter(|draft| draft.kind != OVERVIEW && draft.is_changed())
    {
        draft.page.follow_lead(&draft.stripped);
        draft.page.describe();
    }
    drafts.iter_mut().for_each(Draft::release_if_unchanged);

    let passages = task
        .source
        .as_ref()
        .map_or(&[][..], |source| &source.passages);
    let failed = written
        .failed
        .iter()
        .filter(|citation| citation.source == task.path)
        .map(|citation| citation.id);
    Ok(SourceChanges {
        unread: unread
            .iter()
            .map(|index| passages[*index].id)
            .chain(failed)
            .collect(),
        drafts,
        source_page,
        warnings,
        missed,
        for_overview: (overview_lost || task.old.is_none()).then_some(for_overview),
    })
}

fn source_page(context: &CompileContext, task: &SourceTask, drafts: &mut Drafts) -> Result<Draft> {
    let Some(old) = &task.old else {
        let unread = || Source::new(&task.path, Document::default());
        let path = task.source.as_ref().map_or_else(
            || context.wiki.source_page(&unread()),
            |source| context.wiki.source_page(source),
        );
        return Ok(Draft::new(
            &path,
            task.title(),
            SOURCE,
            None,
            Page::new(SOURCE, &context.host.now().date),
        ));
    };
    drafts.open(context.wiki, &old.page);
    match drafts.all.iter().position(|draft| draft.path == old.page) {
        Some(at) => Ok(drafts.all.remove(at)),
        None => {
            let reason = context
                .wiki
                .page(&old.page)
                .and_then(|page| page.read_only)
                .unwrap_or("it cannot be read");
            Err(Error::new(
                ErrorCode::Unreadable,
                format!(
                    "The source's page {} cannot be written, because {reason}.",
                    old.page
                ),
            ))
        }
    }
}

/// Takes a sentence from each chunk's summary in turn, so that a long source's end is covered too.
fn summarise(context: &CompileContext, task: &SourceTask, plan: &Plan, draft: &mut Draft) {
    let lost = draft
        .original
        .own_claims()
        .count()
        .saturating_sub(draft.sentence_count());
    let room = if task.old.is_none() || task.starts_over {
        MAX_SUMMARY_SENTENCES
    } else {
        lost.max(2_usize.saturating_sub(draft.sentence_count()))
    };
    let step = plan.summaries.len().div_ceil(MAX_SUMMARY_SENTENCES).max(1);
    let numbered =
        plan.summaries
            .iter()
            .step_by(step)
            .enumerate()
            .flat_map(|(chunk, sentences)| {
                sentences
                    .iter()
                    .enumerate()
                    .map(move |(rank, sentence)| (rank, chunk, sentence))
            });
    let removed = draft.page.removed_passages();
    let mut chosen: Vec<_> = numbered
        .filter(|(.., sentence)| {
            !sentence
                .citations
                .iter()
                .any(|citation| removed.contains(&citation.id))
        })
        .collect();
    order::sort_by_key(&mut chosen, |(rank, ..)| *rank);
    chosen.truncate(room);
    order::sort_by_key(&mut chosen, |(_, chunk, _)| *chunk);
    let mut sentences: Vec<Claim> = chosen
        .into_iter()
        .map(|(.., sentence)| sentence.clone())
        .collect();
    if let Some(source) = task
        .source
        .as_ref()
        .filter(|_| sentences.is_empty() && draft.base.is_none())
    {
        sentences = crate::plan::builtin::verbatim(&Quote::from_source(context.wiki, source, 0));
    }
    draft.incoming.clear();
    let first = draft
        .page
        .blocks
        .iter_mut()
        .find(|block| matches!(block.kind, Kind::Paragraph(_)) && !block.is_persons());
    match first.map(|block| &mut block.kind) {
        _ if sentences.is_empty() => {}
        Some(Kind::Paragraph(claims)) => claims.extend(sentences),
        _ => draft.page.blocks.insert(0, Block::paragraph(sentences)),
    }
}

/// A new source has no record yet from which to take its title and date.
fn quote_of(
    context: &CompileContext,
    task: &SourceTask,
    citation: &catena_page::citation::Citation,
) -> Quote {
    let found = task.source.as_ref().and_then(|source| {
        Some((
            source,
            source
                .passages
                .iter()
                .position(|passage| passage.id == citation.id)?,
        ))
    });
    found.map_or_else(
        || Quote::from_page(context.wiki, citation),
        |(source, index)| Quote::from_source(context.wiki, source, index),
    )
}
