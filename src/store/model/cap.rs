//! An operation's spending cap. Each call reserves the most that it could use, so the cap holds with many in flight.

use std::cell::Cell;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;

use super::usage::Usage;
use crate::host::Host;
use crate::settings::Settings;

/// No reply is worth asking for with fewer tokens.
const MIN_OUTPUT_TOKENS: u32 = 200;
const POLL_MILLISECONDS: u32 = 50;
/// How long a call waits without any call in flight ending: as long as a host waits for a silent provider.
const MAX_POLLS: u32 = 10 * 60_000 / POLL_MILLISECONDS;

#[derive(Default)]
pub(crate) struct Cap {
    max_tokens: u32,
    max_cost: f64,
    pub spent: Cell<Usage>,
    /// The most that the calls in flight could still add.
    reserved: Cell<Usage>,
}

/// A call's share of the cap, which is given back when this is dropped.
pub(super) struct Reservation<'a> {
    cap: &'a Cap,
    most: Usage,
    pub output_tokens: u32,
}

impl Cap {
    pub fn new(settings: &Settings) -> Self {
        Self {
            max_tokens: settings.max_tokens,
            max_cost: settings.max_cost,
            ..Self::default()
        }
    }

    /// Reserves a call's `input` and its reply. If they do not fit beside the calls in flight, it waits for those,
    /// which mostly use far less than they reserved. Alone, it takes the shorter reply that is left.
    pub(super) async fn reserve(
        &self,
        host: &dyn Host,
        input: Usage,
        output_tokens: u32,
        output_price: Option<f64>,
    ) -> Result<Reservation<'_>> {
        let price = output_price.unwrap_or(0.0) / 1e6;
        let mut polls = 0;
        while self.reserved.get().calls > 0
            && self.affordable(input, price) < output_tokens
            && polls < MAX_POLLS
        {
            let ended = self.spent.get().calls;
            host.sleep(POLL_MILLISECONDS).await;
            host.checkpoint().await?;
            polls = if self.spent.get().calls == ended {
                polls + 1
            } else {
                0
            };
        }
        let affordable = self.affordable(input, price);
        if affordable < output_tokens.min(MIN_OUTPUT_TOKENS) {
            return Err(self.reached());
        }
        let output_tokens = output_tokens.min(affordable);
        let cost = Some(input.cost.unwrap_or(0.0) + f64::from(output_tokens) * price);
        let most = Usage {
            output_tokens,
            cost,
            ..input
        };
        self.reserved.set(self.reserved.get() + most);
        Ok(Reservation {
            cap: self,
            most,
            output_tokens,
        })
    }

    /// Whether a call without a reply fits.
    pub fn allows(&self, input: Usage) -> bool {
        self.affordable(input, f64::MIN_POSITIVE) > 0
    }

    pub fn reached(&self) -> Error {
        let message = message!(
            spending_cap_reached,
            "Stopped at the spending cap, after {usage}. Raise the cap to go on.",
            usage = self.spent.get().to_string()
        );
        Error::new(ErrorCode::Budget, message)
    }

    /// The output that a call with this input can have.
    fn affordable(&self, input: Usage, price: f64) -> u32 {
        let taken = self.spent.get() + self.reserved.get() + input;
        let mut tokens = u32::MAX;
        if self.max_tokens > 0 {
            tokens = self
                .max_tokens
                .saturating_sub(taken.input_tokens)
                .saturating_sub(taken.output_tokens);
        }
        if self.max_cost > 0.0 {
            tokens = tokens.min(((self.max_cost - taken.cost.unwrap_or(0.0)) / price) as u32);
        }
        tokens
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let all = self.cap.reserved.get();
        self.cap.reserved.set(Usage {
            calls: all.calls - 1,
            input_tokens: all.input_tokens.saturating_sub(self.most.input_tokens),
            output_tokens: all.output_tokens.saturating_sub(self.most.output_tokens),
            cost: all.cost.zip(self.most.cost).map(|(all, own)| all - own),
        });
    }
}
