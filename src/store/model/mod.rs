//! Talking to a model: prompts, token budgets, the spending cap, and reading replies.

mod cache;
pub mod prompt;
pub mod reply;
pub mod tokens;
pub mod usage;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use prompt::Prompt;
use serde_json::Value;
use usage::Usage;

use crate::host::{Host, ModelPicture, ModelReply, ModelRequest};
use crate::settings::{ModelChoice, Provider, Settings};

/// A chat template, and a schema that a provider has to put into the prompt.
const OVERHEAD_TOKENS: usize = 250;
/// A full page, at the providers that count most for one.
pub const PICTURE_TOKENS: u32 = 2500;
const MIN_CONTEXT: usize = 2048;

/// A model, with the tally of one piece of work. Its forks share the operation's tally and cap.
pub struct Model<'a> {
    pub choice: ModelChoice,
    /// Calls that this piece of work may make at a time.
    pub concurrency: usize,
    host: &'a dyn Host,
    spending: Rc<Spending>,
    tally: Rc<Tally>,
}

struct Spending {
    total: Cell<Usage>,
    max_tokens: u32,
    max_cost: f64,
}

#[derive(Default)]
struct Tally {
    usage: Cell<Usage>,
    cached: RefCell<Vec<String>>,
}

impl<'a> Model<'a> {
    pub fn new(
        host: &'a dyn Host,
        settings: &Settings,
        choice: Option<&ModelChoice>,
    ) -> Result<Self> {
        let refuse = |message: &str| Err(Error::new(ErrorCode::Settings, message));
        let Some(choice) = choice.cloned() else {
            return refuse(
                "No model is chosen. Pick one in the settings or with --model; builtin needs no key.",
            );
        };
        if choice
            .context
            .is_some_and(|context| (context as usize) < MIN_CONTEXT)
        {
            return refuse(
                "The model's context is under 2,048 tokens, which no prompt fits. Set a larger one.",
            );
        }
        if settings.max_cost > 0.0
            && choice.provider != Provider::Builtin
            && Usage::of(&choice, 0, 0).cost.is_none()
        {
            return refuse(
                "A cap on money needs the model's prices. Enter them in the settings, or cap tokens instead.",
            );
        }
        // With calls in flight, nobody knows how much of the cap is left.
        let is_capped = settings.max_tokens > 0 || settings.max_cost > 0.0;
        let concurrency = match settings.concurrency {
            _ if is_capped || choice.provider == Provider::Builtin => 1,
            0 if matches!(choice.provider, Provider::Ollama | Provider::Compatible) => 1,
            0 => 3,
            chosen => chosen.min(16),
        };
        let spending = Spending {
            total: Cell::default(),
            max_tokens: settings.max_tokens,
            max_cost: settings.max_cost,
        };
        Ok(Self {
            choice,
            concurrency,
            host,
            spending: Rc::new(spending),
            tally: Rc::default(),
        })
    }

    /// The model of the settings, for `work` that `builtin` cannot do, such as "Deep lint".
    pub fn language_model(host: &'a dyn Host, settings: &Settings, work: &str) -> Result<Self> {
        let model = Self::new(host, settings, settings.model.as_ref())?;
        if model.is_builtin() {
            let message = format!("{work} needs a language model. Choose one other than builtin.");
            return Err(Error::new(ErrorCode::Settings, message));
        }
        Ok(model)
    }

    /// The same model with a tally of its own.
    pub fn fork(&self) -> Self {
        Self {
            tally: Rc::default(),
            ..self.with(&self.choice)
        }
    }

