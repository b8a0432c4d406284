//! The `status` operation: what a compile or a person has yet to do.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::merges::history::WrongMerge;
use catena_store::wiki::recall::Recall;

use crate::select::scan::{SourceScan, status_of};
use crate::select::status::{Dispute, DoubledPage, SourceState, SourceStatus, StalePage, Status};
use crate::select::task::{SourceOptions, SourceTask};
use crate::select::waiting::WaitingReview;
use crate::select::{Selection, missing_pages};

pub async fn status(session: &Session, host: &dyn Host, _request: NoRequest) -> Result<Status> {
    let wiki = Wiki::open(session, host).await?;
    let was_staged = session.staged.get();
    let sources = Sources::new(session, host);
    let mut scan = SourceScan::take(&wiki, host, &sources).await?;
    for folder in crate::code::changed(&wiki, host).await? {
        let detail = Some(message!(is_repository, "It is a code repository."));
        scan.sources.push(SourceStatus {
            detail,
            ..status_of(&wiki, &folder, SourceState::Changed, None)
        });
    }
    let layout = &wiki.schema.layout;
    let initialised = [&layout.schema, &layout.log]
        .iter()
        .any(|path| wiki.vault().contains(path));
    let mut status = Status {
        initialised,
        index: layout.index.clone(),
        missing_pages: missing_pages(&wiki),
        conflicted_copies: wiki.conflicted_copies(),
        corrections: std::mem::take(&mut scan.offers),
        pages: wiki.catalog.pages.len(),
        ..Status::default()
    };
    let recall = Recall::open(&wiki, host, "disputes").await;
    let merges = wiki.wrong_merges(host).await;
    for path in wiki.citing_files() {
        let (doubled, disputes) = recall.of(&path, 0, || troubles_of(&wiki, &path));
        status
            .doubled
            .extend(brought_back(&wiki, &path, &merges).or(doubled));
        status.disputes.extend(disputes);
        let is_doubtful = scan.doubtful_pages.contains(&path);
        let Some(page) = is_doubtful.then(|| wiki.page(&path)).flatten() else {
            continue;
        };
        let stale: BTreeSet<&String> = page
            .citations()
            .filter(|citation| scan.is_lost(citation))
            .map(|citation| &citation.source)
            .collect();
        if !stale.is_empty() {
            status.stale.push(StalePage {
                path: path.clone(),
                sources: stale.into_iter().cloned().collect(),
            });
            status
                .corrections
                .extend(scan.corrections(&wiki, &path, &page));
        }
    }
    // While a batch runs, its queue is not one that was interrupted.
    let queue = Selection::saved(host).await?;
    if let Some(queue) = &queue {
        status.batch_running = session.writing.get() || queue.runs_elsewhere(host).await;
    }
    if let Some(queue) = queue.filter(|_| !status.batch_running) {
        let assumed = scan.following.assumed(&wiki);
        let wiki = assumed.as_ref().unwrap_or(&wiki);
        for item in &queue.items {
            let options = SourceOptions {
                is_named: false,
                upgrade: queue.upgrade,
                topic: queue.topic.as_ref(),
            };
            if sources
                .get(&item.path)
                .await
                .is_ok_and(|source| SourceTask::compile(wiki, source, options).is_ok())
            {
                status.queued.push(item.path.clone());
            }
        }
    }
    status.reviews = WaitingReview::all(host).await?;
    status.reviews.retain(|review| review.is_due(&wiki));
    Ok(Status {
        sources: scan.sources,
        provisional: was_staged || session.staged.get(),
        ..status
    })
}

/// What a page would lose if its merges were redone.
fn brought_back(wiki: &Wiki, path: &str, merges: &[WrongMerge]) -> Option<DoubledPage> {
    let mut own = merges.iter().filter(|wrong| wrong.path == path).peekable();
    let before = own.peek().and_then(|_| wiki.page(path))?;
    let mut page = before.clone();
    let gone: usize = own.map(|wrong| page.redo_merge(&wrong.merge).len()).sum();
    let claims = gone.max(before.claims().len().saturating_sub(page.claims().len()));
    (claims > 0).then(|| DoubledPage {
        path: path.into(),
        claims,
        properties: before.doubled_properties(),
    })
}

/// What a merge has left twice on a page, and its disputes.
fn troubles_of(wiki: &Wiki, path: &str) -> (Option<DoubledPage>, Vec<Dispute>) {
    let text = wiki.text(path).unwrap_or_default();
    // Without a callout or the marks of a merge, only the properties have anything to tell.
    let page = if text.contains("[!") || wiki.catalog.interleaved.contains(path) {
        wiki.parse_page(path, &text)
    } else {
        let body = FrontMatter::parse(&text).1;
        wiki.parse_page(path, &text[..text.len() - body.len()])
    };
    let claims = if wiki.catalog.interleaved.contains(path) {
        let mut tidied = page.clone();
        tidied.drop_doubles() + tidied.overlapping_claims()
    } else {
        0
    };
    let properties = page.doubled_properties();
    let doubled = (claims > 0 || !properties.is_empty()).then(|| DoubledPage {
        path: path.into(),
        claims,
        properties,
    });
    (
        doubled,
        crate::review::decisions::disputes(wiki, path, &page),
    )
}
