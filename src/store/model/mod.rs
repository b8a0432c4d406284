//! Talking to a model: prompts, conversations, its limits, what it costs, and reading replies.

mod backend;
mod cache;
pub(crate) mod cap;
mod chat;
pub mod ledger;
mod limits;
pub mod prompt;
pub mod reply;
mod send;
pub mod tokens;
mod turns;
pub mod usage;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use backend::Backend;
pub use backend::{Capabilities, SchemaSupport};
pub use cache::prune as prune_cache;
use cap::Cap;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::message::Message;
pub use chat::Chat;
use ledger::Ledger;
use limits::Limits;
pub use limits::forget as forget_limits;
use prompt::Prompt;
use send::Raise;
use serde_json::Value;
use turns::Turns;
use usage::Usage;

use crate::host::{Host, ModelPicture, ModelReply, ModelRequest};
use crate::settings::{Effort, ModelChoice, Provider, Settings};

/// A chat template, and a schema that a provider has to put into the prompt.
const OVERHEAD_TOKENS: usize = 250;
/// A full page, at the providers that count most for one.
pub const PICTURE_TOKENS: u32 = 2500;
const MIN_CONTEXT: usize = 2048;
const MAX_RESERVED_TOKENS: u32 = 32_000;
const MAX_CONCURRENCY: usize = 64;

/// A model, with the tally of one piece of work. Its forks share the operation's tally and cap.
pub struct Model<'a> {
    pub choice: ModelChoice,
    /// Calls that this piece of work may make at a time.
    pub concurrency: usize,
    host: &'a dyn Host,
    backend: Backend,
    limits: Rc<Limits>,
    operation: Rc<Operation>,
    tally: Rc<Tally>,
}

/// What all models of one operation share.
struct Operation {
    cap: Cap,
    ledger: Ledger,
    turns: Turns,
    limits: Vec<(ModelChoice, Rc<Limits>)>,
}

#[derive(Default)]
struct Tally {
    usage: Cell<Usage>,
    cached: RefCell<Vec<String>>,
}

impl<'a> Model<'a> {
    /// The model for asking, or else the one that compiles, or else `builtin`.
    pub async fn for_questions(host: &'a dyn Host, settings: &Settings) -> Result<Self> {
        let choice = settings.ask_model.as_ref().or(settings.model.as_ref());
        Self::new(
            host,
            settings,
            Some(choice.unwrap_or(&ModelChoice::BUILTIN)),
        )
        .await
    }

    /// The chosen model, with the limits that its server lists.
    pub async fn new(
        host: &'a dyn Host,
        settings: &Settings,
        choice: Option<&ModelChoice>,
    ) -> Result<Self> {
        let refuse = |message| Err(Error::new(ErrorCode::Settings, message));
        let Some(choice) = choice.cloned() else {
            return refuse(message!(
                no_model_chosen,
                "No model is chosen. Pick one in the settings or with --model; builtin needs no key."
            ));
        };
        let limits = Rc::new(Limits::discover(host, &choice).await?);
        let mut operation = Operation {
            cap: Cap::new(settings),
            ledger: Ledger::new(host),
            turns: Turns::new(1),
            limits: vec![(choice.clone(), Rc::clone(&limits))],
        };
        if let Some(judge) = judge_of(settings).filter(|judge| **judge != choice) {
            let limits = Limits::discover(host, judge).await?;
            operation.limits.push((judge.clone(), Rc::new(limits)));
        }
        let backend = Backend::of(choice.provider);
        let concurrency = match settings.concurrency {
            _ if choice.provider == Provider::Builtin => 1,
            0 => backend.capabilities(&choice, &limits.current()).concurrency,
            chosen => chosen.min(MAX_CONCURRENCY),
        };
        operation.turns = Turns::new(concurrency);
        let model = Self {
            choice,
            concurrency,
            host,
            backend,
            limits,
            operation: Rc::new(operation),
            tally: Rc::default(),
        };

        if model.context() < MIN_CONTEXT {
            return refuse(message!(
                context_too_small,
                "The model's context is under 2,048 tokens, which no prompt fits. Set a larger one."
            ));
        }
        if settings.max_cost > 0.0 && !model.is_builtin() && model.estimate(1, 0, 0).cost.is_none()
        {
            return refuse(message!(
                cost_cap_needs_prices,
                "A cap on money needs the model's prices. Enter them in the settings, or cap tokens instead."
            ));
        }
        Ok(model)
    }

