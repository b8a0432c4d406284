//! What the core and a host say to each other about a language model.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::settings::{Effort, ModelChoice};

/// One call to a model.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ModelRequest {
    pub model: ModelChoice,
    /// The prompt's name, such as `plan`. It also names the schema.
    pub task: String,
    /// The same for every call of a task in a vault, so that providers can cache it.
    pub system: String,
    /// The first user message.
    pub prompt: String,
    /// The data that the prompt was rendered from. Only the scripted model of the tests gets it.
    #[serde(skip)]
    pub input: Value,
    /// The JSON Schema of the reply; `None` asks for plain text.
    #[tsify(type = "Record<string, unknown> | null")]
    pub schema: Option<Value>,
    /// The context that the core budgeted for, which Ollama must be told.
    pub context_tokens: u32,
    pub max_output_tokens: u32,
    /// How much the model should think; `None` leaves that to the provider.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(type = "\"low\" | \"medium\" | \"high\"")]
    pub effort: Option<Effort>,
    /// Shown to the model with the prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<ModelPicture>,
    /// The turns that follow `prompt`.
    #[serde(default)]
    pub messages: Vec<ChatMessage>,
    #[serde(default)]
    pub tools: Vec<Tool>,
    /// The tools stay defined, but may not be called.
    #[serde(default)]
    pub must_answer: bool,
}

impl ModelRequest {
    /// As a host sends it. The model named `scripted` finds the task and its input in one more line of the instructions,
    /// since no wire format has a field for them.
    pub fn for_the_wire(&self) -> std::borrow::Cow<'_, Self> {
        let mut request = std::borrow::Cow::Borrowed(self);
        if ["scripted", "mcp-scripted"].contains(&self.model.name.as_str()) {
            let input = serde_json::json!({"task": self.task, "input": self.input});
            request.to_mut().system += &format!("\nScripted input: {input}");
        }
        request
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ModelPicture {
    /// Such as `image/png`.
    pub media_type: String,
    pub base64: String,
}

/// One turn of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum ChatMessage {
    User {
        text: String,
    },
    Assistant {
        text: String,
        calls: Vec<ToolCall>,
        /// See [`ModelReply::replay`].
        #[tsify(type = "unknown")]
        replay: Option<Value>,
    },
    /// The result of one call. A turn's results follow it in the order of its calls.
    Tool {
        id: String,
        name: String,
        text: String,
    },
}

impl ChatMessage {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into() }
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant {
            text: text.into(),
            calls: Vec::new(),
            replay: None,
        }
    }

    pub fn result(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::Tool {
            id: call.id.clone(),
            name: call.name.clone(),
            text: text.into(),
        }
    }

    pub fn text(&self) -> &str {
        let (Self::User { text } | Self::Assistant { text, .. } | Self::Tool { text, .. }) = self;
        text
    }
}

/// A function that a model may call.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments, which are an object.
    #[tsify(type = "Record<string, unknown>")]
    pub parameters: Value,
}

/// A model's wish to call a tool. Neither the name nor the arguments have been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    #[tsify(type = "unknown")]
    pub arguments: Value,
}

/// A model's finished reply. Each count is 0 where the provider does not give it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct ModelReply {
    pub text: String,
    /// The reply reached the output cap. Every other unfinished reply is an error.
    pub cut_off: bool,
    /// Cached tokens included.
    pub input_tokens: u32,
    /// Reasoning tokens included.
    pub output_tokens: u32,
    #[serde(default)]
    pub cache_read_tokens: u32,
    #[serde(default)]
    pub cache_write_tokens: u32,
    #[serde(default)]
    pub reasoning_tokens: u32,
    #[serde(default)]
    pub calls: Vec<ToolCall>,
    /// Signed reasoning that the provider wants back with the results of `calls`. It is opaque, and not worth storing.
    #[serde(default)]
    #[tsify(type = "unknown")]
    pub replay: Option<Value>,
}

impl ModelReply {
    /// The reply as a turn of its conversation.
    pub fn message(&self) -> ChatMessage {
        ChatMessage::Assistant {
            text: self.text.clone(),
            calls: self.calls.clone(),
            replay: self.replay.clone(),
        }
    }
}

/// What a host tells of a call while it runs, whether it then succeeds or fails.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ModelEvent {
    /// The reply so far. It starts again when the host tries again.
    Text { text: String },
    /// An attempt was paid for and gave no reply: it broke off, was refused or was cancelled.
    Lost {
        input_tokens: u32,
        output_tokens: u32,
    },
    /// The server rejected the request, and named the limit that it went beyond.
    Limits { limits: ModelLimits },
}

/// What a server says about one of its models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct ModelLimits {
    /// In tokens, the reply included.
    #[tsify(optional)]
    pub context: Option<u32>,
    /// The longest reply, in tokens.
    #[tsify(optional)]
    pub output: Option<u32>,
    #[tsify(optional)]
    pub tools: Option<bool>,
    #[tsify(optional)]
    pub pictures: Option<bool>,
    #[tsify(optional)]
    pub thinks: Option<bool>,
    /// A local server hands this model's calls on to a cloud.
    pub remote: bool,
    /// For a million tokens.
    #[tsify(optional)]
    pub input_price: Option<f64>,
    #[tsify(optional)]
    pub output_price: Option<f64>,
}
