//! Reviews that were shown and not yet decided. Each is kept as the work that leads to it. The model's replies are in the
//! cache, so doing that work again after a restart shows the same proposal and costs nothing.

use catena_notes::error::Result;
use catena_notes::hash::short_hash;
use catena_store::host::Host;
use catena_store::host::proposal::{Decision, Proposal};
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const FOLDER: &str = "reviews";

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct WaitingReview {
    /// The source, or for a revision the page.
    pub path: String,
    pub operation: Reviewed,
    /// What the person has told the model: a focus or an instruction, and the note of each further try.
    pub notes: Vec<String>,
    pub topic: Option<String>,
    pub upgrade: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Reviewed {
    Compile,
    Retract,
    Revise,
}

impl WaitingReview {
    /// Shows the proposal. Only a decision ends the wait: a program that is closed or cancelled has made none.
    pub async fn decide(
        &self,
        host: &dyn Host,
        proposal: &Proposal,
        is_dry_run: bool,
    ) -> Result<Decision> {
        if is_dry_run {
            return host.review(proposal).await;
        }
        let bytes = serde_json::to_vec(self).unwrap_or_default();
        host.write_state(&file_of(&self.path), Some(&bytes)).await?;
        let decision = host.review(proposal).await?;
        if !matches!(decision, Decision::Retry { .. }) {
            Self::forget(host, &self.path).await?;
        }
        Ok(decision)
    }

    pub async fn of(host: &dyn Host, path: &str) -> Result<Option<Self>> {
        read(host, &file_of(path)).await
    }

    pub async fn all(host: &dyn Host) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for name in host.list_state(FOLDER).await? {
            all.extend(read(host, &format!("{FOLDER}/{name}")).await?);
        }
        Ok(all)
    }

    /// The sources whose compile waits.
    pub async fn sources(host: &dyn Host) -> Result<Vec<String>> {
        let mut all = Self::all(host).await?;
        all.retain(|review| review.operation == Reviewed::Compile);
        Ok(all.into_iter().map(|review| review.path).collect())
    }

    pub async fn forget(host: &dyn Host, path: &str) -> Result<()> {
        host.write_state(&file_of(path), None).await
    }

    /// Whether what it is about is still there.
    pub fn is_due(&self, wiki: &Wiki) -> bool {
        match self.operation {
            Reviewed::Compile | Reviewed::Revise => wiki.vault().contains(&self.path),
            Reviewed::Retract => {
                let record = wiki.catalog.record_of(&self.path);
                record.is_some_and(|record| record.is_active())
            }
        }
    }
}

fn file_of(path: &str) -> String {
    format!("{FOLDER}/{}.json", short_hash(path))
}

async fn read(host: &dyn Host, file: &str) -> Result<Option<WaitingReview>> {
    let bytes = host.read_state(file).await?;
    Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}
