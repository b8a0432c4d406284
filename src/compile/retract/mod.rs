//! What a changed or retracted source does to the pages that cite it: claims that lost their quotes go, those that
//! leaned on changed words are written again, and other passages fill the holes.

pub mod answers;
mod context;
mod reports;

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::error::{Error, ErrorCode};
use catena_notes::hash::PassageId;
use catena_notes::message::Message;
use catena_notes::search::terms;
use catena_notes::{message, order};
use catena_page::schema::{ANSWER, OVERVIEW, SOURCE};
use catena_page::{Basis, Block, Citation, Claim, Kind, Page, Role, claims_mut, placed, retain};
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::property_links::{PARENT, linked_pages};

use crate::context::CompileContext;
use crate::evidence::quote::{Quote, relevance};
use crate::evidence::{headings, names_and_codes};
use crate::report::{SourceOutcome, SourceReport};
use crate::select::relinking;
use crate::select::task::SourceTask;
use crate::write::draft::{Draft, POINTER};
use crate::write::drafts::Drafts;

const MAX_BACKFILL_SOURCES: usize = 6;
const MAX_BACKFILL: usize = 12;
/// What a page that lost a source's work gets of it again.
const MAX_RESENT: usize = 80;

/// The task that takes a source out, or the report of one that needs none.
pub fn task(wiki: &Wiki, path: &str, is_quoted: bool) -> Result<SourceTask, SourceReport> {
    let Some(record) = wiki.catalog.record_of(path) else {
        // A saved answer or a conversation can cite a source that was never compiled.
        let task = SourceTask::retract(path, None);
        let cites = |page: Page| page.citations().any(|citation| task.loses(citation));
        if !wiki.holds(path)
            && (is_quoted
                || task
                    .citing(wiki)
                    .iter()
                    .filter_map(|page| wiki.page(page))
                    .any(cites))
        {
            return Ok(task);
        }
        let message = message!(
            nothing_to_retract,
            "{path} is not a compiled source, so there is nothing to retract. The status lists the sources.",
            path
        );
        return Err(SourceReport::failed(
            path,
            Error::new(ErrorCode::NotFound, message),
        ));
    };
    let task = SourceTask::retract(path, Some(Rc::clone(record)));
    if record.is_active() || task.has_leftovers(wiki) {
        return Ok(task);
    }
    Err(SourceReport {
        page: Some(record.page.clone()),
        ..SourceReport::new(path, SourceOutcome::Retracted)
    })
}

/// Opens the pages that cite the source, takes out what no longer holds, and gives each the quotes to write in again.
pub async fn withdraw(context: &CompileContext<'_>, task: &SourceTask, drafts: &mut Drafts) {
    let wiki = context.wiki;
    let mut warnings = task.warnings.clone();
    // The overview comes last, since its questions are drawn from the other pages.
    let mut paths = Vec::from_iter(task.citing(wiki));
    order::sort_by_key(&mut paths, |path| {
        usize::from(*path == wiki.schema.layout.overview)
    });
    let (mut gone_before, mut parents) = (String::new(), BTreeSet::new());
    for path in &paths {
        let Some(draft) = drafts.open(wiki, path) else {
            continue;
        };
        let drawn_from = if draft.kind == OVERVIEW {
            gone_before.as_str()
        } else {
            ""
        };
        let gone = take_out(wiki, task, draft, drawn_from, &mut warnings);
        gone_before.extend(gone.iter().map(|claim| claim.plain() + "\n"));
        if !gone.is_empty() && ![ANSWER, OVERVIEW, SOURCE].contains(&draft.kind.as_str()) {
            let backfill = backfill(context, task, draft, &gone).await;
            draft.offer(backfill);
        }
        if !gone.is_empty() {
            parents.extend(linked_pages(wiki, &draft.page, PARENT, path));
            parents.extend(pointing_to(wiki, path));
        }
        if let (Some(source), Some(positions)) = (&task.source, task.resend.get(path)) {
            for id in task
                .old
                .iter()
                .flat_map(|old| wiki.forgotten_removals(old, path))
            {
                draft.page.keep_out(id);
            }
            draft.offer(Quote::best_of(wiki, source, positions, MAX_RESENT));
        }
    }
    // A heading may have stayed on the page from which its section moved, or from which a rewrite took its sentence.
    let names = withdrawn_names(task, &gone_before);
    paths.retain(|path| !names.is_empty() && !parents.contains(path));
    parents.retain(|path| wiki.can_cite(path));
    let fresh = fresh_text(task);
    let moved = parents.iter().map(|path| (path, &gone_before));
    for (path, gone) in moved.chain(paths.iter().map(|path| (path, &names))) {
        if let Some(draft) = drafts.open(wiki, path) {
            let before = draft.page.clone();
            let mut coming = fresh.clone();
            let waiting = draft.incoming.iter();
            coming.extend(waiting.flat_map(|quote| [&quote.citation.quote, "\n"]));
            headings::follow(wiki, path, &mut draft.page, &before, &coming, gone);
            draft.stripped = draft.page.clone();
        }
    }
    for warning in warnings {
        drafts.warnings.warn(warning);
    }
}

