//! What only a person can settle: a dispute, and a correction to their own text.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::title;
use catena_page::Claim;
use catena_page::Page;
use catena_page::citation::Citation;
use catena_page::{Block, Callout};
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::overruled::Ruling;

use super::evidence;
use crate::evidence::headings;

use crate::select::scan::SourceScan;
use crate::select::status::{CorrectRequest, Dispute, DisputeSide, ResolveRequest};
use crate::select::tidy_path;

pub fn disputes(wiki: &Wiki, path: &str, page: &Page) -> Vec<Dispute> {
    let side = |claims: Vec<&Claim>| DisputeSide {
        text: claims
            .iter()
            .map(|claim| claim.plain())
            .collect::<Vec<_>>()
            .join(" "),
        rejected: is_rejected(&claims),
        evidence: claims
            .iter()
            .flat_map(|claim| &claim.citations)
            .map(|citation| evidence(wiki, citation))
            .collect(),
    };
    let dispute = |dispute: &Callout| Dispute {
        page: path.into(),
        id: id_of(dispute),
        topic: dispute.title.plain(),
        resolved: dispute.is_resolved(),
        sides: dispute.sides().into_iter().map(side).collect(),
    };
    page.disputes()
        .into_iter()
        .filter(|dispute| !citations_of(dispute).is_empty())
        .map(dispute)
        .collect()
}

fn is_rejected(side: &[&Claim]) -> bool {
    side.iter().any(|claim| claim.superseded)
        && side
            .iter()
            .all(|claim| claim.superseded || !claim.is_cited())
}

/// It changes with the sides, so that nobody resolves a dispute that has grown since they read it.
fn id_of(dispute: &Callout) -> String {
    short_hash(
        &citations_of(dispute)
            .iter()
            .map(|citation| citation.id.as_str())
            .collect::<String>(),
    )
}

fn citations_of(dispute: &Callout) -> Vec<&Citation> {
    dispute.blocks.iter().flat_map(Block::citations).collect()
}

/// Keeps one side and strikes the others, keeps all, or opens a settled dispute again. Every side stays on the page
/// with its quote.
pub async fn resolve(
    session: &Session,
    host: &dyn Host,
    request: ResolveRequest,
) -> Result<Changed> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_resolve, "Resolve a dispute"),
        request.dry_run,
    )
    .await?;
    let path = tidy_path(&editor, &request.page);
    let stage = |editor: &mut Editor| {
        let page = writable(editor, &path)?;
        let found = page
            .disputes()
            .into_iter()
            .find(|dispute| id_of(dispute) == request.id);
        let old = found.ok_or_else(|| gone(message!(a_dispute, "dispute"), &request.id, &path))?;
        let (new, origins) = (decided(old, &request)?, old.origins());
        let question = old.title.plain();
        if request.reopen {
            editor
                .changes
                .set_title(message!(reopen_title, "Reopen “{question}”", question));
            editor.log("reopen", title(&path), &[]);
        } else {
            let kept = request
                .side
                .map_or("every side".into(), |side| escape(&origins[side - 1]));
            editor
                .changes
                .set_title(message!(resolve_title, "Resolve “{question}”", question));
            editor.log("resolve", title(&path), &[format!("Kept {kept}")]);
        }
        decide_everywhere(editor, old, &new);
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}

/// The dispute as the request leaves it.
fn decided(dispute: &Callout, request: &ResolveRequest) -> Result<Callout> {
    let (mut decided, sides) = (dispute.clone(), dispute.sides().len());
    let usage = |message: Message| Err(Error::new(ErrorCode::Usage, message));
    match request.side {
        Some(_) if request.reopen => {
            return usage(message!(
                side_or_reopen,
                "Either choose a side or reopen the dispute, not both."
            ));
        }
        None if request.reopen && !dispute.is_resolved() => {
            return usage(message!(dispute_is_open, "This dispute is open already."));
        }
        None if request.reopen => decided.reopen(),
        Some(side) if !(1..=sides).contains(&side) => {
            return usage(message!(
                choose_a_side,
                "Choose a side from 1 to {sides}.",
                sides
            ));
        }
        side => decided.settle(side.map(|side| side - 1)),
    }
    Ok(decided)
}