    /// Another model on the same tally.
    pub fn with(&self, choice: &ModelChoice) -> Self {
        let (spending, tally) = (Rc::clone(&self.spending), Rc::clone(&self.tally));
        Self {
            choice: choice.clone(),
            concurrency: self.concurrency,
            host: self.host,
            spending,
            tally,
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.choice.provider == Provider::Builtin
    }

    /// As the command line names it.
    pub fn name(&self) -> String {
        let provider = format!("{:?}", self.choice.provider).to_lowercase();
        if self.is_builtin() {
            provider
        } else {
            format!("{provider}:{}", self.choice.name)
        }
    }

    pub fn usage(&self) -> Usage {
        self.tally.usage.get()
    }

    /// Its name and what it has spent, as inert Markdown.
    pub fn log_line(&self) -> String {
        format!("Model: {}, {}", escape(&self.name()), self.usage())
    }

    /// What the whole operation has spent.
    pub fn total_usage(&self) -> Usage {
        self.spending.total.get()
    }

    pub fn context(&self) -> usize {
        let default = match self.choice.provider {
            Provider::Ollama => 8192,
            Provider::Compatible => 16_384,
            _ => 64_000,
        };
        self.choice.context.unwrap_or(default) as usize
    }

    /// The tokens that are reserved for a reply, reasoning included.
    pub fn output_tokens(&self) -> usize {
        (self.context() * 3 / 10).min(16_000)
    }

    /// The tokens that are left for a prompt's text beside these instructions and the reply.
    pub fn room(&self, system: &str) -> usize {
        self.context()
            .saturating_sub(self.output_tokens() + tokens::estimate(system) + OVERHEAD_TOKENS)
            .max(300)
    }

    /// Asks for an object that has the first field of the prompt's schema. A reply that is none is asked for once more.
    /// Good replies are cached until [`Model::forget`], so a dry run, a conflict or a restart does not pay twice.
    pub async fn json(&self, prompt: &Prompt) -> Result<Value> {
        self.json_for(prompt, self.request(prompt)).await
    }

    /// Like `json`, about a picture file.
    pub async fn look(&self, prompt: &Prompt, picture: &[u8]) -> Result<Value> {
        let media_type = catena_formats::image::media_type(picture).unwrap_or_default();
        let picture = Some(ModelPicture {
            media_type,
            base64: data_encoding::BASE64.encode(picture),
        });
        self.json_for(
            prompt,
            ModelRequest {
                picture,
                ..self.request(prompt)
            },
        )
        .await
    }

    async fn json_for(&self, prompt: &Prompt, mut request: ModelRequest) -> Result<Value> {
        self.host.checkpoint().await?;
        let key = cache::key(&request);
        self.tally.cached.borrow_mut().push(key.clone());
        if let Some(value) = cache::read(self.host, &key).await {
            return Ok(value);
        }
        for _ in 0..2 {
            let reply = self.send(request.clone()).await?;
            if let Some(value) = reply::json(
                &reply.text,
                prompt
                    .shape
                    .as_ref()
                    .map_or("", |shape| shape.first_field()),
            ) {
                cache::write(self.host, &key, &value).await;
                return Ok(value);
            }
            if reply.cut_off {
                let message = format!(
                    "The reply of {} was cut off. Give it a larger context, or pick a model that reasons less.",
                    self.name()
                );
                return Err(Error::new(ErrorCode::CutOff, message));
            }
            request.prompt +=
                "\n\nReply with the JSON object alone, in the form that the instructions give.";
        }
        let message = format!(
            "{} did not reply with the JSON it was asked for. Try again, or pick a stronger model.",
            self.name()
        );
        Err(Error::new(ErrorCode::BadReply, message))
    }

    /// Asks for a reply as it comes, uncached.
    pub async fn text(&self, prompt: &Prompt) -> Result<ModelReply> {
        self.send(self.request(prompt)).await
    }

    /// Like `text`, but a dry run leaves its reply for the real run, which uses it up.
    pub async fn text_once(&self, prompt: &Prompt, is_dry_run: bool) -> Result<ModelReply> {
        let key = cache::key(&self.request(prompt));
        let kept = cache::read(self.host, &key)
            .await
            .and_then(|value| serde_json::from_value(value).ok());
        if let Some(reply) = kept {
            if !is_dry_run {
                cache::remove(self.host, &key).await;
            }
            return Ok(reply);
        }
        let reply = self.text(prompt).await?;
        if is_dry_run {
            cache::write(
                self.host,
                &key,
                &serde_json::to_value(&reply).unwrap_or_default(),
            )
            .await;
        }
        Ok(reply)
    }

    /// Drops the cached replies of this piece of work, once it has landed or failed by them.
    pub async fn forget(&self) {
        for key in self.tally.cached.take() {
            cache::remove(self.host, &key).await;
        }
    }

    fn request(&self, prompt: &Prompt) -> ModelRequest {
        // Ollama turns a schema's bounds into a grammar, which keeps a small model from listing for ever. Several
        // hosted providers reject them.
        let bounded = self.choice.provider == Provider::Ollama;
        ModelRequest {
            model: self.choice.clone(),
            task: prompt.task.into(),
            input: prompt.input.clone(),
            system: prompt.system.clone(),
            prompt: prompt.text.clone(),
            schema: prompt.shape.as_ref().map(|shape| shape.schema(bounded)),
            context_tokens: self.context() as u32,
            max_output_tokens: self.output_tokens() as u32,
            picture: None,
        }
    }

    async fn send(&self, mut request: ModelRequest) -> Result<ModelReply> {
        self.host.checkpoint().await?;
        let input = (tokens::estimate(&request.system) + tokens::estimate(&request.prompt)) as u32;
        let input = input + request.picture.as_ref().map_or(0, |_| PICTURE_TOKENS);
        let affordable = self.affordable_output(input + OVERHEAD_TOKENS as u32);
        let over_cap = || {
            let message = format!(
                "Stopped at the spending cap, after {}. Raise the cap to go on.",
                self.total_usage()
            );
            Err(Error::new(ErrorCode::Budget, message))
        };
        let is_short = affordable < request.max_output_tokens;
        if is_short && affordable < 200 {
            return over_cap();
        }
        request.max_output_tokens = request.max_output_tokens.min(affordable);
        let reply = self.host.complete(&request).await?;
        let or_estimate =
            |counted: u32, estimate: u32| if counted > 0 { counted } else { estimate };
        let output = or_estimate(reply.output_tokens, tokens::estimate(&reply.text) as u32);
        let used = Usage::of(&self.choice, or_estimate(reply.input_tokens, input), output);
        self.tally.usage.set(self.usage() + used);
        self.spending.total.set(self.total_usage() + used);
        if reply.cut_off && is_short {
            over_cap()
        } else {
            Ok(reply)
        }
    }

    /// The output that a call with this input can have within the caps.
    fn affordable_output(&self, input: u32) -> u32 {
        let Spending {
            max_tokens,
            max_cost,
            ..
        } = *self.spending;
        let spent = self.total_usage() + Usage::of(&self.choice, input, 0);
        let by_tokens = if max_tokens == 0 {
            u32::MAX
        } else {
            max_tokens.saturating_sub(spent.input_tokens + spent.output_tokens)
        };
        let price = self.choice.output_price.unwrap_or(0.0) / 1e6;
        let by_cost = if max_cost > 0.0 {
            ((max_cost - spent.cost.unwrap_or(0.0)) / price) as u32
        } else {
            u32::MAX
        };
        by_tokens.min(by_cost)
    }
}

/// The second model that checks each sentence. `builtin` cannot.
pub fn judge_of(settings: &Settings) -> Option<&ModelChoice> {
    settings
        .judge
        .as_ref()
        .filter(|judge| judge.provider != Provider::Builtin)
}

/// Whether a smaller prompt could succeed where this failed.
pub fn is_too_large(error: &Error) -> bool {
    matches!(error.code, ErrorCode::CutOff | ErrorCode::ContextOverflow)
}

/// Whether this failure belongs to one reply, so that the rest of the work can go on.
pub fn is_bad_reply(error: &Error) -> bool {
    is_too_large(error) || matches!(error.code, ErrorCode::BadReply | ErrorCode::Refusal)
}

pub use cache::prune as prune_cache;
mod shim;