/// The names, years and codes of the claims that have `gone`, less those that the source still has.
fn withdrawn_names(task: &SourceTask, gone: &str) -> String {
    let mut names = Vec::from_iter(gone.lines().flat_map(names_and_codes));
    if names.is_empty() {
        return String::new();
    }
    let passages = task.source.iter().flat_map(|source| &source.passages);
    let held = BTreeSet::from_iter(passages.flat_map(|passage| terms(&passage.text)));
    names.retain(|name| terms(name).iter().any(|term| !held.contains(term)));
    names.join(" ")
}

/// The pages that link to this one and have what a split leaves behind. After a merge, no `parent` names them.
fn pointing_to(wiki: &Wiki, path: &str) -> Vec<String> {
    let vault = wiki.vault();
    let has_pointer = |from: &&str| {
        let text = vault.text(from);
        text.is_some_and(|text| text.lines().any(|line| line.starts_with(POINTER)))
    };
    let linking = vault.backlinks(path).into_iter();
    linking.filter(has_pointer).map(String::from).collect()
}

/// Puts back, in their own words, the quotes that shared a sentence with a lost one and that no page has taken up again.
pub fn restore_orphans(drafts: &mut [Draft]) {
    for at in 0..drafts.len() {
        for orphan in drafts[at].orphans.clone() {
            let is_cited = |draft: &Draft| {
                let is_family =
                    draft.path == drafts[at].path || drafts[at].children.contains(&draft.path);
                let keeps = |claim: &Claim| {
                    claim.basis == Basis::Stated
                        && (claim.support.contains(&orphan.id)
                            || claim.citations.iter().any(|cited| cited.overlaps(&orphan)))
                };
                is_family && draft.page.own_claims().any(keeps)
            };
            if !drafts.iter().any(is_cited) {
                let page = &mut drafts[at].page;
                page.append("", &[], Block::paragraph(Claim::quoting(&orphan)));
                page.describe();
            }
        }
    }
}

/// A heading stays while its source's new words may bear it out. Where none of them came to the page, it goes after all.
pub fn drop_waiting_labels(wiki: &Wiki, drafts: &mut [Draft]) {
    for draft in drafts.iter_mut().filter(|draft| !draft.is_derived()) {
        let blocks = &draft.stripped.blocks;
        if *blocks != draft.original.blocks && *blocks == draft.page.blocks {
            headings::follow(wiki, &draft.path, &mut draft.page, &draft.original, "", "");
            draft.stripped.blocks.clone_from(&draft.page.blocks);
        }
    }
}

/// Stages what else goes with a retracted source: its transcriptions, its maps, its lines in generated reports, and its
/// claims in the copies that sync has left of pages.
pub fn finish(editor: &mut Editor, task: &SourceTask, source_page: &str) {
    crate::transcribe::transcript::retract(editor, &task.path);
    crate::code::retract(editor, &task.path, source_page);
    if let Some(record) = &task.old {
        reports::withdraw(editor, record);
    }
    for path in editor.conflicted_copies() {
        let mut page = editor.page(&path).unwrap_or_default();
        let loses = |citation: &Citation| task.loses(citation);
        if page.read_only.is_none()
            && !page
                .strip(&|claim| claim.citations.iter().any(loses))
                .is_empty()
        {
            page.strip_properties(&loses);
            page.describe_afresh();
            editor.put(&path, Some(page.render()));
        }
    }
}