/// Decides each copy of a dispute alike, and marks its losing sides wherever else they are stated.
fn decide_everywhere(editor: &mut Editor, old: &Callout, new: &Callout) {
    let cited = citations_of(old);
    let passages: Vec<PassageId> = cited
        .iter()
        .flat_map(|citation| citation.passages())
        .collect();
    let may_cite = |text: String| {
        text.contains("> [!") || passages.iter().any(|id| text.contains(id.as_str()))
    };
    let paths = editor
        .citing_files()
        .into_iter()
        .filter(|path| editor.text(path).is_some_and(may_cite));
    let mut pages: Vec<(String, Page)> = paths
        .filter_map(|path| Some((path.clone(), editor.page(&path)?)))
        .collect();
    let (before, now) = (Ruling::of(old), Ruling::of(new));
    let rejected: Vec<bool> = new.sides().iter().map(|side| is_rejected(side)).collect();
    let kept = rejected
        .iter()
        .position(|is_rejected| !is_rejected)
        .filter(|_| rejected.contains(&true));
    for (path, page) in &mut pages {
        let is_answer = editor.is_answer(path);
        let mut is_changed = false;
        for copy in page.blocks.iter_mut().filter_map(Block::as_dispute_mut) {
            let own = citations_of(copy);
            let is_part = !own.is_empty()
                && own
                    .iter()
                    .all(|own| cited.iter().any(|other| other.is_same(own)));
            if is_part && id_of(copy) == id_of(old) && new.is_resolved() {
                copy.settle(kept);
            } else if is_part && id_of(copy) == id_of(old) {
                copy.reopen();
            } else if is_part && is_answer && !copy.blocks.iter().any(Block::has_persons_text) {
                // A saved answer's copy lacks the sides that came later, and gets them.
                copy.clone_from(new);
            } else {
                continue;
            }
            is_changed = true;
        }
        is_changed |= before.mark(page, false) | now.mark(page, true);
        for claim in catena_page::claims_mut(&mut page.blocks) {
            let is_upheld = new.is_resolved()
                && claim.passages().any(|id| passages.contains(&id))
                && !now.is_against(claim);
            is_changed |= is_upheld && claim.is_persons() && claim.drop_dispute_mark();
        }
        // A description cites nothing, so any on a page that cites a losing side may state it.
        let cites_loser = page.claims().iter().any(|claim| now.is_against(claim));
        if cites_loser && page.front.has("description") {
            page.set_description("");
            page.describe();
        }
        if !is_changed
            && !cites_loser
            && !page
                .property_citations()
                .any(|citation| now.has_lost(citation))
        {
            path.clear();
        }
    }
    pages.retain(|(path, _)| !path.is_empty());
    // A page is struck through for what the others still rule, so the rulings go first.
    for (path, page) in pages
        .iter()
        .filter(|(_, page)| !page.disputes().is_empty())
        .chain(&pages)
    {
        editor.put_page(path, page);
    }
}

/// Accepts a correction that the status proposed.
pub async fn correct(
    session: &Session,
    host: &dyn Host,
    request: CorrectRequest,
) -> Result<Changed> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_correct, "Correct {name}", name = title(&request.page)),
        request.dry_run,
    )
    .await?;
    let path = tidy_path(&editor, &request.page);
    if crate::select::offers::is_offer(&editor, &path, &request.id) {
        let stage = |editor: &mut Editor| {
            crate::select::offers::answer(editor, &path, &request.id, !request.decline)?;
            editor.log("correct", title(&path), &[]);
            Ok(())
        };
        editor.apply(stage).await?;
        return Ok(editor.finish());
    }
    if request.decline {
        let message = catena_notes::message!(
            only_offers_decline,
            "Only an offered passage can be declined. To keep your own text, take its footnote marker out."
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    let survey = SourceScan::take(&editor, host, &Sources::new(session, host)).await?;
    let stage = |editor: &mut Editor| {
        let mut page = writable(editor, &path)?;
        let found = page
            .blocks
            .iter()
            .position(|block| short_hash(block.as_read()) == request.id);
        let found = found.and_then(|at| Some((at, survey.corrected(&page, &page.blocks[at])?)));
        let (at, corrected) =
            found.ok_or_else(|| gone(message!(a_correction, "correction"), &request.id, &path))?;
        let before = page.clone();
        page.blocks.splice(at..=at, corrected);
        page.remove_empty_sections();
        headings::follow(editor, &path, &mut page, &before, "", "");
        editor.put_page(&path, &page);
        editor.log("correct", title(&path), &[]);
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}

fn writable(wiki: &Wiki, path: &str) -> Result<Page> {
    let missing = || {
        Error::new(
            ErrorCode::NotFound,
            message!(
                not_a_page,
                "{path} is not a page of the wiki. Check the path.",
                path
            ),
        )
    };
    wiki.page(path)
        .filter(|_| wiki.can_cite(path))
        .ok_or_else(missing)?
        .writable(path)
}

fn gone(what: Message, id: &str, path: &str) -> Error {
    Error::new(
        ErrorCode::NotFound,
        message!(
            no_longer_on_page,
            "{path} has no {what} {id}; the page may have changed. Look at the status again.",
            path,
            what,
            id
        ),
    )
}
