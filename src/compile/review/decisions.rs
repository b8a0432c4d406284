//! What only a person can settle: a dispute, and a correction to their own text.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::escape;
use catena_notes::vault::title;
use catena_page::citation::Citation;
use catena_page::content::{self, Content, Sentence, Side};
use catena_page::page::Page;
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

use super::evidence;
use crate::evidence::headings;
use crate::retract::answers;
use crate::select::scan::SourceScan;
use crate::select::status::{CorrectRequest, Dispute, DisputeSide, ResolveRequest};
use crate::select::tidy_path;

pub fn disputes(wiki: &Wiki, path: &str, page: &Page) -> Vec<Dispute> {
    let side = |side: &Side| DisputeSide {
        text: side
            .sentences
            .iter()
            .map(Sentence::plain)
            .collect::<Vec<_>>()
            .join(" "),
        rejected: side.sentences.iter().all(|sentence| sentence.struck),
        evidence: side
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.citations)
            .map(|citation| evidence(wiki, citation))
            .collect(),
    };
    let dispute = |(_, dispute): (usize, &content::Dispute)| Dispute {
        page: path.into(),
        id: id_of(dispute),
        topic: dispute.topic.clone(),
        resolved: dispute.resolved,
        sides: dispute.sides.iter().map(side).collect(),
    };
    disputes_on(page).map(dispute).collect()
}

fn disputes_on(page: &Page) -> impl Iterator<Item = (usize, &content::Dispute)> {
    page.contents().filter_map(|(id, content)| {
        if let Content::Dispute(dispute) = content {
            Some((id, dispute))
        } else {
            None
        }
    })
}

/// It changes with the sides, so that nobody resolves a dispute that has grown since they read it.
fn id_of(dispute: &content::Dispute) -> String {
    short_hash(
        &citations_of(dispute)
            .iter()
            .map(|citation| citation.id.as_str())
            .collect::<String>(),
    )
}

fn citations_of(dispute: &content::Dispute) -> Vec<&Citation> {
    dispute
        .sides
        .iter()
        .flat_map(|side| &side.sentences)
        .flat_map(|sentence| &sentence.citations)
        .collect()
}

/// Keeps one side and strikes the others, or keeps all. Either way every side stays on the page with its quote.
pub async fn resolve(
    session: &Session,
    host: &dyn Host,
    request: ResolveRequest,
) -> Result<Changed> {
    let mut editor = Editor::open(session, host, "Resolve a dispute", request.dry_run).await?;
    let path = tidy_path(&editor, &request.page);
    let stage = |editor: &mut Editor| {
        let page = writable(editor, &path)?;
        let found = disputes_on(&page).find(|(_, dispute)| id_of(dispute) == request.id);
        let dispute = found
            .map(|(_, dispute)| dispute)
            .ok_or_else(|| gone("dispute", &request.id, &path))?;
        if request
            .side
            .is_some_and(|side| !(1..=dispute.sides.len()).contains(&side))
        {
            return Err(Error::new(
                ErrorCode::Usage,
                format!("Choose a side from 1 to {}.", dispute.sides.len()),
            ));
        }
        let kept = request.side.map_or("every side".into(), |side| {
            escape(&dispute.sides[side - 1].origin)
        });
        editor
            .changes
            .set_title(format!("Resolve “{}”", dispute.topic));
        editor.log("resolve", title(&path), &[format!("Kept {kept}")]);
        let mut pages = answers::citing(editor, &citations_of(dispute));
        pages.retain(|(other, _)| *other != path);
        pages.push((path.clone(), page.clone()));
        settle_everywhere(editor, &pages, dispute, request.side);
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}

/// Settles each copy of the dispute. A saved answer's may lack the sides that came later, and gets them.
fn settle_everywhere(
    editor: &mut Editor,
    pages: &[(String, Page)],
    dispute: &content::Dispute,
    kept: Option<usize>,
) {
    let cited = citations_of(dispute);
    let mut settled = Vec::new();
    for (path, old) in pages {
        let mut page = old.clone();
        for (id, copy) in disputes_on(old) {
            let is_part = citations_of(copy)
                .iter()
                .all(|own| cited.iter().any(|other| other.is_same(own)));
            let mut copy = match is_part {
                true if id_of(copy) == id_of(dispute) => copy.clone(),
                true if editor.is_answer(path) => dispute.clone(),
                _ => continue,
            };
            copy.resolved = true;
            for (number, side) in (1..).zip(&mut copy.sides) {
                side.sentences
                    .iter_mut()
                    .for_each(|sentence| sentence.struck = kept.is_some_and(|kept| kept != number));
            }
            page.set(id, Some(Content::Dispute(copy)));
        }
        editor.put_page(path, &page);
        settled.push(page);
    }
    for ((path, old), page) in pages.iter().zip(&settled) {
        answers::follow(editor, path, old, page);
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
        &format!("Correct {}", title(&request.page)),
        request.dry_run,
    )
    .await?;
    let path = tidy_path(&editor, &request.page);
    let survey = SourceScan::take(&editor, host, &Sources::new(session, host)).await?;
    let stage = |editor: &mut Editor| {
        let mut page = writable(editor, &path)?;
        let block = page
            .blocks
            .iter()
            .find(|block| short_hash(&block.text) == request.id);
        let found = block.and_then(|block| Some((block.id, survey.corrected(&page, block)?)));
        let (id, text) = found.ok_or_else(|| gone("correction", &request.id, &path))?;
        let before = page.clone();
        page.accept_correction(id, &text);
        page.remove_empty_sections();
        headings::follow(editor, &path, &mut page, &before, "");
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
            format!("{path} is not a page of the wiki. Check the path."),
        )
    };
    wiki.page(path)
        .filter(|_| wiki.can_cite(path))
        .ok_or_else(missing)?
        .writable(path)
}

fn gone(what: &str, id: &str, path: &str) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("{path} has no {what} {id}; the page may have changed. Look at the status again."),
    )
}
