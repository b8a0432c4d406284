//! Sends one request: within the model's limits and the spending cap, on record, and with room to think.

use std::cell::{Cell, RefCell};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;

use super::usage::Usage;
use super::{MIN_CONTEXT, Model, OVERHEAD_TOKENS, PICTURE_TOKENS, reply, tokens};
use crate::host::{ChatMessage, ModelEvent, ModelReply, ModelRequest};
use crate::settings::Effort;

/// What a token costs beyond the input price when a provider writes it to its cache.
const CACHE_WRITE_SURCHARGE: f64 = 0.25;
/// The instructions of a typical call, which are what is written to a cache.
const CACHED_TOKENS: usize = 2000;

/// When a reply that reached the output cap is asked for again with a higher one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Raise {
    /// Only if thinking took most of it. Otherwise the caller asks for less.
    ForThinking,
    Always,
}

impl Model<'_> {
    /// What calls of this size in all would use, with the model's reasoning and the writes to its cache.
    pub fn estimate(&self, calls: usize, input_tokens: usize, output_tokens: usize) -> Usage {
        let reasoning = match self.choice.effort.unwrap_or_default() {
            _ if self.capabilities().thinks != Some(true) => 0,
            Effort::Low if self.backend.is_local => 0,
            Effort::Low => 500,
            Effort::Medium => 2000,
            Effort::High | Effort::Auto => 6000,
        };
        // Calls that start together all write, since none can read yet.
        let writers = if self.backend.charges_cache_writes {
            calls.min(self.concurrency)
        } else {
            0
        };
        let reply = ModelReply {
            input_tokens: input_tokens as u32,
            output_tokens: (output_tokens + calls * reasoning) as u32,
            cache_write_tokens: input_tokens.min(writers * CACHED_TOKENS) as u32,
            ..ModelReply::default()
        };
        Usage {
            calls: calls as u32,
            ..self.usage_of(&reply)
        }
    }

    pub(super) async fn send(
        &self,
        request: &ModelRequest,
        raise: Raise,
        on_text: &dyn Fn(&str),
    ) -> Result<ModelReply> {
        let usual = self.output_tokens() as u32;
        let cap = if self.limits.thinks_long.get() {
            2 * usual
        } else {
            usual
        };
        let mut reply = self.send_within_limits(request, cap, on_text).await?;

        let was_thinking =
            has_no_answer(&reply) || reply.reasoning_tokens > reply.output_tokens / 2;
        let can_be_longer = self.fitting(request, 2 * usual) > self.fitting(request, cap);
        if reply.cut_off && can_be_longer && (was_thinking || raise == Raise::Always) {
            self.limits.thinks_long.set(was_thinking);
            reply = self.send_within_limits(request, 2 * usual, on_text).await?;
        }

        let name = self.name();
        if has_no_answer(&reply) && reply.cut_off {
            // A smaller prompt would not help, and every further source would be paid for in vain.
            let message = message!(
                reply_all_thinking,
                "{name} used its whole reply for thinking, and wrote nothing. Lower its thinking effort, give it a larger context, or pick another model.",
                name
            );
            return Err(Error::new(ErrorCode::Settings, message));
        }
        if has_no_answer(&reply) && reply.reasoning_tokens > 0 {
            let message = message!(
                reply_reasoning_only,
                "{name} replied with reasoning only. Turn thinking off for it in its server, or pick another model.",
                name
            );
            return Err(Error::new(ErrorCode::BadReply, message));
        }
        Ok(reply)
    }

    /// Asks again if the server turns out to allow a shorter reply, or to have less room for it.
    async fn send_within_limits(
        &self,
        request: &ModelRequest,
        cap: u32,
        on_text: &dyn Fn(&str),
    ) -> Result<ModelReply> {
        let (before, context) = (self.fitting(request, cap), self.context());
        let mut result = self.send_once(request, before, on_text).await;
        let after = self.fitting(request, cap);
        if result.is_err() && after < before && after as usize >= self.output_tokens() {
            result = self.send_once(request, after, on_text).await;
        }
        let overflowed = result
            .as_ref()
            .is_err_and(|error| error.code == ErrorCode::ContextOverflow);
        // Ollama reloads its model for every change of context, and a picture may be too large by its bytes.
        if overflowed
            && self.context() == context
            && !self.backend.allocates_context
            && request.picture.is_none()
        {
            let smaller = (input_tokens(request) + before) * 3 / 4;
            self.limits
                .guessed_context
                .set(Some(smaller.max(MIN_CONTEXT as u32).min(context as u32)));
        }
        result
    }

    /// `cap`, or as much of it as the model can write after this request.
    fn fitting(&self, request: &ModelRequest, cap: u32) -> u32 {
        let capabilities = self.capabilities();
        let mut left = capabilities
            .context
            .saturating_sub(input_tokens(request) + OVERHEAD_TOKENS as u32);
        // The count of tokens errs high, so the server decides whether a prompt leaves the reply its reserve.
        left = left.max(self.output_tokens() as u32);
        cap.min(capabilities.output).min(left)
    }

    async fn send_once(
        &self,
        request: &ModelRequest,
        cap: u32,
        on_text: &dyn Fn(&str),
    ) -> Result<ModelReply> {
        let turn = self.operation.turns.take().await;
        self.host.checkpoint().await?;
        let input = input_tokens(request);
        let cap = self.keep_from_cutting(input, cap)?;
        let counted = |input_tokens, output_tokens| ModelReply {
            input_tokens,
            output_tokens,
            ..ModelReply::default()
        };
        let padded = self.usage_of(&counted(input + OVERHEAD_TOKENS as u32, 0));
        let price = self.capabilities().output_price;
        let reservation = self
            .operation
            .cap
            .reserve(self.host, padded, cap, price)
            .await?;
        let request = ModelRequest {
            context_tokens: self.context() as u32,
            max_output_tokens: reservation.output_tokens,
            ..request.clone()
        };

        let ledger = &self.operation.ledger;
        let entry = ledger
            .open(self.host, self.name(), self.usage_of(&counted(input, 0)))
            .await;
        let (used, named) = (Cell::new(Usage::default()), RefCell::new(None));
        let pay = |mut reply: ModelReply| {
            if reply.input_tokens == 0 {
                reply.input_tokens = input;
            }
            let usage = self.usage_of(&reply);
            for sum in [&used, &self.tally.usage, &self.operation.cap.spent] {
                sum.set(sum.get() + usage);
            }
        };
        let on_event = |event| match event {
            ModelEvent::Text { text } => on_text(&text),
            ModelEvent::Lost {
                input_tokens,
                output_tokens,
            } => pay(counted(input_tokens, output_tokens)),
            ModelEvent::Limits { limits } => *named.borrow_mut() = Some(limits),
        };
        let result = self.host.complete(&request, &on_event).await;
        if let Ok(reply) = &result {
            pay(ModelReply {
                output_tokens: output_tokens(reply),
                ..reply.clone()
            });
        }
        drop((reservation, turn));
        ledger.settle(self.host, entry, used.get()).await;
        if let Some(limits) = named.take() {
            self.limits.lower(self.host, limits).await;
        }

        let reply = result?;
        if reply.cut_off && request.max_output_tokens < cap {
            return Err(self.operation.cap.reached());
        }
        Ok(reply)
    }

    /// The cap with which a prompt and its reply fit what a local server has loaded. It might cut what does not.
    fn keep_from_cutting(&self, input: u32, cap: u32) -> Result<u32> {
        let may_cut = self.backend.is_local && !self.backend.allocates_context;
        let Some(loaded) = self.limits.current().context.filter(|_| may_cut) else {
            return Ok(cap);
        };
        let left = loaded.saturating_sub(input + OVERHEAD_TOKENS as u32);
        if left < cap.min(self.output_tokens() as u32) / 2 {
            let message = message!(
                prompt_over_loaded_context,
                "The prompt does not fit the context of {model}, which is {loaded} tokens. Load the model with a larger one.",
                loaded,
                model = self.name()
            );
            return Err(Error::new(ErrorCode::ContextOverflow, message));
        }
        Ok(cap.min(left))
    }

    /// One call, at this model's prices.
    fn usage_of(&self, reply: &ModelReply) -> Usage {
        let capabilities = self.capabilities();
        let input = f64::from(reply.input_tokens)
            + f64::from(reply.cache_write_tokens) * CACHE_WRITE_SURCHARGE
            - f64::from(reply.cache_read_tokens.min(reply.input_tokens))
                * (1.0 - self.backend.cache_read_share);
        let cost = input * capabilities.input_price.unwrap_or(0.0) / 1e6
            + f64::from(reply.output_tokens) * capabilities.output_price.unwrap_or(0.0) / 1e6;
        Usage {
            calls: 1,
            input_tokens: reply.input_tokens,
            output_tokens: reply.output_tokens,
            cost: capabilities
                .input_price
                .or(capabilities.output_price)
                .map(|_| cost),
        }
    }
}

