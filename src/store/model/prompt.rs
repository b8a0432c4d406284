//! Prompts: instructions from `prompts/*.md`, the text at hand, and the shape of the reply.

use catena_notes::wording::truncate;
use catena_page::schema::Schema;
use serde_json::{Map, Value, json};

pub struct Prompt {
    pub task: &'static str,
    /// The data that `text` was rendered from, for the scripted model of the tests. Null where nothing is scripted.
    pub input: Value,
    pub system: String,
    pub text: String,
    /// `None` asks for plain text.
    pub shape: Option<Shape>,
}

/// The part of JSON Schema that every provider takes. All fields are required.
#[derive(Clone)]
pub enum Shape {
    Text,
    Number,
    Choice(Vec<String>),
    /// Text that should be one of these. Hosted providers compile and cache each schema, so only a grammar is told which.
    Name(Vec<String>),
    /// With the fewest and the most items that make sense.
    List(Box<Shape>, usize, usize),
    Object(Vec<(&'static str, Shape)>),
}

impl Shape {
    pub fn list(self, most: usize) -> Self {
        Self::List(Box::new(self), 0, most)
    }

    /// A list that must not be empty. Small models take that way out wherever it is open.
    pub fn some(self, most: usize) -> Self {
        Self::List(Box::new(self), 1, most.max(1))
    }

    /// A sentence and the numbers of its passages.
    pub fn sentence() -> Self {
        Self::Object(vec![
            ("text", Self::Text),
            ("passages", Self::Number.some(4)),
        ])
    }

    pub(super) fn first_field(&self) -> &'static str {
        if let Self::Object(fields) = self {
            fields.first().map_or("", |(name, _)| name)
        } else {
            ""
        }
    }

    pub(super) fn schema(&self, bounded: bool) -> Value {
        match self {
            Self::Name(options) if bounded => json!({"type": "string", "enum": options}),
            Self::Text | Self::Name(_) => json!({"type": "string"}),
            Self::Number => json!({"type": "integer"}),
            Self::Choice(options) => json!({"type": "string", "enum": options}),
            Self::List(item, fewest, most) if bounded => {
                json!({"type": "array", "items": item.schema(bounded), "minItems": fewest, "maxItems": most})
            }
            Self::List(item, ..) => json!({"type": "array", "items": item.schema(bounded)}),
            Self::Object(fields) => {
                let properties: Map<_, _> = fields
                    .iter()
                    .map(|(name, shape)| ((*name).into(), shape.schema(bounded)))
                    .collect();
                let required: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
            }
        }
    }
}

/// Fills in a prompt file's `{{language}}`, `{{types}}` and `{{schema}}`. What is filled in is never read as a slot.
pub fn instructions(template: &str, schema: &Schema) -> String {
    let mut parts = template.split("{{");
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (slot, rest) = part.split_once("}}").unwrap_or(("", part));
        match slot {
            "language" => text += &truncate(&schema.language, 60),
            "types" => {
                let lines = schema
                    .subject_types()
                    .map(|kind| format!("- {}: {}", kind.name, truncate(&kind.description, 300)));
                text += &lines.collect::<Vec<_>>().join("\n");
            }
            "schema" => {
                for (label, words) in [
                    ("The wiki's purpose", &schema.purpose),
                    ("Its owner's rules", &schema.rules),
                ] {
                    if !words.trim().is_empty() {
                        text += &format!(
                            "\n{label}:\n{}",
                            truncate(words.trim(), catena_page::schema::MAX_INSTRUCTIONS)
                        );
                    }
                }
            }
            _ => {}
        }
        text += rest;
    }
    text.trim_end().into()
}