/// Takes the task's claims out of one page, queues their other quotes, and returns the claims. `gone_elsewhere` is what
/// the pages that it is drawn from have lost.
fn take_out(
    wiki: &Wiki,
    task: &SourceTask,
    draft: &mut Draft,
    gone_elsewhere: &str,
    warnings: &mut Vec<Message>,
) -> Vec<Claim> {
    let (path, title) = (draft.path.clone(), draft.title.clone());
    let before = draft.page.clone();
    // An upgrade redoes what a compile wrote. A saved answer's quotes hold as long as the source has them.
    let is_answer = draft.kind == ANSWER;
    let loses = |citation: &Citation| task.loses(citation) && !(is_answer && task.holds(citation));
    let is_reopened = |claim: &Claim| context::is_reopened(wiki, task, claim, &title);
    // Nobody writes an answer or a summary again, and a claim that is disputed or struck must keep its place.
    let is_rewritten = ![ANSWER, SOURCE].contains(&draft.kind.as_str());
    for block in &mut draft.page.blocks {
        let is_disputed = block.as_dispute().is_some();
        for claim in claims_mut(std::slice::from_mut(block)) {
            if (!is_rewritten || is_disputed || claim.superseded)
                && !claim.is_persons()
                && is_reopened(claim)
            {
                let quotes: Vec<&str> = claim
                    .citations
                    .iter()
                    .map(|citation| citation.quote.as_str())
                    .collect();
                claim.text = Claim::label(&quotes.join(" ")).text;
            }
        }
    }
    let gone = draft
        .page
        .strip(&|claim| claim.citations.iter().any(loses) || is_reopened(claim));
    draft.page.strip_properties(&loses);
    if task.source.is_none() && task.old.as_ref().is_some_and(|old| old.page == path) {
        // Its own page's questions and lead-ins are all about it.
        let labels = placed(&draft.page.blocks).into_iter();
        let mut verdicts =
            Vec::from_iter(labels.map(|at| at.claim.is_cited() || at.role == Role::Heading))
                .into_iter();
        retain(&mut draft.page.blocks, &mut |_| {
            verdicts.next().unwrap_or(true)
        });
    }
    for claim in draft.page.lost_migrated(&before) {
        warnings.push(message!(
            migrated_claim_withdrawn,
            "{path} no longer says “{text}” An earlier release wrote that, and may have missed a small edit of yours in it.",
            path,
            text = claim.plain()
        ));
    }

    let removed = draft.page.removed_passages();
    let mut orphans: Vec<&Citation> = Vec::new();
    for citation in gone.iter().flat_map(|claim| &claim.citations) {
        if !loses(citation)
            && !removed.contains(&citation.id)
            && !orphans.iter().any(|orphan| orphan.is_same(citation))
        {
            orphans.push(citation);
        }
    }
    let mut stated = if orphans.is_empty() {
        Vec::new()
    } else {
        placed(&before.blocks)
    };
    stated.retain(|at| {
        at.role != Role::Excerpt && at.claim.basis == Basis::Stated && !at.claim.superseded
    });
    let was_stated = |citation: &&&Citation| stated.iter().any(|at| at.claim.cites(citation));
    if is_rewritten && !draft.is_derived() {
        draft.orphans.extend(
            orphans
                .iter()
                .filter(was_stated)
                .map(|orphan| (*orphan).clone()),
        );
    }
    draft.orphans.retain(|orphan| !loses(orphan));
    // A description may have drawn on a passage that no claim cites.
    if loses_any(task, &path, &|_| true) && !draft.page.unstated_description().is_empty() {
        draft.page.describe_afresh();
    }
    let loses_removed = loses_any(task, &path, &|id| removed.contains(id));
    if loses_removed {
        // It may rest on a claim that a person has since edited or deleted.
        draft.page.set_description("");
    }
    if loses_removed || draft.page.blocks != before.blocks || !gone_elsewhere.is_empty() {
        let mut coming = fresh_text(task);
        coming.extend(orphans.iter().flat_map(|orphan| [&orphan.quote, "\n"]));
        headings::follow(
            wiki,
            &path,
            &mut draft.page,
            &before,
            &coming,
            gone_elsewhere,
        );
        draft.page.note_withdrawn(&loses);
    }
    // A new link is no change to the text, so the page as it was gets it too.
    if let (Some(source), Some(old)) = (&task.source, &task.old) {
        relinking::follow(wiki, old, source, &mut draft.page);
        relinking::follow(wiki, old, source, &mut draft.original);
    }
    draft.stripped = draft.page.clone();
    draft.incoming.retain(|quote| !loses(&quote.citation));
    draft.incoming.extend(
        orphans
            .into_iter()
            .flat_map(|orphan| quotes_of(wiki, task, orphan)),
    );

    let has_own_diagram = |block: &Block| {
        let has_lost = block.citations().any(&loses);
        has_lost
            && block.children().iter().flatten().any(
                |inner| matches!(&inner.kind, Kind::Other(code) if code.starts_with("```mermaid")),
            )
    };
    if before.blocks.iter().any(has_own_diagram) {
        warnings.push(message!(
            own_diagram_lost_its_source,
            "The diagram that you edited in {path} is not drawn again, so it may still show what was taken out.",
            path
        ));
    }
    // An upgrade redoes the compiler's text, and a person's quotes still hold.
    let is_gone = |citation: &Citation| citation.source == task.path && !task.holds(citation);
    if draft
        .page
        .blocks
        .iter()
        .any(|block| draft.page.corrected(block, &is_gone).is_some())
    {
        warnings.push(message!(
            own_text_lost_its_source,
            "Your own text in {path} cites words that no longer hold. The status shows a correction.",
            path
        ));
    }
    gone
}

