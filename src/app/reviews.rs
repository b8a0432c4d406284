//! The operations on reviews that were left undecided.

use catena_compile::report::{CompileReport, CompileRequest, RetractRequest};
use catena_compile::select::waiting::{Reviewed, WaitingReview};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::pages::PageReport;
use crate::pages::revise::{ReviseRequest, revise};
use crate::retract::retract;

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct ReviewRequest {
    /// As the waiting review has it.
    pub path: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum ReviewReport {
    Source(CompileReport),
    Page(PageReport),
}

/// It reads the vault only if a review is on record, so that a host can ask at every start.
pub async fn waiting(
    session: &Session,
    host: &dyn Host,
    _request: NoRequest,
) -> Result<Vec<WaitingReview>> {
    let mut reviews = WaitingReview::all(host).await?;
    if !reviews.is_empty() {
        let wiki = Wiki::open(session, host).await?;
        reviews.retain(|review| review.is_due(&wiki));
    }
    Ok(reviews)
}

/// Shows the review again.
pub async fn resume(
    session: &Session,
    host: &dyn Host,
    ReviewRequest { path }: ReviewRequest,
) -> Result<ReviewReport> {
    let Some(waiting) = WaitingReview::of(host, &path).await? else {
        let message = message!(no_review_waits, "No review of {path} is waiting.", path);
        return Err(Error::new(ErrorCode::NotFound, message));
    };
    let report = match waiting.operation {
        Reviewed::Compile => {
            let request = CompileRequest {
                paths: vec![path.clone()],
                topic: waiting.topic,
                notes: waiting.notes,
                upgrade: waiting.upgrade,
                review: true,
                ..CompileRequest::default()
            };
            ReviewReport::Source(Box::pin(catena_compile::compile(session, host, request)).await?)
        }
        Reviewed::Retract => {
            let request = RetractRequest {
                paths: vec![path.clone()],
                review: true,
                ..RetractRequest::default()
            };
            ReviewReport::Source(Box::pin(retract(session, host, request)).await?)
        }
        Reviewed::Revise => {
            let request = ReviseRequest {
                page: Some(path.clone()),
                notes: waiting.notes,
                review: true,
                ..ReviseRequest::default()
            };
            ReviewReport::Page(Box::pin(revise(session, host, request)).await?)
        }
    };
    // The wiki may have changed so that there was nothing left to show.
    if !matches!(&report, ReviewReport::Source(report) if report.has_failed()) {
        WaitingReview::forget(host, &path).await?;
    }
    Ok(report)
}

/// The same as rejecting it.
pub async fn discard(_session: &Session, host: &dyn Host, request: ReviewRequest) -> Result<()> {
    WaitingReview::forget(host, &request.path).await
}
