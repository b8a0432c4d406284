//! What the plugin saves in `data.json` and the command line reads from there. It never holds a key.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Settings {
    /// Compiles. `None` until the user picks one.
    pub model: Option<ModelChoice>,
    /// Judges whether each new sentence follows from its quotes.
    pub judge: Option<ModelChoice>,
    /// Embeds notes and queries, for search by meaning. With `None`, search sends nothing anywhere.
    pub embedding: Option<ModelChoice>,
    /// The folders whose notes are embedded; none means the whole vault.
    pub embedding_folders: Vec<String>,
    /// Whether `model` reorders the best hits of a search.
    pub rerank: bool,
    /// Answers questions, where a cheaper one than `model` will do.
    pub ask_model: Option<ModelChoice>,
    /// The language of the schema that a new wiki gets, as a tag such as `pt-BR`. After that, the schema decides.
    pub language: String,
    pub wiki_folder: String,
    pub raw_folder: String,
    /// Whether the plugin asks for a review when it compiles one note.
    pub review_single: bool,
    /// Whether the plugin asks for a review of each source in a batch.
    pub review_batch: bool,
    /// Model calls at a time; 0 leaves it to the provider.
    pub concurrency: usize,
    /// Tokens, in and out, that one operation may spend; 0 means no cap.
    pub max_tokens: u32,
    /// Money that one operation may spend, at the model's prices; 0 means no cap.
    pub max_cost: f64,
    /// Finds web pages for research. With `None`, no query is sent anywhere.
    pub web_search: Option<WebSearch>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: None,
            judge: None,
            ask_model: None,
            embedding: None,
            embedding_folders: Vec::new(),
            rerank: false,
            language: "en".into(),
            wiki_folder: "wiki".into(),
            raw_folder: "raw".into(),
            review_single: true,
            review_batch: false,
            concurrency: 0,
            max_tokens: 0,
            max_cost: 0.0,
            web_search: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ModelChoice {
    pub provider: Provider,
    #[serde(default)]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// The context in tokens, where the server lists none or less of it is to be used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<u32>,
    /// The price of a million input tokens, in any currency.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_price: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_price: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// Anthropic's workspace, for a key that is not tied to one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct WebSearch {
    pub service: SearchService,
    /// SearXNG needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SearchService {
    Searxng,
    Tavily,
}

/// How much a model thinks before it replies. Thinking is paid for as output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    #[default]
    Low,
    Medium,
    High,
    /// Whatever the provider does when it is not told.
    Auto,
}

impl ModelChoice {
    pub const BUILTIN: Self = Self {
        provider: Provider::Builtin,
        name: String::new(),
        base_url: None,
        context: None,
        input_price: None,
        output_price: None,
        effort: None,
        workspace: None,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Builtin,
    Anthropic,
    OpenAi,
    Google,
    Ollama,
    OpenRouter,
    Compatible,
    #[serde(rename = "claude-code")]
    ClaudeCode,
    Codex,
}
