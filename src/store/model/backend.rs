//! What each provider can do, until its server or the person says otherwise. No other code asks which provider it has.

use catena_notes::sentences::has_word;
use serde::Serialize;
use tsify::Tsify;

use crate::host::ModelLimits;
use crate::settings::{ModelChoice, Provider};

/// What a model can do, and what it costs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Capabilities {
    /// In tokens, the reply included.
    pub context: u32,
    /// The longest reply, in tokens.
    pub output: u32,
    pub schema: SchemaSupport,
    /// It calls tools natively.
    pub tools: bool,
    pub pictures: bool,
    /// It reasons before it replies; `None` where nobody says.
    pub thinks: Option<bool>,
    /// Calls at a time, unless the person sets that. The host holds some back when it meets a rate limit.
    pub concurrency: usize,
    /// For a million tokens.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
}

/// How a model is held to a reply's JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SchemaSupport {
    /// By a grammar, which also takes bounds. They keep a small model from listing for ever.
    Grammar,
    /// By the provider, which may reject bounds.
    Enforced,
    /// Only by the instructions.
    Described,
}

/// A provider's declaration.
#[derive(Clone, Copy)]
pub(super) struct Backend {
    /// As `--model` spells it.
    pub name: &'static str,
    pub usual: Capabilities,
    /// Its models can be reloaded with other limits at any time, and it may cut a prompt without saying so.
    pub is_local: bool,
    /// It takes memory for whatever context it is told, so a listed context is only a ceiling.
    pub allocates_context: bool,
    /// The share of the input price that a token costs when it is read from the cache, at most.
    pub cache_read_share: f64,
    /// It charges extra for writing to its cache.
    pub charges_cache_writes: bool,
}

const HOSTED: Backend = Backend {
    name: "",
    usual: Capabilities {
        context: 128_000,
        output: 32_000,
        schema: SchemaSupport::Enforced,
        tools: true,
        pictures: true,
        thinks: Some(true),
        concurrency: super::MAX_CONCURRENCY,
        input_price: None,
        output_price: None,
    },
    is_local: false,
    allocates_context: false,
    cache_read_share: 1.0,
    charges_cache_writes: true,
};

const ANTHROPIC: Backend = Backend {
    name: "anthropic",
    usual: Capabilities {
        context: 200_000,
        output: 64_000,
        ..HOSTED.usual
    },
    cache_read_share: 0.1,
    ..HOSTED
};

const LOCAL: Backend = Backend {
    usual: Capabilities {
        context: 16_384,
        thinks: None,
        concurrency: 1,
        ..HOSTED.usual
    },
    is_local: true,
    charges_cache_writes: false,
    ..HOSTED
};

/// An agent program runs without tools, and each call is a process of its own.
const PROGRAM: Capabilities = Capabilities {
    tools: false,
    concurrency: 3,
    ..ANTHROPIC.usual
};

impl Backend {
    pub fn of(provider: Provider) -> Self {
        match provider {
            Provider::Builtin => Self {
                name: "builtin",
                usual: Capabilities {
                    context: 64_000,
                    thinks: Some(false),
                    ..LOCAL.usual
                },
                ..LOCAL
            },
            Provider::Anthropic => ANTHROPIC,
            Provider::OpenAi => Self {
                name: "openai",
                ..HOSTED
            },
            Provider::OpenRouter => Self {
                name: "openrouter",
                ..HOSTED
            },
            Provider::Google => Self {
                name: "google",
                charges_cache_writes: false,
                ..HOSTED
            },
            Provider::Ollama => Self {
                name: "ollama",
                usual: Capabilities {
                    context: 8192,
                    schema: SchemaSupport::Grammar,
                    ..LOCAL.usual
                },
                allocates_context: true,
                ..LOCAL
            },
            Provider::Compatible => Self {
                name: "compatible",
                ..LOCAL
            },
            Provider::ClaudeCode => Self {
                name: "claude-code",
                usual: Capabilities {
                    schema: SchemaSupport::Described,
                    ..PROGRAM
                },
                ..ANTHROPIC
            },
            Provider::Codex => Self {
                name: "codex",
                usual: PROGRAM,
                ..HOSTED
            },
        }
    }

    /// The person's context holds up to the server's, and their prices replace the listed ones.
    pub fn capabilities(&self, choice: &ModelChoice, limits: &ModelLimits) -> Capabilities {
        let usual = self.usual;
        let takes_listed = !self.allocates_context || limits.remote;
        let wanted = choice
            .context
            .or(limits.context.filter(|_| takes_listed))
            .unwrap_or(usual.context);
        // Theirs may be in another currency, so the two are never mixed.
        let (input_price, output_price) = match (choice.input_price, choice.output_price) {
            (None, None) => (limits.input_price, limits.output_price),
            own => own,
        };
        Capabilities {
            context: wanted.min(limits.context.unwrap_or(u32::MAX)),
            output: limits.output.unwrap_or(usual.output),
            // Ollama's cloud ignores a schema without an error.
            schema: if limits.remote {
                SchemaSupport::Described
            } else {
                usual.schema
            },
            tools: usual.tools && limits.tools != Some(false),
            pictures: limits.pictures.unwrap_or(usual.pictures),
            thinks: limits.thinks.or(usual.thinks),
            concurrency: if self.is_local && (limits.remote || is_hosted(choice)) {
                HOSTED.usual.concurrency
            } else {
                usual.concurrency
            },
            input_price,
            output_price,
        }
    }
}

/// Whether a compatible server is a service such as DeepSeek or Groq, going by its address: HTTPS at a public name.
fn is_hosted(choice: &ModelChoice) -> bool {
    let address = choice.base_url.as_deref().unwrap_or_default().trim();
    let host = address
        .strip_prefix("https://")
        .and_then(|rest| rest.split('/').next());
    let ending = host
        .filter(|host| !host.ends_with(".ts.net"))
        .and_then(|host| host.rsplit_once('.'));
    // A port or an IP address marks somebody's own machine.
    let is_public = |ending: &str| {
        ending.bytes().all(|byte| byte.is_ascii_lowercase())
            && !has_word("localhost local internal lan home arpa", ending)
    };
    choice.provider == Provider::Compatible && ending.is_some_and(|(_, ending)| is_public(ending))
}
