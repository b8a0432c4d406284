//! Writes pages again from their quotes, as a person says or to fit the schema, and makes comparison pages.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::order;
use catena_notes::search::terms;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::model::tokens;
use catena_store::wiki::editor::Editor;

use crate::context::CompileContext;
use crate::evidence::quote::{Quote, relevance};
use crate::write::draft::Draft;
use crate::write::overview::{self, News};
use crate::write::{comparison, staging, write};

/// Unused passages that a revision is shown, so that it can expand or correct.
const MAX_SPARE_TOKENS: usize = 5000;
const MAX_SPARE_SOURCES: usize = 12;

const TIDY: &str = "Revise it: organise it afresh by these instructions and the wiki's rules, and say once what it says twice.";
const AS_ASKED: &str = "Revise it as the owner asks below. The new passages are there in case that needs them; list under \
    Dropped whatever you leave out of the present text.";

/// Revises the pages at these paths. The context's notes are the person's instructions. A page that cannot be written
/// has a warning.
pub async fn revise(context: &CompileContext<'_>, paths: &[String]) -> Result<Vec<Draft>> {
    let wiki = context.wiki;
    let is_instructed = !context.notes.is_empty();
    let mut drafts = Vec::new();
    for mut draft in paths.iter().filter_map(|path| Draft::open(wiki, path)) {
        draft.may_shrink = is_instructed;
        draft
            .briefs
            .push(if is_instructed { AS_ASKED } else { TIDY }.into());
        if draft.kind == OVERVIEW {
            overview::ready(wiki, &mut draft, &News::default(), true);
        } else if draft.is_derived() {
            let subjects = comparison::subjects_of(wiki, &[], &draft.path);
            comparison::ready(wiki, &[], &mut draft, &subjects);
        } else {
            draft.revise_from = Some(0);
            let spares = spare_passages(context, &draft).await;
            draft.offer(spares);
        }
        drafts.push(draft);
    }
    write(context, &mut drafts, |_| true).await?;
    Ok(drafts)
}

/// What the page's sources sent it and it does not cite, the closest to the instruction first.
async fn spare_passages(context: &CompileContext<'_>, draft: &Draft) -> Vec<Quote> {
    let wiki = context.wiki;
    if context.notes.is_empty() || draft.kind == SOURCE {
        return Vec::new();
    }
    let cited: BTreeSet<_> = draft
        .page
        .citations()
        .flat_map(|citation| citation.passages())
        .collect();
    let wanted: BTreeSet<String> = terms(&context.notes.join(" ")).into_iter().collect();
    let records: Vec<_> = wiki
        .vault()
        .backlinks(&draft.path)
        .into_iter()
        .filter_map(|page| wiki.catalog.records.get(page))
        .collect();
    let unused = records
        .into_iter()
        .filter_map(|record| Some((record, record.sent.get(&draft.path)? - &cited)));
    let mut quotes = Vec::new();
    for (record, ids) in unused
        .filter(|(record, ids)| record.is_active() && !ids.is_empty())
        .take(MAX_SPARE_SOURCES)
    {
        let Ok(source) = context.sources.get(&record.source).await else {
            continue;
        };
        if !wiki.may_send(&source) {
            continue;
        }
        let ids = &ids - &wiki.removed_passages(&record.source);
        let positions =
            (0..source.passages.len()).filter(|at| ids.contains(&source.passages[*at].id));
        quotes.extend(positions.map(|at| Quote::from_source(wiki, &source, at)));
    }
    order::sort_descending(&mut quotes, |quote| {
        f64::from(relevance(&quote.citation.quote, &wanted))
    });
    let limit = MAX_SPARE_TOKENS.min(context.model.context() / 16);
    tokens::batches(&quotes, limit, Quote::tokens)
        .first()
        .map(|batch| batch.to_vec())
        .unwrap_or_default()
}

/// Writes a new page that compares the pages at these paths.
pub async fn compare(
    context: &CompileContext<'_>,
    name: &str,
    subjects: &[String],
) -> Result<Vec<Draft>> {
    let mut draft = comparison::start(context, name, subjects, "");
    comparison::ready(context.wiki, &[], &mut draft, subjects);
    let mut drafts = vec![draft];
    write(context, &mut drafts, |_| true).await?;
    Ok(drafts)
}

/// Stages drafts that were written outside a compile, and lists them with the sources that they now cite.
/// It fails with `Conflict` if one of their pages or sources has gone meanwhile.
pub fn stage(editor: &mut Editor, drafts: &[Draft]) -> Result<()> {
    if !drafts
        .iter()
        .all(|draft| staging::fits(editor, draft, &|_| false, false))
    {
        let message = message!(
            page_changed_meanwhile,
            "A page or one of its sources went while this ran. Try again."
        );
        return Err(catena_notes::error::Error::new(
            catena_notes::error::ErrorCode::Conflict,
            message,
        ));
    }
    staging::put_pages(editor, drafts);
    for (source, pages) in staging::deliveries(drafts) {
        staging::credit_source(editor, source, &pages);
    }
    staging::unlink_unwritten(editor, drafts);
    Ok(())
}