    /// The model of the settings, for `work` that `builtin` cannot do, such as "Deep lint".
    pub async fn language_model(
        host: &'a dyn Host,
        settings: &Settings,
        work: Message,
    ) -> Result<Self> {
        let model = Self::new(host, settings, settings.model.as_ref()).await?;
        if model.is_builtin() {
            let message = message!(
                needs_language_model,
                "{work} needs a language model. Choose one other than builtin.",
                work
            );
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

    /// The judge, on the same tally.
    pub fn with(&self, choice: &ModelChoice) -> Self {
        let known = self
            .operation
            .limits
            .iter()
            .find(|(known, _)| known == choice);
        Self {
            choice: choice.clone(),
            concurrency: self.concurrency,
            host: self.host,
            backend: Backend::of(choice.provider),
            limits: known
                .map(|(_, limits)| Rc::clone(limits))
                .unwrap_or_default(),
            operation: Rc::clone(&self.operation),
            tally: Rc::clone(&self.tally),
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.choice.provider == Provider::Builtin
    }

    /// As the command line names it.
    pub fn name(&self) -> String {
        name_of(&self.choice)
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
        self.operation.cap.spent.get()
    }

    /// What it can do, as far as is known by now: a rejected request may lower a limit.
    pub fn capabilities(&self) -> Capabilities {
        let mut capabilities = self
            .backend
            .capabilities(&self.choice, &self.limits.current());
        if let Some(guess) = self.limits.guessed_context.get() {
            capabilities.context = capabilities.context.min(guess);
        }
        capabilities
    }

    pub fn context(&self) -> usize {
        self.capabilities().context as usize
    }

    /// The tokens that are reserved for a reply, reasoning included.
    pub fn output_tokens(&self) -> usize {
        // A limit that is only assumed is not tried in full until a reply needs it.
        let most = self
            .limits
            .current()
            .output
            .unwrap_or(self.backend.usual.output / 2);
        (self.context() * 3 / 10).min(most.min(MAX_RESERVED_TOKENS) as usize)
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
        self.json_for(prompt, self.request(prompt), 0).await
    }

    /// Like `json`, where the prompt's text up to `start` is only background: a cached reply is used even if that differs.
    pub async fn json_from(&self, prompt: &Prompt, start: usize) -> Result<Value> {
        self.json_for(prompt, self.request(prompt), start).await
    }

    /// Like `json`, about a picture file.
    pub async fn look(&self, prompt: &Prompt, picture: &[u8]) -> Result<Value> {
        if !self.capabilities().pictures {
            let message = message!(
                model_takes_no_pictures,
                "{model} takes no pictures. Choose a model that reads images.",
                model = self.name()
            );
            return Err(Error::new(ErrorCode::BadReply, message));
        }
        let picture = Some(ModelPicture {
            media_type: catena_formats::image::media_type(picture).unwrap_or_default(),
            base64: data_encoding::BASE64.encode(picture),
        });
        self.json_for(
            prompt,
            ModelRequest {
                picture,
                ..self.request(prompt)
            },
            0,
        )
        .await
    }

    async fn json_for(
        &self,
        prompt: &Prompt,
        mut request: ModelRequest,
        start: usize,
    ) -> Result<Value> {
        let background: String = request.prompt.drain(..start).collect();
        let key = self.key_to_forget(&request).await?;
        request.prompt.insert_str(0, &background);
        if let Some(value) = cache::read(self.host, &key).await {
            return Ok(value);
        }
        let field = prompt
            .shape
            .as_ref()
            .map_or("", |shape| shape.first_field());
        for _ in 0..2 {
            let reply = self.send(&request, Raise::ForThinking, &|_| {}).await?;
            if let Some(value) = reply::json(&reply.text, field) {
                cache::write(self.host, &key, &value).await;
                return Ok(value);
            }
            if reply.cut_off {
                return Err(self.cut_off());
            }
            request.prompt +=
                "\n\nReply with the JSON object alone, in the form that the instructions give.";
        }
        let message = message!(
            reply_not_json,
            "{model} did not reply with the JSON it was asked for. Try again, or pick a stronger model.",
            model = self.name()
        );
        Err(Error::new(ErrorCode::BadReply, message))
    }

    /// Asks for a long text, without its reasoning and cached like `json`. A text that stops short is never returned.
    pub async fn prose(&self, prompt: &Prompt) -> Result<String> {
        let request = self.request(prompt);
        let key = self.key_to_forget(&request).await?;
        if let Some(Value::String(text)) = cache::read(self.host, &key).await {
            return Ok(text);
        }
        let reply = self.send(&request, Raise::Always, &|_| {}).await?;
        if reply.cut_off {
            return Err(self.cut_off());
        }
        let text = reply::prose(&reply.text);
        if text.is_empty() {
            let message = message!(
                reply_empty,
                "{model} sent an empty reply. Try again, or pick a stronger model.",
                model = self.name()
            );
            return Err(Error::new(ErrorCode::BadReply, message));
        }
        cache::write(self.host, &key, &text.into()).await;
        Ok(text.into())
    }

    /// Asks for a reply as it comes, uncached.
    pub async fn text(&self, prompt: &Prompt) -> Result<ModelReply> {
        self.send(&self.request(prompt), Raise::ForThinking, &|_| {})
            .await
    }

    /// Like `text`, but a dry run leaves its reply for the real run, which uses it up.
    pub async fn text_once(&self, prompt: &Prompt, is_dry_run: bool) -> Result<ModelReply> {
        cache::once(
            self.host,
            &self.request(prompt),
            is_dry_run,
            self.text(prompt),
        )
        .await
    }

    /// Drops the cached replies of this piece of work, once it has landed or failed by them.
    pub async fn forget(&self) {
        for key in self.tally.cached.take() {
            cache::remove(self.host, &key).await;
        }
    }

    async fn key_to_forget(&self, request: &ModelRequest) -> Result<String> {
        self.host.checkpoint().await?;
        let key = cache::key(request);
        self.tally.cached.borrow_mut().push(key.clone());
        Ok(key)
    }

    fn cut_off(&self) -> Error {
        let message = message!(
            reply_cut_off,
            "The reply of {model} was cut off. Give it a larger context, or pick a model that reasons less.",
            model = self.name()
        );
        Error::new(ErrorCode::CutOff, message)
    }

    fn request(&self, prompt: &Prompt) -> ModelRequest {
        let mut request =
            self.plain_request(prompt.task, &prompt.system, &prompt.text, &prompt.input);
        let Some(shape) = &prompt.shape else {
            return request;
        };
        match self.capabilities().schema {
            SchemaSupport::Grammar => request.schema = Some(shape.schema(true)),
            SchemaSupport::Enforced => request.schema = Some(shape.schema(false)),
            SchemaSupport::Described => {
                request.system += &format!(
                    "\n\nReply with one JSON object of this schema:\n{}",
                    shape.schema(false)
                );
            }
        }
        request
    }

    fn plain_request(&self, task: &str, system: &str, prompt: &str, input: &Value) -> ModelRequest {
        let effort = self.choice.effort.unwrap_or_default();
        let is_steered = effort != Effort::Auto && self.capabilities().thinks != Some(false);
        ModelRequest {
            model: self.choice.clone(),
            task: task.into(),
            system: system.into(),
            prompt: prompt.into(),
            input: input.clone(),
            schema: None,
            context_tokens: self.context() as u32,
            max_output_tokens: self.output_tokens() as u32,
            effort: is_steered.then_some(effort),
            picture: None,
            messages: Vec::new(),
            tools: Vec::new(),
            must_answer: false,
        }
    }
}

/// A choice as the command line names it.
pub(crate) fn name_of(choice: &ModelChoice) -> String {
    match Backend::of(choice.provider).name {
        name if choice.provider == Provider::Builtin => name.into(),
        name => format!("{name}:{}", choice.name),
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