/// The passages that the task is about to have written in, a line for each.
fn fresh_text(task: &SourceTask) -> String {
    let Some(source) = &task.source else {
        return String::new();
    };
    task.fresh
        .iter()
        .flat_map(|at| [&source.passages[*at].text, "\n"])
        .collect()
}

/// A quote that is to be written in again, with what stands around it now if it is from the task's source.
fn quotes_of(wiki: &Wiki, task: &SourceTask, citation: &Citation) -> Vec<Quote> {
    let own = task
        .source
        .as_ref()
        .filter(|_| citation.source == task.path);
    let Some((source, first)) =
        own.and_then(|source| Some((source, context::position(source, citation)?)))
    else {
        return vec![Quote::from_page(wiki, citation)];
    };
    let positions = (first..source.passages.len()).take(citation.parts.len().max(1));
    positions
        .map(|at| Quote::from_source(wiki, source, at))
        .collect()
}

/// Whether the source no longer has some passage that it sent to the page, of those that `counts` picks.
fn loses_any(task: &SourceTask, page: &str, counts: &dyn Fn(&PassageId) -> bool) -> bool {
    let Some(sent) = task.old.as_ref().and_then(|old| old.sent.get(page)) else {
        return false;
    };
    let is_gone = |id: &PassageId| {
        task.source
            .as_ref()
            .is_none_or(|source| source.passages.iter().all(|passage| passage.id != *id))
    };
    sent.iter().any(|id| counts(id) && is_gone(id))
}

/// Passages that other sources sent to this page and that it does not cite. Those that supported a claim that went come
/// first, and then the closest to it.
async fn backfill(
    context: &CompileContext<'_>,
    task: &SourceTask,
    draft: &Draft,
    gone: &[Claim],
) -> Vec<Quote> {
    let wiki = context.wiki;
    let cited: BTreeSet<PassageId> = draft
        .page
        .citations()
        .flat_map(Citation::passages)
        .collect();
    let support: BTreeSet<PassageId> = gone
        .iter()
        .flat_map(|claim| claim.support.iter().copied())
        .collect();
    let backlinks = wiki
        .vault()
        .backlinks(&draft.path)
        .into_iter()
        .map(String::from)
        .collect::<Vec<_>>();
    let records = backlinks
        .iter()
        .filter_map(|page| wiki.catalog.records.get(page));
    let others = records.filter(|record| record.is_active() && record.source != task.path);
    let unused = others.filter_map(|record| Some((record, record.sent.get(&draft.path)? - &cited)));
    let mut unused: Vec<_> = unused.filter(|(_, ids)| !ids.is_empty()).collect();
    order::sort_by_key(&mut unused, |(_, ids)| {
        usize::from(ids.is_disjoint(&support))
    });
    let hole = gone
        .iter()
        .flat_map(|claim| terms(&claim.plain()))
        .collect();
    let mut ranked: Vec<(f32, Quote)> = Vec::new();
    for (record, ids) in unused.into_iter().take(MAX_BACKFILL_SOURCES) {
        let Ok(source) = context.sources.get(&record.source).await else {
            continue;
        };
        if !wiki.may_send(&source) {
            continue;
        }
        let ids = &ids - &wiki.removed_passages(&record.source);
        for (at, passage) in source
            .passages
            .iter()
            .enumerate()
            .filter(|(_, passage)| ids.contains(&passage.id))
        {
            let score = if support.contains(&passage.id) {
                f32::MAX
            } else {
                relevance(&passage.text, &hole)
            };
            ranked.push((score, Quote::from_source(wiki, &source, at)));
        }
    }
    order::sort_descending(&mut ranked, |(score, _)| f64::from(*score));
    ranked
        .into_iter()
        .take((gone.len() * 2).min(MAX_BACKFILL))
        .map(|(_, quote)| quote)
        .collect()
}
