//! Keeps two programs from paying for the same source. Each notes the sources that it is about to send to a model, and
//! waits while another's note names one of them.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::message;
use serde::{Deserialize, Serialize};

use super::lock;
use crate::host::{Host, Progress, Step};

const FOLDER: &str = "claims";
const WAIT_MILLISECONDS: u32 = 500;
/// A claim is renewed at each window. After this, its holder is on another device or has hung.
const MAX_AGE_MILLISECONDS: u32 = 30 * 60_000;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    renewed: f64,
    sources: Vec<String>,
}

impl Claim {
    /// Waits for its turn. The wiki may have changed by then.
    pub async fn take(host: &dyn Host, sources: Vec<String>) -> Result<Self> {
        let mut claim = Self {
            renewed: 0.0,
            sources,
        };
        let (mut last_renewal, mut waited) = (0.0, 0);
        loop {
            lock::take(host).await?;
            let rival = claim
                .rival(host)
                .await
                .filter(|_| waited < MAX_AGE_MILLISECONDS);
            if rival.is_none() {
                claim.renew(host).await;
            }
            lock::release(host).await;
            let Some((path, renewed)) = rival else {
                return Ok(claim);
            };
            waited = if renewed == last_renewal {
                waited + WAIT_MILLISECONDS
            } else {
                0
            };
            last_renewal = renewed;
            host.progress(&Progress {
                step: Step::Read,
                path: Some(path),
                message: message!(
                    waiting_for_other_program,
                    "Waiting for another program that is compiling it"
                ),
                done: 0,
                total: claim.sources.len(),
            });
            host.sleep(WAIT_MILLISECONDS).await;
            host.checkpoint().await?;
        }
    }

    /// If it cannot be written, the worst that follows is a call too many.
    pub async fn renew(&mut self, host: &dyn Host) {
        self.renewed = host.now().milliseconds;
        let bytes = serde_json::to_vec(self).unwrap_or_default();
        let _ = host.write_state(&name(&host.holder()), Some(&bytes)).await;
    }

    /// One that cannot be removed ends with its holder.
    pub async fn release(self, host: &dyn Host) {
        let _ = host.write_state(&name(&host.holder()), None).await;
    }

    /// A source that a running program has claimed too, and when it last said so.
    async fn rival(&self, host: &dyn Host) -> Option<(String, f64)> {
        let own: BTreeSet<&String> = self.sources.iter().collect();
        let mut holders = host.list_state(FOLDER).await.ok()?;
        holders.retain(|holder| *holder != host.holder());
        for holder in holders {
            let bytes = host.read_state(&name(&holder)).await.ok().flatten();
            let is_recent = |other: &Self| {
                host.now().milliseconds - other.renewed < f64::from(MAX_AGE_MILLISECONDS)
            };
            let other = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            match other.filter(is_recent) {
                Some(other) if host.is_alive(&holder).await => {
                    if let Some(path) = other.sources.iter().find(|path| own.contains(path)) {
                        return Some((path.clone(), other.renewed));
                    }
                }
                _ => drop(host.write_state(&name(&holder), None).await),
            }
        }
        None
    }
}

fn name(holder: &str) -> String {
    format!("{FOLDER}/{holder}")
}