fn has_no_answer(reply: &ModelReply) -> bool {
    reply.calls.is_empty() && reply::prose(&reply.text).is_empty()
}

/// The size of a request, without what a chat template adds.
pub(super) fn input_tokens(request: &ModelRequest) -> u32 {
    let mut count = tokens::estimate(&request.system) + tokens::estimate(&request.prompt);
    for message in &request.messages {
        count += 10 + tokens::estimate(message.text());
        if let ChatMessage::Assistant { calls, .. } = message {
            count += calls
                .iter()
                .map(|call| 10 + tokens::estimate(&call.arguments.to_string()))
                .sum::<usize>();
        }
    }
    for tool in &request.tools {
        count += 10
            + tokens::estimate(&tool.description)
            + tokens::estimate(&tool.parameters.to_string());
    }
    count as u32 + request.picture.as_ref().map_or(0, |_| PICTURE_TOKENS)
}

fn output_tokens(reply: &ModelReply) -> u32 {
    if reply.output_tokens > 0 {
        return reply.output_tokens;
    }
    let calls = reply
        .calls
        .iter()
        .map(|call| tokens::estimate(&call.arguments.to_string()));
    (tokens::estimate(&reply.text) + calls.sum::<usize>()) as u32 + reply.reasoning_tokens
}
