//! A model's real limits: listed by its server, lowered by its rejections, and saved for a week.
//! Losing the saved ones costs a look-up and nothing else, so no failure to read or write them counts.

use std::cell::Cell;

use catena_notes::error::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::backend::Backend;
use crate::host::{Host, ModelLimits};
use crate::settings::{ModelChoice, Provider};

const KEPT_MILLISECONDS: f64 = 7.0 * 24.0 * 3_600_000.0;

/// What one operation knows of one model.
#[derive(Default)]
pub(super) struct Limits {
    state_name: String,
    saved: Cell<Saved>,
    /// A context that stays under a prompt which overflowed. It is a guess, and so is not saved.
    pub guessed_context: Cell<Option<u32>>,
    /// The model has used up a reply on thinking, so its calls start with the higher cap.
    pub thinks_long: Cell<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Saved {
    /// When the server was first asked, in milliseconds since 1970.
    since: f64,
    listed: Option<ModelLimits>,
    /// `listed`, lowered by what rejections have named.
    current: ModelLimits,
}

impl Limits {
    pub async fn discover(host: &dyn Host, choice: &ModelChoice) -> Result<Self> {
        if choice.provider == Provider::Builtin {
            return Ok(Self::default());
        }
        let state_name = state_name(choice);
        let now = host.now().milliseconds;
        let bytes = host.read_state(&state_name).await.ok().flatten();
        let saved = bytes
            .and_then(|bytes| serde_json::from_slice::<Saved>(&bytes).ok())
            .filter(|saved| now - saved.since < KEPT_MILLISECONDS)
            .unwrap_or(Saved {
                since: now,
                ..Saved::default()
            });
        let limits = Self {
            state_name,
            saved: Cell::new(saved),
            ..Self::default()
        };

        if saved.listed.is_none() || Backend::of(choice.provider).is_local {
            let listed = host.describe_model(choice).await?;
            if let Some(current) = listed.filter(|_| listed != saved.listed) {
                limits
                    .save(
                        host,
                        Saved {
                            since: now,
                            listed,
                            current,
                        },
                    )
                    .await;
            }
        }
        Ok(limits)
    }

    pub fn current(&self) -> ModelLimits {
        self.saved.get().current
    }

    /// Takes in what a rejection named.
    pub async fn lower(&self, host: &dyn Host, named: ModelLimits) {
        let mut saved = self.saved.get();
        let least = |one: Option<u32>, other: Option<u32>| one.into_iter().chain(other).min();
        saved.current.context = least(saved.current.context, named.context);
        saved.current.output = least(saved.current.output, named.output);
        saved.current.tools = named.tools.or(saved.current.tools);
        self.save(host, saved).await;
    }

    async fn save(&self, host: &dyn Host, saved: Saved) {
        self.saved.set(saved);
        if let (false, Ok(bytes)) = (self.state_name.is_empty(), serde_json::to_vec(&saved)) {
            let _ = host.write_state(&self.state_name, Some(&bytes)).await;
        }
    }
}

/// Drops what was saved about a model, so that its server is asked again.
pub async fn forget(host: &dyn Host, choice: &ModelChoice) {
    let _ = host.write_state(&state_name(choice), None).await;
}

/// A person who sets another context has probably reloaded the model, so that starts afresh too.
fn state_name(choice: &ModelChoice) -> String {
    let ModelChoice {
        provider,
        name,
        base_url,
        context,
        ..
    } = choice;
    let identity = format!("{provider:?}\0{name}\0{base_url:?}\0{context:?}");
    format!("models/{:016x}.json", xxh3_64(identity.as_bytes()))
}
