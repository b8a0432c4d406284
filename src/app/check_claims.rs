//! The evidence check on its own, without a vault or a model, so that it can be measured.

use catena_compile::evidence::{self, Candidate, Cited, Role, Shown, Verdict};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::Host;
use catena_store::session::Session;
use serde::Deserialize;
use tsify::Tsify;

#[derive(Debug, Deserialize, Tsify)]
pub struct CheckClaimsRequest {
    /// All that a model would have been shown.
    pub passages: Vec<Cited>,
    /// Text whose names and numbers any claim may use.
    pub given: String,
    pub claims: Vec<ClaimToCheck>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct ClaimToCheck {
    pub text: String,
    /// Positions in the request's passages.
    pub passages: Vec<usize>,
}

pub async fn check_claims(
    _session: &Session,
    _host: &dyn Host,
    request: CheckClaimsRequest,
) -> Result<Vec<Verdict>> {
    let shown = Shown::new(request.passages.clone()).given(&request.given);
    let mut verdicts = Vec::new();
    for claim in &request.claims {
        let cited: Option<Vec<Cited>> = claim
            .passages
            .iter()
            .map(|at| request.passages.get(*at).cloned())
            .collect();
        let Some(cited) = cited else {
            return Err(Error::new(
                ErrorCode::Usage,
                message!(
                    claim_passage_absent,
                    "“{claim}” cites a passage that is not given.",
                    claim = claim.text
                ),
            ));
        };
        verdicts.push(evidence::check(
            &Candidate::new(Role::Statement, &claim.text).citing(cited),
            &shown,
        ));
    }
    Ok(verdicts)
}
